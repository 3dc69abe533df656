"""What a user can choose about how an aligner learns."""

from dataclasses import dataclass

from smt.align.stream.budget import DEFAULT_MEMORY, MemoryBudget
from smt.core.errors import InputError

ALIGNERS = ("ibm1", "ibm2", "hmm")
MOST_TOKENS = 10_000


@dataclass(frozen=True)
class AlignerOptions:
    aligner: str = "hmm"
    max_length: int = 250
    passes: int | None = None
    """Of each textbook model, or of the HMM over the whole corpus."""
    budget: MemoryBudget = MemoryBudget.of(DEFAULT_MEMORY)  # noqa: RUF009

    def __post_init__(self) -> None:
        if self.aligner not in ALIGNERS:
            raise InputError(f"There is no aligner {self.aligner!r}. Use {', '.join(ALIGNERS)}.")
        if not 1 <= self.max_length <= MOST_TOKENS:
            raise InputError(f"max_length must be from 1 to {MOST_TOKENS:,}.")
        if self.passes is not None and self.passes < 1:
            raise InputError("passes must be 1 or more.")
