"""The matrix product."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._arguments import as_numpy, dtype_of, each
from ._dlpack import library_of
from ._memory import Array, Memory
from ._stacks import Declined, Stack

_LARGEST_STACKED = 32  # beyond this order the BLAS is quicker, even a member at a time


def matmul(x1: Any, x2: Any, /) -> Any:
    """x1 @ x2, with NumPy's rules for vectors and stacks.

    Integers, which must stay exact, and precisions that we lack go to the arrays' own library.
    """
    x1, x2 = x1 if library_of(x1) else as_numpy(x1), x2 if library_of(x2) else as_numpy(x2)
    dtype = np.promote_types(dtype_of(x1), dtype_of(x2))
    if dtype.char not in "fdFD":
        return x1 @ x2

    def routine(memory: Memory, own: bool, a: Array, b: Array) -> Array:
        if not a.ndim or not b.ndim or a.shape[-1] != b.shape[0]:
            raise ValueError(f"matrices of the shapes {a.shape} and {b.shape} have no product")
        c = memory.product(a if a.ndim == 2 else a[None], b if b.ndim == 2 else b[:, None])
        return c[slice(None) if a.ndim == 2 else 0, slice(None) if b.ndim == 2 else 0]

    def at_once(stack: Stack, a: Array, b: Array) -> Array:
        left, right = stack.given(a), stack.given(b)
        if left[2] != right[1] or (
            isinstance(a, np.ndarray) and min(*left[1:3], right[2]) > _LARGEST_STACKED
        ):
            raise Declined
        c, product = stack.new(left[1], right[2] if b.ndim > 1 else None)
        stack.run(b"gemm", 0, left, right, x=product)
        return c

    return each(routine, False, x1, x2, exactly=dtype, at_once=at_once, variant="matmul")
