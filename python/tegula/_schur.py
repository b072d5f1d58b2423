"""Nonsymmetric eigenproblems, the Schur form and the Hessenberg form."""

from __future__ import annotations

import ctypes
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._arguments import as_numpy, choose, dtype_of, each, precision_for, require_square
from ._dlpack import library_of
from ._memory import LOWER, Array, Memory
from ._stacks import ABSENT, Declined, Stack, flipped

_HALVES: dict[str, Callable[[complex], bool]] = {
    "lhp": lambda z: z.real < 0,
    "rhp": lambda z: z.real >= 0,
    "iuc": lambda z: abs(z) <= 1,
    "ouc": lambda z: abs(z) > 1,
}


def complex_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.promote_types(precision_for(dtype), np.complex64)


def _job(is_wanted: object) -> int:
    return ord("V" if is_wanted else "N")


class _Values:
    """Room for eigenvalues: w, or wr and wi."""

    def __init__(self, memory: Memory, n: int) -> None:
        self.parts = np.empty((2 - memory.is_complex, n), memory.dtype)
        self.arguments = [part.ctypes.data for part in self.parts]

    def joined(self) -> np.ndarray[Any, Any]:
        w: np.ndarray[Any, Any] = self.parts[0].astype(complex_type(self.parts.dtype))
        if len(self.parts) == 2:
            w.imag = self.parts[1]
        return w


def _with_pairs_joined(memory: Memory, w: np.ndarray[Any, Any], v: Array) -> Any:
    """From LAPACK's format, in which two real columns stand for a pair."""
    if memory.is_complex or not w.imag.any():
        return v
    rows, first = memory.give(v.T), np.arange(len(w)) - (w.imag < 0)
    joined = rows[memory.give(first + (w.imag != 0))] * memory.give(1j * np.sign(w.imag)[:, None])
    joined += rows[memory.give(first)]
    return joined.T


def eigenpairs(a: Any, left: object, right: object, check_finite: object) -> tuple[Any, ...]:
    """The values, and the vectors that are wanted. Those may be complex where they need not be."""

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        n = require_square(a)
        m, values = memory.columns(a, writes=False), _Values(memory, n)
        vl, vr = (memory.empty(n, n if is_wanted else 0) for is_wanted in (left, right))
        outputs = (*values.arguments, *memory.at(vl), *memory.at(vr))
        memory.call("geev", _job(left), _job(right), n, *memory.at(m), *outputs)
        w = values.joined()
        wanted = [vl] * bool(left) + [vr] * bool(right)
        return w, *(_with_pairs_joined(memory, w, v) for v in wanted)

    def at_once(stack: Stack, a: Array) -> Any:
        n, dtype = stack.square(a), complex_type(stack.memory.dtype)
        w, values = stack.new(n, None, dtype)
        v, vectors = stack.new(n, n, dtype) if right else (None, ABSENT)
        stack.run(b"geev", 0, stack.given(a), x=vectors, column=values)
        return (w, v) if right else (w,)

    if left:
        return tuple(each(routine, check_finite, a))
    return tuple(each(routine, check_finite, a, at_once=at_once, variant=("eig", not right)))


def eig(
    a: Any,
    b: None = None,
    left: bool = False,
    right: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    homogeneous_eigvals: bool = False,
) -> Any:
    """The complex eigenvalues w of any square matrix, then any left and right vectors.

    The vectors are columns of length 1. They are real if a and all of w are.
    """
    if b is not None:
        raise NotImplementedError(
            "Tegula has no QZ method for a general pair: use eigh if a is Hermitian and b positive "
            "definite, or else scipy.linalg.eig"
        )
    a = a if library_of(a) else as_numpy(a)
    w, *vectors = eigenpairs(a, left, right, check_finite)
    if vectors and dtype_of(a).kind != "c" and not w.imag.any():
        vectors = [v.real for v in vectors]
    if homogeneous_eigvals:
        library = library_of(w) or np
        w = library.stack([w, library.ones_like(w)], -2)
    return (w, *vectors) if vectors else w


