"""What the decoder knows about whether each word of a translation is right.

The strongest sign is agreement: a word is likely if many phrases of the sentence ask for it,
whether they were used or not (after Ueffing and Ney 2007). That needs no second search, and an
n-best list tells no more.
"""

from typing import Any

import numpy as np

from smt.core.arrays import F64, I32, I64, Sentences, int64
from smt.core.jit import kernel
from smt.decode.derivations import Derivations
from smt.decode.features import FIRST_STATEFUL, NAMES, unknown_words
from smt.decode.options import Options
from smt.lm.automaton import Automaton, advance
from smt.phrases.bitext import UNLINKED
from smt.phrases.table import FEATURE_UNIT

SHARPNESS = 3.0
"""Tuning leaves scores flatter than log probabilities, by about this much."""
_FLOOR = 0.01
_COMMON_WORD = -5.6  # its log probability
_OF_UNKNOWN_WORDS = tuple(NAMES.index(name) for name in unknown_words.FEATURE.weights)
_GIVEN_SOURCE, _RARE = NAMES.index("target_given_source"), NAMES.index("rare")
_NOWHERE = -1
_PHRASE = np.dtype(
    [
        ("odds", "f8"),  # of all its options together, against the best
        ("rarity", "f8"),  # 1 / (1 + the count of its commonest translation)
    ]
)


def word_evidence(found: Derivations) -> dict[str, F64]:
    """By name, a number for each of `found.words`."""
    options, row = found.scorer.options, np.arange(found.words.size).repeat(found.words.lengths)
    phrases = np.empty(len(options.starts) - 1, _PHRASE)
    _describe_phrases(options, found.scorer.ranked, phrases)
    place, used = np.arange(len(row)) - found.words.starts[row], found.steps["option"]
    odds = phrases["odds"][np.searchsorted(options.starts, used, side="right") - 1]
    of_source = _of_source(found, phrases, found.sentence[row])
    is_lent = options.features[used, NAMES.index("examples")][found.step_of_word] > 0
    return {
        "near_ties": np.log1p(Sentences(used, found.step_starts).totals(np.log(odds)))[row],
        **_of_options(found, phrases),
        **of_source,
        **_of_fluency(found),
        # A learned pair settles a word that training hardly saw. For a common one it is one vote.
        "rare_example": is_lent * of_source["rare_source"],
        "first": 1.0 * (place == 0),
        "last": 1.0 * (place == found.words.lengths[row] - 1),
    }


@kernel
def _describe_phrases(options: Options, ranked: Any, phrases: Any) -> None:
    for n in range(len(phrases)):
        first, odds, rarity = options.starts[n], 0.0, 1.0
        for option in range(first, options.starts[n + 1]):
            odds += np.exp(SHARPNESS * (ranked[option].estimate - ranked[first].estimate))
            is_counted = True
            for feature in _OF_UNKNOWN_WORDS:
                is_counted &= options.features[option, feature] == 0
            if is_counted:
                rarity = min(rarity, options.features[option, _RARE] * FEATURE_UNIT)
        phrases[n].odds, phrases[n].rarity = odds, rarity


def _of_options(found: Derivations, phrases: Any) -> dict[str, F64]:
    """How much the sentence's source phrases ask for each word."""
    options = found.scorer.options
    in_order = np.argsort(options.matches["start"], kind="stable")
    bounds = np.searchsorted(options.matches["start"][in_order], found.batch.source.starts)
    voters = Sentences(options.matches["phrase"][in_order], bounds).take(found.sentence)
    places = np.full(options.target.ids.max(initial=0) + 1, _NOWHERE, np.int64)
    in_all, surest, _, _ = votes = np.zeros((4, len(found.words.ids)))
    _count_votes(found.words, voters, options, found.scorer.ranked, phrases, places, *votes)
    return {
        "all_phrases": np.log(2 * _FLOOR + in_all),
        "surest_phrase": np.log((surest + _FLOOR) / (1 - surest + _FLOOR)),
    }


@kernel
def _count_votes(
    words: Sentences,
    voters: Sentences,
    options: Options,
    ranked: Any,
    phrases: Any,
    places: I64,
    in_all: F64,
    surest: F64,
    by_score: F64,
    by_count: F64,
) -> None:
    """A phrase votes for a word with its chance of giving it, by scores and by counts.

    The first votes are summed `in_all`, and the greatest of the second is the `surest`.
    """
    for row in range(len(words.starts) - 1):
        start, stop = words.starts[row], words.starts[row + 1]
        for j in range(start, stop):
            places[words.ids[j]] = j
        for voter in range(voters.starts[row], voters.starts[row + 1]):
            phrase = voters.ids[voter]
            first = options.starts[phrase]
            for rank in range(first, options.starts[phrase + 1]):
                option, loss = ranked[rank].option, ranked[rank].estimate - ranked[first].estimate
                for at in range(options.target.starts[option], options.target.starts[option + 1]):
                    place = places[options.target.ids[at]]
                    if place >= start:
                        given = options.features[option, _GIVEN_SOURCE] * FEATURE_UNIT
                        by_score[place] += np.exp(SHARPNESS * loss) / phrases[phrase].odds
                        by_count[place] += np.exp(given)
            for j in range(start, stop):
                in_all[j] += min(by_score[j], 1.0)
                surest[j] = max(surest[j], min(by_count[j], 1.0))
                by_score[j] = by_count[j] = 0.0
        for j in range(start, stop):  # a word that comes again shares the votes of its last place
            in_all[j], surest[j] = in_all[places[words.ids[j]]], surest[places[words.ids[j]]]


def _of_source(found: Derivations, phrases: Any, sentence: I32) -> dict[str, F64]:
    matches, source = found.scorer.options.matches, found.batch.source
    is_word, rarity = matches["length"] == 1, np.ones(len(source.ids))
    np.minimum.at(rarity, matches["start"][is_word], phrases["rarity"][matches["phrase"][is_word]])
    phrase_start = found.steps["start"][found.step_of_word]
    i = np.where(found.source_of_word == UNLINKED, phrase_start, found.source_of_word)
    return {
        "rare_source": rarity.take(source.starts[sentence] + i, mode="clip"),
        "rare_sentence": (source.totals(rarity) / source.lengths)[sentence],
    }


def _of_fluency(found: Derivations) -> dict[str, F64]:
    """How common each word is, and how much likelier beside its neighbours."""
    model = found.scorer.models[NAMES.index("word_model") - FIRST_STATEFUL]
    tokens = Sentences(model.tokens.take(found.words.ids, mode="clip"), found.words.starts)
    alone, after_one, after_two = scores = np.empty((3, len(tokens.ids)))
    _score_in_context(model.automaton, tokens, scores)
    return {
        "frequency": alone - _COMMON_WORD,
        "common": np.maximum(alone - _COMMON_WORD, 0),
        "fits_left": after_two - alone,
        # The first words of a row gain nothing, so none rolls into the row before.
        "fits_right": np.roll(after_one - alone, -1) + np.roll(after_two - after_one, -2),
    }


@kernel
def _score_in_context(lm: Automaton, rows: Sentences, scores: F64) -> None:
    """[n, word]: its log probability after the n words before it, or as many as its row has."""
    for row in range(len(rows.starts) - 1):
        for first in range(rows.starts[row + 1] - 1, rows.starts[row] - 1, -1):
            state = int64(0)
            for j in range(first, min(first + len(scores), rows.starts[row + 1])):
                score, state = advance(lm, state, int64(rows.ids[j]))
                for n in range(j - first, len(scores)):
                    scores[n, j] = score
