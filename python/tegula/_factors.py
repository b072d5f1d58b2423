"""Cholesky and LU factors, and the solves with them.

The library sees a C-ordered matrix as its transpose. For a Hermitian one that is its conjugate,
given by the other triangle.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._arguments import as_numpy, choose, each, require_matrix, require_square, right_hand_sides
from ._conditioning import warn
from ._matrix import Matrix, Pivots, to_factor
from ._memory import LEFT, NO_TRANS, NON_UNIT, TRANS, UNIT, Array, Memory, triangle
from ._sequence import TRANSPOSITIONS, Sequence
from ._stacks import (
    CLEAR_REST,
    COPY_REST,
    FACTORED,
    INT,
    TRANSPOSED,
    UPPER,
    Declined,
    Operand,
    Stack,
    flipped,
)
from ._stacks import UNIT as UNIT_DIAGONAL


def as_matrix(a: Array) -> Array:
    """SciPy takes a number, or a vector of one, for a 1 x 1 matrix."""
    return a if a.ndim > 1 else a[None] if a.ndim else a[None, None]


def diagonal_of(memory: Memory, a: Array) -> np.ndarray[Any, Any]:
    """Of a square, column-major matrix."""
    if isinstance(a, np.ndarray):
        return a.diagonal()
    diagonal = np.empty(a.shape[0], memory.dtype)
    address, ld = memory.at(a)
    memory.call("lacpy", ord("G"), 1, len(diagonal), address, ld + 1, diagonal.ctypes.data, 1)
    return diagonal


def getrf(memory: Memory, a: Array) -> tuple[np.ndarray[Any, Any], int]:
    """In place. Gives LAPACK's pivots and info."""
    pivots = np.empty(min(a.shape), np.int32)
    try:
        memory.call("getrf", *a.shape, *memory.at(a), pivots.ctypes.data)
    except LinAlgError as error:
        return pivots, vars(error)["info"]
    return pivots, 0


def _potrf(memory: Memory, a: Array, lower: object, in_place: object, clean: bool) -> Array:
    n = require_square(a := as_matrix(a))
    m, transposed = memory.either(a, in_place)
    memory.call("potrf", triangle(lower, transposed), n, *memory.at(m))
    if clean:
        memory.keep_triangle(m, triangle(lower, transposed))
    return m.T if transposed else m


def _cholesky(a: Any, lower: bool, overwrite_a: bool, check_finite: bool, clean: bool) -> Any:
    def at_once(stack: Stack, a: Array) -> Array:
        c, factor = stack.new(stack.square(a), stack.square(a))
        given, rest = flipped(stack.given(a), not lower), CLEAR_REST if clean else COPY_REST
        stack.run(b"potrf", rest, given, f=flipped(factor, not lower))
        return c

    def routine(memory: Memory, own: bool, a: Array) -> Array:
        return _potrf(memory, a, lower, own and overwrite_a, clean)

    variant = ("cholesky", not lower, clean)
    return each(
        routine, check_finite, a, at_once=at_once, may_overwrite=overwrite_a, variant=variant
    )


def cholesky_of_stack(stack: Stack, a: Array, lower: object) -> Operand:
    """L, as a step on the way. No member may fail."""
    c, factor = stack.new(stack.square(a), stack.square(a))
    stack.run(b"potrf", CLEAR_REST, flipped(stack.given(a), not lower, not lower), f=factor)
    stack.copies.append(c)
    if stack.statuses is not None:
        raise Declined
    return factor


def factor_stack(stack: Stack, a: Array) -> tuple[Array, Array]:
    """L and U, and LAPACK's pivots."""
    lu, factors = stack.new(*a.shape[-2:])
    pivots, column = stack.new(min(a.shape[-2:]), None, INT)
    stack.run(b"getrf", 0, stack.given(a), f=factors, column=column)
    return lu, pivots


def _solve_kept(method: Any, factor: Matrix, b: Any, check_finite: bool) -> Any:
    """With a factor that stays where it is."""
    if isinstance(b, Matrix):
        x = b.copy()
        with Sequence() as sequence:
            method(sequence, x)
        return x

    def routine(memory: Memory, own: bool, b: Array) -> Array:
        x = Matrix(memory.give(right_hand_sides(factor, b)), dtype=factor.dtype)
        with Sequence() as sequence:
            method(sequence, x)
        return x.to_array()[:, 0] if b.ndim == 1 else x.to_array()

    return each(routine, check_finite, b)


