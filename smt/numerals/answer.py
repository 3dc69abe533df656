"""What a numeral model says about one line, with its doubts and its working."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from smt.numerals.grammar.parse import Parse, label
from smt.numerals.letters import to_nfc

if TYPE_CHECKING:
    from smt.viz import Tree

NO_ANSWER = "?"


@dataclass(frozen=True)
class Answer:
    source: str
    text: str | None
    """The digits or the phrase. None if the model cannot say."""
    doubt: str | None = None
    """Why there is no answer, or why the examples do not settle it."""
    rivals: tuple[str, ...] = ()
    """Other answers that the examples allow, best first."""
    parse: Parse | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return NO_ANSWER if self.text is None else self.text

    @property
    def number(self) -> int | None:
        return self.parse.number if self.parse else None

    @property
    def working(self) -> str | None:
        """Such as `tokapu talu rureponga telu = 24×2 + (12−4+1) = 57`."""
        if self.parse is None:
            return None
        steps = to_nfc(self.parse.phrase), self.parse.formula(), str(self.number)
        return " = ".join(dict.fromkeys(steps))

    def as_json(self) -> dict[str, Any]:
        parts = zip(self.parse.nodes, self.parse.pieces, strict=True) if self.parse else ()
        return {
            "source": self.source,
            "text": self.text,
            "number": self.number,
            "doubt": self.doubt,
            "rivals": list(self.rivals),
            "working": self.working,
            "parts": [{"text": to_nfc(p), "means": label(node.symbol)} for node, p in parts],
        }

    def tree(self) -> "Tree | None":
        return self.parse and _tree(self.parse)

    def _repr_svg_(self) -> str | None:
        tree = self.tree()
        return tree.svg() if tree else None


def _tree(parse: Parse) -> "Tree":
    from smt.viz import Tree

    if len(parse.nodes) == 1:
        return Tree(label(parse.nodes[0].symbol), text=to_nfc(parse.phrase).strip(" -"))
    left, sign, right = map(_tree, parse.constituents())
    return Tree(f"{sign.label} {parse.number}", (left, sign, right) if sign.text else (left, right))
