"""How well confidence tells the words that are in the reference from those that are not.

    python -m bench.confidence DATA_FOLDER [CORPUS...] [--split dev] [--models FOLDER] [--fit]

Training has its defaults, so for `test` it learns dev. Case is ignored. The calibration error is
the mean gap between confidence and the share of words that are right, over ten equal ranges of
confidence. "Usual" is a model that was never calibrated, as those of format 1. `--fit` prints the
usual weights, from the dev sets of all the corpora.
"""

from dataclasses import replace

import numpy as np
from sacrebleu.metrics import CHRF

from bench.models import SETTINGS, model_and_pairs, parser
from smt.core.regression import logistic_regression
from smt.translator.confidence import USUAL_WEIGHTS, Calibration, examples

FITTED_SENTENCES, WORDS_FOR_EACH_CORPUS = 200, 3000


def auc(confidence, is_right):
    """The chance that a right word has more confidence than a wrong one. Ties count half."""
    wrong, right = np.sort(confidence[~is_right]), confidence[is_right]
    below = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")
    return below.mean() / 2 / len(wrong)


def calibration_error(confidence, is_right):
    ranges = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(ranges, confidence - is_right)).sum() / len(confidence)


def judged(model, pairs):
    """The translations, and for each whether its tokens are in the reference."""
    tokenizer = model.engine.target.tokenizer
    found = [best for (best,) in model.decode_many([source for source, _ in pairs])]
    references = (set(tokenizer.words(reference)) for _, reference in pairs)
    return found, [
        [set(tokenizer.words(token)) <= reference for token in one.target]
        for one, reference in zip(found, references, strict=True)
    ]


def of_words(found, verdicts):
    return np.concatenate([one.confidences for one in found]), np.concatenate(verdicts) == 1


def report(name, model, pairs):
    found, verdicts = judged(model, pairs)
    words = confidence, is_right = of_words(found, verdicts)
    doubted = np.array(
        [own[j] for one, own in zip(found, verdicts, strict=True) for j in one.doubtful]
    )
    usual = of_words(
        *judged(replace(model, engine=replace(model.engine, calibration=Calibration())), pairs)
    )
    expected, shares = [one.confidence for one in found], [np.mean(own) for own in verdicts]
    chrf = CHRF(lowercase=True)
    scores = [
        chrf.sentence_score(a.text, [b]).score for a, (_, b) in zip(found, pairs, strict=True)
    ]
    print(
        f"{name:14} right {is_right.mean():.2f}, expected {confidence.mean():.2f}; "
        f"AUC {auc(*words):.3f}, error {calibration_error(*words):.3f} "
        f"(usual {auc(*usual):.3f}, {calibration_error(*usual):.3f}); "
        f"doubtful {len(doubted) / len(is_right):.0%}, of which wrong {1 - doubted.mean():.0%}; "
        f"sentences: error {calibration_error(np.array(expected), np.array(shares)):.3f}, "
        f"r {np.corrcoef(expected, shares)[0, 1]:.2f}, "
        f"r with chrF {np.corrcoef(expected, scores)[0, 1]:.2f}",
        flush=True,
    )


def usual_weights(trials):
    """Each corpus counts alike. The second half of its pairs are learned as they go by."""
    parts = []
    for model, pairs in trials:
        words = model.engine.target.tokenizer.words
        tried = []
        for n, (source, reference) in enumerate(pairs[:FITTED_SENTENCES]):
            tried += [(draft, words(reference)) for draft in model.decode(source)[0].drafts]
            if 2 * n >= min(len(pairs), FITTED_SENTENCES):
                model.learn(source, reference)
        features, labels = examples(tried)
        parts.append((features, labels, np.full(len(labels), WORDS_FOR_EACH_CORPUS / len(labels))))
    features, labels, importance = map(np.concatenate, zip(*parts, strict=True))
    ridge = np.ones(len(USUAL_WEIGHTS))
    weights = logistic_regression(features.T, labels, importance, ridge, 0 * ridge)
    return dict(zip(USUAL_WEIGHTS, weights.round(2).tolist(), strict=True))


def main():
    options = parser(__doc__)
    options.add_argument("--fit", action="store_true")
    asked = options.parse_args()
    names, split = asked.corpora or SETTINGS, "dev" if asked.fit else asked.split
    trials = (
        model_and_pairs(asked.data, n, split, asked.models, asked.threads, hold_out_dev=False)
        for n in names
    )
    if asked.fit:
        print(usual_weights(trials))
        return
    for name, (model, pairs) in zip(names, trials, strict=True):
        report(name, model, pairs)


if __name__ == "__main__":
    main()
