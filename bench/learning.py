"""What a translator gives back, what it gains from each pair that it learns, and how fast.

    python -m bench.learning DATA_FOLDER [CORPUS...] [--parts PART...] [--split dev]

Models hold out their dev pairs, except in the part `dev`. With `--split dev` they are trained
without them and tried on them; the part `dev` then learns one half, and is tried on the other.
"""

import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from sacrebleu.metrics import CHRF

import smt
from bench.models import SETTINGS, WHOLE, model_and_pairs, parser
from smt.corpus import open_corpus

MANY = 10_000


def scored(translations, pairs, lowercase=False):
    references = [target for _, target in pairs]
    chrf = CHRF(lowercase=lowercase).corpus_score(translations, [references]).score
    return chrf, sum(map(len, translations)) / sum(map(len, references))


def opened(data, name):
    folder, source, target, *_ = (SETTINGS | WHOLE)[name]
    return open_corpus(data / folder, source=source, target=target)


def recall(arguments, name):
    """Stored sources that have one translation, and then the tried pairs once they are learned."""
    model, pairs = model_and_pairs(arguments.data, name, *arguments.how)
    translations = defaultdict(set)
    for source, target in model.memory:
        translations[" ".join(source.split())].add(" ".join(target.split()))
    sure = {source: targets.pop() for source, targets in translations.items() if len(targets) == 1}
    stored = np.mean(
        [
            a == b
            for a, b in zip(
                (" ".join(text.split()) for text in model.translate_many(sure)),
                sure.values(),
                strict=True,
            )
        ]
    )
    back = []
    for source, target in pairs:
        model.learn(source, target)
        back.append(model.translate(source).strip() == target.strip())
    return f"{stored:.1%} of {len(sure):,} stored, {np.mean(back):.1%} of {len(back):,} learned"


def online(arguments, name):
    """Each pair is learned after it is translated."""
    model, pairs = model_and_pairs(arguments.data, name, *arguments.how)
    fixed, _ = scored(model.translate_many([source for source, _ in pairs]), pairs)
    translations = []
    for source, target in pairs:
        translations.append(model.translate(source))
        model.learn(source, target)
    chrf, length = scored(translations, pairs)
    return f"chrF {fixed:.2f} to {chrf:.2f}, {chrf - fixed:+.2f}, length {length:.2f}"


def dev(arguments, name):
    """Lowercased chrF with the dev pairs learned."""
    corpus = opened(arguments.data, name)
    learned, pairs = ([*corpus.split(split).pairs()] for split in ("dev", "test"))
    if arguments.split == "dev":
        learned, pairs = learned[::2], learned[1::2]
    with tempfile.TemporaryDirectory() as scratch:
        for split, rows in (("train", corpus.pairs()), ("dev", learned)):
            for side, lines in zip(("src", "tgt"), zip(*rows, strict=True), strict=True):
                Path(scratch, f"{split}.{side}").write_text("\n".join(lines) + "\n", "utf-8")
        model = smt.train(scratch, source="src", target="tgt", threads=arguments.threads)
    if arguments.models:
        model.save(arguments.models / f"{name}-{arguments.split}-with-dev")
    chrf, length = scored(model.translate_many([source for source, _ in pairs]), pairs, True)
    return f"chrF {chrf:.2f}, length {length:.2f}, trust {model.learner.dev.setting.trust}"


def fixed(arguments, name):
    """Lowercased chrF with the dev pairs held out."""
    model, pairs = model_and_pairs(arguments.data, name, *arguments.how)
    chrf, length = scored(model.translate_many([source for source, _ in pairs]), pairs, True)
    return f"chrF {chrf:.2f}, length {length:.2f}"


def speed(arguments, name):
    """It learns the corpus's last pairs, which `multi30k` is not trained on."""
    model, pairs = model_and_pairs(arguments.data, name, *arguments.how)
    waits = []
    for source, target in [*opened(arguments.data, name).pairs()][-MANY - 1000 :]:
        start = time.process_time()
        model.learn(source, target)
        waits.append(1000 * (time.process_time() - start))
    with tempfile.TemporaryDirectory() as scratch:
        model.save(scratch)
        start = time.process_time()
        loaded = smt.load(scratch)
        opening = time.process_time() - start
        loaded.decode(pairs[0][0])
        first = time.process_time() - start
    return (
        f"learning takes {np.median(waits[:1000]):.2f} ms at the median, "
        f"{np.median(waits[MANY:]):.2f} after {MANY:,} (mean {np.mean(waits):.2f}, "
        f"most {max(waits):.0f}); then opening takes {opening:.2f} s, with one sentence {first:.2f}"
    )


PARTS = {
    recall: ["catalogues-de", "catalogues-ru", "ubu-en", "multi30k"],
    online: ["catalogues-de", "catalogues-ru", "es-shp", "es-bzd", "dialects", "multi30k"],
    dev: ["es-shp", "es-bzd", "es-aym"],
    fixed: ["ubu-en"],
    speed: ["multi30k"],
}


def main():
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=[part.__name__ for part in PARTS])
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.how = arguments.split, arguments.models or Path(scratch), arguments.threads
        for part, corpora in PARTS.items():
            if part.__name__ in (arguments.parts or [part.__name__]):
                for name in arguments.corpora or corpora:
                    print(f"{part.__name__:7}{name:14}{part(arguments, name)}", flush=True)


if __name__ == "__main__":
    main()
