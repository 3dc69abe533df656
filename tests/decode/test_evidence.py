"""The evidence for each word against plain loops, on random models."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.arrays import Sentences
from smt.decode import evidence
from smt.decode.features import FIRST_STATEFUL, NAMES
from smt.decode.options import Batch, Options
from smt.decode.search import SearchLimits
from smt.phrases.table import FEATURE_UNIT
from tests.decode.test_search import problem, random_decoder, sentences


@given(st.integers(1, 9), sentences(8))
def test_agreement_among_phrases_and_fluency(seed, words):
    decoder, batch = random_decoder(seed), problem(seed, words)
    found = decoder.decode(batch, SearchLimits())
    options, ranked = Options.join(batch.tables), found.scorer.ranked

    model = found.scorer.models[NAMES.index("word_model") - FIRST_STATEFUL]
    given_source = np.exp(options.features[:, NAMES.index("target_given_source")] * FEATURE_UNIT)

    def votes(word, phrase):
        own = ranked[options.starts[phrase] : options.starts[phrase + 1]]
        odds = np.exp(evidence.SHARPNESS * own["estimate"].astype(float))
        uses = [options.target.row(option).tolist().count(word) for option in own["option"]]
        return min(odds @ uses / odds.sum(), 1), min(given_source[own["option"]] @ uses, 1)

    def fluency(start, stop):
        return model.estimates(Sentences.of([found.words.ids[max(start, 0) : stop]]))[0]

    by_name = evidence.word_evidence(found)
    for j, word in enumerate(found.words.ids):
        by_score, by_count = zip(*(votes(word, n) for n in options.matches["phrase"]), strict=True)
        wanted = {
            "all_phrases": np.log(0.02 + sum(by_score)),
            "surest_phrase": np.log((max(by_count) + 0.01) / (1.01 - max(by_count))),
            "fits_left": fluency(j - 2, j + 1) - fluency(j - 2, j) - fluency(j, j + 1),
            "fits_right": fluency(j, j + 3) - fluency(j + 1, j + 3) - fluency(j, j + 1),
        }
        assert {name: by_name[name][j] for name in wanted} == pytest.approx(wanted, abs=1e-3)


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=8), min_size=1, max_size=4))
def test_evidence_is_alike_in_any_batch(rows):
    def of(rows):
        decoder, source = random_decoder(3), Sentences.of(rows)
        batch = Batch(source, np.zeros(len(source.ids), bool), [decoder.phrase_options(source)])
        found = decoder.decode(batch, SearchLimits())
        return np.column_stack([*evidence.word_evidence(found).values()])

    assert of(rows) == pytest.approx(np.concatenate([of([row]) for row in rows]), abs=1e-6)
