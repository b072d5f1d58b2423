"""NumPy's arrays. Passes over large ones run on all cores."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from ._interrupts import run_on_threads
from ._memory import LOWER, Array, Memory
from ._runtime import get_option

T = TypeVar("T")
Block = tuple[slice, slice]

_BLOCK = 1 << 17  # entries, which stay in a core's cache
_LEAST_SHARE = 4 * _BLOCK  # that pays for a thread
_TRANSPOSED_ROWS = 128
_LARGEST_MASK = 1024  # entries, which NumPy clears faster than the library can be called


def _for_blocks(
    work: Callable[[Block], T], a: Array, height: int = _BLOCK, size: int = _BLOCK
) -> list[T]:
    """Over a matrix that is best gone through column by column. The results are in no order."""
    rows, cols = a.shape
    height = min(height, rows)
    width = max(1, size // height)
    blocks = [
        (slice(i, i + height), slice(j, j + width))
        for j in range(0, cols, width)
        for i in range(0, rows, height)
    ]
    left, results, cancelled = iter(blocks), list[T](), ctypes.c_int()

    def share() -> None:
        with np.errstate(all="ignore"):
            for block in left:
                if not cancelled.value:
                    results.append(work(block))

    run_on_threads([share] * min(int(get_option("threads")), a.size // _LEAST_SHARE), cancelled)
    return results


def _is_small(a: Array) -> bool:
    return bool(a.size < 2 * _LEAST_SHARE)


def _is_row_major(a: Array) -> bool:
    return bool(abs(a.strides[0]) > abs(a.strides[1]))


@lru_cache
def _outside_triangle(rows: int, cols: int, kept: int) -> Array:
    return np.tri(cols, rows, -1, bool).T if kept == LOWER else np.tri(rows, cols, -1, bool)


class Host(Memory):
    def empty(self, rows: int, cols: int) -> Array:
        return np.empty((rows, cols), self.dtype, "F")

    def copy(self, source: Array, target: Array) -> None:
        if _is_small(target):
            target[...] = source
            return
        height = _TRANSPOSED_ROWS if _is_row_major(source) else _BLOCK
        _for_blocks(lambda b: np.copyto(target[b], source[b], "unsafe"), target, height)

    def is_usable(self, a: Array, writes: bool) -> bool:
        flags = a.flags
        return bool(a.dtype == self.dtype and flags.aligned and (flags.writeable or not writes))

    def is_finite(self, a: Array) -> bool:
        if a.ndim != 2 or _is_small(a):
            return bool(np.count_nonzero(np.isfinite(a)) == a.size)
        a = a.T if _is_row_major(a) else a
        # Threads take turns at the GIL between calls, so a sum goes first: it needs no temporary.
        return all(_for_blocks(lambda b: np.isfinite(a[b].sum()), a, size=16 * _BLOCK)) or all(
            _for_blocks(lambda b: np.isfinite(a[b]).all(), a)
        )

    def keep_triangle(self, a: Array, kept: int) -> None:
        if a.size <= _LARGEST_MASK:
            a[_outside_triangle(*a.shape, kept)] = 0
        else:
            super().keep_triangle(a, kept)

    def conjugate(self, a: Array) -> None:
        if self.is_complex and _is_small(a):
            np.conjugate(a, out=a)
        elif self.is_complex:
            _for_blocks(lambda b: np.conjugate(a[b], out=a[b]), a)

    def to_host(self, a: Array) -> np.ndarray[Any, Any]:
        return np.asarray(a)

    def give(self, result: Any) -> Any:
        return result

    def stack(self, results: list[Any]) -> Any:
        return np.stack(results)
