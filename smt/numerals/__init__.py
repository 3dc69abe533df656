"""Learn a language's number system from a few examples, then read and write its numerals.

grammar.py, arithmetic.py     rules, and how they split a number into words and junctions
letters.py, phrases.py        the examples as letters and as arrays
align.py, code.py, polish.py  the bits that one grammar needs to spell the examples
moves.py, judge.py, search.py the search for the best grammars
lexicon.py, typos.py, ...     what an aligned grammar knows of spelling
parse.py, reader.py           phrases to numbers
panel.py, caution.py, ...     answers, with their doubts and working
model.py                      the public face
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
