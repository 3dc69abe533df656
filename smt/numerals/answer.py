"""What a numeral model says about one line, with its doubts and its working."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from smt.numerals.analysis import Analysis, Token
from smt.numerals.arithmetic import (
    BESIDE,
    DEPTH,
    HALF,
    MINUS,
    OWNER,
    PLUS,
    SYMBOL,
    TIMES,
    TOWARDS,
    operation_of,
)
from smt.numerals.letters import composed

if TYPE_CHECKING:
    from smt.viz import Tree

NO_ANSWER = "?"
SIGNS = {PLUS: "+", MINUS: "−", TIMES: "×", TOWARDS: "→", BESIDE: ",", HALF: "−"}


@dataclass(frozen=True)
class Answer:
    source: str
    text: str | None
    """The digits or the phrase. None if the model cannot say."""
    doubt: str | None = None
    """Why there is no answer, or why the examples do not settle it."""
    rivals: tuple[str, ...] = ()
    """Other answers that the examples allow, best first."""
    analysis: Analysis | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return NO_ANSWER if self.text is None else self.text

    @property
    def number(self) -> int | None:
        return self.analysis.number if self.analysis else None

    @property
    def working(self) -> str | None:
        """Such as `tokapu talu rureponga telu = 24×2 + (12−4+1) = 57`."""
        if self.analysis is None:
            return None
        steps = composed(self.analysis.phrase), _formula(self.analysis.tokens), str(self.number)
        return " = ".join(dict.fromkeys(steps))

    def as_json(self) -> dict[str, Any]:
        parts = (
            zip(self.analysis.tokens, self.analysis.pieces, strict=True) if self.analysis else ()
        )
        return {
            "source": self.source,
            "text": self.text,
            "number": self.number,
            "doubt": self.doubt,
            "rivals": list(self.rivals),
            "working": self.working,
            "parts": [{"text": composed(piece), "means": _label(token)} for token, piece in parts],
        }

    def tree(self) -> "Tree | None":
        return self.analysis and _tree(self.analysis.tokens, self.analysis.pieces)

    def _repr_svg_(self) -> str | None:
        tree = self.tree()
        return tree.svg() if tree else None


def _label(token: Token) -> str:
    return str(token[SYMBOL]) if token[SYMBOL] >= 0 else SIGNS[operation_of(token[SYMBOL])]


def _top(tokens: Sequence[Token]) -> int:
    """The place of the junction that joins everything."""
    return min(range(1, len(tokens), 2), key=lambda k: tokens[k][DEPTH])


def _value(tokens: Sequence[Token]) -> int:
    return abs(tokens[_top(tokens)][OWNER]) if len(tokens) > 1 else tokens[0][SYMBOL]


def _formula(tokens: Sequence[Token], within: int | None = None) -> str:
    """The arithmetic, bracketed as the operation that it is `within` requires."""
    if len(tokens) == 1:
        return str(tokens[0][SYMBOL])
    top = _top(tokens)
    operation, left, right = operation_of(tokens[top][SYMBOL]), tokens[:top], tokens[top + 1 :]
    if operation == BESIDE:  # the left side only repeats what the right implies
        return _formula(right, within)
    if operation == TIMES:
        return f"{_formula(left, TIMES)}×{_formula(right, TIMES)}"
    if operation == PLUS:
        text = f"{_formula(left, PLUS)} + {_formula(right, PLUS)}"
        return text if within in (None, PLUS) else f"({text})"
    head, rest = sorted((left, right), key=_value, reverse=True)
    if operation == TOWARDS:
        base = _value(head) + _value(rest) - _value(tokens)
        text = f"{_formula(head, PLUS)}−{base}+{_formula(rest, PLUS)}"
    else:
        text = f"{_formula(head, PLUS)}−{_formula(rest, MINUS)}"
    return f"({text})" if within else text


def _tree(tokens: Sequence[Token], pieces: Sequence[str]) -> "Tree":
    from smt.viz import Tree

    if len(tokens) == 1:
        return Tree(_label(tokens[0]), text=composed(pieces[0]).strip(" -"))
    top = _top(tokens)
    sign = _tree(tokens[top : top + 1], pieces[top : top + 1])
    left, right = _tree(tokens[:top], pieces[:top]), _tree(tokens[top + 1 :], pieces[top + 1 :])
    children = (left, sign, right) if sign.text else (left, right)
    return Tree(f"{sign.label} {_value(tokens)}", children)
