"""Translation of gettext catalogues, and how often a pair of tags lands on the right words.

    python -m bench.codes DATA_FOLDER [dev|test] [catalogues] [tags]

`catalogues` is the chrF of the entries without plurals, by a model that has learned from
`catalogues/` alone and by one that has `dev.po` too.

`tags` puts a pair round each run of one to three English words whose gold links go to a run of
target words, and to no others. A pair is right if it comes to enclose just that run. The links
allow that if those of the English words reach both ends of the run, and nothing outside it.
"""

import argparse
import logging
from pathlib import Path

import polib
from sacrebleu.metrics import CHRF

import smt
from bench.measure import read
from smt.text.inline import Segment
from smt.text.projection import put_back
from smt.translator.source import spans_of

LONGEST = 3


def catalogues(data, split):
    for language in ("de", "ru"):
        folder = data / "localization" / f"en-{language}"
        entries = [e for e in polib.pofile(folder / f"{split}.po") if not e.msgid_plural]
        references = [entry.msgstr for entry in entries]
        for corpus in (folder / "catalogues", folder)[: 1 + (split == "test")]:
            model = smt.train(corpus, hold_out_dev=True, threads=1)
            texts = [model.translate(entry.msgid) for entry in entries]
            chrf = CHRF().corpus_score(texts, [references]).score
            length = sum(map(len, texts)) / sum(map(len, references))
            print(f"{corpus.relative_to(data)}: chrF {chrf:.1f}, length {length:.2f}")


def tags(data, split):
    for folder in sorted((data / "xlwa").iterdir()):
        sides = folder.name.split("-")
        pairs = {
            name: [*zip(*(read(folder / f"{name}.{side}") for side in sides), strict=True)]
            for name in ("train", split)
        }
        aligner = smt.Aligner.train(pairs["train"] + pairs[split], tokenized=True, threads=1)
        by_gold, by_aligner = [], []
        for (source, target), line in zip(
            pairs[split], read(folder / f"{split}.gold"), strict=True
        ):
            gold = [tuple(map(int, link.split("-"))) for link in line.split()]
            links = [link[:2] for link in aligner.align(source, target).links]
            for words, run in _gold_runs(len(source.split()), gold):
                by_gold.append(_lands(source, target, words, run, gold))
                by_aligner.append(
                    (_lands(source, target, words, run, links), _reach(words, links) == run)
                )
        landed, allowed = (
            sum(column) / len(by_aligner) for column in zip(*by_aligner, strict=True)
        )
        print(
            f"{folder.name}: of {len(by_gold):,} pairs, {sum(by_gold) / len(by_gold):.1%} are right"
            f" by gold links, and {landed:.1%} by ours, which allow {allowed:.1%}"
        )


def _reach(words, links):
    linked = [j for i, j in links if i in words]
    return range(min(linked, default=0), max(linked, default=-1) + 1)


def _gold_runs(length, gold):
    for start in range(length):
        for stop in range(start + 1, min(start + LONGEST, length) + 1):
            words = range(start, stop)
            run = _reach(words, gold)
            if {start, stop - 1} <= {i for i, _ in gold} and all(
                i in words for i, j in gold if j in run
            ):
                yield words, run


def _lands(source, target, words, run, links):
    def tagged(line, inside):
        tokens = line.split()
        tokens[inside[0]] = "<1>" + tokens[inside[0]]
        tokens[inside[-1]] += "</1>"
        return " ".join(tokens)

    segment, target = Segment.of(tagged(source, words)), " ".join(target.split())
    source_spans = spans_of(segment.plain, source.split())
    text, _ = put_back(segment, source_spans, target, spans_of(target, target.split()), links)
    return text == tagged(target, run)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", nargs="?", default="test", choices=["dev", "test"])
    parser.add_argument("parts", nargs="*", default=["catalogues", "tags"])
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    for part in arguments.parts:
        {"catalogues": catalogues, "tags": tags}[part](arguments.data, arguments.split)
