"""Translators that several benchmarks try, which can be kept between runs."""

import argparse
import random
import tempfile
from pathlib import Path
from typing import NamedTuple

import smt
from smt.corpus import open_corpus


class Setting(NamedTuple):
    folder: str
    source: str | None = None
    target: str | None = None
    first: int | None = None
    """Train on only the first so many pairs."""
    sample: int | None = None
    """Train on so many random pairs, with no dev set."""
    project: str | None = None
    """Train without the catalogues whose names start so. They stand in for dev and test."""


SETTINGS = {
    "multi30k": Setting("multi30k-tok", "de", "en", first=10_000),
    "catalogues-de": Setting("localization/en-de"),
    "catalogues-ru": Setting("localization/en-ru"),
    "en-ubu": Setting("bible-ubu", "en", "ubu"),
    "de-en-12": Setting("multi30k-raw", "de", "en", sample=12),
    "en-de-300": Setting("multi30k-raw", "en", "de", sample=300),
    "ubu-en-15": Setting("bible-ubu", "ubu", "en", sample=15),
    "ubu-en-500": Setting("bible-ubu", "ubu", "en", sample=500),
    "es-aym-60": Setting("americasnlp/es-aym", "es", "aym", sample=60),
    "catalogues-40": Setting("localization/en-de", sample=40),
    "dialects-600": Setting("dialects", "kala", "andelale", sample=600),
    "es-bzd-2000": Setting("americasnlp/es-bzd", "es", "bzd", sample=2000),
    "es-shp-4000": Setting("americasnlp/es-shp", "es", "shp", sample=4000),
    "de-oscar": Setting("localization/en-de", project="oscar"),
    "de-cms": Setting("localization/en-de", project="cms"),
    "ru-django": Setting("localization/en-ru", project="django"),
    "ru-sphinx": Setting("localization/en-ru", project="sphinx"),
}
WHOLE = {
    "ubu-en": Setting("bible-ubu", "ubu", "en"),
    "dialects": Setting("dialects", "kala", "andelale"),
    **{f"es-{x}": Setting(f"americasnlp/es-{x}", "es", x) for x in ("shp", "bzd", "aym")},
}
"""These are tried only when they are named."""


def parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", help=f"any of {', '.join(SETTINGS | WHOLE)}")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--models", type=Path, help="keep the models in this folder")
    parser.add_argument("--threads", type=int)
    return parser


def model_and_pairs(data, name, split="test", models=None, threads=None, hold_out_dev=True):
    """A translator, and the pairs to try it on. To be tried on dev, it is trained without it."""
    folder, source, target, first, sample, project = (SETTINGS | WHOLE)[name]
    corpus = open_corpus(data / folder, source=source, target=target)
    trained, tried = corpus, corpus.split(split)
    if project:
        files = sorted((data / folder / "catalogues").iterdir())
        own = [file for file in files if file.name.startswith(project)]
        trained, tried = open_corpus([f for f in files if f not in own]), open_corpus(own)
    pairs = [pair for pair in tried.pairs() if all(map(str.strip, pair))]
    if project:
        random.Random(0).shuffle(pairs)
    has_dev = project or not (sample or split == "dev")
    use = "none" if not has_dev else "held-out" if hold_out_dev else "learned"
    kept = models and models / f"{name}-dev-{use}"
    if kept and kept.exists():
        return smt.load(kept), pairs

    splits = {"train": [*trained.pairs()][:first]}
    if sample:
        splits["train"] = random.Random(0).sample(splits["train"], sample)
    elif use != "none":
        splits["dev"] = [*corpus.split("dev").pairs()]
    with tempfile.TemporaryDirectory() as scratch:
        for part, rows in splits.items():
            for side, lines in zip(("src", "tgt"), zip(*rows, strict=True), strict=True):
                text = "".join(" ".join(line.split()) + "\n" for line in lines)
                Path(scratch, f"{part}.{side}").write_text(text, encoding="utf-8")
        tokenized = folder.endswith("-tok")
        model = smt.train(
            scratch,
            source="src",
            target="tgt",
            tokenized=tokenized,
            hold_out_dev=hold_out_dev,
            threads=threads,
        )
    if kept:
        model.save(kept)
    return model, pairs
