"""Makes an unchanged PyTorch program faster: call enable() once.

It replaces the kernels behind torch.linalg, so autograd, vmap and torch.compile work as before. A
call that would not gain goes to PyTorch's own kernel. So does one that fails here, and its errors
and `info` are therefore PyTorch's.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from . import _factors, _functions, _least_squares, _schur, _spectral
from ._arguments import take
from ._library import estimate
from ._memory import NO_TRANS
from ._stacks import Declined, Stack

__all__ = ["disable", "enable"]

Tensor = Any
_TYPES = {torch.float32: "s", torch.float64: "d", torch.complex64: "c", torch.complex128: "z"}
_library: Any = None
_leads: dict[object, tuple[bool, bool]] = {}


def _by_columns(x: Tensor) -> Tensor:
    """Compiled code relies on the layout that PyTorch's kernels give."""
    return x.mT.contiguous().mT


def _as_device_has_it(x: Tensor) -> Tensor:
    """Right singular vectors and unsymmetric eigenvectors lie by rows on a GPU."""
    return x.contiguous() if x.is_cuda else _by_columns(x)


def _copy_by_columns(x: Tensor) -> Tensor:
    return x.mT.clone(memory_format=torch.contiguous_format).mT


def _infos(a: Tensor) -> Tensor:
    return a.new_zeros(a.shape[:-2], dtype=torch.int32)


def _cholesky(a: Tensor, *, upper: bool = False, check_errors: bool = False) -> Any:
    """The transpose's other factor is this one's transpose, and so lies by columns."""
    return _by_columns(_factors.cholesky(a.mT, upper).mT), _infos(a)


def _shape_of_pivots(a: Tensor) -> tuple[int, ...]:
    return (*a.shape[:-2], min(a.shape[-2:]))


def _lu_into(
    a: Tensor, *, pivot: bool = True, check_errors: bool = False, **outputs: Tensor
) -> Any:
    """PyTorch's solve, inv and det call this, with outputs that fit."""
    lu, pivots, info = (outputs[name] for name in ("LU", "pivots", "info"))
    if not (
        pivot
        and (lu.shape, pivots.shape, info.shape) == (a.shape, _shape_of_pivots(a), a.shape[:-2])
        and pivots.is_contiguous()
        and (lu.dtype, pivots.dtype, info.dtype) == (a.dtype, torch.int32, torch.int32)
        and lu.device == pivots.device == info.device == a.device
        and lu.mT.is_contiguous()
        and not (lu.is_conj() or lu.is_neg())
        and lu.untyped_storage().data_ptr() != a.untyped_storage().data_ptr()
    ):
        raise Declined
    memory, (given, factors) = take(a, lu.detach())
    try:
        stack = Stack(memory, [given], False)
        column = (pivots.data_ptr(), pivots.shape[-1], 1, 1, 1, pivots.shape[-1], 0)
        stack.run(b"getrf", 0, stack.given(given), f=stack.given(factors), column=column)
        has_failed = stack.statuses is not None
    except Declined:
        if a.ndim > 2:
            raise
        lu.detach().copy_(a)
        rows, zero = _factors.getrf(memory, factors)
        pivots.copy_(torch.from_numpy(rows))
        has_failed = zero > 0
    if has_failed:
        raise Declined
    return lu, pivots, info.zero_()


def _lu(a: Tensor, *, pivot: bool = True, check_errors: bool = False) -> Any:
    lu, pivots = a.new_empty(a.mT.shape).mT, a.new_empty(_shape_of_pivots(a), dtype=torch.int32)
    return _lu_into(a, pivot=pivot, LU=lu, pivots=pivots, info=_infos(a))


def _qr(a: Tensor, mode: str = "reduced") -> Any:
    if mode == "r":
        (r,) = _least_squares.qr(a, mode="r")
        return a.new_empty(0), _by_columns(r[..., : min(a.shape[-2:]), :])
    if mode not in ("reduced", "complete"):
        raise Declined
    q, r = _least_squares.qr(a, mode="economic" if mode == "reduced" else "full")
    return _by_columns(q), _by_columns(r)


def _eigh(a: Tensor, uplo: str = "L", compute_v: bool = True) -> Any:
    if uplo.upper() not in ("L", "U"):
        raise Declined
    result = _spectral.eigh(a, lower=uplo.upper() == "L", eigvals_only=not compute_v)
    return (result[0], _by_columns(result[1])) if compute_v else (result, a.new_empty(0))


