"""Other libraries' arrays, seen through DLPack."""

from __future__ import annotations

import contextlib
import ctypes
import math
import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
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


def library_of(x: Any) -> ModuleType | None:
    """cupy, torch or jax.numpy, if x is an array of theirs."""
    for name, array, functions in (
        ("cupy", "ndarray", "cupy"),
        ("torch", "Tensor", "torch"),
        ("jax", "Array", "jax.numpy"),
    ):
        if isinstance(x, getattr(sys.modules.get(name), array, ())):
            return sys.modules[functions]
    return None


def is_on_gpu(x: Any) -> bool:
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
        return x.resolve_conj().resolve_neg()
    return x.block_until_ready() if hasattr(x, "block_until_ready") else x


def _on_device_of(x: Any) -> Any:
    """PyTorch and CuPy export only from the current GPU."""
    library = library_of(x)
    if library and library.__name__ == "torch":
        return library.cuda.device_of(x)
    return x.device if library and library.__name__ == "cupy" else contextlib.nullcontext()


class DeviceArray:
    """As much of NumPy's interface as describes a view. Python never reads its entries.

    `native` makes the same view of the owner. In JAX that copies, so it waits until the end.
    """

    def __init__(
        self,
        address: int,
        shape: tuple[int, ...],
        strides: tuple[int, ...],
        dtype: np.dtype[Any],
        native: Callable[[], Any],
        writeable: bool,
    ) -> None:
        self.ctypes = SimpleNamespace(data=address)
        self.shape, self.strides, self.dtype = shape, strides, dtype
        self.ndim, self.size, self.itemsize = len(shape), math.prod(shape), dtype.itemsize
        self.native, self.writeable = native, writeable

    @staticmethod
    def of(x: Any, writeable: bool) -> DeviceArray:
        x = settled(x)
        with _on_device_of(x):
            capsule = x.__dlpack__()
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
            self.ctypes.data,
            self.shape[::-1],
            self.strides[::-1],
            self.dtype,
            lambda: self.native().T,
            self.writeable,
        )

    def __getitem__(self, index: Any) -> DeviceArray:
        """By integers from 0, slices without a step, and None."""
        address, shape, strides = self.ctypes.data, [], []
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
