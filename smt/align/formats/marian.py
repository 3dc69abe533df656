"""A lexical shortlist for Marian: `target source p(target|source)` lines, as `lex.s2t` has them.

Marian's vocabulary tells `The` from `the`, and the aligner does not. So every spelling of a source
word gets the word's row, and each target word's probability is shared among its spellings.
"""

from typing import TextIO

from smt.align.side import AlignerSide, Sides
from smt.core.arrays import F32, I32, I64

_LEAST_WRITTEN = 1e-5


def write_shortlist(
    stream: TextIO, f: I32 | I64, e: I32 | I64, probability: F32, sides: Sides
) -> None:
    sources, targets = map(_spellings, sides)
    stream.writelines(
        f"{target} {source} {p * share:.7f}\n"
        for given, generated, p in zip(f.tolist(), e.tolist(), probability.tolist(), strict=True)
        for source in sources[given]
        for target, share in targets[generated].items()
        if p * share >= _LEAST_WRITTEN
    )


def _spellings(side: AlignerSide) -> list[dict[str, float]]:
    """For each word, its spellings with their shares."""
    words = side.vocabulary.words
    shares = [{word: 1.0} for word in words]
    for spelling, share in side.spellings.items():
        if (n := side.id_of(spelling)) is not None:
            shares[n][words[n]] -= share
            shares[n][spelling] = share
    return [
        {text: share for text, share in found.items() if share > 1e-9 and _is_readable(text)}
        for found in shares
    ]


def _is_readable(text: str) -> bool:
    """Marian skips `NULL`, and stops reading, silently, at a word with white space in it."""
    return text != "NULL" and text.split() == [text]
