"""The decoder against exhaustive search, on random models."""

import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from smt.core.arrays import Sentences, starts_of
from smt.decode.chart import Chart, future_cost
from smt.decode.coverage import MAX_DISTORTION_LIMIT
from smt.decode.decoder import Decoder
from smt.decode.features import AFTER_PREVIOUS, BEFORE_NEXT, DISTORTION, FIRST_STATEFUL, NAMES
from smt.decode.features.context import model as context
from smt.decode.features.orientation import STEP_BACK
from smt.decode.features.word_model import NgramModel
from smt.decode.options import Batch, Options
from smt.decode.search import SearchLimits
from smt.lm.automaton import build, score_rows
from smt.lm.kneser_ney import estimate
from smt.phrases.bitext import UNLINKED
from smt.phrases.extract import JUMP_BACK, JUMP_FORWARD, MONOTONE, SWAP
from smt.phrases.table import FEATURE_UNIT, MATCH, PhraseTable

SOURCE_WORDS, TARGET_WORDS, UNKNOWN = 3, 6, -1
STATEFUL = ["word_model", "class_model", "context_model"]


def random_options(random, spans):
    """One or two options, of up to two words, for each (start, length)."""
    sizes = random.integers(1, 3, len(spans))
    lengths = random.integers(0, 3, sizes.sum())
    words = random.integers(0, TARGET_WORDS, lengths.sum(), np.int32)
    matches = np.array([(*span, n) for n, span in enumerate(spans)], MATCH)
    reach = np.repeat(np.repeat(matches["length"], sizes), lengths)
    links = np.array([random.integers(UNLINKED, n) for n in reach], np.int8)
    features = random.integers(-500, 100, (len(lengths), FIRST_STATEFUL), np.int16)
    return Options(matches, starts_of(sizes), Sentences(words, starts_of(lengths)), links, features)


@cache
def random_decoder(seed):
    """Each of the first three lacks a stateful feature, and every table lacks a column."""
    random = np.random.default_rng(seed)
    phrases = [[0], [1], [2], [0, 1], [1, 1], [2, 0], [0, 1, 2]]
    _, *options, features = random_options(random, [(0, len(phrase)) for phrase in phrases])
    counts, names = np.ones(len(features), np.float32), NAMES[FIRST_STATEFUL - 1 : 0 : -1]
    table = PhraseTable(Sentences.of(phrases), *options, counts, names, features[:, 1:])
    text = Sentences.of(random.integers(0, TARGET_WORDS, (30, 5)).tolist())
    words = np.arange(TARGET_WORDS, dtype=np.int32)
    vectors = (
        random.integers(-100, 100, (rows, places, context.WIDTH), np.int16)
        for rows, places in ((4, context.PLACES), (6, context.ROLES))
    )
    models = [
        NgramModel.of(build(estimate(text, TARGET_WORDS, 3)), words),
        NgramModel.of(build(estimate(text._replace(ids=text.ids % 2), 2, 4)), words % 2),
        context.ContextModel(*vectors, np.append(words % 4, 4).astype(np.int32)),
    ]
    off = STATEFUL[seed : seed + 1]
    return Decoder(
        table,
        {name: model for name, model in zip(STATEFUL, models, strict=True) if name not in off},
        {name: float(np.float32(random.uniform(-0.1, 0.6))) for name in NAMES if name not in off},
        STEP_BACK,
    )


def problem(seed, words, walls=()):
    """One sentence and three tables: for its unknown words, its phrases, and its first words."""
    source, random = Sentences.of([words]), np.random.default_rng(seed)
    unknown = random_options(random, [(i, 1) for i, word in enumerate(words) if word == UNKNOWN])
    unknown.target.ids[:1] = TARGET_WORDS + 5
    opening = random_options(random, [(0, min(2, len(words)))])
    tables = [unknown, random_decoder(seed).phrase_options(source), opening]
    return Batch(source, np.isin(np.arange(len(words)), walls), tables)


