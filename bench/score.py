"""How well `smt score` finds spoiled pairs, and its time beside that of `smt align`.

    python -m bench.score DATA_FOLDER [CORPUS...] [--no-peer]

A fifth of the pairs are spoiled before anything is learned. smt is judged at 0.5. eflomal is
judged at the best threshold of the best of its scores: forward, reverse, or their sum.
"""

import argparse
import random
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from bench.align import Task, eflomal, raw, write_sides
from bench.measure import SMT, measure

CORPORA = {"multi30k-raw": ("de", "en"), "tatoeba": ("en", "es")}


def read_pairs(data, name, *languages):
    task = raw(data, name, *languages)
    return list(zip(task.source, task.target, strict=True))


def spoil(pairs, kinds):
    """Give the pairs with a fifth of their targets spoiled, and what became of each."""
    chance, by_length = random.Random(1), defaultdict(list)
    for _, target in pairs:
        by_length[len(target.split())].append(target)
    spoiled, labels = [], []
    for source, target in pairs:
        words = target.split()
        kind = chance.choice(kinds) if chance.random() < 0.2 else "good"
        new = {
            "swapped": chance.choice(by_length[len(words)]),
            "copied": source,
            "halved": " ".join(words[: max(1, len(words) // 2)]),
        }.get(kind, target)
        spoiled.append((source, new))
        labels.append("good" if new == target else kind)
    return spoiled, np.array(labels)


def best_accuracy(costs, is_good):
    in_order = is_good[np.argsort(costs, kind="stable")]
    return (np.cumsum(in_order) + (~is_good).sum() - np.cumsum(~in_order)).max() / len(costs)


def report(name, pairs, labels, folder, with_peer):
    task = Task(name, *zip(*pairs, strict=True), [], False)
    paths = write_sides(folder, task.source, task.target)
    seconds = {
        command: min(measure(*SMT, command, *paths, "-o", folder / command)[0] for _ in range(2))
        for command in ("align", "score")
    }
    right = (np.loadtxt(folder / "score") >= 0.5) == (labels == "good")
    kinds = ", ".join(f"{kind} {right[labels == kind].mean():.1%}" for kind in np.unique(labels))
    ratio = seconds["score"] / seconds["align"]
    print(f"{name}: right on {right.mean():.1%} ({kinds}), in {ratio:.2f}x the time of aligning")
    if with_peer:
        eflomal(
            folder, task, *(a for flag in "frFR" for a in (f"-{flag}", folder / str(ord(flag))))
        )
        forward, reverse = (np.loadtxt(folder / str(ord(flag))) for flag in "FR")
        costs = forward, reverse, forward + reverse
        print(f"  eflomal: {max(best_accuracy(cost, labels == 'good') for cost in costs):.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", help=" or ".join(CORPORA))
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    with_peer = not arguments.no_peer and shutil.which("eflomal-align")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.corpora or CORPORA:
            pairs = read_pairs(arguments.data, name, *CORPORA[name])
            report(name, *spoil(pairs, ["swapped"]), Path(folder), with_peer)
            report(name, *spoil(pairs, ["swapped", "copied", "halved"]), Path(folder), False)


if __name__ == "__main__":
    main()
