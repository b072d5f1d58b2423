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
    for name in ("asarray", "empty", "stack"):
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