def derivations(walls, tables, limit, covered=frozenset()):
    """Every list of (source span, table, option) that the reordering limits allow."""
    if len(covered) == len(walls):
        yield []
        return
    gap = min(set(range(len(walls))) - covered)
    for table in tables:
        for start, length, phrase in table.matches.tolist():
            span = range(start, start + length)
            skips_too_far = start > gap and (
                span.stop - gap > limit or walls[gap : span.stop].any()
            )
            if skips_too_far or covered & set(span):
                continue
            for rest in derivations(walls, tables, limit, covered | set(span)):
                for option in range(*table.starts[phrase : phrase + 2]):
                    yield [(span, table, option), *rest]


def context_score(model, source, tokens, anchors):
    def source_vector(position, offset):
        word = source[position] if 0 <= position < len(source) else None
        is_known = word is not None and 0 <= word < len(model.source) - 2
        row = word if is_known else context.EDGE_ROW if word is None else context.UNKNOWN_ROW
        return model.source[row, np.clip(offset, -3, 3) + 3].astype(int)

    total, history = 0, [context.EDGE_ROW] * 2
    for token, i in zip(tokens, anchors, strict=True):
        near = [n for n in range(-1, len(source) + 1) if abs(n - i) <= context.NEAR]
        hidden = sum(source_vector(n, n - i) for n in near)
        hidden += model.target[history[-1], context.LAST]
        hidden += model.target[history[-2], context.SECOND_LAST]
        total += np.maximum(hidden, 0) @ model.target[token, context.OUTPUT]
        history.append(token)
    return total * context.UNIT**2


def words_and_features(decoder, source, steps):
    features, words, anchors = np.zeros(len(NAMES)), [], []
    covered, last, onward = set(), range(0), np.zeros(4)
    for span, options, option in steps:
        own = options.features[option] * FEATURE_UNIT
        if span.start >= last.stop:
            way = MONOTONE if covered >= set(range(last.stop, span.start)) else JUMP_FORWARD
        else:
            way = SWAP if covered >= set(range(span.stop, last.start)) else JUMP_BACK
        features[:AFTER_PREVIOUS] += own[:AFTER_PREVIOUS]
        features[AFTER_PREVIOUS + way] += own[AFTER_PREVIOUS + way]
        features[BEFORE_NEXT + way] += onward[way]
        features[DISTORTION] -= abs(span.start - last.stop)
        covered, last, onward = covered | set(span), span, own[BEFORE_NEXT:]
        words += options.target.row(option).tolist()
        links = options.links[slice(*options.target.starts[option : option + 2])].tolist()
        for j in range(len(links)):
            nearest = [i for i in [*links[j:], *reversed(links[:j]), 0] if i != UNLINKED]
            anchors.append(span.start + nearest[0])
    features[BEFORE_NEXT + MONOTONE] += onward[MONOTONE]
    for name, model in decoder.models.items():
        tokens = model.tokens[np.minimum(np.array(words, int), TARGET_WORDS)]
        features[NAMES.index(name)] = (
            context_score(model, source, tokens, anchors)
            if name == "context_model"
            else score_rows(model.automaton, Sentences.of([tokens]), True)[0]
        )
    return tuple(words), features


def sentences(longest):
    return st.lists(st.integers(UNKNOWN, SOURCE_WORDS - 1), min_size=1, max_size=longest)


@given(sentences(8))
def test_the_phrase_table_offers_every_phrase_wherever_it_stands(words):
    decoder = random_decoder(0)
    table, found = decoder.table, decoder.phrase_options(Sentences.of([[0, 1], words]))

    def rows(owner, starts, phrase):
        return [owner.target.row(n).tolist() for n in range(starts[phrase], starts[phrase + 1])]

    wanted = {
        (2 + i, len(phrase)): rows(table, table.option_starts, n)
        for n, phrase in enumerate(table.source.row(n).tolist() for n in range(table.source.size))
        for i in range(len(words))
        if words[i : i + len(phrase)] == phrase
    }
    matches = found.matches[found.matches["start"] + found.matches["length"] > 2].tolist()
    assert {(i, length): rows(found, found.starts, n) for i, length, n in matches} == wanted


