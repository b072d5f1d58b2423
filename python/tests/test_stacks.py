"""Stacks go to the library in one call, and each member is as it would be alone."""

import numpy as np
import pytest
import scipy.linalg
from numpy.linalg import LinAlgError
from support import assert_same

import tegula

TYPES = pytest.mark.parametrize("dtype", "fdFD")


def entries(dtype, *shape):
    generator = np.random.default_rng(sum(shape))
    imaginary = 1j * generator.normal(size=shape) if dtype in "FD" else 0
    return (generator.normal(size=shape) + imaginary).astype(dtype)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def definite(a):
    return a @ adjoint(a) / a.shape[-1] + np.eye(a.shape[-1], dtype=a.dtype)


def tasks():
    return tegula.statistic("cpu_tasks") + tegula.statistic("gpu_tasks")


def in_one_task(function, *arguments, **options):
    before = tasks()
    result = function(*arguments, **options)
    assert tasks() == before + 1
    return result


LAYOUTS = {
    "c": lambda a: a,
    "transposed": lambda a: a.swapaxes(-1, -2).copy().swapaxes(-1, -2),
    "fortran": np.asfortranarray,
    "sliced": lambda a: np.repeat(np.repeat(a, 2, -1), 2, 1)[:, ::2, :, ::2],
    "reversed": lambda a: a[::-1, :, ::-1].copy()[::-1, :, ::-1],
}


@TYPES
@pytest.mark.parametrize("layout", LAYOUTS)
def test_systems(dtype, layout):
    a = definite(entries(dtype, 2, 3, 7, 7)) + np.triu(entries(dtype, 2, 3, 7, 7)) / 8
    given, b = LAYOUTS[layout](a), entries(dtype, 3, 7, 2)
    whole = np.broadcast_to(b, (2, 3, 7, 2))
    assert_same(a @ in_one_task(tegula.solve, given, b), whole)
    assert_same(a.swapaxes(-1, -2) @ tegula.solve(given, b, transposed=True), whole)
    assert_same((a @ tegula.solve(given, b[0, :, 0])[..., None])[1, 2, :, 0], b[0, :, 0])
    assert_same(a[0, 0] @ in_one_task(tegula.solve, given[0, 0], b), b)
    assert_same(in_one_task(tegula.inv, given), np.linalg.inv(a))
    assert_same(in_one_task(tegula.matmul, given, b), a @ b)
    assert_same(in_one_task(tegula.det, given).astype(dtype), np.linalg.det(a))
    for ours, theirs in zip(tegula.slogdet(given), np.linalg.slogdet(a), strict=True):
        assert_same(ours, theirs)
    factors = in_one_task(tegula.lu_factor, given)
    for trans, m in enumerate([a, a.swapaxes(-1, -2), adjoint(a)]):
        assert_same(m @ in_one_task(tegula.lu_solve, factors, b, trans), whole)
        x = in_one_task(tegula.solve_triangular, given, b, trans, lower=True)
        assert_same((np.triu if trans else np.tril)(m) @ x, whole)


@TYPES
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("lower", [False, True])
def test_hermitian_members(dtype, layout, lower):
    a, b = definite(entries(dtype, 2, 3, 6, 6)), entries(dtype, 2, 3, 6, 1)
    given = LAYOUTS[layout](
        (np.tril if lower else np.triu)(a)
        + (np.triu(a * 0 + 5, 1) if lower else np.tril(a * 0 + 5, -1))
    )
    c = in_one_task(tegula.cholesky, given, lower)
    assert_same(c @ adjoint(c) if lower else adjoint(c) @ c, a)
    factor = tegula.cho_factor(given, lower)
    assert np.count_nonzero(factor[0] == 5) == 6 * 15
    assert_same(a @ in_one_task(tegula.cho_solve, factor, b), b)
    w, v = in_one_task(tegula.eigh, given, lower=lower)
    assert_same(v * w[..., None, :] @ adjoint(v), a)
    assert_same(tegula.eigvalsh(given, lower=lower), np.linalg.eigvalsh(a))


