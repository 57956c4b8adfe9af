"""MindSpore's rules for the type of a result with two operands."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import torch

from ms_compat._core import device
from ms_compat._core.base import TensorBase, unwrap
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._core.unsigned import WIDE_UNSIGNED

Number: TypeAlias = bool | int | float | complex
Operand: TypeAlias = TensorBase | Number

NUMBER_TYPES = (float, int, bool, complex)


def operand(x: object) -> Any:
    """A torch tensor or a Python number. As in torch, a number never widens a tensor of its own kind."""
    if type(x) in NUMBER_TYPES:
        return x
    if isinstance(x, np.number | np.bool_):
        return x.item()
    if isinstance(x, (*NUMBER_TYPES, torch.SymInt, torch.SymFloat)):
        return x
    return unwrap(x)


def promote(input: object, other: object, weak_zero_dim: bool = False) -> tuple[torch.Tensor, torch.Tensor]:
    """Two operands as tensors of the type of their result."""
    a, b = operand(input), operand(other)
    if isinstance(a, torch.Tensor) and isinstance(b, torch.Tensor):
        if a.dtype is b.dtype:
            return a, b
        if a.dtype in WIDE_UNSIGNED or b.dtype in WIDE_UNSIGNED:
            raise TypeError(f"{from_torch_dtype(a.dtype)} and {from_torch_dtype(b.dtype)} have no common type.")
        dtype = torch.result_type(a, b) if weak_zero_dim else torch.promote_types(a.dtype, b.dtype)
        return a.to(dtype), b.to(dtype)
    dtype = torch.result_type(a, b)
    where = a.device if isinstance(a, torch.Tensor) else b.device if isinstance(b, torch.Tensor) else device.current()
    return as_type(a, dtype, where), as_type(b, dtype, where)


def as_type(value: Any, dtype: torch.dtype, where: torch.device) -> torch.Tensor:
    """The result of `operand` as a tensor of `dtype`. A number that does not fit wraps round or becomes infinite."""
    if isinstance(value, torch.Tensor):
        return value.to(dtype)
    if dtype.is_complex:
        return torch.full((), value, dtype=dtype, device=where)
    exact = torch.float64 if isinstance(value, float) else torch.int64 if value < 2**63 else torch.uint64
    return torch.full((), value, dtype=exact, device=where).to(dtype)
