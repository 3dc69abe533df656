"""Accuracy and speed of the numeral learner.

    python -m bench.numerals DATA_FOLDER [PART...] [--seed N] [--languages de,fr] [--plot FILE]

Scores are right / wrong / unanswered. With no PART, all run.
"""

import csv
import random
import string
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from smt.numerals import NumeralModel
from smt.numerals.examples import Example
from smt.numerals.model import Marks

SUGGEST_START, SUGGEST_STEP, SUGGEST_END = 10, 5, 30
RANDOM_SIZES = (10, 20, 30, 45, 60)


@dataclass(frozen=True)
class Setting:
    folder: Path
    seed: int
    languages: Sequence[str]
    threads: int | None
    plot: Path | None

    def train(self, examples: Sequence[Example]) -> tuple[NumeralModel, float]:
        started = time.perf_counter()
        return NumeralModel.train(examples, self.threads), time.perf_counter() - started

    def cldr(self) -> Iterator[tuple[str, list[Example], list[Example]]]:
        """Each language, its numerals for 1-999 and its larger ones, both shuffled."""
        for path in sorted((self.folder / "cldr").glob("*.tsv")):
            if path.stem in self.languages or not self.languages:
                rows = load(path)
                small = [row for row in rows if 1 <= row[1] <= 999]
                random.Random(self.seed).shuffle(small)
                large = [row for row in rows if row[1] > 999]
                random.Random(self.seed).shuffle(large)
                yield path.stem, small, large


def load(path: Path) -> list[Example]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [(phrase, int(number)) for phrase, number in rows]


def percent(score: Marks) -> np.ndarray:
    return 100 * np.array(score) / sum(score)


def print_row(name: str, read: np.ndarray, written: np.ndarray, seconds: float) -> None:
    shares = (" / ".join(f"{share:5.1f}" for share in score) for score in (read, written))
    print("{:<22} read {}   write {}   {:.1f} s".format(name, *shares, seconds), flush=True)


def solve(model: NumeralModel, test: Sequence[Example], to_read: int) -> Marks:
    """Read the first rows and write the rest, as the puzzle asks."""
    answers = [(model.read(phrase), number) for phrase, number in test[:to_read]]
    answers += [(model.write(number), phrase) for phrase, number in test[to_read:]]
    right = sum(found == wanted for found, wanted in answers)
    unanswered = sum(found is None for found, _ in answers)
    return Marks(right, len(answers) - right - unanswered, unanswered)


def puzzles(setting: Setting) -> None:
    scores = []
    with (setting.folder / "puzzles" / "index.tsv").open(encoding="utf-8") as index:
        for row in csv.DictReader(index, delimiter="\t"):
            folder = setting.folder / "puzzles" / row["puzzle"]
            model, seconds = setting.train(load(folder / "train.tsv"))
            scores.append(solve(model, load(folder / "test.tsv"), int(row["read"])))
            print("{:<22} {} / {} / {}   {:.1f} s".format(folder.name, *scores[-1], seconds))
    print("{:<22} {} / {} / {}".format("all puzzles", *np.sum(scores, axis=0)))


def with_typo(example: Example, chance: random.Random) -> Example:
    """One letter changed, dropped, added or swapped with the next."""
    phrase, number = example
    k = chance.choice([k for k, letter in enumerate(phrase) if letter != " "])
    letter = chance.choice(string.ascii_lowercase.replace(phrase[k], ""))
    slips = [letter + phrase[k + 1 :], phrase[k + 1 :], letter + phrase[k:]]
    if phrase[k + 1 : k + 2].strip(" " + phrase[k]):
        slips.append(phrase[k + 1] + phrase[k] + phrase[k + 2 :])
    return phrase[:k] + chance.choice(slips), number


def with_wrong_number(example: Example, chance: random.Random) -> Example:
    """One digit changed."""
    phrase, number = example
    digits = str(number)
    changed = {
        int(digits[:k] + digit + digits[k + 1 :])
        for k in range(len(digits))
        for digit in string.digits
    }
    return phrase, chance.choice(sorted(changed - {0, number}))


def damage(setting: Setting) -> None:
    folder = setting.folder / "puzzles" / "umbu-ungu"
    examples, test = load(folder / "train.tsv"), load(folder / "test.tsv")
    chance, whole = random.Random(setting.seed), 0
    for spoil in (with_typo, with_wrong_number):
        for k, example in enumerate(examples):
            spoiled = spoil(example, chance)
            model, _ = setting.train([*examples[:k], spoiled, *examples[k + 1 :]])
            score = solve(model, test, 4)
            whole += score.right == len(test)
            if score.right < len(test):
                print("{} = {} (for {}): {} / {} / {}".format(*spoiled, example[1], *score))
    print(f"Umbu-Ungu, one more example damaged: all right in {whole} of {2 * len(examples)} runs")


