import random

import pytest

from smt.align import Aligner


@pytest.fixture(scope="session")
def arcturan(corpora):
    names = "train.arcturan", "train.centauri"
    sides = [(corpora / "arcturan" / name).read_text().splitlines() for name in names]
    return list(zip(*sides, strict=True))


@pytest.fixture(scope="session")
def invented():
    """Word-for-word pairs with local swaps: source word `sN` is target word `Nt`."""
    chance = random.Random(0)
    pairs = []
    for _ in range(1500):
        words = [int(400 ** chance.random()) for _ in range(chance.randint(2, 24))]
        moved = list(words)
        n = chance.randrange(len(words) - 1)
        moved[n], moved[n + 1] = moved[n + 1], moved[n]
        pairs.append((" ".join(f"s{w}" for w in words), " ".join(f"{w}t" for w in moved)))
    return pairs


@pytest.fixture(scope="session")
def trained(invented):
    return Aligner.train(invented)
