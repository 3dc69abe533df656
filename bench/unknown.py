"""Unknown words: how many come out right, and what that does to each corpus's score.

    python -m bench.unknown DATA_FOLDER [CORPUS...] [--split dev|test] [--models FOLDER]

A word is unknown if the phrase table has no option for it. It is right if every word that it became
is in the reference, in any case. `dev` is tuned on, and never learned.
"""

import argparse
from collections import Counter
from pathlib import Path

from sacrebleu.metrics import CHRF

import smt
from bench.translate import CORPORA
from smt.corpus import open_corpus
from smt.text.characters import has_letter
from smt.translator.word import Role

RELATED = {
    "dialects": ("dialects", None, None),
    "catalogues-ru": ("localization/en-ru", None, None),
    "xlwa-bg": ("xlwa/en-bg", "en", "bg"),
    "xlwa-ru": ("xlwa/en-ru", "en", "ru"),
}
ALL = RELATED | {name: row[:3] for name, row in CORPORA.items()}


def unknown_words(model, translation, reference):
    """The origin of each, whether it is right, and whether a copy would have been."""
    words_of = model.engine.target.tokenizer.words
    wanted = set(words_of(reference))
    unknown = {
        w.text for draft in translation.drafts for w in draft.source if w.role == Role.UNKNOWN
    }
    for phrase in translation.phrases:
        if phrase.source_text in unknown and has_letter(phrase.source_text):
            made, copy = set(words_of(phrase.target_text)), set(words_of(phrase.source_text))
            yield phrase.origin, bool(made) and made <= wanted, copy <= wanted


def measure(data, name, split, models):
    folder, source, target = ALL[name]
    corpus = open_corpus(data / folder, source=source, target=target)
    if models and (models / name).exists():
        model = smt.load(models / name)
    else:
        tokenized = folder.endswith("-tok") or folder.startswith("xlwa")
        model = smt.train(corpus, tokenized=tokenized, hold_out_dev=True, threads=1)
        if models:
            model.save(models / name)
    sources, references = zip(*filter(all, corpus.split(split).pairs()), strict=True)
    best = [found[0] for found in model.decode_many(sources)]
    texts = [one.text for one in best]
    chrf = CHRF(lowercase=True).corpus_score(texts, [references]).score
    cased = CHRF().corpus_score(texts, [references]).score
    ratio = sum(map(len, texts)) / sum(map(len, references))
    rows = [
        row for pair in zip(best, references, strict=True) for row in unknown_words(model, *pair)
    ]
    made = Counter(origin for origin, _, _ in rows)
    right = Counter(origin for origin, is_right, _ in rows if is_right)
    print(
        f"{name:14}chrF {chrf:.2f}, with case {cased:.2f}, length {ratio:.2f}; "
        f"of {len(rows):,} unknown words "
        f"{right.total() / len(rows):.1%} right, {sum(row[2] for row in rows) / len(rows):.1%} "
        "if all were copied; " + ", ".join(f"{o} {right[o]}/{n}" for o, n in sorted(made.items()))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", help=f"any of {', '.join(ALL)}")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--models", type=Path, help="keep models here, and use those that are")
    arguments = parser.parse_args()
    for name in arguments.corpora or [*RELATED, "de-en", "en-ubu"]:
        measure(arguments.data, name, arguments.split, arguments.models)


if __name__ == "__main__":
    main()
