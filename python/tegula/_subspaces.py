"""What follows at once from the SVD: bases of the range and the null space, and the polar form."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._arguments import as_numpy, choose
from ._products import matmul
from ._spectral import svd


def _adjoint(a: Any) -> Any:
    return a.swapaxes(-1, -2).conj()


def _rank(u: Any, s: Any, vh: Any, rcond: float | None) -> int:
    values = as_numpy(s)
    if rcond is None:
        rcond = float(np.finfo(values.dtype).eps) * max(u.shape[-2], vh.shape[-1])
    ranks = np.unique(np.count_nonzero(values > rcond * values[..., :1], axis=-1))
    if len(ranks) > 1:
        raise ValueError(
            f"the members have ranks from {ranks[0]} to {ranks[-1]}, so their bases are no stack"
        )
    return int(ranks[0]) if len(ranks) else 0


def null_space(
    A: Any,
    rcond: float | None = None,
    *,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    """Orthonormal columns that span the null space.

    Singular values up to `rcond` times the largest count as zero. The default is max(m, n) eps.
    """
    choose("lapack_driver", lapack_driver, dict.fromkeys(["gesdd", "gesvd"]))
    shape = np.shape(A)
    is_wide = len(shape) > 1 and shape[-2] < shape[-1]
    u, s, vh = svd(A, is_wide, overwrite_a=overwrite_a, check_finite=check_finite)
    return _adjoint(vh[..., _rank(u, s, vh, rcond) :, :])


def orth(A: Any, rcond: float | None = None) -> Any:
    """Orthonormal columns that span the range. `rcond` is that of null_space."""
    u, s, vh = svd(A, False)
    return u[..., : _rank(u, s, vh, rcond)]


def polar(a: Any, side: str = "right") -> tuple[Any, Any]:
    """(u, p) with a = u p, or for the side "left" a = p u.

    p is Hermitian and positive semidefinite, and u has orthonormal columns or rows.
    """
    is_left = choose("side", side, {"right": False, "left": True})
    w, s, vh = svd(a, False)
    basis = w if is_left else _adjoint(vh)
    return matmul(w, vh), matmul(basis * s[..., None, :], _adjoint(basis))
