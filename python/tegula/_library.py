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
from ._interrupts import is_interruptible, run_on_thread

Function = Callable[..., int]

_ERROR_MEMORY = -100


def _complex_of(real: Any) -> type:
    class Complex(ctypes.Structure):
        _fields_ = (("real", real), ("imag", real))

        @classmethod
        def from_param(cls, value: Any) -> Complex:
            return cls(value.real, value.imag)

    return Complex


_TYPES = {
    "int": ctypes.c_int,
    "int64_t": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "pointer": ctypes.c_void_p,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "tegula_complex_float": _complex_of(ctypes.c_float),
    "tegula_complex_double": _complex_of(ctypes.c_double),
}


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
def _signatures() -> dict[str, str]:
    """As the build has taken them from the header."""
    with open(os.path.join(LIBRARIES, "signatures.txt"), encoding="ascii") as file:
        return dict(line.split(" ", 1) for line in file)


@functools.cache
def function(name: str, prefix: str = "") -> Function:
    """tegula_NAME, or with a precision's letter its form at the array level."""
    symbol, *types = _signatures()[prefix + name].split()
    found = _load()["tegula_" + symbol]
    found.argtypes = [_TYPES[kind] for kind in types]
    return found


@functools.cache
def structure_of(name: str) -> Any:
    """The class of the struct tegula_NAME."""
    members = (member.split(":") for member in _signatures()[name].split())
    fields = [(member, _TYPES[kind]) for member, kind in members]
    return type(name, (ctypes.Structure,), {"_fields_": fields})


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


def estimate(routine: bytes, prefix: str, m: int, n: int, k: int, address: int | None) -> Any:
    """The plan of a call, as tegula_estimate gives it."""
    plan = structure_of("plan")()
    call(function("estimate"), routine, ord(prefix), m, n, k, address, ctypes.byref(plan))
    return plan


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

    run_on_thread(work, cancelled)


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
