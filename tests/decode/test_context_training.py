import numpy as np

from smt.core.arrays import Sentences
from smt.decode.feature import Evidence
from smt.decode.features.context.model import EDGE_ROW, LAST, OUTPUT, SECOND_LAST, UNIT
from smt.decode.features.context.training import learn
from smt.phrases.bitext import Bitext

NOUNS = 10
ARTICLE = NOUNS  # it becomes NOUNS or NOUNS + 1


def learned(pairs, feminine_share):
    """`article noun`, where an even noun always takes article 0 and an odd one often article 1."""
    random = np.random.default_rng(0)
    nouns = random.integers(0, NOUNS, pairs)
    articles = NOUNS + nouns % 2 * (random.random(pairs) < feminine_share)
    source = Sentences.of([ARTICLE, noun] for noun in nouns)
    target = Sentences.of(zip(articles, nouns, strict=True))
    links = np.tile(np.array([0, 1], np.int32), pairs)
    bitext = Bitext.of(source, target, source.starts, links, links, np.ones(2 * pairs))
    return learn(Evidence(bitext, target, NOUNS + 2, order=2))


def test_the_score_is_the_log_ratio_to_what_the_source_word_predicts():
    model = learned(12_000, feminine_share=0.8)

    def score(article, noun):
        rows = [EDGE_ROW, ARTICLE, noun, EDGE_ROW]
        hidden = sum(model.source[row, place].astype(int) for place, row in enumerate(rows, 2))
        hidden += model.target[EDGE_ROW, LAST] + model.target[EDGE_ROW, SECOND_LAST]
        return np.maximum(hidden, 0) @ model.target[model.tokens[NOUNS + article], OUTPUT] * UNIT**2

    # Over all nouns, the articles have probabilities 0.6 and 0.4.
    found = [score(0, noun=2), score(0, noun=3), score(1, noun=3)]
    np.testing.assert_allclose(found, np.log([1 / 0.6, 0.2 / 0.6, 0.8 / 0.4]), atol=0.2)
    assert score(1, noun=2) < -2
