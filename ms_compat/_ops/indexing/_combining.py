"""Kernels that combine `updates[i]` into `t[index[i]]`, out of place. A repeated index applies each of its updates."""

from collections.abc import Callable
from typing import Any, TypeAlias

import torch

from ms_compat._core.dtypes import is_inexact
from ms_compat._core.integer_tape import TapedInteger, differentiable, pair, untaped
from ms_compat._core.unsigned import widened

Combine: TypeAlias = Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]


def apply(
    kernel: Callable[..., torch.Tensor], t: torch.Tensor, where: Any, updates: torch.Tensor, modular: bool = True
) -> torch.Tensor:
    """`kernel(t, where, updates)` for tensors of any one type, even if integers on only one side carry a gradient."""
    if isinstance(t, TapedInteger) != isinstance(updates, TapedInteger):
        t, updates = (pair(untaped(side), differentiable(side)) for side in (t, updates))
    return widened(kernel, t, where, updates, modular=modular)


def spread(index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    """The row of each element of `updates`, as `torch.scatter` wants it."""
    return index.reshape(-1, *[1] * (updates.ndim - 1)).expand(updates.shape)


def replace(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    # On the CPU, `scatter` lets the last of several updates win. `index_copy` leaves that to its threads.
    return t.scatter(0, spread(index, updates), updates)


def add(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    if t.dtype in (torch.float16, torch.bfloat16):  # torch would round after each update, and stall at 2048 or 256
        return add(t.float(), index, updates.float()).to(t.dtype)
    return t.index_add(0, index, updates)


def subtract(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    return add(t, index, -updates)


def multiply(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    return _reduce(t, index, updates, "prod")


def divide(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    """Integers are truncated. The divisors are multiplied first, in a type wide enough for their product."""
    inexact = is_inexact(t.dtype)
    wide = torch.promote_types(t.dtype, torch.float64 if inexact else torch.int64)
    divisors = multiply(torch.ones_like(t, dtype=wide), index, updates.to(wide))
    return torch.div(t, divisors, rounding_mode=None if inexact else "trunc").to(t.dtype)


def maximum(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    return _reduce(t, index, updates, "amax")


def minimum(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    return _reduce(t, index, updates, "amin")


def _reduce(t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor, how: str) -> torch.Tensor:
    if t.dtype is torch.bool:  # for which CUDA has no kernel
        return _reduce(t.int(), index, updates.int(), how).bool()
    return t.scatter_reduce(0, spread(index, updates), updates, how)
