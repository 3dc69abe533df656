"""BLEU and chrF of translations, by sacrebleu."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import regex

from smt.core.errors import InputError
from smt.text.tokenizer import UNSPACED_SCRIPT

_RESAMPLES, _FEWEST_RESAMPLES = 1000, 100
_MOST_DRAWS = 10_000_000  # sacrebleu holds them all at once


class Score(NamedTuple):
    name: str
    value: float
    margin: float | None
    """Half the width of the 95% bootstrap interval."""
    signature: str


class Evaluation(NamedTuple):
    bleu: Score
    chrf: Score
    length_ratio: float
    """Characters in the translations, over those in the references."""
    exact: int
    sentences: int


def score_translations(
    translations: Sequence[str],
    references: Sequence[str],
    *,
    tokenized: bool = False,
    lowercase: bool = False,
    intervals: bool = True,
) -> Evaluation:
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF

    characters = sum(map(len, references))
    if not characters:
        raise InputError("There is no reference translation to score against.")
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    resamples = max(min(_RESAMPLES, _MOST_DRAWS // len(references)), _FEWEST_RESAMPLES)
    scores = []
    for metric in (
        BLEU(lowercase=lowercase, force=True, tokenize=_tokenizer_for(references, tokenized)),
        CHRF(lowercase=lowercase),
    ):
        score = metric.corpus_score(translations, [references], resamples if intervals else 1)
        margin = float(score._ci) if intervals else None  # sacrebleu has no public name for it
        scores.append(Score(score.name, score.score, margin, metric.get_signature().format()))
    exact = sum(map(str.__eq__, translations, (line.strip() for line in references)))
    ratio = sum(map(len, translations)) / characters
    return Evaluation(scores[0], scores[1], ratio, exact, len(references))


def _tokenizer_for(references: Sequence[str], tokenized: bool) -> str:
    """Text without spaces has no words for BLEU to match, so it takes characters."""
    if tokenized:
        return "none"
    sample = "".join(references[:200])
    return "char" if 2 * len(regex.findall(UNSPACED_SCRIPT, sample)) > len(sample) else "13a"
