"""What `train`, `decode`, `eval`, `lexicon` and `suggest` print for a numeral model."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TextIO

import click

from smt.core.errors import InputError
from smt.core.report import log

if TYPE_CHECKING:
    from smt.numerals import Answer, NumeralModel

Pairs = Iterable[tuple[str, str]]

_SHOWN_TESTS = 10
_SHOWN_WORDS = 40
_SHOWN_TYPOS = 20


def report(model: "NumeralModel", test: Pairs | None = None) -> None:
    """The end of `smt train`: rules, words, suspected typos and the score on the test pairs."""
    size = len(model.examples)
    click.echo(f"One side is all whole numbers, so this is a numeral model ({size} examples).\n")
    _print_grammar(model, _SHOWN_WORDS)
    if model.typos:
        click.echo("\nSuspected typos")
        _print_some([f"  {typo}" for typo in model.typos], _SHOWN_TYPOS)
    if test is not None:
        examples = _test_examples(test)
        click.echo("\nTest")
        for phrase, _ in examples[:_SHOWN_TESTS]:
            click.echo(f"  {_explained(model.answer(phrase))}")
        _print_scores(model, examples)


def decode(
    model: "NumeralModel",
    lines: Iterable[str],
    output: TextIO,
    *,
    nbest: int = 1,
    explain: bool = False,
    as_json: bool = False,
    flush: bool = True,
) -> bool:
    """Answer each line on one line, rivals after tabs. Gives whether every line had an answer."""
    answered = True
    for place, line in enumerate(lines, 1):
        answer = model.answer(line, nbest)
        if answer.doubt:
            log.warning("Line %d, %r: %s.", place, line.strip()[:80], answer.doubt)
        answered &= answer.text is not None
        if as_json:
            output.write(json.dumps(answer.as_json(), ensure_ascii=False) + "\n")
        else:
            shown = _explained(answer) if explain else str(answer)
            output.write("\t".join([shown, *answer.rivals]) + "\n")
        if flush:
            output.flush()
    return answered


def evaluate(model: "NumeralModel", pairs: Pairs) -> None:
    """Exact match both ways, with wrong answers and abstentions apart."""
    _print_scores(model, _test_examples(pairs))


def lexicon(model: "NumeralModel", words: Sequence[str] = ()) -> None:
    """The rules and all words, or what the given words or numbers are."""
    if not words:
        _print_grammar(model, None)
    for word in words:
        entries = [entry for entry in model.words if entry.matches(word)]
        if entries:
            click.echo("\n".join(map(str, entries)))
        elif (answer := model.answer(word)).text:
            click.echo(_explained(answer))
        else:
            click.echo(f"{word} = ? ({answer.doubt})")


def suggest(model: "NumeralModel", count: int, pool: Iterable[str] | None = None) -> None:
    """Numbers to ask for, each with its reason after a tab. A pool holds one number a line."""
    for number, reason in model.suggest(count, None if pool is None else _pool_numbers(pool)):
        click.echo(f"{number}\t{reason}")


def _pool_numbers(pool: Iterable[str]) -> Iterator[int]:
    from smt.corpus import whole_number

    for place, line in enumerate(pool, 1):
        if (number := whole_number(line)) is not None:
            yield number
        elif line.strip():
            raise InputError(
                f"Line {place} of the pool is not a whole number. "
                "For a numeral model, give one number a line, or no pool."
            )


def _explained(answer: "Answer") -> str:
    return answer.working or str(answer)


def _test_examples(pairs: Pairs) -> list[tuple[str, int]]:
    from smt.numerals import numeral_examples

    examples = numeral_examples(pairs)
    if examples is None:
        raise InputError("To test a numeral model, the pairs must be phrases and whole numbers.")
    return examples


def _print_some(lines: Sequence[str], most: int | None) -> None:
    click.echo("\n".join(lines[:most]))
    if most and len(lines) > most:
        click.echo(f"  and {len(lines) - most} more")


def _print_grammar(model: "NumeralModel", most_words: int | None) -> None:
    click.echo("Rules")
    for rule in model.rules or ["none: every number is a word of its own"]:
        click.echo(f"  {rule}")
    click.echo("\nWords")
    _print_some([f"  {word}" for word in model.words], most_words)


def _print_scores(model: "NumeralModel", examples: Sequence[tuple[str, int]]) -> None:
    for task, score in zip(("Reading", "Writing"), model.evaluate(examples), strict=True):
        click.echo(
            f"{task}: {score.right} of {sum(score)} right ({score.right / sum(score):.1%}), "
            f"{score.wrong} wrong, {score.unanswered} unanswered"
        )
