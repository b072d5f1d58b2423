import itertools
import sys
import types

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from support import Case, python

import tegula

METHODS = ["cg", "bicgstab", "gmres", "idr"]


def laplacian(side, dtype="d"):
    line = scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line, "csr").astype(dtype)


def residual(a, x, b):
    return np.linalg.norm(b - a @ x) / np.linalg.norm(b)


@pytest.fixture(params=METHODS)
def solve(request):
    return getattr(tegula.sparse, request.param)


@pytest.mark.parametrize("seed", range(4))
def test_operators_and_preconditioners_of_each_kind(solve, seed):
    case = Case(seed)
    a, b = laplacian(12, case.dtype), case.entries(144)
    operator = scipy.sparse.linalg.aslinearoperator
    jacobi = (scipy.sparse.eye_array(144) / 4).astype(case.dtype)
    for given, m in (
        (a, None),
        (scipy.sparse.csc_matrix(a), "ilu0"),
        (a.tocoo(), jacobi),
        (a.toarray(), "jacobi"),
        (operator(a), operator(jacobi)),
    ):
        x, info = solve(given, b, rtol=1e-4, M=m)
        assert (info, x.dtype, x.shape) == (0, case.dtype, b.shape)
        assert residual(a, x, b) < 1.01e-4


@pytest.mark.parametrize("name", METHODS[:3])
def test_callbacks_come_as_often_as_scipys(name):
    a, b = laplacian(40), Case(1).entries(1600)
    for options in [{"callback_type": "x"}, {"callback_type": "pr_norm"}] * (name == "gmres") or [
        {}
    ]:
        ours, theirs = [], []
        x, _ = getattr(tegula.sparse, name)(a, b, rtol=1e-8, callback=ours.append, **options)
        getattr(scipy.sparse.linalg, name)(a, b, rtol=1e-8, callback=theirs.append, **options)
        assert abs(len(ours) - len(theirs)) <= len(theirs) / 10
        assert np.shape(ours[-1]) == np.shape(theirs[-1])
        assert ours[-1] < 1e-8 if np.isscalar(ours[-1]) else np.allclose(ours[-1], x)


def test_guesses_tolerances_and_limits(solve):
    a, b = laplacian(30), np.ones(900)
    x, info = solve(a, b, rtol=0, atol=1e-6)
    assert info == 0
    assert 1e-9 < np.linalg.norm(b - a @ x) <= 1e-6
    heard = []
    assert solve(a, b, x, progress=lambda *news: heard.append(news))[1] == 0
    assert not heard
    assert solve(a, b, rtol=1e-12, maxiter=2, progress=lambda *news: heard.append(news))[1] > 0
    assert heard[1][0] == 2
    assert not solve(a, 0 * b)[0].any()


def test_failures(solve):
    a, b = laplacian(10), np.ones(100)

    def fail(x):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        solve(a, b, callback=fail)
    with pytest.raises(KeyError, match="mine"):
        solve(scipy.sparse.linalg.LinearOperator(a.shape, fail, dtype="d"), b)
    with pytest.raises(ValueError, match="100 rows"):
        solve(a, b[1:])
    with pytest.raises(ValueError, match="amg"):
        solve(a, b, M="amg")
    assert solve(a, b * np.nan)[1] < 0
    assert tegula.sparse.cg(scipy.sparse.triu(a), b)[1] < 0


def test_a_named_method_is_tried():
    case = Case(0)
    g, weights = case.entries(60, 90), np.abs(case.entries(90))
    rounded = (g * weights) @ g.T
    fixed = laplacian(10).tolil()
    fixed[:10] = scipy.sparse.eye_array(10, 100).toarray()
    for a, b in ((rounded, np.ones(60)), (fixed.tocsr(), np.arange(100.0) // 10)):
        x, info = tegula.sparse.cg(scipy.sparse.csr_array(a), b)
        assert info == 0
        assert residual(a, x, b) < 1.01e-5


def test_cg_gives_its_last_iterate():
    a, b = laplacian(60), np.ones(3600)
    x, info = tegula.sparse.cg(a, b, maxiter=30)
    assert info == 30
    assert "limit" in info.reason
    np.testing.assert_allclose(x, scipy.sparse.linalg.cg(a, b, maxiter=30)[0], rtol=1e-8)


def test_scipys_arguments():
    a = scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(400, 400))
    b, half, calls = np.ones(400), scipy.sparse.eye_array(400) / 2, itertools.count()
    bare = types.SimpleNamespace(shape=a.shape, dtype=a.dtype, matvec=a.__matmul__)
    varying = scipy.sparse.linalg.LinearOperator(a.shape, lambda v: v / (1 + next(calls) % 3))
    for x, info in (
        tegula.sparse.gmres(a, b),
        tegula.sparse.gmres(a, b, restart=5000),
        tegula.sparse.cg(a, b, x0="Mb", M=half),
        tegula.sparse.cg(a, b, maxiter=sys.maxsize),
        tegula.sparse.cg(bare, b),
        tegula.sparse.bicgstab(a, b, M=varying),
    ):
        assert info == 0
        assert residual(a, x, b) < 1.01e-5
    assert tegula.sparse.gmres(a, b, maxiter=3)[1] == 3


@pytest.mark.parametrize("m", ["ilu0", "ic0"])
def test_an_arrow_is_set_up_in_linear_time(m):
    """In quadratic time, the child would run into its limit."""
    python("-c", f"""if True:
        import numpy, scipy.sparse, tegula
        n = 2_000_000
        edge = scipy.sparse.csr_array(numpy.ones((1, n)))
        a = scipy.sparse.block_array([[[[2.0 * n]], edge], [edge.T, scipy.sparse.eye_array(n)]])
        assert tegula.sparse.cg(a.tocsr(), numpy.ones(n + 1), M="{m}")[1] == 0
    """)  # fmt: skip
