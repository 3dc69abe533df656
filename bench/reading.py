"""How fast each corpus format is read, as a ratio to two plain files.

python -m bench.reading DATA_FOLDER
"""

import gzip
import json
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from smt.corpus import open_corpus

PAIRS = 1_000_000
PAIRS_IN_SLOW_FORMATS = 100_000


def tmx_unit(source: str, target: str) -> str:
    return (
        f'<tu><tuv xml:lang="en"><seg>{escape(source)}</seg></tuv>'
        f'<tuv xml:lang="fr"><seg>{escape(target)}</seg></tuv></tu>\n'
    )


def csv_row(*cells: str) -> str:
    return ",".join('"' + cell.replace('"', '""') + '"' for cell in cells) + "\n"


def corpora(pairs: list[tuple[str, str]], folder: Path) -> Iterator[tuple[str, int, list[Path]]]:
    def write(name: str, count: int, line: Callable[[str, str], str], frame: str = "{}") -> Path:
        text = frame.format("".join(line(*pair) for pair in islice(cycle(pairs), count))).encode()
        path = folder / name
        path.write_bytes(gzip.compress(text, 1) if name.endswith(".gz") else text)
        return path

    many, few = PAIRS, PAIRS_IN_SLOW_FORMATS
    yield "two files", many, [write("a", many, "{0}\n".format), write("b", many, "{1}\n".format)]
    yield "TSV", many, [write("c.tsv", many, "{}\t{}\n".format)]
    yield "|||", many, [write("c.txt", many, "{} ||| {}\n".format)]
    yield "TSV, gzip", few, [write("c.tsv.gz", few, "{}\t{}\n".format)]
    yield "CSV", few, [write("c.csv", few, csv_row)]
    yield "JSON Lines", few, [write("c.jsonl", few, lambda *pair: json.dumps(pair) + "\n")]
    yield "TMX", few, [write("c.tmx", few, tmx_unit, "<tmx><body>{}</body></tmx>")]


def seconds(paths: list[Path], method: str) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        deque(getattr(open_corpus(paths), method)(), maxlen=0)
        times.append(time.perf_counter() - start)
    return min(times)


def main(data: Path) -> None:
    pairs = list(open_corpus(data / "hansards", source="en").pairs())
    print(f"{'format':12}{'MB':>6}{'blocks, s/1M':>14}{'ratio':>7}{'pairs, s/1M':>13}{'ratio':>7}")
    plain: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        for name, count, paths in corpora(pairs, Path(folder)):
            blocks, strings = (seconds(paths, way) * PAIRS / count for way in ("blocks", "pairs"))
            plain = plain or [blocks, strings]
            size = sum(path.stat().st_size for path in paths) / 1e6
            print(
                f"{name:12}{size:6.0f}{blocks:14.3f}{blocks / plain[0]:7.2f}"
                f"{strings:13.3f}{strings / plain[1]:7.2f}"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
