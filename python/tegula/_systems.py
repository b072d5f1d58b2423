"""Square systems, inverses and determinants."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ._arguments import choose, each, require_finite, require_square, right_hand_sides
from ._conditioning import judge
from ._factors import as_matrix, diagonal_of, getrf
from ._large_systems import gains_from_tiles, solved_on_tiles
from ._memory import CONJ_TRANS, FROBENIUS_NORM, ONE_NORM, TRANS, Array, Memory, triangle

_STRUCTURES = {
    None: "gen",
    "gen": "gen",
    "general": "gen",
    "pos": "pos",
    "positive definite": "pos",
    "sym": "sym",
    "symmetric": "sym",
    "her": "her",
    "hermitian": "her",
    "lower triangular": "lower",
    "upper triangular": "upper",
}

# The odds against a random vector's having so small a part along any one direction.
_MARGIN = 1e5


def _prepare(
    memory: Memory, a: Array, structure: str, lower: bool, in_place: object, check_finite: bool
) -> tuple[Array, bool, float]:
    """As Memory.either, with all entries set unless it is "pos"; and its one norm."""
    n = require_square(a)
    if check_finite and structure != "gen":
        require_finite(memory, a)
    m, transposed = memory.either(a, in_place)
    if structure == "pos":
        uplo = triangle(lower, transposed)
        return m, transposed, memory.measure("lanhe", ONE_NORM, uplo, n, *memory.at(m))
    if structure in ("sym", "her"):
        mirror = TRANS if structure == "sym" else CONJ_TRANS
        memory.call("symmetrize", triangle(lower, transposed), mirror, n, *memory.at(m))
    elif structure != "gen":
        memory.keep_triangle(m, triangle(structure == "lower", transposed))
    norm = memory.norm(m)
    if check_finite and not math.isfinite(norm):
        require_finite(memory, m)
    return m, transposed, norm


@functools.lru_cache(maxsize=8)
def _random_column(n: int) -> np.ndarray[Any, Any]:
    return np.random.default_rng(0).standard_normal((n, 1))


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

    assume_a="pos" takes Cholesky and all else LU. "pos", "sym" and "her" use only the triangle
    that `lower` names. Raises LinAlgError if `a` is singular, and warns if it nearly is.
    """
    structure = choose("assume_a", assume_a, _STRUCTURES)

    def routine(memory: Memory, own: bool, a: Array, b: Array) -> Array:
        a, b = as_matrix(a), b if b.ndim else b[None]
        n = require_square(a)
        sides = right_hand_sides(a, b)
        if check_finite:
            require_finite(memory, sides)
        # One more right-hand side, a random one, shows that most matrices need no estimate.
        count = sides.shape[1]
        x = memory.empty(n, count + 1)
        memory.copy(sides, x[:, :count])
        memory.copy(_random_column(n), x[:, count:])
        method = solved_on_tiles if structure in ("gen", "pos") and gains_from_tiles(a) else _solved
        options = (structure, lower, transposed, own and overwrite_a, check_finite)
        with method(memory, a, x, *options) as (norm, estimate):
            growth = memory.norm(x[:, count:], FROBENIUS_NORM) * norm * math.sqrt(n)
            if n and not growth * _MARGIN * memory.epsilon < 1:
                judge(memory, estimate() if norm >= 0 else norm)
        return x[:, :count] if b.ndim == 2 else x[:, 0]

    return each(routine, False, a, b)


@contextlib.contextmanager
def _solved(
    memory: Memory,
    a: Array,
    x: Array,
    structure: str,
    lower: bool,
    transposed: bool,
    in_place: object,
    check_finite: bool,
) -> Iterator[tuple[float, Callable[[], float]]]:
    """Overwrites x with the solution. Gives a's norm, and a function that estimates its rcond."""
    m, flipped, norm = _prepare(memory, a, structure, lower, in_place, check_finite)
    n, operand, turned = m.shape[0], memory.at(m), flipped != bool(transposed)
    if structure == "pos":
        uplo = triangle(lower, flipped)
        if turned:
            memory.conjugate(x)
        memory.call("posv", uplo, *x.shape, *operand, *memory.at(x))
        if turned:
            memory.conjugate(x)
        yield norm, lambda: memory.measure("pocon", uplo, n, *operand, norm)
        return
    pivots = np.empty(n, np.int32)
    factors = (*operand, pivots.ctypes.data)
    if turned:
        memory.call("getrf", n, n, *factors)
        memory.call("getrs", TRANS, *x.shape, *factors, *memory.at(x))
    else:
        memory.call("gesv", *x.shape, *factors, *memory.at(x))
    yield norm, lambda: memory.measure("gecon", ONE_NORM, n, *operand, norm)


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
        m, transposed, norm = _prepare(
            memory, a, structure, lower, own and overwrite_a, check_finite
        )
        n, operand = m.shape[0], memory.at(m)
        if structure == "pos":
            uplo = triangle(lower, transposed)
            memory.call("potrf", uplo, n, *operand)
            memory.call("potri", uplo, n, *operand)
            memory.call("symmetrize", uplo, CONJ_TRANS, n, *operand)
        else:
            pivots = np.empty(n, np.int32)
            memory.call("getrf", n, n, *operand, address := pivots.ctypes.data)
            memory.call("getri", n, *operand, address)
        if n:
            judge(memory, 1 / (norm * memory.norm(m) or math.inf))
        return m.T if transposed else m

    return each(routine, False, a)


def _pivots(memory: Memory, a: Array, in_place: object) -> np.ndarray[Any, Any]:
    """Numbers in double precision whose product is the determinant."""
    n = require_square(a)
    m, _ = memory.either(a, in_place)
    rows, _ = getrf(memory, m)
    pivots = diagonal_of(memory, m).astype("D" if memory.is_complex else "d")
    if np.count_nonzero(rows != np.arange(1, n + 1)) % 2:
        pivots[0] = -pivots[0]
    return pivots


def det(a: Any, overwrite_a: bool = False, check_finite: bool = True) -> Any:
    """The determinant, in double precision. slogdet has a wider range."""

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        pivots = _pivots(memory, a, own and overwrite_a)
        return pivots.dtype.type(math.prod(pivots.tolist()) + 0.0)

    return each(routine, check_finite, a)


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def slogdet(a: Any) -> SlogdetResult:
    """The determinant as sign * exp(logabsdet), which is 0 and -inf for a singular matrix."""

    def routine(memory: Memory, own: bool, a: Array) -> tuple[Any, Any]:
        pivots = _pivots(memory, a, False)
        sizes = abs(pivots)
        if not sizes.all():
            return memory.dtype.type(0), memory.real.type(-np.inf)
        return memory.dtype.type((pivots / sizes).prod()), memory.real.type(np.log(sizes).sum())

    return SlogdetResult(*each(routine, False, a))
