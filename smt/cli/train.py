"""`smt train`"""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smt.cli import options

if TYPE_CHECKING:
    from smt.corpus import Corpus
    from smt.translator.model import Translator

_SHOWN_ENTRIES, _SHOWN_TRANSLATIONS = 24, 3


@click.command()
@options.corpus
@click.option("-o", "--output", type=options.PATH, help="[default: models/<corpus name>]")
@click.option("--mono", type=options.PATH, help="More text in the target language.")
@options.glossary
@options.aligner
@options.passes
@click.option(
    "--phrase-length",
    type=click.IntRange(1, 12),
    metavar="N",
    help="The most source words in a phrase.  [default: 5, or 8 for long sentences]",
)
@click.option(
    "--order",
    type=options.POSITIVE,
    metavar="N",
    help="The n-gram order.  [default: 2 to 5, by the size of the text]",
)
@click.option("--lm", type=options.PATH, metavar="ARPA", help="Use this language model.")
@click.option("--no-tune", is_flag=True, help="Keep the default weights.")
@click.option("--hold-out-dev", is_flag=True, help="Tune on the dev pairs, but do not learn them.")
@options.source
@options.target
@options.encoding
@options.tokenized
@options.max_length
@options.threads
@options.cluster
@options.quiet
def command(
    corpus: tuple[Path, ...],
    output: Path | None,
    no_tune: bool,
    source: str | None,
    target: str | None,
    **settings: Any,
) -> None:
    """Learn a translator, or a number system, from examples.

    CORPUS is a folder, a tree of catalogues, files of pairs, a file or USFM folder for each
    language, or the name of a bundled corpus such as arcturan or umbu-ungu.
    """
    from smt import api
    from smt.cli import numerals
    from smt.core import store
    from smt.core.report import log
    from smt.corpus import open_corpus

    options.require_corpus(corpus)
    opened = open_corpus(corpus, source=source, target=target, encoding=settings["encoding"])
    output = output or store.MODELS_FOLDER / opened.name
    store.check_destination(output)
    test = opened.split("test")
    # A fault in the test pairs should show before the long work.
    test_pairs = list(filter(any, test.pairs())) if test else None
    model = api.train(opened, tune=not no_tune, **settings)
    replaced = ", in place of an earlier one" if store.kind_of(output) else ""
    model.save(output)
    log.info("Saved the model to %s%s.", output, replaced)
    if api.is_translator(model):
        if (output / store.LEARNED).exists():
            log.info("It keeps the pairs in %s.", output / store.LEARNED)
        _report(model, opened, test_pairs, settings)
    else:
        unused = "aligner", "passes", "phrase_length", "order", "no_tune", "tokenized"
        options.ignore("a numeral model", *unused, "hold_out_dev", "max_length", "cluster")
        numerals.report(model, test_pairs)


def _report(
    model: "Translator", corpus: "Corpus", test: list[tuple[str, str]] | None, settings: Any
) -> None:
    from smt.cli.eval import describe
    from smt.cli.lexicon import show_commonest
    from smt.corpus import read_lines
    from smt.evaluation import score_translations

    click.echo("Dictionary")
    show_commonest(model.lexicon, _SHOWN_ENTRIES)
    if test:
        sources = [source for source, _ in test]
    elif path := corpus.source_text("test"):
        sources = list(islice(read_lines(path, settings["encoding"]), _SHOWN_TRANSLATIONS))
    else:
        return
    translations = model.translate_many(sources, threads=settings["threads"])
    click.echo("\nTest")
    for source, translation in islice(zip(sources, translations, strict=True), _SHOWN_TRANSLATIONS):
        click.echo(f"  {source}\n  → {translation}")
    if test:
        references = [reference for _, reference in test]
        scores = score_translations(
            translations,
            references,
            language=model.target_language,
            tokenized=model.tokenized,
            intervals=False,
        )
        click.echo(f"\n{describe(scores)}")
