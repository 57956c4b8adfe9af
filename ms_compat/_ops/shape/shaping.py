"""Operators that give the same elements another shape, order or type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import changes, checks, declare, device, integer_tape
from ms_compat._core.aliasing import wrap_copy, wrap_reshaped, wrap_same, wrap_view
from ms_compat._core.base import TensorBase, form_of, unwrap, unwrap_exact, wrap
from ms_compat._core.checks import Axes, Ints, Shape
from ms_compat._core.dtypes import Type, from_torch_dtype, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Operand, as_type, operand
from ms_compat._ops import _short_paths
from ms_compat._ops._short_paths import tried_first

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "adjoint",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_to",
    "cast",
    "deepcopy",
    "dtype",
    "dyn_shape",
    "expand",
    "expand_as",
    "expand_dims",
    "flatten",
    "moveaxis",
    "movedim",
    "numel",
    "permute",
    "rank",
    "ravel",
    "reshape",
    "shape",
    "size",
    "squeeze",
    "swapaxes",
    "swapdims",
    "t",
    "transpose",
    "unsqueeze",
    "view_as",
]


@op
def shape(input_x: TensorBase) -> tuple[int, ...]:
    """The length of each axis."""
    return tuple(form_of(input_x).shape)


@op
def dyn_shape(input_x: TensorBase) -> Tensor:
    """The shape, as a tensor."""
    t = unwrap_exact(input_x)
    return wrap(torch.tensor(t.shape, dtype=torch.int64, device=t.device))


@op
def rank(input_x: TensorBase) -> int:
    """The number of axes."""
    return unwrap_exact(input_x).ndim


@renamed(input_x="input")
@op
def numel(input: TensorBase) -> int:
    """The number of elements."""
    return unwrap_exact(input).numel()


@op
def dtype(x: TensorBase) -> Type:
    """The type of the elements."""
    return from_torch_dtype(form_of(x).dtype)


@tried_first(_short_paths.to)
@renamed(input_x="input")
@op
def cast(input: Operand, dtype: Type) -> Tensor:
    """A tensor or a number, in type `dtype`."""
    target = torch_dtype(dtype)
    if not isinstance(input, TensorBase):
        return wrap(as_type(operand(input), target, device.current()))
    t = input._t
    if t.dtype is target:
        return wrap_same(t, input) if changes.views_share_writes.holds else wrap_view(t, input)
    if t.is_complex() and not target.is_complex and target is not torch.bool:
        t = t.real
    return wrap(integer_tape.cast(t, target))


@op
def deepcopy(input_x: TensorBase) -> Tensor:
    """The same values in memory of their own."""
    return wrap(unwrap(input_x).clone())


@renamed(input_x="input", input_shape="shape")
@op
def reshape(input: TensorBase, shape: Shape) -> Tensor:
    """The same elements in another shape. One length may be -1."""
    return wrap_reshaped(unwrap(input).reshape(checks.integers("shape", shape)), input)


@op
def view_as(input: TensorBase, other: TensorBase) -> Tensor:
    """`reshape` to the shape of `other`."""
    return reshape(input, tuple(unwrap_exact(other).shape))


@renamed(input_perm="dims", axis="dims", input_x="input")
@op
def permute(input: TensorBase, dims: Sequence[int]) -> Tensor:
    """Put the axes in the order `dims`."""
    t = unwrap(input)
    order = checks.integers("dims", checks.instance("dims", dims, tuple, list, TensorBase))
    if len(order) != t.ndim:
        raise ValueError(f"'dims' must name each of the {t.ndim} axes, but got {order}.")
    return wrap_view(t.permute(checks.axes("dims", order, t.ndim)), input)


@tried_first(_short_paths.swapaxes)
@renamed(dim0="axis0", dim1="axis1")
@op
def swapaxes(input: TensorBase, axis0: int, axis1: int) -> Tensor:
    """Exchange two axes."""
    t = unwrap(input)
    return wrap_view(t.transpose(checks.axis("axis0", axis0, t.ndim), checks.axis("axis1", axis1, t.ndim)), input)


@op
def moveaxis(x: TensorBase, source: Ints, destination: Ints) -> Tensor:
    """Move the axes in `source` to `destination`, and keep the others in their order."""
    t = unwrap(x)
    old, new = checks.integers("source", source), checks.integers("destination", destination)
    if len(old) != len(new):
        raise ValueError(f"'source' and 'destination' must have one length, but got {source} and {destination}.")
    return wrap_view(t.movedim(checks.axes("source", old, t.ndim), checks.axes("destination", new, t.ndim)), x)


@op
@declare.refused("More than two axes, which 2.10 returns unchanged (ValueError)")
def t(input: TensorBase) -> Tensor:
    """The transpose of a matrix. A vector or a scalar stays as it is."""
    return wrap_view(checks.rank("input", unwrap(input), 0, 1, 2).t(), input)


@op
def adjoint(x: TensorBase) -> Tensor:
    """The conjugate transpose of each matrix."""
    return conjugated(swapaxes(x, -2, -1))


def conjugated(x: Tensor) -> Tensor:
    return wrap(x._t.conj_physical()) if x._t.is_complex() else x


@op
def same_type_shape(input_x: TensorBase, input_y: TensorBase) -> Tensor:
    """Return `input_x`, or raise unless `input_y` has the same type and shape."""
    if dtype(input_x) is not dtype(input_y):
        raise TypeError(f"'input_y' must have type {dtype(input_x)}, but got {dtype(input_y)}.")
    checks.shape_is("input_y", unwrap(input_y), shape(input_x))
    return wrap_view(unwrap(input_x), input_x)


@renamed(input_x="input")
@op
def flatten(input: TensorBase, order: str = "C", *, start_dim: int = 1, end_dim: int = -1) -> Tensor:
    """Merge the axes from `start_dim` to `end_dim`. Order "F" reverses all axes first.

    Merging all axes but the first gives a copy, and any other choice a view.
    """
    merged = flatten_view(input, order, start_dim, end_dim)
    is_copy = (start_dim, end_dim) == (1, -1) and unwrap_exact(input).ndim > 1
    return wrap_copy(merged._t, merged) if is_copy else merged


def flatten_view(input: TensorBase, order: str, start_dim: int, end_dim: int) -> Tensor:
    t = unwrap(input)
    if checks.one_of("order", checks.instance("order", order, str), ("C", "F")) == "F":
        t = t.permute(tuple(reversed(range(t.ndim))))
    if t.ndim < 2 and (start_dim, end_dim) == (1, -1):
        return wrap_reshaped(t.reshape((-1, 1) if changes.flatten_makes_columns else -1), input)
    start, end = checks.axis("start_dim", start_dim, t.ndim), checks.axis("end_dim", end_dim, t.ndim)
    if start > end:
        raise ValueError(f"'start_dim' must not come after 'end_dim', but got {start_dim} and {end_dim}.")
    return wrap_reshaped(t.flatten(start, end), input)


@op
def ravel(input: TensorBase) -> Tensor:
    """All elements along one axis."""
    return wrap_reshaped(unwrap(input).reshape(-1), input)


@renamed(input_x="input")
@op
def squeeze(input: TensorBase, axis: Axes = None) -> Tensor:
    """Drop axes of length 1: those in `axis`, or else all."""
    t = unwrap(input)
    named = () if axis is None else checks.integers("axis", axis)
    axes = tuple({checks.axis("axis", i, t.ndim) for i in named} or range(t.ndim))
    if named and any(t.shape[i : i + 1] != (1,) for i in axes) and not changes.squeeze_skips_long_axes:
        raise ValueError(f"'axis' must name axes of length 1, but got {axis} for shape {tuple(t.shape)}.")
    return wrap_reshaped(t.squeeze(axes), input)


@tried_first(_short_paths.expand_dims)
@renamed(input_x="input", dim="axis")
@op
def expand_dims(input: TensorBase, axis: int) -> Tensor:
    """Insert an axis of length 1."""
    t = unwrap(input)
    return wrap_view(t.unsqueeze(checks.axis("axis", axis, t.ndim + 1)), input)


@op
def atleast_1d(inputs: TensorBase | Sequence[TensorBase]) -> Any:
    """Give a tensor, or each of several, at least one axis."""
    return _each(torch.atleast_1d, inputs)


@op
def atleast_2d(inputs: TensorBase | Sequence[TensorBase]) -> Any:
    """Give a tensor, or each of several, at least two axes. A vector becomes a row."""
    return _each(torch.atleast_2d, inputs)


@op
def atleast_3d(inputs: TensorBase | Sequence[TensorBase]) -> Any:
    """`atleast_2d`, and then a new last axis for a matrix."""
    return _each(torch.atleast_3d, inputs)


def _each(kernel: Callable[[torch.Tensor], torch.Tensor], inputs: TensorBase | Sequence[TensorBase]) -> Any:
    if isinstance(inputs, tuple | list):
        return tuple([wrap_same(kernel(unwrap(x)), x) for x in inputs])
    return wrap_same(kernel(unwrap(inputs)), inputs)


@renamed(input_x="input", size="shape", x="input")
@op
def broadcast_to(input: TensorBase, shape: Shape) -> Tensor:
    """Stretch `input` to `shape`, in which -1 keeps a length."""
    return wrap_view(unwrap(input).expand(checks.integers("shape", shape)), input)


@op
def expand_as(input: TensorBase, other: TensorBase) -> Tensor:
    """`broadcast_to` the shape of `other`."""
    return broadcast_to(input, tuple(unwrap_exact(other).shape))


expand = broadcast_to
movedim = moveaxis
size = numel
swapdims = swapaxes
transpose = permute
unsqueeze = expand_dims
