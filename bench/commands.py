"""Every command and its Python equivalent, on a tiny input, a usual one and ten times that.

    python -m bench.commands DATA_FOLDER [CORPUS...]

Commands are whole processes, and Python calls run with smt imported and the model loaded. The
last column is the command's growth from the usual input to the large one: at most 10 if linear.
"""

import argparse
import io
import shutil
import tempfile
import time
from pathlib import Path

import smt
from bench.align import Task, eflomal, write_sides
from bench.measure import SMT, measure, read
from smt.score import score

CORPORA = {"tatoeba": ("en", "es"), "bible-ubu": ("en", "ubu"), "multi30k-raw": ("de", "en")}
TINY = 30


def seconds_of(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def time_all(sources, targets, folder):
    """For each job, the seconds of its command, of its call and of a peer."""
    corpus, path = write_sides(folder, sources, targets), folder / "model"
    pairs = list(zip(sources, targets, strict=True))
    times = {"train": [measure(*SMT, "train", *corpus, "-o", path).seconds]}
    times["train"].append(seconds_of(lambda: smt.train(pairs)))
    model, using = smt.load(path), ("-m", path)
    unseen = [f"- {source}" for source in sources]  # or else they would come from the memory
    (folder / "new").mkdir(exist_ok=True)
    new = write_sides(folder / "new", unseen, targets)
    jobs = {
        "decode": (["-i", new[0], *using], lambda: model.translate_many(unseen)),
        "eval": ([*new, *using], lambda: smt.evaluate(model, [*zip(unseen, targets, strict=True)])),
        "align": (corpus, lambda: smt.Aligner.train(pairs).align_many(pairs)),
        "score": (corpus, lambda: score(pairs)),
        "lexicon": (using, lambda: list(model.aligner.dictionary)),
        "viz": ([*corpus, "-o", folder / "page.html"], lambda: smt.illustrate(pairs).html()),
        "export": (
            ["arpa", "-o", "-", *using],
            lambda: model.language_model.write_arpa(io.StringIO()),
        ),
        "suggest": ([corpus[1], *using], lambda: smt.suggest(model, targets)),
    }
    for name, (arguments, call) in jobs.items():
        times[name] = [measure(*SMT, name, *arguments).seconds, seconds_of(call)]
    if shutil.which("eflomal-align"):
        task = Task("", sources, targets, [], tokenized=False)
        peer = eflomal(folder, task, "-f", folder / "forward", "-r", folder / "reverse")
        times["align"].append(peer.seconds)
    return times


def report(data, name, folder):
    sources, targets = (read(data / name / f"train.{language}") for language in CORPORA[name])
    sizes = TINY, len(sources) // 10, len(sources)
    columns = [time_all(sources[:size], targets[:size], folder) for size in sizes]
    print(f"{name:14}" + "".join(f"{f'{size:,} pairs':>24}" for size in sizes) + "  growth")
    for job in columns[0]:
        cells = (" / ".join(f"{seconds:.2f}" for seconds in column[job]) for column in columns)
        growth = columns[2][job][0] / columns[1][job][0]
        print(f"{job:14}" + "".join(f"{cell:>24}" for cell in cells) + f"{growth:8.1f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", help=f"any of {', '.join(CORPORA)}")
    arguments = parser.parse_args()
    print("Seconds: command / Python / eflomal. Run it twice if the kernels are not compiled yet.")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.corpora or CORPORA:
            report(arguments.data, name, Path(folder))


if __name__ == "__main__":
    main()
