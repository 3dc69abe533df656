"""The phrases that examples offer for a batch of sentences, as one more table of options.

Phrase pairs are extracted on demand from the runs that a sentence shares with its nearest examples,
as suffix-array systems do (Callison-Burch et al. 2005; Germann 2015). A pair keeps the features
that the phrase table has for it, or else gets those of a rare one. On top comes a bonus, which
grows with the trust in its examples, their agreement, their likeness to the sentence and their
recency. A word that training saw often needs several examples to earn it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from smt.core.arrays import F32, F64, I8, I16, I64, Sentences, rank_in_group, spread, starts_of
from smt.core.hashing import phrase_keys
from smt.core.numbering import Numbering
from smt.decode.decoder import Decoder
from smt.decode.features import AFTER_PREVIOUS, FIRST_STATEFUL, NAMES
from smt.decode.features.length import LETTERS_IN_A_WORD, stretch
from smt.decode.options import Options
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.extract import ORIENTATIONS, PhraseLimits, Strengths, extract, phrases_of
from smt.phrases.table import LONGEST_PHRASE, MATCH, quantize
from smt.text.codes import CLASS_TOKEN
from smt.translator.language import OpenVocabulary
from smt.translator.memory.examples import Examples, rarity
from smt.translator.memory.retrieval import NONE, Query, find_runs
from smt.translator.word import Role, Word

_LIMITS = PhraseLimits(LONGEST_PHRASE, 18, least_count=0.08)
_SPANS = LONGEST_PHRASE + 1
"""A span is known by `start * _SPANS + length`."""
_OPTIONS_OF_A_SPAN = 3
_LEAST_WEIGHT = 0.1
_RECENT = 10
"""After so many more examples, one counts as half as recent."""

# The bonus for each source word. The first three are multiplied by the trust.
_ANY, _AGREED, _NEWEST = 0.3, 1.2, 0.5
_SIMILAR, _NEW_WORD, _PHRASE = 3.0, 0.7, -0.3
_FLUENCY_REFUND = 0.12
"""The language model has not seen the examples, so this much of its cost is given back."""
_INERTIA = 0.1
"""A word seen 10^n times in training needs `_INERTIA * n * n` examples for half its bonus."""

_RARE_PHRASE, _RARE_WORD = -1.5, -2.0
"""The log probabilities that a new pair's features start from."""
_UNSEEN_ORIENTATIONS = 3.0


class Trust(NamedTuple):
    """In the examples that came from the dev set, which are the first so many, and in the rest."""

    dev_examples: int
    in_dev: float
    in_user: float


class _Candidates(NamedTuple):
    """Distinct pairs of a span and a translation, in order of span."""

    span: I64
    occurrence: Any
    """The surest one, as an `extract.OCCURRENCE`."""
    count: F64
    share: F64
    """Of the span's examples."""
    trust: F64
    likeness: F64
    recency: F64


