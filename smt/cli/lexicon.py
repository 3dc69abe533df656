"""`smt lexicon`"""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smt.cli import options

if TYPE_CHECKING:
    from smt.align.aligner import Aligner
    from smt.align.dictionary import Dictionary, Entry

_WORD_COLUMN = 14
_SHOWN_TRANSLATIONS = 6
_SHOWN_SOURCELESS = 10


@click.command()
@click.argument("words", metavar="[WORD]...", nargs=-1)
@options.model
@options.quiet
def command(words: tuple[str, ...], model_path: Path | None) -> None:
    """Show the dictionary, or a number system's words and rules.

    Each line has a word, how often it occurs, and its translations with their probabilities.
    A WORD may be of either language.
    """
    from smt.core import store

    path = options.chosen_model(model_path, store.KINDS)
    if store.kind_of(path) == "numerals":
        from smt.cli import numerals
        from smt.numerals import NumeralModel

        numerals.lexicon(NumeralModel.load(path), words)
        return

    from smt.align import Aligner

    aligner = Aligner.load(path)
    if not words:
        show_dictionary(aligner.dictionary)
    for word in words:
        click.echo("\n".join(_look_up(aligner, word)))


def show_dictionary(dictionary: "Dictionary", most: int | None = None, indent: str = "") -> None:
    entries = (entry for entry in dictionary if not most or any(map(str.isalpha, entry.word)))
    lines = [_line(entry) for entry in islice(entries, most)]
    if most and (more := sum(1 for _ in entries)):
        lines.append(f"and {more:,} more: see `smt lexicon`")
    sourceless = dictionary.sourceless()[: _SHOWN_SOURCELESS if most else None]
    if sourceless and most:
        lines.append("with no source word: " + ", ".join(entry.word for entry in sourceless))
    elif sourceless:
        lines += ["", *(_sourceless_line(entry) for entry in sourceless)]
    click.echo("\n".join(indent + line for line in lines))


def _line(entry: "Entry") -> str:
    shown = entry.translations[:_SHOWN_TRANSLATIONS]
    translations = ", ".join(f"{word} {probability:.2f}" for word, probability, _ in shown)
    if translations and entry.unlinked >= 0.3:
        translations += f" (unlinked {entry.unlinked:.0%} of the time)"
    return (
        f"{entry.word:{_WORD_COLUMN}} {entry.occurrences:>6}  {translations or '(no translation)'}"
    )


def _sourceless_line(entry: "Entry") -> str:
    return f"{entry.word:{_WORD_COLUMN}} {entry.occurrences:>6}  (no source word)"


def _look_up(aligner: "Aligner", text: str) -> list[str]:
    from smt.text.tokenizer import fold

    word, dictionary = fold(text.strip()), aligner.dictionary
    if entry := dictionary.get(word):
        return [_line(entry)]
    lines = [_sourceless_line(entry) for entry in dictionary.sourceless() if entry.word == word]
    if not lines and word in aligner.target.vocabulary:
        givers = (e for e in dictionary if any(t.word == word for t in e.translations))
        lines = [_line(entry) for entry in givers] or [f"{word:{_WORD_COLUMN}} (no source word)"]
    return lines or [f"{text:{_WORD_COLUMN}} (not in the dictionary)"]
