"""Square systems, inverses and determinants."""

from __future__ import annotations

import ctypes
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ._arguments import as_numpy, choose, each, require_finite, require_square, right_hand_sides
from ._conditioning import judge
from ._factors import as_matrix, cholesky_of_stack, diagonal_of, factor_stack, getrf
from ._library import estimate, structure_of
from ._memory import GENERAL, LOWER, NO_TRANS, TRANS, UPPER, Array, Memory, triangle
from ._stacks import ABSENT, CHECKED, Declined, Stack, flipped


class _Structure(NamedTuple):
    letter: str
    lower: bool | None = None  # unless the caller names the triangle
    band: int | None = None  # the diagonals on each side that count


_STRUCTURES = {
    **dict.fromkeys([None, "gen", "general", "banded"], _Structure("G")),
    **dict.fromkeys(["pos", "positive definite"], _Structure("P")),
    **dict.fromkeys(["sym", "symmetric"], _Structure("S")),
    **dict.fromkeys(["her", "hermitian"], _Structure("H")),
    "lower triangular": _Structure("T", True),
    "upper triangular": _Structure("T", False),
    "diagonal": _Structure("T", band=0),
    "tridiagonal": _Structure("G", band=1),
}

_LEAST_KEPT = 8192  # the order from which factors that must come back from a GPU take long


def _prepare(
    memory: Memory, a: Array, structure: _Structure, lower: bool, check_finite: bool
) -> tuple[Array, bool, tuple[int, int]]:
    """As Memory.either; and the library's first two arguments."""
    require_square(a)
    if check_finite and structure != _Structure("G"):  # the library would not see all entries
        require_finite(memory, a)
    m, turned = memory.either(a, structure.band is None, writes=False)
    if structure.band is not None:
        memory.keep_triangle(m[:, structure.band :], LOWER)
        memory.keep_triangle(m[structure.band :], UPPER)
    uplo = triangle(lower if structure.lower is None else structure.lower, turned)
    return m, turned, (ord(structure.letter), uplo)


def _run_checked(
    memory: Memory, name: str, result: Array, check_finite: bool, *arguments: Any
) -> None:
    report = structure_of("solve_report")()
    try:
        memory.call(name, *arguments, *memory.at(result), ctypes.byref(report))
    except LinAlgError as error:
        if vars(error)["info"] != result.shape[0] + 1:
            raise
        if check_finite:
            raise ValueError("array must not contain infs or NaNs") from None
        report.rcond = math.nan
        memory.call("laset", GENERAL, *result.shape, math.nan, math.nan, *memory.at(result))
    judge(memory, report.rcond)


def _is_better_kept(memory: Memory, a: Array) -> bool:
    """Whether factors that overwrite it would only have to come back from a GPU."""
    if not isinstance(a, np.ndarray) or len(a) < _LEAST_KEPT:
        return False
    rows, cols = a.shape
    return bool(estimate(b"solve", memory.prefix, rows, cols, 1, None).fits_gpus)


def _solve_stack(
    stack: Stack,
    structure: _Structure,
    lower: bool,
    transposed: bool,
    check_finite: bool,
    a: Array,
    b: Array,
) -> Array:
    """Only LU's kernel checks its answers, so it gets the whole matrices that the structure stands
    for. Read backwards a lower triangle is an upper one, for which LU is substitution."""
    n, (letter, own_lower, band) = stack.square(a), structure
    is_backward = own_lower is not None and own_lower != bool(transposed)
    if structure != _Structure("G") and not stack.shape:
        raise Declined
    if letter in "PSH":
        a = stack.mirrored(a, lower, letter != "S", check_finite)
    elif structure != _Structure("G"):
        below, above = (band, band) if band is not None else (n, 0) if own_lower else (0, n)
        a = stack.derived(a, lambda xp, x: xp.tril(xp.triu(x, -below), above), check_finite)
    if letter == "P":
        cholesky_of_stack(stack, a, True)
    axes = (-2, -1) if b is None else (-min(b.ndim, 2),)
    if is_backward:
        a = stack.derived(a, lambda xp, x: xp.flip(x, (-2, -1)))
        b = b if b is None else stack.derived(b, lambda xp, x: xp.flip(x, axes))
    sides, x, solution = (ABSENT, *stack.new(n, n)) if b is None else stack.sides(a, b)
    stack.run(b"getrf", CHECKED, flipped(stack.given(a), transposed), sides, x=solution)
    return stack.derived(x, lambda xp, x: xp.flip(x, axes)) if is_backward else x


