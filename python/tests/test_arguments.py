"""Arrays of unusual kinds, copies, failures and options that we lack."""

import tracemalloc

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from support import Case, assert_same

import tegula

UNIQUE = ["cholesky", "det", "eigvalsh", "inv", "lu_factor", "pinv", "qr", "svdvals"]
OF_ONE = [*UNIQUE, "eigh", "svd", "cho_factor"]
OF_TWO = ["solve", "solve_triangular", "lstsq"]
A, B = [[4, 1], [1, 3]], [1, 2]


def both(name, *arguments):
    return getattr(tegula, name)(*arguments), getattr(scipy.linalg, name)(*arguments)


@pytest.mark.parametrize("name", UNIQUE)
def test_lists_and_integers(name):
    for a in (A, np.array(A, np.int32), np.array(A, np.uint64)):
        assert_same(*both(name, a))


@pytest.mark.parametrize("dtype", ["u1", "i2"])
def test_small_integers_are_solved_in_double(dtype):
    x = tegula.solve(np.array([[200, 199], [199, 198]], dtype), np.array([1, 2], dtype))
    assert_same(x, [200.0, -201.0], 1e6)


@pytest.mark.parametrize("order", "CF")
def test_overwriting_is_only_a_permission(order):
    upper = np.triu(Case(1).definite(5))
    a = np.array(upper, order=order)
    assert_same(tegula.solve_triangular(a, a, overwrite_b=True), np.eye(5))
    a = np.array(upper, order=order)
    assert_same(tegula.solve(a, a, overwrite_a=True, overwrite_b=True), np.eye(5))


def test_scipys_options():
    a, b = Case(1).definite(6), np.ones(6)
    for structure in ("diagonal", "tridiagonal", "banded"):
        ours, theirs = (m.solve(a, b, assume_a=structure) for m in (tegula, scipy.linalg))
        assert_same(ours, theirs)
    assert_same(tegula.qr(a, lwork=100), scipy.linalg.qr(a))
    stack, sides = np.array([a, 2 * a]), np.ones((2, 6, 3))
    assert_same(tegula.cho_solve(tegula.cho_factor(stack), sides), np.linalg.solve(stack, sides))


def test_mixed_types():
    assert_same(*both("solve", A, B))
    assert_same(*both("solve", np.float32(A), np.complex64(B)))
    assert_same(*both("solve", np.complex64(A), np.float64(B)))
    assert_same(tegula.solve(2, 6), [3.0])
    assert_same(tegula.matmul([[2**60 + 1]], [1]), [2**60 + 1])


@pytest.mark.parametrize("name", [*UNIQUE, "eigh", "svd"])
@pytest.mark.parametrize("dtype", "fD")
def test_empty_matrices(name, dtype):
    rectangular = name in ("pinv", "qr", "svd", "svdvals")
    for shape in [(0, 0)] + [(0, 3), (3, 0)] * rectangular:
        assert_same(*both(name, np.zeros(shape, dtype)))


def test_empty_systems():
    for name in ("solve", "solve_triangular"):
        assert_same(*both(name, np.eye(0), np.ones(0)))
        assert_same(*both(name, np.eye(3), np.ones((3, 0))))
    assert_same(tegula.lstsq(np.ones((0, 2)), np.ones(0))[0], np.zeros(2))
    assert_same(tegula.matmul(np.ones((2, 0)), np.ones((0, 3))), np.zeros((2, 3)))


def test_stacks():
    pytest.importorskip("scipy", "1.16")  # the first that takes them
    case = Case(1)
    a = np.array([[case.definite(5) for _ in range(3)] for _ in range(2)])
    b = case.entries(3, 5, 2)
    for name in UNIQUE:
        assert_same(*both(name, a))
    assert_same(*both("solve", a, b))
    assert_same(tegula.lu_solve(tegula.lu_factor(a), b), np.linalg.solve(a, b))
    assert_same(tegula.cho_solve(tegula.cho_factor(a[0, 0]), b), np.linalg.solve(a[0, 0], b))
    assert_same(tegula.solve(a[:1, :1].copy(), b, overwrite_a=True), np.linalg.solve(a[:1, :1], b))
    assert_same(tuple(tegula.slogdet(a[:0])), tuple(np.linalg.slogdet(a[:0])))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("name", ["cho_factor", "cholesky", "eigh", "inv", "det", "solve", "qr"])
