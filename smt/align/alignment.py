"""One sentence pair with its links."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from smt.text.tokenizer import Span, Token

if TYPE_CHECKING:
    from smt.viz import Picture


class Link(NamedTuple):
    i: int
    j: int
    probability: float


@dataclass(frozen=True)
class Alignment:
    source: str
    target: str
    source_tokens: Sequence[Token]
    """Each with the offsets of its characters in `source`."""
    target_tokens: Sequence[Token]
    links: Sequence[Link]
    """Between those tokens, sorted."""

    @property
    def source_words(self) -> list[str]:
        """The tokens as they are written."""
        return [self.source[token.start : token.end] for token in self.source_tokens]

    @property
    def target_words(self) -> list[str]:
        return [self.target[token.start : token.end] for token in self.target_tokens]

    def chunk_links(self) -> list[Link]:
        """The links between the lines' own space-separated tokens."""
        best: dict[tuple[int, int], float] = {}
        for i, j, probability in self.links:
            chunks = self.source_tokens[i].chunk, self.target_tokens[j].chunk
            best[chunks] = max(probability, best.get(chunks, 0))
        return [Link(i, j, probability) for (i, j), probability in sorted(best.items())]

    def pharaoh(self) -> str:
        """`chunk_links` as `smt align` prints them, such as `0-0 1-2`."""
        return " ".join(f"{i}-{j}" for i, j, _ in self.chunk_links())

    def as_json(self) -> dict[str, Any]:
        """What `smt align --json` prints. Offsets count code points, and ends are exclusive."""
        return {
            "source_tokens": self.source_words,
            "target_tokens": self.target_words,
            "links": [
                {
                    "i": i,
                    "j": j,
                    "probability": round(probability, 4),
                    "source": [self.source_tokens[i].start, self.source_tokens[i].end],
                    "target": [self.target_tokens[j].start, self.target_tokens[j].end],
                }
                for i, j, probability in self.links
            ],
        }

    def project(self, start: int, end: int, *, reverse: bool = False) -> Span | None:
        """The shortest span of the target that holds all that `source[start:end]` links to.

        With `reverse`, from the target to the source. None if nothing in the span has a link.
        """
        pairs = [(self.source_tokens[i], self.target_tokens[j]) for i, j, _ in self.links]
        sides = [pair[::-1] for pair in pairs] if reverse else pairs
        found = [there for here, there in sides if max(here.start, start) < min(here.end, end)]
        return (min(t.start for t in found), max(t.end for t in found)) if found else None

    def picture(self) -> "Picture":
        from smt.viz import Picture

        return Picture(self.source_words, self.target_words, self.links)

    def _repr_svg_(self) -> str:
        return self.picture().svg()

    def __str__(self) -> str:
        return self.pharaoh()
