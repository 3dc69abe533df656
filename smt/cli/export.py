"""`smt export`"""

from pathlib import Path
from typing import TextIO, cast

import click

from smt.cli import options


@click.command()
@click.argument("what", type=click.Choice(["arpa", "phrases", "lex", "memory"]))
@options.model
@click.option("-o", "--output", type=options.PATH, required=True, help="A file, or - for stdout.")
@options.quiet
def command(what: str, model_path: Path | None, output: Path) -> None:
    """Write part of a model in another tool's format.

    \b
    arpa     the language model, for KenLM and SRILM
    phrases  the phrase table, for Moses
    lex      the word translations, for Marian's shortlists
    memory   all the pairs, learned ones last, as .tmx, .tsv, .csv or .jsonl
    """
    from smt.corpus import open_output

    path = options.chosen_model(model_path, ["translator"] + ["aligner"] * (what == "lex"))
    if what == "memory":
        _write_memory(path, output)
        return
    with open_output(output, options.files_of(path)) as opened:
        file = cast(TextIO, opened)
        if what == "lex":
            from smt.align import Aligner

            Aligner.load(path).dictionary.write_marian(file)
            return

        from smt.translator.model import Translator
        from smt.translator.moses import write_phrase_table

        translator = Translator.load(path)
        if what == "arpa":
            translator.language_model.write_arpa(file)
        else:
            write_phrase_table(translator.engine, file)


def _write_memory(path: Path, output: Path) -> None:
    from smt.corpus import open_corpus, write_pairs
    from smt.translator.model import Translator

    model = Translator.load(path)
    corpus = open_corpus([*model.memory])
    corpus.source_language, corpus.target_language = model.source_language, model.target_language
    write_pairs(corpus, [True] * len(model.memory), output, options.files_of(path))
