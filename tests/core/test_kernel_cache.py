"""Whatever has happened to the cache, a kernel gives the right answer."""

import os
import runpy
import shutil
from pathlib import Path

import numba
import pytest

from smt.core import kernel_cache

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

SOURCE = "from smt.core.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_FOLDER", tmp_path / "kernels")
    return tmp_path / "kernels"


@pytest.fixture
def compiles(tmp_path, folder):
    """Define the kernel afresh and call it, and say whether it had to be compiled."""
    (tmp_path / "tiny.py").write_text(SOURCE)

    def call(number=21):
        double = runpy.run_path(str(tmp_path / "tiny.py"), run_name=__name__)["double"]
        assert double(number) == 2 * number
        return not double.stats.cache_hits

    return call


def test_each_signature_is_compiled_once(compiles):
    assert [compiles(number) for number in (1, 0.25, 2, 0.75)] == [True, True, False, False]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:3],
        lambda data: data[:-1],
        lambda data: bytes(len(data)),
        lambda data: data[:512] + bytes(512) + data[1024:],
    ],
)
def test_a_damaged_file_is_replaced(compiles, folder, damage):
    compiles()
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    file.chmod(0o444 if os.name == "posix" else 0o666)
    assert [compiles(), compiles()] == [True, False]


def test_one_kernels_file_is_not_taken_for_anothers(compiles, folder):
    compiles(1), compiles(0.25)
    shutil.copy(*folder.iterdir())
    assert sorted([compiles(1), compiles(0.25)]) == [False, True]


def test_with_nowhere_to_write_nothing_is_written(compiles, folder, tmp_path):
    folder.write_text("a file in the folder's place")
    assert [compiles(), compiles()] == [True, True]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["kernels", "tiny.py"]


def test_a_full_disk_keeps_no_part_of_a_kernel(compiles, folder, monkeypatch):
    def write_some(path, data):
        path.write_text("some")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_some)
    assert compiles()
    assert not list(folder.iterdir())


def test_a_change_in_what_a_kernel_imports_is_noticed(compiles, monkeypatch):
    compiles()
    source = kernel_cache._source
    monkeypatch.setattr(
        kernel_cache, "_source", lambda name: source(name) + "#" * ("report" in name)
    )
    monkeypatch.setattr(kernel_cache, "_fingerprint", kernel_cache._fingerprint.__wrapped__)
    assert [compiles(), compiles()] == [True, False]
