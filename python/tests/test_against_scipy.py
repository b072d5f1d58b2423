"""Every function beside SciPy's, on seeded shapes, types, layouts and options."""

import numpy as np
import pytest
import scipy.linalg
from support import Case, assert_orthonormal, assert_same

import tegula


@pytest.fixture(params=range(24))
def case(request, tile):
    return Case(request.param)


def ours(case, name, *arrays, may_overwrite="", **options):
    """In random layouts. What it was not allowed to overwrite must be intact."""
    given = [case.laid_out(a) for a in arrays]
    overwrites = {f"overwrite_{letter}": case.flag() for letter in may_overwrite}
    result = getattr(tegula, name)(*given, **options, **overwrites)
    for letter, before, after in zip("ab", arrays, given, strict=False):
        if not overwrites.get(f"overwrite_{letter}"):
            np.testing.assert_array_equal(after, before)
    return result


def compare(case, name, *arrays, may_overwrite="", slack=300, **options):
    result = ours(case, name, *arrays, may_overwrite=may_overwrite, **options)
    assert_same(result, getattr(scipy.linalg, name)(*arrays, **options), slack)


def test_solve(case):
    n = case.size()
    transposed = case.dtype.kind == "f" and case.flag()
    compare(
        case, "solve", case.regular(n), case.sides(n), may_overwrite="ab", transposed=transposed
    )


def test_solve_with_a_structure(case):
    n, lower = case.size(), case.flag()
    a = case.definite(n)
    symmetric = np.tril(a) + np.tril(a, -1).T + 4 * np.eye(n, dtype=a.dtype)
    for structure, whole in (("pos", a), ("her", -a), ("sym", symmetric)):
        b, options = case.sides(n), {"assume_a": structure, "lower": lower}
        half = case.triangle(whole, lower)
        x = ours(case, "solve", half, b, may_overwrite="ab", **options)
        assert_same(x, np.linalg.solve(whole, b))
        assert_same(ours(case, "inv", half, may_overwrite="a", **options), np.linalg.inv(whole))


def test_solve_triangular(case):
    n, lower = case.size(), case.flag()
    a = case.entries(n, n) / n + np.eye(n, dtype=case.dtype) * 3
    options = {"lower": lower, "unit_diagonal": case.flag(), "trans": case.pick(0, 1, 2, *"NTC")}
    compare(case, "solve_triangular", a, case.sides(n), may_overwrite="b", **options)


def test_cholesky(case):
    n, lower = case.size(), case.flag()
    a, b = case.triangle(case.definite(n), lower), case.sides(n)
    compare(case, "cholesky", a, may_overwrite="a", lower=lower)
    c, side = ours(case, "cho_factor", a, may_overwrite="a", lower=lower)
    theirs = scipy.linalg.cho_factor(a, lower)
    half = np.tril if lower else np.triu
    assert side == lower
    assert_same(half(c), half(theirs[0]))
    x = tegula.cho_solve((case.laid_out(c), side), case.laid_out(b), case.flag())
    assert_same(x, scipy.linalg.cho_solve(theirs, b))


def test_lu(case):
    n, trans = case.size(), case.pick(0, 1, 2)
    compare(case, "lu_factor", case.entries(n, case.size()), may_overwrite="a")
    a, b = case.regular(n), case.sides(n)
    lu, piv = scipy.linalg.lu_factor(a)
    x = tegula.lu_solve((case.laid_out(lu), piv), case.laid_out(b), trans, case.flag())
    assert_same(x, scipy.linalg.lu_solve((lu, piv), b, trans))


def test_inverse_and_determinant(case):
    a = case.regular(case.size())
    compare(case, "inv", a, may_overwrite="a")
    assert_same(tuple(ours(case, "slogdet", a)), tuple(np.linalg.slogdet(a)), 3000)
    determinant, theirs = ours(case, "det", a, may_overwrite="a"), scipy.linalg.det(a)
    assert type(determinant) is type(theirs)
    assert abs(determinant - theirs) < 300 * case.epsilon * abs(theirs)


@pytest.mark.parametrize("mode", ["full", "economic", "r", "raw"])
def test_qr(case, mode):
    compare(case, "qr", case.regular(case.size(), case.size()), may_overwrite="a", mode=mode)


