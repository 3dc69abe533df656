import shutil
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import smt
from smt.cli import smt as smt_group
from smt.core.report import log


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Like `run`, but in this process, which spares the start-up time."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(log, "handlers", log.handlers)
    monkeypatch.setattr(log, "propagate", log.propagate)
    level = log.level

    def call_smt(*arguments, stdin=""):
        done = CliRunner().invoke(smt_group, [*map(str, arguments)], stdin, catch_exceptions=False)
        return SimpleNamespace(returncode=done.exit_code, stdout=done.stdout, stderr=done.stderr)

    yield call_smt
    log.setLevel(level)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")

    def model(name):
        if not (folder / name).exists():
            smt.train(name).save(folder / name)
        return folder / name

    return model


@pytest.fixture
def arcturan(trained, tmp_path):
    return shutil.copytree(trained("arcturan"), tmp_path / "arcturan-model")


@pytest.fixture
def umbu_ungu(trained):
    return trained("umbu-ungu")


@pytest.fixture(scope="session")
def challenge(corpora, trained):
    """Arcturan's three test sentences, and what the API makes of them."""
    text = (corpora / "arcturan/test.arcturan").read_text()
    return text, smt.load(trained("arcturan")).translate(text)
