"""Sixteen floats as one value in a kernel, because LLVM does not vectorise loops this short.

`+`, `*` and `abs` work lane by lane. The order of every sum is fixed and nothing is fused, so each
processor rounds alike, however wide its own registers are.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from smt.core.arrays import F32

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
_BYTES = 4 * LANES

_primitive: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)  # type: ignore[no-untyped-call]


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    lower_builtin(symbol, _lanes, _lanes)(lambda _, ir_, __, args: getattr(ir_, instruction)(*args))


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.mul, "fmul")


def _absolute(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    negated = builder.fneg(args[0])
    return builder.select(builder.fcmp_ordered("<", args[0], negated), negated, args[0])


type_callable(abs)(lambda _: lambda a: _lanes if a == _lanes else None)
lower_builtin(abs, _lanes)(_absolute)


def matrices(count: int, rows: int, columns: int) -> F32:
    """Matrices of zeros with at least that many columns, whose rows start on cache lines."""
    columns = (-(-columns // LANES) | 1) * LANES  # an odd number of lines spreads over the cache
    floats = np.zeros(count * rows * columns + LANES, np.float32)
    skip = -floats.ctypes.data % _BYTES // 4
    return floats[skip : skip + count * rows * columns].reshape(count, rows, columns)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, args[0])
    if context.enable_boundscheck:
        rows, columns = cgutils.unpack_tuple(builder, matrix.shape)
        last = builder.add(args[2], args[2].type(LANES - 1))
        for index, size in ((args[1], rows), (args[2], columns), (last, columns)):
            cgutils.do_boundscheck(context, builder, index, size)
    first = cgutils.get_item_pointer(context, builder, kind, matrix, args[1:3])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _pick(builder: Any, low: Any, high: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(low, high, ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes))


def _broadcast(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(ir.Constant(_VECTOR, None), value, _INDEX(0))
    return _pick(builder, vector, vector, [0] * LANES)


@_primitive
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + LANES]`"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _lanes(matrix, types.intp, types.intp), build


@_primitive
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """`matrix[row, column : column + LANES] = lanes`"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=4)

    return types.void(matrix, types.intp, types.intp, _lanes), build


@_primitive
def broadcast(_: Any, value: Any) -> Any:
    """One number in every lane."""
    return _lanes(types.float32), lambda _, builder, __, args: _broadcast(builder, args[0])


@_primitive
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, width = args[0], LANES
        while width := width // 2:
            low, high = (_pick(builder, sums, sums, [*range(n, n + width)]) for n in (0, width))
            sums = builder.fadd(low, high)
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_lanes), build


@_primitive
def at_least(_: Any, lanes: Any, value: Any) -> Any:
    """An integer whose bit k says whether lane k is `value` or more."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.fcmp_ordered(">=", args[0], _broadcast(builder, args[1]))
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(_lanes, types.float32), build


@_primitive
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return types.int64(types.int64), lambda _, ir_, __, args: ir_.cttz(args[0], cgutils.true_bit)


@_primitive
def transpose(_: Any, matrix: Any, row: Any, column: Any, into: Any) -> Any:
    """Write the square tile at `matrix[row, column]`, transposed, at `into[column, row]`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def tile(matrix: Any, row: Any, column: Any) -> list[Any]:
            rows = [builder.add(row, row.type(n)) for n in range(LANES)]
            return [_address(context, builder, signature, [matrix, r, column]) for r in rows]

        rows, half = [builder.load(at, align=4) for at in tile(*args[:3])], LANES // 2
        woven = [n + side for n in range(LANES) for side in (0, LANES)]
        for _ in range(half.bit_length()):
            pairs = zip(rows[:half], rows[half:], strict=True)
            rows = [
                _pick(builder, *two, part)
                for two in pairs
                for part in (woven[:LANES], woven[LANES:])
            ]
        for lanes, at in zip(rows, tile(args[3], args[2], args[1]), strict=True):
            builder.store(lanes, at, align=4)

    return types.void(matrix, types.intp, types.intp, matrix), build


def convolution(shifts: range) -> Callable[..., Any]:
    """Make `f(before, here, after, taps, row)`, over three neighbouring stretches of one array x.

    Its lane k is the sum over n of `taps[row, n] * x[k + shifts[n]]`, where x[0] begins `here`.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        before, here, after, taps, row = args
        kind = signature.args[3]
        taps = context.make_array(kind)(context, builder, taps)
        terms = []
        for n, shift in enumerate(shifts):
            low, high = (before, here) if shift < 0 else (here, after)
            moved = _pick(builder, low, high, [shift % LANES + k for k in range(LANES)])
            tap = cgutils.get_item_pointer(context, builder, kind, taps, [row, row.type(n)])
            terms.append(builder.fmul(moved, _broadcast(builder, builder.load(tap))))
        while len(terms) > 1:
            terms = [*terms[2:], builder.fadd(*terms[:2])]
        return terms[0]

    @_primitive
    def convolve(_: Any, before: Any, here: Any, after: Any, taps: Any, row: Any) -> Any:
        return _lanes(_lanes, _lanes, _lanes, taps, types.intp), build

    return convolve
