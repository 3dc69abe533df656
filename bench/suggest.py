"""How many words a speaker is spared by `smt suggest`, simulated on Multi30k de→en.

    python -m bench.suggest DATA_FOLDER [--split dev] [--plot FILE] [--seeds N] [--million]

A model learns from 1,000 pairs. The other 28,000 source sentences are the pool, and their
references stand in for the speaker. Suggestions come in one round, from that first model. Each
point is the mean of several untuned models, each from another shuffle of the corpus.
"""

import argparse
import random
import time
from itertools import accumulate
from pathlib import Path
from statistics import mean

import numpy as np
from sacrebleu.metrics import BLEU

import smt
from smt.corpus import open_corpus

FIRST_PAIRS = 1000
BUDGETS = (20_000, 50_000, 70_000, 100_000)


def read(data, split):
    return list(open_corpus(data / "multi30k-tok", split=split, source="de", target="en").pairs())


def train(pairs):
    return smt.train(pairs, tokenized=True, tune=False)


def bleu(model, test):
    sources, references = zip(*test, strict=True)
    metric = BLEU(tokenize="none", force=True)
    return metric.corpus_score(model.translate_many(sources), [references]).score


def within(budget, pairs):
    spent = accumulate(len(source.split()) for source, _ in pairs)
    return [pair for pair, words in zip(pairs, spent, strict=True) if words <= budget]


def shuffled(pairs, seed):
    return random.Random(seed).sample(pairs, len(pairs))


def simulate(pairs, test, seed):
    """BLEU for each way of choosing, by the number of source words added."""
    pairs = shuffled(pairs, seed)
    first, pool = pairs[:FIRST_PAIRS], pairs[FIRST_PAIRS:]
    model = train(first)
    chosen = smt.suggest(model, [source for source, _ in pool], len(pool) // 2)
    orders = {"random": pool, "suggested": [pool[one.line - 1] for one in chosen]}
    start = bleu(model, test)
    return {
        name: {0: start}
        | {words: bleu(train(first + within(words, order)), test) for words in BUDGETS}
        for name, order in orders.items()
    }


def averaged(runs):
    curves = {name: {} for name in runs[0]}
    for name, curve in curves.items():
        for words in runs[0][name]:
            scores = [run[name][words] for run in runs]
            curve[words] = mean(scores)
            each = " ".join(f"{score:.2f}" for score in scores)
            print(f"{name:10} {words:>7,} words  BLEU {curve[words]:.2f}  ({each})")
    return curves


def plot(curves, path, split):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for (name, curve), colour in zip(curves.items(), ("#777777", "#1f6fb2"), strict=True):
        axes.plot(list(curve), list(curve.values()), "o-", color=colour, label=name)
    axes.axhline(curves["random"][100_000], color="#777777", linestyle=":", linewidth=1)
    axes.set(xlabel="Source words added to 1,000 pairs", ylabel=f"BLEU on Multi30k de→en {split}")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right", reverse=True)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "smt"}):
        figure.savefig(
            path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None
        )


def time_a_million(pairs):
    """The pool is a million lines, each the start of one sentence and the end of another."""
    model, chance = train(pairs[:FIRST_PAIRS]), random.Random(0)
    words = [source.split() for source, _ in pairs]
    halves = [
        (" ".join(line[: len(line) // 2]), " ".join(line[len(line) // 2 :])) for line in words
    ]
    pool = [f"{chance.choice(halves)[0]} {chance.choice(halves)[1]}" for _ in range(1_000_000)]
    smt.suggest(model, pool[:100])
    for count in (10, 10_000):
        start = time.perf_counter()
        smt.suggest(model, pool, count)
        print(f"{count:,} of a million lines: {time.perf_counter() - start:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--plot", type=Path, help="Draw the curves, as SVG, PNG or PDF.")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--million", action="store_true", help="Time a large pool instead.")
    arguments = parser.parse_args()
    pairs = read(arguments.data, "train")
    if arguments.million:
        time_a_million(pairs)
        return
    test = read(arguments.data, arguments.split)
    curves = averaged([simulate(pairs, test, seed) for seed in range(1, arguments.seeds + 1)])
    goal, suggested = curves["random"][100_000], curves["suggested"]
    needed = np.interp(goal, np.maximum.accumulate(list(suggested.values())), list(suggested))
    print(
        f"BLEU {goal:.2f} takes about {needed:,.0f} suggested words: {1 - needed / 1e5:.0%} fewer."
    )
    if arguments.plot:
        plot(curves, arguments.plot, arguments.split)


if __name__ == "__main__":
    main()
