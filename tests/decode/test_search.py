"""The decoder against exhaustive search, on random models."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.arrays import Sentences, starts_of
from smt.decode import context
from smt.decode.chart import Batch
from smt.decode.context import Context
from smt.decode.decoder import Decoder
from smt.decode.models import CLASS, CONTEXT, WORD, Models
from smt.decode.options import Options
from smt.decode.search import Settings
from smt.decode.weights import CLASS_MODEL, CONTEXT_MODEL, DISTORTION, WEIGHTS, WORD_MODEL
from smt.lm.automaton import build, score_rows
from smt.lm.kneser_ney import estimate
from smt.phrases.bitext import UNLINKED
from smt.phrases.extract import JUMP_BACK, JUMP_FORWARD, MONOTONE, SWAP
from smt.phrases.table import AFTER_PREVIOUS, BEFORE_NEXT, FEATURE_UNIT, FEATURES, PhraseTable

SOURCE_WORDS, TARGET_WORDS, UNKNOWN = 3, 6, -1


def random_options(random, source_lengths):
    """One or two options, of up to two words, for each phrase."""
    sizes = random.integers(1, 3, len(source_lengths))
    lengths = random.integers(0, 3, sizes.sum())
    words = random.integers(0, TARGET_WORDS, lengths.sum(), np.int32)
    reach = np.repeat(np.repeat(np.array(source_lengths, int), sizes), lengths)
    links = np.array([random.integers(UNLINKED, n) for n in reach], np.int8)
    features = random.integers(-500, 100, (len(lengths), FEATURES), np.int16)
    return Options(starts_of(sizes), Sentences(words, starts_of(lengths)), links, features)


@cache
def random_decoder(seed):
    random = np.random.default_rng(seed)
    phrases = [[0], [1], [2], [0, 1], [1, 1], [2, 0], [0, 1, 2]]
    options = random_options(random, [*map(len, phrases)])
    counts = np.ones(len(options.features), np.float32)
    table = PhraseTable(Sentences.of(phrases), *options[:4], counts)
    text = Sentences.of(random.integers(0, TARGET_WORDS, (30, 5)).tolist())
    words = np.arange(TARGET_WORDS, dtype=np.int32)
    vectors = (
        random.integers(-100, 100, (rows, places, context.WIDTH), np.int16)
        for rows, places in ((4, context.PLACES), (6, context.ROLES))
    )
    models = Models.of(
        build(estimate(text, TARGET_WORDS, 3)),
        build(estimate(text._replace(ids=text.ids % 2), 2, 4, prune_from=3)),
        Context(*vectors),
        [words, words % 2, words % 4],
    )
    return Decoder.of(table, models, random.uniform(-0.1, 0.6, WEIGHTS))


def problem(seed, words, walls=()):
    """A batch of one sentence. Unknown words get extra options, with a word from outside."""
    source = Sentences.of([words])
    unknown = source.ids == UNKNOWN
    extra = random_options(np.random.default_rng(seed), [1] * unknown.sum())
    extra.target.ids[:1] = TARGET_WORDS + 5
    is_wall = np.isin(np.arange(len(words)), walls)
    return Batch(source, is_wall, starts_of(unknown), np.ones(unknown.sum(), np.int32)), extra


def derivations(decoder, batch, extra, window, covered=frozenset()):
    """Every list of (source span, options, option) that the reordering limits allow."""
    words = batch.source.ids.tolist()
    if len(covered) == len(words):
        yield []
        return
    gap = min(set(range(len(words))) - covered)
    known = {tuple(decoder.table.source.row(n)): n for n in range(decoder.table.source.size)}
    for start in range(gap, len(words)):
        for end in range(start + 1, len(words) + 1):
            skips_too_far = start > gap and (end - gap > window or batch.walls[gap:end].any())
            if skips_too_far or covered & set(range(start, end)):
                continue
            if words[start:end] == [UNKNOWN]:
                options, phrase = extra, batch.extra_starts[start]
            elif (phrase := known.get(tuple(words[start:end]))) is not None:
                options = decoder.options
            else:
                continue
            for rest in derivations(decoder, batch, extra, window, covered | {*range(start, end)}):
                for option in range(*options.option_starts[phrase : phrase + 2]):
                    yield [(range(start, end), options, option), *rest]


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
    features, words, anchors = np.zeros(WEIGHTS), [], []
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
    models = decoder.models
    tokens = models.tokens[np.minimum(np.array(words, int), TARGET_WORDS)]
    features[WORD_MODEL] = score_rows(models.words, Sentences.of([tokens[:, WORD]]), True)[0]
    features[CLASS_MODEL] = score_rows(models.classes, Sentences.of([tokens[:, CLASS]]), True)[0]
    features[CONTEXT_MODEL] = context_score(models.context, source, tokens[:, CONTEXT], anchors)
    return tuple(words), features


def sentences(longest):
    return st.lists(st.integers(UNKNOWN, SOURCE_WORDS - 1), min_size=1, max_size=longest)


@given(st.integers(0, 9), sentences(4), st.integers(1, 4), st.lists(st.integers(0, 3), max_size=1))
def test_without_pruning_the_best_translations_are_those_of_exhaustive_search(
    seed, words, window, walls
):
    decoder, (batch, extra) = random_decoder(seed), problem(seed, words, walls)
    best_score = {}
    for steps in derivations(decoder, batch, extra, window):
        text, features = words_and_features(decoder, words, steps)
        best_score[text] = max(best_score.get(text, -np.inf), features @ decoder.weights)
    wanted = sorted(best_score.values(), reverse=True)

    output = decoder.decode(batch, extra, Settings(5000, window, np.inf), nbest=10)
    scores = output.derivations.score
    texts = [tuple(output.words.row(n).tolist()) for n in range(len(scores))]
    assert len(set(texts)) == len(texts) >= min(len(wanted), 3)
    assert scores == pytest.approx(wanted[: len(scores)], abs=1e-3)
    assert scores == pytest.approx([best_score[text] for text in texts], abs=1e-3)
    assert output.derivations.features @ decoder.weights == pytest.approx(scores, abs=1e-3)


@given(st.integers(0, 9), sentences(150), st.integers(1, 8), st.lists(st.integers(0, 149)))
def test_any_beam_covers_each_word_once_and_moves_nothing_across_a_wall(seed, words, beam, walls):
    decoder, (batch, extra) = random_decoder(seed), problem(seed, words, walls)
    found = decoder.decode(batch, extra, Settings(beam)).derivations
    order = [i for start, end, *_ in found.steps for i in range(start, end)]
    assert sorted(order) == list(range(len(words)))
    for wall in np.flatnonzero(batch.walls):
        assert sorted(order[:wall]) == list(range(wall))
    steps = [
        (range(start, end), [decoder.options, extra][table], option)
        for start, end, table, option in found.steps
    ]
    assert found.features[0] == pytest.approx(
        words_and_features(decoder, words, steps)[1], abs=0.01
    )


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=12), min_size=1, max_size=5))
def test_a_sentence_is_translated_alike_in_any_batch(rows):
    def translate(rows):
        batch, extra = problem(0, [word for row in rows for word in row])
        output = random_decoder(0).decode(
            batch._replace(source=Sentences.of(rows)), extra, Settings()
        )
        return [output.words.row(n).tolist() for n in range(len(rows))]

    assert translate(rows) == [translate([row])[0] for row in rows]
