"""Large numbers in made-up languages, each with one pattern that real ones share."""

import random

import pytest

from smt.numerals import NumeralModel

UNITS = ["", "pa", "kiri", "mun", "sole", "lima", "wen", "fitu", "gor", "zeb"]
SCALES = ((10**6, "dolm"), (1000, "rivu"), (100, "hat"), (10, "tesk"))


def speak(n, ending, scales=SCALES, counted=0):
    """`ending` gives the suffix of a base from the base, its multiplier and what it counts."""
    for base, word in scales:
        if n >= base:
            times, rest = divmod(n, base)
            head = speak(times, ending, scales, counted or base)
            tail = speak(rest, ending, scales, counted)
            return f"{head} {word}{ending(base, times, counted)} {tail}".strip()
    return UNITS[n]


def train(ending, extra=(), scales=SCALES, without=lambda n: False):
    chance = random.Random(0)
    numbers = [*range(1, 21), *chance.sample(range(21, 1000), 40)]
    numbers += [chance.randrange(10 ** (d - 1), 10**d) for d in range(4, 10) for _ in range(8)]
    numbers = [n for n in numbers if not without(n)] + list(extra)
    return NumeralModel.train([(speak(n, ending, scales), n) for n in numbers], 1)


def test_hundreds_agree_with_the_base_that_they_count():
    def ending(base, times, counted):
        return "es" if (base, counted) == (100, 1000) else ""

    model = train(ending)
    for n in random.Random(1).sample(range(10**8, 10**9), 30):
        assert model.write(n) == speak(n, ending)


@pytest.mark.parametrize(
    "singular", [lambda times: times == 1, lambda times: times % 10 == 1], ids=["one", "last word"]
)
def test_millions_take_the_singular_where_thousands_do(singular):
    def ending(base, times, counted):
        return "" if base < 1000 or singular(times) else "ov"

    extra = [1_234, 21_500, 341_007, 1_000_300, 1_450_000]
    model = train(ending, extra, without=lambda n: n // 10**6 % 10 == 1)
    for n in (51_300_250, 231_620_004, 52_300_250, 1_720_250):
        assert model.write(n) == speak(n, ending)


def test_a_myriad_of_myriads_is_a_base():
    scales = ((10**8, "dolm"), (10**4, "yan"), *SCALES[1:])
    model = train(lambda *_: "", scales=scales)
    assert model.rules[-1].startswith("from 100000000:")


@pytest.mark.parametrize("unheard", [11, 14, 30, 500])
def test_an_unheard_teen_or_round_number_is_never_written_without_a_doubt(unheard):
    def has_it(n):
        return unheard in (n % 100, n % 100 // 10 * 10, n // 100 * 100) or n > 999

    model = train(lambda *_: "", without=has_it)
    answer = model.answer(str(unheard))
    assert answer.text == speak(unheard, lambda *_: "")
    assert f"no example has {unheard}" in answer.doubt
    assert model.answer("268").doubt is None
