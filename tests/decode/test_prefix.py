"""The search under a prefix against exhaustive search, on random models."""

from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.arrays import Sentences
from smt.decode.coverage import MAX_DISTORTION_LIMIT
from smt.decode.options import Prefix
from smt.decode.prefix import with_prefix
from smt.decode.search import SearchLimits
from tests.decode.test_search import (
    TARGET_WORDS,
    derivations,
    problem,
    random_decoder,
    sentences,
    words_and_features,
)

PLACES = st.lists(st.integers(0, TARGET_WORDS + 1), min_size=1, max_size=3, unique=True)


def constrained(batch, places, cost):
    words, size = Sentences.of(places), len(batch.source.ids)
    affinity, passing_over = (np.full(n, cost, np.float32) for n in ((words.size, size + 1), size))
    return with_prefix(batch, Prefix(words, affinity, passing_over), [3] * len(words.ids))


def begins_with(places, words):
    return len(words) >= len(places) and all(map(list.__contains__, places, words))


@given(st.integers(0, 9), sentences(4), st.integers(0, 4), st.data())
def test_it_finds_the_best_translation_that_has_the_prefix(seed, words, limit, data):
    decoder, batch = random_decoder(seed), problem(seed, words)
    scored = []
    for steps in derivations(batch.walls, batch.tables, limit):
        text, features = words_and_features(decoder, words, steps)
        sizes = [len(table.target.row(option)) for _, table, option in steps]
        # Within a prefix, an option with no words is not a step but a way of passing over.
        done = zip(sizes, accumulate(sizes), strict=True)
        room = next((so_far for size, so_far in done if not size), len(text))
        scored.append((text[:room], features @ decoder.weight_vector))
    start = data.draw(st.sampled_from(scored))[0][: data.draw(st.integers(1, 4))]
    if not start:
        return
    places = [*([word] for word in start[:-1]), [start[-1], (start[-1] + 1) % TARGET_WORDS]]
    wanted = max(score for text, score in scored if begins_with(places, text))

    found = decoder.decode(constrained(batch, places, -1000), SearchLimits(5000, limit, np.inf))
    assert begins_with(places, found.words.ids.tolist())
    if (found.steps["end"] - found.steps["start"]).sum() == len(words):
        assert found.score[0] == pytest.approx(wanted, abs=1e-3)
        assert found.features[0] @ decoder.weight_vector == pytest.approx(wanted, abs=1e-3)
    else:
        assert found.score[0] >= wanted - 1e-3


@given(
    st.integers(0, 9),
    sentences(100),
    st.lists(PLACES, min_size=1, max_size=60),
    st.builds(SearchLimits, st.integers(1, 8), st.integers(0, MAX_DISTORTION_LIMIT), st.just(3.0)),
    st.lists(st.integers(0, 99)),
    st.sampled_from([-3.0, 0.0]),
)
def test_any_beam_reaches_any_prefix_and_uses_no_word_twice(
    seed, words, places, limits, walls, cost
):
    batch = constrained(problem(seed, words, walls), places, cost)
    found = random_decoder(seed).decode(batch, limits, nbest=3)
    for row in range(len(found.score)):
        assert begins_with(places, found.words.row(row).tolist())
        used = [i for source, _, _ in found.phrases(row) for i in source]
        assert len(set(used)) == len(used) and set(used) <= set(range(len(words)))
