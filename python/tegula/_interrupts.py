"""Ctrl-C, and any other exception from a signal handler, while the library works on our arrays.

Python raises such an exception between any two steps of the main thread, but never during a call
of C. So long work goes to another thread, and the exception is held back until that has ended.
"""

from __future__ import annotations

import ctypes
import importlib
import signal
import threading
from collections.abc import Callable
from typing import Any

_signal = importlib.import_module("_signal")  # whose functions are many times quicker
_NUMBERS = [int(number) for number in signal.valid_signals()]


class _Guard:
    """Stands in for a signal's handler. An exception of that one sets the flag, and is kept."""

    def __init__(
        self, handler: Any, flag: ctypes.c_int, errors: list[BaseException], is_active: list[bool]
    ) -> None:
        self.handler: Any = handler.handler if isinstance(handler, _Guard) else handler
        self.flag, self.errors, self.is_active = flag, errors, is_active

    def __call__(self, *arguments: Any) -> None:
        try:
            self.handler(*arguments)
        except BaseException as error:
            if not self.is_active[0]:
                raise
            self.errors.insert(0, error)
            self.flag.value = 1


def is_interruptible() -> bool:
    return threading.get_ident() == threading.main_thread().ident


def _run(work: Callable[[], object], errors: list[BaseException]) -> None:
    def keep_error() -> None:
        try:
            work()
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=keep_error, name="tegula")
    try:
        thread.start()
    except RuntimeError:  # there is no room for a thread, or Python is shutting down
        return keep_error()
    thread.join()


def run_on_thread(work: Callable[[], object], flag: ctypes.c_int) -> None:
    """Waits for it, and raises the first exception. One of a signal also sets the flag."""
    errors: list[BaseException] = []
    is_active = [True]
    guards: dict[int, _Guard] = {}
    try:
        for number in _NUMBERS:
            if callable(handler := _signal.getsignal(number)):
                guards[number] = _Guard(handler, flag, errors, is_active)
                _signal.signal(number, guards[number])
        _run(work, errors)
    finally:
        try:
            for number, guard in guards.items():
                if _signal.getsignal(number) is guard:
                    _signal.signal(number, guard.handler)
        finally:
            is_active[0] = False
    if errors:
        try:
            raise errors[0]
        finally:
            errors.clear()
