"""The C library's functions, their errors, and its objects."""

from __future__ import annotations

import ctypes
import functools
import operator
import os
import resource
from collections.abc import Callable
from typing import Any

from numpy.linalg import LinAlgError

from ._files import LIBRARIES, cuda_path
from ._interrupts import is_interruptible, run_on_threads

Function = Callable[..., int]

_ERROR_MEMORY = -100

# A letter for each argument: a flag, an integer, a pointer, an array with its leading dimension
# (m), a real number, and a scalar of the routine's type, which is double complex at the tile level.
_ARRAY_LEVEL = {
    "geadd": "fiismsm",
    "gelqf": "iimp",
    "gelsd": "iiimmprp",
    "gemm": "ffiiismmsm",
    "geqrf": "iimp",
    "gesdd": "fiimpmm",
    "gesv": "iimpm",
    "getrf": "iimp",
    "getrs": "fiimpm",
    "heevd": "ffimp",
    "heevx": "fffimrriippm",
    "hegvd": "iffimmp",
    "hegvx": "ifffimmrriippm",
    "invert": "fffimmp",
    "lacpy": "fiimm",
    "lange": "fiimp",
    "laset": "fiissm",
    "potrf": "fim",
    "potrs": "fiimm",
    "solve": "ffffiimmmp",
    "trsm": "ffffiismm",
    "unglq": "iiimp",
    "ungqr": "iiimp",
}
_UNTYPED = {
    "copy_to_array": "ppm",
    "finalize": "",
    "gemm": "pffsppsp",
    "get": "ppi",
    "getrf": "ppp",
    "getrs": "pfppp",
    "init": "",
    "lacpy": "pfpp",
    "lange": "pfpp",
    "lu_destroy": "p",
    "matrix_destroy": "p",
    "matrix_wrap": "pfiiiim",
    "potrf": "pfp",
    "potrs": "pfpp",
    "scale_columns": "ppp",
    "sequence_create": "p",
    "sequence_destroy": "p",
    "sequence_wait": "p",
    "set": "pp",
    "set_cancel_flag": "p",
    "solver_create": "ppp",
    "solver_create_dense": "ppp",
    "solver_create_operator": "pfipppp",
    "solver_destroy": "p",
    "solver_get": "pppi",
    "solver_set": "ppp",
    "solver_set_observer": "ppp",
    "solver_set_preconditioner": "pppp",
    "solver_set_progress": "ppp",
    "solver_solve": "ppp",
    "sparse_destroy": "p",
    "sparse_from_csr": "pfiifppp",
    "statistic": "pp",
    "trsm": "pffffspp",
}
_REAL_NAMES = {
    "heevd": "syevd",
    "heevx": "syevx",
    "hegvd": "sygvd",
    "hegvx": "sygvx",
    "unglq": "orglq",
    "ungqr": "orgqr",
}


def _complex_of(real: Any) -> type:
    class Complex(ctypes.Structure):
        _fields_ = (("real", real), ("imag", real))

        @classmethod
        def from_param(cls, value: Any) -> Complex:
            return cls(value.real, value.imag)

    return Complex


@functools.cache
def _load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(os.path.join(LIBRARIES, "libtegula.so.0"))
    except OSError as error:
        if resource.getrlimit(resource.RLIMIT_AS)[0] < 0 or "failed to map" not in str(error):
            raise
        raise MemoryError(f"ulimit -v leaves no room to load Tegula: {error}") from None
    library.tegula_last_error.restype = ctypes.c_char_p
    library.tegula_set(b"cuda_path", os.fsencode(cuda_path()))
    return library


@functools.cache
def function(name: str, prefix: str = "") -> Function:
    """tegula_NAME, or with a precision's letter its form at the array level."""
    is_real = prefix in ("s", "d")
    real: Any = ctypes.c_float if prefix in ("s", "c") else ctypes.c_double
    types = {
        "f": ctypes.c_int,
        "i": ctypes.c_int64,
        "p": ctypes.c_void_p,
        "r": real,
        "s": real if is_real else _complex_of(real),
    }
    letters = (_ARRAY_LEVEL if prefix else _UNTYPED)[name].replace("m", "pi")
    found = _load()["tegula_" + prefix + (_REAL_NAMES.get(name, name) if is_real else name)]
    found.argtypes = [types[letter] for letter in letters]
    return found


def error_for(status: int) -> Exception:
    """The exception for this thread's last failure. A LinAlgError has the status as `info`."""
    sentence = os.fsdecode(_load().tegula_last_error())
    if status < 0:
        return (MemoryError if status == _ERROR_MEMORY else ValueError)(sentence)
    error = LinAlgError(sentence)
    vars(error)["info"] = status
    return error


def call(routine: Function, *arguments: Any) -> None:
    """Calls a function that takes no time to speak of."""
    status = routine(*arguments)
    if status:
        raise error_for(status)


def call_long(routine: Function, *arguments: Any, flag: ctypes.c_int | None = None) -> None:
    """Calls a function so that an exception from a signal handler cancels it, through `flag`."""
    if not is_interruptible():
        return call(routine, *arguments)
    cancelled = ctypes.c_int() if flag is None else flag

    def work() -> None:
        function("set_cancel_flag")(ctypes.byref(cancelled))
        try:
            call(routine, *arguments)
        finally:
            function("set_cancel_flag")(None)

    run_on_threads([work], cancelled)


class Handle:
    """Owns one of the library's objects, which a call puts where `address` points.

    It is destroyed once: at the end of a `with` block, or else with the handle. The second way runs
    no Python code, in which Ctrl-C could land and be lost.
    """

    _destroy: Callable[[], int] = int
    __del__ = property(operator.attrgetter("_destroy"))

    def __init__(self, kind: str, *outliving: Any) -> None:
        self._as_parameter_, self._outliving = ctypes.c_void_p(), outliving
        self.address = ctypes.byref(self._as_parameter_)
        once = map(function(kind + "_destroy"), [self._as_parameter_])
        self._destroy = functools.partial(next, once, 0)

    def __enter__(self) -> Handle:
        return self

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        status = self._destroy()
        if status and kind is None:
            raise error_for(status)


def read_text(routine: Function, *arguments: Any) -> str:
    """Calls a function that ends in a buffer and its size."""
    text = ctypes.create_string_buffer(4096)
    call(routine, *arguments, text, len(text))
    return os.fsdecode(text.value)
