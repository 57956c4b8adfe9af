"""The path from an elementwise operator to its kernel."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import torch

from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.promotion import Operand, promote
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

Kernel = Callable[..., torch.Tensor]


def unary(kernel: Kernel, input: TensorBase, modular: bool = False) -> Tensor:
    t = unwrap(input)
    return wrap(kernel(t) if t.dtype.is_floating_point else widened(kernel, t, modular=modular))


def binary(
    kernel: Kernel, input: Operand, other: Operand, modular: bool = False, weak_zero_dim: bool = False
) -> Tensor:
    """Promote, broadcast and compute. `kernel` must also take a Python number as its second argument."""
    if isinstance(input, TensorBase):
        # Nearly every call has one floating type, and needs none of the rules.
        a = unwrap(input)
        dtype = a.dtype
        if dtype.is_floating_point:
            if type(other) is float or type(other) is int:
                return wrap(kernel(a, other))
            if isinstance(other, TensorBase) and (b := unwrap(other)).dtype is dtype:
                return wrap(kernel(a, b))
    return wrap(widened(kernel, *promote(input, other, weak_zero_dim), modular=modular))
