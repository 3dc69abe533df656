"""How kernels are compiled and cached. Every numba function uses a decorator from here."""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import config, event

from smt.core.report import log

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (smt[\w.]*) import", re.MULTILINE)
_CACHE_HOME = Path(getattr(config, "CACHE_DIR", "") or platformdirs.user_cache_dir("smt"))
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_STEP_OPTIONS: dict[str, Any] = _OPTIONS | {"_nrt": False, "no_cpython_wrapper": True}
_INLINE_OPTIONS: dict[str, Any] = _STEP_OPTIONS | {"forceinline": True}


def kernel(function: Function) -> Function:
    """An entry point from Python: it may allocate, runs without the GIL and is cached on disk."""
    compiled: Any = numba.njit(**_OPTIONS)(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT leaves the function as it is
        _enable_cache(compiled, function.__module__)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """A part of a kernel, called only from compiled code. It cannot allocate or return arrays.

    In exchange it counts no references to its arrays, which is most of the cost of a call.
    """
    return cast(Function, numba.njit(**_STEP_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A `step` that LLVM must merge into its callers: for short ones in hot loops."""
    return cast(Function, numba.njit(**_INLINE_OPTIONS)(function))


def _enable_cache(compiled: Any, module: str) -> None:
    # numba notices only changes to a kernel's own file, so name the folder after all it imports.
    settings = vars(config)
    earlier = settings["CACHE_DIR"]
    settings["CACHE_DIR"] = str(_CACHE_HOME / _fingerprint(module))
    with suppress(RuntimeError):  # no writable folder: compile in each process instead
        compiled.enable_caching()
    settings["CACHE_DIR"] = earlier


@cache
def _source(module: str) -> str:
    """A module's text. A package may hand on any of its modules, so it gives them all."""
    if not module.startswith("smt"):
        return ""
    path = _ROOT.joinpath(*module.split("."))
    files = sorted(path.glob("*.py")) if path.is_dir() else [path.with_suffix(".py")]
    return "".join(file.read_text(encoding="utf-8") for file in files)


@cache
def _fingerprint(module: str) -> str:
    """A hash of the module's source and of every `from smt... import` that it leads to."""
    modules = [module]
    for name in modules:
        modules += sorted(set(_IMPORT.findall(_source(name))) - set(modules))
    facts = [sys.version, str(vars(config)["BOUNDSCHECK"]), *map(_source, modules)]
    return hashlib.sha256("".join(facts).encode()).hexdigest()[:16]


class _CompileNotice(event.Listener):
    """Explains the wait, once, when one of our kernels is not in the cache."""

    said = False

    def on_start(self, event: Any) -> None:
        if not self.said and event.data["dispatcher"].py_func.__module__.startswith("smt"):
            self.said = True
            log.info("Compiling kernels for this machine. Later runs reuse them.")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
