"""Unsupervised segmentation by EM, guided by each sentence's translation.

A word is a run of morphs. A morph is spelled out letter by letter, or recalled from the rest of
the corpus, or recalled as the translation of a word in the sentence's other half (IBM model 1):

    recalled(s) = (c(s) + A spelled(s)) / (c + A)
    p(s)        = mean over e of (c(s, e) + B recalled(s)) / (c(e) + B)

EM finds the counts over all segmentations at once. Each word is scored with the counts that it
added left out, so a morph has to earn its place in other words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.core.arrays import F64, I32, I64, Sentences, spread, starts_of
from smt.text.segment.segmentation import boundaries

_PASSES = 12
_LONGEST_MORPH = 14
_NEW_MORPHS = 0.5
"""A, as a share of the number of words."""
_LOOSENESS = 1.0
"""B."""
_MORPH_END = 0.25
_BOUNDARY, _LONE_LETTER = 1.5, 0.2
"""Factors on the odds of each boundary, and of a one-letter morph that does not end its word."""
_FIRST_ODDS = 0.3
_OWN_WORD = 0.9
"""How much is left out of the counts from a word's other occurrences."""
_UNGUIDED = 0.2
"""The share of morphs that translate nothing."""


class Occurrences(NamedTuple):
    """A text's words, and for each token its word and its sentence."""

    words: Sequence[str]
    tokens: I64
    sentence_of: I64


class Lattice(NamedTuple):
    """Every possible morph of every token, as an edge between two nodes."""

    morph: I64
    token: I64
    start: I64
    end: I64
    spelled: F64
    """The probability of its letters."""
    prior: F64
    edge_of_type: I64
    """The same number for an edge in each occurrence of a word."""
    nodes: I64
    """Where each token's nodes start."""
    by_end: list[I64]
    """The edges that end after one letter, after two, and so on."""

    @classmethod
    def of(cls, words: Sequence[str], tokens: I64) -> "Lattice":
        morphs: dict[str, int] = {}
        edges: list[tuple[int, int, int, int]] = []
        sizes, letters = [], []
        for word in words:
            at, before = boundaries(word), len(edges)
            last = len(at) - 1
            edges += [
                (morphs.setdefault(word[at[i] : at[j]], len(morphs)), i, j, last)
                for j in range(1, last + 1)
                for i in sorted({0, *range(max(j - _LONGEST_MORPH, 0), j)})
            ]
            sizes.append(len(edges) - before)
            letters.append(last)
        counts = np.array(sizes)[tokens]
        rows = spread(starts_of(sizes)[tokens], counts)
        morph, i, j, last_node = np.array(edges)[rows].T
        token = np.repeat(np.arange(len(tokens)), counts)
        nodes = starts_of(np.array(letters)[tokens] + 1)
        start, end = nodes[token] + i, nodes[token] + j

        is_letter = j - i == 1
        logs = np.zeros(nodes[-1])
        shares = np.bincount(morph[is_letter]) / is_letter.sum()
        logs[end[is_letter]] = np.log(shares[morph[is_letter]] * (1 - _MORPH_END))
        running = np.cumsum(logs)
        spelled = np.exp(running[end] - running[start])
        prior = np.where(i > 0, _BOUNDARY, 1.0) * np.where(
            is_letter & (j < last_node), _LONE_LETTER, 1
        )
        order = np.argsort(j, kind="stable")
        by_end = np.split(order, np.flatnonzero(np.diff(j[order])) + 1)
        return cls(morph, token, start, end, spelled, prior, rows, nodes, by_end)

    def posteriors(self, weights: F64) -> F64:
        """How likely each edge is to be used."""
        forward, backward = np.zeros((2, self.nodes[-1]))
        forward[self.nodes[:-1]] = backward[self.nodes[1:] - 1] = 1
        for edges in self.by_end:
            np.add.at(forward, self.end[edges], forward[self.start[edges]] * weights[edges])
        for edges in reversed(self.by_end):
            np.add.at(backward, self.start[edges], backward[self.end[edges]] * weights[edges])
        totals: F64 = backward[self.nodes[self.token]]
        used: F64 = forward[self.start] * weights * backward[self.end] / totals
        return used


def segment_words(text: Occurrences, other: Sentences) -> list[list[str]]:
    """The morphs of each word. `other` has the translation of each sentence."""
    words, tokens, sentence_of = text
    lattice = Lattice.of(words, tokens)
    used = _expected_uses(lattice, sentence_of, other)
    inner = np.bincount(lattice.end, used, lattice.nodes[-1])
    starts = starts_of([len(boundaries(word)) for word in words])
    places = spread(starts[tokens], np.diff(lattice.nodes))
    is_boundary = (2 * np.bincount(places, inner) > np.bincount(places)).tolist()
    segmented = []
    for word, first in zip(words, starts.tolist(), strict=False):
        ends = [at for n, at in enumerate(boundaries(word)) if is_boundary[first + n]]
        segmented.append([word[start:end] for start, end in zip([0, *ends], ends, strict=False)])
    return segmented


def _from_elsewhere(values: F64, keys: I64, word_keys: I64, own_keys: I64) -> F64:
    """For each value, the sum of those with its key, less what its own token and word added."""
    total, word, own = (np.bincount(k, values)[k] for k in (keys, word_keys, own_keys))
    rest: F64 = np.maximum(total - own - _OWN_WORD * (word - own), 0)
    return rest


def _numbered(first: I64, second: I64 | I32) -> I64:
    return np.unique(first * (int(second.max(initial=0)) + 1) + second, return_inverse=True)[1]


def _expected_uses(lattice: Lattice, sentence_of: I64, other: Sentences) -> F64:
    morph, token = lattice.morph, lattice.token
    first_edges = np.flatnonzero(np.diff(token, prepend=-1))
    word = lattice.edge_of_type[first_edges][token]
    alone = morph, _numbered(morph, word), _numbered(morph, token)

    # A link joins an edge to a word of the other side. A morph found in one place needs none.
    shared = np.flatnonzero(np.bincount(morph)[morph] > 1)
    sentences = sentence_of[token[shared]]
    edge = np.repeat(shared, other.lengths[sentences])
    given = other.ids[other.positions(sentences)].astype(np.int64)
    paired = [_numbered(keys[edge], given) for keys in alone]
    width = other.lengths[sentence_of]
    frequency = np.bincount(other.ids)

    new = _NEW_MORPHS * len(sentence_of)
    spelled = lattice.spelled * _MORPH_END / (1 - _MORPH_END)
    used = lattice.posteriors(lattice.prior * _FIRST_ODDS)
    linked = used[edge] / width[token[edge]]
    for _ in range(_PASSES):
        recalled = (_from_elsewhere(used, *alone) + new * spelled) / (used.sum() + new)
        room = np.bincount(given, linked, len(frequency)) * (1 - 1 / np.maximum(frequency, 1))
        room += _LOOSENESS
        loose = other.totals(_LOOSENESS / room[other.ids])[sentence_of] / width
        share = (1 - _UNGUIDED) / (room[given] * width[token[edge]])
        translated = _from_elsewhere(linked, *paired) * share
        p = recalled * (_UNGUIDED + (1 - _UNGUIDED) * loose[token])
        p += np.bincount(edge, translated, len(p))
        used = (used + lattice.posteriors(p * lattice.prior / lattice.spelled)) / 2
        linked = (translated + _LOOSENESS * recalled[edge] * share) * (used / p)[edge]
    return used
