"""Each measure against a slow, obvious version."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.jit import kernel
from smt.text.similarity import common_prefix, common_subsequence, edit_bits, letters_changed


def code_points(text):
    return np.array([*map(ord, text)], np.int32)


@given(st.text("ab", max_size=6), st.text("ab", max_size=6))
def test_common_prefix(a, b):
    assert common_prefix(a, b) == max(n for n in range(len(a) + 1) if b.startswith(a[:n]))


@kernel
def fast_subsequence(a, b, twins):
    return common_subsequence(a, b, twins)


@cache
def slow_subsequence(a, b):
    if not (a and b):
        return 0
    if a[0] == b[0]:
        return 1 + slow_subsequence(a[1:], b[1:])
    return max(slow_subsequence(a[1:], b), slow_subsequence(a, b[1:]))


@given(st.text("abc", max_size=63), st.text("abcx", max_size=70))
def test_common_subsequence_takes_a_letter_for_its_twin(a, b):
    twins = np.zeros(128, np.int64)
    twins[ord("x")] = ord("c")
    found = fast_subsequence(code_points(a), code_points(b), twins)
    assert found == slow_subsequence(a, b.replace("x", "c"))


@pytest.mark.parametrize(
    ("slip", "changed"), [("four", 0), ("for", 1), ("foour", 1), ("faur", 1), ("fuor", 2)]
)
def test_letters_changed(slip, changed):
    assert letters_changed(slip, "four") == changed


@kernel
def fast_edit_bits(old, new):
    rows = np.empty((2, len(new) + 1))
    edit_bits(old, new, np.full(len(new), 4.0), rows)
    return rows[0, len(new)]


@cache
def slow_edit_bits(old, new):
    if old == new == "":
        return 0.0
    ways = [slow_edit_bits(old[1:], new[1:])] if old[:1] == new[:1] else []
    for dropped in range(len(old) + 1):
        for added in range(not dropped, len(new) + 1):
            ways.append(3 + dropped + 4 * added + slow_edit_bits(old[dropped:], new[added:]))
    return min(ways)


@given(st.text("abc", max_size=6), st.text("abc", max_size=6))
def test_edit_bits(old, new):
    assert fast_edit_bits(code_points(old), code_points(new)) == slow_edit_bits(old, new)


def test_a_tone_is_cheaper_to_change_than_a_letter():
    tone = fast_edit_bits(code_points("ta\u0300t"), code_points("ta\u0304t"))
    assert tone < fast_edit_bits(code_points("tat"), code_points("tot"))
