"""Settings, statistics and traces."""

from __future__ import annotations

import contextlib
import ctypes
import os
from collections.abc import Iterator

from ._library import call, function, read_text


def set_option(key: str, value: object) -> None:
    """Changes "cpus", "gpus", "gpu_memory", "tile", "emulation" or "verbose".

    None restores the default. The first two can change only before the first large call, or after
    finalize().
    """
    call(function("set"), key.encode(), None if value is None else os.fsencode(str(value)))


def get_option(key: str) -> str:
    """Reads a setting, where "" is automatic; or "version", "features" or "hardware"."""
    return read_text(function("get"), key.encode())


def show_config() -> None:
    """Prints what was built in, what hardware was found, and why a GPU is not used."""
    print(f"tegula {get_option('version')}\nBuilt with: {get_option('features')}")
    print(get_option("hardware"), end="")


def statistic(name: str) -> int:
    """A count since the process began, such as "cpu_tasks", "gpu_tasks" or "bytes_to_gpu"."""
    value = ctypes.c_int64()
    call(function("statistic"), name.encode(), ctypes.byref(value))
    return value.value


def finalize() -> None:
    """Stops the runtime and frees its GPU memory. The next call starts it again."""
    call(function("finalize"))


class Trace:
    """A recorded run, in `folder`. It prints as its summary, and a notebook shows its timeline."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def _read(self, name: str) -> str:
        with open(os.path.join(self.folder, name), encoding="utf-8") as file:
            return file.read()

    def _repr_svg_(self) -> str:
        return self._read("timeline.svg")

    def __str__(self) -> str:
        return self._read("summary.txt")


@contextlib.contextmanager
def trace(folder: str | os.PathLike[str]) -> Iterator[Trace]:
    """Records the calls of a `with` block into a folder. The runtime restarts at both ends."""
    earlier = get_option("trace")
    finalize()
    set_option("trace", os.fspath(folder))
    try:
        call(function("init"))
        yield Trace(get_option("trace_folder"))
    finally:
        finalize()
        set_option("trace", earlier or None)
