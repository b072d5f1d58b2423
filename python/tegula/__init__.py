"""Linear algebra on CPU cores and GPUs, with the names and arguments of scipy.linalg.

The functions take NumPy's, CuPy's, PyTorch's and JAX's arrays, and give back the same kind on the
same device. tegula.sparse has the iterative solvers. `python -m tegula script.py` sends an
unchanged script's large NumPy and SciPy calls here, and enable() a notebook's. tegula.torch
does the same for PyTorch.
"""

from numpy.linalg import LinAlgError

from . import sparse
from ._conditioning import LinAlgWarning
from ._drop_in import enable
from ._factors import cho_factor, cho_solve, cholesky, lu_factor, lu_solve, solve_triangular
from ._functions import (
    expm,
    logm,
    solve_continuous_lyapunov,
    solve_discrete_lyapunov,
    solve_sylvester,
    sqrtm,
)
from ._least_squares import lstsq, pinv, qr
from ._matrix import Matrix
from ._pivoted import inertia, ldl, lu
from ._products import matmul
from ._runtime import finalize, get_option, set_option, show_config, statistic, trace
from ._schur import eig, eigvals, hessenberg, schur
from ._sequence import Sequence
from ._spectral import eigh, eigvalsh, svd, svdvals
from ._subspaces import null_space, orth, polar
from ._systems import det, inv, slogdet, solve

__version__ = "0.2.0"

__all__ = [
    "LinAlgError",
    "LinAlgWarning",
    "Matrix",
    "Sequence",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "enable",
    "expm",
    "finalize",
    "get_option",
    "hessenberg",
    "inertia",
    "inv",
    "ldl",
    "logm",
    "lstsq",
    "lu",
    "lu_factor",
    "lu_solve",
    "matmul",
    "null_space",
    "orth",
    "pinv",
    "polar",
    "qr",
    "schur",
    "set_option",
    "show_config",
    "slogdet",
    "solve",
    "solve_continuous_lyapunov",
    "solve_discrete_lyapunov",
    "solve_sylvester",
    "solve_triangular",
    "sparse",
    "sqrtm",
    "statistic",
    "svd",
    "svdvals",
    "trace",
]
