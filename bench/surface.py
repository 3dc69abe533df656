"""How well and how fast case and spacing are restored in held-out text.

python -m bench.surface DATA_FOLDER
"""

import sys
import time
from pathlib import Path

from smt.core.store import Stored
from smt.corpus import read_lines
from smt.text.encode import learn_tokenizer
from smt.text.surface import Surface, TargetToken
from smt.text.tokenizer import fold

TEXTS = {"multi30k-raw": ("en", "de", "fr"), "tatoeba": ("en", "es"), "bible-ubu": ("en", "ubu")}


def measure(train: list[str], test: list[str]) -> str:
    tokenizer = learn_tokenizer(train)
    vocabulary = set(tokenizer.words(" ".join({c for line in train for c in line.split()})))
    pieces = [[TargetToken(word) for word in tokenizer.words(line)] for line in test]
    times = [time.perf_counter()]
    stored = Stored(Surface.learn(train, tokenizer).contents())
    times.append(time.perf_counter())
    surface = Surface.restore(stored)
    times.append(time.perf_counter())
    written = [surface.render(*job)[0] for job in zip(pieces, test, strict=True)]
    times.append(time.perf_counter())
    results = list(zip(written, test, pieces, strict=True))
    exact = [text == line for text, line, _ in results]
    # A decoder writes only words that it has seen, so these lines are the fair test of case.
    known = [text == line for text, line, row in results if {p.word for p in row} <= vocabulary]
    spaced = [fold(text) == fold(line) for text, line, _ in results]
    shares = "".join(f"{sum(right) / len(right):9.1%}" for right in (exact, known, spaced))
    learn, load, write = (times[n + 1] - times[n] for n in range(3))
    return f"{shares}{learn:9.2f}{load * 1e3:9.1f}{write / len(test) * 1e6:9.1f}"


def main(data: Path) -> None:
    columns = ("exact", "if known", "spacing", "learn s", "load ms", "line µs")
    print(f"{'':18}" + "".join(f"{name:>9}" for name in columns))
    for corpus, languages in TEXTS.items():
        for language in languages:
            train, test = (
                [line.strip() for line in read_lines(data / corpus / f"{split}.{language}")]
                for split in ("train", "test")
            )
            print(f"{corpus + ' ' + language:18}{measure(train, test)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
