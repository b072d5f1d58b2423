"""Arrays of CuPy, PyTorch and JAX, where those and a GPU are there."""

import contextlib
import functools
import sys
import types

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from support import Case, assert_same

import tegula


class HostAsDevice(np.ndarray):
    """Takes the path of an array on a GPU, which our C functions cannot tell from it."""

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self):
        """Like CuPy, it exports only from the current device, which is not its own."""
        raise BufferError("the array is on another device than the current one")

    @property
    def data(self):
        return types.SimpleNamespace(ptr=self.ctypes.data)

    device = types.SimpleNamespace(id=0)

    def get(self):
        return self.view(np.ndarray)


def made_by(function, *arguments, **options):
    return function(*arguments, **options).view(HostAsDevice)


def imitation(monkeypatch):
    module = types.ModuleType("cupy")
    vars(module).update(vars(np), __name__="cupy", ndarray=HostAsDevice)
    module.cuda = types.SimpleNamespace(
        Device=contextlib.nullcontext, get_current_stream=lambda _: types.SimpleNamespace(ptr=0)
    )
    for name in ("asarray", "empty", "stack", "tril", "triu"):
        vars(module)[name] = functools.partial(made_by, getattr(np, name))
    monkeypatch.setitem(sys.modules, "cupy", module)
    return module.asarray, HostAsDevice.get


def with_gpu(name):
    if "GPU 0" not in tegula.get_option("hardware"):
        pytest.skip("there is no GPU")
    return pytest.importorskip(name)


@pytest.fixture(params=["imitation", "cupy", "torch", "torch on the host", "jax"])
def library(request, monkeypatch):
    """Functions from NumPy's arrays and back."""
    if request.param == "imitation":
        return imitation(monkeypatch)
    if request.param == "cupy":
        return with_gpu("cupy").asarray, lambda x: x.get()
    if request.param == "jax":
        monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        jax = with_gpu("jax")
        jax.config.update("jax_enable_x64", True)
        return jax.numpy.asarray, np.asarray
    torch = with_gpu("torch") if request.param == "torch" else pytest.importorskip("torch")
    device = "cuda" if request.param == "torch" else "cpu"
    return lambda a: torch.asarray(a, device=device), lambda x: x.cpu().numpy()


@pytest.mark.parametrize("seed", [0, 3])
def test_results_are_of_the_callers_kind(library, seed):
    pytest.importorskip("scipy", "1.16")  # the first that takes stacks
    send, fetch = library
    case = Case(seed)
    a, square, tall, b = case.definite(40), case.regular(40), case.regular(40, 30), case.entries(40)

    def back(result):
        if isinstance(result, tuple):
            return tuple(map(back, result))
        if isinstance(result, int):
            return result
        assert type(result) is type(send(b))
        assert result.__dlpack_device__() == send(b).__dlpack_device__()
        return fetch(result)

    for name, *arrays in (
        ("solve", square, b),
        ("solve", np.stack([a, square]), b),
        ("solve_triangular", a, tall),
        ("cholesky", a),
        ("lu_factor", square),
        ("inv", square),
        ("qr", tall),
        ("pinv", tall),
        ("pinv", np.stack([tall, 0 * tall, 2 * tall])),
        ("eigvalsh", a),
        ("svdvals", tall),
    ):
        for lay_out in (send, lambda x: send(x.T.copy()).T if x.ndim == 2 else send(x)):
            given = [lay_out(x.copy()) for x in arrays]
            assert_same(back(getattr(tegula, name)(*given)), getattr(scipy.linalg, name)(*arrays))
            assert_same(fetch(given[0]), arrays[0], 0)
    assert_same(back(tegula.lstsq(send(tall), send(b))), tegula.lstsq(tall, b), 3000)
    several = np.stack([tall, 2 * tall, tall * tall.dtype.type(1e-15)])
    assert_same(back(tegula.lstsq(send(several), send(b))), tegula.lstsq(several, b), 3000)
    w, v = back(tegula.eigh(send(a)))
    assert_same(a @ v, v * w)
    u, s, vh = back(tegula.svd(send(tall), False))
    assert_same(u * s @ vh, tall)
    x = np.linalg.solve(a, b)
    assert_same(back(tegula.cho_solve(tegula.cho_factor(send(a)), b)), x)
    assert_same(back(tegula.lu_solve(tegula.lu_factor(send(a)), send(b))), x)
    assert_same(back(tegula.matmul(send(a)[::2, ::2], send(b)[::2])), a[::2, ::2] @ b[::2])
    assert_same(back(tegula.Matrix(send(a)).to_array()), a, 0)
    assert_same(back(tegula.sparse.cg(send(a), send(b), rtol=30 * case.epsilon)), (x, 0), 1000)
    with pytest.raises(ValueError, match="infs or NaNs"):
        tegula.inv(send(a * np.float32("nan")))


@pytest.mark.parametrize("shape", [(5, 5), (20, 5, 5), (20, 70, 70), (130, 130)])
def test_a_repeated_call_has_its_own_data_and_failures(library, shape):
    send, fetch = library
    case, n = Case(1), shape[-1]
    for _ in range(3):
        a, b = case.entries(*shape), case.entries(*shape)
        a = a @ a.swapaxes(-1, -2) + n * np.eye(n)
        assert_same(fetch(tegula.cholesky(send(a), lower=True)), np.linalg.cholesky(a))
        assert_same(fetch(tegula.solve(send(a), send(b))), np.linalg.solve(a, b))
        assert_same(fetch(tegula.solve(*[send(a)] * 2)), 0 * a + np.eye(n))
        assert_same(fetch(tegula.matmul(send(a), send(b))), a @ b)
        assert_same(fetch(tegula.eigh(send(a))[0]), np.linalg.eigvalsh(a))
        x = tegula.solve(send(a), send(b), assume_a="lower triangular")
        assert_same(fetch(x), np.linalg.solve(np.tril(a), b))
        assert_same(fetch(tegula.eigh(send(a), send(2 * a))[0]), 0 * a[..., 0] + 0.5)
    a[..., 1, :] = a[..., :, 1] = 0
    with pytest.raises(np.linalg.LinAlgError):
        tegula.cholesky(send(a), lower=True)
    with pytest.raises(np.linalg.LinAlgError):
        tegula.solve(send(a), send(b))
    a[..., 0, -1] = np.nan
    with pytest.raises(ValueError, match="infs or NaNs"):
        tegula.cholesky(send(a), lower=True)


def test_a_member_has_the_same_bits_anywhere_on_the_gpu():
    cupy = with_gpu("cupy")
    for n in (9, 30, 70):
        a = cupy.asarray(Case(1).entries(100, n, n))
        for function in (tegula.inv, tegula.eigvalsh, tegula.svdvals, lambda a: tegula.qr(a)[0]):
            assert (function(a)[17] == function(a[16:60])[1]).all()


def test_work_on_the_callers_stream_comes_first():
    cupy = with_gpu("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        a = cupy.eye(4096)
        for _ in range(10):
            a = 2 * a @ cupy.eye(4096)
        assert_same(tegula.solve(a, cupy.ones(4096)).get(), np.full(4096, 2.0**-10))


def test_cupys_sparse_arrays():
    cupy, sparse = with_gpu("cupy"), with_gpu("cupyx.scipy.sparse")
    a = scipy.sparse.diags([-1.0, 3, -1], [-1, 0, 1], (500, 500), "csr")
    x, info = tegula.sparse.cg(sparse.csr_matrix(a), cupy.ones(500), rtol=1e-14)
    assert_same((a @ x.get(), info), (np.ones(500), 0), 3000)
