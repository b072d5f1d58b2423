"""Sparse factors, and solves with them."""

from __future__ import annotations

import ctypes
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._arguments import as_numpy, choose, dtype_of, precision_for, take
from ._library import Handle, call, call_long, function, structure_of
from ._matrix import wrapped
from ._pivoted import Inertia
from ._sparse_matrix import as_operator, copy_of_sparse, is_sparse, order_of

_SINGULAR = (1, 2)
_ORDERINGS = dict.fromkeys([None, "COLAMD", "NATURAL", "MMD_ATA", "MMD_AT_PLUS_A"])
_METHODS = {"C": "cholesky", "D": "ldl", "L": "lu"}
_BRIEF_SOLVE = 1 << 30  # the factors' entries for all sides, which take about a second on cores


class SingularError(LinAlgError, RuntimeError):
    """SciPy's splu raises a RuntimeError for a singular matrix."""


def _run(name: str, *arguments: Any, is_brief: bool = False) -> None:
    try:
        (call if is_brief else call_long)(function(name), *arguments)
    except LinAlgError as error:
        if vars(error)["info"] in _SINGULAR:
            raise SingularError(str(error)) from None
        raise


def as_columns(b: Any, n: int) -> Any:
    if b.ndim not in (1, 2) or b.shape[0] != n:
        raise ValueError(f"b has the shape {tuple(b.shape)}, but A has {n} rows")
    return b if b.ndim == 2 else b[:, None]


class Factors:
    """What splu returns. Threads may share it."""

    def __init__(self, a: Any, dtype: np.dtype[Any] | None = None) -> None:
        a = as_operator(a)
        self.shape = (order_of(a),) * 2
        self.dtype = precision_for(dtype_of(a)) if dtype is None else dtype
        self._handle, self._lock = Handle("factors"), threading.Lock()
        with copy_of_sparse(a, self.dtype) as matrix:
            _run("factors_create", self._handle.address, matrix)
            _run("factors_compute", self._handle, matrix)

    def refactor(self, A: Any) -> None:
        """Factors a matrix with the same pattern, which needs no new analysis."""
        a = as_operator(A)
        if dtype_of(a).kind == "c" and self.dtype.kind != "c":
            raise TypeError("A is complex, but the factors are real")
        with self._lock, copy_of_sparse(a, self.dtype) as matrix:
            _run("factors_compute", self._handle, matrix)

    def solve(self, rhs: Any, trans: str = "N") -> Any:
        """The x of A x = rhs; with "T" or "H" that of A's transpose or adjoint."""
        letter = choose("trans", trans, {"N": "N", "T": "T", "H": "C"})
        rhs = as_operator(rhs)
        if dtype_of(rhs).kind == "c" and self.dtype.kind != "c":
            return self.solve(rhs.real, trans) + 1j * self.solve(rhs.imag, trans)
        memory, (b,) = take(rhs, exactly=self.dtype)
        sides = memory.columns(as_columns(b, self.shape[0]), writes=False)
        x = memory.empty(*sides.shape)
        is_brief = self.nnz * sides.shape[1] < _BRIEF_SOLVE
        with self._lock, wrapped(memory, sides) as given, wrapped(memory, x) as solution:
            _run("factors_solve", self._handle, ord(letter), given, solution, is_brief=is_brief)
        return memory.give(x if b.ndim == 2 else x[:, 0])

    def inertia(self) -> Inertia:
        """The counts of a Hermitian matrix's positive, negative and zero eigenvalues."""
        counts = [ctypes.c_int64() for _ in range(3)]
        with self._lock:
            _run("factors_inertia", self._handle, *map(ctypes.byref, counts))
        return Inertia(*(count.value for count in counts))

    def slogdet(self) -> tuple[Any, float]:
        """The determinant's sign, and the logarithm of its modulus."""
        size, sign = np.zeros(1), np.zeros(1, complex)
        with self._lock:
            _run("factors_logdet", self._handle, size.ctypes.data, sign.ctypes.data)
        return complex(sign[0]) if self.dtype.kind == "c" else float(sign[0].real), float(size[0])

    def _report(self) -> Any:
        report = structure_of("factors_report")()
        with self._lock:
            call(function("factors_describe"), self._handle, ctypes.byref(report))
        return report

    @property
    def nnz(self) -> int:
        """The entries in the factors."""
        return int(self._report().entries)

    @property
    def method(self) -> str:
        """Which factors they are: "cholesky", "ldl" or "lu"."""
        return _METHODS[chr(self._report().method)]


def splu(
    A: Any,
    permc_spec: str | None = None,
    diag_pivot_thresh: float | None = None,
    relax: int | None = None,
    panel_size: int | None = None,
    options: dict[str, Any] | None = None,
) -> Factors:
    """A's factors, which are Cholesky's or L D L^H where A allows that.

    The other arguments tune SuperLU, and have no effect. The result has no L, U or permutations.
    """
    choose("permc_spec", permc_spec, _ORDERINGS)
    return Factors(A)


def factorized(A: Any) -> Callable[[Any], Any]:
    """A function that solves A x = b."""
    return Factors(A).solve


def spsolve(A: Any, b: Any, permc_spec: str | None = None, use_umfpack: bool = True) -> Any:
    """The x of A x = b, by factors. As in SciPy, a singular A gives a warning and NaN."""
    choose("permc_spec", permc_spec, _ORDERINGS)
    a, given = as_operator(A), as_operator(b)
    sides = given.toarray() if is_sparse(given) else given
    as_columns(sides, order_of(a))
    sides = sides[:, 0] if sides.ndim == 2 and sides.shape[1] == 1 else sides
    dtype = precision_for(dtype_of(a), dtype_of(sides))
    try:
        x = Factors(a, dtype).solve(sides)
    except SingularError as error:
        kind = getattr(sys.modules.get("scipy.sparse.linalg"), "MatrixRankWarning", UserWarning)
        warnings.warn(f"Matrix is exactly singular, or nearly so: {error}", kind, stacklevel=2)
        x = take(sides)[0].give(np.full(as_numpy(sides).shape, np.nan, dtype))
    return type(a if is_sparse(a) else given)(x) if is_sparse(given) and x.ndim == 2 else x
