"""The drop-in, for an interpreter that is already running."""

import ctypes
import os

from ._files import DROP_INS, LIBRARIES
from ._library import function


def enable() -> None:
    """Sends NumPy's and SciPy's large calls of LAPACK and the BLAS to Tegula, from now on.

    It is `python -m tegula` for a notebook, and reaches modules that are imported before or after.
    It lasts as long as this process, and does not reach the programs that it starts.
    """
    function("estimate")  # which tells the library where NVIDIA's are
    paths = [os.path.join(LIBRARIES, name) for name in DROP_INS]
    libraries = [ctypes.PyDLL(path, os.RTLD_GLOBAL, use_errno=True) for path in paths]
    for library in libraries:
        if libraries[0].tegula_redirect(ctypes.c_void_p(library._handle)):
            raise OSError(ctypes.get_errno(), "a library's calls cannot be redirected")
