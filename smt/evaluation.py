"""BLEU and chrF of translations, by sacrebleu."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import regex

from smt.core.errors import InputError, SmtError
from smt.corpus.languages import is_language, language_of
from smt.text.characters import UNSPACED_SCRIPT

if TYPE_CHECKING:
    from sacrebleu.metrics.bleu import BLEU

_RESAMPLES, _FEWEST_RESAMPLES = 1000, 100
_MOST_DRAWS = 10_000_000  # sacrebleu holds them all at once

TOKENIZERS = ("13a", "intl", "zh", "char", "none", "ja-mecab", "ko-mecab")
"""Those of sacrebleu's that download nothing."""
# Text without spaces has no words for BLEU to match, so it takes characters. For Japanese and
# Korean, sacrebleu would choose MeCab, which is not installed with it.
_TOKENIZER_OF = {"zh": "zh"} | dict.fromkeys(
    ["bo", "dz", "ii", "ja", "km", "lo", "my", "th"], "char"
)
_UNSPACED = rf"(?:{UNSPACED_SCRIPT}|[\p{{Tibetan}}\p{{Yi}}\p{{Javanese}}\p{{Balinese}}])"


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
    language: str | None = None,
    tokenized: bool = False,
    tokenize: str | None = None,
    lowercase: bool = False,
    intervals: bool = True,
) -> Evaluation:
    """`tokenize` names BLEU's tokeniser. The default suits the references' `language`."""
    from sacrebleu.metrics.chrf import CHRF

    characters = sum(map(len, references))
    if not characters:
        raise InputError("There is no reference translation to score against.")
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    resamples = max(min(_RESAMPLES, _MOST_DRAWS // len(references)), _FEWEST_RESAMPLES)
    tokenize = tokenize or ("none" if tokenized else _tokenizer_for(language or "", references))
    scores = []
    for metric in (bleu_metric(tokenize, lowercase), CHRF(lowercase=lowercase)):
        score = metric.corpus_score(translations, [references], resamples if intervals else 1)
        margin = float(score._ci) if intervals else None  # sacrebleu has no public name for it
        scores.append(Score(score.name, score.score, margin, metric.get_signature().format()))
    exact = sum(map(str.__eq__, translations, (line.strip() for line in references)))
    ratio = sum(map(len, translations)) / characters
    return Evaluation(scores[0], scores[1], ratio, exact, len(references))


def bleu_metric(tokenize: str, lowercase: bool = False) -> "BLEU":
    from sacrebleu.metrics.bleu import BLEU

    if tokenize not in TOKENIZERS:
        raise InputError(f"BLEU has no tokeniser {tokenize}. Choose from: {', '.join(TOKENIZERS)}.")
    try:
        return BLEU(lowercase=lowercase, force=True, tokenize=tokenize)
    except RuntimeError as error:
        raise SmtError(
            f'{tokenize} needs MeCab. Install it with: pip install "sacrebleu[{tokenize[:2]}]"'
        ) from error


def _tokenizer_for(language: str, references: Sequence[str]) -> str:
    """By the language if it is a known one, and otherwise by the script of most of the words."""
    if is_language(code := language_of(language)):
        return _TOKENIZER_OF.get(code, "13a")
    text = " ".join(references)
    spaced, unspaced_characters = regex.subn(_UNSPACED, " ", text)
    if unspaced_characters <= len(regex.findall(r"\p{L}[\p{L}\p{M}]*", spaced)):
        return "13a"
    # Japanese has Han characters too, but among many kana.
    return "zh" if len(regex.findall(r"\p{Han}", text)) > 0.9 * unspaced_characters else "char"
