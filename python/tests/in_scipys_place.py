"""A pytest plugin that puts Tegula's functions in the place of SciPy's, for SciPy's own tests."""

import functools

import pytest
import scipy.linalg
from scipy.linalg import _matfuncs_inv_ssq

import tegula

NAMES = """eig eigvals schur hessenberg expm sqrtm logm solve_sylvester solve_continuous_lyapunov
    solve_discrete_lyapunov ldl lu qr null_space orth polar""".split()


def skipping_what_is_absent(function):
    @functools.wraps(function)
    def call(*arguments, **options):
        try:
            return function(*arguments, **options)
        except NotImplementedError as error:
            pytest.skip(str(error))

    return call


_matfuncs_inv_ssq.LogmExactlySingularWarning = tegula.LinAlgWarning  # the first is private
for name in NAMES:
    setattr(scipy.linalg, name, skipping_what_is_absent(getattr(tegula, name)))
