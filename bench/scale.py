"""Time, memory and network traffic of `smt align` on millions of pairs.

    python -m bench.scale DATA_FOLDER [TASK...] [--memory SIZE]

`repeated` is ten copies of the Hansards. In `growing`, each copy also respells every word that
occurs ten times or fewer, so that the vocabulary grows faster than real text's does. `saved`
aligns with a saved model, and `network` weighs what a cluster would be sent and send back.
"""

import argparse
import pickle
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

from bench.align import aer, hansards, write_sides
from bench.measure import SMT, measure
from smt.core.workers import Workers

COPIES = 10
RARE = 10


def repeated(lines):
    return lines * COPIES


def growing(lines):
    counts = Counter(word for line in lines for word in line.split())
    for copy in range(COPIES - 1):
        new = {word: "bcdfgjkmp"[copy] + word for word, count in counts.items() if count <= RARE}
        yield from (" ".join(new.get(word, word) for word in line.split()) for line in lines)
    yield from lines


def learn(name, task, make, folder, memory):
    paths = write_sides(folder, make(task.source), make(task.target))
    options = "--tokenized", "--memory", memory, "-o", folder / "links"
    seconds, megabytes, _ = measure(*SMT, "align", *paths, *options)
    error = aer((folder / "links").read_text(), task.gold)
    print(f"{name:10}{seconds:7.1f} s{megabytes:6.0f} MB   AER {error:.1f}", flush=True)


def saved(task, folder):
    paths = write_sides(folder, task.source, task.target)
    measure(*SMT, "align", *paths, "--tokenized", "--save", folder / "model")
    for size in (100_000, 1_000_000, 10_000_000):
        paths = write_sides(folder, *(islice(cycle(side), size) for side in task[1:3]))
        seconds, megabytes, _ = measure(*SMT, "align", *paths, "-m", folder / "model")
        print(
            f"saved model, {size:>10,} pairs: {size / seconds:7,.0f} a second, {megabytes:.0f} MB"
        )


@dataclass(frozen=True)
class Weighing(Workers):
    sizes: Counter = field(default_factory=Counter)

    def map(self, function, pieces, *shared):
        def weighed(kind, things):
            for thing in things:
                self.sizes[kind] += len(pickle.dumps(thing))
                yield thing

        list(weighed("models, to each worker", [shared]))
        return weighed("results", super().map(function, weighed("pieces", pieces), *shared))


def network(task):
    from smt.align import Aligner
    from smt.align.job import AlignmentJob
    from smt.align.options import AlignerOptions
    from smt.align.stream.blocks import ScannedCorpus
    from smt.corpus import open_corpus

    corpus, workers = open_corpus(zip(task.source, task.target, strict=True)), Weighing()
    scanned = ScannedCorpus(corpus, [], True, AlignerOptions(), workers)
    with Aligner.learning(scanned.training_data(), []) as aligner:
        list(AlignmentJob(corpus, aligner, workers, scanned).pharaoh())
    for kind, size in workers.sizes.items():
        print(f"{kind}: {size / 1e6:.0f} MB for {len(task.source):,} pairs")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="*", help="once, repeated, growing, saved or network")
    parser.add_argument("--memory", default="1G")
    arguments = parser.parse_args()
    task, makers = (
        hansards(arguments.data),
        {"once": list, "repeated": repeated, "growing": growing},
    )
    measure(*SMT, "align", "arcturan")  # compiles the kernels
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.tasks or [*makers, "saved", "network"]:
            if name in makers:
                learn(name, task, makers[name], Path(folder), arguments.memory)
            elif name == "saved":
                saved(task, Path(folder))
            else:
                network(task)


if __name__ == "__main__":
    main()
