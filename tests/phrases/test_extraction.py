import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.arrays import Sentences, starts_of
from smt.core.workers import Workers
from smt.decode.training import score_phrases
from smt.phrases import count
from smt.phrases.bitext import UNLINKED, Bitext
from smt.phrases.extract import (
    JUMP_BACK,
    JUMP_FORWARD,
    MONOTONE,
    SWAP,
    PhraseLimits,
    Strengths,
    extract,
)
from smt.phrases.lexical import LexicalTable
from smt.phrases.statistics import WordFacts, collect_phrases

WORDS = 5
USUAL = PhraseLimits(5, 7, 0.1)


@st.composite
def linked_pairs(draw, probabilities):
    sentence = st.lists(st.integers(0, WORDS - 1), min_size=1, max_size=7)
    source, target = draw(sentence), draw(sentence)
    cell = st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1))
    return source, target, draw(st.dictionaries(cell, probabilities, max_size=8))


def corpora(probabilities):
    return st.lists(linked_pairs(probabilities), min_size=1, max_size=4)


CERTAIN, UNCERTAIN = corpora(st.just(1.0)), corpora(st.sampled_from([0.07, 0.3, 0.62, 0.97]))


def bitext_of(corpus):
    sources, targets, links = zip(*corpus, strict=True)
    rows = np.array([(*cell, p) for pair in links for cell, p in sorted(pair.items())])
    i, j, probability = rows.reshape(-1, 3).T
    starts = starts_of([len(pair) for pair in links])
    sides = Sentences.of(sources), Sentences.of(targets)
    return Bitext.of(*sides, starts, i.astype(np.int32), j.astype(np.int32), probability)


def extracted(corpus, limits):
    """By (pair, source span, target span)."""
    bitext = bitext_of(corpus)
    found = {}
    for row in extract(bitext, Strengths.of(bitext), np.arange(len(bitext.source.ids)), limits):
        pair = np.searchsorted(bitext.source.starts, row["source_start"], side="right") - 1
        i = row["source_start"] - bitext.source.starts[pair]
        j = row["target_start"] - bitext.target.starts[pair]
        found[pair, range(i, i + row["source_length"]), range(j, j + row["target_length"])] = row
    return found


def span_pairs(corpus, limits):
    """Every pair of spans, with the probabilities of the links inside it and leaving it."""

    def spans(words, longest):
        return [
            range(start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + longest, len(words)) + 1)
        ]

    for n, (source, target, links) in enumerate(corpus):
        for f, e in product(spans(source, limits[0]), spans(target, limits[1])):
            inside = [p for (i, j), p in links.items() if i in f and j in e]
            leaving = [p for (i, j), p in links.items() if (i in f) != (j in e)]
            yield (n, f, e), inside, leaving


@given(CERTAIN, st.integers(1, 7), st.integers(1, 7))
def test_certain_links_give_the_textbook_phrases(corpus, source_length, target_length):
    limits = PhraseLimits(source_length, target_length, 0.1)
    wanted = {key for key, inside, leaving in span_pairs(corpus, limits) if inside and not leaving}
    assert set(extracted(corpus, limits)) == wanted


@given(UNCERTAIN)
def test_a_count_is_the_probability_of_being_a_phrase_pair(corpus):
    limits, wanted = USUAL, {}
    for key, inside, leaving in span_pairs(corpus, limits):
        chance = (1 - math.prod(1 - p for p in inside)) * math.prod(1 - p for p in leaving)
        if chance >= limits.least_count:
            wanted[key] = chance
    found = {key: row["count"] for key, row in extracted(corpus, limits).items()}
    assert found == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize(
    ("order", "after_previous"),
    [
        ([0, 1, 2], [MONOTONE, MONOTONE, MONOTONE]),
        ([1, 0, 2], [JUMP_FORWARD, SWAP, MONOTONE]),  # the swapped words form one block
        ([2, 0, 1], [JUMP_FORWARD, JUMP_BACK, MONOTONE]),
        ([1, 2, 0], [JUMP_FORWARD, MONOTONE, SWAP]),
    ],
)
def test_orientations_are_between_blocks(order, after_previous):
    links = {(i, j): 1.0 for j, i in enumerate(order)}
    found = extracted([([0, 1, 2], [0, 1, 2], links)], PhraseLimits(1, 1, 0.1))
    rows = [found[0, range(i, i + 1), range(j, j + 1)] for j, i in enumerate(order)]
    assert [row["after_previous"] for row in rows] == after_previous
    assert [row["before_next"] for row in rows] == [*after_previous[1:], MONOTONE]


