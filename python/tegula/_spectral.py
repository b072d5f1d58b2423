"""Hermitian eigenproblems and the SVD."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arguments import choose, each, require_matrix, require_square
from ._factors import cholesky_of_stack
from ._memory import Array, Memory, triangle
from ._stacks import ABSENT, UPPER, Declined, Operand, Stack, flipped


def _subset(n: int, by_index: Any, by_value: Any) -> tuple[int, float, float, int, int]:
    """As heevx's arguments."""
    if by_index is not None and by_value is not None:
        raise ValueError("give either subset_by_index or subset_by_value")
    if by_index is not None:
        low, high = map(int, by_index)
        if not 0 <= low <= high < n:
            raise ValueError(
                f"subset_by_index is [{low}, {high}], but must ascend within [0, {n - 1}]"
            )
        return ord("I"), 0, 0, low + 1, high + 1
    above, up_to = map(float, by_value)
    if not above < up_to:
        raise ValueError(f"subset_by_value is [{above}, {up_to}], but must ascend")
    return ord("V"), above, up_to, 1, n


def _eigh_stack(stack: Stack, a: Operand, eigvals_only: bool) -> tuple[Array, Array]:
    w, values = stack.new(a[1], None, stack.memory.real)
    v, vectors = (None, ABSENT) if eigvals_only else stack.new(a[1], a[1])
    stack.run(b"heevd", 0, a, x=vectors, column=values)
    return w, v


def _eigh_of_pairs(
    stack: Stack, a: Array, b: Array, lower: bool, type: int, eigvals_only: bool
) -> tuple[Array, Array]:
    """With b = L L^H, the standard problem is that of L^-1 a L^-H, or of L^H a L."""
    if b.shape[-2:] != a.shape[-2:]:
        raise Declined
    factor = cholesky_of_stack(stack, b, lower)
    adjoint, standard = flipped(factor, True, True), stack.given(a)
    routine, left = (b"trsm", factor) if type == 1 else (b"gemm", adjoint)
    for _ in range(2):
        standard = stack.step(routine, 0, left, flipped(standard, True, True))[1]
    w, v = _eigh_stack(stack, standard, eigvals_only)
    if stack.statuses is not None:
        raise Declined
    if eigvals_only:
        return w, v
    if type == 3:
        return w, stack.step(b"gemm", 0, factor, stack.given(v))[0]
    return w, stack.step(b"trsm", UPPER, adjoint, stack.given(v))[0]


def eigh(
    a: Any,
    b: Any = None,
    *,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Sequence[int] | None = None,
    subset_by_value: Sequence[float] | None = None,
    driver: str | None = None,
) -> Any:
    """The ascending eigenvalues w, and the eigenvectors v as columns, of a Hermitian a.

    With a positive definite b it solves a v = w b v, a b v = w v or b a v = w v, as `type` is 1,
    2 or 3. subset_by_index=[i, j] counts from 0 and includes j; subset_by_value=[x, y] is (x, y].
    The method is divide and conquer, so `driver` may only be "evd", "evx", "gvd" or "gvx".
    """
    is_partial = subset_by_index is not None or subset_by_value is not None
    family = "ev" if b is None else "gv"
    choose(
        "driver", driver, dict.fromkeys([None, family + "x"] + [family + "d"] * (not is_partial))
    )
    choose("type", type, dict.fromkeys([1] if b is None else [1, 2, 3]))
    job = ord("N" if eigvals_only else "V")

    def routine(memory: Memory, own: bool, a: Array, b: Array = None) -> Any:
        n = require_square(a)
        if b is not None and b.shape != a.shape:
            raise ValueError(f"b has the shape {b.shape}, but a has {a.shape}")
        subset = _subset(n, subset_by_index, subset_by_value) if is_partial and n else None
        m, transposed = memory.either(a, own and overwrite_a)
        name, first, operands = "heev", [job], [*memory.at(m)]
        if b is not None:
            b = memory.columns(b.T if transposed else b, own and overwrite_b)
            name, first, operands = "hegv", [type, job], [*operands, *memory.at(b)]
        uplo, w, v = triangle(lower, transposed), np.empty(n, memory.real), m
        if subset:
            kind, *bounds = subset
            v = memory.empty(n, 0 if eigvals_only else subset[4] - subset[3] + 1)
            found = np.zeros(1, np.int64)
            outputs = (found.ctypes.data, w.ctypes.data, *memory.at(v))
            memory.call(name + "x", *first, kind, uplo, n, *operands, *bounds, *outputs)
            w, v = w[: int(found[0])], v[:, : int(found[0])]
        else:
            memory.call(name + "d", *first, uplo, n, *operands, w.ctypes.data)
        if eigvals_only:
            return w
        if transposed:
            memory.conjugate(v)
        return w, v

    def at_once(stack: Stack, a: Array, b: Array = None) -> Any:
        n = stack.square(a)
        if (b is not None or is_partial) and not stack.shape:
            raise Declined
        if b is None:
            w, v = _eigh_stack(stack, flipped(stack.given(a), not lower, not lower), eigvals_only)
        else:
            w, v = _eigh_of_pairs(
                stack, stack.mirrored(a, lower, True, check_finite), b, lower, type, eigvals_only
            )
        if is_partial:
            low, high = _subset(n, subset_by_index, subset_by_value)[3:]
            index = (*[slice(None)] * len(stack.shape), slice(low - 1, high))
            w, v = w[index], v if v is None else v[(slice(None), *index)]
        return w if eigvals_only else (w, v)

    given = (a,) if b is None else (a, b)
    return each(
        routine,
        check_finite,
        *given,
        at_once=at_once if subset_by_value is None else None,
        may_overwrite=overwrite_a,
        variant=("eigh", job, not lower) if b is None and not is_partial else None,
    )