def eigvals(
    a: Any,
    b: None = None,
    overwrite_a: bool = False,
    check_finite: bool = True,
    homogeneous_eigvals: bool = False,
) -> Any:
    """The eigenvalues alone, as eig gives them."""
    return eig(a, b, False, False, overwrite_a, False, check_finite, homogeneous_eigvals)


def _selection(sort: Any, memory: Memory, w: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """A real matrix's function gets the real part, and the imaginary one if it takes two."""
    if not callable(sort):
        chosen = [_HALVES[sort](z) for z in w.tolist()]
    elif memory.is_complex:
        chosen = [sort(z) for z in w.tolist()]
    else:
        count = min(2, len(inspect.signature(sort).parameters))
        chosen = [sort(*(z.real, z.imag)[:count]) for z in w.tolist()]
    flags = np.array([bool(flag) for flag in chosen], np.intc)
    if not memory.is_complex:
        flags |= flags[np.arange(len(w)) + np.sign(w.imag).astype(int)]
    return flags


def schur(
    a: Any,
    output: str = "real",
    lwork: int | None = None,
    overwrite_a: bool = False,
    sort: Any = None,
    check_finite: bool = True,
) -> Any:
    """(t, z) with a = z t z^H, a unitary z and an upper triangular t.

    A real t has a 2 x 2 block for each pair of complex eigenvalues. `sort` puts some eigenvalues
    first, and adds their count to the result: "lhp" or "rhp" those in the left or right half-plane,
    "iuc" or "ouc" those inside or outside the unit circle, or those for which a function is true.
    """
    is_complex = choose("output", output, {"real": False, "r": False, "complex": True, "c": True})
    if sort is not None and not callable(sort):
        choose("sort", sort, _HALVES)
    a = a if library_of(a) else as_numpy(a)

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        n, count = require_square(a), ctypes.c_int64()
        t, z, w = memory.columns(a, own and overwrite_a), memory.empty(n, n), _Values(memory, n)
        sdim, values = ctypes.byref(count), w.arguments
        memory.call("gees", *b"VN", None, n, *memory.at(t), sdim, *values, *memory.at(z))
        if sort is None:
            return t, z
        flags = _selection(sort, memory, w.joined())
        form = (n, *memory.at(t), *memory.at(z))
        memory.call("trsen", *b"NV", flags.ctypes.data, *form, *values, sdim, None, None)
        if not _selection(sort, memory, w.joined())[: count.value].all():
            raise LinAlgError("after the reordering, rounding has changed what `sort` selects")
        return t, z, count.value

    def at_once(stack: Stack, a: Array) -> Any:
        if sort is not None:
            raise Declined
        n = stack.square(a)
        (t, triangles), (z, vectors) = stack.new(n, n), stack.new(n, n)
        w, values = stack.new(n, None, complex_type(stack.memory.dtype))
        stack.copies.append(w)
        adjoints = flipped(vectors, True, True)
        stack.run(b"geev", 0, stack.given(a), f=triangles, vt=adjoints, column=values)
        return t, z

    exactly = complex_type(dtype_of(a)) if is_complex else None
    return each(routine, check_finite, a, exactly=exactly, at_once=at_once)


def hessenberg(
    a: Any, calc_q: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Any:
    """h, which is zero below its first subdiagonal; with `calc_q`, (h, q) with a = q h q^H."""

    def routine(memory: Memory, own: bool, a: Array) -> Any:
        n = require_square(a)
        h, tau = memory.columns(a, own and overwrite_a), np.empty(n, memory.dtype)
        sizes = (n, 1, n if n > 2 else min(n, 1))
        memory.call("gehrd", *sizes, *memory.at(h), tau.ctypes.data)
        q = memory.columns(h, False) if calc_q else None
        if calc_q:
            memory.call("unghr", *sizes, *memory.at(q), tau.ctypes.data)
        if n > 2:
            memory.fill(h[2:], part=LOWER)
        return (h, q) if calc_q else h

    return each(routine, check_finite, a)
