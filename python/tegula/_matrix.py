"""Matrices of the tile level."""

from __future__ import annotations

import contextlib
import ctypes
import math
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._arguments import precision_for, require_matrix, take
from ._library import call, function
from ._memory import MAX_NORM, Array, Memory

Scoped = contextlib.AbstractContextManager[ctypes.c_void_p]


def _make(name: str, memory: Memory, *arguments: int) -> ctypes.c_void_p:
    handle = ctypes.c_void_p()
    call(function(name), ctypes.byref(handle), ord(memory.prefix), *arguments)
    return handle


def _wrap(memory: Memory, a: Array, mb: int = 0) -> ctypes.c_void_p:
    return _make("matrix_wrap", memory, *a.shape, mb, 0, *memory.at(a))


@contextlib.contextmanager
def _destroying(handle: ctypes.c_void_p, *outliving: Any) -> Iterator[ctypes.c_void_p]:
    try:
        yield handle
    finally:
        status = function("matrix_destroy")(handle)
    call(lambda: status)


def wrapped(memory: Memory, a: Array, mb: int = 0) -> Scoped:
    """A column-major array as a tegula_matrix. It has the results at the end."""
    return _destroying(_wrap(memory, a, mb), a)


def created(memory: Memory, shape: tuple[int, int], mb: int) -> Scoped:
    """A tegula_matrix of its own. Tiles that only a GPU uses take no host memory."""
    return _destroying(_make("matrix_create", memory, *shape, mb, 0))


def _destroy(name: str, handle: ctypes.c_void_p, *outliving: Any) -> None:
    function(name)(handle)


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
        self._as_parameter_ = _wrap(memory, a)
        weakref.finalize(self, _destroy, "matrix_destroy", self._as_parameter_, a)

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
        self._as_parameter_ = ctypes.c_void_p()
        weakref.finalize(self, _destroy, "lu_destroy", self._as_parameter_)
