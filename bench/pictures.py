"""How long `smt viz` takes, how large its pages are, and how smoothly they scroll.

python -m bench.pictures DATA_FOLDER
"""

import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from bench.chromium import chromium, find_chromium

CORPORA = [("tatoeba", "en", "es"), ("multi30k-raw", "de", "en"), ("bible-ubu", "ubu", "en")]
PAIRS = 1000
# Milliseconds between frames, while scrolling 60 pixels a frame, which is 3,600 a second.
SCROLL = """async () => {
  const times = [];
  for (let frame = 0; frame <= 180; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    scrollBy(0, 60);
  }
  return times.slice(1).map((time, n) => time - times[n]);
}"""


def seconds(*arguments):
    """The best of three whole processes."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "smt", "viz", "-q", *arguments], check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def first_pairs(data, name, languages, folder):
    files = [folder / f"{name}.{language}" for language in languages]
    for file in files:
        with (data / name / f"train{file.suffix}").open("rb") as lines:
            file.write_bytes(b"".join(islice(lines, PAIRS)))
    return files


def in_browser(path):
    if not find_chromium():
        return "no browser | "
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector(".figure")
        opened = time.perf_counter() - start
        frames = page.evaluate(SCROLL)
    return f"{opened:.2f} s | {1000 / statistics.mean(frames):.0f}"


def main(data):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        print(f"| First {PAIRS:,} pairs of | Learn and write | Size | Open | Frames a second |")
        print("|---|---|---|---|---|")
        for name, *languages in CORPORA:
            page = folder / f"{name}.html"
            took = seconds(*first_pairs(data, name, languages, folder), "-o", page)
            size = page.stat().st_size / 1e6
            print(f"| {name} | {took:.2f} s | {size:.2f} MB | {in_browser(page)} |")
        print("\n| Arcturan as | Learn and write |\n|---|---|")
        for suffix in ("html", "svg", "png", "pdf"):
            print(f"| {suffix} | {seconds('arcturan', '-o', folder / f'out.{suffix}'):.2f} s |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
