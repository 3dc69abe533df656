"""Each kernel of the default model against a slow, obvious version."""

from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align.forms import LEVELS, LOOK, PrefixClasses
from smt.align.hmm.cognates import likeness
from smt.align.hmm.forward_backward import FAR, JUMPS
from smt.align.hmm.jumps import ENTERING, JUMP_WORDS, LEAVING
from smt.align.stream.tally import Sums, Tally
from smt.text.vocabulary import Vocabulary


@cache
def entries(aligner):
    model = aligner.model
    return dict(zip(map(tuple, model.pairs.tolist()), model.ratios.astype(float), strict=True))


def ratios(aligner, f, e):
    model, weight, extra = aligner.model, np.ones(2), 0
    for level in range(LEVELS):
        if (f[level], e[level]) in entries(aligner):
            return weight * entries(aligner)[f[level], e[level]] + extra + 1e-7
        weight = weight * [model.source.backoff[f[level]], model.target.backoff[e[level]]]
        if level == 0 and f[LOOK] == e[LOOK]:
            extra = weight * model.lookalike
    return weight + extra + 1e-7


def dense_hmm(scores, nulls, words, jumps):
    """Posteriors, log sum and expected near jumps, with a full matrix of moves for each word."""
    rows, columns = scores.shape
    emit = np.zeros((rows + 1, columns + 2))
    emit[:-1, 1:-1], emit[-1, -1] = scores, 1
    classes = [JUMP_WORDS + 1, *(w if 0 <= w < JUMP_WORDS else JUMP_WORDS for w in words)]
    classes.append(JUMP_WORDS + 1)
    eye = [np.eye(columns + 2, k=jump) for jump in JUMPS]
    steps = []
    for r, null in enumerate([*nulls, 0]):
        weights = jumps[LEAVING, classes[r]].astype(float) * jumps[ENTERING, classes[r + 1]]
        weights /= weights.sum()
        near = np.array(eye) * weights[:FAR, None, None] * emit[r]
        link = near.sum(axis=0) + weights[FAR] / (columns + 1) * emit[r]
        steps.append((near, link, link + null * np.eye(columns + 2)))
    alphas, betas = [np.eye(columns + 2)[0]], [np.ones(columns + 2)]
    for (*_, ahead), (*_, back) in zip(steps, steps[::-1], strict=True):
        alphas.append(alphas[-1] @ ahead)
        betas.insert(0, back @ betas[0])
    whole = alphas[-1].sum()
    linked = [alphas[r] @ link * betas[r + 1] / whole for r, (_, link, _) in enumerate(steps)]
    taken = sum(alphas[r] @ near @ betas[r + 1] / whole for r, (near, _, _) in enumerate(steps))
    return np.array(linked)[:-1, 1:-1], np.log(whole), taken


def expected(aligner, model, source, target):
    sides = (aligner.source, source), (aligner.target, target)
    texts = [side.forms([side.tokenizer.tokens(" ".join(words))]) for side, words in sides]
    found = model.expect(*texts, faintest=0, count_every=1)
    f, e = (text.rows for text in texts)
    scores = np.array([[ratios(aligner, a, b) for b in e.tolist()] for a in f.tolist()])
    posteriors = [cells.reshape(len(f), len(e)) for cells in found.cells[3:]]
    return found, [
        (posteriors[0].T, scores[:, :, 0].T, model.target.nulls[e[:, 0]], e[:, 0]),
        (posteriors[1], scores[:, :, 1], model.source.nulls[f[:, 0]], f[:, 0]),
    ]


def sentences(pattern):
    word = st.integers(1, 500).map(pattern.format) | st.sampled_from(["oslo", "s1000001", "12tt"])
    return st.sampled_from([1, 2, 13, 14, 15, 16, 17, 31, 40]).flatmap(
        lambda size: st.lists(word, min_size=size, max_size=size)
    )


@given(sentences("s{}"), sentences("{}t"))
def test_hmm_equals_dense_forward_backward(trained, source, target):
    found, directions = expected(trained, trained.model, source, target)
    for n, (posteriors, *inputs) in enumerate(directions):
        linked, log_sum, taken = dense_hmm(*inputs, trained.model.jumps[n])
        np.testing.assert_allclose(posteriors, linked, atol=1e-4)
        np.testing.assert_allclose(found.jumps[n, LEAVING].sum(axis=0)[:FAR], taken, atol=1e-3)
        assert found.log_ratios[0, n] == pytest.approx(log_sum, abs=1e-3)
        assert found.jumps[n, ENTERING].sum() == pytest.approx(linked.sum() + 1, abs=1e-3)


@given(sentences("s{}"), sentences("{}t"))
def test_diagonal_model_equals_its_formula(trained, source, target):
    model = trained.model.with_positions(tension=2.0)
    for posteriors, scores, nulls, _ in expected(trained, model, source, target)[1]:
        rows, columns = ((np.arange(size) + 0.5) / size for size in scores.shape)
        prior = (1 - abs(rows[:, None] - columns) / 2) ** 4
        terms = scores * prior / prior.sum(axis=1, keepdims=True)
        wanted = terms / (terms.sum(axis=1) + nulls)[:, None]
        np.testing.assert_allclose(posteriors, wanted, atol=1e-5)


def common_letters(a, b):
    best = defaultdict(int)
    for x, p in enumerate(a):
        for y, q in enumerate(b):
            best[x, y] = max(best[x - 1, y], best[x, y - 1], best[x - 1, y - 1] + (p == q))
    return best[len(a) - 1, len(b) - 1]


def likeness_of(sources, targets):
    letters = [PrefixClasses.of(Vocabulary(words)).letters for words in (sources, targets)]
    rows = np.arange(len(sources))
    return likeness(*letters, rows, rows, np.ones(len(rows)))


@given(st.text("abc", min_size=7, max_size=12), st.text("abc", min_size=7, max_size=12))
def test_likeness_is_the_longest_common_subsequence(a, b):
    assert likeness_of([a], [b])[0] == pytest.approx(common_letters(a, b) / max(len(a), len(b)))


def test_likeness_learns_another_script():
    names = ["".join(row) for row in np.random.default_rng(0).choice([*"abdeklmn"], (300, 6))]
    cyrillic = [name.translate(str.maketrans("abdeklmn", "абдеклмн")) for name in names]
    assert (likeness_of(names, cyrillic) == 1).all()
    assert likeness_of(names, cyrillic[::-1]).max() == 0


@given(st.lists(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9)))))
def test_tally_sums_by_key(batches):
    tally, wanted = Tally(), defaultdict(int)
    for batch in batches:
        keys = np.array([key for key, _ in batch], np.int64)
        rows = tally.add(Sums(keys, np.array([v for _, v in batch], float)))
        assert (tally.sums.keys[rows] == keys).all()
        for key, value in batch:
            wanted[key] += value
    assert tally.sums.keys.tolist() == list(wanted)
    assert tally.sums.values.tolist() == list(wanted.values())


def test_full_tally_forgets_the_light_keys():
    tally = Tally(limit=100)
    for n in range(1, 200):
        tally.add(Sums(np.array([0, *range(10 * n, 10 * n + 10)]), np.ones(11)))
        assert len(tally.sums.keys) <= 111
    assert tally.sums.values[0] == 199
