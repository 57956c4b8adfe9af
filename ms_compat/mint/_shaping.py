"""The `mint` operators that make, reshape or pick from tensors, where they differ from those in `ops`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap_exact, wrap_all
from ms_compat._core.checks import Axes, Ints, Shape
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import op
from ms_compat._core.promotion import Operand
from ms_compat._ops import comparison, creation, gathering, joining, shaping
from ms_compat.common.tensor import Tensor


def full(size: Shape, fill_value: Operand, *, dtype: Type | None = None) -> Tensor:
    """The default type is that of the value."""
    return creation.full(size, fill_value, dtype=dtype or Tensor(fill_value).dtype)


def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    return shaping.swapaxes(input, dim0, dim1)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    return shaping.flatten(input, start_dim=start_dim, end_dim=end_dim)


def squeeze(input: Tensor, dim: Axes = None) -> Tensor:
    return shaping.squeeze(input, dim)


def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return joining.concat(tensors, dim)


def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return joining.stack(tensors, dim)


def split(tensor: Tensor, split_size_or_sections: Ints, dim: int = 0) -> tuple[Tensor, ...]:
    return joining.split(tensor, split_size_or_sections, dim)


def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    return joining.chunk(input, chunks, dim)


def repeat_interleave(
    input: Tensor, repeats: Shape, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    return Tensor.repeat_interleave(input, repeats, dim, output_size=output_size)


@op
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    checks.rank("index", unwrap_exact(index), 1)
    return gathering.gather(input, index, dim)


@op
def where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    """With a condition alone, the indices along each axis at which it holds."""
    if input is None and other is None:
        return wrap_all(torch.where(unwrap_exact(condition)))
    return comparison.select(condition, input, other)
