"""Latency, throughput and memory of `smt serve`, on loopback.

    python -m bench.serve DATA_FOLDER [--model PATH] [--seconds 60]

Without --model it first trains Multi30k German to English, untuned. The clients share the cores.
"""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psutil

SMT = [sys.executable, "-m", "smt"]
CLIENTS = 16


@contextmanager
def server(model):
    command = [*SMT, "serve", "-m", f"de:en={model}", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            ports = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in process.stderr)
            yield int(next(filter(None, ports))[1]), psutil.Process(process.pid)
        finally:
            process.terminate()


async def client(port, cases, numbers, is_over):
    """One connection, one sentence a request. Gives each one's seconds, and how many were wrong."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    seconds, wrong = [], 0
    while not is_over(len(seconds)):
        sentence, expected = cases[next(numbers) % len(cases)]
        body = json.dumps({"q": sentence, "source": "de", "target": "en"}).encode()
        start = time.perf_counter()
        writer.write(
            b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        seconds.append(time.perf_counter() - start)
        wrong += json.loads(reply) != {"translatedText": expected}
    writer.close()
    return seconds, wrong


async def load(port, cases, seconds):
    end, numbers = time.monotonic() + seconds, count()
    clients = [
        client(port, cases, numbers, lambda _: time.monotonic() > end) for _ in range(CLIENTS)
    ]
    results = await asyncio.gather(*clients)
    return [took for times, _ in results for took in times], sum(wrong for _, wrong in results)


def milliseconds(seconds):
    slow = statistics.quantiles(seconds, n=100)[-1]
    return (
        f"median {1000 * statistics.median(seconds):.2f} ms, 99th percentile {1000 * slow:.1f} ms"
    )


def measure(model, test, seconds):
    decoded = subprocess.check_output(
        [*SMT, "decode", "-q", "-m", model, "-i", test], encoding="utf-8"
    )
    cases = list(zip(test.read_text("utf-8").splitlines(), decoded.splitlines(), strict=True))
    with server(model) as (port, process):
        alone, wrong_alone = asyncio.run(client(port, cases, count(), len(cases).__le__))
        memory, together, wrong, start = [], [], 0, time.monotonic()
        for _ in range(6):
            times, errors = asyncio.run(load(port, cases, seconds / 6))
            together, wrong = together + times, wrong + errors
            memory.append(process.memory_info().rss / 1e6)
        rate = len(together) / (time.monotonic() - start)
    rows = {
        "One client": milliseconds(alone),
        f"{CLIENTS} clients for {seconds:g} s": f"{rate:,.0f} a second; {milliseconds(together)}",
        "Errors, or unlike `smt decode`": f"{wrong + wrong_alone} of {len(together + alone):,}",
        "Memory after each sixth of the time": ", ".join(f"{mb:.1f}" for mb in memory) + " MB",
    }
    print("| Sentences | Result |\n|---|---|")
    for name, result in rows.items():
        print(f"| {name} | {result} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    corpus = arguments.data / "multi30k-tok"
    with tempfile.TemporaryDirectory() as folder:
        model = arguments.model or str(Path(folder, "model"))
        if not arguments.model:
            options = [
                "--source",
                "de",
                "--target",
                "en",
                "--tokenized",
                "--no-tune",
                "-q",
                "-o",
                model,
            ]
            subprocess.run([*SMT, "train", corpus, *options], check=True, stdout=subprocess.DEVNULL)
        measure(model, corpus / "test.de", arguments.seconds)


if __name__ == "__main__":
    main()
