"""The commands, which the wheel carries."""

import os
import shutil
import signal
import sys

from ._files import LIBRARIES, PROGRAMS, cuda_path


def _preload_open_mpi() -> None:
    """The portable wheel is linked to a stand-in for it. The real one comes before that."""
    is_rank = "OMPI_COMM_WORLD_SIZE" in os.environ or "PMIX_RANK" in os.environ
    if is_rank and os.path.exists(os.path.join(LIBRARIES, "libtegula_no_mpi.so")):
        name = "libmpi.so.40"
        beside = os.path.join(os.path.dirname(shutil.which("mpirun") or "/"), "../lib", name)
        library = beside if os.path.exists(beside) else name
        os.environ["LD_PRELOAD"] = f"{os.environ.get('LD_PRELOAD', '')} {library}"


def _run(name: str) -> None:
    program = os.path.join(PROGRAMS, name)
    if not os.path.exists(program):
        sys.exit(f"{name} was left out of this build: see docs/building.md")
    _preload_open_mpi()
    os.environ["TEGULA_CUDA_PATH"] = cuda_path()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited
    os.execv(program, [name, *sys.argv[1:]])


def main() -> None:
    _run("tegula")


def bench() -> None:
    _run("tegula-bench")
