"""From what the caller gives to arrays in one Memory, and from stacks to their matrices."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from . import _dlpack, _replay
from ._conditioning import warn
from ._foreign import Device, ForeignHost, Owner, device_of
from ._host import Host
from ._memory import Array, Memory, may_overlap
from ._stacks import ILL_CONDITIONED, Declined, Stack

_LARGE = 1 << 18  # entries, from which a call may be long enough to want Ctrl-C

_host = functools.cache(Host)


@functools.cache
def precision_for(*dtypes: np.dtype[Any]) -> np.dtype[Any]:
    """Single precision if none is wider. Integers are exact, so they count as double."""
    for dtype in dtypes:
        if dtype.kind not in "biufc":
            raise ValueError(f"an array has the type {dtype}, but must hold numbers")
    single = all(dtype.char in "efF" for dtype in dtypes)
    is_complex = any(dtype.kind == "c" for dtype in dtypes)
    return np.dtype(("dD", "fF")[single][is_complex])


def dtype_of(x: Any) -> np.dtype[Any]:
    """Of any library's array."""
    return _dlpack.numpys_type(x.dtype)


def as_numpy(x: Any) -> np.ndarray[Any, Any]:
    """Of a list, or of any array; one on a GPU is copied."""
    if _dlpack.library_of(x):
        return _dlpack.to_numpy(x)
    if hasattr(x, "tocsr"):
        raise ValueError("a matrix is sparse: use tegula.sparse, or its toarray()")
    if isinstance(x, np.ndarray) and np.ma.isMaskedArray(x):
        raise ValueError("masked arrays are not supported")
    return np.asarray(x)


def _precision(dtypes: list[np.dtype[Any]], exactly: np.dtype[Any] | None) -> np.dtype[Any]:
    dtype = precision_for(*dtypes)
    if exactly is not None and not np.can_cast(dtype, exactly, "same_kind"):
        raise ValueError(f"an array is complex, but must be {exactly} here")
    return dtype if exactly is None else exactly


def take(*given: Any, exactly: np.dtype[Any] | None = None) -> tuple[Memory, Sequence[Array]]:
    """If one is another library's, all join it; one on a GPU has the say."""
    arrays: Sequence[Array] = given
    for x in given:
        if type(x) is not np.ndarray:
            if getattr(x, "is_cuda", False) and _dlpack.library_of(x):
                return _take_foreign(given, x, exactly)
            foreign = [x for x in given if _dlpack.library_of(x)]
            if foreign:
                return _take_foreign(given, max(foreign, key=_dlpack.is_on_gpu), exactly)
            arrays = [as_numpy(x) for x in given]
            break
    dtype = _precision([a.dtype for a in arrays], exactly)
    return _host(dtype, arrays[0].size >= _LARGE or arrays[-1].size >= _LARGE), arrays


@functools.lru_cache(64)
def _foreign_memory(
    library: Any, device: Any, is_on_gpu: bool, is_large: bool, dtype: np.dtype[Any]
) -> Device | ForeignHost:
    return (Device if is_on_gpu else ForeignHost)(dtype, is_large, Owner(library, device))


def _take_foreign(
    given: Sequence[Any], model: Any, exactly: np.dtype[Any] | None
) -> tuple[Memory, Sequence[Array]]:
    library, is_on_gpu = _dlpack.library_of(model), _dlpack.is_on_gpu(model)
    assert library
    arrays, dtypes, size = [], [], 0
    for x in given:
        arrays.append(x := x if x is model or _dlpack.library_of(x) is library else as_numpy(x))
        dtypes.append(_dlpack.numpys_type(x.dtype))
        size = max(size, math.prod(x.shape))
    dtype = _precision(dtypes, exactly)
    if library.__name__ == "jax.numpy":  # which has no double precision unless it is asked to
        dtype = np.dtype(library.result_type(dtype))
    device = device_of(model)
    memory = _foreign_memory(library, device, is_on_gpu, size >= _LARGE and not is_on_gpu, dtype)
    taken = [memory.take(x) for x in arrays]
    if size >= _LARGE and isinstance(memory, Device) and memory.may_take_long(taken):
        memory = _foreign_memory(library, device, True, True, dtype)
    return memory, taken


def require_finite(memory: Memory, *arrays: Array) -> None:
    for a in arrays:
        if not memory.is_finite(a):
            raise ValueError("array must not contain infs or NaNs")


def require_square(a: Array, name: str = "a") -> int:
    if a.ndim != 2 or a.shape[0] != a.shape[1]:
        raise ValueError(f"expected a square matrix, but {name} has the shape {a.shape}")
    return int(a.shape[0])


def require_matrix(a: Array) -> tuple[int, int]:
    if a.ndim != 2:
        wanted = "at least two-dimensional" if a.ndim < 2 else "one matrix"
        raise ValueError(f"a must be {wanted}, but has the shape {a.shape}")
    return a.shape[0], a.shape[1]


def right_hand_sides(a: Array, b: Array) -> Array:
    """b as a matrix."""
    if not b.ndim or b.shape[0] != a.shape[0]:
        raise ValueError(f"the shapes of a {a.shape} and b {b.shape} are incompatible")
    return b if b.ndim == 2 else b[:, None]


