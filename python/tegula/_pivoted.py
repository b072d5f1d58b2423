"""Factors with their permutation: L D L^H and its inertia, and P L U."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ._arguments import as_numpy, each, require_matrix, require_square
from ._dlpack import library_of
from ._factors import as_matrix, diagonal_of, factor_stack, getrf
from ._memory import GENERAL, Array, Memory, triangle
from ._stacks import Stack


def _sytrf(memory: Memory, a: Array, uplo: int, hermitian: object) -> np.ndarray[Any, Any]:
    """In place. A zero pivot is no failure here."""
    n, name = a.shape[0], "hetrf_rook" if hermitian and memory.is_complex else "sytrf_rook"
    pivots = np.empty(n, np.int32)
    try:
        memory.call(name, uplo, n, *memory.at(a), pivots.ctypes.data)
    except LinAlgError as error:
        if vars(error)["info"] > n:
            raise
    return pivots


def _order_after(swaps: np.ndarray[Any, Any], rows: int) -> np.ndarray[Any, Any]:
    """The row that each place has, after row k has changed places with swaps[..., k] in turn."""
    if swaps.ndim == 1:
        places = list(range(rows))
        for k, other in enumerate(swaps.tolist()):
            places[k], places[other] = places[other], places[k]
        return np.array(places, int)
    order = np.tile(np.arange(rows), (*swaps.shape[:-1], 1))
    members = np.indices(swaps.shape[:-1], sparse=True)
    for k in range(swaps.shape[-1]):
        own, others = order[..., k].copy(), (*members, swaps[..., k])
        order[..., k] = order[others]
        order[others] = own
    return order


def _set_diagonal(memory: Memory, a: Array, values: np.ndarray[Any, Any]) -> None:
    (address, ld), row = memory.at(a), np.ascontiguousarray(values, memory.dtype)
    memory.call("lacpy", GENERAL, 1, len(row), row.ctypes.data, 1, address, ld + 1)


def ldl(
    A: Any,
    lower: bool = True,
    hermitian: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
) -> Any:
    """(lu, d, perm) with A = lu d lu^H, or if it is not `hermitian` with lu^T.

    Only the triangle that `lower` names is used. d has 1 x 1 and 2 x 2 blocks, and lu[perm] is
    such a triangle, with a unit diagonal and no entry beyond about 3.
    """

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        n, uplo = require_square(a := as_matrix(a)), triangle(lower)
        m, e = memory.columns(a, own and overwrite_a), np.empty(n, memory.dtype)
        if hermitian and diagonal_of(memory, m).imag.any():
            text = "the diagonal's imaginary parts are ignored, unless hermitian is False"
            warnings.warn(text, getattr(np, "exceptions", np).ComplexWarning, stacklevel=4)
        pivots = _sytrf(memory, m, uplo, hermitian)
        memory.call("syconv", uplo, ord("C"), n, *memory.at(m), pivots.ctypes.data, e.ctypes.data)
        d, beside = memory.empty(n, n), e[:-1] if lower else e[1:]
        memory.fill(d)
        _set_diagonal(memory, d, diagonal_of(memory, m))
        _set_diagonal(memory, d[1:] if lower else d[:, 1:], beside)
        _set_diagonal(memory, d[:, 1:] if lower else d[1:], beside.conj() if hermitian else beside)
        memory.fill(m, 1, triangle(not lower))
        swaps = abs(pivots) - 1
        perm = (
            _order_after(swaps, n) if lower else n - 1 - _order_after(n - 1 - swaps[::-1], n)[::-1]
        )
        return memory.give(m)[memory.give(np.argsort(perm))], d, perm

    return each(routine, check_finite, A)


class Inertia(NamedTuple):
    positive: Any
    negative: Any
    zero: Any


def inertia(
    a: Any, lower: bool = True, overwrite_a: bool = False, check_finite: bool = True
) -> Inertia:
    """The counts of a Hermitian matrix's positive, negative and zero eigenvalues.

    Only the triangle that `lower` names is used. An eigenvalue counts as zero where rounding could
    decide its sign; one that is small only because the matrix is badly scaled does not.
    """

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        n, (m, transposed) = require_square(a), memory.either(a, own and overwrite_a)
        uplo, counts = triangle(lower, transposed), np.zeros((3, 1), np.int64)
        pivots, places = _sytrf(memory, m, uplo, True), (count.ctypes.data for count in counts)
        memory.call("heinertia", uplo, n, *memory.at(m), pivots.ctypes.data, *places)
        return tuple(counts[:, 0].tolist())

    return Inertia(*each(routine, check_finite, a))


def lu(
    a: Any,
    permute_l: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    p_indices: bool = False,
) -> Any:
    """(p, l, u) with a = p l u, where l is lower triangular with a unit diagonal, and u upper.

    With `p_indices`, p is such that a = l[p] u. With `permute_l` the result is (p l, u).
    """

    def apart(memory: Memory, factors: Array, pivots: np.ndarray[Any, Any]) -> Any:
        both, rows, k = memory.give(factors), factors.shape[-2], pivots.shape[-1]
        library, left = library_of(both) or np, both[..., :k]
        lower = library.tril(left, -1) + library.tril(library.triu(library.ones_like(left)))
        upper = library.triu(both[..., :k, :])
        p = np.argsort(_order_after(pivots - 1, rows), axis=-1)
        if permute_l:
            places = (*np.indices(p.shape, sparse=True)[:-1], p)
            return lower[tuple(map(memory.give, places))], upper
        if not k:  # as in SciPy
            p = p[..., :0]
        if p_indices:
            return p.astype(np.int32), lower, upper
        is_one = memory.give(p[..., None]) == memory.give(np.arange(p.shape[-1]))
        return is_one * memory.give(np.ones(1, memory.real)), lower, upper

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        require_matrix(a)
        m = memory.columns(a, own and overwrite_a)
        return apart(memory, m, getrf(memory, m)[0])

    def at_once(stack: Stack, a: Array) -> Any:
        factors, pivots = factor_stack(stack, a)
        if stack.statuses is not None:  # a singular member is no failure here
            stack.statuses = np.where(stack.statuses > min(a.shape[-2:]), stack.statuses, 0)
            pivots = np.clip(as_numpy(stack.memory.give(pivots)), 1, a.shape[-2])
        return apart(stack.memory, factors, as_numpy(stack.memory.give(pivots)))

    return each(routine, check_finite, a, at_once=at_once, may_overwrite=overwrite_a)
