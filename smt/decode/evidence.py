"""What the decoder knows about whether each word of a translation is right.

The strongest sign is agreement: a word is likely if many phrases of the sentence ask for it, and if
the next best translations have it too (Blatz et al. 2004; Ueffing and Ney 2007).
"""

from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I32, I64, Sentences, spread, starts_of
from smt.core.numbering import Numbering, pair_keys
from smt.decode.decoder import derive
from smt.decode.derivations import Derivations
from smt.decode.features import FIRST_STATEFUL, NAMES, unknown_words
from smt.decode.search import SearchLimits
from smt.phrases.bitext import UNLINKED
from smt.phrases.table import FEATURE_UNIT

NBEST, LIMITS = 12, SearchLimits(pop_limit=15)  # a wider search tells no more
SHARPNESS = 3.0
"""Tuning leaves scores flatter than log probabilities, by about this much."""
_FLOOR = 0.01
_COMMON_WORD = -5.0  # its log probability
_OF_UNKNOWN_WORDS = [NAMES.index(name) for name in unknown_words.FEATURE.weights]


def word_evidence(found: Derivations) -> dict[str, F64]:
    """By name, a number for each of `found.words`."""
    row = _rows_of(found.words)
    sentence, place = found.sentence[row], np.arange(len(row)) - found.words.starts[row]
    words, option = _Bags(sentence, found.words.ids), found.steps["option"][found.step_of_word]
    return {
        **_of_nbest(found, words),
        **_of_options(found, words),
        **_of_source(found, sentence),
        **_of_fluency(found, row),
        "example": 1.0 * (found.scorer.options.features[option, NAMES.index("examples")] > 0),
        "first": 1.0 * (place == 0),
        "last": 1.0 * (place == found.words.lengths[row] - 1),
    }


class _Bags(NamedTuple):
    """Words, each in the bag of a sentence, a translation or a source phrase."""

    bag: I32 | I64
    word: I32

    def pooled(self, others: "_Bags", values: F64, how: np.ufunc = np.add) -> F64:
        """For each word, the values of the same word in the same bag of `others`."""
        numbering = Numbering()
        numbers, _ = numbering.add(pair_keys(*self))
        pooled = np.zeros(numbering.size + 1)  # the last place takes the words that are not here
        how.at(pooled, numbering.find(pair_keys(*others)), values)
        return pooled[numbers]

    def distinct(self) -> tuple[I32, I64]:
        """Each word's number among the distinct words of the bags, and where those first stand."""
        return Numbering().add(pair_keys(*self))


def _of_nbest(found: Derivations, words: _Bags) -> dict[str, F64]:
    limits = LIMITS._replace(distortion_limit=found.limits.distortion_limit)
    nbest = derive(found.batch, found.scorer, limits, NBEST)
    best = nbest.score[np.searchsorted(nbest.sentence, nbest.sentence)]
    odds = np.exp(SHARPNESS * (nbest.score - best), dtype=np.float64)
    total = np.bincount(nbest.sentence, odds)[words.bag]
    _, firsts = _Bags(row := _rows_of(nbest.words), nbest.words.ids).distinct()
    votes = _Bags(nbest.sentence[row[firsts]], nbest.words.ids[firsts])
    return {
        "posterior": _log_odds(words.pooled(votes, odds[row[firsts]]) / total),
        "near_ties": np.log(total),
    }


def _of_options(found: Derivations, words: _Bags) -> dict[str, F64]:
    """How much the sentence's source phrases ask for each word, whether they were used or not."""
    options, ranked = found.scorer.options, found.scorer.ranked
    match, rank = _options_of_matches(found)
    option, estimate = ranked["option"][rank], ranked["estimate"][rank]
    odds = np.exp(SHARPNESS * (estimate - estimate[np.searchsorted(match, match)]))
    by_score = odds / np.bincount(match, odds)[match]
    by_count = np.exp(options.features[option, NAMES.index("target_given_source")] * FEATURE_UNIT)

    target = options.target.take(option)
    offered = _Bags(match.repeat(target.lengths), target.ids)
    numbers, firsts = offered.distinct()
    sentence = _rows_of(found.batch.source)[options.matches["start"][offered.bag[firsts]]]
    votes = _Bags(sentence, target.ids[firsts])

    def of_each_phrase(of_options: F64) -> F64:
        return np.minimum(np.bincount(numbers, of_options.repeat(target.lengths)), 1.0)

    return {
        "all_phrases": np.log(2 * _FLOOR + words.pooled(votes, of_each_phrase(by_score))),
        "surest_phrase": _log_odds(words.pooled(votes, of_each_phrase(by_count), np.maximum)),
    }


def _of_source(found: Derivations, sentence: I32) -> dict[str, F64]:
    """A source word's rarity is 1 / (1 + the count of its commonest translation)."""
    options, source = found.scorer.options, found.batch.source
    match, option = _options_of_matches(found)
    is_counted = np.count_nonzero(options.features[:, _OF_UNKNOWN_WORDS], axis=1) == 0
    counted = is_counted[option] & (options.matches["length"][match] == 1)
    rare = options.features[option[counted], NAMES.index("rare")] * FEATURE_UNIT
    rarity = np.ones(len(source.ids))
    np.minimum.at(rarity, options.matches["start"][match[counted]], rare)

    phrase_start = found.steps["start"][found.step_of_word]
    i = np.where(found.source_of_word == UNLINKED, phrase_start, found.source_of_word)
    return {
        "rare_source": rarity.take(source.starts[sentence] + i, mode="clip"),
        "rare_sentence": (source.totals(rarity) / source.lengths)[sentence],
    }


def _of_fluency(found: Derivations, row: I64) -> dict[str, F64]:
    """How common each word is, and how much likelier beside its neighbours."""
    model = found.scorer.models[NAMES.index("word_model") - FIRST_STATEFUL]
    (ids, starts), places = found.words, np.arange(len(row))

    def log_probability(first: int, stop: int) -> F64:
        firsts = np.maximum(places + first, starts[row])
        lengths = np.minimum(places + stop, starts[row + 1]) - firsts
        estimates: F64 = model.estimates(
            Sentences(ids[spread(firsts, lengths)], starts_of(lengths))
        )
        return estimates

    alone = log_probability(0, 1)
    return {
        "frequency": alone - _COMMON_WORD,
        "common": np.maximum(alone - _COMMON_WORD, 0),
        "fits_left": log_probability(-2, 1) - log_probability(-2, 0) - alone,
        "fits_right": log_probability(0, 3) - log_probability(1, 3) - alone,
    }


def _options_of_matches(found: Derivations) -> tuple[I64, I64]:
    """Each match, as often as it has options, and those options or their places in rank."""
    options = found.scorer.options
    phrases = options.matches["phrase"]
    sizes = np.diff(options.starts)[phrases]
    return np.arange(len(phrases)).repeat(sizes), spread(options.starts[phrases], sizes)


def _rows_of(text: Sentences) -> I64:
    return np.arange(text.size).repeat(text.lengths)


def _log_odds(probability: F64) -> F64:
    return np.log((probability + _FLOOR) / (1 - probability + _FLOOR))
