"""SciPy's and CuPy's sparse matrices as the library's."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._arguments import as_numpy
from ._dlpack import DeviceArray, library_of
from ._library import Handle, call, function
from ._memory import PREFIXES, Array


def is_sparse(a: Any) -> bool:
    return hasattr(a, "tocsr")


def as_operator(a: Any) -> Any:
    return a if is_sparse(a) or hasattr(a, "matvec") or library_of(a) else as_numpy(a)


def order_of(a: Any) -> int:
    shape = tuple(np.shape(a))
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"expected a square matrix, but A has the shape {shape}")
    return int(shape[0])


def _addressable(x: Any) -> Array:
    return DeviceArray.of(x.copy(), False) if library_of(x) else np.ascontiguousarray(x)


def _rows_of(a: Any) -> tuple[Any, Any, Any]:
    if is_sparse(a):
        csr = a.tocsr()
        return csr.indptr, csr.indices, csr.data
    dense = as_numpy(a)
    rows, cols = np.nonzero(dense)
    return np.searchsorted(rows, np.arange(len(dense) + 1)), cols, dense[rows, cols]


def copy_of_sparse(a: Any, dtype: np.dtype[Any]) -> Handle:
    """Of a dense array too."""
    indptr, indices, data = _rows_of(a)
    index = np.promote_types(np.promote_types(indptr.dtype, indices.dtype), np.int32)
    starts, cols = (_addressable(x.astype(index, copy=False)) for x in (indptr, indices))
    values = _addressable(data.astype(dtype, copy=False))
    used = int(indptr[-1]) if starts.size == a.shape[0] + 1 else -1
    if not 0 <= used <= min(cols.size, values.size):
        raise ValueError("A's indptr does not fit its shape, its indices or its data")
    handle = Handle("sparse")
    sizes = (ord(PREFIXES[dtype.char]), *a.shape, index.itemsize)
    arrays = (x.ctypes.data for x in (starts, cols, values))
    call(function("sparse_from_csr"), handle.address, *sizes, *arrays)
    return handle


def sample_of(a: Any) -> Any:
    """An empty array of the kind that results for this matrix are."""
    entries = a.tocsr().data if is_sparse(a) else a
    return entries.reshape(-1)[:0] if library_of(entries) else np.empty(0)
