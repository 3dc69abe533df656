"""Interactive translation beside Thot, in one run, on the first 10,000 Multi30k pairs.

    python -m bench.thot DATA_FOLDER [--models FOLDER] [--split dev]

It needs `pip install "sil-machine[thot]"`. Thot has its own default settings and tunes itself,
which takes a quarter of an hour, so keep its model with `--models`.
"""

import shutil
import tempfile
import time
from functools import lru_cache
from pathlib import Path
from statistics import mean, median

import machine
from machine.corpora import DictionaryTextCorpus, MemoryText, TextRow
from machine.translation import InteractiveTranslatorFactory
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer
from sacrebleu.metrics import BLEU

from bench.completion import SENTENCES, measure
from bench.models import model_and_pairs, parser


class Thot:
    """Behind the calls of our own translator."""

    def __init__(self, pairs, folder):
        if not folder.exists():
            self._train(pairs, folder)
        self.model = ThotSmtModel("hmm", folder / "smt.cfg")
        self._session = lru_cache(1)(InteractiveTranslatorFactory(self.model).create)

    @staticmethod
    def _train(pairs, folder):
        def corpus(lines):
            rows = [TextRow("text", n, [line]) for n, line in enumerate(lines)]
            return DictionaryTextCorpus(MemoryText("text", rows))

        source, target = map(corpus, zip(*pairs, strict=True))
        shutil.copytree(Path(machine.__file__).parent / "jobs/thot/thot-new-model", folder)
        with ThotSmtModelTrainer("hmm", source.align_rows(target), folder / "smt.cfg") as trainer:
            trainer.train()
            trainer.save()

    def translate(self, source):
        return self.model.translate(source).translation

    def learn(self, source, target):
        self.model.train_segment(source, target)

    def complete(self, source, prefix):
        session = self._session(source)
        session.set_prefix(prefix)
        result = next(session.get_current_results(), None)
        return result.translation if result else prefix


def timed(call, *arguments):
    start = time.perf_counter()
    return call(*arguments), 1000 * (time.perf_counter() - start)


def report(name, model, pairs):
    sources, references = zip(*pairs, strict=True)
    bleu = BLEU(tokenize="none", force=True, references=[references])
    model.complete("ein hund", "a ")  # loads what the first call needs
    fixed, waits = zip(*(timed(model.translate, source) for source in sources), strict=True)
    typing = measure(lambda *typed: str(model.complete(*typed)), pairs[:SENTENCES])
    online, learning, given_back = [], [], []
    for source, target in pairs:
        online.append(model.translate(source))
        learning.append(timed(model.learn, source, target)[1])
        given_back.append(model.translate(source) == target)
    before, after = (bleu.corpus_score(texts, None).score for texts in (fixed, online))
    print(
        f"{name}: BLEU {before:.1f}, or {after:.1f} if each pair is then learned; "
        f"a sentence takes {median(waits):.2f} ms\n"
        f"  next word {typing.right:.1%}; median wait {typing.first_wait:.2f} ms at first, "
        f"then {typing.later_wait:.2f} ms\n"
        f"  learning a pair takes {median(learning):.2f} ms; {mean(given_back):.1%} come back",
        flush=True,
    )


def main():
    asked = parser(__doc__).parse_args()
    ours, pairs = model_and_pairs(asked.data, "multi30k", asked.split, asked.models, asked.threads)
    with tempfile.TemporaryDirectory() as scratch:
        theirs = Thot([*ours.memory], (asked.models or Path(scratch)) / "thot")
        report("smt", ours, pairs)
        report("Thot", theirs, pairs)


if __name__ == "__main__":
    main()
