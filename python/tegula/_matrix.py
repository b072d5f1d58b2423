"""Matrices of the tile level."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np

from ._arguments import precision_for, require_matrix, take
from ._library import Handle, call, function
from ._memory import MAX_NORM, Array, Memory


def wrapped(memory: Memory, a: Array) -> Handle:
    """A column-major array as a tegula_matrix. It has the results once that is destroyed."""
    handle = Handle("matrix", a)
    call(function("matrix_wrap"), handle.address, ord(memory.prefix), *a.shape, 0, 0, *memory.at(a))
    return handle


class Matrix:
    """A copy of a matrix whose tiles stay on the GPU between calls.

    A Sequence works on it in place, and cho_factor, cho_solve, lu_factor and lu_solve leave it
    where it is. Other functions take it as an array. `dtype` sets its precision.
    """

    def __init__(self, a: Any, dtype: Any = None) -> None:
        memory, (a,) = take(a, exactly=None if dtype is None else precision_for(np.dtype(dtype)))
        require_matrix(a)
        self._adopt(memory, memory.columns(a, in_place=False))

    def _adopt(self, memory: Memory, a: Array) -> None:
        self._memory, self._shape = memory, a.shape
        self._as_parameter_ = wrapped(memory, a)

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape[0], self._shape[1]

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._memory.dtype

    def _copy_to(self, a: Array) -> Array:
        self._memory.run(function("copy_to_array"), None, self, *self._memory.at(a))
        return a

    def to_array(self) -> Any:
        """A copy of its entries, after the calls so far, as the kind of array that it came from."""
        return self._memory.give(self._copy_to(self._memory.empty(*self.shape)))

    def copy(self) -> Matrix:
        """Another Matrix with its entries."""
        copy = object.__new__(Matrix)
        copy._adopt(self._memory, self._memory.empty(*self.shape))
        self._memory.run(function("lacpy"), None, ord("G"), self, copy)
        return copy

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        if copy is False:
            raise ValueError("a Matrix's entries can only be had as a copy")
        return np.asarray(self._copy_to(np.empty(self.shape, self.dtype, "F")), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix, (self.to_array(),)

    def __repr__(self) -> str:
        return f"<tegula.Matrix, {self.shape[0]} x {self.shape[1]}, {self.dtype}>"


def to_factor(a: Matrix, check_finite: bool, overwrite: bool) -> Matrix:
    """The Matrix that a factorization may overwrite."""
    largest = ctypes.c_double()
    if check_finite:
        a._memory.run(function("lange"), None, MAX_NORM, a, ctypes.byref(largest))
    if not math.isfinite(largest.value):
        raise ValueError("array must not contain infs or NaNs")
    return a if overwrite else a.copy()


class Pivots:
    """The row exchanges of a Matrix's LU factorization, which only lu_solve reads."""

    def __init__(self) -> None:
        self._as_parameter_ = Handle("lu")