def _for_each_matrix(given: np.ndarray[Any, Any], own_axes: int, *arrays: Any) -> Iterator[Any]:
    """An argument that may be stacked like the arrays, in the order in which `each` takes those."""
    if given.ndim <= own_axes:
        return itertools.repeat(given)
    stack = np.broadcast_shapes(*(np.shape(a)[:-2] for a in arrays))
    whole = np.broadcast_to(given, stack + given.shape[given.ndim - own_axes :])
    return (whole[index] for index in np.ndindex(stack))


def cholesky(
    a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    """The factor U of a positive definite a = U^H U, or with `lower` the L of a = L L^H.

    Only that triangle of `a` is used. Raises LinAlgError if it is not positive definite.
    """
    return _cholesky(a, lower, overwrite_a, check_finite, True)


def cho_factor(
    a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Any, bool]:
    """The pair (c, lower) for cho_solve: as cholesky, but c's other triangle is that of `a`.

    A Matrix gives a Matrix, which stays on the GPU.
    """
    if isinstance(a, Matrix):
        with Sequence() as sequence:
            return sequence.cho_factor(to_factor(a, check_finite, overwrite_a), lower)
    return _cholesky(a, lower, overwrite_a, check_finite, False), lower


def cho_solve(
    c_and_lower: tuple[Any, bool], b: Any, overwrite_b: bool = False, check_finite: bool = True
) -> Any:
    """The x of a x = b, given what cho_factor made of a."""
    c, lower = c_and_lower
    if isinstance(c, Matrix):
        return _solve_kept(lambda s, x: s.cho_solve(c_and_lower, x), c, b, check_finite)
    lowers = _for_each_matrix(as_numpy(lower), 0, c, b)

    def routine(memory: Memory, own: bool, c: Array, b: Array) -> Array:
        n, lower = require_square(c, "c"), next(lowers, False)
        x = memory.columns(right_hand_sides(c, b), own and overwrite_b)
        m, transposed = memory.either(c, writes=False)
        if transposed:
            memory.conjugate(x)
        memory.call(
            "potrs", triangle(lower, transposed), n, x.shape[1], *memory.at(m), *memory.at(x)
        )
        if transposed:
            memory.conjugate(x)
        return x if b.ndim == 2 else x[:, 0]

    def at_once(stack: Stack, c: Array, b: Array) -> Array:
        if np.ndim(as_numpy(lower)):
            raise Declined
        sides, x, solution = stack.sides(c, b)
        stack.run(
            b"potrf", FACTORED, flipped(stack.given(c), not lower, not lower), sides, x=solution
        )
        return x

    return each(routine, check_finite, c, b, at_once=at_once, may_overwrite=overwrite_b)


def lu_factor(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> tuple[Any, Any]:
    """The pair (lu, piv) for lu_solve: L and U in one matrix, and row i's exchange with piv[i].

    Warns if `a` is singular. A Matrix gives a Matrix, which stays on the GPU, and opaque pivots;
    it raises LinAlgError instead.
    """
    if isinstance(a, Matrix):
        with Sequence() as sequence:
            return sequence.lu_factor(to_factor(a, check_finite, overwrite_a))

    def routine(memory: Memory, own: bool, a: Array) -> tuple[Array, Array]:
        require_matrix(a)
        lu = memory.columns(a, own and overwrite_a)
        pivots, info = getrf(memory, lu)
        if info:
            warn(f"Diagonal number {info} is exactly zero. Singular matrix.")
        return lu, pivots - 1

    def at_once(stack: Stack, a: Array) -> tuple[Array, Array]:
        lu, pivots = factor_stack(stack, a)
        return lu, stack.memory.give(pivots) - 1

    lu, pivots = each(routine, check_finite, a, at_once=at_once, may_overwrite=overwrite_a)
    return lu, pivots


def lu_solve(
    lu_and_piv: tuple[Any, Any],
    b: Any,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """The x of a x = b, a^T x = b or a^H x = b as `trans` is 0, 1 or 2, given lu_factor's pair."""
    lu, piv = lu_and_piv
    flag = choose("trans", trans, TRANSPOSITIONS)
    if isinstance(piv, Pivots):
        return _solve_kept(lambda s, x: s.lu_solve(lu_and_piv, x, trans), lu, b, check_finite)
    piv = as_numpy(piv)
    if piv.size and piv.dtype.kind not in "iu":
        raise ValueError(f"piv has the type {piv.dtype}, but must hold integers")
    rows = _for_each_matrix(piv, 1, lu, b)

    def routine(memory: Memory, own: bool, lu: Array, b: Array) -> Array:
        n = require_square(lu, "lu")
        x = memory.columns(right_hand_sides(lu, b), own and overwrite_b)
        pivots = np.add(next(rows, np.arange(n)), 1, dtype=np.int32, casting="unsafe")
        if pivots.shape != (n,):
            raise ValueError(f"piv has the shape {piv.shape}, but lu has {n} rows")
        lu = memory.columns(lu, writes=False)
        memory.call("getrs", flag, n, x.shape[1], *memory.at(lu), pivots.ctypes.data, *memory.at(x))
        return x if b.ndim == 2 else x[:, 0]

    def at_once(stack: Stack, lu: Array, b: Array) -> Array:
        sides, x, solution = stack.sides(lu, b)
        if (
            piv.shape[-1:] != lu.shape[-1:]
            or np.broadcast_shapes(piv.shape[:-1], stack.shape) != stack.shape
        ):
            raise Declined
        pivots = np.add(piv, 1, dtype=INT, casting="unsafe")
        factors = flipped(stack.given(lu), False, flag not in (NO_TRANS, TRANS))
        options = FACTORED | (0 if flag == NO_TRANS else TRANSPOSED)
        stack.run(b"getrf", options, factors, sides, x=solution, column=stack.given(pivots, 1, INT))
        if stack.statuses is not None:  # `routine` can take the pivots only in their order
            raise Declined
        return x

    return each(routine, check_finite, lu, b, at_once=at_once, may_overwrite=overwrite_b)


def solve_triangular(
    a: Any,
    b: Any,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """The x of a x = b, a^T x = b or a^H x = b as `trans` is 0, 1 or 2, for a triangular a.

    Raises LinAlgError if its diagonal has a zero.
    """
    flag = choose("trans", trans, TRANSPOSITIONS)

    def routine(memory: Memory, own: bool, a: Array, b: Array) -> Array:
        require_square(a)
        sides = right_hand_sides(a, b)
        m, transposed = memory.either(a, writes=False)
        if not unit_diagonal and b.size and np.count_nonzero(d := diagonal_of(memory, m)) < len(d):
            raise LinAlgError(f"singular matrix: diagonal entry {np.argmin(abs(d))} is zero")
        x = memory.columns(sides, own and overwrite_b)
        conjugates = transposed and flag not in (NO_TRANS, TRANS)
        if conjugates:
            memory.conjugate(x)
        turned = flag if not transposed else TRANS if flag == NO_TRANS else NO_TRANS
        flags = (LEFT, triangle(lower, transposed), turned, UNIT if unit_diagonal else NON_UNIT)
        memory.call("trsm", *flags, *x.shape, 1, *memory.at(m), *memory.at(x))
        if conjugates:
            memory.conjugate(x)
        return x if b.ndim == 2 else x[:, 0]

    def at_once(stack: Stack, a: Array, b: Array) -> Array:
        sides, x, solution = stack.sides(a, b)
        given = flipped(stack.given(a), flag != NO_TRANS, flag not in (NO_TRANS, TRANS))
        options = (0 if bool(lower) == (flag == NO_TRANS) else UPPER) | UNIT_DIAGONAL * bool(
            unit_diagonal
        )
        stack.run(b"trsm", options, given, sides, x=solution)
        return x

    variant = ("solve_triangular", flag, not lower, not unit_diagonal)
    return each(
        routine, check_finite, a, b, at_once=at_once, may_overwrite=overwrite_b, variant=variant
    )
