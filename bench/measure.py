"""The time and memory of a whole process."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

SMT = [sys.executable, Path(__file__).parent.parent / "cli.py"]

# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
print(time.perf_counter() - start, megabytes, usage.ru_utime + usage.ru_stime, file=sys.stderr)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


def measure(*command):
    arguments = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
    done = subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(*map(float, done.stderr.split()[-3:]))


def best_of(runs, *command):
    return min(measure(*command) for _ in range(runs))


def read(path):
    return path.read_bytes().decode().split("\n")[:-1]
