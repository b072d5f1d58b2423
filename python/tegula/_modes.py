"""A few eigenpairs or singular triplets."""

from __future__ import annotations

import operator
import types
from typing import Any

import numpy as np

from ._arguments import as_numpy, choose, dtype_of, precision_for, take
from ._library import call_long, function
from ._matrix import wrapped
from ._solver import Callbacks
from ._sparse_matrix import as_operator, copy_of_sparse, is_sparse, order_of, sample_of
from ._spectral import eigh, svd

_WHICH = {"LM": "M", "SM": "N", "LA": "H", "SA": "L", "BE": "both"}
_FEW_ROWS = 1000  # of an operator, up to which it is quickest to form its matrix


def _is_operator(a: Any) -> bool:
    return hasattr(a, "matvec") and not is_sparse(a)


def _matrix_of(a: Any, dtype: np.dtype[Any]) -> Any:
    if is_sparse(a):
        return a.toarray()
    if not _is_operator(a):
        return a
    return np.stack([np.ravel(a.matvec(e)) for e in np.eye(a.shape[1], dtype=dtype)], 1)


def _by_library(a: Any, m: Any, k: int, letter: str, shift: float, tol: float, dtype: Any) -> Any:
    memory, n = take(np.empty(0), exactly=dtype)[0], a.shape[0]
    w, v = np.empty(k), memory.empty(n, k)
    with Callbacks(memory, n) as own:
        results = (w.ctypes.data, own.enter_context(wrapped(memory, v)))
        if _is_operator(a):
            name, given = "operator_modes", [own.product_with(a), None, None]
        else:
            pair = [x if x is None else own.enter_context(copy_of_sparse(x, dtype)) for x in (a, m)]
            name, given = "sparse_modes", pair
        own.run(function(name), *given, ord(letter), shift, tol, *results)
    return w.astype(memory.real), v


