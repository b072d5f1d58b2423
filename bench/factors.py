"""Times sparse factors and modes beside a peer, and checks every result.

python bench/factors.py plane:1000 solid:64 stokes:300 waves:500 --vs cholmod
python bench/factors.py solid:64 --modes --vs cholmod

The peers are Debian's libsuitesparse-dev and libmumps-seq-dev, through bench/sparse/direct_peers.c,
which this compiles; and cuDSS 1.0, which needs CuPy. Times are in milliseconds: from the matrix to
the answer; for new factors; for a solve, which beside cuDSS has its vectors on the GPU.
"""

import argparse
import ctypes
import importlib
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sparse
import scipy.sparse.linalg

import tegula
from tegula._library import call, function
from tegula._sparse_matrix import copy_of_sparse


def line(n: int) -> Any:
    return sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(n, n))


def stokes(n: int) -> Any:
    """On a staggered grid, with one pressure fixed."""
    slope = sparse.diags_array([-1.0, 1], offsets=[0, -1], shape=(n, n - 1))
    b = sparse.hstack(
        [sparse.kron(sparse.eye_array(n), slope), sparse.kron(slope, sparse.eye_array(n))]
    ).tocsr()[1:]
    k = sparse.block_diag(
        [sparse.kronsum(line(n - 1), line(n)), sparse.kronsum(line(n), line(n - 1))]
    )
    return sparse.block_array([[k, b.T], [b, None]])


MATRICES: dict[str, Callable[[int], Any]] = {
    "plane": lambda n: sparse.kronsum(line(n), line(n)),
    "solid": lambda n: sparse.kronsum(sparse.kronsum(line(n), line(n)), line(n)),
    "waves": lambda n: sparse.kronsum(line(n), line(n)) - 0.1 * sparse.eye_array(n * n),
    "stokes": stokes,
}


class Ours:
    def __init__(self, a: Any) -> None:
        self.a, self.factors = a, tegula.sparse.splu(a)
        self.solve, self.entries = self.factors.solve, self.factors.nnz

    def refactoring(self) -> Callable[[], object]:
        """From a matrix that the library already has, as the peers' is."""
        matrix = copy_of_sparse(self.a, self.a.dtype)
        return lambda: call(function("factors_compute"), self.factors._handle, matrix)


class Peer:
    def __init__(self, library: ctypes.CDLL, name: str, a: Any, is_definite: bool) -> None:
        self.step = library["peer_" + name]
        self.step.restype = ctypes.c_double
        self.given = (a.shape[0], a.indptr.ctypes, a.indices.ctypes, a.data.ctypes, is_definite)
        self.step(ord("A"), *self.given, None)
        self.entries = self.step(ord("F"), *self.given, None)

    def refactoring(self) -> Callable[[], object]:
        return lambda: self.step(ord("F"), *self.given, None)

    def solve(self, b: Any) -> Any:
        x = b.copy()
        self.step(ord("S"), *self.given, x.ctypes)
        return x


class Cudss:
    """With its threaded ordering."""

    ANALYSIS, FACTORIZATION, SOLVE = 3, 4, 0x3F0
    DOUBLE, INT32, SYMMETRIC, DEFINITE, UPPER, ENTRIES = 1, 10, 1, 3, 2, 1

    def __init__(self, a: Any, is_definite: bool) -> None:
        self.library, n = ctypes.CDLL("libcudss.so.1"), ctypes.c_int64(a.shape[0])
        self.arrays = [on_gpu(x) for x in (a.indptr, a.indices, a.data, *np.zeros((2, n.value)))]
        starts, cols, values, *vectors = (ctypes.c_void_p(x.data.ptr) for x in self.arrays)
        self.all = handle, config, data, matrix, *sides = [ctypes.c_void_p() for _ in range(6)]
        self.call("Create", ctypes.byref(handle))
        self.call("SetThreadingLayer", handle, b"libcudss_mtlayer_gomp.so.1")
        self.call("ConfigCreate", ctypes.byref(config))
        self.call("DataCreate", handle, ctypes.byref(data))
        rows = (n, n, ctypes.c_int64(a.nnz), starts, None, cols, values, self.INT32, self.INT32)
        kind = self.DEFINITE if is_definite else self.SYMMETRIC
        self.call("MatrixCreateCsr", ctypes.byref(matrix), *rows, self.DOUBLE, kind, self.UPPER, 0)
        for side, vector in zip(sides, vectors, strict=True):
            self.call(
                "MatrixCreateDn",
                ctypes.byref(side),
                n,
                ctypes.c_int64(1),
                n,
                vector,
                self.DOUBLE,
                0,
            )
        self.execute(self.ANALYSIS)
        self.execute(self.FACTORIZATION)
        found, size = ctypes.c_int64(), ctypes.c_size_t(8)
        self.call(
            "DataGet", handle, data, self.ENTRIES, ctypes.byref(found), size, ctypes.byref(size)
        )
        self.entries = found.value

    def call(self, name: str, *arguments: Any) -> None:
        if status := self.library["cudss" + name](*arguments):
            raise SystemExit(f"cudss{name} gave {status}")

    def execute(self, phase: int) -> None:
        self.call("Execute", self.all[0], phase, *self.all[1:])
        self.arrays[0].device.synchronize()

    def refactoring(self) -> Callable[[], object]:
        return lambda: self.execute(self.FACTORIZATION)

    def solve(self, b: Any) -> Any:
        x, own = self.arrays[3:]
        own[:] = on_gpu(b)
        self.execute(self.SOLVE)
        return x.get() if isinstance(b, np.ndarray) else x


