"""The `mint` operators that make tensors."""

from __future__ import annotations

from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import Type
from ms_compat._core.promotion import Operand
from ms_compat._ops import (
    creation,
)
from ms_compat._ops.creation import arange, eye, ones, ones_like, zeros, zeros_like
from ms_compat.common.tensor import Tensor

__all__ = ["arange", "eye", "full", "ones", "ones_like", "zeros", "zeros_like"]


def full(size: Shape, fill_value: Operand, *, dtype: Type | None = None) -> Tensor:
    """The default type is that of the value."""
    return creation.full(size, fill_value, dtype=dtype or Tensor(fill_value).dtype)
