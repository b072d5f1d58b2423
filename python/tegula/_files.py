"""Where the wheel keeps what it carries, and where other wheels keep NVIDIA's libraries."""

import os
import sys

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
LIBRARIES = os.path.join(_PACKAGE, "lib")
PROGRAMS = os.path.join(_PACKAGE, "bin")
DROP_INS = ["libwheel32.so", "libwheel64.so", "libnumpy1.so", "libtegula_lapack.so.0"]

# CUDA 12's cuSPARSE has the name of CUDA 13's. It comes first, or its users could not load.
_NVIDIA = ["nvidia/cusparse/lib", "nvidia/cu13/lib", "nvidia/cublas/lib", "nvidia/cusolver/lib"]


def cuda_path() -> str:
    """The setting of that name: the user's folders, then those of this Python's packages."""
    folders = [os.path.join(place, name) for name in _NVIDIA for place in sys.path if place]
    found = filter(os.path.isdir, [*folders, os.path.join(sys.prefix, "lib")])
    given = filter(None, os.environ.get("TEGULA_CUDA_PATH", "").split(":"))
    return ":".join(dict.fromkeys([*given, *found]))
