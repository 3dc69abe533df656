"""How kernels are compiled. Every numba function uses a decorator from here."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from smt.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_STEP_OPTIONS: dict[str, Any] = _OPTIONS | {"_nrt": False, "no_cpython_wrapper": True}
_INLINE_OPTIONS: dict[str, Any] = _STEP_OPTIONS | {"forceinline": True}


def kernel(function: Function) -> Function:
    """An entry point from Python: it may allocate, runs without the GIL and is cached on disk."""
    compiled: Any = numba.njit(**_OPTIONS)(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT leaves the function as it is
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """A part of a kernel, called only from compiled code. It cannot allocate or return arrays.

    In exchange it counts no references to its arrays, which is most of the cost of a call.
    """
    return cast(Function, numba.njit(**_STEP_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A `step` that LLVM must merge into its callers: for short ones in hot loops."""
    return cast(Function, numba.njit(**_INLINE_OPTIONS)(function))
