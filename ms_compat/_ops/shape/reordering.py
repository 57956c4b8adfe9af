"""Operators that reverse, rotate or shift the elements of a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["flip", "fliplr", "flipud", "reverse", "reverse_sequence", "roll", "rot90"]


@renamed(x="input", axis="dims")
@op
def flip(input: TensorBase, dims: Sequence[int]) -> Tensor:
    """Reverse the order along each of `dims`."""
    t = unwrap(input)
    axes = checks.axes("dims", dims, t.ndim) if checks.instance("dims", dims, tuple, list) else ()
    return wrap(widened(torch.flip, t, axes, modular=True))


@op
def fliplr(input: TensorBase) -> Tensor:
    """Reverse the columns."""
    return flip(input, (1,))


@op
def flipud(input: TensorBase) -> Tensor:
    """Reverse the rows."""
    if unwrap(input).ndim == 0:
        raise ValueError("'input' must have at least one axis, but got a scalar.")
    return flip(input, (0,))


@op
@declare.refused("A length outside the axis, which 2.0 skips (ValueError)")
def reverse_sequence(x: TensorBase, seq_lengths: TensorBase, seq_dim: int, batch_dim: int = 0) -> Tensor:
    """Reverse the first `seq_lengths[i]` steps of sequence `i`, and leave the rest."""
    t = unwrap(x)
    axes = checks.axis("batch_dim", batch_dim, t.ndim), checks.axis("seq_dim", seq_dim, t.ndim)
    if axes[0] == axes[1]:
        raise ValueError(f"'seq_dim' and 'batch_dim' must be different axes, but got {seq_dim} and {batch_dim}.")
    t = t.movedim(axes, (-2, -1))
    lengths = checks.shape_is("seq_lengths", checks.indices("seq_lengths", unwrap(seq_lengths)), t.shape[-2:-1])[
        :, None
    ]
    steps = torch.arange(t.shape[-1], device=t.device)
    source = torch.where((steps < lengths) | (lengths < 0), lengths - 1 - steps, steps)  # a bad length fails the gather
    return wrap(widened(torch.gather, t, -1, source.expand_as(t), modular=True).movedim((-2, -1), axes))


@op
def roll(input: TensorBase, shifts: Ints, dims: Ints | None = None) -> Tensor:
    """Shift along `dims`, or along the flattened tensor. What leaves at one end comes in at the other."""
    t, steps = unwrap(input), checks.integers("shifts", shifts)
    axes = [] if dims is None else [checks.axis("dims", dim, t.ndim) for dim in checks.integers("dims", dims)]
    if len(steps) != (len(axes) or 1):
        raise ValueError(f"'shifts' and 'dims' must have one length, but got {shifts} and {dims}.")
    return wrap(widened(torch.roll, t, steps, axes, modular=True))


@renamed(x="input")
@op
def rot90(input: TensorBase, k: int, dims: Sequence[int]) -> Tensor:
    """Make `k` quarter turns, from the first of `dims` towards the second."""
    t = unwrap(input)
    if len(checks.instance("dims", dims, tuple, list)) != 2:
        raise ValueError(f"'dims' must name two axes, but got {dims}.")
    return wrap(widened(torch.rot90, t, checks.integer("k", k), checks.axes("dims", dims, t.ndim), modular=True))


reverse = flip
