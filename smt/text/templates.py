"""Lines that differ only in their codes and numbers, so that one's translation serves the other."""

import re
from collections import defaultdict
from itertools import chain

from smt.text.codes import CLASS_TOKEN, Code, Kind, find_codes, is_unnumbered, may_hold_code
from smt.text.inline import Segment, blanked, rewritten

_HAS_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"\d+(?:[.,:]\d+)*")


def skeleton(line: str) -> str:
    """The line with a mark for each placeholder, tag and number. Every mark has a 0 in it."""
    slots = _slots(line)
    return rewritten(line, slots, _mark) if slots else line


def refilled(source: str, target: str, new_source: str) -> str | None:
    """`target` with the codes and numbers of `new_source` in place of those of `source`.

    None unless the sources have one skeleton, and the target shows where each change goes.
    """
    if skeleton(source) != skeleton(new_source):
        return None
    changes = defaultdict(list)
    for old, new in zip(_values(source), _values(new_source), strict=True):
        changes[old].append(new)
    present = _values(target)
    # A number of the target's own may follow from one that changes, as 8 km does from 5 miles.
    has_own_number = any(value[0].isdigit() and value not in changes for value in present)
    for old, news in changes.items():
        # Equal numbers cannot be told apart. Equal codes keep their order.
        is_ambiguous = old[0].isdigit() and (len(set(news)) > 1 or has_own_number)
        if set(news) != {old} and (is_ambiguous or present.count(old) != len(news)):
            return None
    waiting = {old: iter(news) for old, news in changes.items()}
    text = rewritten(target, _slots(target), lambda _, old: next(waiting.get(old, iter(())), old))
    had, has = ([*filter(is_unnumbered, _values(line))] for line in (new_source, text))
    segment, translation = Segment.of(new_source), Segment.of(text)
    nests = len(translation.pairs) >= len(segment.pairs)
    adds_sign = "%" in translation.prose and "%" in segment.escapes
    return text if new_source == source or (had == has and nests and not adds_sign) else None


def _slots(line: str) -> list[Code]:
    if not (may_hold_code(line) or _HAS_DIGIT.search(line)):
        return []
    codes = find_codes(line)
    prose = blanked(line, codes)
    numbers = (Code(Kind.FIXED, *match.span()) for match in _DIGITS.finditer(prose))
    slots = (code for code in codes if code.kind in (Kind.PLACEHOLDER, Kind.TAG))
    return sorted(chain(slots, numbers), key=lambda slot: slot.start)


def _values(line: str) -> list[str]:
    return [line[start:end] for _, start, end in _slots(line)]


def _mark(kind: Kind, value: str) -> str:
    if kind == Kind.TAG:
        return "</0>" if value.startswith("</") else "<0>"
    return CLASS_TOKEN if kind == Kind.PLACEHOLDER else "0"
