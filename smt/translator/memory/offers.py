"""The phrases that examples lend, as one more table of options for the decoder.

A pair keeps the features that the phrase table has for it, or else gets those of a rare one. On top
comes a bonus, which grows with the trust in its examples, their agreement, their likeness to the
sentence and their recency. A word that training saw often needs several examples to earn it.

The exception is a *substitution*: a person has clearly given a word a translation that the table
hardly knows. That is meant to be followed, so its bonus makes up all that it lacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from smt.core.arrays import F32, F64, I16, I64, Sentences, spread, starts_of
from smt.core.hashing import phrase_keys
from smt.core.numbering import Numbering
from smt.decode.decoder import Decoder
from smt.decode.features import AFTER_PREVIOUS, FIRST_STATEFUL, NAMES
from smt.decode.features.length import LETTERS_IN_A_WORD, stretch
from smt.decode.options import Options
from smt.phrases.bitext import UNLINKED
from smt.phrases.extract import ORIENTATIONS
from smt.phrases.table import FEATURE_UNIT, MATCH, quantize
from smt.text.codes import CLASS_TOKEN
from smt.translator.language import OpenVocabulary
from smt.translator.memory.examples import Examples, rarity
from smt.translator.memory.lending import SPANS, Loans, Trust, loans_for
from smt.translator.memory.retrieval import NONE, Query
from smt.translator.word import Role, Word

# The bonus for each source word. The first three are multiplied by the trust.
_ANY, _AGREED, _NEWEST = 0.3, 1.2, 0.5
_SIMILAR, _NEW_WORD = 3.0, 0.7
_PHRASE = -0.3
_FLUENCY_REFUND = 0.12
"""The language model has not seen the examples, so this much of its cost is given back."""
_INERTIA = 0.1
"""A word seen 10^n times in training needs `_INERTIA * n * n` examples for half its bonus."""
_TRUST_FOR_RELATIVES = 1.0
"""From here on, an unknown word may take the phrases of one that has another ending."""

_CLEAR_COUNT, _UNUSUAL, _STEM = 0.5, -3.0, 3
_CONTEXT = 3.0
"""What the usual translation may gain from its neighbours, which know it."""

_RARE_PHRASE, _RARE_WORD = -1.5, -2.0
"""The log probabilities that a new pair's features start from."""
_UNSEEN_ORIENTATIONS = 3.0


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
        if not len(rows := self._worth_asking(sentences)):
            return []
        query = self._query([sentences[n] for n in rows], None if seen is None else seen[rows])
        if (loans := loans_for(query, self.examples, self.trust)) is None:
            return []
        starts, (start, length) = starts_of([*map(len, sentences)]), np.divmod(loans.span, SPANS)
        start = spread(starts[rows], query.source.lengths)[start]  # among all the sentences
        used, place = np.unique(loans.target.ids, return_inverse=True)
        ids = vocabulary.ids([self.examples.words.spelled[n] for n in used.tolist()])
        target = loans.target._replace(ids=np.array(ids, np.int32)[place])

        features = self._features(loans, usual_orientations)
        usual, same = _in_table(start * SPANS + length, target, table, starts[-1])
        features[same != NONE] = table.features[same[same != NONE]]
        bonus = self._bonus(loans, query, decoder.models["word_model"].estimates(target))

        is_rare = features[:, NAMES.index("target_given_source")] * FEATURE_UNIT < _UNUSUAL
        is_clear = loans.is_taught & (length == 1) & (loans.occurrence["count"] > _CLEAR_COUNT)
        own = np.flatnonzero(is_clear & (usual != NONE) & (is_rare | (same == NONE)))
        if len(own):
            ours = features[own], target.take(own)
            theirs = table.features[usual[own]], table.target.take(usual[own])
            agreed = np.minimum(loans.share[own] / loans.occurrence["count"][own], 1) ** 2
            agreed *= _are_unrelated(ours[1], theirs[1], vocabulary)
            lacks = _worth(decoder, *theirs) - _worth(decoder, *ours) + _CONTEXT
            bonus[own] += agreed * np.maximum(lacks - bonus[own], 0)
        features[:, NAMES.index("examples")] = quantize(bonus)

        firsts = np.flatnonzero(np.diff(loans.span, prepend=-1))
        matches = np.empty(len(firsts), MATCH)
        matches["start"], matches["length"] = start[firsts], length[firsts]
        matches["phrase"] = np.arange(len(firsts))
        return [Options(matches, np.append(firsts, len(start)), target, loans.links, features)]

    def _worth_asking(self, sentences: Sequence[Sequence[Word]]) -> I64:
        """If no example is trusted, only the sentences with an unknown word that one has."""
        if self.trust.in_dev or len(self.examples) > self.trust.dev_examples:
            return np.arange(len(sentences))
        unknown, has, rows = Role.UNKNOWN, self.examples.has, enumerate(sentences)
        found = [n for n, row in rows for word in row if word.role is unknown and has(word.folded)]
        return np.unique(np.array(found, np.int64))

    def _query(self, sentences: Sequence[Sequence[Word]], seen: I64 | None) -> Query:
        """Numbers, markup and glossary terms match nothing, so no example can overrule them."""
        words, index = [word for row in sentences for word in row], self.examples.words.index
        ids = np.array([index.get(word.folded, NONE) for word in words], np.int32)
        ids[ids >= len(self.examples.latest)] = NONE
        is_new = np.zeros(len(words), np.bool_)
        tries_relatives = max(self.trust.in_dev, self.trust.in_user) >= _TRUST_FOR_RELATIVES
        for i in [i for i, word in enumerate(words) if word.role]:
            text, role = words[i].text, words[i].role
            is_name = role == Role.VERBATIM and text[0].isalpha() and text.isalnum()
            is_new[i] = role == Role.UNKNOWN or is_name
            if not (is_new[i] or words[i].folded == CLASS_TOKEN):
                ids[i] = NONE
            elif tries_relatives and ids[i] == NONE and text.islower() and text.isalpha():
                ids[i] = self.examples.relative(words[i].folded)
        return Query(
            Sentences(ids, starts_of([*map(len, sentences)])),
            rarity(words),
            is_new,
            np.full(len(sentences), len(self.examples)) if seen is None else seen,
            0 if self.trust.in_dev else self.trust.dev_examples,
        )

    def _features(self, loans: Loans, usual_orientations: F32) -> I16:
        """As the phrase table would have them, roughly."""
        source, target, occurrence = loans.source, loans.target, loans.occurrence
        features = np.zeros((source.size, FIRST_STATEFUL))
        column = dict(zip(NAMES, features.T, strict=False))
        column["target_given_source"][:] = np.log(loans.share) + _RARE_PHRASE
        column["source_given_target"][:] = np.log(occurrence["count"]) + _RARE_PHRASE
        column["lexical_target"][:] = _RARE_WORD * target.lengths
        column["lexical_source"][:] = _RARE_WORD * source.lengths
        column["rare"][:] = 1 / (1 + loans.total)
        letters = self.examples.arrays["letters"]
        had, has = (side.totals(letters[side.ids]) / LETTERS_IN_A_WORD for side in (source, target))
        column["phrases"][:], column["words"][:], column["letters"][:] = 1, target.lengths, has
        column["stretch"][:] = stretch(has, had * self.expansion)
        column["inserted"][:] = target.totals(loans.links == UNLINKED)
        column["dropped"][:] = loans.dropped
        ways = [np.eye(ORIENTATIONS)[occurrence[way]] for way in ("after_previous", "before_next")]
        counts = np.hstack(ways) + _UNSEEN_ORIENTATIONS * np.exp(usual_orientations)
        features[:, AFTER_PREVIOUS:] = np.log(counts / (1 + _UNSEEN_ORIENTATIONS))
        return quantize(features)

    def _bonus(self, loans: Loans, query: Query, fluency: F64) -> F64:
        source = loans.source
        frequency = self.examples.arrays["frequency"][source.ids]
        inertia = _INERTIA * np.log10(1 + np.minimum.reduceat(frequency, source.starts[:-1])) ** 2
        each_word = _ANY + _AGREED * loans.share + _NEWEST * loans.recency
        earned = loans.trust * loans.total / (loans.total + inertia)
        is_new = query.is_new[spread(loans.span // SPANS, source.lengths)]
        bonus: F64 = earned * (each_word * source.lengths - _FLUENCY_REFUND * fluency)
        bonus += _SIMILAR * loans.likeness * source.lengths + _NEW_WORD * source.totals(is_new)
        return bonus + _PHRASE


def _in_table(spans: I64, target: Sentences, table: Options, words: int) -> tuple[I64, I64]:
    """The table's commonest option for each span, and its option with that target, or NONE."""
    phrase_of = np.full(words * SPANS, len(table.starts))
    phrase_of[table.matches["start"] * SPANS + table.matches["length"]] = table.matches["phrase"]
    phrases = phrase_of[spans]
    wanted = np.unique(phrases[phrases < len(table.starts)])
    sizes = table.starts[wanted + 1] - table.starts[wanted]
    options, known = spread(table.starts[wanted], sizes), Numbering()
    _, firsts = known.add(wanted.repeat(sizes) ^ phrase_keys(table.target.take(options)))
    found = known.find(phrases ^ phrase_keys(target))
    return np.append(table.starts, NONE)[phrases], np.append(options[firsts], NONE)[found]


def _worth(decoder: Decoder, features: I16, target: Sentences) -> F64:
    """The scores of some options, out of context."""
    own = (features[:, :AFTER_PREVIOUS] * decoder.weight_vector[:AFTER_PREVIOUS]).sum(axis=1)
    fluency = decoder.weights["word_model"] * decoder.models["word_model"].estimates(target)
    worth: F64 = own * FEATURE_UNIT + fluency
    return worth


def _are_unrelated(ours: Sentences, theirs: Sentences, vocabulary: OpenVocabulary) -> list[bool]:
    """Another form of the usual word is no substitution: it may fit only its own sentence."""
    stems = (
        [word[:_STEM] for word in vocabulary.words(side.ids.tolist())] for side in (ours, theirs)
    )
    own, other = (
        [{*words[start:stop]} for start, stop in pairwise(side.starts.tolist())]
        for words, side in zip(stems, (ours, theirs), strict=True)
    )
    return [*map(set.isdisjoint, own, other)]
