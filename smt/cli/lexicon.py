"""`smt lexicon`"""

import sys
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smt.cli import options

if TYPE_CHECKING:
    from smt.align.aligner import Aligner
    from smt.align.dictionary import Dictionary, DictionaryEntry

_WORD_COLUMN = 14
_SHOWN_TRANSLATIONS = 6
_SHOWN_SOURCELESS = 10
_EMPTY_WORD = "NULL"
"""No word is spelled so, because words are in lower case."""


@click.command()
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option(
    "--table",
    is_flag=True,
    help="Every source word, target word and probability, with NULL for the empty word.",
)
@options.model
@options.quiet
def command(words: tuple[str, ...], table: bool, model_path: Path | None) -> None:
    """Show the dictionary, or a number system's words and rules.

    Each line has a word, how often it occurs, and its translations with their probabilities.
    A WORD may be of either language.
    """
    from smt.core import store

    path = options.chosen_model(model_path, store.KINDS)
    if store.kind_of(path) == "numerals":
        from smt.cli import numerals
        from smt.numerals import NumeralModel

        options.ignore("a numeral model", "table")
        numerals.lexicon(NumeralModel.load(path), words)
        return

    from smt.align import Aligner

    aligner, words = Aligner.load(path), tuple(word.strip() for word in words)
    if table:
        sys.stdout.writelines(_table(aligner, words))
    elif words:
        click.echo("\n".join(line for word in words for line in _look_up(aligner.dictionary, word)))
    else:
        show_dictionary(aligner.dictionary)


def show_dictionary(dictionary: "Dictionary", most: int | None = None, indent: str = "") -> None:
    entries = (entry for entry in dictionary if not most or any(map(str.isalpha, entry.word)))
    lines = [_line(entry) for entry in islice(entries, most)]
    if most and (more := sum(1 for _ in entries)):
        lines.append(f"and {more:,} more: see `smt lexicon`")
    sourceless = dictionary.sourceless()[: _SHOWN_SOURCELESS if most else None]
    if sourceless and most:
        lines.append("with no source word: " + ", ".join(entry.word for entry in sourceless))
    elif sourceless:
        lines += ["", *(_line(entry, is_target=True) for entry in sourceless)]
    click.echo("\n".join(indent + line for line in lines))


def _line(entry: "DictionaryEntry", is_target: bool = False) -> str:
    shown = entry.translations[:_SHOWN_TRANSLATIONS]
    text = ", ".join(f"{word} {probability:.2f}" for word, probability, _ in shown)
    if not text:
        text = "(no source word)" if is_target else "(no translation)"
    else:
        text = "from " * is_target + text
        text += f" (unlinked {entry.unlinked:.0%} of the time)" * (entry.unlinked >= 0.3)
    return f"{entry.word:{_WORD_COLUMN}} {entry.occurrences:>6}  {text}"


def _look_up(dictionary: "Dictionary", word: str) -> list[str]:
    entries = (dictionary.get(word), False), (dictionary.get_target(word), True)
    lines = [_line(entry, is_target) for entry, is_target in entries if entry]
    return lines or [f"{word:{_WORD_COLUMN}} (not in the dictionary)"]


def _table(aligner: "Aligner", words: Collection[str]) -> Iterator[str]:
    sources, targets = (
        {word if word == _EMPTY_WORD else side.tokenizer.fold(word) for word in words}
        for side in aligner.sides
    )
    for f, e, probability in aligner.dictionary.rows():
        source = _EMPTY_WORD if f is None else f
        if not words or source in sources or e in targets:
            yield f"{source}\t{e}\t{probability:.6g}\n"
