"""Tensor methods that fill a tensor, or make one like it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, placement
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import (
    Type,
    torch_dtype,
)
from ms_compat._core.errors import op
from ms_compat._core.promotion import Operand
from ms_compat._ops.creation import creation

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class CreationMethods(TensorBase):
    __slots__ = ()

    fills = creation.fills
    fill_ = creation.fill_in_place
    zero_ = creation.zero_

    @op
    def fill(self, value: Operand | None) -> Tensor:
        """A new tensor like this one, filled with `value`. None stands for NaN."""
        if value is None:
            checks.floating("input", self._t)
        return creation.full_like(self, math.nan if value is None else value)

    @op
    def new_full(self, size: Shape, fill_value: Operand, *, dtype: Type | None = None) -> Tensor:
        """A filled tensor on this one's device, and by default of its type."""
        shape = checks.integers("size", size, at_least=0)
        return wrap(creation.filled(shape, fill_value, torch_dtype(dtype, self._t.dtype), self._t.device))

    def new_zeros(self, size: Shape, dtype: Type | None = None) -> Tensor:
        return self.new_full(size, 0, dtype=dtype)

    def new_ones(self, size: Shape, dtype: Type | None = None) -> Tensor:
        return self.new_full(size, 1, dtype=dtype)

    @op
    def new_empty(self, size: Shape, *, dtype: Type | None = None, device: str | None = None) -> Tensor:
        """`new_full`, with memory that is not initialized."""
        shape = checks.integers("size", size, at_least=0)
        place = placement.chosen(device, self._t.device)
        return wrap(torch.empty(shape, dtype=torch_dtype(dtype, self._t.dtype), device=place))
