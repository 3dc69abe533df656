"""Compiled kernels on disk: a file for each kernel and signature, which begins with its checksum.

This takes the place of numba's own cache, which misses changes to what a kernel imports, runs
damaged machine code, fails on a full disk, and falls back to writing beside the source. Here a
file that cannot be read or written only costs a compilation.
"""

import hashlib
import pickle
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import config, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime.nrt import rtsys

from smt.core.report import log

_ROOT = Path(__file__).parents[2]
# Migrations use none of the engine, and so can be no part of a kernel.
_IMPORT = re.compile(r"^from (?!smt\.core\.migrations)(smt[\w.]*) import", re.MULTILINE)
_FOLDER = Path(vars(config)["CACHE_DIR"] or platformdirs.user_cache_dir("smt")) / "kernels"
_COMPILER = sys.version, numba.__version__, np.__version__, vars(config)["BOUNDSCHECK"]


class KernelCache(NullCache):
    """numba calls `load_overload` before it compiles a signature, and `save_overload` after."""

    def __init__(self, function: Callable[..., Any]) -> None:
        code = function.__code__
        if code.co_freevars:
            raise TypeError("A kernel cannot be a closure, for its source would not decide it.")
        self._name = function.__name__
        self._origin = _fingerprint(code.co_filename), function.__module__, code.co_firstlineno

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # all that compiled code needs, unlike the compiler
        path = self._path(sig, target_context.codegen())
        with suppress(OSError, ImportError, AttributeError):  # an argument's class may have moved
            data = path.read_bytes()
            if data[:4] == _checksum(path, pickled := data[4:]):
                saved_sig, parts = pickle.loads(pickled)
                if saved_sig == sig:  # two named tuples can print alike
                    return CompileResult._rebuild(target_context, *parts)
        _say_once("Compiling kernels for this machine. Later runs reuse them.")
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        path, pickled = self._path(sig, cres.codegen), serialize.dumps((sig, cres._reduce()))
        try:
            _FOLDER.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # it may be read-only
            path.write_bytes(_checksum(path, pickled) + pickled)
        except OSError:
            with suppress(OSError):
                path.unlink()
            _say_once(f"Cannot keep kernels in {_FOLDER}. Name another place in NUMBA_CACHE_DIR.")

    def _path(self, sig: Any, codegen: Any) -> Path:
        facts = self._origin, str(sig), _COMPILER, codegen.magic_tuple()  # the last is the CPU's
        return _FOLDER / f"{self._name}-{_digest(repr(facts))}"


def _checksum(path: Path, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(4)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@cache
def _fingerprint(file: str) -> str:
    """A hash of the file and of every `from smt... import` that it leads to."""
    summaries, seen = [_summary(Path(file).read_text(encoding="utf-8"))], set[str]()
    for _, imported in summaries:
        modules = sorted(imported - seen)
        seen.update(modules)
        summaries += (_summary(_source(module)) for module in modules)
    return _digest("".join(digest for digest, _ in summaries))


@cache
def _summary(text: str) -> tuple[str, frozenset[str]]:
    """Its hash, and what it imports. Most modules are reached from many kernels."""
    return _digest(text), frozenset(_IMPORT.findall(text))


@cache
def _source(module: str) -> str:
    """A module's text. A package may hand on any of its modules, so it gives them all."""
    path = _ROOT.joinpath(*module.split("."))
    file = path.with_suffix(".py")
    files = [file] if file.exists() else sorted(path.rglob("*.py"))
    return "".join(file.read_text(encoding="utf-8") for file in files)


@cache
def _say_once(message: str) -> None:
    log.info("%s", message)
