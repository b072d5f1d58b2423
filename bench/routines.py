"""Times the array level's Schur and pivoting routines beside a peer, and checks every result.

python bench/routines.py torch geev 1024 4096 --type z
python bench/routines.py torch geqp3 100000,1000
python bench/routines.py numpy sytrf 4000

With torch the matrices are on the GPU, and the peer is PyTorch, where it has the routine. With
numpy they are on the host, and the peer is SciPy's LAPACK.
"""

import argparse
import importlib
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import tegula
from tegula._library import function

TYPES = {"s": "float32", "d": "float64", "c": "complex64", "z": "complex128"}
LOWER, NO, YES = b"LNV"


class Bench:
    """Arrays lie by rows, so that the library sees their transposes."""

    def __init__(self, library: str, letter: str, runs: int, has_peer: bool) -> None:
        self.library, self.letter = importlib.import_module(library), letter
        self.runs, self.has_peer, self.on_gpu = runs, has_peer, library == "torch"
        self.dtype = getattr(self.library, TYPES[letter])
        self.epsilon = float(self.library.finfo(self.dtype).eps)

    def random(self, *shape: int) -> Any:
        if self.on_gpu:
            return self.library.randn(shape, dtype=self.dtype, device="cuda")
        parts = np.random.default_rng(shape).normal(size=(2, *shape))
        return (parts[0] + 1j * parts[1] if self.letter in "cz" else parts[0]).astype(self.dtype)

    def like(self, numbers: Any, a: Any) -> Any:
        return self.library.asarray(numbers, device=a.device)

    def call(self, name: str, *arguments: Any) -> None:
        def plain(x: Any) -> Any:
            if isinstance(x, np.ndarray):
                return x.ctypes.data
            return x.data_ptr() if hasattr(x, "data_ptr") else x

        function(self.letter + name)(*map(plain, arguments))

    def time(self, work: Callable[[Any], Any], a: Any) -> tuple[float, Any]:
        """The least time on a copy of a, and what became of the copy."""
        wait, times = self.library.cuda.synchronize if self.on_gpu else lambda: None, []
        for _ in range(self.runs):
            copy = a * 1
            wait()
            time.sleep(0 if self.on_gpu else 0.12)  # OpenBLAS's threads stop spinning
            start = time.perf_counter()
            work(copy)
            wait()
            times.append(time.perf_counter() - start)
        return min(times), copy

    def peer(self, torchs: str, lapacks: str, a: Any, **options: Any) -> float | None:
        if not self.has_peer or (self.on_gpu and not torchs):
            return None
        if self.on_gpu:
            return self.time(getattr(self.library.linalg, torchs), a)[0]
        routine = getattr(importlib.import_module("scipy.linalg.lapack"), self.letter + lapacks)
        return self.time(lambda x: routine(x.T, overwrite_a=True, **options), a)[0]

    def judge(self, difference: Any, *factors: Any) -> None:
        norm = self.library.linalg.norm
        error = float(norm(difference)) / np.prod([float(norm(x)) for x in factors])
        if not error < 30 * max(factors[0].shape) ** 0.5 * self.epsilon:
            raise SystemExit(f"the result is wrong: the error is {error:g}")


Times = tuple[float, float | None]


def judge_eigenpairs(b: Bench, a: Any, w: Any, v: Any) -> None:
    """A real matrix's pair of vectors is in two rows of v, and the values' parts in two of w."""
    residual = v @ a - w[0][:, None] * v
    if b.letter in "sd":
        partners = b.like(np.arange(len(a)), a) + (w[1] > 0) * 1 - (w[1] < 0) * 1
        residual += w[1][:, None] * v[partners]
    b.judge(residual, a, v)


def geev(b: Bench, m: int, n: int) -> Times:
    a, v, w = b.random(n, n), b.random(n, n), b.random(2, n)
    values = w[: 2 if b.letter in "sd" else 1]
    ours, _ = b.time(lambda x: b.call("geev", NO, YES, n, x, n, *values, None, 1, v, n), a)
    judge_eigenpairs(b, a, w, v)
    return ours, b.peer("eig", "geev", a, compute_vl=False, lwork=130 * n)


def steps_of_geev(b: Bench, m: int, n: int) -> Times:
    a, tau, w, count = b.random(n, n), b.random(n), b.random(2, n), np.zeros(1, "l")
    is_real, v = b.letter in "sd", a * 0

    def iterate(x: Any) -> None:
        v[...] = q
        b.call("hseqr", ord("S"), YES, n, 1, n, x, n, *w[: 1 + is_real], v, n)

    def substitute(x: Any) -> None:
        b.call("trevc", ord("R"), ord("B"), None, n, t, n, None, 1, x, n, n, count)

    steps = {}
    steps["gehrd"], h = b.time(lambda x: b.call("gehrd", n, 1, n, x, n, tau), a)
    steps["unghr"], q = b.time(lambda x: b.call("unghr", n, 1, n, x, n, tau), h)
    steps["hseqr"], t = b.time(iterate, b.library.tril(h, 1))
    steps["trevc"], v = b.time(substitute, v)
    judge_eigenpairs(b, a, w, v)
    print(*(f"{name} {1e3 * seconds:.4g} ms" for name, seconds in steps.items()), sep=", ")
    return sum(steps.values()), None


