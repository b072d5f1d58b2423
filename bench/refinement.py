"""Times solves in double precision that may refine from factors in single, on PyTorch's tensors.

Beside each are Tegula's own factors in double precision, and PyTorch's. Each time has its backward
error in eps.

python bench/refinement.py 32768
"""

import argparse
import functools
import importlib
from typing import Any

from stacks import timed

import tegula

torch = importlib.import_module("torch")


def matrix(kind: str, n: int) -> Any:
    a = torch.randn(n, n, dtype=torch.float64, device="cuda").mT
    if kind == "definite":  # the product's eigenvalues lie between 0 and 4 n
        a = a @ a.mT
        a.diagonal().add_(4 * n / 1e4)
    if kind == "nearly singular":
        a[:, -1] = a[:, 0] + 1e-9 * a[:, -1]
    return a


def solve(a: Any, b: Any, is_definite: bool) -> Any:
    return tegula.solve(a, b, lower=True, assume_a="pos" if is_definite else "gen")


def in_double(a: Any, b: Any, is_definite: bool) -> Any:
    if is_definite:
        return tegula.cho_solve(tegula.cho_factor(a, lower=True), b)
    return tegula.lu_solve(tegula.lu_factor(a), b)


def pytorch(a: Any, b: Any, is_definite: bool) -> Any:
    if is_definite:
        return torch.cholesky_solve(b, torch.linalg.cholesky(a))
    return torch.linalg.solve(a, b)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("order", type=int)
    n = parser.parse_args().order
    torch.manual_seed(1)
    for kind in ("random", "definite", "nearly singular"):
        a = matrix(kind, n)
        b = torch.randn_like(a[:, :1])
        print(f"{kind:>15}", end="")
        for way in (solve, in_double, pytorch):
            seconds, x = timed(
                functools.partial(way, a, b, kind == "definite"), torch.cuda.synchronize
            )
            error = (a @ x - b).norm() * n**0.5 / (a.norm() * x.norm()) / torch.finfo(a.dtype).eps
            if not error < 30 * n:
                raise SystemExit(f"{way.__name__} is wrong: the error is {error:g} eps")
            print(f"  {way.__name__} {1e3 * seconds:7.1f} ms ({error:6.1f})", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
