"""Learning curves: more data must not make a model worse.

    python -m bench.curve DATA_FOLDER [CORPUS...] [--shuffles N] [--most PAIRS] [--split dev]

Each model is trained with default settings and no dev set on the first pairs of a shuffled corpus.
The sizes include both sides of every threshold in the plan, since that is where a cliff would be.
"""

import argparse
import random
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from sacrebleu.metrics import BLEU

import smt
from smt.core.arrays import Sentences
from smt.corpus import open_corpus
from smt.text.encode import encode
from smt.translator.plan import Plan, Recipe
from tests.translator.puzzles import Tongue

CORPORA = {
    "multi30k": ("multi30k-tok", "de", "en"),
    "tatoeba": ("tatoeba", "en", "es"),
    "bible": ("bible-ubu", "ubu", "en"),
    "invented": None,  # a language without spaces, from the tests
}
SIZES = [12, 25, 50, 100, 150, 151, 199, 200, 300, 500, 1000, 2000, 4000, 7000, 12_000]
SIZES += [16_000, 21_000, 29_000]


def splits(data, name, split):
    if not CORPORA[name]:
        pairs = Tongue(5).pairs(5000)
        return pairs[1000:], pairs[:1000]
    folder, source, target = CORPORA[name]
    corpora = (
        open_corpus(data / folder, split=part, source=source, target=target)
        for part in ("train", split)
    )
    return [list(corpus.pairs()) for corpus in corpora]


def changes_of_plan(pairs, sizes, tokenized):
    """Sizes just below and above each threshold."""
    sides = [encode(side, tokenized=tokenized).sentences for side in zip(*pairs, strict=True)]

    def choices(size):
        first = (side.take(np.arange(size)) for side in sides)
        plan = Plan.of(Recipe(), "words", *first, Sentences.of([]), has_dev=False)
        return replace(plan, pairs=0, held_out=0, pruning=0)

    for low, high in pairwise(sizes):
        while (before := choices(low)) != choices(high):
            low += bisect_left(range(low, high), True, key=lambda size: choices(size) != before)
            slack = low // 500  # a smaller corpus may be tokenised a little differently
            yield from (low - 1 - slack, low + slack)


def curve(pairs, test, tokenized):
    sizes = sorted({size for size in SIZES if size < len(pairs)} | {len(pairs)})
    sources, references = zip(*test, strict=True)
    bleu = BLEU(tokenize="none" if tokenized else "13a", force=True, references=[references])
    for size in sorted({*sizes, *changes_of_plan(pairs, sizes, tokenized)}):
        model = smt.train(pairs[:size], tokenized=tokenized)
        yield size, bleu.corpus_score(model.translate_many(sources), None).score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", help=f"any of {', '.join(CORPORA)}")
    parser.add_argument("--shuffles", type=int, default=3)
    parser.add_argument("--most", type=int, default=SIZES[-1])
    parser.add_argument("--split", default="test")
    arguments = parser.parse_args()
    for name in arguments.corpora or CORPORA:
        pairs, test = splits(arguments.data, name, arguments.split)
        for seed in range(arguments.shuffles):
            shuffled = random.Random(seed).sample(pairs, len(pairs))[: arguments.most]
            points = list(curve(shuffled, test, tokenized=name == "multi30k"))
            loss, at = max((a[1] - b[1], f"{a[0]} to {b[0]}") for a, b in pairwise(points))
            print(f"{name} {seed}:", *(f"{size}={bleu:.1f}" for size, bleu in points))
            print(f"  worst step {-loss:+.2f} BLEU, from {at} pairs", flush=True)


if __name__ == "__main__":
    main()