@TYPES
@pytest.mark.parametrize("shape", [(5, 5), (9, 4), (4, 9)])
def test_rectangles(dtype, shape):
    a, k = entries(dtype, 2, 3, *shape), min(shape)
    for mode in ("full", "economic"):
        q, r = in_one_task(tegula.qr, a, mode=mode)
        assert (q.shape[2:], r.shape[2:]) == tuple(
            x.shape for x in scipy.linalg.qr(a[0, 0], mode=mode)
        )
        assert_same(q @ r, a)
        assert (r == np.triu(r)).all()
    for full in (False, True):
        u, s, vh = in_one_task(tegula.svd, a, full)
        assert_same(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
        assert_same((adjoint(u) @ u)[1, 2], np.eye(u.shape[-1], dtype=dtype))
        assert_same((vh @ adjoint(vh))[1, 2], np.eye(vh.shape[-2], dtype=dtype))


@TYPES
@pytest.mark.parametrize("shape", [(5, 5), (9, 4), (4, 9)])
@pytest.mark.parametrize("sides", [(), (3,)])
def test_least_squares(dtype, shape, sides):
    a, b = entries(dtype, 2, 20, *shape), entries(dtype, shape[0], *sides)
    before = tasks()
    tegula.lstsq(a, b), tegula.pinv(a)
    assert tasks() - before <= 8
    a[0, 1], a[0, 2], a[0, 3, 1:] = 0, 1, a[0, 3, 0]
    a[1, 0] *= np.finfo(dtype).max / 100
    a[1, 1] *= np.finfo(dtype).tiny * 1000
    for function in (
        lambda a: tegula.lstsq(a, b, 1e-4),
        lambda a: tegula.lstsq(a, b)[2:],
        lambda a: tegula.pinv(a, rtol=1e-4, return_rank=True),
    ):
        together = function(a)
        for index in np.ndindex(2, 4):
            for whole, alone in zip(together, function(a[index]), strict=True):
                assert whole[index].shape == np.shape(alone)
                size = np.nan_to_num(abs(np.asarray(alone))).max(initial=0)
                np.testing.assert_allclose(whole[index], alone, 0, 1e3 * np.finfo(dtype).eps * size)


def as_each_alone(function, *arrays, **options):
    """Results of the whole stack, which takes a few tasks, and of its last member."""
    before = tasks()
    together = function(*arrays, **options)
    assert tasks() - before <= 5
    return together, function(*(a[-1] for a in arrays), **options)


@TYPES
@pytest.mark.parametrize("flag", [False, True])
@pytest.mark.parametrize(
    "structure",
    ["pos", "sym", "her", "lower triangular", "upper triangular", "diagonal", "tridiagonal"],
)
def test_structured_systems(dtype, flag, structure):
    a, b = entries(dtype, 9, 6, 6) + 12 * np.eye(6, dtype=dtype), entries(dtype, 9, 6, 2)
    options = {"assume_a": structure, "lower": flag}
    for together, alone in (
        as_each_alone(tegula.solve, a, b, **options),
        as_each_alone(lambda a: tegula.solve(a, b[0, :, 0], transposed=True, **options), a),
        as_each_alone(tegula.inv, a, **options),
    ):
        assert_same(together[-1], alone)
    a[4, 0, 5] = np.nan
    with pytest.raises(ValueError, match=r"member \[4\]"):
        tegula.inv(a, **options)


@TYPES
@pytest.mark.parametrize("kind", [1, 2, 3])
def test_pairs_subsets_and_reflectors(dtype, kind):
    a, b = entries(dtype, 9, 6, 6), definite(entries(dtype, 9, 6, 7)[..., 1:])
    for arrays, options in (
        ((a, b), {"type": kind, "lower": kind > 1}),
        ((a, b), {"type": kind, "subset_by_index": [1, 3]}),
        ((a,), {"subset_by_index": [kind, 5]}),
    ):
        (w, v), (values, vectors) = as_each_alone(tegula.eigh, *arrays, **options)
        assert_same((w[-1], abs(v[-1])), (values, abs(vectors)), 3000)
    ((v, tau), r), alone = as_each_alone(tegula.qr, a[..., : 2 * kind], mode="raw")
    assert_same(((v[-1], tau[-1]), r[-1]), alone)
    with pytest.raises(LinAlgError, match=r"member \[0\]"):
        tegula.eigh(a, -b, type=kind)


def test_a_failure_names_its_member():
    a, b = definite(entries("d", 2, 3, 4, 4)), np.ones(4)
    a[1, 2] = 1
    for function in (tegula.inv, tegula.cholesky):
        with pytest.raises(LinAlgError, match=r"member \[1, 2\]"):
            function(a)
    assert tegula.det(a)[1, 2] == 0
    a[0, 1, 3, 0] = np.nan
    for function in (tegula.cholesky, tegula.eigh, tegula.qr, tegula.svd, tegula.det, tegula.pinv):
        with pytest.raises(ValueError, match=r"infs or NaNs, in member \[0, 1\]"):
            function(a)
    with pytest.warns(tegula.LinAlgWarning):
        x = tegula.solve(a[0], b, check_finite=False)
    assert np.isnan(x).any(axis=1).tolist() == [False, True, False]


@pytest.mark.parametrize("dtype", "fd")
def test_pivot_growth_is_mended(dtype):
    n = 60
    a = entries(dtype, 3, n, n)
    a[1] = np.eye(n) - np.tri(n, n, -1)
    a[1, :, -1] = 1
    x = entries(dtype, 3, n, 1)
    assert abs(tegula.solve(a, a @ x)[1] - x[1]).max() < 1000 * np.finfo(dtype).eps


@pytest.mark.parametrize("dtype", "fd")
def test_only_the_ill_conditioned_are_warned_of(dtype):
    u, _, vh = np.linalg.svd(entries("d", 200, 12, 12))
    eps = np.finfo(dtype).eps
    tegula.inv((u * np.geomspace(1, 100 * eps, 12) @ vh).astype(dtype))
    rows = np.geomspace(1, eps / 100, 12)[:, None]
    with pytest.warns(tegula.LinAlgWarning, match=r"member \[0\] of the stack, and 199 more"):
        x = tegula.solve((rows * u).astype(dtype), (rows * u[..., :1]).astype(dtype))
    assert abs(x[..., 0] - np.eye(12)[0]).max() < 30 * eps


def test_a_member_has_the_same_bits_anywhere():
    a = definite(entries("d", 50, 9, 9))
    for function in (tegula.inv, tegula.cholesky, tegula.eigvalsh, tegula.svdvals):
        assert (function(a)[17] == function(a[16:19])[1]).all()