def on_gpu(x: Any) -> Any:
    return importlib.import_module("cupy").asarray(x)


def compiled_peers(folder: str) -> ctypes.CDLL:
    source, target = Path(__file__).parent / "sparse/direct_peers.c", Path(folder, "peers.so")
    libraries = ["-lcholmod", "-lumfpack", "-ldmumps_seq"]
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", target, *libraries], check=True)
    return ctypes.CDLL(str(target))


def timed(work: Callable[[], Any], runs: int = 1) -> tuple[float, Any]:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(1e3 * (time.perf_counter() - start))
    return min(times), result


def time_factors(a: Any, make: Callable[[], Any], has_gpu: bool) -> str:
    b = np.random.default_rng(1).normal(size=a.shape[0])
    first, factors = timed(make)
    solving, x = timed(lambda: factors.solve(b))
    error = abs(b - a @ x).max() / (abs(a).sum(1).max() * abs(x).max())
    if not error < 1e-8:
        raise SystemExit(f"the result is wrong: the error is {error:g}")
    b = on_gpu(b) if has_gpu else b
    again, later = (
        timed(factors.refactoring(), 1 if first > 3000 else 3)[0],
        timed(lambda: factors.solve(b), 3)[0],
    )
    times = f"{first + solving:.4g}; {again:.4g}; {later:.4g}"
    return f"{times}, {factors.entries / 1e6:.1f} million entries, error {error:.0e}"


def time_modes(a: Any, make: Callable[[], Any] | None) -> str:
    def by_scipy(make: Callable[[], Any]) -> Any:
        inverse = scipy.sparse.linalg.LinearOperator(a.shape, make().solve, dtype=float)
        return scipy.sparse.linalg.eigsh(a, 20, sigma=0, OPinv=inverse)

    spent, (w, v) = timed(lambda: by_scipy(make) if make else tegula.sparse.eigsh(a, 20, sigma=0))
    if not abs(a @ v - v * w).max() < 1e-12:
        raise SystemExit("the modes are wrong")
    return f"{spent:.5g}, the last value {w.max():.10g}"


def compare(case: str, of_modes: bool, peers: list[str], library: Any) -> None:
    kind, side = case.split(":")
    a, is_definite = sparse.csr_array(MATRICES[kind](int(side))), kind in ("plane", "solid")
    a.eliminate_zeros()
    a.sort_indices()
    a.indptr, a.indices = a.indptr.astype("i"), a.indices.astype("i")
    for name in ["tegula", *peers]:

        def make(name: str = name) -> Any:
            if name == "tegula":
                return Ours(a)
            return Cudss(a, is_definite) if name == "cudss" else Peer(library, name, a, is_definite)

        if of_modes:
            print(case, name + ":", time_modes(a, None if name == "tegula" else make), flush=True)
        elif is_definite or name != "cholmod":
            print(case, name + ":", time_factors(a, make, "cudss" in peers), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="+", help="KIND:SIDE, of " + ", ".join(MATRICES))
    parser.add_argument(
        "--vs", nargs="*", choices=["cholmod", "umfpack", "mumps", "cudss"], default=[]
    )
    parser.add_argument("--modes", action="store_true", help="the 20 lowest, beside SciPy's eigsh")
    given = parser.parse_args()
    tegula.sparse.splu(sparse.csr_array(MATRICES["plane"](300)))  # which starts the runtime
    if "cudss" in given.vs:
        Cudss(sparse.csr_array(MATRICES["plane"](300)), True)
    with tempfile.TemporaryDirectory() as folder:
        library = compiled_peers(folder) if set(given.vs) - {"cudss"} else None
        for case in given.cases:
            compare(case, given.modes, given.vs, library)


if __name__ == "__main__":
    main()