def _by_whole_spectrum(a: Any, m: Any, k: int, which: str, sigma: float | None, dtype: Any) -> Any:
    pair = [x if x is None else as_numpy(_matrix_of(x, dtype)).astype(dtype) for x in (a, m)]
    w, v = eigh(*pair)
    with np.errstate(divide="ignore"):
        theta = w if sigma is None else 1 / (w - sigma)
    ranks = {"LM": -abs(theta), "SM": abs(theta), "LA": -theta, "SA": theta, "BE": theta}[which]
    order = np.argsort(ranks, kind="stable")
    kept = np.sort(
        np.r_[order[: k // 2], order[len(w) - k + k // 2 :]] if which == "BE" else order[:k]
    )
    return w[kept], v[:, kept]


def _count(k: Any, most: int) -> int:
    if not isinstance(k, (int, np.integer)) or not 0 < k <= most:
        raise ValueError(
            f"k must be a whole number greater than 0 and at most {most}, but is {k!r}"
        )
    return operator.index(k)


def eigsh(
    A: Any,
    k: int = 6,
    M: Any = None,
    sigma: float | None = None,
    which: str = "LM",
    v0: Any = None,
    ncv: int | None = None,
    maxiter: int | None = None,
    tol: float = 0,
    return_eigenvectors: bool = True,
    Minv: Any = None,
    OPinv: Any = None,
    mode: str = "normal",
    rng: Any = None,
) -> Any:
    """k eigenpairs of A x = w M x, for a Hermitian A and a positive semidefinite M. w ascends.

    `which` is "LM" or "SM" for the largest or the smallest in modulus, "LA" or "SA" for the highest
    or the lowest, or "BE" for half from each end. With `sigma` it applies to 1 / (w - sigma), so
    "LM" gives the nearest. The library chooses its own shifts, so "SA" and "SM" are just as quick.

    v0, ncv, maxiter, Minv, OPinv and rng have no effect.
    """
    a, m = as_operator(A), M if M is None else as_operator(M)
    n, letter = order_of(a), choose("which", which, _WHICH)
    k = _count(k, n)
    if m is not None and tuple(m.shape) != (n, n):
        raise ValueError(f"wrong M dimensions {tuple(m.shape)}, should be {(n, n)}")
    if choose("mode", mode, {"normal": False, "buckling": True, "cayley": True}):
        raise NotImplementedError(f"Tegula's eigsh lacks the mode {mode!r}")
    dtype = precision_for(*(dtype_of(x) for x in (a, m) if x is not None))
    has_operator = _is_operator(a) or _is_operator(m)
    is_unusual = (sigma is not None and which != "LM") or (has_operator and m is not None)
    if not (is_sparse(a) or _is_operator(a)) or (
        n <= _FEW_ROWS and (has_operator or is_unusual or which == "BE")
    ):
        w, v = _by_whole_spectrum(a, m, k, which, sigma, dtype)
    elif is_unusual:
        raise NotImplementedError(
            f"beyond order {_FEW_ROWS}, Tegula's eigsh takes sigma only with which='LM', "
            "and M only for matrices"
        )
    elif which == "BE":
        ends = [
            _by_library(a, m, count, end, 0, tol, dtype)
            for count, end in ((k // 2, "L"), (k - k // 2, "H"))
        ]
        w, v = (np.concatenate(parts, -1) for parts in zip(*ends, strict=True))
    else:
        w, v = _by_library(a, m, k, letter if sigma is None else "N", sigma or 0, tol, dtype)
    give = take(sample_of(a), exactly=dtype)[0].give
    return (give(w), give(v)) if return_eigenvectors else give(w)


def _triplets_of_sparse(a: Any, k: int, letter: str, tol: float, dtype: Any) -> Any:
    memory = take(np.empty(0), exactly=dtype)[0]
    s, u, v = np.empty(k), memory.empty(a.shape[0], k), memory.empty(a.shape[1], k)
    with (
        copy_of_sparse(a, dtype) as matrix,
        wrapped(memory, u) as left,
        wrapped(memory, v) as right,
    ):
        call_long(function("sparse_triplets"), matrix, ord(letter), tol, s.ctypes.data, left, right)
    return u, s.astype(memory.real), v.conj().T


def _triplets_of_operator(a: Any, k: int, letter: str, tol: float, dtype: Any) -> Any:
    is_wide, n = a.shape[0] < a.shape[1], min(a.shape)
    there, back = (a.rmatvec, a.matvec) if is_wide else (a.matvec, a.rmatvec)
    gram = types.SimpleNamespace(shape=(n, n), matvec=lambda x: back(there(x)))
    basis = _by_library(gram, None, k, letter, 0, tol, dtype)[1]
    u, s, vh = svd(np.stack([np.ravel(there(x)) for x in basis.T], 1).astype(dtype), False)
    vh = vh @ basis.conj().T
    return (vh.conj().T, s, u.conj().T) if is_wide else (u, s, vh)


def svds(
    A: Any,
    k: int = 6,
    ncv: int | None = None,
    tol: float = 0,
    which: str = "LM",
    v0: Any = None,
    maxiter: int | None = None,
    return_singular_vectors: bool | str = True,
    solver: str = "arpack",
    rng: Any = None,
    options: Any = None,
    *,
    random_state: Any = None,
) -> Any:
    """(u, s, vh) for the k largest singular values, or with which="SM" the smallest. s ascends.

    They come from A^H A, so those below sqrt(eps) of the largest have few correct digits. ncv, v0,
    maxiter, solver and the random state have no effect.
    """
    a = as_operator(A)
    if len(a.shape) != 2:
        raise ValueError(f"expected a matrix, but A has the shape {tuple(a.shape)}")
    k, letter = _count(k, min(a.shape)), choose("which", which, {"LM": "H", "SM": "L"})
    if not 0 <= tol < np.inf:
        raise ValueError("`tol` must be a non-negative floating point value.")
    sides = {True: (1, 1), False: None, "u": (1, 0), "vh": (0, 1)}
    wanted = choose("return_singular_vectors", return_singular_vectors, sides)
    dtype = precision_for(dtype_of(a))
    if is_sparse(a) or _is_operator(a):
        u, s, vh = (_triplets_of_sparse if is_sparse(a) else _triplets_of_operator)(
            a, k, letter, min(tol**2, 0.5), dtype
        )
    else:
        u, s, vh = svd(as_numpy(a), False)
        kept = slice(k) if which == "LM" else slice(-k, None)
        u, s, vh = u[:, kept], s[kept], vh[kept]
    give = take(sample_of(a), exactly=dtype)[0].give
    u, s, vh = (give(x.copy()) for x in (u[:, ::-1], s[::-1], vh[::-1]))
    return (u if wanted[0] else None, s, vh if wanted[1] else None) if wanted else s
