"""How often a completion has the next word right, and how long one waits for it.

    python -m bench.completion DATA_FOLDER [CORPUS...] [--split dev] [--models FOLDER]

Each of the first 150 references is typed a word at a time, from none to all but the last, with a
space after each. Words are what spaces part, and case and marks count. The peer's setting is
`multi30k`, which is the default.
"""

import time
from statistics import median
from typing import NamedTuple

from bench.models import model_and_pairs, parser

SENTENCES = 150


class Result(NamedTuple):
    right: float
    first_wait: float
    """Medians in milliseconds: for each sentence's first suggestion, and for the later ones."""
    later_wait: float


def measure(complete, pairs, letters=0):
    """`complete` is any function from a source and a prefix to the whole text.

    With `letters`, so many of the next word have been typed too, and shorter words are skipped.
    """
    right, waits = [], ([], [])
    for source, reference in pairs:
        words = reference.split()
        for n, word in enumerate(words):
            if len(word) > letters:
                prefix = " ".join([*words[:n], word[:letters]])
                start = time.perf_counter()
                text = complete(source, prefix)
                waits[n > 0].append(1000 * (time.perf_counter() - start))
                right.append(text.startswith(prefix) and text.split()[n : n + 1] == [word])
    return Result(sum(right) / len(right), *map(median, waits))


def report(name, model, pairs):
    def complete(source, prefix):
        return model.complete(source, prefix).text

    complete("a b", "c d")  # loads the kernels
    words, letters = measure(complete, pairs), measure(complete, pairs, letters=2)
    ended = sum(complete(source, reference) == reference for source, reference in pairs)
    print(
        f"{name:14} next word {words.right:.1%}, after two of its letters {letters.right:.1%}; "
        f"nothing added to {ended / len(pairs):.0%} of whole references; median wait "
        f"{words.first_wait:.2f} ms at first, then {words.later_wait:.2f} ms",
        flush=True,
    )


def main():
    asked = parser(__doc__).parse_args()
    for name in asked.corpora or ["multi30k"]:
        model, pairs = model_and_pairs(asked.data, name, asked.split, asked.models, asked.threads)
        report(name, model, pairs[:SENTENCES])


if __name__ == "__main__":
    main()
