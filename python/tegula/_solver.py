"""A tegula_solver for one call of tegula.sparse."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._arguments import as_numpy, choose, dtype_of, precision_for, take
from ._dlpack import DeviceArray, library_of
from ._library import Handle, call, call_long, function, read_text
from ._matrix import wrapped
from ._memory import FROBENIUS_NORM, Array, Memory

Progress = Callable[[int, float], object]

_pointer = ctypes.c_void_p
_Operator = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int64, _pointer, _pointer, _pointer)
_Progress = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int64, ctypes.c_double, _pointer)
_Observer = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int64, _pointer, _pointer)

_BREAKDOWN = -10  # SciPy's


class Info(int):
    """SciPy's `info`, with the library's `reason` for it."""

    reason: str

    def __new__(cls, value: int, reason: str = "") -> Info:
        info = super().__new__(cls, value)
        info.reason = reason
        return info

    def __repr__(self) -> str:
        return f"{int(self)} ({self.reason})" if self else "0"

    __str__ = int.__repr__


def _as_operator(a: Any) -> Any:
    return a if hasattr(a, "tocsr") or hasattr(a, "matvec") or library_of(a) else as_numpy(a)


def order_of(a: Any) -> int:
    shape = tuple(np.shape(a))
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"expected a square matrix, but A has the shape {shape}")
    return int(shape[0])


def _product(a: Any, vector: Any) -> Any:
    return a.matvec(vector) if hasattr(a, "matvec") else a @ vector


def _addressable(x: Any) -> Array:
    return DeviceArray.of(x.copy(), False) if library_of(x) else np.ascontiguousarray(x)


class _Solver(contextlib.ExitStack):
    """With all that must outlive it, and the first exception of a callback."""

    def __init__(self, memory: Memory, n: int) -> None:
        super().__init__()
        self.memory, self.n = memory, n
        self.handle = Handle("solver")
        self.functions: list[Any] = []
        self.errors: list[BaseException] = []

    def exported(self, signature: Any, work: Callable[..., object]) -> Any:
        def guarded(*arguments: Any) -> int:
            try:
                if not self.errors:
                    work(*arguments[:-1])
            except BaseException as error:
                self.errors.append(error)
            return len(self.errors)

        self.functions.append(signature(guarded))
        return self.functions[-1]

    def vector_at(self, address: int) -> np.ndarray[Any, Any]:
        dtype = self.memory.dtype
        entries = (ctypes.c_char * (self.n * dtype.itemsize)).from_address(address)
        return np.frombuffer(memoryview(entries), dtype)

    def product_with(self, a: Any) -> Any:
        def multiply(n: int, x: int, y: int) -> None:
            vector = self.memory.give(self.vector_at(x).copy())
            np.copyto(self.vector_at(y), as_numpy(_product(a, vector)).reshape(n))

        return self.exported(_Operator, multiply)

    def copy_of_sparse(self, a: Any) -> Handle:
        csr = a.tocsr()
        index = np.promote_types(np.promote_types(csr.indptr.dtype, csr.indices.dtype), np.int32)
        starts, cols = (
            _addressable(x.astype(index, copy=False)) for x in (csr.indptr, csr.indices)
        )
        values = _addressable(csr.data.astype(self.memory.dtype, copy=False))
        used = int(csr.indptr[-1]) if starts.size == self.n + 1 else -1
        if not 0 <= used <= min(cols.size, values.size):
            raise ValueError("A's indptr does not fit its shape, its indices or its data")
        handle = self.enter_context(Handle("sparse"))
        sizes = (ord(self.memory.prefix), self.n, self.n, index.itemsize)
        arrays = (x.ctypes.data for x in (starts, cols, values))
        call(function("sparse_from_csr"), handle.address, *sizes, *arrays)
        return handle

    def create(self, a: Any) -> None:
        handle = self.handle.address
        if hasattr(a, "tocsr"):
            call(function("solver_create"), handle, self.copy_of_sparse(a), None)
        elif hasattr(a, "matvec"):
            sizes, functions = (ord(self.memory.prefix), self.n), (self.product_with(a), None, None)
            call(function("solver_create_operator"), handle, *sizes, *functions, None)
        else:
            memory, (dense,) = take(a, exactly=self.memory.dtype)
            matrix = self.enter_context(wrapped(memory, memory.columns(dense, writes=False)))
            call(function("solver_create_dense"), handle, matrix, None)
        self.enter_context(self.handle)

    def set(self, key: str, value: object) -> None:
        call(function("solver_set"), self.handle, key.encode(), str(value).encode())

    def get(self, key: str) -> str:
        return read_text(function("solver_get"), self.handle, key.encode())

    def solve(self, b: Array, x: Array, cycle: int) -> Info:
        with wrapped(self.memory, b) as sides, wrapped(self.memory, x) as solution:
            try:
                call_long(function("solver_solve"), self.handle, sides, solution)
            except ValueError as error:
                if self.errors:
                    raise self.errors[0] from None
                if not isinstance(error, LinAlgError):
                    raise
        if self.errors:
            raise self.errors[0]
        reason, iterations = self.get("reason"), int(self.get("iterations"))
        if reason.startswith(("iteration limit", "stagnation", "divergence")):
            return Info(max(1, -(-iterations // cycle)), reason)
        return Info(0 if reason.startswith("converged") else _BREAKDOWN, reason)


def _as_column(name: str, v: Array, n: int) -> Array:
    if v.shape not in ((n,), (n, 1)):
        raise ValueError(f"{name} has the shape {v.shape}, but A has {n} rows")
    return v if v.ndim == 2 else v[:, None]


def iterate(
    settings: dict[str, Any],
    a: Any,
    b: Any,
    x0: Any,
    rtol: float,
    atol: float,
    maxiter: int | None,
    m: Any,
    callback: Callable[[Any], object] | None,
    progress: Progress | None,
    cycle: int = 1,
) -> tuple[Any, int]:
    """`maxiter` and the info count cycles of so many iterations."""
    a, m = _as_operator(a), m if m is None or isinstance(m, str) else _as_operator(m)
    n = order_of(a)
    if isinstance(x0, str):
        choose("x0", x0, {"Mb": None})
        x0 = b if m is None or isinstance(m, str) else _product(m, _as_operator(b))
    if not (rtol >= 0 and atol >= 0):
        raise ValueError("rtol and atol must not be negative")
    vectors = [_as_operator(v) for v in (b, x0) if v is not None]
    dtypes = [dtype_of(x) for x in (a, m, *vectors) if getattr(x, "dtype", None) is not None]
    memory, (b, *guess) = take(*vectors, exactly=precision_for(*dtypes))
    b, x = memory.columns(_as_column("b", b, n), writes=False), memory.empty(n, 1)
    if guess:
        memory.copy(_as_column("x0", guess[0], n), x)
    else:
        memory.fill(x)
    tolerance = max(rtol, atol / (memory.norm(b, FROBENIUS_NORM) or 1))
    with _Solver(memory, n) as solver:
        solver.create(a)
        for key, value in (settings | {"tolerance": tolerance, "preconditioner": "none"}).items():
            solver.set(key, value)
        if maxiter is not None:
            solver.set("max_iterations", int(maxiter) * cycle)
        if isinstance(m, str):
            solver.set("preconditioner", m)
        elif m is not None:
            if tuple(m.shape) != (n, n):
                raise ValueError(f"M has the shape {m.shape}, but A has {a.shape}")
            functions = (solver.product_with(m), None, None)
            call(function("solver_set_preconditioner"), solver.handle, *functions)
        if progress:
            hear = solver.exported(_Progress, progress)
            call(function("solver_set_progress"), solver.handle, hear, None)
        if callback:
            see = solver.exported(
                _Observer, lambda n, at: callback(memory.give(solver.vector_at(at).copy()))
            )
            call(function("solver_set_observer"), solver.handle, see, None)
        info = solver.solve(b, x, cycle)
    return memory.give(x[:, 0]), info
