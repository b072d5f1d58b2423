"""python -m tegula SCRIPT [ARGUMENT...]

Runs Python again with these arguments, so that NumPy's and SciPy's large calls of LAPACK and the
BLAS reach Tegula. -m MODULE and -c CODE work too, and the processes that it starts are reached.

  TEGULA_VERBOSE=1      says which calls are taken, and why a large one is not
  TEGULA_LAPACK_MIN=N   takes calls from order N on, instead of by the cost model
"""

import os
import sys

from ._files import DROP_INS, LIBRARIES, cuda_path


def _prepend(variable: str, entries: list[str]) -> None:
    os.environ[variable] = ":".join(filter(None, [*entries, os.environ.get(variable)]))


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print("Usage:", __doc__, end="", file=sys.stdout if arguments else sys.stderr)
        sys.exit(0 if arguments else 2)
    libraries = DROP_INS
    if " " in LIBRARIES:  # which would end a path in LD_PRELOAD
        _prepend("LD_LIBRARY_PATH", [LIBRARIES])
    else:
        libraries = [os.path.join(LIBRARIES, name) for name in libraries]
    _prepend("LD_PRELOAD", libraries)
    os.environ["TEGULA_CUDA_PATH"] = cuda_path()
    # Page faults are half the time of the copy that NumPy makes for LAPACK.
    _prepend("GLIBC_TUNABLES", ["glibc.malloc.hugetlb=1"])
    options = sys.orig_argv[1 : -len(arguments)]  # which end in -m tegula, -um tegula or -mtegula
    last = options.pop() if options[-1].startswith("-") else options.pop(-2) + options.pop()
    options += [flags] if (flags := last.partition("m")[0]) != "-" else []
    os.execv(sys.executable, [sys.executable, *options, *arguments])


if __name__ == "__main__":
    main()