def folders(name: str) -> Callable[[Setting], None]:
    def part(setting: Setting) -> None:
        for folder in sorted((setting.folder / name).iterdir()):
            model, seconds = setting.train(load(folder / "train.tsv"))
            scores = model.evaluate(load(folder / "test.tsv"))
            print_row(f"{name} {folder.name}", *map(percent, scores), seconds)

    return part


def cldr(size: int, larger: int = 0) -> Callable[[Setting], None]:
    """Train on `size` numbers below 1,000. With `larger` ones too, test on the other large ones."""

    def part(setting: Setting) -> None:
        rows = []
        for language, small, large in setting.cldr():
            model, seconds = setting.train(small[:size] + large[:larger])
            read, written = map(percent, model.evaluate(large[larger:] if larger else small[300:]))
            rows.append([*read, *written, seconds])
            print_row(f"cldr {language}", read, written, seconds)
        mean = np.mean(rows, axis=0)
        print_row(f"mean, {size + larger} examples", mean[:3], mean[3:6], mean[6])

    return part


def speed(setting: Setting) -> None:
    for language, small, large in setting.cldr():
        if setting.languages or language in ("de", "en", "ru"):
            model, seconds = setting.train(small[:100] + large[:100])
            phrases = [phrase for phrase, number in large[100:] if number >= 10**8]
            model.read(phrases[0])
            started = time.perf_counter()
            for phrase in phrases * 20:
                model.translate(phrase)
            rate = 20 * len(phrases) / (time.perf_counter() - started)
            print(
                f"{language}: trained in {seconds:.1f} s; {rate:,.0f} nine-digit phrases a second"
            )


def suggest(setting: Setting) -> None:
    """A speaker answers the model's questions, or random ones. The score is writing 1-999."""
    asked_sizes = range(SUGGEST_START, SUGGEST_END + 1, SUGGEST_STEP)
    suggested, by_chance = [], []
    for language, rows, _ in setting.cldr():
        speaker = {number: phrase for phrase, number in rows}

        def writes(model: NumeralModel, rows: list[Example] = rows) -> float:
            return 100 * np.mean([model.write(number) == phrase for phrase, number in rows])

        asked, curve = rows[:SUGGEST_START], []
        for _ in asked_sizes:
            model, _ = setting.train(asked)
            curve.append(writes(model))
            asked = asked + [(speaker[n], n) for n, _ in model.suggest(SUGGEST_STEP, speaker)]
        suggested.append(curve)
        by_chance.append([writes(setting.train(rows[:size])[0]) for size in RANDOM_SIZES])
        print(
            f"{language:<4} 30 suggested {curve[-1]:5.1f}   60 random {by_chance[-1][-1]:5.1f}",
            flush=True,
        )
    curves = {
        "suggested": (asked_sizes, np.mean(suggested, axis=0)),
        "random": (RANDOM_SIZES, np.mean(by_chance, axis=0)),
    }
    for name, (sizes, means) in curves.items():
        print(
            f"{name:<10}",
            "  ".join(f"{n}: {mean:.1f}" for n, mean in zip(sizes, means, strict=True)),
        )
    if setting.plot:
        plot(curves, setting.plot)


def plot(curves: dict[str, tuple[Sequence[int], np.ndarray]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 3.5), layout="constrained")
    axes = figure.subplots()
    for name, (sizes, means) in curves.items():
        axes.plot(sizes, means, marker="o", label=name)
    axes.set(xlabel="Examples", ylabel="Numbers from 1 to 999 written right (%)")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path)


PARTS = {
    "puzzles": puzzles,
    "damage": damage,
    "talu": folders("talu"),
    "cldr30": cldr(30),
    "cldr100": cldr(100),
    "cldr-large": cldr(100, 100),
    "gorman-sproat": folders("gorman-sproat"),
    "speed": speed,
    "suggest": suggest,
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--seed", default=1, help="For the CLDR samples and the damage.")
@click.option("--languages", default="", help="Only these CLDR languages.")
@click.option("--threads", type=int)
@click.option("--plot", "plot_path", type=click.Path(path_type=Path), help="Draw `suggest` here.")
def main(
    data: Path,
    parts: Sequence[str],
    seed: int,
    languages: str,
    threads: int | None,
    plot_path: Path | None,
) -> None:
    setting = Setting(
        data / "numerals", seed, languages.replace(",", " ").split(), threads, plot_path
    )
    NumeralModel.train([("one", 1), ("two", 2)]).read("one")  # load the kernels before any timing
    for part in parts or PARTS:
        PARTS[part](setting)


if __name__ == "__main__":
    main()
