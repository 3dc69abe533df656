"""Recognising a corpus of numerals."""

from itertools import chain, islice, pairwise

from smt.core.errors import InputError
from smt.core.report import log
from smt.corpus import CorpusLike, open_corpus
from smt.corpus.blocks import LeftOut
from smt.corpus.numbers import mostly_numbers, whole_number

Example = tuple[str, int]

_SAMPLE_PAIRS = 200
# Numerals are built from a few words. These bounds are above those of every list that was tried.
_WORDS_FOR_THREE_DIGITS, _SPARE_WORDS = 1.3, 25
_MOST_LETTER_PAIRS, _SPARE_IF_CLOSED = 250, 8
_FULL_STOPS = (".", "?", "!", "。", "।")


def numeral_examples(pairs: CorpusLike) -> list[Example] | None:
    """The phrases and their values, if most of one side is whole numbers. Else None, and soon.

    Rows with no number are named and left out. Sentences beside their ids are refused.
    """
    corpus = open_corpus(pairs)
    filled = ((n, pair) for n, pair in enumerate(corpus.pairs()) if all(map(str.strip, pair)))
    start = list(islice(filled, _SAMPLE_PAIRS))
    sample = [pair for _, pair in start if not _is_copied(*pair)]
    side = next((side for side in (1, 0) if mostly_numbers(pair[side] for pair in sample)), None)
    if side is None:
        return None
    examples, odd_rows = [], LeftOut()
    for n, pair in chain(start, filled):
        if (number := whole_number(pair[side])) is not None:
            examples.append((pair[1 - side].strip(), number))
        elif odd_rows.counts.total() > len(examples) + _SAMPLE_PAIRS:
            break
        else:
            odd_rows.add("with no whole number", f"{corpus.place(n)}: {pair[side].strip()[:30]!r}")
    if odd_rows.counts.total() >= len(examples):  # A sorted corpus may begin with numbers.
        return None
    phrases, numbers = ([pair[n].strip() for pair in sample] for n in (1 - side, side))
    if _are_sentences(phrases, numbers):
        raise InputError(
            f"{corpus.where} has numbers such as {numbers[0]:.20} beside text that is too varied "
            f"to be their names, such as {phrases[0][:60]!r}. If they are ids, add the "
            "translations, or choose the two columns of text with --source and --target."
        )
    if odd_rows.counts:
        log.warning("%s is a list of numerals. Rows left out: %s.", corpus.where, odd_rows)
    return examples


def _is_copied(source: str, target: str) -> bool:
    """Any translation has such pairs, like `1,500` and `1.500`, so they tell nothing."""
    number = whole_number(source)
    return source == target or (number is not None and number == whole_number(target))


def _are_sentences(phrases: list[str], numbers: list[str]) -> bool:
    words = {word for phrase in phrases for word in phrase.casefold().split()}
    letter_pairs = {letters for word in words for letters in pairwise(word)}
    # A language may write each group of three digits as one word.
    grouped = (f"{whole_number(number) or 0:,}".split(",") for number in numbers)
    groups = max(len({group for each in grouped for group in enumerate(each[::-1])}), len(numbers))
    closed = sum(phrase.endswith(_FULL_STOPS) and " " in phrase for phrase in phrases)
    return (
        len(words) > _WORDS_FOR_THREE_DIGITS * groups + _SPARE_WORDS
        or len(letter_pairs) > _MOST_LETTER_PAIRS
        or (2 * closed > len(phrases) and len(words) > len(phrases) + _SPARE_IF_CLOSED)
    )
