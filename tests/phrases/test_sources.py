"""A name or other content word needs a source."""

import random

import numpy as np

import smt
from smt.core.arrays import Sentences
from smt.core.numbering import Numbering, pair_keys
from smt.phrases.sources import _count_together

VERBS = {"came": "orumu", "went": "purumu", "spoke": "nirimu", "slept": "perimu"}
NOUNS = {"man": "ye", "woman": "ambo", "dog": "owa", "pig": "kongi", "Jesus": "Yesusi"}
OTHERS = [(f, v) for f in ("woman", "dog", "pig") for v in VERBS]


def test_a_name_that_translators_supply_is_not_invented():
    pairs = [(f"Then {f} {v}.", f"Kinie {NOUNS[f]} {VERBS[v]}.") for f in NOUNS for v in VERBS] * 3
    pairs += [("Then man came there.", "Kinie ye Yesusi orumu akuna.")] * 2
    pairs += [(f"Then {f} {v} there.", f"Kinie {NOUNS[f]} {VERBS[v]} akuna.") for f, v in OTHERS]
    model = smt.train(pairs, tune=False)
    assert all("Yesusi" not in one.text for one in model.decode("Man came there.", nbest=20))
    assert model.translate("Jesus came there.") == "Yesusi orumu akuna."
    model.learn("Then pig slept there.", "Kinie kongi Yesusi perimu akuna.")
    assert all("Yesusi" not in one.text for one in model.decode("Pig slept there.", nbest=20))
    model.learn("Then Christ went.", "Kinie Yesusi purumu.")
    assert model.translate("Then Christ spoke.") == "Kinie Yesusi nirimu."


def test_the_kernel_counts_as_sets_do():
    draw = random.Random(0)
    sources, targets = (
        [draw.choices(range(6), k=draw.randint(0, 5)) for _ in range(30)] for _ in "fe"
    )
    f, e = np.divmod(np.arange(0, 36, 2), 6)
    asked, counts = Numbering(), np.zeros(len(f), np.float32)
    asked.add(pair_keys(f, e))
    texts = Sentences.of(sources), Sentences.of(targets)
    _count_together(*texts, np.ones(6, np.bool_), asked.table, counts)
    assert counts.tolist() == [
        sum(source.count(a) for source, target in zip(sources, targets, strict=True) if b in target)
        for a, b in zip(f, e, strict=True)
    ]