def solve(
    a: Any,
    b: Any,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
) -> Any:
    """The x of a x = b, or with `transposed` of a^T x = b, for a square a.

    assume_a="pos" takes Cholesky, a triangle or a diagonal substitution, and all else LU. "pos",
    "sym" and "her" use only the triangle that `lower` names. The answer is checked against `a`, and
    mended if it must be; with `overwrite_a` that may be a LinAlgError instead. So is a singular
    `a`, and one that is nearly so warns.
    """
    structure = choose("assume_a", assume_a, _STRUCTURES)

    def routine(memory: Memory, own: bool, a: Array, b: Array) -> Array:
        a, b = as_matrix(a), b if b.ndim else b[None]
        m, turned, kind = _prepare(memory, a, structure, lower, check_finite)
        sides = right_hand_sides(a, b)
        if check_finite:
            require_finite(memory, sides)
        x = memory.columns(sides, own and overwrite_b)
        overwrites = own and overwrite_a and memory.is_usable(m, True)
        f = m if overwrites and not _is_better_kept(memory, m) else memory.workspace(*m.shape)
        flags = (*kind, TRANS if turned != bool(transposed) else NO_TRANS, 0)
        matrices = (*memory.at(m), *((None, 1) if f is None else memory.at(f)))
        _run_checked(memory, "solve", x, check_finite, *flags, *x.shape, *matrices)
        return x if b.ndim == 2 else x[:, 0]

    def at_once(stack: Stack, a: Array, b: Array) -> Array:
        return _solve_stack(stack, structure, lower, transposed, check_finite, a, b)

    variant, overwrites = ("solve", structure, not transposed), overwrite_a or overwrite_b
    return each(routine, False, a, b, at_once=at_once, may_overwrite=overwrites, variant=variant)


def inv(
    a: Any,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
) -> Any:
    """The inverse of a square matrix. The options, errors and warnings are those of solve."""
    structure = choose("assume_a", assume_a, _STRUCTURES)

    def routine(memory: Memory, own: bool, a: Array) -> Array:
        m, turned, kind = _prepare(memory, a, structure, lower, check_finite)
        x = m if own and overwrite_a and memory.is_usable(m, True) else memory.empty(*m.shape)
        _run_checked(memory, "invert", x, check_finite, *kind, 0, m.shape[0], *memory.at(m))
        return x.T if turned else x

    def at_once(stack: Stack, a: Array) -> Array:
        return _solve_stack(stack, structure, lower, False, check_finite, a, None)

    variant = ("inv", structure)
    return each(routine, False, a, at_once=at_once, may_overwrite=overwrite_a, variant=variant)


def _pivots(memory: Memory, a: Array, in_place: object) -> np.ndarray[Any, Any]:
    """Numbers in double precision whose product is the determinant."""
    n = require_square(a)
    m, _ = memory.either(a, in_place)
    rows, _ = getrf(memory, m)
    pivots = diagonal_of(memory, m).astype("D" if memory.is_complex else "d")
    if np.count_nonzero(rows != np.arange(1, n + 1)) % 2:
        pivots[0] = -pivots[0]
    return pivots


def _pivots_of_stack(stack: Stack, a: Array) -> np.ndarray[Any, Any]:
    """The same for each member. A singular one is no failure here."""
    n, memory = stack.square(a), stack.memory
    lu, rows = factor_stack(stack, a)
    if stack.statuses is not None:
        stack.statuses = np.where(stack.statuses > n, stack.statuses, 0)
    diagonals = memory.give(lu).diagonal(0, -2, -1)
    pivots = as_numpy(diagonals).astype("D" if memory.is_complex else "d")
    pivots[..., 0] *= (
        1 - np.count_nonzero(memory.fetch(rows) != np.arange(1, n + 1), axis=-1) % 2 * 2
    )
    return pivots


def _scaled(x: Any, exponents: Any) -> Any:
    parts = np.ascontiguousarray(x)[..., None].view("d")
    return np.ldexp(parts, np.expand_dims(exponents, -1)).view(x.dtype).reshape(x.shape)


def _product(factors: np.ndarray[Any, Any]) -> Any:
    """Along the last axis. Out of range only if it truly is: the exponents are added up apart."""
    exponent = np.zeros(factors.shape[:-1], np.int64)
    with np.errstate(all="ignore"):
        while factors.shape[-1] > 1:  # the products of so few fractions stay in range
            own = np.frexp(np.maximum(abs(factors.real), abs(factors.imag)))[1]
            starts = np.arange(0, factors.shape[-1], 512)
            factors = np.multiply.reduceat(_scaled(factors, -own), starts, axis=-1)
            exponent = exponent + own.sum(axis=-1)
        return _scaled(factors.prod(axis=-1), exponent)[()] + 0.0


def det(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    """The determinant, in double precision. slogdet has a wider range."""

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        return _product(_pivots(memory, a, own and overwrite_a))

    def at_once(stack: Stack, a: Array) -> Any:
        return _product(_pivots_of_stack(stack, a))

    return each(routine, check_finite, a, at_once=at_once, may_overwrite=True)


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def _sign_and_logarithm(memory: Memory, pivots: np.ndarray[Any, Any]) -> tuple[Any, Any]:
    sizes = abs(pivots)
    with np.errstate(all="ignore"):
        signs = np.where(sizes == 0, 0, pivots / sizes).prod(axis=-1) + 0.0
        return signs.astype(memory.dtype), np.log(sizes).sum(axis=-1).astype(memory.real)


def slogdet(a: Any) -> SlogdetResult:
    """The determinant as sign * exp(logabsdet), which is 0 and -inf for a singular matrix."""

    def routine(memory: Memory, own: bool, a: Array) -> tuple[Any, Any]:
        return _sign_and_logarithm(memory, _pivots(memory, a, False))

    def at_once(stack: Stack, a: Array) -> tuple[Any, Any]:
        return _sign_and_logarithm(stack.memory, _pivots_of_stack(stack, a))

    return SlogdetResult(*each(routine, False, a, at_once=at_once, may_overwrite=True))
