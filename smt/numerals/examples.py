"""Recognising a corpus of numerals."""

from collections.abc import Iterable

from smt.corpus.numbers import whole_number

Example = tuple[str, int]


def numeral_examples(pairs: Iterable[tuple[str, str]]) -> list[Example] | None:
    """The phrases and their values, if one side holds only whole numbers. Else None, and soon.

    Pairs with an empty side are left out.
    """
    by_side: dict[int, list[Example]] = {1: [], 0: []}
    for pair in pairs:
        if not (pair[0].strip() and pair[1].strip()):
            continue
        for side in list(by_side):
            if (number := whole_number(pair[side])) is None:
                del by_side[side]
            else:
                by_side[side].append((pair[1 - side].strip(), number))
        if not by_side:
            return None
    return next(iter(by_side.values())) or None
