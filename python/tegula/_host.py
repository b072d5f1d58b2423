"""NumPy's arrays. Passes over large ones go to the library, which shares them among the cores."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ._library import call, function
from ._memory import LOWER, ONE_NORM, Array, Memory, leading_dimension

_SMALL = 1 << 17  # entries, which NumPy goes through as quickly
_LARGEST_MASK = 1024  # entries, which NumPy clears faster than the library can be called


@lru_cache
def _outside_triangle(rows: int, cols: int, kept: int) -> Array:
    return np.tri(cols, rows, -1, bool).T if kept == LOWER else np.tri(rows, cols, -1, bool)


class Host(Memory):
    def empty(self, rows: int, cols: int) -> Array:
        return np.empty((rows, cols), self.dtype, "F")

    def new(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        return np.empty(shape, dtype)

    def spread(self, a: Array, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        copy = np.empty(shape, dtype)
        copy[...] = a
        return copy

    def derived(self, a: Array, work: Callable[[Any, Any], Any]) -> Array:
        return np.ascontiguousarray(work(np, np.asarray(a, self.dtype)))

    def fetch(self, a: Array) -> np.ndarray[Any, Any]:
        return np.asarray(a)

    def _is_for_library(self, a: Array) -> bool:
        return bool(
            a.size > _SMALL
            and a.ndim == 2
            and self.is_usable(a, False)
            and (leading_dimension(a) or leading_dimension(a.T))
        )

    def copy(self, source: Array, target: Array) -> None:
        if self._is_for_library(source):
            super().copy(source, target)
        else:
            target[...] = source

    def is_usable(self, a: Array, writes: bool) -> bool:
        flags = a.flags
        return bool(a.dtype == self.dtype and flags.aligned and (flags.writeable or not writes))

    def is_finite(self, a: Array) -> bool:
        """A sum needs no temporary, and settles it unless it overflows."""
        if self._is_for_library(a):
            m = a if leading_dimension(a) else a.T
            (address, ld), parts, norm = self.at(m), 1 + self.is_complex, np.empty(1, self.real)
            lange = function("lange", "s" if self.real.char == "f" else "d")
            call(lange, ONE_NORM, parts * len(m), m.shape[1], address, parts * ld, norm.ctypes.data)
            if math.isfinite(norm[0]):
                return True
        return bool(np.count_nonzero(np.isfinite(a)) == a.size)

    def keep_triangle(self, a: Array, kept: int) -> None:
        if a.size <= _LARGEST_MASK:
            a[_outside_triangle(*a.shape, kept)] = 0
        else:
            super().keep_triangle(a, kept)

    def conjugate(self, a: Array) -> None:
        if self.is_complex:
            np.conjugate(a, out=a)

    def to_host(self, a: Array) -> np.ndarray[Any, Any]:
        return np.asarray(a)

    def give(self, result: Any) -> Any:
        return result

    def stack(self, results: list[Any]) -> Any:
        return np.stack(results)
