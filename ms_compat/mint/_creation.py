"""The `mint` operators that make tensors."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import checks, declare, placement
from ms_compat._core import device as devices
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import Type, float64, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.promotion import Operand, as_type, operand
from ms_compat._ops.creation import creation, ranges
from ms_compat._ops.creation.creation import eye, full_like, ones, ones_like, zeros, zeros_like
from ms_compat.common.tensor import Tensor

__all__ = [
    "Tensor",
    "arange",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "zeros",
    "zeros_like",
]


@op
def arange(start: Operand = 0, end: Operand | None = None, step: Operand = 1, *, dtype: Type | None = None) -> Tensor:
    """Unlike `ops.arange`, it computes in float64 if that is the `dtype`."""
    return ranges.count_in(torch.float64 if dtype is float64 else torch.int32, start, end, step, dtype)


def full(size: Shape, fill_value: Operand, *, dtype: Type | None = None) -> Tensor:
    """The default type is that of the value."""
    return creation.full(size, fill_value, dtype=dtype or Tensor(fill_value).dtype)


@op
@declare.no_effect("pin_memory", "The memory is never pinned")
def empty(
    size: Shape, *lengths: int, dtype: Type | None = None, device: str | None = None, pin_memory: bool = False
) -> Tensor:
    """A tensor whose memory is not initialized, float32 by default."""
    shape = checks.integers("size", (size, *lengths) if lengths else size, at_least=0)
    return wrap(torch.empty(shape, dtype=torch_dtype(dtype, torch.float32), device=placement.chosen(device)))


@op
@declare.no_effect("pin_memory", "The memory is never pinned")
def empty_like(
    input: Tensor, *, dtype: Type | None = None, device: str | None = None, pin_memory: bool = False
) -> Tensor:
    """`empty` in the shape, and by default the type, of `input`."""
    t = unwrap(input)
    return wrap(torch.empty(t.shape, dtype=torch_dtype(dtype, t.dtype), device=placement.chosen(device, t.device)))


@op
def linspace(start: Operand, end: Operand, steps: int, *, dtype: Type | None = None) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, float32 by default."""
    first, last = (as_type(operand(x), torch.float64, devices.current()).reshape(()) for x in (start, end))
    values = ranges.evenly_spaced(first.detach(), last.detach(), checks.integer("steps", steps, at_least=0))
    return wrap(values.to(torch_dtype(dtype, torch.float32)))


def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    """The default is "ij", and the tensors may come in one sequence."""
    vectors = tensors[0] if len(tensors) == 1 and isinstance(tensors[0], tuple | list) else tensors
    return ranges.meshgrid(*vectors, indexing="ij" if indexing is None else indexing)
