"""Calls that overlap."""

from __future__ import annotations

import ctypes
from typing import Any

from ._arguments import choose
from ._library import Handle, call, call_long, function
from ._matrix import Matrix, Pivots
from ._memory import CONJ_TRANS, LEFT, NO_TRANS, NON_UNIT, TRANS, UNIT, triangle

TRANSPOSITIONS = {0: NO_TRANS, 1: TRANS, 2: CONJ_TRANS, "N": NO_TRANS, "T": TRANS, "C": CONJ_TRANS}


class Sequence:
    """Calls on Matrix objects that return at once and overlap as far as their tiles allow.

    They work in place, and do not look for NaN. wait(), or the end of a `with` block, raises the
    earliest failure; that cancels the later calls, and the sequence stays failed. Ctrl-C, or an
    exception that leaves the block, does the same. One thread at a time may use it.
    """

    def __init__(self) -> None:
        self._cancelled = ctypes.c_int()
        self._in_use: list[Any] = []  # freeing one would wait for its tasks
        self._handle = Handle("sequence", self._cancelled, self._in_use)
        call(function("sequence_create"), self._handle.address)

    def _submit(self, matrices: tuple[Any, ...], name: str, *arguments: Any) -> None:
        for a in matrices:
            if not isinstance(a, Matrix):
                raise ValueError(f"a Sequence works on tegula.Matrix, not on {type(a).__name__}")
        self._in_use += arguments
        call_long(function(name), self._handle, *arguments, flag=self._cancelled)

    def cho_factor(self, a: Matrix, lower: bool = False) -> tuple[Matrix, bool]:
        """Overwrites a triangle of `a` with its Cholesky factor. Gives the pair for cho_solve."""
        self._submit((a,), "potrf", triangle(lower), a)
        return a, lower

    def cho_solve(self, c_and_lower: tuple[Matrix, bool], b: Matrix) -> Matrix:
        """Overwrites b with the x of a x = b."""
        c, lower = c_and_lower
        self._submit((c, b), "potrs", triangle(lower), c, b)
        return b

    def lu_factor(self, a: Matrix) -> tuple[Matrix, Pivots]:
        """Overwrites `a` with L and U. Gives the pair for lu_solve."""
        pivots = Pivots()
        self._in_use.append(pivots)
        self._submit((a,), "getrf", a, pivots._as_parameter_.address)
        return a, pivots

    def lu_solve(self, lu_and_piv: tuple[Matrix, Pivots], b: Matrix, trans: int = 0) -> Matrix:
        """Overwrites b with the x of a x = b, a^T x = b or a^H x = b, as `trans` is 0, 1 or 2."""
        lu, pivots = lu_and_piv
        if not isinstance(pivots, Pivots):
            raise ValueError("the pivots must be those of a Matrix")
        self._submit((lu, b), "getrs", choose("trans", trans, TRANSPOSITIONS), lu, pivots, b)
        return b

    def solve_triangular(
        self,
        a: Matrix,
        b: Matrix,
        trans: int | str = 0,
        lower: bool = False,
        unit_diagonal: bool = False,
    ) -> Matrix:
        """The same for a triangular a. A zero on its diagonal gives Inf or NaN."""
        flags = (LEFT, triangle(lower), choose("trans", trans, TRANSPOSITIONS))
        self._submit((a, b), "trsm", *flags, UNIT if unit_diagonal else NON_UNIT, 1, a, b)
        return b

    def matmul(
        self,
        a: Matrix,
        b: Matrix,
        out: Matrix,
        *,
        alpha: complex = 1,
        beta: complex = 0,
        trans_a: int | str = 0,
        trans_b: int | str = 0,
    ) -> Matrix:
        """out = alpha op(a) op(b) + beta out, where trans_a and trans_b name op as in lu_solve."""
        flags = (
            choose("trans_a", trans_a, TRANSPOSITIONS),
            choose("trans_b", trans_b, TRANSPOSITIONS),
        )
        self._submit((a, b, out), "gemm", *flags, alpha, a, b, beta, out)
        return out

    def wait(self) -> None:
        """Waits for the calls so far."""
        try:
            call_long(function("sequence_wait"), self._handle, flag=self._cancelled)
        finally:
            self._in_use.clear()

    def __enter__(self) -> Sequence:
        return self

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        if kind is None:
            return self.wait()
        self._cancelled.value = 1
        function("sequence_wait")(self._handle)
        self._in_use.clear()
