"""Quality, speed and size of translation, beside Moses's outputs and a yardstick.

    python -m bench.translate DATA_FOLDER [PART...]

The yardstick Y is the CPU time of eflomal on the first 10,000 Hansards pairs and the test pairs,
measured in the same run. Moses is in no registry, so its times are known only as multiples of Y.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

import smt
from bench.align import eflomal, hansards
from bench.measure import SMT, best_of, measure, read

# Name: the folder, the two languages, and Moses's output.
CORPORA = {
    "de-en": ("multi30k-tok", "de", "en", "multi30k.de-en"),
    "en-fr": ("multi30k-tok", "en", "fr", "multi30k.en-fr"),
    "es-shp": ("americasnlp/es-shp", "es", "shp", "americasnlp.es-shp"),
    "es-bzd": ("americasnlp/es-bzd", "es", "bzd", "americasnlp.es-bzd"),
    "es-aym": ("americasnlp/es-aym", "es", "aym", "americasnlp.es-aym"),
    "ubu-en": ("bible-ubu", "ubu", "en", "bible.ubu-en"),
    "en-ubu": ("bible-ubu", "en", "ubu", "bible.en-ubu"),
}
SMALL_BEAM = 6


def train(data, name, model, *options, learns_dev=False):
    folder, source, target, _ = CORPORA[name]
    options += ("--hold-out-dev",) * (not learns_dev)
    options += ("--tokenized",) * folder.endswith("-tok")
    languages = "--source", source, "--target", target
    return measure(*SMT, "train", data / folder, *languages, "-o", model, *options)


def against_moses(data, name, model, **settings):
    """Our score, Moses's, the p-value of a paired bootstrap, and our length ratio."""
    folder, source, target, moses = CORPORA[name]
    references = read(data / folder / f"test.{target}")
    ours = smt.load(model).translate_many(read(data / folder / f"test.{source}"), **settings)
    metric = BLEU(tokenize="none", force=True) if folder.endswith("-tok") else CHRF(lowercase=True)
    systems = [("Moses", read(data / "peers" / "moses" / moses)), ("smt", ours)]
    _, results = PairedTest(systems, {"metric": metric}, [references], test_type="bs")()
    kind, (theirs, own) = list(results.items())[1]
    ratio = sum(map(len, ours)) / sum(map(len, references))
    return (
        f"{kind} {own.score:.2f}, Moses {theirs.score:.2f}, p {own.p_value:.3f}, length {ratio:.2f}"
    )


def quality(data, scratch):
    for name in CORPORA:
        cost = train(data, name, scratch / name)
        print(
            f"{name:8}{against_moses(data, name, scratch / name)}, trained in {cost.seconds:.1f} s"
        )


def puzzles(data, _):
    scores = []
    for folder in sorted((data / "puzzling").iterdir()):
        for source, target in (("xx", "en"), ("en", "xx")):
            model = smt.train(folder, source=source, target=target)
            scores.append(smt.evaluate(model, folder, lowercase=True))
            chrf, ratio = scores[-1].chrf.value, scores[-1].length_ratio
            print(f"{folder.name:10} {source}-{target}  chrF {chrf:.1f}, length {ratio:.2f}")
    print(f"Mean chrF {sum(score.chrf.value for score in scores) / len(scores):.1f}")


def yardstick(data, scratch):
    if not shutil.which("eflomal-align"):
        return float("nan")
    outputs = "-f", scratch / "forward", "-r", scratch / "reverse"
    return eflomal(scratch, hansards(data, 10_000), *outputs).cpu_seconds


def speed(data, scratch):
    y, model, text = yardstick(data, scratch), scratch / "de-en", scratch / "lines"
    print(f"Y = {y:.1f} s")
    train(data, "de-en", model)  # compiles the kernels
    cost = train(data, "de-en", model, "--no-tune")
    print(f"Train, untuned: {cost.seconds:.1f} s; {against_moses(data, 'de-en', model)}")
    cost = train(data, "de-en", model)
    size = sum(file.stat().st_size for file in model.rglob("*") if file.is_file()) / 1e6
    print(
        f"Train, tuned: {cost.cpu_seconds:.1f} CPU s = {cost.cpu_seconds / y:.2f} Y; {size:.1f} MB"
    )

    lines = [*read(data / "multi30k-tok/dev.de"), *read(data / "multi30k-tok/test.de")] * 6
    text.write_text("\n".join(lines) + "\n", encoding="utf-8")
    for threads, beam in ((1, None), (2, None), (1, SMALL_BEAM)):
        options = ("--threads", threads) + ("--beam", beam) * bool(beam)
        cost = best_of(3, *SMT, "decode", "-m", model, "-i", text, *options)
        print(
            f"{len(lines):,} lines, {' '.join(map(str, options))}: {cost.seconds:.2f} s = "
            f"{cost.seconds / y:.3f} Y, {cost.megabytes:.0f} MB; "
            + against_moses(data, "de-en", model, beam=beam)
        )
    translator, seconds = smt.load(model), []
    for threads in (1, 2) * 3:
        start = time.perf_counter()
        translator.translate_many(lines, threads=threads)
        seconds.append(time.perf_counter() - start)
    print(
        f"With the model loaded, two threads are {min(seconds[::2]) / min(seconds[1::2]):.2f}x one"
    )
    print(f"One sentence: {best_of(3, *SMT, 'decode', '-m', model, lines[0]).seconds:.2f} s")


def language_model(data, scratch):
    text = data / "hansards" / "train.en"
    code = f"import smt; smt.LanguageModel.train({str(text)!r}, order=5, tokenized=True).score('a')"
    ours = best_of(2, SMT[0], "-c", code)
    print(f"5-gram model of the Hansards: {ours.seconds:.2f} s, {ours.megabytes:.0f} MB")
    if shutil.which("lmplz") and shutil.which("build_binary"):
        arpa = scratch / "model.arpa"
        estimate = "lmplz", "-o", 5, "-S", "1G", "-T", scratch, "--text", text, "--arpa", arpa
        theirs = measure(*estimate).seconds + measure("build_binary", arpa, scratch / "bin").seconds
        print(f"KenLM: {theirs:.2f} s, so {theirs / ours.seconds:.1f}x")


def large(data, scratch):
    sides = (data / "hansards" / f"train.{language}" for language in ("fr", "en"))
    cost = measure(*SMT, "train", *sides, "--tokenized", "--no-tune", "-o", scratch / "hansards")
    print(f"All the Hansards, untuned: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


def waiting(_, scratch):
    command = [*SMT, "train", "arcturan", "-o", scratch / "arcturan"]
    for run in ("First", "Later"):
        start = time.perf_counter()
        environment = os.environ | {"NUMBA_CACHE_DIR": str(scratch / "kernels")}
        subprocess.run(command, env=environment, capture_output=True, check=True)
        print(f"{run} `smt train arcturan`: {time.perf_counter() - start:.1f} s")
    print(f"`smt --help`: {best_of(3, *SMT, '--help').seconds:.2f} s")


PARTS = {part.__name__: part for part in (quality, puzzles, speed, language_model, large, waiting)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or PARTS:
            PARTS[name](arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
