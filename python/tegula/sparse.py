"""Sparse systems and modes, in the form of scipy.sparse.linalg. `solve` chooses its own method.

Each iteration returns (x, info) for A x = b. info is 0 if |b - A x| <= max(rtol |b|, atol), as
computed anew from x. It is the number of iterations if they ran out or stalled, and negative after
a breakdown; x is then the best that was found. info.reason says why in words. x0="Mb" starts from
M b.

A is a sparse array of SciPy's or CuPy's, a dense array or a LinearOperator. M is any of those and
approximates A's inverse; or it names one of ours: "jacobi", "block-jacobi", "ilu0", "ic0" or
"auto". progress(iteration, residual) hears of the estimate of |b - A x| / |b|.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._arguments import choose
from ._direct import factorized, splu, spsolve
from ._modes import eigsh, svds
from ._solver import Progress, iterate, shifted, solve
from ._sparse_matrix import order_of

__all__ = [
    "bicgstab",
    "cg",
    "eigsh",
    "factorized",
    "gmres",
    "idr",
    "minres",
    "solve",
    "splu",
    "spsolve",
    "svds",
]


def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    progress: Progress | None = None,
) -> tuple[Any, int]:
    """Conjugate gradients, for a Hermitian definite A. callback(x) follows each iteration."""
    return iterate({"method": "cg"}, A, b, x0, rtol, atol, maxiter, M, callback, progress)


def minres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    shift: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    show: bool = False,
    check: bool = False,
    progress: Progress | None = None,
) -> tuple[Any, int]:
    """MINRES, for a Hermitian A - shift I and a definite M. `show` and `check` have no effect."""
    a = shifted(A, shift) if shift else A
    return iterate({"method": "minres"}, a, b, x0, rtol, 0, maxiter, M, callback, progress)


def bicgstab(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    progress: Progress | None = None,
) -> tuple[Any, int]:
    """BiCGSTAB, for any square A. callback(x) follows each iteration."""
    return iterate({"method": "bicgstab"}, A, b, x0, rtol, atol, maxiter, M, callback, progress)


def idr(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    s: int = 4,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    progress: Progress | None = None,
) -> tuple[Any, int]:
    """IDR(s), for any square A. callback(x) follows each iteration, which has one product."""
    settings = {"method": "idr", "s": s}
    return iterate(settings, A, b, x0, rtol, atol, maxiter, M, callback, progress)


def gmres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    callback_type: str | None = None,
    progress: Progress | None = None,
) -> tuple[Any, int]:
    """GMRES, restarted after `restart` iterations, or 20. `maxiter` and info count cycles.

    With callback_type="x", callback(x) follows each cycle. With "pr_norm", callback(residual)
    follows each iteration; "legacy", the default, also makes those two count iterations.
    """
    kinds = {None: "legacy", "legacy": "legacy", "pr_norm": "pr_norm", "x": "x"}
    kind = choose("callback_type", callback_type, kinds)
    n = max(1, order_of(A))
    restart = min(20 if restart is None else restart, n)
    maxiter = 10 * n if maxiter is None else maxiter
    cycle = 1 if callback and kind == "legacy" else restart

    def hear(iteration: int, residual: float) -> None:
        if progress:
            progress(iteration, residual)
        if callback and kind != "x":
            callback(residual)

    settings = {"method": "gmres", "restart": restart}
    of_x, listener = callback if kind == "x" else None, hear if callback or progress else None
    return iterate(settings, A, b, x0, rtol, atol, maxiter, M, of_x, listener, cycle)
