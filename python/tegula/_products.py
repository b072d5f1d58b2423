"""The matrix product."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._arguments import as_numpy, dtype_of, each
from ._dlpack import library_of
from ._memory import Array, Memory


def matmul(x1: Any, x2: Any, /) -> Any:
    """x1 @ x2, with NumPy's rules for vectors and stacks.

    Integers, which must stay exact, and precisions that we lack go to the arrays' own library.
    """
    x1, x2 = (x if library_of(x) else as_numpy(x) for x in (x1, x2))
    dtype = np.result_type(dtype_of(x1), dtype_of(x2))
    if dtype.char not in "fdFD":
        return x1 @ x2

    def routine(memory: Memory, own: bool, a: Array, b: Array) -> Array:
        if not a.ndim or not b.ndim or a.shape[-1] != b.shape[0]:
            raise ValueError(f"matrices of the shapes {a.shape} and {b.shape} have no product")
        c = memory.product(a if a.ndim == 2 else a[None], b if b.ndim == 2 else b[:, None])
        return c[slice(None) if a.ndim == 2 else 0, slice(None) if b.ndim == 2 else 0]

    return each(routine, False, x1, x2, exactly=dtype)
