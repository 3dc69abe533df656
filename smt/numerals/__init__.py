"""Learn a language's number system from a few examples, then read and write its numerals.

A grammar turns a number into a tree of words and junctions, a speller gives each of those its
letters, and the two together are a whole number system. An ensemble of the best few answers.

examples.py   which corpora are lists of numerals; letters.py has their phrases as letters
grammar/      rules, and the tree that they make of a number
induce/       examples to grammars, by minimum description length
spell/        trees to phrases, and how that is learned
read/         phrases to numbers
ensemble.py   answers and their doubts, from several grammars
model.py      the public face, with answer.py, findings.py and suggest.py; schema.py saves it
"""

from typing import TYPE_CHECKING, Any

from smt.numerals.examples import numeral_examples

if TYPE_CHECKING:
    from smt.numerals.answer import Answer
    from smt.numerals.model import NumeralModel

__all__ = ["Answer", "NumeralModel", "numeral_examples"]


def __getattr__(name: str) -> Any:
    # Every corpus is checked for numerals, and that must not wait for numba.
    if name in __all__:
        from smt.numerals import model

        return getattr(model, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
