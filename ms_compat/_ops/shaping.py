"""Operators that give the same elements another shape, order or type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, device, integer_tape, release
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap, wrap_view
from ms_compat._core.checks import Axes, Shape
from ms_compat._core.dtypes import Type, from_torch_dtype, torch_dtype
from ms_compat._core.errors import keywords, op
from ms_compat._core.promotion import Operand, as_type, operand

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "broadcast_to",
    "cast",
    "dtype",
    "expand_dims",
    "flatten",
    "numel",
    "permute",
    "rank",
    "ravel",
    "reshape",
    "shape",
    "size",
    "squeeze",
    "swapaxes",
    "transpose",
    "unsqueeze",
]


@op
def shape(input_x: TensorBase) -> tuple[int, ...]:
    """The length of each axis."""
    return tuple(unwrap_exact(input_x).shape)


@op
def rank(input_x: TensorBase) -> int:
    """The number of axes."""
    return unwrap_exact(input_x).ndim


@keywords(input_x="input")
@op
def numel(input: TensorBase) -> int:
    """The number of elements."""
    return unwrap_exact(input).numel()


@op
def dtype(x: TensorBase) -> Type:
    """The type of the elements."""
    return from_torch_dtype(unwrap_exact(x).dtype)


@keywords(input_x="input")
@op
def cast(input: Operand, dtype: Type) -> Tensor:
    """A tensor or a number, in type `dtype`."""
    target = torch_dtype(dtype)
    if not isinstance(input, TensorBase):
        return wrap(as_type(operand(input), target, device.current()))
    t = input._t
    if t.dtype is target:
        return wrap_view(t, input)
    if t.is_complex() and not target.is_complex and target is not torch.bool:
        t = t.real
    return wrap(integer_tape.cast(t, target))


@op
def reshape(input: TensorBase, shape: Shape) -> Tensor:
    """The same elements in another shape. One length may be -1."""
    return wrap_view(unwrap(input).reshape(checks.integers("shape", shape)), input)


@keywords(input_perm="dims", axis="dims")
@op
def permute(input: TensorBase, dims: Sequence[int]) -> Tensor:
    """Put the axes in the order `dims`."""
    t = unwrap(input)
    order = checks.integers("dims", checks.instance("dims", dims, tuple, list, TensorBase))
    if len(order) != t.ndim:
        raise ValueError(f"'dims' must name each of the {t.ndim} axes, but got {order}.")
    return wrap_view(t.permute(checks.axes("dims", order, t.ndim)), input)


@op
def swapaxes(input: TensorBase, axis0: int, axis1: int) -> Tensor:
    """Exchange two axes."""
    t = unwrap(input)
    return wrap_view(t.transpose(checks.axis("axis0", axis0, t.ndim), checks.axis("axis1", axis1, t.ndim)), input)


@op
def flatten(input: TensorBase, order: str = "C", *, start_dim: int = 1, end_dim: int = -1) -> Tensor:
    """Merge the axes from `start_dim` to `end_dim`. Order "F" reverses all axes first."""
    t = unwrap(input)
    if checks.one_of("order", checks.instance("order", order, str), ("C", "F")) == "F":
        t = t.permute(tuple(reversed(range(t.ndim))))
    if t.ndim < 2 and (start_dim, end_dim) == (1, -1):
        return wrap_view(t.reshape(-1), input)
    start, end = checks.axis("start_dim", start_dim, t.ndim), checks.axis("end_dim", end_dim, t.ndim)
    if start > end:
        raise ValueError(f"'start_dim' must not come after 'end_dim', but got {start_dim} and {end_dim}.")
    return wrap_view(t.flatten(start, end), input)


@op
def ravel(input: TensorBase) -> Tensor:
    """All elements along one axis."""
    return wrap_view(unwrap(input).reshape(-1), input)


@op
def squeeze(input: TensorBase, axis: Axes = None) -> Tensor:
    """Drop axes of length 1: those in `axis`, or else all."""
    t = unwrap(input)
    axes = checks.axes("axis", axis, t.ndim)
    named = axis is not None and checks.integers("axis", axis)
    if named and not release.current().squeeze_skips_long_axes and any(t.shape[i] != 1 for i in axes):
        raise ValueError(f"'axis' must name axes of length 1, but got {axis} for shape {tuple(t.shape)}.")
    return wrap_view(t.squeeze(axes), input)


@keywords(input_x="input", dim="axis")
@op
def expand_dims(input: TensorBase, axis: int) -> Tensor:
    """Insert an axis of length 1."""
    t = unwrap(input)
    return wrap_view(t.unsqueeze(checks.axis("axis", axis, t.ndim + 1)), input)


@op
def broadcast_to(input: TensorBase, shape: Shape) -> Tensor:
    """Stretch `input` to `shape`, in which -1 keeps a length."""
    return wrap_view(unwrap(input).expand(checks.integers("shape", shape)), input)


size = numel
transpose = permute
unsqueeze = expand_dims
