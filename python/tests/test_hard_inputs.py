"""Inputs on which a plain implementation is silently wrong."""

import tracemalloc

import numpy as np
import pytest
from support import Case, assert_same, python

import tegula


def growing(n):
    """Partial pivoting doubles its last column at each step, though it is well conditioned."""
    a = np.eye(n) - np.tri(n, k=-1)
    a[:, -1] = 1
    return a


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("transposed", [False, True])
def test_pivot_growth(order, transposed, tile):
    a = np.array(growing(100).T if transposed else growing(100), order=order)
    x = Case(1).entries(100)
    assert np.abs(tegula.solve(a, a @ x) - x).max() < 1e-13
    assert np.abs(tegula.inv(a) @ a - np.eye(100)).max() < 1e-13


def test_pivot_growth_without_the_original():
    a = np.asfortranarray(growing(100))
    with pytest.raises(np.linalg.LinAlgError, match="overwrit"):
        tegula.solve(a, a @ Case(1).entries(100), overwrite_a=True)


@pytest.mark.parametrize("order", [1, -1])
def test_a_determinant_whose_partial_products_leave_the_range(order):
    assert_same(tegula.det(np.diag([1e200, 1e200, 1e-200, 1e-200][::order])), np.float64(1))


def test_a_million_right_hand_sides_are_copied_once():
    case = Case(1)
    a, b = case.entries(20, 5), case.entries(20, 1_000_000)
    tracemalloc.start()
    x = tegula.lstsq(a, b)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.6 * b.nbytes
    assert_same(x, np.linalg.pinv(a) @ b)


def test_numpys_least_squares_under_the_drop_in():
    python("-m", "tegula", "-c", """if True:
        import numpy
        random = numpy.random.default_rng(0)
        a, x = random.random((2000, 30)), random.random((30, 2))
        b = a @ x
        b[7, 0] = numpy.nan
        found = numpy.linalg.lstsq(a, b)[0]
        assert numpy.isnan(found[:, 0]).all() and numpy.allclose(found[:, 1], x[:, 1])
    """, TEGULA_LAPACK_MIN="0")  # fmt: skip