@dataclass(frozen=True)
class Offers:
    examples: Examples
    trust: Trust
    expansion: float
    """The usual ratio of a target's length to its source's."""

    def options(
        self,
        sentences: Sequence[Sequence[Word]],
        table: Options,
        decoder: Decoder,
        usual_orientations: F32,
        vocabulary: OpenVocabulary,
        seen: I64 | None = None,
    ) -> list[Options]:
        """One table or none. `seen` limits each sentence to that many of the oldest examples."""
        query = self._query(sentences, seen)
        runs = find_runs(self.examples.concordance, query)
        if not len(runs):
            return []
        lenders, lender = np.unique(runs["example"], return_inverse=True)
        bitext = self.examples.bitext(lenders)
        found = self._candidates(query, runs, bitext, bitext.source.starts[lender] + runs["offset"])
        if not len(found.span):
            return []

        source, target, links = phrases_of(bitext, found.occurrence)
        features = self._features(found, source, target, links, bitext, usual_orientations)
        used, place = np.unique(target.ids, return_inverse=True)
        ids = vocabulary.ids([self.examples.words[n] for n in used.tolist()])
        target = target._replace(ids=np.array(ids, np.int32)[place])
        _take_known_features(features, found.span, target, table, len(query.source.ids))
        fluency = decoder.models["word_model"].estimates(target)
        features[:, NAMES.index("examples")] = quantize(self._bonus(found, source, query, fluency))

        firsts = np.flatnonzero(np.diff(found.span, prepend=-1))
        matches = np.empty(len(firsts), MATCH)
        matches["start"], matches["length"] = np.divmod(found.span[firsts], _SPANS)
        matches["phrase"] = np.arange(len(firsts))
        starts = np.append(firsts, len(found.span))
        return [Options(matches, starts, target, links, features)]

    def _query(self, sentences: Sequence[Sequence[Word]], seen: I64 | None) -> Query:
        words, index = [word for row in sentences for word in row], self.examples.index
        ids = np.array([index.get(word.folded, NONE) for word in words], np.int32)
        ids[ids >= len(self.examples.latest)] = NONE
        is_new = np.zeros(len(words), np.bool_)
        for i in [i for i, word in enumerate(words) if word.role]:
            word = words[i]
            is_new[i] = word.role <= Role.VERBATIM and not _is_number(word)
            ids[i] = ids[i] if is_new[i] or word.folded == CLASS_TOKEN else NONE
        return Query(
            Sentences(ids, starts_of([*map(len, sentences)])),
            rarity(words),
            is_new,
            np.full(len(sentences), len(self.examples)) if seen is None else seen,
            0 if self.trust.in_dev else self.trust.dev_examples,
        )

    def _candidates(self, query: Query, runs: Any, bitext: Bitext, positions: I64) -> _Candidates:
        run, found = self._occurrences(bitext, positions, runs["length"])
        sentence = np.searchsorted(query.source.starts, runs["start"], "right") - 1
        recency = 1 / (1 + (query.seen[sentence] - 1 - runs["example"]) / _RECENT)
        dev_examples, in_dev, in_user = self.trust
        trust = np.where(runs["example"] < dev_examples, in_dev, in_user)
        weight = (_LEAST_WEIGHT + trust) * (1 + recency)
        totals = np.zeros((len(query.source.ids), _SPANS))
        np.add.at(totals, (runs["start"], runs["length"]), weight)
        totals = totals[:, ::-1].cumsum(axis=1)[:, ::-1]  # a run holds each shorter span too

        span = runs["start"][run] * _SPANS + found["source_length"]
        pair, surest = Numbering().add(span ^ found["target_key"])
        count = found["count"].astype(np.float64)

        def most(values: F64) -> F64:
            greatest = np.zeros(len(surest))
            np.maximum.at(greatest, pair, values)
            return greatest

        is_surest = np.flatnonzero(count == most(count)[pair])
        np.maximum.at(surest, pair[is_surest], is_surest)
        span = span[surest]
        share = np.bincount(pair, count * weight[run]) / totals[np.divmod(span, _SPANS)]
        kept = np.flatnonzero(rank_in_group(span, share) < _OPTIONS_OF_A_SPAN)
        kept = kept[np.argsort(span[kept], kind="stable")]
        columns = (
            span,
            found[surest],
            np.bincount(pair, count),
            np.minimum(share, 1),
            most(trust[run]),
            most(np.sqrt(count) * runs["similarity"][run] ** 2),
            most(np.sqrt(count) * recency[run]),
        )
        return _Candidates._make(column[kept] for column in columns)

    def _occurrences(self, bitext: Bitext, positions: I64, lengths: I64) -> tuple[I64, Any]:
        """The phrase pairs at the start of each run, and the run that each is of."""
        longest = np.zeros(len(bitext.source.ids), np.int64)
        np.maximum.at(longest, positions, lengths)
        starts = np.flatnonzero(longest)
        found = extract(bitext, Strengths.of(bitext), starts, _LIMITS, longest[starts])
        found = found[self._is_faithful(*phrases_of(bitext, found))]
        spans = found["source_start"].astype(np.int64) * _SPANS + found["source_length"]
        first = spans.searchsorted(positions * _SPANS)
        sizes = spans.searchsorted(positions * _SPANS + lengths, "right") - first
        return np.arange(len(sizes)).repeat(sizes), found[spread(first, sizes)]

    def _is_faithful(self, source: Sentences, target: Sentences, links: I8) -> Any:
        """It keeps numbers and brackets, and has at most one placeholder, which is linked."""
        signature = self.examples.arrays["signature"]
        placeholder = self.examples.index.get(CLASS_TOKEN, NONE)
        origins = source.ids[source.starts[:-1].repeat(target.lengths) + links]
        is_filled = (target.ids == placeholder) & (links != UNLINKED) & (origins == placeholder)
        placeholders = source.totals(source.ids == placeholder)
        return (
            (source.totals(signature[source.ids]) == target.totals(signature[target.ids]))
            & (placeholders <= 1)
            & (placeholders == target.totals(is_filled))
            & (target.lengths <= 2 * source.lengths + 4)
        )

    def _features(
        self,
        found: _Candidates,
        source: Sentences,
        target: Sentences,
        links: I8,
        bitext: Bitext,
        usual_orientations: F32,
    ) -> I16:
        """As the phrase table would have them, roughly."""
        features, occurrence = np.zeros((len(found.span), FIRST_STATEFUL)), found.occurrence
        column = dict(zip(NAMES, features.T, strict=False))
        column["target_given_source"][:] = np.log(found.share) + _RARE_PHRASE
        column["source_given_target"][:] = np.log(occurrence["count"]) + _RARE_PHRASE
        column["lexical_target"][:] = _RARE_WORD * target.lengths
        column["lexical_source"][:] = _RARE_WORD * source.lengths
        column["rare"][:] = 1 / (1 + found.count)
        letters = self.examples.arrays["letters"]
        had, has = (side.totals(letters[side.ids]) / LETTERS_IN_A_WORD for side in (source, target))
        column["phrases"][:], column["words"][:], column["letters"][:] = 1, target.lengths, has
        column["stretch"][:] = stretch(has, had * self.expansion)
        column["inserted"][:] = target.totals(links == UNLINKED)
        partners = bitext.source_partner[spread(occurrence["source_start"], source.lengths)]
        column["dropped"][:] = source.totals(partners == UNLINKED)
        ways = [np.eye(ORIENTATIONS)[occurrence[way]] for way in ("after_previous", "before_next")]
        counts = np.hstack(ways) + _UNSEEN_ORIENTATIONS * np.exp(usual_orientations)
        features[:, AFTER_PREVIOUS:] = np.log(counts / (1 + _UNSEEN_ORIENTATIONS))
        return quantize(features)

    def _bonus(self, found: _Candidates, source: Sentences, query: Query, fluency: F64) -> F64:
        frequency = self.examples.arrays["frequency"][source.ids]
        inertia = _INERTIA * np.log10(1 + np.minimum.reduceat(frequency, source.starts[:-1])) ** 2
        each_word = _ANY + _AGREED * found.share + _NEWEST * found.recency
        earned = found.trust * found.count / (found.count + inertia)
        is_new = query.is_new[spread(found.span // _SPANS, source.lengths)]
        bonus: F64 = earned * (each_word * source.lengths - _FLUENCY_REFUND * fluency)
        bonus += _SIMILAR * found.likeness * source.lengths + _NEW_WORD * source.totals(is_new)
        return bonus + _PHRASE


def _is_number(word: Word) -> bool:
    return word.role == Role.VERBATIM and not (word.text[0].isalpha() and word.text.isalnum())


def _take_known_features(
    features: I16, spans: I64, target: Sentences, table: Options, words: int
) -> None:
    phrase_of = np.full(words * _SPANS, len(table.starts))
    phrase_of[table.matches["start"] * _SPANS + table.matches["length"]] = table.matches["phrase"]
    phrases = phrase_of[spans]
    wanted = np.unique(phrases[phrases < len(table.starts)])
    sizes = table.starts[wanted + 1] - table.starts[wanted]
    options, known = spread(table.starts[wanted], sizes), Numbering()
    _, firsts = known.add(wanted.repeat(sizes) ^ phrase_keys(table.target.take(options)))
    found = known.find(phrases ^ phrase_keys(target))
    features[found >= 0] = table.features[options[firsts[found[found >= 0]]]]
