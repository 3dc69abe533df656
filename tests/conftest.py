import logging
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    return ROOT / "corpora"


@pytest.fixture(scope="session")
def shared_data():
    """The reference corpora, which are no part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def smt_command():
    return [sys.executable, str(ROOT / "cli.py")]


@pytest.fixture
def run(smt_command, tmp_path):
    """Run `smt ...` as a process in an empty folder. No run may end in a traceback."""

    def run_smt(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        command = [*smt_command, *map(str, arguments)]
        done = subprocess.run(command, input=data, capture_output=True, cwd=tmp_path, timeout=600)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run_smt


@pytest.fixture(scope="session")
def fuzzed():
    """Give seeded mutations of some sample texts. SMT_FUZZ says how many."""
    awkward = ["", "0", "-1", "9" * 12, "9" * 5000, "1e999", "nan", "-inf", "٣", "²", "\0", "\r"]
    awkward += ["\n", "\t", "null", "true", "[]", "{}", '"', "\\", "..", "-", "?", "|||", "NULL"]

    def mutations(samples):
        chance = random.Random(0)
        for _ in range(int(os.environ.get("SMT_FUZZ", "300"))):
            parts = re.findall(chance.choice([r"-?[\d.]+|\w+|\W", ".*\n"]), chance.choice(samples))
            for _ in range(chance.choice([1, 1, 2, 4])):
                n, other = chance.randrange(len(parts)), chance.choice(parts)
                parts[n] = chance.choice([chance.choice(awkward), other, parts[n] + other, ""])
            yield "".join(parts)

    return mutations


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    ) as started:
        yield started


@pytest.fixture(scope="session")
def snapshot():
    return lambda folder: {
        path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")
    }


@pytest.fixture(autouse=True)
def default_log():
    """A command that ran in this process leaves the log set up for a terminal."""
    yield
    log = logging.getLogger("smt")
    log.handlers, log.propagate = [], True
    log.setLevel(logging.NOTSET)
