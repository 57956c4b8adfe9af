"""The same elements in another shape or order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core import checks
from ms_compat._core.aliasing import wrap_view
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Axes, Ints, Shape
from ms_compat._core.errors import api, op
from ms_compat._ops.shape import reordering, shaping
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, as_tensor, only_tensor

__all__ = [
    "array_str",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_arrays",
    "broadcast_to",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "moveaxis",
    "ravel",
    "reshape",
    "roll",
    "rollaxis",
    "rot90",
    "size",
    "squeeze",
    "swapaxes",
    "transpose",
]


@api
def reshape(x: TensorBase, new_shape: Shape) -> Tensor:
    """The same elements in another shape. One length may be -1."""
    return shaping.reshape(x, checks.integers("new_shape", new_shape))


def ravel(x: TensorBase) -> Tensor:
    """All elements along one axis."""
    return shaping.ravel(x)


def squeeze(a: TensorBase, axis: Axes = None) -> Tensor:
    """Drop axes of length 1: those in `axis`, or else all."""
    return shaping.squeeze(a, axis)


@api
def expand_dims(a: TensorBase, axis: Ints) -> Tensor:
    """Insert axes of length 1, at positions that count the axes of the result."""
    x, new = only_tensor(a), checks.integers("axis", axis)
    for position in sorted(checks.axes("axis", new, x.ndim + len(new))) if new else ():
        x = shaping.expand_dims(x, position)
    return x


@api
def transpose(a: TensorBase, axes: Sequence[int] | None = None) -> Tensor:
    """Put the axes in the given order, or reverse them."""
    return only_tensor(a).T if axes is None else shaping.permute(a, checks.integers("axes", axes))


def swapaxes(x: TensorBase, axis1: int, axis2: int) -> Tensor:
    """Exchange two axes."""
    return shaping.swapaxes(x, axis1, axis2)


@op
def moveaxis(a: TensorBase, source: Ints, destination: Ints) -> Tensor:
    """Move axes to new positions. The others keep their order."""
    t = unwrap(a)
    return wrap_view(
        t.movedim(checks.axes("source", source, t.ndim), checks.axes("destination", destination, t.ndim)), a
    )


@api
def rollaxis(x: TensorBase, axis: int, start: int = 0) -> Tensor:
    """Move `axis` to just before the axis `start`."""
    ndim = unwrap(x).ndim
    axis = checks.axis("axis", axis, ndim)
    start = ndim if checks.integer("start", start) == ndim else checks.axis("start", start, ndim)
    return moveaxis(x, axis, start - (start > axis))


@api
def flip(m: TensorBase, axis: Axes = None) -> Tensor:
    """Reverse the order along some axes, or along all."""
    return reordering.flip(m, tuple(range(unwrap(m).ndim)) if axis is None else checks.integers("axis", axis))


def flipud(m: TensorBase) -> Tensor:
    """Reverse the order of the rows."""
    return reordering.flipud(m)


def fliplr(m: TensorBase) -> Tensor:
    """Reverse the order of the columns."""
    return reordering.fliplr(m)


def rot90(a: TensorBase, k: int = 1, axes: Sequence[int] = (0, 1)) -> Tensor:
    """Turn `k` times by a right angle, from the first of `axes` toward the second."""
    return reordering.rot90(a, k, axes)


@api
def roll(a: TensorBase, shift: Ints, axis: Ints | None = None) -> Tensor:
    """Shift round each axis, or round the flattened tensor. One shift or one axis stands for as many as needed."""
    shifts = checks.integers("shift", shift)
    if axis is None:
        return reordering.roll(a, sum(shifts))
    axes = checks.integers("axis", axis)
    return reordering.roll(
        a, shifts * len(axes) if len(shifts) == 1 else shifts, axes * len(shifts) if len(axes) == 1 else axes
    )


@op
def broadcast_to(array: TensorBase, shape: Shape) -> Tensor:
    """A copy of `array`, stretched to `shape`."""
    stretched = unwrap(array).expand(checks.integers("shape", shape, at_least=0))
    return wrap(stretched.clone(memory_format=torch.contiguous_format))


@op
def broadcast_arrays(*args: TensorBase) -> list[Tensor]:
    """Copies of the tensors, stretched to one shape."""
    shape = tuple(torch.broadcast_shapes(*[unwrap(x).shape for x in args]))
    return [broadcast_to(x, shape) for x in args]


@api
def atleast_1d(*arys: TensorBase) -> Any:
    """Each tensor with at least one axis. Several come back as a list."""
    return _each(torch.atleast_1d, arys)


@api
def atleast_2d(*arys: TensorBase) -> Any:
    """Each tensor with at least two axes. A vector becomes a row."""
    return _each(torch.atleast_2d, arys)


@api
def atleast_3d(*arys: TensorBase) -> Any:
    """Each tensor with at least three axes. A matrix gains a last axis, and a vector a first one too."""
    return _each(torch.atleast_3d, arys)


def _each(kernel: Callable[..., torch.Tensor], tensors: Sequence[TensorBase]) -> Any:
    results = [wrap_view(kernel(unwrap(x)), x) for x in tensors]
    return results[0] if len(results) == 1 else results


@api
def size(a: ArrayLike, axis: int | None = None) -> int:
    """The number of elements, or the length of one axis."""
    x = as_tensor(a)
    return x.size if axis is None else x.shape[checks.axis("axis", axis, x.ndim)]


@api
def array_str(a: TensorBase) -> str:
    """The text that `print` gives for a tensor."""
    return str(only_tensor(a))
