import random

import pytest

from smt.numerals import NumeralModel

UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
UNITS += ["eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"]
UNITS += ["eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def in_english(n):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if n >= size:
            head = f"{in_english(n // size)} {name}"
            return f"{head} {in_english(n % size)}" if n % size else head
    if n < 20:
        return UNITS[n]
    return TENS[n // 10 - 2] + (f"-{UNITS[n % 10]}" if n % 10 else "")


@pytest.fixture(scope="session")
def english():
    return in_english


@pytest.fixture(scope="session")
def load():
    def load_examples(path):
        rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
        return [(phrase, int(number)) for phrase, number in rows]

    return load_examples


@pytest.fixture(scope="session")
def umbu_examples(corpora, load):
    return load(corpora / "umbu-ungu" / "train.tsv")


@pytest.fixture(scope="session")
def umbu(umbu_examples):
    return NumeralModel.train(umbu_examples)


@pytest.fixture(scope="session")
def english_model():
    chance = random.Random(0)
    numbers = [*range(21), *range(30, 101, 10), *chance.sample(range(21, 1000), 50)]
    numbers += [chance.randrange(10**digits) for digits in range(4, 10) for _ in range(5)]
    return NumeralModel.train([(in_english(n), n) for n in numbers])
