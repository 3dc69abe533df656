"""IBM Models 1 and 2 against the loops of a textbook."""

import math
from collections import defaultdict
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smt.align import Aligner


def naive(pairs, model1_passes, model2_passes):
    """Give t(e | f), a(i | j, l, m) and the log-likelihood per target word of each pass."""
    words = [e for _, target in pairs for e in target]
    t, a, likelihoods = defaultdict(lambda: 1 / len(set(words))), {}, []
    for n in range(model1_passes + model2_passes):
        links, places, log_sum = defaultdict(float), defaultdict(float), 0
        for source, target in pairs:
            shape = len(source), len(target)
            for j, e in enumerate(target):
                terms = [
                    t[e, f] * a.get((i, j, shape), 1 / (len(source) + 1))
                    for i, f in enumerate([None, *source])
                ]
                log_sum += math.log(sum(terms))
                for i, f in enumerate([None, *source]):
                    links[e, f] += terms[i] / sum(terms)
                    places[i, j, shape] += terms[i] / sum(terms)
        t = normalised(links)
        a = normalised(places) if n >= model1_passes else {}
        likelihoods.append(log_sum / len(words))
    return t, a, likelihoods


def normalised(counts):
    totals = defaultdict(float)
    for key, count in counts.items():
        totals[key[1:]] += count
    return {key: count / totals[key[1:]] for key, count in counts.items()}


def check(pairs, kind, passes):
    heard = []
    aligner = Aligner.train(
        [(" ".join(source), " ".join(target)) for source, target in pairs],
        aligner=kind,
        passes=passes,
        tokenized=True,
        on_pass=lambda _name, likelihood, _aligner: heard.append(likelihood),
    )
    schedule = passes, passes * (kind == "ibm2")
    forward, a, likelihoods = naive(pairs, *schedule)
    reverse, _, _ = naive([pair[::-1] for pair in pairs], *schedule)
    rows = {(e, f): p for f, e, p in aligner.dictionary.rows()}
    assert rows == pytest.approx(forward, abs=2e-4)
    model, back = aligner.model.forward, aligner.model.reverse
    if kind == "ibm2":
        back, lengths = back.t, zip(model.a.l, model.a.m, strict=True)
        wanted = [a[i, j, (n, m)] for n, m in lengths for j in range(m) for i in range(n + 1)]
        assert model.a.probability == pytest.approx(wanted, abs=2e-4)
    sources, targets = ([*side.vocabulary.words, None] for side in aligner.sides)
    names = [(sources[f], targets[e]) for e, f in zip(*divmod(back.keys, 2**32), strict=True)]
    assert dict(zip(names, back.probability, strict=True)) == pytest.approx(reverse, abs=2e-4)
    assert heard == pytest.approx(likelihoods, abs=2e-4)
    return aligner


@pytest.mark.parametrize("kind", ["ibm1", "ibm2"])
def test_arcturan_equals_the_naive_model(arcturan, kind):
    check([(source.split(), target.split()) for source, target in arcturan], kind, 5)


def sentences(letters):
    return st.lists(st.sampled_from(letters), min_size=1, max_size=18)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(sentences("abcde"), sentences("abxyz")), min_size=1, max_size=5),
    st.sampled_from(["ibm1", "ibm2"]),
)
def test_any_corpus_equals_the_naive_model(pairs, kind):
    check(pairs, kind, 2)


def test_rows_sum_to_one_when_a_word_repeats():
    aligner = check([(["a", "."], ["x", "."]), (["b", "b", "."], ["z", "."])], "ibm1", 1)
    for word in "a", "b", ".", None:
        assert sum(p for f, _, p in aligner.dictionary.rows() if f == word) == pytest.approx(1)


@pytest.mark.parametrize("kind", ["ibm1", "ibm2"])
def test_each_direction_gives_its_viterbi_links(arcturan, kind):
    pairs = [(source.split(), target.split()) for source, target in arcturan]
    aligner = check(pairs, kind, 3)
    for method, step in (("forward", 1), ("reverse", -1)):
        t, a, _ = naive([pair[::step] for pair in pairs], 3, 3 * (kind == "ibm2"))
        for pair, found in zip(pairs, aligner.align_many(arcturan, method), strict=True):
            chosen = {j: i + 1 for i, j in (link[:2][::step] for link in found.links)}
            source, target = pair[::step]
            for j, e in enumerate(target):
                shape = len(source), len(target)
                terms = [t[e, f] * a.get((i, j, shape), 1) for i, f in enumerate([None, *source])]
                assert terms[chosen.get(j, 0)] == pytest.approx(max(terms), rel=1e-3)


@pytest.mark.parametrize("kind", ["ibm1", "ibm2"])
def test_a_tie_goes_to_the_diagonal(kind):
    aligner = Aligner.train([("a b c", "x y z"), ("d", "w")], aligner=kind)
    found = aligner.align_many([("", "x"), ("a b c", "x y z")], "intersect")
    assert [*map(str, found)] == ["", "0-0 1-1 2-2"]


def test_the_likelihood_never_falls_however_long_em_runs(arcturan):
    heard = []
    Aligner.train(arcturan, aligner="ibm2", passes=60, on_pass=lambda *step: heard.append(step[1]))
    assert all(later > earlier - 1e-5 for earlier, later in pairwise(heard))
