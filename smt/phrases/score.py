"""The features of each phrase pair.

A pair's relative frequency is smoothed towards its lexical weight (Foster, Kuhn and Johnson 2006):

    p(e | f) = (c(f, e) - D min(c(f, e), 1) + (D n(f) + A) lex(e | f)) / (c(f) + A)

where n(f) is the number of f's translations. p(f | e) is the same the other way round.
"""

from typing import NamedTuple

import numpy as np

from smt.arrays import F32, F64, I32, I64, Bools
from smt.numbering import Numbering, pair_keys
from smt.phrases import single_words
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.count import Marginal, Pairs, count_pairs
from smt.phrases.extract import ORIENTATIONS, Limits, phrase_keys
from smt.phrases.lexical import Lexicon
from smt.phrases.table import AFTER_PREVIOUS, FEATURES, Feature, PhraseTable, quantize
from smt.workers import Workers

_DISCOUNT, _ADDED = 0.6, 0.5
_ORIENTATION_PRIOR = 3.0
_UNSEEN_ORIENTATIONS = 50
_LIMITS = Limits()


class Words(NamedTuple):
    """What scoring needs to know of one language's words."""

    letters: I32
    verbatim: Bools
    """Numbers, tags and the like are copied by the decoder, so no phrase may hold one."""
    encloses: Bools
    """Both sides of a pair have equally many brackets and quotes, so none is lost or invented."""


def learn_phrases(bitext: Bitext, source: Words, target: Words, workers: Workers) -> PhraseTable:
    lexicon = Lexicon.of(bitext, len(source.letters), len(target.letters))
    extracted, source_counts, target_counts = count_pairs(bitext, _LIMITS, workers)
    dropped = single_words.deletions(lexicon)
    for counts, side in (source_counts, dropped.source), (target_counts, dropped.target):
        counts.append(
            Marginal(phrase_keys(side), dropped.joint_count, np.ones(side.size, np.float32))
        )
    extra = single_words.lexicon_entries(lexicon), single_words.insertions(lexicon, bitext)
    pairs = Pairs.join([*extracted, dropped, *extra])
    del extracted

    sources, targets = Numbering(), Numbering()
    source_of, _ = sources.add(phrase_keys(pairs.source))
    target_of, _ = targets.add(phrase_keys(pairs.target))
    _, rows = Numbering().add(pair_keys(source_of, target_of))
    held = pairs.source.totals(source.verbatim[pairs.source.ids])
    held += pairs.target.totals(target.verbatim[pairs.target.ids])
    unmatched = pairs.source.totals(source.encloses[pairs.source.ids])
    unmatched -= pairs.target.totals(target.encloses[pairs.target.ids])
    rows = rows[(held[rows] == 0) & (unmatched[rows] == 0)]
    rows = rows[np.lexsort((-pairs.joint_count[rows], source_of[rows]))]
    pairs, source_of, target_of = pairs.take(rows), source_of[rows], target_of[rows]

    features = np.zeros((len(rows), FEATURES), np.int16)

    def put(feature: int, values: F32 | F64 | I64) -> None:
        features[:, feature] = quantize(values)

    count = pairs.joint_count
    forward, backward = lexicon.log_weights(pairs.source, pairs.target)
    put(
        Feature.TARGET_GIVEN_SOURCE,
        _smooth(count, _sum(source_counts, sources, source_of), forward),
    )
    put(
        Feature.SOURCE_GIVEN_TARGET,
        _smooth(count, _sum(target_counts, targets, target_of), backward),
    )
    put(Feature.LEXICAL_TARGET, forward)
    put(Feature.LEXICAL_SOURCE, backward)
    put(Feature.RARE, 1 / (1 + count))
    put(Feature.PHRASES, np.ones_like(count))
    put(Feature.WORDS, pairs.target.lengths)
    letters = pairs.target.totals(target.letters[pairs.target.ids]) / 5
    put(Feature.LETTERS, letters)
    ratio = target.letters[bitext.target.ids].sum() / source.letters[bitext.source.ids].sum()
    expected = ratio * pairs.source.totals(source.letters[pairs.source.ids]) / 5
    put(Feature.STRETCH, (letters - expected) ** 2 / (expected + 2))
    put(Feature.INSERTED, pairs.target.totals(pairs.links == UNLINKED))
    put(Feature.DROPPED, pairs.source.totals(_unlinked_source_words(pairs)))
    for first in (0, ORIENTATIONS):
        logs = _orientation_logs(pairs.orientations[:, first : first + ORIENTATIONS], source_of)
        for orientation in range(ORIENTATIONS):
            put(AFTER_PREVIOUS + first + orientation, logs[:, orientation])
    return PhraseTable.of(pairs, source_of, features)


def _sum(marginals: list[Marginal], phrases: Numbering, wanted: I32) -> F32:
    """[2, wanted]: the count of each phrase, and its number of partners."""
    totals = np.zeros((2, phrases.size + 1), np.float32)  # the last place takes pruned phrases
    for keys, counts, partners in marginals:
        numbers = phrases.find(keys)
        np.add.at(totals[0], numbers, counts)
        np.add.at(totals[1], numbers, partners)
    return totals[:, wanted]


def _smooth(count: F32, totals: F32, log_lexical: F32) -> F32:
    kept = count - _DISCOUNT * np.minimum(count, 1)
    shared = (_DISCOUNT * totals[1] + _ADDED) * np.exp(np.maximum(log_lexical, -60))
    return np.log(np.minimum((kept + shared) / (totals[0] + _ADDED), 1))


def _unlinked_source_words(pairs: Pairs) -> Bools:
    linked = np.repeat(pairs.source.starts[:-1], pairs.target.lengths) + pairs.links
    unlinked = np.ones(len(pairs.source.ids), np.bool_)
    unlinked[linked[pairs.links != UNLINKED]] = False
    return unlinked


def _orientation_logs(counts: F32, source_of: I32) -> F32:
    """log p(orientation | pair), backed off to the source phrase and then to the whole corpus."""
    sigma = _ORIENTATION_PRIOR
    overall = counts.sum(axis=0, dtype=np.float64) + _UNSEEN_ORIENTATIONS
    overall /= overall.sum()
    by_source = np.column_stack([np.bincount(source_of, column) for column in counts.T])
    by_source = (by_source + sigma * overall) / (by_source.sum(axis=1, keepdims=True) + sigma)
    smoothed = counts + sigma * by_source.astype(np.float32)[source_of]
    return np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