def eigvalsh(
    a: Any,
    b: Any = None,
    *,
    lower: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: Sequence[int] | None = None,
    subset_by_value: Sequence[float] | None = None,
    driver: str | None = None,
) -> Any:
    """The eigenvalues alone, as eigh gives them."""
    return eigh(
        a,
        b,
        lower=lower,
        eigvals_only=True,
        overwrite_a=overwrite_a,
        overwrite_b=overwrite_b,
        type=type,
        check_finite=check_finite,
        subset_by_index=subset_by_index,
        subset_by_value=subset_by_value,
        driver=driver,
    )


def gesdd(memory: Memory, a: Array, job: str, in_place: object) -> Any:
    """(u, s, vh), or for the job "N" only s."""
    require_matrix(a)
    m, transposed = memory.either(a, in_place)
    rows, cols = m.shape
    s = np.empty(min(rows, cols), memory.real)
    u = memory.empty(rows, {"A": rows, "S": len(s), "N": 0}[job])
    vh = memory.empty({"A": cols, "S": len(s), "N": 0}[job], cols)
    if len(s):
        outputs = (s.ctypes.data, *memory.at(u), *memory.at(vh))
        memory.call("gesdd", ord(job), rows, cols, *memory.at(m), *outputs)
    else:
        memory.fill(u, 1)
        memory.fill(vh, 1)
    return s if job == "N" else (vh.T, s, u.T) if transposed else (u, s, vh)


def gesdd_stack(stack: Stack, a: Array, job: str) -> Any:
    rows, cols = a.shape[-2:]
    k = min(rows, cols)
    s, values = stack.new(k, None, stack.memory.real)
    u, left = (None, ABSENT) if job == "N" else stack.new(rows, rows if job == "A" else k)
    vh, right = (None, ABSENT) if job == "N" else stack.new(cols if job == "A" else k, cols)
    stack.run(b"gesdd", 0, stack.given(a), x=left, vt=right, column=values)
    return s if job == "N" else (u, s, vh)


def _decompose(a: Any, job: str, overwrite_a: bool, check_finite: bool) -> Any:
    def at_once(stack: Stack, a: Array) -> Any:
        return gesdd_stack(stack, a, job)

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        return gesdd(memory, a, job, own and overwrite_a)

    variant = ("svd", job)
    return each(
        routine, check_finite, a, at_once=at_once, may_overwrite=overwrite_a, variant=variant
    )


def svd(
    a: Any,
    full_matrices: bool = True,
    compute_uv: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    """(u, s, vh) with a = u diag(s) vh and s descending, or without `compute_uv` only s.

    Without `full_matrices`, u has min(m, n) columns and vh as many rows. The method is divide and
    conquer, so `lapack_driver` may only be "gesdd".
    """
    choose("lapack_driver", lapack_driver, {"gesdd": None})
    job = "N" if not compute_uv else "A" if full_matrices else "S"
    return _decompose(a, job, overwrite_a, check_finite)


def svdvals(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    """The singular values, descending."""
    return _decompose(a, "N", overwrite_a, check_finite)
