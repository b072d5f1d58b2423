"""Times whole Python calls on stacks beside a peer, and checks every member.

python bench/stacks.py numpy 100000x3 20000x8 2000x48
python bench/stacks.py torch 10000x32 --types fd --routines qr eigh
"""

import argparse
import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import tegula

ROUTINES = ["cholesky", "solve", "qr", "eigh", "svd"]


def rebuilt(name: str, result: Any, a: Any) -> Any:
    """The stack, or for solve its first column, from a result."""
    if name == "cholesky":
        return result @ result.mT.conj()
    if name == "solve":
        return a @ result
    if name == "qr":
        return result[0] @ result[1]
    if name == "eigh":
        return result[1] * result[0][..., None, :] @ result[1].mT.conj()
    return result[0] * result[1][..., None, :] @ result[2]


def timed(call: Callable[[], Any], wait: Callable[[], None]) -> tuple[float, Any]:
    """The median of the calls after the first that fit into a tenth of a second; at least one."""
    times: list[float] = []
    while len(times) < 2 or (sum(times[1:]) < 0.1 and len(times) < 200):
        wait()
        start = time.perf_counter()
        result = call()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]), result


def compare(library: Any, name: str, count: int, n: int, letter: str, peers_share: int) -> str:
    is_torch = library.__name__ == "torch"
    dtype = getattr(
        library, {"f": "float32", "d": "float64", "F": "complex64", "D": "complex128"}[letter]
    )
    if is_torch:
        a = library.randn(count, n, n, dtype=dtype, device="cuda")
    else:
        parts = library.random.default_rng(1).normal(size=(2, count, n, n))
        a = (parts[0] + 1j * parts[1] if letter.isupper() else parts[0]).astype(dtype)
    if name in ("cholesky", "eigh", "solve"):
        a = a @ a.mT.conj() / n + library.eye(n, dtype=dtype, device=a.device)
    arguments = (a, a[..., :1] * 1) if name == "solve" else (a,)
    options = {"lower": True} if name == "cholesky" else {}
    wait = library.cuda.synchronize if is_torch else lambda: None
    ours, result = timed(lambda: getattr(tegula, name)(*arguments, **options), wait)
    error = abs(rebuilt(name, result, a) - arguments[-1]).max() / abs(a).max()
    if not error < 30 * n * library.finfo(dtype).eps:
        raise SystemExit(f"{name} is wrong: the error is {error:g}")
    part = max(1, count // peers_share) if name in ("qr", "eigh", "svd") else count
    theirs, _ = timed(lambda: getattr(library.linalg, name)(*(x[:part] for x in arguments)), wait)
    return f"{1e3 * ours:8.3f} ms {theirs * count / part / ours:6.2f}x"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer", choices=["numpy", "torch"])
    parser.add_argument("stacks", nargs="+", metavar="COUNTxORDER")
    parser.add_argument("--types", default="d", help="of f, d, F and D")
    parser.add_argument("--routines", nargs="+", choices=ROUTINES, default=ROUTINES)
    parser.add_argument(
        "--share",
        type=int,
        default=1,
        metavar="N",
        help="time the peer's qr, eigh and svd on 1/N of a stack, and scale that up",
    )
    given = parser.parse_args()
    library = importlib.import_module(given.peer)
    print(" " * 13, *(f"{name:>19}" for name in given.routines))
    for stack in given.stacks:
        count, n = map(int, stack.split("x"))
        for letter in given.types:
            row = [compare(library, r, count, n, letter, given.share) for r in given.routines]
            print(f"{stack:>11} {letter}", *row, flush=True)


if __name__ == "__main__":
    main()
