"""Functions of a matrix, and the equations of Sylvester and Lyapunov."""

from __future__ import annotations

from typing import Any

from numpy.linalg import LinAlgError

from ._arguments import as_numpy, choose, each, require_square, take
from ._conditioning import warn
from ._dlpack import library_of
from ._memory import Array, Memory
from ._schur import complex_type
from ._stacks import Stack

_NEEDS_COMPLEX, _SINGULAR, _OVERFLOWED = 1, 2, 3  # beyond the order


def _call(memory: Memory, name: str, rows: int, *arguments: Any, warns: bool = True) -> bool:
    """Whether there is a result. One that is in doubt comes with a warning."""
    try:
        memory.call(name, *arguments)
    except LinAlgError as error:
        info = vars(error)["info"]
        if info == 1:
            raise ValueError("array must not contain infs or NaNs") from None
        if info - rows == _NEEDS_COMPLEX:
            return False
        if info - rows not in (_SINGULAR, _OVERFLOWED) or not warns:
            raise
        warn(f"{name}: " + str(error).rpartition(" (info")[0].split(": ", 1)[-1])
    return True


def _as_matrix(a: Any) -> Any:
    """A number is a matrix of order 1."""
    a = a if library_of(a) else as_numpy(a)
    return a.reshape(1, 1) if tuple(a.shape) in ((), (1,)) else a


def _function(name: str, a: Any, warns: bool = True, **options: Any) -> Any:
    def routine(memory: Memory, own: bool, a: Array) -> Any:
        n, (x, transposed) = require_square(a), memory.either(a, False)
        if _call(memory, name, n, n, *memory.at(x), warns=warns):
            return x.T if transposed else x
        memory, (a,) = take(memory.give(a), exactly=complex_type(memory.dtype))
        return memory.give(routine(memory, own, a))

    a = _as_matrix(a)
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise LinAlgError(f"expected square matrices, but A has the shape {tuple(a.shape)}")
    return each(routine, False, a, **options)


def exponential(a: Any, warns: bool) -> Any:
    """Unless it `warns`, an overflow is an error."""

    def at_once(stack: Stack, a: Array) -> Array:
        x, operand = stack.new(stack.square(a), a.shape[-1])
        stack.run(b"expm", 0, stack.given(a), x=operand)
        return x

    return _function("expm", a, warns, at_once=at_once, variant="expm")


def expm(A: Any) -> Any:
    """The exponential of a matrix."""
    return exponential(A, True)


def sqrtm(A: Any) -> Any:
    """The principal square root. That of a real matrix is complex if an eigenvalue is negative."""
    return _function("sqrtm", A)


def logm(A: Any) -> Any:
    """The principal logarithm. That of a real matrix is complex if an eigenvalue is negative."""
    return _function("logm", A)


def _require_shape(q: Array, rows: int, cols: int) -> None:
    if q.shape != (rows, cols):
        raise ValueError(f"q has the shape {q.shape}, but must have {(rows, cols)}")


def solve_sylvester(a: Any, b: Any, q: Any) -> Any:
    """The x of a x + x b = q."""

    def routine(memory: Memory, own: bool, a: Array, b: Array, q: Array) -> Array:
        m, n = require_square(a), require_square(b, "b")
        _require_shape(q, m, n)
        a, b = memory.columns(a, writes=False), memory.columns(b, writes=False)
        x = memory.columns(q, False)
        _call(memory, "sylvester", m, m, n, *memory.at(a), *memory.at(b), *memory.at(x))
        return x

    return each(routine, False, *map(_as_matrix, (a, b, q)))


def _lyapunov(time: str, a: Any, q: Any) -> Any:
    def routine(memory: Memory, own: bool, a: Array, q: Array) -> Array:
        n = require_square(a)
        _require_shape(q, n, n)
        a, x = memory.columns(a, writes=False), memory.columns(q, False)
        _call(memory, "lyapunov", n, ord(time), n, *memory.at(a), *memory.at(x))
        return x

    return each(routine, False, _as_matrix(a), _as_matrix(q))


def solve_continuous_lyapunov(a: Any, q: Any) -> Any:
    """The x of a x + x a^H = q."""
    return _lyapunov("C", a, q)


def solve_discrete_lyapunov(a: Any, q: Any, method: str | None = None) -> Any:
    """The x of a x a^H - x + q = 0. It comes from a's Schur form, whichever `method` is named."""
    choose("method", method and method.lower(), dict.fromkeys([None, "direct", "bilinear"]))
    return _lyapunov("D", a, q)
