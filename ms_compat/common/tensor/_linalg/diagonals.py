"""Tensor methods for diagonals and triangles."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import changes
from ms_compat._core.aliasing import write_through
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.dtypes import (
    Type,
    torch_dtype,
)
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Number
from ms_compat._core.unsigned import widened
from ms_compat._ops.linalg import diagonals

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class DiagonalsMethods(TensorBase):
    __slots__ = ()

    tril = diagonals.tril
    triu = diagonals.triu
    diagflat = diagonals.diagflat
    diagonal = renamed(axis1="dim1", axis2="dim2")(diagonals.diagonal)
    diagonal_scatter = diagonals.diagonal_scatter

    def diag(self, diagonal: int | None = None) -> Tensor:
        """`ops.diag`, or given `diagonal`, `mint.diag`."""
        return diagonals.diag(self) if diagonal is None else diagonals.diag_either_way(self, diagonal)

    def fill_diagonal(self, fill_value: Number, wrap: bool = False) -> Tensor:
        return diagonals.fill_diagonal(self, fill_value, wrap)

    @renamed(warp="wrap")
    def fill_diagonal_(self, fill_value: Number, wrap: bool = False) -> TensorBase:
        write_through(self, diagonals.fill_diagonal(self, fill_value, wrap)._t)
        return self

    @op
    def trace(self, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Type | None = None) -> Tensor:
        """The sum along `diagonal(offset, axis1, axis2)`."""
        line = diagonals.diagonal(self, offset, axis1, axis2)._t
        total = widened(torch.sum, line, -1, modular=True)
        own = total.dtype if total.dtype is line.dtype or changes.integer_reductions_widen else line.dtype
        return wrap(total.to(torch_dtype(dtype, own)))