def test_least_squares(case):
    a = case.regular(case.size(), case.size())
    x, residues, *rest = ours(case, "lstsq", a, b := case.sides(len(a)), may_overwrite="ab")
    theirs = scipy.linalg.lstsq(a, b)
    assert_same((x, *rest), (theirs[0], *theirs[2:]))
    np.testing.assert_allclose(residues, theirs[1].real, rtol=1e5 * case.epsilon)
    assert np.shape(residues) == np.shape(theirs[1])
    compare(case, "pinv", a, return_rank=case.flag())


def test_least_squares_of_low_rank(case):
    a = np.tile(case.regular(case.size() + 5, 5), 8)
    x, residues, *rest = ours(case, "lstsq", a, b := case.sides(len(a)), cond=1e-4)
    theirs = scipy.linalg.lstsq(a, b, 1e-4)
    assert_same((x, *rest), (theirs[0], *theirs[2:]))
    assert np.isnan(residues).all()
    compare(case, "pinv", a, rtol=1e-4, return_rank=True)
    compare(case, "pinv", a, atol=2.0, rtol=0, return_rank=True, slack=3000)


def subset(case, w):
    low, high = sorted(case.random.integers(len(w), size=2))
    gaps = np.concatenate([[-np.inf], (w[1:] + w[:-1]) / 2, [np.inf]])
    by_value = {"subset_by_value": (gaps[low], gaps[high + 1])}
    return case.pick({}, {"subset_by_index": (low, high)}, by_value)


def test_eigh(case):
    a, lower = case.hermitian(case.size()), case.flag()
    options = subset(case, np.linalg.eigvalsh(a)) | {"lower": lower}
    half = case.triangle(a, lower)
    compare(case, "eigvalsh", half, may_overwrite="a", slack=3000, **options)
    w, v = ours(case, "eigh", half, may_overwrite="a", **options)
    assert_same(w, scipy.linalg.eigh(half, **options)[0], 3000)
    assert_orthonormal(v)
    assert_same(a @ v, v * w, 10000)


def test_generalized_eigh(case):
    n, lower, kind = case.size(), case.flag(), case.pick(1, 2, 3)
    a, b = case.hermitian(n), case.definite(n)
    options = subset(case, scipy.linalg.eigvalsh(a, b, type=kind)) | {"lower": lower, "type": kind}
    halves = case.triangle(a, lower), case.triangle(b, lower)
    compare(case, "eigvalsh", *halves, may_overwrite="ab", slack=3000, **options)
    w, v = ours(case, "eigh", *halves, may_overwrite="ab", **options)
    left, right = {1: (a @ v, b @ v), 2: (a @ b @ v, v), 3: (b @ a @ v, v)}[kind]
    assert_same(left, right * w, 30000)
    weighted = np.linalg.solve(b, v) if kind == 3 else b @ v
    assert_same(v.conj().T @ weighted, np.eye(len(w), dtype=case.dtype))


def test_svd(case):
    a, full = case.entries(case.size(), case.size()), case.flag()
    compare(case, "svdvals", a, may_overwrite="a")
    compare(case, "svd", a, compute_uv=False)
    u, s, vh = ours(case, "svd", a, may_overwrite="a", full_matrices=full)
    assert [x.shape for x in (u, s, vh)] == [x.shape for x in scipy.linalg.svd(a, full)]
    assert_orthonormal(u)
    assert_orthonormal(vh.T)
    assert_same(u[:, : len(s)] * s @ vh[: len(s)], a)


def test_matmul(case):
    k = case.size()
    a = case.entries(*case.pick((), (case.size(),), (2, 1, 3)), k)
    b = case.entries(*case.pick((k,), (k, case.size()), (4, k, 2)))
    assert_same(ours(case, "matmul", a, b), a @ b, 3000)


def assert_same_set(ours, theirs, slack):
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    distances = abs(ours[:, None] - theirs)
    tolerance = slack * np.finfo(theirs.dtype).eps * abs(theirs).max()
    assert max(distances.min(0).max(), distances.min(1).max()) <= tolerance


def test_eig(case):
    a = case.regular(case.size())
    w, left, right = ours(case, "eig", a, may_overwrite="a", left=True)
    theirs = scipy.linalg.eig(a)
    assert_same_set(w, theirs[0], 3000)
    assert_same_set(ours(case, "eigvals", a), theirs[0], 3000)
    assert left.dtype == right.dtype == theirs[1].dtype
    assert_same((a @ right).astype(w.dtype), right * w)
    assert_same((a.conj().T @ left).astype(w.dtype), left * w.conj())
    assert_same(np.linalg.norm(right, axis=0), np.ones_like(w.real))


