"""Tensor methods for linear algebra."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ms_compat._core import changes, checks
from ms_compat._core.aliasing import write_through
from ms_compat._core.base import TensorBase
from ms_compat._core.errors import api
from ms_compat._core.old_calls import old_form, renamed
from ms_compat._ops import _old_forms
from ms_compat._ops.linalg import contraction, decomposition, linalg, matrix_functions, norms, solving
from ms_compat._ops.shape import shaping

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class LinalgMethods(TensorBase):
    __slots__ = ()

    addbmm = linalg.addbmm
    addmm = linalg.addmm
    baddbmm = linalg.baddbmm
    cross = contraction.cross
    ger = renamed(x="vec2")(contraction.ger)
    inner = contraction.inner
    outer = contraction.outer
    norm = old_form(changes.norm_takes_axis_first, _old_forms.norm)(norms.norm)
    renorm = norms.renorm
    cholesky = decomposition.cholesky
    eigvals = decomposition.eigvals
    geqrf = decomposition.geqrf
    orgqr = decomposition.orgqr
    ormqr = renamed(input2="tau", input3="other")(decomposition.ormqr)
    svd = decomposition.svd
    cholesky_inverse = matrix_functions.cholesky_inverse
    det = matrix_determinant = matrix_functions.det
    inverse = matrix_functions.inverse
    logdet = matrix_functions.logdet
    matrix_power = matrix_functions.matrix_power
    slogdet = log_matrix_determinant = matrix_functions.slogdet
    cholesky_solve = solving.cholesky_solve
    lstsq = solving.lstsq
    lu_solve = solving.lu_solve
    triangular_solve = solving.triangular_solve

    @api
    def qr(self, some: bool = True) -> tuple[Tensor, ...]:
        """`ops.qr`, in the reduced form if `some` is set."""
        return decomposition.qr(self, "reduced" if checks.flag("some", some) else "complete")

    def addmv(self, mat: Tensor, vec: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
        return linalg.addmv(self, mat, vec, beta=beta, alpha=alpha)

    def addr(self, vec1: Tensor, vec2: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
        return linalg.addr(self, vec1, vec2, beta=beta, alpha=alpha)

    @api
    def addmm_(self, mat1: Tensor, mat2: Tensor, *, beta: float = 1, alpha: float = 1) -> TensorBase:
        """`addmm` in place."""
        result = linalg.addmm(self, mat1, mat2, beta=beta, alpha=alpha)._t
        write_through(self, checks.shape_is("mat1 @ mat2", result, self._t.shape))
        return self

    def dot(self, other: Tensor) -> Tensor:
        """`ops.dot`, or the dot product of two vectors."""
        return contraction.vector_dot(self, other) if shaping.rank(self) == 1 else contraction.dot(self, other)