def expm(b: Bench, m: int, n: int) -> Times:
    """On a stack of m, unless that is n. The 1-norm is about the square root of n."""
    a = b.random(*(m,) * (m != n), n, n) / n**0.5
    peer = b.library.linalg.matrix_exp if b.on_gpu else importlib.import_module("scipy.linalg").expm
    b.judge(tegula.expm(a) - peer(a), peer(a))
    return b.time(tegula.expm, a)[0], b.time(peer, a)[0]


def indefinite(b: Bench, a: Any) -> Times:
    n, kind = len(a), "sy" if b.letter in "sd" else "he"
    pivots, side = np.zeros(n, "i"), b.random(n)
    ours, factors = b.time(lambda x: b.call(kind + "trf", LOWER, n, x, n, pivots), a)
    solution = side * 1
    b.call(kind + "trs", LOWER, n, 1, factors, n, pivots, solution, n)
    b.judge(solution @ a - side, a, solution)
    return ours, b.peer("ldl_factor" * (kind == "sy"), kind + "trf", a, lower=True, lwork=64 * n)


def sytrf(b: Bench, m: int, n: int) -> Times:
    a = b.random(n, n)
    a += a.T.conj() * 1
    return indefinite(b, a)


def sytrf_of_kkt(b: Bench, m: int, n: int) -> Times:
    """A definite block of two thirds of the order, and a zero block."""
    a, free = b.random(n, n), b.like(np.arange(2 * n // 3), b.random(1))
    a += a.T.conj() * 1
    a[free, free] += 4 * n**0.5
    a[len(free) :, len(free) :] = 0
    return indefinite(b, a)


def pstrf(b: Bench, m: int, n: int) -> Times:
    """Of rank m, unless that is n."""
    g, y, pivots, rank = (
        b.random(n, m + 500 * (m == n)),
        b.random(n),
        np.zeros(n, "i"),
        np.zeros(1, "l"),
    )
    a = g @ g.T.conj()
    ours, f = b.time(lambda x: b.call("pstrf", LOWER, n, x, n, pivots, rank, -1), a)
    u, order, spread = b.library.triu(f[: rank[0]]), b.like(pivots.astype("l") - 1, a), y * 0
    spread[order] = y
    b.judge(u.T.conj() @ (u @ y) - (a @ spread)[order], a, y)
    return ours, b.peer("", "pstrf", a, lower=True)


def pivoted_qr(b: Bench, a: Any) -> Times:
    (n, m), y, tau = a.shape, b.random(len(a)), b.random(len(a))
    pivots, norm = np.zeros(n, "i"), b.library.linalg.norm

    def factor(x: Any) -> None:
        pivots[:] = 0
        b.call("geqp3", m, n, x, m, pivots, tau)

    ours, f = b.time(factor, a)
    diagonal, order = abs(f.diagonal()), b.like(pivots.astype("l") - 1, a)
    b.judge(norm(y @ a[order])[None] - norm(y @ b.library.tril(f[:, :n])), a, y)
    if not (diagonal[1:] <= 1.001 * diagonal[:-1]).all():
        raise SystemExit("the diagonal rises")
    print(f"our geqrf {1e3 * b.time(lambda x: b.call('geqrf', m, n, x, m, tau), a)[0]:.4g} ms")
    return ours, b.peer("", "geqp3", a, lwork=70 * n)


def geqp3(b: Bench, m: int, n: int) -> Times:
    return pivoted_qr(b, b.random(n, m))


def geqp3_of_graded(b: Bench, m: int, n: int) -> Times:
    """The singular values fall over 15 digits."""
    left = b.random(n, n)
    left *= b.like(np.logspace(0, -15, n).astype(TYPES[b.letter]), left)
    return pivoted_qr(b, left @ b.random(n, m))


CASES = [geev, steps_of_geev, expm, sytrf, sytrf_of_kkt, pstrf, geqp3, geqp3_of_graded]


def main(arguments: list[str] | None = None) -> None:
    cases = {case.__name__: case for case in CASES}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("library", choices=["torch", "numpy"])
    parser.add_argument("case", choices=cases)
    parser.add_argument("sizes", nargs="+", help="N, or M,N")
    parser.add_argument("--type", choices=TYPES, default="d")
    parser.add_argument("--runs", type=int, default=3, help="of which the quickest counts")
    parser.add_argument("--alone", action="store_true", help="without the peer")
    given = parser.parse_args(arguments)
    bench = Bench(given.library, given.type, given.runs, not given.alone)
    for size in given.sizes:
        sides = [int(side) for side in size.split(",")]
        ours, peer = cases[given.case](bench, sides[0], sides[-1])
        beside = f", the peer {1e3 * peer:.4g} ms, {peer / ours:.2f}x" if peer else ""
        print(f"{given.type} {given.case} {size}: {1e3 * ours:.4g} ms{beside}", flush=True)


if __name__ == "__main__":
    main()
