"""The path from an elementwise operator to its kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.promotion import Operand, operand, promote
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

Kernel = Callable[..., torch.Tensor]

_NARROW = frozenset([torch.int8, torch.int16, torch.int32, torch.uint8, torch.uint16, torch.uint32])


def unary(kernel: Kernel, input: TensorBase, modular: bool = False) -> Tensor:
    t = unwrap(input)
    return wrap(kernel(t) if t.dtype.is_floating_point else widened(kernel, t, modular=modular))


def binary(
    kernel: Kernel, input: Operand, other: Operand, modular: bool = False, weak_zero_dim: bool = False
) -> Tensor:
    """Promote, broadcast and compute."""
    return wrap(widened(kernel, *promote(input, other, weak_zero_dim), modular=modular))


def with_room(input: Operand, other: Operand) -> tuple[Any, Any]:
    """The operands, with an integer tensor as int64 if the other is a number that its own type cannot hold."""
    a, b = operand(input), operand(other)
    return (a.long() if _overflows(b, a) else a), (b.long() if _overflows(a, b) else b)


def _overflows(number: object, t: object) -> bool:
    if type(number) is not int or not isinstance(t, torch.Tensor) or t.dtype not in _NARROW:
        return False
    limits = torch.iinfo(t.dtype)
    return not limits.min <= number <= limits.max


def as_inexact(t: torch.Tensor) -> torch.Tensor:
    """Integers and truth values as float32, for a kernel that does not convert them itself."""
    return t if is_inexact(t.dtype) else t.float()


def at_least_single(kernel: Kernel, *operands: torch.Tensor) -> Tensor:
    """Compute in float32 or wider, for a kernel that lacks the half types. The operands have one type."""
    dtype = as_inexact(operands[0]).dtype
    return wrap(kernel(*(t.to(torch.promote_types(dtype, torch.float32)) for t in operands)).to(dtype))
