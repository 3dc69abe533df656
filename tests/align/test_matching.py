import numpy as np
import pytest

from smt.align.links import Links
from smt.align.matching import match, matched
from smt.text.encode import encode


def test_matching_is_exact_where_rivals_form_no_loop():
    # The matchings are none, each cell alone, and the first cell with the last.
    found = matched(np.array([2.0, 3.0, 5.0]), np.array([0, 0, 1]), np.array([0, 1, 1]))
    assert found == pytest.approx(np.array([2 + 10, 3, 5 + 10]) / 21)


def test_words_are_matched_by_their_company_whatever_their_order():
    source, target = encode(["a b", "a c", "b c"]), encode(["y x", "x z", "z y"])
    no_hints = Links(np.zeros(4, np.int64), *np.empty((2, 0), np.int32), np.empty(0, np.float32))
    links = match(source, target, no_hints, share=1, faintest=0.5)
    found = [[link[:2] for link in links.row(n)] for n in range(3)]
    assert found == [[(0, 1), (1, 0)], [(0, 0), (1, 1)], [(0, 1), (1, 0)]]