def test_overwriting_makes_no_copy(name, order):
    a = np.array(Case(1).definite(300), order=order)
    arguments, options = (a, a[0].copy())[: 1 + (name == "solve")], {"overwrite_a": True}
    tracemalloc.start()
    getattr(tegula, name)(*arguments, **options, **({"mode": "r"} if name == "qr" else {}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < a.nbytes / 2


def test_large_arrays_are_copied_and_checked_in_parts():
    case = Case(2)
    a, b = case.entries(1100, 1100) + 100 * np.eye(1100, dtype="F"), case.entries(1100)
    assert_same(*both("solve", a, b))
    assert_same(*both("lu_factor", a))
    a[-1, -2] = np.inf
    for given in (a, a.T):
        with pytest.raises(ValueError, match="infs or NaNs"):
            tegula.lu_factor(given)


@pytest.mark.parametrize("name", OF_ONE + OF_TWO)
def test_bad_arrays_are_named(name):
    rest = [B] * (name in OF_TWO)
    for a, words in (
        ([[1, 0], [np.nan, 1]], "infs or NaNs"),
        ([["a", "b"], ["c", "d"]], "must hold numbers"),
        (scipy.sparse.eye_array(2), "sparse"),
        (np.ma.array(A), "masked"),
        ([1, 2], "shape"),
    ):
        with pytest.raises(ValueError, match=words):
            getattr(tegula, name)(a, *rest)
    if rest:
        with pytest.raises(ValueError, match="incompatible"):
            getattr(tegula, name)(A, [1, 2, 3])


@pytest.mark.parametrize("structure", ["gen", "pos"])
@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("place", [(3, 37), (37, 3)])
def test_a_refused_system_is_intact(structure, overwrite, place, tile):
    a = Case(1).definite(40)
    a[:, 0] = a[0] = 0  # which alone would be a LinAlgError
    a[place] = np.nan
    given = a.copy()
    with pytest.raises(ValueError, match="infs or NaNs"):
        tegula.solve(given, np.ones(40), assume_a=structure, overwrite_a=overwrite)
    np.testing.assert_array_equal(given, a)


def test_numerical_failures(tile):
    singular = [[1, 2], [2, 4]]
    for fail, words in (
        (lambda: tegula.solve(singular, B), "singular"),
        (lambda: tegula.solve(singular, B, assume_a="pos"), "positive definite"),
        (lambda: tegula.inv(singular), "singular"),
        (lambda: tegula.solve_triangular([[1, 1], [0, 0]], B), "diagonal entry 1"),
        (lambda: tegula.cholesky(singular), "positive definite"),
        (lambda: tegula.eigh(A, singular), "positive definite"),
    ):
        with pytest.raises(np.linalg.LinAlgError, match=words):
            fail()
    with pytest.warns(scipy.linalg.LinAlgWarning, match="Singular") as caught:
        tegula.lu_factor(singular)
    assert caught[0].filename == __file__
    assert tegula.det(singular) == 0
    assert tegula.slogdet(singular) == (0, -np.inf)


@pytest.mark.parametrize("structure", ["gen", "pos"])
def test_ill_conditioning_warns(structure, tile):
    a = np.diag([1, 1e-17, 1])
    with pytest.warns(tegula.LinAlgWarning, match="rcond=1e-17"):
        tegula.solve(a, [1, 0, 1], assume_a=structure)
    with pytest.warns(tegula.LinAlgWarning, match="rcond=1e-17"):
        tegula.inv(a, assume_a=structure)
    assert_same(tegula.solve(np.diag([1, 1e-14]), [1, 0], assume_a=structure), [1.0, 0])


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("qr", {"mode": "reduced"}),
        ("eigh", {"driver": "evr"}),
        ("eigh", {"type": 2}),
        ("eigh", {"subset_by_index": [1, 2]}),
        ("svd", {"lapack_driver": "gesvd"}),
        ("lstsq", {"lapack_driver": "gelss"}),
        ("solve", {"assume_a": "circulant"}),
    ],
)
def test_what_we_lack_raises(name, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        getattr(tegula, name)(A, *[B] * (name in OF_TWO), **option)
