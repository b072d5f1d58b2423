"""tegula.torch gives what PyTorch gives, where PyTorch is there."""

import importlib

import pytest

import tegula

torch = pytest.importorskip("torch", "2.9")
switch = importlib.import_module("tegula.torch")
linalg = torch.linalg


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    torch.manual_seed(1)
    return request.param


def tasks():
    return tegula.statistic("cpu_tasks") + tegula.statistic("gpu_tasks")


def is_taken(work):
    before = tasks()
    work()
    return tasks() > before


def definite(a):
    return a @ a.mH + torch.eye(a.shape[-2], device=a.device)


def from_eigenpairs(w, v):
    return v * w.sqrt()[..., None, :] @ v.mH


def from_unsymmetric_pairs(w, v):
    return v * (w * w)[..., None, :] @ linalg.inv(v)


def polar_factor(u, s, vh):
    return u @ vh


# None of these depends on the signs that a method is free to choose.
FUNCTIONS = {
    "cholesky": lambda a: linalg.cholesky(definite(a), upper=True),
    "solve": lambda a: linalg.solve(definite(a), a),
    "inv": lambda a: linalg.inv(definite(a)),
    "lu_factor": lambda a: linalg.lu_factor(a)[0],
    "qr": lambda a: linalg.qr(a).Q.abs() + linalg.qr(a).R.abs().mean(),
    "eigh": lambda a: from_eigenpairs(*linalg.eigh(definite(a.mH), "U")),
    "eigvalsh": lambda a: linalg.eigvalsh(definite(a.mH)),
    "eig": lambda a: from_unsymmetric_pairs(*linalg.eig(a[..., : a.shape[-1], :])),
    "eigvals": lambda a: linalg.eigvals(a[..., : a.shape[-1], :]).abs().sort().values,
    "matrix_exp": lambda a: linalg.matrix_exp(a[..., : a.shape[-1], :] / 8),
    "svd": lambda a: polar_factor(*linalg.svd(a, full_matrices=False)),
    "svdvals": lambda a: linalg.svdvals(a),
    "lstsq": lambda a: linalg.lstsq(a, a.flip(0), driver="gels").solution,
}


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("shape", [(7, 5), (90, 70)])
def test_results_and_gradients_are_pytorchs(device, name, dtype, shape):
    a = torch.randn(shape, dtype=dtype, device=device, requires_grad=True)

    def both():
        result = FUNCTIONS[name](a)
        return result, torch.autograd.grad(result.abs().square().cos().sum(), a)

    expected = both()
    with switch.enable(always=True):
        assert is_taken(both)
        torch.testing.assert_close(both(), expected)
    assert not is_taken(both)


@pytest.mark.parametrize("name", ["cholesky", "solve", "qr", "eigh", "svd", "matrix_exp"])
def test_stacks_under_vmap_and_compile(device, name):
    a, function = torch.randn(9, 6, 4, dtype=torch.float64, device=device), FUNCTIONS[name]
    expected = torch.vmap(function)(a), function(a)
    with switch.enable(always=True):
        mapped, compiled = torch.vmap(function), torch.compile(function, backend="aot_eager")
        assert is_taken(lambda: mapped(a)) and is_taken(lambda: compiled(a))
        torch.testing.assert_close((mapped(a), compiled(a)), expected)


@pytest.mark.parametrize("shape", [(6, 6), (3, 6, 6), (70, 70)])
def test_results_are_laid_out_as_pytorchs(device, shape):
    a = definite(torch.randn(shape, device=device))

    def layouts():
        results = (
            *linalg.cholesky_ex(a),
            *linalg.lu_factor_ex(a),
            *linalg.qr(a[..., :4]),
            *linalg.qr(a[..., :4], "r"),
            *linalg.eigh(a),
            *linalg.eig(a),
            linalg.matrix_exp(a / 100),
            *linalg.svd(a[..., :4]),
        )
        return [(x.shape, x.stride(), x.dtype, x.device) for x in results]

    expected = layouts()
    with switch.enable(always=True):
        assert layouts() == expected


def test_failures_are_pytorchs(device):
    a = torch.diag(torch.tensor([1.0, 0, -1], device=device))
    with switch.enable(always=True):
        assert linalg.cholesky_ex(a).info == 2 and linalg.lu_factor_ex(a).info == 2
        assert linalg.qr(a * torch.nan).R.isnan().any()
        with pytest.raises(linalg.LinAlgError, match="singular"):
            linalg.inv(a)
        with pytest.raises(RuntimeError, match="square"):
            linalg.eigh(a[:2])


def test_only_calls_that_gain_are_taken(device):
    stack = torch.randn(1000, 8, 8, device=device)
    with switch.enable():
        assert is_taken(lambda: linalg.qr(stack)) == (device == "cuda")
        assert not is_taken(lambda: linalg.qr(stack[0]))
