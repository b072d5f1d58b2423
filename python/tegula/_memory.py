"""A call's arrays in one precision and one kind of memory, as the C library needs them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _library

Array = Any
"""NumPy's, or a DeviceArray."""

LOWER, UPPER, GENERAL = b"LUG"
NO_TRANS, TRANS, CONJ_TRANS = b"NTC"
LEFT, UNIT, NON_UNIT = b"LUN"
MAX_NORM, ONE_NORM, FROBENIUS_NORM = b"MOF"

PREFIXES = {"f": "s", "d": "d", "F": "c", "D": "z"}


def triangle(lower: object, transposed: bool = False) -> int:
    return LOWER if bool(lower) != transposed else UPPER


def leading_dimension(a: Array) -> int:
    """Of a matrix that is column-major, and otherwise 0."""
    rows, cols = a.shape
    down, across = a.strides
    size = a.itemsize
    if not rows or not cols:
        return max(int(rows), 1)
    if down != size and rows > 1:
        return 0
    if cols == 1:
        return int(rows)
    return int(across // size) if across >= rows * size and not across % size else 0


def _extent(a: Array) -> tuple[int, int]:
    reaches = [(length - 1) * stride for length, stride in zip(a.shape, a.strides, strict=True)]
    first = a.ctypes.data + sum(r for r in reaches if r < 0)
    return first, first + sum(map(abs, reaches)) + a.itemsize


def may_overlap(a: Array, b: Array) -> bool:
    if isinstance(a, np.ndarray):
        return np.may_share_memory(a, b)
    (a_start, a_end), (b_start, b_end) = _extent(a), _extent(b)
    return a_start < b_end and b_start < a_end


class Memory(ABC):
    """Where the arrays lie. Vectors of pivots and values are always NumPy's."""

    brief: float = 1 << 22  # steps of work on a stack, which are over before Ctrl-C would be missed
    most_alone = 64 * 64  # entries of one matrix that the batched kernels may take

    def __init__(self, dtype: np.dtype[Any], is_large: bool) -> None:
        self.dtype = dtype
        self.real = np.dtype(dtype.char.lower())
        self.is_complex = dtype.kind == "c"
        self.epsilon = float(np.finfo(dtype).eps)
        self.prefix = PREFIXES[dtype.char]
        self.run: Callable[..., None] = _library.call_long if is_large else _library.call
        self.run_briefly: Callable[..., None] = _library.call

    @abstractmethod
    def empty(self, rows: int, cols: int) -> Array:
        """A column-major matrix."""

    @abstractmethod
    def new(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        """An array in C order."""

    @abstractmethod
    def spread(self, a: Array, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        """Such an array, with a's entries broadcast."""

    @abstractmethod
    def fetch(self, a: Array) -> np.ndarray[Any, Any]:
        """Any array as NumPy's."""

    @abstractmethod
    def derived(self, a: Array, work: Callable[[Any, Any], Any]) -> Array:
        """What work(library, a) gives, by the functions that NumPy shares with its kin."""

    def workspace(self, rows: int, cols: int) -> Array | None:
        """Such a matrix, or None if the library had better use its own memory."""
        return None

    def copy(self, source: Array, target: Array) -> None:
        """To a column-major matrix, from one of any order, or from one of NumPy's."""
        if leading_dimension(source):
            self.call("lacpy", GENERAL, *target.shape, *self.at(source), *self.at(target))
        else:
            self.call("geadd", TRANS, *target.shape, 1, *self.at(source.T), 0, *self.at(target))

    @abstractmethod
    def is_usable(self, a: Array, writes: bool) -> bool:
        """Whether the library can work on it in place, its order aside."""

    @abstractmethod
    def is_finite(self, a: Array) -> bool: ...

    @abstractmethod
    def conjugate(self, a: Array) -> None:
        """In place, if it is complex."""

    @abstractmethod
    def to_host(self, a: Array) -> np.ndarray[Any, Any]: ...

    @abstractmethod
    def give(self, result: Any) -> Any:
        """One of ours or of NumPy's, as the kind of array that the caller has."""

    @abstractmethod
    def stack(self, results: list[Any]) -> Any:
        """Of that kind."""

    def call(self, name: str, *arguments: Any) -> None:
        """A routine of the array level. One pass is too short to need a thread for Ctrl-C."""
        run = self.run_briefly if name in ("geadd", "lacpy", "lange", "laset") else self.run
        run(_library.function(name, self.prefix), *arguments)

    @staticmethod
    def at(a: Array) -> tuple[int, int]:
        """A column-major matrix as the library's two arguments."""
        return a.ctypes.data, leading_dimension(a)

    def columns(self, a: Array, in_place: object = True, writes: bool = True) -> Array:
        """The matrix in column-major order: itself if that is allowed and will do, or a copy."""
        if in_place and self.is_usable(a, writes) and leading_dimension(a):
            return a
        copy = self.empty(*a.shape)
        self.copy(a, copy)
        return copy

    def either(self, a: Array, in_place: object = True, writes: bool = True) -> tuple[Array, bool]:
        """The same for it or its transpose, whichever is nearer; and whether it is the latter."""
        transposed = abs(a.strides[0]) > abs(a.strides[1]) and min(a.shape) > 1
        return self.columns(a.T if transposed else a, in_place, writes), transposed

    def fill(self, a: Array, diagonal: float = 0, part: int = GENERAL) -> None:
        """With zeros beside the diagonal."""
        self.call("laset", part, *a.shape, 0, diagonal, *self.at(a))

    def keep_triangle(self, a: Array, kept: int) -> None:
        if min(a.shape):
            self.fill(a[:, 1:] if kept == LOWER else a[1:], part=triangle(kept == UPPER))

    def norm(self, a: Array, which: int) -> float:
        """Of a column-major matrix."""
        result = np.empty(1, self.real)
        self.call("lange", which, *a.shape, *self.at(a), result.ctypes.data)
        return float(result[0])

    def product(self, a: Array, b: Array) -> Array:
        """a @ b in C order."""
        (left, flip_left), (right, flip_right) = (self.either(x.T, writes=False) for x in (b, a))
        c = self.empty(b.shape[1], a.shape[0])
        flips = (TRANS if flip else NO_TRANS for flip in (flip_left, flip_right))
        operands = (*self.at(left), *self.at(right))
        self.call("gemm", *flips, *c.shape, a.shape[1], 1, *operands, 0, *self.at(c))
        return c.T
