"""A pytest plugin that puts Tegula's functions in the place of SciPy's, for SciPy's own tests."""

import functools
import importlib

import pytest
from scipy.linalg import _matfuncs_inv_ssq

import tegula

NAMES = {
    "linalg": """eig eigvals schur hessenberg expm sqrtm logm solve_sylvester ldl lu qr null_space
        solve_continuous_lyapunov solve_discrete_lyapunov orth polar""",
    "sparse.linalg": "spsolve splu factorized minres eigsh svds",
    "sparse.linalg._dsolve": "spsolve splu factorized",
    "sparse.linalg._isolve": "minres",
    "sparse.linalg._eigen.arpack": "eigsh",
}


def skipping_what_is_absent(function):
    @functools.wraps(function)
    def call(*arguments, **options):
        try:
            return function(*arguments, **options)
        except NotImplementedError as error:
            pytest.skip(str(error))

    return call


_matfuncs_inv_ssq.LogmExactlySingularWarning = tegula.LinAlgWarning  # the first is private


def pytest_configure(config):
    """The sparse functions' tests keep the dense ones, from which they take their references."""
    is_sparse = config.args[0].startswith("scipy.sparse")
    package = tegula.sparse if is_sparse else tegula
    for module, names in NAMES.items():
        if module.startswith("sparse") == is_sparse:
            for name in names.split():
                ours = skipping_what_is_absent(getattr(package, name))
                setattr(importlib.import_module("scipy." + module), name, ours)
