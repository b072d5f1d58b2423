"""Times the Python package's whole calls beside a peer, and checks every result.

python bench/python.py solve 16384 --vs c
python bench/python.py eigh 16384 --vs torch
python bench/python.py solve 8192 --vs cupy
python bench/python.py cg 1000 --vs scipy
python -m tegula bench/python.py svd 12000 --alone numpy
"""

import argparse
import ctypes
import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import tegula
from tegula._library import function

Routine = Callable[[Any, Any], Any]


def applied(name: str, result: Any, b: Any) -> Any:
    """The matrix times b, from its factors."""
    if name == "cho_factor":
        from scipy.linalg.blas import dtrmv

        c = result[0]
        stored, lower = (c, 0) if c.flags.f_contiguous else (c.T, 1)
        return dtrmv(
            stored, dtrmv(stored, b, lower=lower, trans=lower), lower=lower, trans=not lower
        )
    if name == "qr":
        return result[0] @ (result[1] @ b)
    if name == "eigh":
        return result[1] @ (result[0] * (b @ result[1]))
    return result[0] @ (result[1] * (result[2] @ b))


def from_c(name: str) -> Routine:
    """The array level's own call, on the symmetric matrix as it lies."""

    def routine(a: Any, b: Any) -> Any:
        n, f, w = len(a), a.T, np.empty(len(a))
        at, pivots = (f.ctypes.data, n), (ctypes.c_int * n)()
        if name == "solve":
            w[:] = b
            function("gesv", "d")(n, 1, *at, pivots, w.ctypes.data, n)
            return w
        if name == "cho_factor":
            function("potrf", "d")(ord("L"), n, *at)
            return a, False
        if name == "eigh":
            function("heevd", "d")(ord("V"), ord("L"), n, *at, w.ctypes.data)
            return w, f
        r = np.zeros((n, n), order="F")
        function("geqrf", "d")(n, n, *at, w.ctypes.data)
        function("lacpy", "d")(ord("U"), n, n, *at, r.ctypes.data, n)
        function("ungqr", "d")(n, n, n, *at, w.ctypes.data)
        return f, r

    return routine


def routine_of(library: str, name: str, overwrites: bool) -> Routine:
    if library == "c":
        return from_c(name)
    module = tegula if library == "tegula" else importlib.import_module(f"{library}.linalg")
    call, count = getattr(module, name), 2 if name == "solve" else 1
    if library != "torch":
        options = {"overwrite_a": True} if overwrites else {}
        return lambda *arrays: call(*arrays[:count], **options)
    torch = importlib.import_module("torch")

    def with_copies(*arrays: Any) -> Any:
        result = call(*(torch.from_numpy(x).cuda() for x in arrays[:count]))
        return result.cpu().numpy() if name == "solve" else [x.cpu().numpy() for x in result]

    return with_copies


def dense(name: str, n: int, library: str, on_gpu: bool, overwrites: bool) -> Callable[[], float]:
    routine, a, b = routine_of(library, name, overwrites), np.empty((n, n)), np.sin(np.arange(n))
    cupy = importlib.import_module("cupy") if on_gpu else None

    def generate() -> None:
        generator = ctypes.CDLL("libtegula.so.0").tegula_drandom_positive_definite
        size = ctypes.c_int64(n)
        generator(ctypes.c_uint64(1), size, ctypes.c_void_p(a.ctypes.data), size)
        a.flat[:: n + 1] -= n if name != "cho_factor" else 0

    def run() -> float:
        generate()
        given, product = (cupy.asarray(a), cupy.asarray(b)) if cupy else (a, b), a @ b
        time.sleep(0.12 if n > 724 else 0)  # as in tegula-bench: OpenBLAS's threads stop spinning
        repeats, start = 2000 if n <= 32 and not overwrites else 1, time.perf_counter()
        for _ in range(repeats):
            result = routine(*given)
        result = result.get() if cupy else result
        seconds = (time.perf_counter() - start) / repeats
        if name == "solve":
            generate()
            error = np.linalg.norm(a @ result - b) / (np.linalg.norm(result) * np.sqrt(n))
        else:
            error = np.linalg.norm(applied(name, result, b) - product) / np.linalg.norm(product)
        if not error < 30 * n * np.finfo(float).eps:
            raise SystemExit(f"{library}'s result is wrong: the error is {error:g}")
        return seconds

    tegula.get_option("version")  # which loads the library
    return run


def cg(side: int, library: str) -> Callable[[], float]:
    """On the 5-point Laplacian, to a tolerance of 1e-3."""
    import scipy.sparse.linalg

    line = scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(side, side))
    a, b = scipy.sparse.kronsum(line, line, "csr"), np.random.default_rng(1).normal(size=side**2)
    solve = tegula.sparse.cg if library == "tegula" else scipy.sparse.linalg.cg

    def run() -> float:
        start = time.perf_counter()
        x, _ = solve(a, b, rtol=1e-3)
        seconds = time.perf_counter() - start
        if not np.linalg.norm(a @ x - b) < 1.01e-3 * np.linalg.norm(b):
            raise SystemExit(f"{library}'s result is wrong")
        return seconds

    return run


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("routine", choices=["solve", "cho_factor", "qr", "eigh", "svd", "cg"])
    parser.add_argument("n", type=int, help="the order, or for cg the side of the grid")
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--vs", choices=["c", "scipy", "numpy", "torch", "cupy"])
    choice.add_argument("--alone", choices=["tegula", "scipy", "numpy"])
    parser.add_argument("--runs", type=int, default=3, help="timed calls after the first")
    given = parser.parse_args()
    if (given.routine, given.vs) == ("svd", "c"):
        parser.error("tegula-bench gesdd times the C call")
    runs = {
        library: cg(given.n, library)
        if given.routine == "cg"
        else dense(given.routine, given.n, library, given.vs == "cupy", given.vs == "c")
        for library in ([given.alone] if given.alone else ["tegula", given.vs])
    }
    rounds = [[run() for run in runs.values()] for _ in range(1 + given.runs)]
    for library, (first, *later) in zip(runs, zip(*rounds, strict=True), strict=True):
        median = f"median {statistics.median(later):.4g} s, " if later else ""
        print(f"{given.routine} {given.n}, {library}: {median}first call {first:.4g} s")


if __name__ == "__main__":
    main()
