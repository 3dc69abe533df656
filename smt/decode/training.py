"""From a linked corpus to a decoder that has every wanted feature, with its untuned weight."""

from collections.abc import Collection, Mapping

import numpy as np

from smt.core.report import progress
from smt.core.workers import Workers
from smt.decode.decoder import Decoder
from smt.decode.feature import Evidence, FeatureModel
from smt.decode.features import OPTION_FEATURES, STATEFUL_FEATURES, UNTUNED
from smt.decode.features.orientation import STEP_BACK
from smt.phrases.statistics import PhraseStatistics
from smt.phrases.table import PhraseTable, quantize


def score_phrases(statistics: PhraseStatistics) -> PhraseTable:
    names = [name for feature in OPTION_FEATURES if feature.measure for name in feature.weights]
    columns = (
        values for _, measure in OPTION_FEATURES if measure for values in measure(statistics)
    )
    features = np.empty((len(statistics.source_of), len(names)), np.int16)
    for column, values in zip(features.T, columns, strict=True):
        column[:] = quantize(values)
    return PhraseTable.of(statistics, names, features)


def learn_decoder(
    table: PhraseTable,
    evidence: Evidence,
    given: Mapping[str, FeatureModel],
    left_out: Collection[str],
    threads: Workers,
) -> Decoder:
    """`given` has models that need no learning, and `left_out` names features that are off."""
    learners = {
        name: learn
        for name, _, _, learn, _ in STATEFUL_FEATURES
        if learn and name not in given and name not in left_out
    }
    models = dict(given)
    with progress("Learning the target language", len(learners)) as advance:
        learned = threads.map(lambda learn: learn(evidence), learners.values())
        for name, model in zip(learners, learned, strict=True):
            models[name] = model
            advance(1)
    off = {feature.name for feature in STATEFUL_FEATURES} - {*models}
    weights = {name: w for name, w in UNTUNED.items() if name not in off}
    return Decoder(table, models, weights, STEP_BACK)
