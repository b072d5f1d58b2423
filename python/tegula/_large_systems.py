"""`solve` at the tile level, so that a matrix in host memory goes to the GPU only once."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ._arguments import require_finite
from ._library import function
from ._matrix import Pivots, created, wrapped
from ._memory import NO_TRANS, ONE_NORM, TRANS, Array, Memory, triangle
from ._runtime import get_option
from ._sequence import Sequence

_LEAST_ORDER = 8192  # below it the array level starts sooner, as it needs no StarPU
_TILES_FOR_LU = -201


def gains_from_tiles(a: Array) -> bool:
    is_large = isinstance(a, np.ndarray) and len(a) >= _LEAST_ORDER
    return is_large and float(get_option("gflops")) > float(get_option("cpu_gflops"))


@contextlib.contextmanager
def solved_on_tiles(
    memory: Memory,
    a: Array,
    x: Array,
    structure: str,
    lower: bool,
    transposed: bool,
    in_place: object,
    check_finite: bool,
) -> Iterator[tuple[float, Callable[[], float]]]:
    """As _systems._solved, for "gen" and "pos"."""
    definite = structure == "pos"
    if check_finite and definite:  # whose norm sees only one triangle
        require_finite(memory, a)
    m, flipped = memory.either(a, writes=bool(in_place))
    is_callers = np.may_share_memory(m, a)
    # A copy that stays on the GPU is faster than factors that must come back.
    overwrites = is_callers and in_place and 2 * m.nbytes > int(get_option("gpu_room")) << 20
    copies = is_callers and not overwrites
    uplo, turned = triangle(lower, flipped), flipped != bool(transposed)
    norm, pivots, height = ctypes.c_double(), Pivots(), 0 if definite else _TILES_FOR_LU

    def check_norm() -> None:
        if check_finite and not math.isfinite(norm.value):
            require_finite(memory, a)

    def estimate(factors: Any) -> float:
        rcond = ctypes.c_double()
        given = (uplo, factors) if definite else (ONE_NORM, factors, None)
        name = "pocon" if definite else "gecon"
        memory.run(function(name), None, *given, norm, ctypes.byref(rcond))
        return rcond.value

    def solve(sequence: Sequence, matrix: Any, sides: Any) -> None:
        submit = functools.partial(sequence._submit, ())
        if copies:
            submit("copy_from_array", *memory.at(m), matrix)
        measure = ("lanhe", ONE_NORM, uplo) if definite else ("lange", ONE_NORM)
        submit(*measure, matrix, ctypes.byref(norm))
        if overwrites and check_finite and not definite:
            sequence.wait()
            check_norm()
        if definite:
            submit("posv", uplo, matrix, sides)
        else:
            submit("getrf", matrix, ctypes.byref(pivots._as_parameter_))
            submit("getrs", TRANS if turned else NO_TRANS, matrix, pivots, sides)
        try:
            sequence.wait()
        finally:  # a NaN may also look like a singular matrix
            if not overwrites:
                check_norm()

    if definite and turned:
        memory.conjugate(x)
    with created(memory, m.shape, height) if copies else wrapped(memory, m, height) as matrix:
        with wrapped(memory, x, function("matrix_tile_rows")(matrix)) as sides, Sequence() as s:
            solve(s, matrix, sides)
        if definite and turned:
            memory.conjugate(x)
        yield norm.value, functools.partial(estimate, matrix)