def test_schur_and_hessenberg(case):
    a, output = case.regular(case.size()), case.pick("real", "complex")
    t, z, count = ours(case, "schur", a, may_overwrite="a", output=output, sort="lhp")
    theirs = scipy.linalg.schur(a, output, sort="lhp")
    assert count == theirs[2] and (t.diagonal().real[:count] < 0).all()
    assert not np.tril(t, -1 if t.dtype.kind == "c" else -2).any()
    assert_orthonormal(z)
    assert_same(z @ t @ z.conj().T, a.astype(theirs[0].dtype), 1000)
    h, q = ours(case, "hessenberg", a, may_overwrite="a", calc_q=True)
    assert not np.tril(h, -2).any()
    assert_orthonormal(q)
    assert_same(q @ h @ q.conj().T, a)


def test_functions_and_equations(case):
    def shifted(n):
        return case.regular(n) + 3 * np.eye(n, dtype=case.dtype)

    a, b = shifted(case.size()), shifted(case.size())
    for name in ("expm", "sqrtm", "logm"):
        theirs = getattr(scipy.linalg, name)(a.astype(np.result_type(a, float)))
        assert_same(ours(case, name, a), theirs.astype(a.dtype))
    compare(case, "solve_sylvester", a, b, case.entries(len(a), len(b)))
    compare(case, "solve_continuous_lyapunov", a, q := case.entries(*a.shape))
    x = ours(case, "solve_discrete_lyapunov", a / 8, q)
    assert_same(x - a @ x @ a.conj().T / 64, q)


def test_ldl_and_inertia(case):
    a, lower = case.hermitian(case.size()), case.flag()
    half, w = case.triangle(a, lower), np.linalg.eigvalsh(a)
    lu, d, order = ours(case, "ldl", half, may_overwrite="a", lower=lower)
    assert not (np.triu(lu[order], 1) if lower else np.tril(lu[order], -1)).any()
    assert_same(lu @ d @ lu.conj().T, a, 1000)
    assert tuple(ours(case, "inertia", half, lower=lower)) == (sum(w > 0), sum(w < 0), 0)


def test_pivoted_factors(case):
    a = case.entries(case.size(), case.size())
    compare(case, "lu", a, may_overwrite="a", permute_l=case.flag(), p_indices=case.flag())
    q, r, order = ours(case, "qr", a, may_overwrite="a", mode="economic", pivoting=True)
    theirs = scipy.linalg.qr(a, mode="economic", pivoting=True)
    assert_same(q @ r, a[:, order])
    assert_same(abs(r.diagonal()), abs(theirs[1].diagonal()))


def test_rank_and_subspaces(case):
    a = np.tile(case.regular(case.size() + 5, 5), 3)
    b, options = case.sides(len(a)), {"cond": 1e-4, "lapack_driver": "gelsy"}
    x, _, rank, values = ours(case, "lstsq", a, b, **options)
    assert_same(x, scipy.linalg.lstsq(a, b, **options)[0])
    assert (rank, values) == (5, None)
    for name in ("null_space", "orth"):
        basis, theirs = ours(case, name, a, rcond=1e-4), getattr(scipy.linalg, name)(a, 1e-4)
        assert basis.shape == theirs.shape
        assert_same(basis @ basis.conj().T, theirs @ theirs.conj().T)
    compare(case, "polar", case.regular(case.size(), case.size()), side=case.pick("left", "right"))


@pytest.mark.parametrize("n", [3, 20, 70])
@pytest.mark.parametrize("seed", range(4))
def test_stacks_of_eig_expm_and_ldl(seed, n):
    a = Case(seed).entries(2, 3, n, n) / n**0.5
    w, v = tegula.eig(a)
    assert_same((a @ v).astype(w.dtype), v * w[..., None, :])
    assert_same(tegula.expm(a), scipy.linalg.expm(a))
    lu, d, _ = tegula.ldl(hermitian := a + a.mT.conj())
    assert_same(lu @ d @ lu.mT.conj(), hermitian, 1000)
    assert_same(tegula.inertia(hermitian).negative, (np.linalg.eigvalsh(hermitian) < 0).sum(-1))


def test_a_general_pair_is_refused():
    with pytest.raises(NotImplementedError, match="QZ"):
        tegula.eig(np.eye(2), np.eye(2))