@given(UNCERTAIN)
def test_lexical_weights_follow_their_formula(corpus):
    bitext = bitext_of(corpus)
    lexicon = LexicalTable.of(bitext, WORDS, WORDS)
    cells = list(zip(lexicon.source.word, lexicon.target.word, strict=True))
    forward = dict(zip(cells, lexicon.target.given_other, strict=True))
    wanted = [
        sum(
            math.log(
                max(lexicon.target.given_nothing[e], *(forward.get((f, e), 0) for f in source))
            )
            for e in target
        )
        for source, target, _ in corpus
    ]
    assert lexicon.log_weights(bitext.source, bitext.target)[0] == pytest.approx(wanted, abs=1e-4)


def table_of(corpus, verbatim=(), encloses=(), threads=1, pruning=0.0, placeholders=()):
    ids = np.arange(WORDS)
    none = np.zeros(WORDS, np.int64)
    words = WordFacts(
        np.full(WORDS, 4, np.int32),
        np.isin(ids, verbatim),
        np.isin(ids, placeholders),
        np.isin(ids, encloses),
        none,
        none,
        none > 0,
        none > 0,
    )
    table = score_phrases(
        collect_phrases(bitext_of(corpus), words, words, 5, pruning, Workers(threads))
    )
    phrases = [
        (tuple(table.source.row(phrase).tolist()), tuple(table.target.row(option).tolist()))
        for option, phrase in enumerate(table.phrase_of_option)
    ]
    return table, phrases


@given(UNCERTAIN)
def test_a_phrase_keeps_its_one_placeholder(corpus):
    _, phrases = table_of(corpus, placeholders=[0])
    assert all(source.count(0) == target.count(0) <= 1 for source, target in phrases)


@given(UNCERTAIN)
def test_the_table_does_not_depend_on_the_shards(corpus):
    def rows():
        table, phrases = table_of(corpus, threads=2)
        return dict(zip(phrases, table.features, strict=True))

    whole = rows()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(count, "_SHARD_WORDS", 3)
        sharded = rows()
    assert whole.keys() == sharded.keys()
    assert all(np.abs(whole[pair] - sharded[pair]).max() <= 1 for pair in whole)


@given(CERTAIN)
def test_counts_add_up_over_the_corpus(corpus):
    wanted = Counter(
        (tuple(corpus[n][0][i] for i in f), tuple(corpus[n][1][j] for j in e))
        for (n, f, e), inside, leaving in span_pairs(corpus, USUAL)
        if inside and not leaving
    )
    table, phrases = table_of(corpus)
    assert len(set(phrases)) == len(phrases)
    for pair, joint_count in zip(phrases, table.joint_count, strict=True):
        if pair[1] and joint_count:
            assert joint_count == pytest.approx(wanted[pair], abs=0.01)
    assert (table.features[:, :4] <= 0).all()


@given(UNCERTAIN)
def test_no_phrase_holds_a_number_or_loses_a_bracket(corpus):
    for source, target in table_of(corpus, verbatim=[0], encloses=[1])[1]:
        assert 0 not in source + target
        assert source.count(1) == target.count(1)


def test_pruning_drops_its_share_of_the_long_pairs_that_were_seen_once():
    diagonal = {(n, n): 1.0 for n in range(4)}
    corpus = [(words, words, diagonal) for words in product(range(WORDS), repeat=4)]
    none, half, whole = (set(table_of(corpus, pruning=share)[1]) for share in (0.0, 0.5, 1.0))
    assert whole == {(f, e) for f, e in none if len(f) < 4}
    assert whole < half < none
    assert len(half - whole) == pytest.approx(len(corpus) / 2, rel=0.15)


def test_a_sourceless_word_may_be_inserted_before_a_word_that_it_has_preceded():
    corpus = [([0], [4, 1], {(0, 1): 1.0})] * 3 + [([2], [1], {(0, 0): 1.0})]
    table, phrases = table_of(corpus)
    option = phrases.index(((2,), (4, 1)))
    assert table.feature("inserted")[option] == 1
    assert table.links[table.target.starts[option]] == UNLINKED


def test_a_word_that_is_mostly_unlinked_may_be_dropped():
    assert ((3,), ()) in table_of([([3, 0], [1], {(1, 0): 1.0})] * 5)[1]
