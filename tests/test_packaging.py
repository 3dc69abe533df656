"""What `pip install` puts on a machine works there, away from the checkout."""

import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import smt

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    builders = pytest.importorskip("hatchling.builders.wheel")
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = builders.WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix() for path in found}


def test_the_wheel_holds_the_code_templates_and_corpora_and_no_more(installed):
    corpora = {f"corpora/{name}" for name in files(ROOT / "corpora")}
    assert files(installed / "smt") == files(ROOT / "smt") | corpora
    assert (installed / "smt/py.typed").exists()
    assert len(list(installed.iterdir())) == 2


@pytest.mark.parametrize("corpus", ["arcturan", "corpora/arcturan"])
def test_the_installed_package_finds_its_corpora_and_templates(installed, tmp_path, corpus):
    (tmp_path / "links").write_text("0-0\n" * 12)
    command = [sys.executable, "-m", "smt", "viz", corpus, "--links", "links", "-o", "out.html"]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert "bichat" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("library", "extra", "arguments"),
    [
        ("distributed", "cluster", "align arcturan --cluster tcp://127.0.0.1:0"),
        ("matplotlib", "pictures", "viz arcturan --links links -o out.png"),
        ("openpyxl", "xlsx", "train sheet.xlsx"),
        ("starlette", "serve", "serve -m absent"),
    ],
)
def test_a_missing_extra_gives_its_install_command(tmp_path, library, extra, arguments):
    (tmp_path / "links").write_text("0-0\n" * 12)
    with zipfile.ZipFile(tmp_path / "sheet.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    code = f"import sys, smt.cli; sys.modules[{library!r}] = None; smt.cli.main()"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", code, *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert f'[{extra}]"' in done.stderr
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert extra in project["optional-dependencies"]


def test_every_public_name_stays_callable_once_its_module_is_loaded():
    for _ in range(2):
        assert all(callable(getattr(smt, name)) for name in smt.__all__)
