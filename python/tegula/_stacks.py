"""Stacks of matrices, and small single ones, in one call of tegula_batch."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from ._library import function
from ._memory import Array, Memory

Operand = tuple[int, int, int, int, int, int, int]
"""A tegula_members."""

ABSENT: Operand = (0, 0, 0, 0, 0, 0, 0)
FACTORED, TRANSPOSED, UNIT, UPPER, CHECKED, FINITE, CLEAR_REST, COPY_REST, _IF_FASTER, _WAITS = (
    1 << bit for bit in range(10)
)
ILL_CONDITIONED = 4  # beyond the order

INT = np.dtype(np.intc)
pack = struct.Struct("42q").pack


class Declined(Exception):
    """The members are better taken one by one."""


def flipped(a: Operand, transposes: object = True, conjugates: object = False) -> Operand:
    data, rows, cols, down, across, step, _ = a
    if transposes:
        return data, cols, rows, across, down, step, bool(conjugates)
    return data, rows, cols, down, across, step, bool(conjugates)


class Stack:
    """The members of one call. Its results are new arrays in C order."""

    def __init__(self, memory: Memory, arrays: Any, check_finite: object) -> None:
        first, last = arrays[0], arrays[-1]
        if first.ndim < 2 or not last.ndim or not first.size or not last.size:
            raise Declined
        shape = first.shape[:-2]
        if last.ndim > 2 and last.shape[:-2] != shape:
            shape = np.broadcast_shapes(shape, last.shape[:-2])
        if not shape and first.size + last.size > 2 * memory.most_alone:
            raise Declined
        self.memory, self.shape, self.count = memory, shape, math.prod(shape)
        self.options = _IF_FASTER | _WAITS | (FINITE if check_finite else 0)
        self.copies: list[Array] = []
        self.calls: list[Any] = []  # their first arguments, operands and statuses' shapes
        self.statuses: np.ndarray[Any, Any] | None = None  # unless all are 0

    def _step(self, a: Array, own_axes: int) -> int:
        """Between members, in bytes; -1 if it is not always the same."""
        step, members = -1, 1
        for axis in range(1, len(self.shape) + 1):
            if self.shape[-axis] == 1:
                continue
            place = a.ndim - own_axes - axis
            stride = a.strides[place] if place >= 0 and a.shape[place] > 1 else 0
            if members > 1 and stride != step * members:
                return -1
            step, members = stride if members == 1 else step, members * self.shape[-axis]
        return step if members > 1 else 0

    def given(self, a: Array, own_axes: int = 2, dtype: np.dtype[Any] | None = None) -> Operand:
        """An input. A vector is one column."""
        own_axes, size = min(own_axes, a.ndim), a.itemsize
        rows, cols = a.shape[-2:] if own_axes == 2 else (a.shape[-1], 1)
        down, across = a.strides[-2:] if own_axes == 2 else (a.strides[-1], 0)
        step = self._step(a, own_axes) if self.shape else 0
        extent = (rows - 1) * down + (cols - 1) * across + size
        if (
            down < 0
            or across < 0
            or (down | across | step) % size
            or not (step == 0 or step >= extent)
            or not (a.dtype == dtype if dtype else self.memory.is_usable(a, False))
        ):
            shape = (self.shape if step else ()) + a.shape[a.ndim - own_axes :]
            own = a if step else a[(0,) * (a.ndim - own_axes)]
            self.copies.append(self.memory.spread(own, shape, dtype or self.memory.dtype))
            return self.given(self.copies[-1], own_axes, dtype)
        return a.ctypes.data, rows, cols, down // size, across // size, step // size, 0

    def new(self, rows: int, cols: int | None, dtype: Any = None) -> tuple[Array, Operand]:
        """An output; without `cols`, of vectors."""
        own = (rows,) if cols is None else (rows, cols)
        a, cols = self.memory.new(self.shape + own, dtype or self.memory.dtype), cols or 1
        return a, (a.ctypes.data, rows, cols, cols, 1, rows * cols, 0)

    def derived(self, a: Array, work: Callable[[Any, Any], Any], checks: object = False) -> Array:
        """As Memory.derived. It checks entries that the library is then not shown."""

        def checked(library: Any, x: Any) -> Any:
            if checks and not library.isfinite(x).all():
                raise Declined
            return work(library, x)

        self.copies.append(self.memory.derived(a, checked))
        return self.copies[-1]

    def mirrored(self, a: Array, lower: object, conjugates: object, checks: object) -> Array:
        """The whole matrices that a triangle stands for."""

        def mirror(library: Any, x: Any) -> Any:
            beside = library.tril(x, -1) if lower else library.triu(x, 1)
            diagonal = library.tril(library.triu(x))
            if conjugates and self.memory.is_complex:
                return beside + beside.swapaxes(-1, -2).conj() + diagonal.real
            return beside + beside.swapaxes(-1, -2) + diagonal

        return self.derived(a, mirror, checks)

    def step(
        self, routine: bytes, options: int, a: Operand, b: Operand, is_matrix: bool = True
    ) -> Any:
        """A product or a solution in new room, and its operand. No member may have failed."""
        x, operand = self.new(a[1], b[2] if is_matrix else None)
        self.run(routine, options, a, b, x=operand)
        self.copies.append(x)
        if self.statuses is not None:
            raise Declined
        return x, operand

    def square(self, a: Array) -> int:
        """Its order. The error for any other shape is that of a single matrix."""
        if a.shape[-1] != a.shape[-2]:
            raise Declined
        return int(a.shape[-1])

    def sides(self, a: Array, b: Array) -> tuple[Operand, Array, Operand]:
        """The right-hand sides of a square system, and room for its solution."""
        given = self.given(b)
        if given[1] != self.square(a):
            raise Declined
        return given, *self.new(given[1], given[2] if b.ndim > 1 else None)

    def run(
        self,
        routine: bytes,
        options: int,
        a: Operand,
        b: Operand = ABSENT,
        f: Operand = ABSENT,
        x: Operand = ABSENT,
        vt: Operand = ABSENT,
        column: Operand = ABSENT,
    ) -> None:
        memory = self.memory
        info = memory.new((self.count,), INT) if self.shape else None
        given = (routine, options | self.options, ord(memory.prefix), self.count)
        operands = (*a, *b, *f, *x, *vt, *column)
        self.calls.append((given, operands, self.shape))
        is_long = self.count * a[1] * a[2] * min(a[1], a[2]) > memory.brief
        run = memory.run if is_long else memory.run_briefly
        run(self._call, *given, pack(*operands), None if info is None else info.ctypes.data)
        if self.status == 2 or (self.status and info is None):
            raise Declined
        if self.status:
            self.statuses = memory.fetch(info).reshape(self.shape)

    def _call(self, *arguments: Any) -> int:
        self.status = function("batch")(*arguments)
        return min(self.status, 0)
