"""Times whole Python calls on stacks and on single matrices beside a peer, and checks every member.

python bench/stacks.py numpy 100000x3 20000x8 2000x48
python bench/stacks.py torch 10000x32 --types fd --routines qr eigh
python bench/stacks.py torch 3000 1000000,50 --routines qr lstsq
"""

import argparse
import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import tegula

ROUTINES = ["cholesky", "solve", "qr", "eigh", "svd", "inv", "lstsq", "matmul"]
TYPES = {"f": "float32", "d": "float64", "F": "complex64", "D": "complex128"}
OPTIONS: dict[str, dict[str, Any]] = {
    "cholesky": {"lower": True},
    "qr": {"mode": "economic"},
    "svd": {"full_matrices": False},
}


def rebuilt(name: str, result: Any, a: Any) -> Any:
    """The last argument, from a result."""
    if name == "cholesky":
        return result @ result.mT.conj()
    if name == "solve":
        return a @ result
    if name == "inv":
        return a @ result @ a
    if name == "lstsq":
        return a @ result[0]
    if name == "matmul":
        return result - a @ a + a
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


def compare(library: Any, name: str, shape: tuple[int, ...], letter: str, peers_share: int) -> str:
    is_torch, dtype, n = library.__name__ == "torch", getattr(library, TYPES[letter]), shape[-1]
    if is_torch:
        a = library.randn(shape, dtype=dtype, device="cuda")
    else:
        parts = library.random.default_rng(1).normal(size=(2, *shape))
        a = (parts[0] + 1j * parts[1] if letter.isupper() else parts[0]).astype(dtype)
    if name in ("cholesky", "eigh", "solve", "inv"):
        a = a @ a.mT.conj() / n + library.eye(n, dtype=dtype, device=a.device)
    seconds = {"solve": a[..., :1] * 1, "lstsq": a[..., :1] * 1, "matmul": a}
    arguments = (a, seconds[name]) if name in seconds else (a,)
    wait = library.cuda.synchronize if is_torch else lambda: None
    ours, result = timed(lambda: getattr(tegula, name)(*arguments, **OPTIONS.get(name, {})), wait)
    error = abs(rebuilt(name, result, a) - arguments[-1]).max() / abs(a).max()
    if not error < 30 * n * library.finfo(dtype).eps:
        raise SystemExit(f"{name} is wrong: the error is {error:g}")
    part = max(1, len(a) // peers_share) if a.ndim > 2 and name in ("qr", "eigh", "svd") else len(a)
    some = [x[:part] for x in arguments]
    peer, options = getattr(library.linalg, name), OPTIONS["svd"] if name == "svd" else {}
    theirs, _ = timed(lambda: peer(*some, **options), wait)
    return f"{1e3 * ours:8.3f} ms {theirs * len(a) / part / ours:6.2f}x"


def shape_of(text: str) -> tuple[int, ...]:
    *count, sides = text.split("x")
    return *map(int, count), int(sides.split(",")[0]), int(sides.split(",")[-1])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer", choices=["numpy", "torch"])
    parser.add_argument("stacks", nargs="+", metavar="[COUNTx]ROWS[,COLUMNS]")
    parser.add_argument("--types", default="d", help="of f, d, F and D")
    parser.add_argument("--routines", nargs="+", choices=ROUTINES, default=ROUTINES[:5])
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
        for letter in given.types:
            row = [
                compare(library, r, shape_of(stack), letter, given.share) for r in given.routines
            ]
            print(f"{stack:>11} {letter}", *row, flush=True)


if __name__ == "__main__":
    main()
