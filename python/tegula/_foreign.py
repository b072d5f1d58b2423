"""CuPy's, PyTorch's and JAX's arrays. Their own library allocates, and ours computes.

Each of our calls follows the work on their current stream, and returns with its results in place.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from . import _library
from ._dlpack import DeviceArray, name_of, settled, to_numpy
from ._host import Host
from ._memory import CONJ_TRANS, MAX_NORM, Array, Memory, leading_dimension

_DEFAULT_STREAM, _THREADS_STREAM = 1, 2  # cudaStreamLegacy and cudaStreamPerThread


def device_of(x: Any) -> Any:
    """As an Owner has it."""
    return x.device if hasattr(x, "data_ptr") or hasattr(x, "at") else x.device.id


def _on_stream(stream: int | None, routine: _library.Function, *arguments: Any) -> int:
    set_stream = _library.function("set_stream")
    try:
        set_stream(stream)
        return routine(*arguments)
    finally:
        set_stream(None)


def _in_c_order(x: Any) -> Any:
    return x.contiguous() if hasattr(x, "contiguous") else x.copy()


class Owner:
    """Makes arrays of one library on one device, which for CuPy is a number."""

    def __init__(self, library: ModuleType, device: Any) -> None:
        self.library, self.device, self.name = library, device, library.__name__
        self.is_mutable = not self.name.startswith("jax")
        self.address_of: Callable[[Any], int] = (
            library.Tensor.data_ptr if self.name == "torch" else operator.attrgetter("data.ptr")
        )

    def empty_beside(self, model: Any, shape: tuple[int, ...], own_type: Any) -> Any:
        """The quickest way to one of PyTorch's or CuPy's."""
        if self.name == "torch":
            return model.new_empty(shape, dtype=own_type)
        with self.library.cuda.Device(self.device):
            return self.library.empty(shape, own_type)

    def make(self, name: str, first: Any, dtype: np.dtype[Any]) -> Any:
        make, own_type = getattr(self.library, name), getattr(self.library, name_of(dtype))
        if self.name != "cupy":
            return make(first, dtype=own_type, device=self.device)
        with self.library.cuda.Device(self.device):
            return make(first, dtype=own_type)

    def stream(self) -> int | None:
        """The current one on a GPU. JAX's arrays have been waited for, so any will do there."""
        stream = 0
        if self.name == "torch":  # the public way takes ten times as long
            stream = self.library._C._cuda_getCurrentRawStream(self.device.index)
        elif self.name == "cupy":
            stream = self.library.cuda.get_current_stream(self.device).ptr
        return None if stream == _THREADS_STREAM else stream or _DEFAULT_STREAM

    def from_host(self, result: Any) -> Any:
        if not isinstance(result, np.ndarray | np.generic):
            return result
        return self.make("asarray", np.asarray(result), result.dtype)


class ForeignHost(Host):
    """For such arrays in host memory, which NumPy can view."""

    def __init__(self, dtype: np.dtype[Any], is_large: bool, owner: Owner) -> None:
        super().__init__(dtype, is_large)
        self.owner = owner

    def take(self, x: Any) -> Array:
        return to_numpy(self.owner.make("asarray", settled(x), self.dtype))

    def give(self, result: Any) -> Any:
        return self.owner.from_host(result)

    def stack(self, results: list[Any]) -> Any:
        return self.owner.library.stack(results)


class Device(Memory):
    brief = math.inf  # a stack is one task there, which nothing could cancel
    most_alone = 12288 * 12288

    def __init__(self, dtype: np.dtype[Any], is_large: bool, owner: Owner) -> None:
        super().__init__(dtype, is_large)
        self.owner, self.own_type = owner, getattr(owner.library, name_of(dtype))
        self.seconds_per_step = 0.0
        self.run = functools.partial(self._follow_stream, self.run)
        self.run_briefly = functools.partial(self._follow_stream, self.run_briefly)

    def _follow_stream(self, run: Callable[..., None], *call: Any) -> None:
        run(_on_stream, self.owner.stream(), *call)

    def may_take_long(self, arrays: list[Array]) -> bool:
        """Over a second, in the slowest routine. Ctrl-C needs a thread, which takes its time."""
        order, largest = 4096, max(arrays, key=operator.attrgetter("size"))
        if not self.seconds_per_step:
            plan = _library.estimate(b"gesdd", self.prefix, order, order, order, largest.data)
            self.seconds_per_step = plan.seconds / order**3
        return bool(largest.size * min(largest.shape[-2:]) * self.seconds_per_step > 1)

    def take(self, x: Any) -> DeviceArray:
        """In our precision, and with each matrix in one of the two orders."""
        x = settled(x)
        if type(x) is np.ndarray or x.dtype != self.own_type or device_of(x) != self.owner.device:
            x = self.owner.make("asarray", x, self.dtype)
        a = DeviceArray.of(x, self.owner.is_mutable)
        if a.ndim > 1 and a.strides[-2:] == (a.shape[-1] * a.itemsize, a.itemsize):
            return a
        last = a[(0,) * (a.ndim - 2)] if a.ndim > 1 else a[:, None] if a.ndim else a[None, None]
        if leading_dimension(last) or leading_dimension(last.T):
            return a
        return DeviceArray.of(_in_c_order(x), True)

    def empty(self, rows: int, cols: int) -> Array:
        return DeviceArray.of(self.owner.make("empty", (cols, rows), self.dtype), True).T

    def new(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        return DeviceArray.of(self.owner.make("empty", shape, dtype), True)

    def spread(self, a: Array, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        if isinstance(a, np.ndarray):  # the library takes its operands from any memory
            return np.array(np.broadcast_to(a, shape), dtype, order="C")
        return DeviceArray.of(_in_c_order(self.owner.library.broadcast_to(a.native(), shape)), True)

    def derived(self, a: Array, work: Callable[[Any, Any], Any]) -> Array:
        return self.take(work(self.owner.library, a.native()))

    def fetch(self, a: Array) -> np.ndarray[Any, Any]:
        return to_numpy(a.native())

    def workspace(self, rows: int, cols: int) -> Array | None:
        """The owner's cache may hold all the memory that is free."""
        return self.empty(rows, cols)

    def copy(self, source: Array, target: Array) -> None:
        if isinstance(source, np.ndarray):
            source = np.asfortranarray(source, self.dtype)
        super().copy(source, target)

    def is_usable(self, a: Array, writes: bool) -> bool:
        return isinstance(a, DeviceArray) and (a.writeable or not writes)

    def is_finite(self, a: Array) -> bool:
        a = a if a.ndim == 2 else a[:, None]
        if math.isfinite(self.norm(a if leading_dimension(a) else a.T, MAX_NORM)):
            return True
        return bool(self.owner.library.isfinite(a.native()).all())  # a modulus may overflow

    def conjugate(self, a: Array) -> None:
        if self.is_complex:
            adjoint = self.empty(*a.T.shape)
            self.call("geadd", CONJ_TRANS, *adjoint.shape, 1, *self.at(a), 0, *self.at(adjoint))
            self.copy(adjoint.T, a)

    def to_host(self, a: Array) -> np.ndarray[Any, Any]:
        copy = np.empty(a.shape, self.dtype, "F")
        self.copy(a, copy)
        return copy

    def give(self, result: Any) -> Any:
        return result.native() if isinstance(result, DeviceArray) else self.owner.from_host(result)

    def stack(self, results: list[Any]) -> Any:
        return self.owner.library.stack(results)