@given(st.integers(0, 9), sentences(4), st.integers(0, 4), st.lists(st.integers(0, 3), max_size=1))
def test_without_pruning_the_best_translations_are_those_of_exhaustive_search(
    seed, words, limit, walls
):
    decoder, (source, walls, tables, _) = random_decoder(seed), problem(seed, words, walls)
    best_score = {}
    for steps in derivations(walls, tables, limit):
        text, features = words_and_features(decoder, words, steps)
        best_score[text] = max(best_score.get(text, -np.inf), features @ decoder.weight_vector)
    wanted = sorted(best_score.values(), reverse=True)

    found = decoder.decode(
        Batch(source, walls, tables), SearchLimits(5000, limit, np.inf), nbest=10
    )
    texts = [tuple(found.words.row(n).tolist()) for n in range(len(found.score))]
    assert len(set(texts)) == len(texts) >= min(len(wanted), 3)
    assert found.score == pytest.approx(wanted[: len(texts)], abs=1e-3)
    assert found.score == pytest.approx([best_score[text] for text in texts], abs=1e-3)
    assert found.features @ decoder.weight_vector == pytest.approx(found.score, abs=1e-3)


@given(
    st.integers(0, 9),
    sentences(150),
    st.builds(SearchLimits, st.integers(1, 8), st.integers(0, MAX_DISTORTION_LIMIT), st.just(3.0)),
    st.lists(st.integers(0, 149)),
)
def test_any_beam_covers_each_word_once_within_the_limits(seed, words, limits, walls):
    decoder, (source, walls, tables, _) = random_decoder(seed), problem(seed, words, walls)
    found = decoder.decode(Batch(source, walls, tables), limits)
    order = [i for start, end, _ in found.steps.tolist() for i in range(start, end)]
    assert sorted(order) == list(range(len(words)))
    assert np.abs(np.diff([-1, *order]) - 1).max() <= limits.distortion_limit
    for wall in np.flatnonzero(walls):
        assert sorted(order[:wall]) == list(range(wall))
    options = Options.join(tables)
    steps = [(range(start, end), options, option) for start, end, option in found.steps.tolist()]
    wanted = words_and_features(decoder, words, steps)[1]
    assert found.features[0] == pytest.approx(wanted, abs=0.01)


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=12), min_size=1, max_size=5))
def test_a_sentence_is_translated_alike_in_any_batch(rows):
    def translate(rows):
        decoder, source = random_decoder(3), Sentences.of(rows)
        walls, tables = np.zeros(len(source.ids), bool), [decoder.phrase_options(source)]
        found = decoder.decode(Batch(source, walls, tables), SearchLimits())
        return [(found.words.row(n).tolist(), found.score[n]) for n in range(len(rows))]

    assert translate(rows) == [translate([row])[0] for row in rows]


@njit
def cost_of_the_rest(chart, covered):
    return future_cost(chart, 0, covered)


@given(st.lists(st.booleans(), max_size=8))
def test_the_future_costs_each_run_of_words_that_is_left_and_each_return(later):
    is_done, random = [False, *later], np.random.default_rng(0)
    chart = Chart.sized(10, np.zeros(0, MATCH), 9, gap_cost=-0.7)
    chart.best[:], chart.best_to_end[:] = random.random(chart.best.shape), random.random(11)
    runs = [match.span() for match in re.finditer("0+(?=1)", "".join(map("{:d}".format, is_done)))]
    end = max((i + 1 for i, done in enumerate(is_done) if done), default=0)
    wanted = sum(chart.best[a, b - a] - 0.7 for a, b in runs) + chart.best_to_end[end]
    covered = sum(done << i for i, done in enumerate(is_done))
    assert cost_of_the_rest(chart, covered) == pytest.approx(wanted, abs=1e-5)
