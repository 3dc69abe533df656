import os
import re
import signal
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from tests.browser import browser, page  # noqa: F401


@dataclass
class Server:
    url: str
    log: str = ""
    """All that it wrote, once it has stopped."""


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """A folder with a translator, a numeral model and an aligner."""
    pytest.importorskip("starlette", reason="the server needs the serve extra")
    import smt
    from smt.align import Aligner

    folder = tmp_path_factory.mktemp("models")
    for name in ("arcturan", "umbu-ungu"):
        smt.train(name).save(folder / name)
    Aligner.train([("la casa", "the house"), ("la", "the")]).save(folder / "aligner")
    return folder


@pytest.fixture(scope="session")
def start_server(smt_command, models):
    @contextmanager
    def start(key=""):
        chosen = ["-m", "arcturan", "-m", "umbu-ungu", "-m", "es:en=aligner"]
        process = subprocess.Popen(
            [*smt_command, "serve", *chosen, "--port", "0"],
            cwd=models,
            env=os.environ | {"SMT_API_KEY": key},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        try:
            log = ""
            while not (url := re.search(r"http://127\.0\.0\.1:\d+", log)):
                line = process.stdout.readline()
                assert line, log
                log += line
            server = Server(url[0])
            yield server
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            server.log = log + process.communicate(timeout=20)[0]
        finally:
            process.kill()
            process.wait()

    return start


@pytest.fixture(scope="module")
def server(start_server):
    with start_server() as server:
        yield server
    assert server.log.strip().splitlines()[-1].startswith("Serving on"), server.log