def choose(name: str, value: Any, choices: dict[Any, Any]) -> Any:
    try:
        return choices[value]
    except (KeyError, TypeError):
        allowed = ", ".join(map(repr, choices))
        raise ValueError(f"{name}={value!r} is not supported: it may be {allowed}") from None


def _map_results(work: Callable[..., Any], *results: Any) -> Any:
    """Over the leaves of nested tuples that are all alike."""
    if type(results[0]) is tuple:
        return tuple(_map_results(work, *parts) for parts in zip(*results, strict=True))
    return work(*results)


def each(
    routine: Callable[..., Any],
    check_finite: object,
    *given: Any,
    exactly: np.dtype[Any] | None = None,
    at_once: Callable[..., Any] | None = None,
    may_overwrite: object = False,
    variant: Hashable = None,
) -> Any:
    """Calls routine(memory, own, *arrays) for the arrays, or for each of their stacked matrices.

    `own` is false if the same entries may come again, or be in both arrays, and so cannot be
    overwritten. at_once(stack, *arrays) gives the same for a whole stack, and is tried first. If
    it has a `variant`, that and the arrays' layouts decide all that it does.
    """
    key = None
    if variant and not may_overwrite and type(given[0]) is not np.ndarray:
        key = _replay.key_for((variant, not check_finite), given)
        if (replay := _replay.known.get(key)) is not None:
            status, result, statuses = replay(given)
            if status == 1 and statuses is not None:
                memory, arrays = take(*given, exactly=exactly)
                _mend(routine, check_finite, memory, arrays, as_numpy(statuses), result)
            if status == 0 or (status == 1 and statuses is not None):
                return result
            del result
    memory, arrays = take(*given, exactly=exactly)
    is_stacked = arrays[0].ndim > 2 or arrays[-1].ndim > 2 or arrays[len(arrays) // 2].ndim > 2
    if at_once and (is_stacked or not may_overwrite):
        try:
            stack = Stack(memory, arrays, check_finite)
            result = at_once(stack, *arrays)
            if key:
                _replay.remember(key, stack, given, arrays, result)
            result = result if type(memory) is Host else _map_results(memory.give, result)
            if stack.statuses is not None:
                _mend(routine, check_finite, memory, arrays, stack.statuses, result)
            return result
        except Declined:
            pass
    if is_stacked:
        return _each_stacked(routine, check_finite, memory, arrays)
    if check_finite:
        require_finite(memory, *[a for a in arrays if a.ndim or type(a) is np.ndarray])
    result = routine(memory, len(arrays) == 1 or not may_overlap(arrays[0], arrays[-1]), *arrays)
    return result if type(memory) is Host else _map_results(memory.give, result)


def _one_member(
    routine: Callable[..., Any],
    check_finite: object,
    memory: Memory,
    arrays: Sequence[Array],
    index: tuple[int, ...],
) -> Any:
    matrices = [a[_place_in(a.shape[:-2], index)] if a.ndim > 2 else a for a in arrays]
    try:
        if check_finite:
            require_finite(memory, *matrices)
        return routine(memory, False, *matrices)
    except (LinAlgError, ValueError) as error:
        error.args = (f"{error}, in member {list(index)} of the stack",)
        raise


def _mend(
    routine: Callable[..., Any],
    check_finite: object,
    memory: Memory,
    arrays: Sequence[Array],
    statuses: np.ndarray[Any, Any],
    result: Any,
) -> None:
    """A member that has failed is taken again by itself, which mends it or raises the cause."""
    is_ill = statuses == min(arrays[0].shape[-2:]) + ILL_CONDITIONED
    for place in np.argwhere((statuses != 0) & ~is_ill).tolist():
        index = tuple(place)

        def put(whole: Any, part: Any, index: tuple[int, ...] = index) -> None:
            if hasattr(whole, "at"):  # JAX's cannot be changed
                raise Declined
            whole[index] = memory.give(part)

        _map_results(put, result, _one_member(routine, check_finite, memory, arrays, index))
    if is_ill.any():
        warn(
            f"ill-conditioned matrix in member {np.argwhere(is_ill)[0].tolist()} of the stack, and "
            f"{np.count_nonzero(is_ill) - 1} more: the result may not be accurate"
        )


def _each_stacked(
    routine: Callable[..., Any], check_finite: object, memory: Memory, arrays: Sequence[Array]
) -> Any:
    shape = np.broadcast_shapes(*(a.shape[:-2] for a in arrays))
    results = [_one_member(routine, check_finite, memory, arrays, i) for i in np.ndindex(shape)]
    count = len(results)
    if not count:  # the results' shapes and types are those for any other matrix
        samples = [np.eye(*a.shape[-2:]) if a.ndim > 1 else np.ones(a.shape) for a in arrays]
        results.append(routine(_host(memory.dtype, False), False, *samples))

    def join(*parts: Any) -> Any:
        if parts[0] is None:
            return None
        stack = memory.stack(
            [memory.give(p if hasattr(p, "shape") else np.array(p)) for p in parts]
        )
        return stack[:count].reshape(shape + tuple(stack.shape[1:]))

    return _map_results(join, *results)


def _place_in(shape: tuple[int, ...], index: tuple[int, ...]) -> tuple[int, ...]:
    """The index into a stack of this shape that broadcasting takes to `index`."""
    return tuple(i % n for i, n in zip(index[len(index) - len(shape) :], shape, strict=True))
