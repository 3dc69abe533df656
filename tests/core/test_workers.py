import time

import pytest

from smt.core.workers import Workers, make_workers


def test_results_keep_the_order_of_the_pieces():
    def slow_first(piece, factor):
        time.sleep(0.02 if piece == 0 else 0)
        return piece * factor

    assert list(Workers(4).map(slow_first, range(20), 3)) == list(range(0, 60, 3))


def test_only_a_few_pieces_are_read_ahead():
    pieces = iter(range(1000))
    next(Workers(2).map(abs, pieces))
    assert next(pieces) <= 4


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(make_workers(2).map(lambda piece: 1 / piece, [1, 0, 2]))


def test_threads_can_be_limited():
    assert [Workers(8).at_most(n).threads for n in (0, 3, 20)] == [1, 3, 8]
