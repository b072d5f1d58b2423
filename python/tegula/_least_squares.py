"""QR, least squares and the pseudo-inverse."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ._arguments import choose, each, require_matrix, right_hand_sides
from ._library import function
from ._matrix import wrapped
from ._memory import Array, Memory, triangle
from ._spectral import gesdd, gesdd_stack
from ._stacks import ABSENT, CLEAR_REST, Declined, Stack, flipped

_MODES = {mode: mode for mode in ("full", "r", "economic", "raw")} | {"qr": "full"}


def qr(
    a: Any,
    overwrite_a: bool = False,
    lwork: int | None = None,
    mode: str = "full",
    pivoting: bool = False,
    check_finite: bool = True,
) -> Any:
    """(q, r) with a = q r, where q has orthonormal columns and r is upper triangular.

    `mode` is "full"; "economic", for min(m, n) columns; "r", which gives (r,); or "raw", which
    gives ((reflectors, tau), r). With `pivoting` the longest column comes next, so that r's
    diagonal never grows, and the result ends with the p of a[:, p] = q r. `lwork` changes nothing.
    """
    mode = choose("mode", mode, _MODES)

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        tau = np.empty(min(require_matrix(a)), memory.dtype)
        if pivoting:
            m, order = memory.columns(a, own and overwrite_a), np.zeros(a.shape[1], np.int32)
            memory.call("geqp3", *m.shape, *memory.at(m), order.ctypes.data, tau.ctypes.data)
            return *unpacked(memory, m, False, tau), order - 1
        m, transposed = memory.either(a, own and overwrite_a)  # QR of a is LQ of its transpose
        memory.call("gelqf" if transposed else "geqrf", *m.shape, *memory.at(m), tau.ctypes.data)
        return unpacked(memory, m, transposed, tau)

    def unpacked(memory: Memory, m: Array, transposed: bool, tau: Array) -> Any:
        def turned(x: Array) -> Array:
            return x.T if transposed else x

        rows, k, at_tau = turned(m).shape[0], len(tau), tau.ctypes.data
        r = m if mode == "r" else turned(turned(m)[: rows if mode == "full" else k])
        r = memory.columns(r, mode == "r")
        memory.keep_triangle(r, triangle(False, transposed))
        if mode == "r":
            return (turned(r),)
        if mode == "raw":
            return (turned(m), tau.conj() if transposed else tau), turned(r)
        q = turned(turned(m)[:, :k])
        if mode == "full" and k < rows:
            reflectors, q = q, memory.empty(rows, rows)
            memory.copy(reflectors, turned(turned(q)[:, :k]))
        memory.call("unglq" if transposed else "ungqr", *q.shape, k, *memory.at(q), at_tau)
        return turned(q), turned(r)

    def at_once(stack: Stack, a: Array) -> Any:
        rows, cols = a.shape[-2:]
        k = min(rows, cols) if mode in ("economic", "raw") else rows
        if mode == "raw":
            (v, reflectors), (tau, scalars) = stack.new(rows, cols), stack.new(k, None)
            stack.run(b"geqrf", 0, stack.given(a), f=reflectors, column=scalars)
            return (v, tau), stack.derived(v, lambda library, x: library.triu(x[..., :k, :]))
        r, upper = stack.new(k, cols)
        q, columns = (None, ABSENT) if mode == "r" else stack.new(rows, k)
        stack.run(b"geqrf", CLEAR_REST, stack.given(a), f=upper, x=columns)
        return (r,) if mode == "r" else (q, r)

    if pivoting:
        return each(routine, check_finite, a)
    return each(
        routine,
        check_finite,
        a,
        at_once=at_once,
        may_overwrite=overwrite_a,
        variant=("qr", mode),
    )


def _is_extreme(sizes: np.ndarray[Any, Any]) -> Any:
    """Whether products and quotients of such numbers may leave the range."""
    most = np.finfo(sizes.dtype).max ** 0.25
    return ~((sizes == 0) | ((1 / most < sizes) & (sizes < most)))


class _Inverted:
    """A stack's SVD. Each pseudo-inverse is `scaled` times the adjoint of `u`."""

    def __init__(self, stack: Stack, a: Array, absolute: float, relative: float) -> None:
        if not stack.shape:
            raise Declined
        memory = stack.memory
        u, self.s, vh = gesdd_stack(stack, a, "S")
        if stack.statuses is not None:
            raise Declined
        s = memory.fetch(self.s)
        with np.errstate(all="ignore"):
            cut, noise = absolute + relative * s[..., :1], 4 * memory.epsilon * s[..., :1]
            self.rank = np.count_nonzero(s > cut, axis=-1)
            # Where rounding decides the rank, a member is to have the one that it has alone.
            self.in_doubt = (abs(s - cut) < noise).any(axis=-1) | _is_extreme(s[..., 0])
            self.in_doubt |= (_is_extreme(s) & (s > cut)).any(axis=-1)
            scales = np.where((s > cut) & ~self.in_doubt[..., None], 1 / s, 0)
        diagonal = (scales[..., None] * np.eye(s.shape[-1], dtype=s.dtype)).astype(memory.dtype)
        v = flipped(stack.given(vh), True, True)
        _, self.scaled = stack.step(b"gemm", 0, v, stack.given(diagonal, 2, memory.dtype))
        self.u = stack.given(u)
        stack.copies.append(u)