def _svd(
    a: Tensor, full_matrices: bool = False, compute_uv: bool = True, *, driver: str | None = None
) -> Any:
    if driver is not None:
        raise Declined
    if not compute_uv:
        return a.new_empty(0), _spectral.svdvals(a), a.new_empty(0)
    u, s, vh = _spectral.svd(a, full_matrices)
    return _by_columns(u), s, _as_device_has_it(vh)


def _lstsq(a: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None) -> Any:
    """Like PyTorch on a GPU, it takes the rank to be full."""
    rows, cols = a.shape[-2:]
    if not (
        (driver == "gels" or (driver is None and a.is_cuda))
        and (a.ndim, b.dtype, b.device) == (2, a.dtype, a.device)
        and b.ndim in (1, 2)
        and b.numel()
        and cols <= rows == len(b)
    ):
        raise Declined
    x = _copy_by_columns(b.detach().reshape(rows, -1))
    memory, (factors, sides) = take(_copy_by_columns(a), x)
    if not (a.any() and memory.is_finite(factors)):
        raise Declined
    memory.call("gels", NO_TRANS, rows, cols, x.shape[1], *memory.at(factors), *memory.at(sides))
    none = a.real.new_empty(0)
    residuals = x[cols:].abs().square().sum(0) if rows > cols else none.clone()
    return x[:cols] if b.ndim == 2 else x[:cols, 0], residuals, none.long(), none


def _eig(a: Tensor) -> Any:
    w, v = _schur.eigenpairs(a, False, True, False)
    return w, _as_device_has_it(v.to(w.dtype))


def _eigvals(a: Tensor) -> Any:
    return _schur.eigenpairs(a, False, False, False)[0]


def _matrix_exp(a: Tensor) -> Any:
    """PyTorch does not warn of an overflow."""
    return _functions.exponential(a, warns=False).contiguous()


class _Operator(NamedTuple):
    kernel: Callable[..., Any]
    routine: bytes

    def gains(self, a: Tensor) -> bool:
        key = (self.routine, a.dtype, a.shape[-2:], a.device)
        if key not in _leads:
            if len(_leads) > 1000:
                _leads.clear()
            rows, cols = a.shape[-2:]
            plan = estimate(self.routine, _TYPES[a.dtype], rows, cols, 0, a.data_ptr())
            _leads[key] = (bool(plan.leads), bool(plan.leads_in_stacks))
        return _leads[key][math.prod(a.shape[:-2]) >= 8]


_OPERATORS = {
    "linalg_cholesky_ex": _Operator(_cholesky, b"potrf"),
    "linalg_lu_factor_ex": _Operator(_lu, b"getrf"),
    "linalg_lu_factor_ex.out": _Operator(_lu_into, b"getrf"),
    "linalg_qr": _Operator(_qr, b"geqrf"),
    "linalg_lstsq": _Operator(_lstsq, b"gels"),
    "_linalg_eigh": _Operator(_eigh, b"heevd"),
    "_linalg_svd": _Operator(_svd, b"gesdd"),
    "linalg_eig": _Operator(_eig, b"geev"),
    "_linalg_eigvals": _Operator(_eigvals, b"geev"),
    "linalg_matrix_exp": _Operator(_matrix_exp, b"expm"),
}


def _replacement(operator: _Operator, original: Any, always: bool) -> Callable[..., Any]:
    def kernel(keys: Any, a: Tensor, *arguments: Any, **options: Any) -> Any:
        if (
            a.ndim > 1
            and a.dtype in _TYPES
            and a.numel()
            and not (a.is_cuda and torch.cuda.is_current_stream_capturing())
            and (always or operator.gains(a))
        ):
            try:
                return operator.kernel(a.detach(), *arguments, **options)
            except (Declined, ValueError, MemoryError):  # LinAlgError is a ValueError
                pass
        return original.call_boxed(keys, a, *arguments, **options)

    return kernel


class _Enabled:
    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        disable()


def enable(always: bool = False) -> _Enabled:
    """Sends torch.linalg's calls on a GPU to Tegula where they gain, in all threads.

    With `always` it takes all that it can, those on the host too; that is for comparisons. In a
    `with` statement it lasts for the block.
    """
    global _library
    if not hasattr(torch.library, "get_kernel"):
        raise RuntimeError(f"tegula.torch needs PyTorch 2.9 or later, not {torch.__version__}")
    disable()
    _library = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for key in ["CUDA"] * torch.backends.cuda.is_built() + ["CPU"] * always:
            for name, operator in _OPERATORS.items():
                original = torch.library.get_kernel(f"aten::{name}", key)
                kernel = _replacement(operator, original, always)
                _library.impl(name, kernel, key, with_keyset=True)
    return _Enabled()


def disable() -> None:
    """Gives PyTorch its own kernels back."""
    global _library
    _library = None
