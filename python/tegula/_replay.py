"""A call on GPU arrays that is like an earlier one repeats what that asked of the library.

A small stack takes the GPU less time than Python needs to look at its arrays. But all that Python
works out follows from their shapes, strides and types, and from the function's options.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from ._dlpack import DeviceArray, library_of
from ._foreign import Device
from ._library import function
from ._stacks import Stack, pack

_MOST = 256

known: dict[Hashable, Replay] = {}


def key_for(variant: Hashable, given: Sequence[Any]) -> Hashable:
    """None unless all are PyTorch's or CuPy's, with their values in a GPU's memory."""
    key: list[Any] = [variant, given[0] is given[-1]]
    for x in given:
        if getattr(x, "is_cuda", False):
            if x.requires_grad or x.is_conj() or x.is_neg():
                return None
            key += x.shape, x.stride(), x.dtype, x.get_device()
        elif getattr(library_of(x), "__name__", "") == "cupy":
            key += x.shape, x.strides, x.dtype, x.device.id, type(x)
        else:
            return None
    return tuple(key)


def remember(
    key: Hashable, stack: Stack, given: Sequence[Any], arrays: Sequence[Any], result: Any
) -> None:
    """If the stack has made its result in one call, and from the arrays as they were given."""
    results = result if type(result) is tuple else (result,)
    if (
        isinstance(stack.memory, Device)
        and len(stack.calls) == 1
        and not stack.copies
        and all(a.native() is x for a, x in zip(arrays, given, strict=True))
        and len({a.data for a in (*arrays, *results)}) == len({*map(id, given)}) + len(results)
    ):
        if len(known) >= _MOST:
            known.clear()
        known[key] = Replay(stack.memory, stack.calls[0], arrays, result)


class Replay:
    def __init__(self, memory: Device, call: Any, arrays: Sequence[Any], result: Any) -> None:
        self.is_tuple = type(result) is tuple
        results: Sequence[DeviceArray] = result if self.is_tuple else (result,)
        self.owner, (self.head, self.operands, self.statuses_shape) = memory.owner, call
        self.outputs = [(a.shape, a.native().dtype) for a in results]
        addresses = [a.data for a in (*arrays, *results)]
        self.places = [
            (k, addresses.index(self.operands[k])) for k in range(0, 42, 7) if self.operands[k]
        ]
        self.batch, self.set_stream = function("batch"), function("set_stream")

    def __call__(self, given: Sequence[Any]) -> tuple[int, Any, Any]:
        """The library's status, the result and the members' statuses."""
        owner, operands, statuses = self.owner, list(self.operands), None
        empty, address_of = owner.empty_beside, owner.address_of
        results = [empty(given[0], shape, dtype) for shape, dtype in self.outputs]
        arrays = (*given, *results)
        for k, source in self.places:
            operands[k] = address_of(arrays[source])
        if self.statuses_shape:
            statuses = empty(given[0], self.statuses_shape, owner.library.int32)
        try:
            self.set_stream(owner.stream())
            info = None if statuses is None else address_of(statuses)
            status = self.batch(*self.head, pack(*operands), info)
        finally:
            self.set_stream(None)
        return status, tuple(results) if self.is_tuple else results[0], statuses
