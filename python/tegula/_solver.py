"""A tegula_solver for one call of tegula.sparse."""

from __future__ import annotations

import contextlib
import ctypes
import types
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._arguments import as_numpy, choose, dtype_of, precision_for, take
from ._direct import as_columns
from ._library import Handle, call, call_long, function, read_text
from ._matrix import wrapped
from ._memory import FROBENIUS_NORM, Array, Memory
from ._sparse_matrix import as_operator, copy_of_sparse, is_sparse, order_of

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


def _product(a: Any, vector: Any) -> Any:
    return a.matvec(vector) if hasattr(a, "matvec") else a @ vector


def shifted(a: Any, shift: float) -> Any:
    """A - shift I, as an operator."""
    a = as_operator(a)
    return types.SimpleNamespace(
        shape=a.shape, dtype=dtype_of(a), matvec=lambda x: _product(a, x) - shift * x
    )


class Callbacks(contextlib.ExitStack):
    """A call's functions on vectors, with their first exception, and all that must outlive it."""

    def __init__(self, memory: Memory, n: int) -> None:
        super().__init__()
        self.memory, self.n = memory, n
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

    def run(self, routine: Any, *arguments: Any) -> None:
        """A callback's exception comes before the library's."""
        try:
            call_long(routine, *arguments)
        finally:
            if self.errors:
                raise self.errors[0] from None


class _Solver(Callbacks):
    def __init__(self, memory: Memory, n: int) -> None:
        super().__init__(memory, n)
        self.handle = Handle("solver")

    def create(self, a: Any) -> None:
        handle = self.handle.address
        if is_sparse(a):
            call(
                function("solver_create"),
                handle,
                self.enter_context(copy_of_sparse(a, self.memory.dtype)),
                None,
            )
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
                self.run(function("solver_solve"), self.handle, sides, solution)
            except LinAlgError:
                if self.errors:
                    raise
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
    a, m = as_operator(a), m if m is None or isinstance(m, str) else as_operator(m)
    n = order_of(a)
    if isinstance(x0, str):
        choose("x0", x0, {"Mb": None})
        x0 = b if m is None or isinstance(m, str) else _product(m, as_operator(b))
    if not (rtol >= 0 and atol >= 0):
        raise ValueError("rtol and atol must not be negative")
    vectors = [as_operator(v) for v in (b, x0) if v is not None]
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


def solve(
    A: Any,
    b: Any,
    *,
    rtol: float | None = None,
    progress: Progress | None = None,
    return_info: bool = False,
) -> Any:
    """The x of A x = b, by factors or by iteration, whichever is expected to be quicker.

    An answer from factors is accurate to rounding. One from an iteration has
    |b - A x| <= rtol |b|, by default 1e-8, or 1e-5 in single precision. A failure raises
    LinAlgError. With `return_info` it also returns a dictionary that says what ran.
    """
    a, given = as_operator(A), as_operator(b)
    memory, (b,) = take(given, exactly=precision_for(dtype_of(a), dtype_of(given)))
    sides = memory.columns(as_columns(b, order_of(a)), writes=False)
    x = memory.empty(*sides.shape)
    memory.fill(x)
    with _Solver(memory, order_of(a)) as solver:
        solver.create(a)
        if rtol is not None:
            solver.set("tolerance", rtol)
        if progress:
            call(
                function("solver_set_progress"),
                solver.handle,
                solver.exported(_Progress, progress),
                None,
            )
        with wrapped(memory, sides) as known, wrapped(memory, x) as solution:
            solver.run(function("solver_solve"), solver.handle, known, solution)
        info: dict[str, Any] = {
            key: solver.get("used_" + key) for key in ("method", "preconditioner", "factors")
        }
        info |= {
            "iterations": int(solver.get("iterations")),
            "residual": float(solver.get("residual")),
        }
    result = memory.give(x if b.ndim == 2 else x[:, 0])
    return (result, info) if return_info else result
