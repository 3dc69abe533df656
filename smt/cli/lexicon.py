"""`smt lexicon`"""

import sys
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smt.cli import options

if TYPE_CHECKING:
    from smt.align.aligner import Aligner
    from smt.translator.lexicon.entry import Entry
    from smt.translator.lexicon.lexicon import Lexicon

_WORD_COLUMN = 14
_SHOWN_TRANSLATIONS = 6
_SHOWN_SOURCELESS = 10
_EMPTY_WORD = "NULL"
"""No word is spelled so, because words are in lower case."""


@click.command()
@click.argument("words", metavar="[WORD or PHRASE]...", nargs=-1)
@click.option(
    "--examples",
    type=click.IntRange(0, 1000),
    default=0,
    metavar="N",
    help="Show up to N pairs that hold each headword.",
)
@options.as_json
@click.option("-o", "--output", type=options.PATH, help="A .csv, .tsv, .xlsx or other file.")
@click.option(
    "--table",
    is_flag=True,
    help="Every source word, target word and probability, with NULL for the empty word.",
)
@options.model
@options.quiet
def command(
    words: tuple[str, ...],
    examples: int,
    as_json: bool,
    output: Path | None,
    table: bool,
    model_path: Path | None,
) -> None:
    """Show the dictionary, or a number system's words and rules.

    Each line has a headword, how often it occurs, and its translations with their probabilities.
    A WORD, or a PHRASE in quotes, may be of either language. Without any, a spreadsheet or JSON
    has the whole dictionary, in both directions.
    """
    from smt.core import store

    path = options.chosen_model(model_path, store.KINDS)
    kind = store.kind_of(path)
    if kind == "numerals":
        from smt.cli import numerals
        from smt.numerals import NumeralModel

        options.refuse("a numeral model", "as_json", "output")
        options.ignore("a numeral model", "table", "examples")
        numerals.lexicon(NumeralModel.load(path), words)
        return

    from smt.translator.lexicon.lexicon import Lexicon

    if table:
        options.refuse("--table", "as_json", "examples")
    if kind == "aligner":
        options.ignore("an aligner, which keeps no sentences", "examples")
    lexicon, words = Lexicon.load(path), tuple(word.strip() for word in words)
    lines = _table(lexicon.aligner, words) if table else _lines(lexicon, words, examples)
    if not (output or as_json):  # the usual look-up is spared the import of every file format
        sys.stdout.writelines(f"{line}\n" for line in lines)
        return

    from smt.corpus.output import open_output
    from smt.corpus.sheets import is_sheet, suffix_of
    from smt.translator.lexicon.export import write_entries

    suffix, inputs = suffix_of(output), options.files_of(path)
    if is_sheet(output):
        options.refuse(f"a {suffix} file", "as_json", *["table"] * (suffix != ".tsv"))
    if not table and (as_json or is_sheet(output) or suffix in (".json", ".jsonl")):
        entries = _found(lexicon, words, examples) if words else lexicon.whole(examples)
        write_entries(entries, output, examples, inputs)
    else:
        with open_output(output, inputs) as file:
            file.writelines(f"{line}\n" for line in lines)


def show_commonest(lexicon: "Lexicon", most: int) -> None:
    words = [word for word in lexicon.headwords() if any(map(str.isalpha, word))]
    lines = [_line(one) for word in words[:most] for one in lexicon.look_up(word, side="source")]
    if words[most:]:
        lines.append(f"and {len(words) - most:,} more: see `smt lexicon`")
    if sourceless := lexicon.sourceless(common=True)[:_SHOWN_SOURCELESS]:
        lines.append("with no source word: " + ", ".join(entry.headword for entry in sourceless))
    click.echo("\n".join(f"  {line}" for line in lines))


def _found(lexicon: "Lexicon", words: Iterable[str], examples: int) -> Iterator["Entry"]:
    from smt.core.report import log

    for word in words:
        if not (entries := lexicon.look_up(word, examples)):
            log.warning("%s is not in the dictionary.", word)
        yield from entries


def _lines(lexicon: "Lexicon", words: Collection[str], examples: int) -> Iterator[str]:
    for word in words:
        if not (entries := lexicon.look_up(word, examples)):
            yield f"{_padded(word)} (not in the dictionary)"
        yield from chain.from_iterable(map(_with_examples, entries))
    if not words:
        yield from chain.from_iterable(map(_with_examples, lexicon.entries("source", examples)))
        if sourceless := lexicon.sourceless():
            yield from ["", *map(_line, sourceless)]


def _with_examples(entry: "Entry") -> Iterator[str]:
    yield _line(entry)
    for pair in chain(*(sense.examples for sense in entry.translations), entry.examples):
        own, other = (
            " ".join(line.split()) for line in pair[:: -1 if entry.side == "target" else 1]
        )
        yield from (f"    {own}", f"      {other}")


def _line(entry: "Entry") -> str:
    shown, is_target = entry.translations[:_SHOWN_TRANSLATIONS], entry.side == "target"
    text = ", ".join(f"{word} {probability:.2f}" for word, probability, _ in shown)
    if not text:
        text = "(no source word)" if is_target else "(no translation)"
    else:
        text = "from " * is_target + text
        text += f" (unlinked {entry.unlinked:.0%} of the time)" * (entry.unlinked >= 0.3)
    return f"{_padded(entry.headword)} {entry.occurrences:>6}  {text}"


def _padded(word: str) -> str:
    from rich.cells import cell_len

    return word + " " * (_WORD_COLUMN - cell_len(word))


def _table(aligner: "Aligner", words: Collection[str]) -> Iterator[str]:
    sources, targets = (
        {word if word == _EMPTY_WORD else side.tokenizer.fold(word) for word in words}
        for side in aligner.sides
    )
    for f, e, probability in aligner.dictionary.rows():
        source = _EMPTY_WORD if f is None else f
        if not words or source in sources or e in targets:
            yield f"{source}\t{e}\t{probability:.6g}"
