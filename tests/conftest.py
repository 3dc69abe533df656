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
