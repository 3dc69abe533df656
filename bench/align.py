"""Accuracy, time and memory of `smt align`, beside eflomal in the same run.

    python -m bench.align DATA_FOLDER [TASK...] [--no-peer]

Times are whole processes. The test pairs are appended to the training text, and no gold link is
seen. eflomal gets lowercased text, with punctuation split off where the text is raw.
"""

import argparse
import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from bench.measure import SMT, measure, read
from smt.align.formats.gold import accuracy, parse_gold, parse_links


class Task(NamedTuple):
    name: str
    source: list[str]
    target: list[str]
    gold: list[str]
    tokenized: bool = True


def hansards(data, size=None):
    folder = data / "hansards"
    sides = [read(folder / f"train.{x}")[:size] + read(folder / f"test.{x}") for x in ("en", "fr")]
    return Task(f"Hansards, {size or 'all'}", *sides, read(folder / "test.gold"))


def xlwa(data):
    for folder in sorted((data / "xlwa").glob("en-*")):
        sides = [
            [line for split in ("train", "dev", "test") for line in read(folder / f"{split}.{x}")]
            for x in folder.name.split("-")
        ]
        yield Task(f"XL-WA {folder.name}", *sides, read(folder / "test.gold"))


def raw(data, name, *languages):
    return Task(name, *(read(data / name / f"train.{x}") for x in languages), [], False)


TASKS = {
    "hansards": lambda data: [hansards(data)],
    "10k": lambda data: [hansards(data, 10_000)],
    "xlwa": xlwa,
    "bible": lambda data: [raw(data, "bible-ubu", "en", "ubu")],
    "tatoeba": lambda data: [raw(data, "tatoeba", "en", "es")],
}


def aer(output, gold):
    """In percent, of the output's last lines."""
    links = parse_links(output.split("\n")[-len(gold) - 1 : -1])
    return 100 * accuracy(links, parse_gold(gold)).aer


def write_sides(folder, source, target, change=str):
    paths = folder / "source", folder / "target"
    for path, lines in zip(paths, (source, target), strict=True):
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(change(line) + "\n" for line in lines)
    return paths


def eflomal(folder, task, *outputs):
    def prepared(line):
        return (line if task.tokenized else " ".join(re.findall(r"\w+|\S", line))).lower()

    source, target = write_sides(folder, task.source, task.target, prepared)
    return measure("eflomal-align", "--overwrite", "-s", source, "-t", target, *outputs)


def compare(task, folder, with_peer):
    paths, links = write_sides(folder, task.source, task.target), folder / "links"
    options = ["--tokenized"] * task.tokenized
    seconds, megabytes, _ = measure(*SMT, "align", *paths, *options, "-o", links)
    error = aer(links.read_text(), task.gold) if task.gold else float("nan")
    row = f"{task.name:18}{error:6.1f}{seconds:9.2f}{megabytes:6.0f}"
    if with_peer:
        theirs = eflomal(folder, task, "-f", folder / "forward", "-r", folder / "reverse").seconds
        row += f"{theirs:11.1f}{theirs / seconds:7.1f}x"
    print(row, flush=True)
    return error


def one_pair(data):
    from smt.align import Aligner

    task = hansards(data, 100_000)
    pairs = list(zip(task.source, task.target, strict=True))
    aligner = Aligner.train(pairs[: -len(task.gold)], tokenized=True)
    times = []
    for pair in [pair for pair in pairs[-len(task.gold) :] if 18 <= len(pair[0].split()) <= 22] * 5:
        start = time.perf_counter()
        aligner.align(*pair)
        times.append(time.perf_counter() - start)
    print(f"One new pair of 18 to 22 words: median {1000 * statistics.median(times):.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(TASKS)}, pair")
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    with_peer = not arguments.no_peer and shutil.which("eflomal-align")
    measure(*SMT, "align", "arcturan")  # compiles the kernels
    print(f"{'':18}{'AER':>6}{'seconds':>9}{'MB':>6}" + "  eflomal s   ratio" * bool(with_peer))
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.tasks or [*TASKS, "pair"]:
            if name == "pair":
                one_pair(arguments.data)
                continue
            errors = [
                compare(task, Path(folder), with_peer) for task in TASKS[name](arguments.data)
            ]
            if len(errors) > 1:
                print(f"{'Mean':18}{statistics.mean(errors):6.1f}")


if __name__ == "__main__":
    main()
