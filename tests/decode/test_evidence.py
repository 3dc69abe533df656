"""The evidence for each word against plain loops, on random models."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.core.arrays import Sentences
from smt.decode import evidence
from smt.decode.options import Batch, Options
from smt.decode.search import SearchLimits
from tests.decode.test_search import problem, random_decoder, sentences


@given(st.integers(1, 9), sentences(8))
def test_agreement_among_translations_and_among_phrases(seed, words):
    decoder, batch = random_decoder(seed), problem(seed, words)
    found = decoder.decode(batch, SearchLimits())
    nbest = decoder.decode(batch, evidence.LIMITS, evidence.NBEST)
    odds = np.exp(evidence.SHARPNESS * (nbest.score - nbest.score[0]))
    options, ranked = Options.join(batch.tables), found.scorer.ranked

    def asked_for(word, phrase):
        own = ranked[options.starts[phrase] : options.starts[phrase + 1]]
        odds = np.exp(evidence.SHARPNESS * own["estimate"].astype(float))
        uses = [options.target.row(option).tolist().count(word) for option in own["option"]]
        return min(odds @ uses / odds.sum(), 1)

    by_name = evidence.word_evidence(found)
    for j, word in enumerate(found.words.ids):
        posterior = odds @ [word in nbest.words.row(n) for n in range(len(odds))] / odds.sum()
        wanted = np.log((posterior + 0.01) / (1.01 - posterior))
        assert by_name["posterior"][j] == pytest.approx(wanted, abs=1e-3)
        asked = sum(asked_for(word, phrase) for phrase in options.matches["phrase"])
        assert by_name["all_phrases"][j] == pytest.approx(np.log(0.02 + asked), abs=1e-3)


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=8), min_size=1, max_size=4))
def test_evidence_is_alike_in_any_batch(rows):
    def of(rows):
        decoder, source = random_decoder(3), Sentences.of(rows)
        batch = Batch(source, np.zeros(len(source.ids), bool), [decoder.phrase_options(source)])
        found = decoder.decode(batch, SearchLimits())
        return np.column_stack([*evidence.word_evidence(found).values()])

    assert of(rows) == pytest.approx(np.concatenate([of([row]) for row in rows]), abs=1e-6)
