import itertools
import sys
import types

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from support import Case, assert_orthonormal, assert_same, python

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


def stokes(side):
    """On a staggered grid, with one pressure fixed."""

    def line(n):
        return scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(n, n))

    slope = scipy.sparse.diags_array([-1.0, 1], offsets=[0, -1], shape=(side, side - 1))
    one, kron, kronsum = scipy.sparse.eye_array(side), scipy.sparse.kron, scipy.sparse.kronsum
    b = scipy.sparse.hstack([kron(one, slope), kron(slope, one)]).tocsr()[1:]
    k = [kronsum(line(side - 1), line(side)), kronsum(line(side), line(side - 1))]
    return scipy.sparse.block_array([[scipy.sparse.block_diag(k), b.T], [b, None]]).tocsr()


@pytest.mark.parametrize("seed", range(4))
def test_factors(seed):
    case = Case(seed)
    a = scipy.sparse.csc_array(case.entries(80, 80) * (case.random.random((80, 80)) < 0.05))
    a, b = (a + 3 * scipy.sparse.eye_array(80, dtype=case.dtype).tocsc()[::-1]), case.entries(80, 3)
    lu, theirs = tegula.sparse.splu(a), scipy.sparse.linalg.splu(a)
    for trans in "NTH":
        assert_same(lu.solve(b, trans), theirs.solve(b, trans), 3000)
    assert_same(tegula.sparse.spsolve(a, b[:, :1]), theirs.solve(b[:, 0]), 3000)
    assert_same(tegula.sparse.factorized(a)(b), theirs.solve(b), 3000)
    assert_same(tegula.sparse.spsolve(a, a[:, :2]).toarray(), np.eye(80, 2, dtype=case.dtype), 3000)
    np.testing.assert_allclose(lu.slogdet(), np.linalg.slogdet(a.toarray()), rtol=1e-3)
    lu.refactor(2 * a)
    assert_same(lu.solve(2 * b), theirs.solve(b), 3000)
    assert (lu.shape, lu.method) == ((80, 80), "lu") and lu.nnz > a.nnz


def test_stokes_and_helmholtz_solve_by_themselves():
    waves = laplacian(50) - (0.3 + 0.001j) * scipy.sparse.eye_array(2500)
    for a in (stokes(30), waves, waves.real):
        b = np.ones(a.shape[0])
        x, info = tegula.sparse.solve(a, b, return_info=True)
        assert (info["method"], info["factors"]) == ("direct", "ldl")
        assert abs(b - a @ x).max() < 1e-14 * 8 * abs(x).max()
    assert tegula.sparse.splu(stokes(30)).inertia() == (2 * 30 * 29, 899, 0)
    x, info = tegula.sparse.minres(a := stokes(12), b := np.ones(a.shape[0]), rtol=1e-9, shift=0.5)
    assert info == 0 and residual(a - 0.5 * scipy.sparse.eye_array(len(b)), x, b) < 1.01e-9


def test_a_singular_matrix():
    a = scipy.sparse.csr_array(np.array([[1.0, 2], [2, 4]]))
    with pytest.raises(RuntimeError, match="numerically singular"):
        tegula.sparse.splu(a)
    with pytest.raises(np.linalg.LinAlgError, match="numerically singular"):
        tegula.sparse.solve(a, [1, 0])
    with pytest.warns(scipy.sparse.linalg.MatrixRankWarning):
        assert np.isnan(tegula.sparse.spsolve(a, [1, 0])).all()


def test_factors_beyond_the_memory_are_refused_with_their_size():
    python("-c", """if True:
        import numpy, scipy.sparse, tegula
        n = 40000
        a = scipy.sparse.random_array((n, n), density=4 / n, rng=1) + 9 * scipy.sparse.eye_array(n)
        try:
            tegula.sparse.splu(a)
        except MemoryError as error:
            assert "the factors need" in str(error), error
        else:
            raise AssertionError
        assert tegula.sparse.solve(a, numpy.ones(n), return_info=True)[1]["factors"] == "none"
    """, SLURM_MEM_PER_NODE="900", TEGULA_GPUS="0")  # fmt: skip


@pytest.mark.parametrize("which", ["LM", "SM", "LA", "SA", "BE"])
@pytest.mark.parametrize("side", [6, 33])
def test_eigsh(which, side):
    a = (laplacian(side) - 2.9 * scipy.sparse.eye_array(side**2)).tocsr()
    line = 2 - 2 * np.cos(np.arange(1, side + 1) * np.pi / (side + 1))
    values = np.sort((line[:, None] + line - 2.9).ravel())
    ranks = {"LM": -abs(values), "SM": abs(values), "LA": -values, "SA": values}
    expected = np.sort(
        values[np.argsort(ranks[which])[:5] if which in ranks else [0, 1, -3, -2, -1]]
    )
    for given in [a] + [scipy.sparse.linalg.aslinearoperator(a)] * (which != "SM"):
        w, v = tegula.sparse.eigsh(given, 5, which=which)
        np.testing.assert_allclose(w, expected, atol=1e-13)
        np.testing.assert_allclose(a @ v, v * w, atol=1e-12)
        assert_orthonormal(v)


def test_eigsh_with_a_mass_and_a_shift():
    a, m = laplacian(20), scipy.sparse.diags_array(np.arange(1.0, 401))
    w, v = tegula.sparse.eigsh(a, 4, m, sigma=0.01)
    assert_same(w, np.sort(scipy.sparse.linalg.eigsh(a.tocsc(), 4, m.tocsc(), sigma=0.01)[0]), 3000)
    assert_same(v.T @ (m @ v), np.eye(4))


@pytest.mark.parametrize("seed", range(4))
def test_svds(seed):
    case = Case(seed)
    a = case.entries(*case.pick((60, 35), (35, 60)))
    for given in (scipy.sparse.csr_array(a), scipy.sparse.linalg.aslinearoperator(a), a):
        u, s, vh = tegula.sparse.svds(given, 3)
        assert_same(s, np.linalg.svd(a)[1][2::-1])
        assert_same(a @ vh.conj().T, u * s)
