import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align.formats.gold import parse_links
from smt.align.symmetrize import METHODS, symmetrize
from smt.cli.align import METHODS as COMMAND_METHODS

MERGES = METHODS[2:]


def merged(forward, reverse, method):
    sides = [
        {(n, *link) for n, row in enumerate(side) for link in row} for side in (forward, reverse)
    ]
    cells = sorted(sides[0] | sides[1])
    columns = np.array(cells, np.int32).reshape(-1, 3).T.copy()
    flags = [np.array([cell in side for cell in cells], bool) for side in sides]
    kept = [
        cell for cell, keep in zip(cells, symmetrize(*columns, *flags, method), strict=True) if keep
    ]
    return [[(i, j) for pair, i, j in kept if pair == n] for n in range(len(forward))]


def obvious(forward, reverse, method):
    links = forward | reverse if method == "union" else forward & reverse

    def free(i, j):
        return all(a != i for a, _ in links) + all(b != j for _, b in links)

    size = -1
    while method.startswith("grow") and size != (size := len(links)):
        for i, j in sorted(forward | reverse):
            if free(i, j) and any(abs(a - i) <= 1 and abs(b - j) <= 1 for a, b in links):
                links.add((i, j))
    for link in [*sorted(forward), *sorted(reverse)] if "final" in method else []:
        if free(*link) > method.endswith("and"):
            links.add(link)
    return sorted(links)


links = st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=14)


@given(st.lists(st.tuples(links, links), min_size=1, max_size=4))
def test_equals_the_obvious_version(pairs):
    for method in MERGES:
        wanted = [obvious(*pair, method) for pair in pairs]
        assert merged(*zip(*pairs, strict=True), method) == wanted


@pytest.mark.parametrize("method", MERGES)
def test_equals_atools(shared_data, method):
    def read(name):
        return parse_links((shared_data / "peers/symmetrize" / name).read_text().splitlines())

    assert merged(read("forward"), read("reverse"), method) == read(method)


def test_the_command_offers_every_method():
    assert ("posterior", *METHODS) == COMMAND_METHODS
