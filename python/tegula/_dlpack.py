"""Other libraries' arrays, seen through DLPack."""

from __future__ import annotations

import ctypes
import functools
import math
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

_KINDS = {0: "int", 1: "uint", 2: "float", 5: "complex"}
_HOST_DEVICES = (1, 3)  # pageable and pinned memory
_CUDA_DEVICES = (2, 13)  # device and managed memory


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("kind", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("offset", ctypes.c_uint64),
    )


_open_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@functools.cache
def _library_of_type(kind: type) -> str | None:
    for name, array in (("cupy", "ndarray"), ("torch", "Tensor")):
        if issubclass(kind, getattr(sys.modules.get(name), array, ())):
            return name
    return None


def library_of(x: Any) -> ModuleType | None:
    """cupy, torch or jax.numpy, if x is an array of theirs."""
    kind: type = type(x)
    if name := _library_of_type(kind):
        return sys.modules.get(name)
    is_jaxs = isinstance(x, getattr(sys.modules.get("jax"), "Array", ()))
    return sys.modules["jax.numpy"] if is_jaxs else None


@functools.cache
def name_of(dtype: np.dtype[Any]) -> str:
    """NumPy works it out anew each time."""
    return dtype.name


@functools.cache
def numpys_type(dtype: Any) -> np.dtype[Any]:
    """For any library's. The small floats that NumPy lacks count as single."""
    name = str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")
    return np.dtype("f" if name.startswith(("bfloat", "float8")) else name)


def is_on_gpu(x: Any) -> bool:
    if getattr(x, "is_cuda", False):
        return True
    if not hasattr(x, "__dlpack_device__"):
        raise ValueError("Tegula cannot be traced or differentiated: give it a concrete array")
    device = int(x.__dlpack_device__()[0])
    if device not in _HOST_DEVICES + _CUDA_DEVICES:
        raise ValueError(f"an array is on {x.device}, which is neither the host nor a CUDA GPU")
    return device in _CUDA_DEVICES


def settled(x: Any) -> Any:
    """With its values in its memory, or on their way there on a stream."""
    if getattr(x, "requires_grad", False):
        raise ValueError("a tensor requires a gradient, which Tegula does not give: detach() it")
    if hasattr(x, "resolve_conj"):
        return x.resolve_conj().resolve_neg() if x.is_conj() or x.is_neg() else x
    return x.block_until_ready() if hasattr(x, "block_until_ready") else x


def to_numpy(x: Any) -> np.ndarray[Any, Any]:
    x = settled(x)
    return np.asarray(x.cpu() if hasattr(x, "cpu") else x.get() if hasattr(x, "get") else x)


@functools.lru_cache(256)
def _in_bytes(steps: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(size * step for step in steps)


class DeviceArray:
    """As much of NumPy's interface as describes a view. Python never reads its entries.

    `native` makes the same view of the owner. In JAX that copies, so it waits until the end.
    """

    __slots__ = (
        "data",
        "dtype",
        "itemsize",
        "native",
        "ndim",
        "shape",
        "size",
        "strides",
        "writeable",
    )

    def __init__(
        self,
        address: int,
        shape: tuple[int, ...],
        strides: tuple[int, ...],
        dtype: np.dtype[Any],
        native: Callable[[], Any],
        writeable: bool,
    ) -> None:
        self.data, self.shape, self.strides, self.dtype = address, shape, strides, dtype
        self.ndim, self.size, self.itemsize = len(shape), math.prod(shape), dtype.itemsize
        self.native, self.writeable = native, writeable

    @property
    def ctypes(self) -> DeviceArray:
        """For the address, which NumPy has as `ctypes.data`."""
        return self

    @staticmethod
    def of(x: Any, writeable: bool) -> DeviceArray:
        """PyTorch and CuPy say where their entries lie many times sooner than they export them."""
        if hasattr(x, "data_ptr"):
            dtype = numpys_type(x.dtype)
            strides = _in_bytes(x.stride(), dtype.itemsize)
            return DeviceArray(x.data_ptr(), tuple(x.shape), strides, dtype, lambda: x, writeable)
        if hasattr(getattr(x, "data", None), "ptr"):
            return DeviceArray(x.data.ptr, x.shape, x.strides, x.dtype, lambda: x, writeable)
        capsule = settled(x).__dlpack__()
        tensor = _open_capsule(capsule, b"dltensor").contents
        dtype = np.dtype(f"{_KINDS[tensor.kind]}{tensor.bits}")
        shape = tuple(tensor.shape[: tensor.ndim])
        strides = tuple(
            dtype.itemsize * (tensor.strides[k] if tensor.strides else math.prod(shape[k + 1 :]))
            for k in range(tensor.ndim)
        )
        owners = (x, capsule)
        address = tensor.data + tensor.offset
        return DeviceArray(address, shape, strides, dtype, lambda: owners[0], writeable)

    @property
    def T(self) -> DeviceArray:
        return DeviceArray(
            self.data,
            self.shape[::-1],
            self.strides[::-1],
            self.dtype,
            lambda: self.native().T,
            self.writeable,
        )

    def __getitem__(self, index: Any) -> DeviceArray:
        """By integers from 0, slices without a step, and None."""
        address, shape, strides = self.data, [], []
        axes = iter(zip(self.shape, self.strides, strict=True))
        for item in index if isinstance(index, tuple) else (index,):
            length, stride = (1, 0) if item is None else next(axes)
            if isinstance(item, int):
                address += item * stride
                continue
            kept = range(length)[item or slice(None)]
            address += kept.start * stride
            shape.append(len(kept))
            strides.append(stride)
        for length, stride in axes:
            shape.append(length)
            strides.append(stride)
        return DeviceArray(
            address,
            tuple(shape),
            tuple(strides),
            self.dtype,
            lambda: self.native()[index],
            self.writeable,
        )
