"""The C library's functions, their errors, and Ctrl-C while they run."""

from __future__ import annotations

import ctypes
import functools
import os
import threading
from collections.abc import Callable
from typing import Any

from numpy.linalg import LinAlgError

from ._files import LIBRARIES

Function = Callable[..., int]

_ERROR_MEMORY = -100

# A letter for each argument: a flag, an integer, a pointer, an array with its leading dimension
# (m), a real number, and a scalar of the routine's type, which is double complex at the tile level.
_ARRAY_LEVEL = {
    "geadd": "fiismsm",
    "gecon": "fimrp",
    "gelqf": "iimp",
    "gelsd": "iiimmprp",
    "gemm": "ffiiismmsm",
    "geqrf": "iimp",
    "gesdd": "fiimpmm",
    "gesv": "iimpm",
    "getrf": "iimp",
    "getri": "imp",
    "getrs": "fiimpm",
    "heevd": "ffimp",
    "heevx": "fffimrriippm",
    "hegvd": "iffimmp",
    "hegvx": "ifffimmrriippm",
    "lacpy": "fiimm",
    "lange": "fiimp",
    "lanhe": "ffimp",
    "laset": "fiissm",
    "pocon": "fimrp",
    "posv": "fiimm",
    "potrf": "fim",
    "potri": "fim",
    "potrs": "fiimm",
    "symmetrize": "ffim",
    "trsm": "ffffiismm",
    "unglq": "iiimp",
    "ungqr": "iiimp",
}
_UNTYPED = {
    "copy_from_array": "pmp",
    "copy_to_array": "ppm",
    "finalize": "",
    "gecon": "pfpprp",
    "gemm": "pffsppsp",
    "get": "ppi",
    "getrf": "ppp",
    "getrs": "pfppp",
    "init": "",
    "lacpy": "pfpp",
    "lange": "pfpp",
    "lanhe": "pffpp",
    "lu_destroy": "p",
    "matrix_create": "pfiiii",
    "matrix_destroy": "p",
    "matrix_tile_rows": "p",
    "matrix_wrap": "pfiiiim",
    "pocon": "pfprp",
    "posv": "pfpp",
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
    "lanhe": "lansy",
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
    library = ctypes.CDLL(os.path.join(LIBRARIES, "libtegula.so.0"))
    library.tegula_last_error.restype = ctypes.c_char_p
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
    """Calls a function so that an exception from a signal handler cancels it, through `flag`.

    Python runs those handlers on the main thread, and never during a call of C. So that thread
    only waits.
    """
    if threading.current_thread() is not threading.main_thread():
        return call(routine, *arguments)
    cancelled = ctypes.c_int() if flag is None else flag
    errors: list[Exception] = []
    running, ended = threading.Lock(), threading.Event()

    def work() -> None:
        with running:
            try:
                function("set_cancel_flag")(ctypes.byref(cancelled))
                if cancelled.value and flag is None:
                    return
                call(routine, *arguments)
            except Exception as error:
                errors.append(error)
            finally:
                ended.set()

    try:
        threading.Thread(target=work, name="tegula").start()
        ended.wait()
    except BaseException:
        cancelled.value = 1
        _outwait(running)
        raise
    if errors:
        raise errors.pop()


def _outwait(running: threading.Lock) -> None:
    """The arrays must outlive the call, however often Ctrl-C is pressed."""
    while True:
        try:
            with running:
                return
        except KeyboardInterrupt:
            continue


def read_text(routine: Function, *arguments: Any) -> str:
    """Calls a function that ends in a buffer and its size."""
    text = ctypes.create_string_buffer(4096)
    call(routine, *arguments, text, len(text))
    return os.fsdecode(text.value)
