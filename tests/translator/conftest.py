from dataclasses import replace

import pytest

import smt
from tests.translator.puzzles import Tongue

SPANISH = {
    "the": "el",
    "dog": "perro",
    "cat": "gato",
    "bird": "ave",
    "sees": "ve",
    "bites": "muerde",
}


@pytest.fixture(scope="session")
def pairs():
    animals = ["dog", "cat", "bird"]
    lines = [
        f"the {a} {verb} the {b}" for a in animals for verb in ("sees", "bites") for b in animals
    ]
    lines += [f"the {animal}" for animal in animals]
    return [
        (line.capitalize() + ".", " ".join(map(SPANISH.get, line.split())).capitalize() + ".")
        for line in lines
    ]


@pytest.fixture(scope="session")
def words(pairs):
    """Like `pieces`, it decodes even the lines that it was trained on."""
    return replace(smt.train(pairs), recalls=False)


@pytest.fixture(scope="session")
def puzzle():
    """English, and a language of stems and affixes."""
    return [pair[::-1] for pair in Tongue(2).pairs(20)]


@pytest.fixture(scope="session")
def pieces(puzzle):
    translator = smt.train(puzzle)
    assert translator.engine.source.segmentation and translator.engine.target.segmentation
    return replace(translator, recalls=False)


@pytest.fixture(params=["words", "pieces"], scope="session")
def translator(request):
    return request.getfixturevalue(request.param)