def _lstsq_stack(stack: Stack, a: Array, b: Array, rcond: float) -> Any:
    memory, (rows, cols), sides = stack.memory, a.shape[-2:], stack.given(b)
    if sides[1] != rows or not 0 <= rcond < 1:
        raise Declined
    inverse = _Inverted(stack, a, 0, rcond)
    _, along_u = stack.step(b"gemm", 0, flipped(inverse.u, True, True), sides)
    x, _ = stack.step(b"gemm", 0, inverse.scaled, along_u, b.ndim > 1)
    given = memory.fetch(b).astype(memory.dtype).reshape(*b.shape[:-2], rows, -1)
    residues = np.empty((*stack.shape, 0), memory.real)
    with np.errstate(all="ignore"):
        in_doubt = inverse.in_doubt | _is_extreme(abs(given).max(axis=-2)).any(axis=-1)
        if rows > cols:
            rest = given - memory.fetch(stack.step(b"gemm", 0, inverse.u, along_u)[0])
            squares = (abs(rest) ** 2).sum(axis=-2)
            squares[inverse.rank < cols] = np.nan
            residues = squares if b.ndim > 1 else squares[..., 0]
    stack.statuses = in_doubt if in_doubt.any() else None
    return x, residues, inverse.rank, inverse.s


def lstsq(
    a: Any,
    b: Any,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
) -> Any:
    """(x, residues, rank, s) for the shortest x that minimizes |b - a x|.

    Singular values s up to `cond` times the largest count as zero; the default is eps. `residues`
    has each column's squared residual, or NaN if `a` lacks full rank; it is empty unless `a` is
    tall. `lapack_driver` is "gelsd", for the SVD, or "gelsy", for pivoted QR, which is quicker but
    gives no residues and no s.
    """
    by_qr = choose("lapack_driver", lapack_driver, {None: False, "gelsd": False, "gelsy": True})

    def routine(memory: Memory, own: bool, a: Array, b: Array) -> Any:
        rows, cols = require_matrix(a)
        sides = right_hand_sides(a, b)
        rcond = memory.epsilon if cond is None else cond
        x = memory.empty(max(rows, cols), sides.shape[1])
        s = np.empty(min(rows, cols), memory.real)
        memory.copy(sides, x[:rows])
        memory.fill(x[rows:])
        found = np.zeros(1, np.int64)
        if len(s):
            m = memory.columns(a, own and overwrite_a)
            order = np.zeros(cols if by_qr else 0, np.int32)
            operands = (
                x.shape[1],
                *memory.at(m),
                *memory.at(x),
                (order if by_qr else s).ctypes.data,
            )
            memory.call(lapack_driver or "gelsd", rows, cols, *operands, rcond, found.ctypes.data)
        rank = found[0]
        below = memory.to_host(x[cols:])
        parts = (below.real, below.imag) if memory.is_complex else (below,)
        squares = sum(np.einsum("ij,ij->j", p, p, dtype="d") for p in parts).astype(memory.real)
        x = memory.columns(x[:cols], rows <= cols)
        residues = np.empty(0, memory.real)
        if rows > cols and not by_qr:
            squares = squares if rank == cols else np.full(x.shape[1], np.nan, memory.real)
            residues = squares if b.ndim == 2 else squares[0]
        return x if b.ndim == 2 else x[:, 0], residues, int(rank), None if by_qr else s

    def at_once(stack: Stack, a: Array, b: Array) -> Any:
        return _lstsq_stack(stack, a, b, stack.memory.epsilon if cond is None else cond)

    return each(routine, check_finite, a, b, at_once=None if by_qr else at_once)


def pinv(
    a: Any,
    *,
    atol: float | None = None,
    rtol: float | None = None,
    return_rank: bool = False,
    check_finite: bool = True,
) -> Any:
    """The pseudo-inverse, and with `return_rank` the rank too.

    Singular values up to atol + rtol times the largest count as zero. The defaults are 0 and
    max(m, n) eps.
    """
    if not ((atol or 0) >= 0 and (rtol or 0) >= 0):
        raise ValueError("atol and rtol must not be negative")

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        u, s, vh = gesdd(memory, a, "S", False)
        relative = max(a.shape) * memory.epsilon if rtol is None else rtol
        rank = int(np.count_nonzero(s > (atol or 0) + (s[0] if len(s) else math.nan) * relative))
        u, scales = u[:, :rank], (1 / s[:rank]).astype(memory.dtype)
        if isinstance(u, np.ndarray) and u.size < 1 << 20:
            u *= scales
        else:
            u = memory.columns(u)
            with wrapped(memory, scales[:, None]) as diagonal, wrapped(memory, u) as matrix:
                memory.run(function("scale_columns"), None, diagonal, matrix)
        result = memory.product(u, vh[:rank]).T
        memory.conjugate(result)
        return (result, rank) if return_rank else result

    def at_once(stack: Stack, a: Array) -> Any:
        relative = max(a.shape[-2:]) * stack.memory.epsilon if rtol is None else rtol
        inverse = _Inverted(stack, a, atol or 0, relative)
        result, _ = stack.step(b"gemm", 0, inverse.scaled, flipped(inverse.u, True, True))
        stack.statuses = inverse.in_doubt if inverse.in_doubt.any() else None
        return (result, inverse.rank) if return_rank else result

    return each(routine, check_finite, a, at_once=at_once)
