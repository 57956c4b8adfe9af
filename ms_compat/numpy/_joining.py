"""Joining, splitting and repeating."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import TypeAlias

import torch

from ms_compat._core import checks
from ms_compat._core.aliasing import wrap_view
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Ints, Shape
from ms_compat._core.errors import api, op
from ms_compat._ops.shape import joining
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, as_tensor, promoted

__all__ = [
    "append",
    "array_split",
    "column_stack",
    "concatenate",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "repeat",
    "split",
    "stack",
    "tile",
    "vsplit",
    "vstack",
]

Tensors: TypeAlias = TensorBase | Sequence[TensorBase]

_MOST_AXES = 32
"""NumPy's limit. An `axis` from here on means None to `concatenate`."""


@op
def concatenate(arrays: Tensors, axis: int | None = 0) -> Tensor:
    """Join tensors in their common type along an axis that they have. With no axis they are flattened."""
    parts = _parts("arrays", arrays)
    if axis is None or checks.integer("axis", axis) >= _MOST_AXES:
        parts, axis = [part.reshape(-1) for part in parts], 0
    return wrap(torch.cat(parts, checks.axis("axis", axis, parts[0].ndim)))


@op
def append(arr: TensorBase, values: TensorBase, axis: int | None = None) -> Tensor:
    """`concatenate` of two tensors, which are flattened by default."""
    return concatenate((arr, values), axis)


@op
def stack(arrays: Tensors, axis: int = 0) -> Tensor:
    """Join tensors of one shape in their common type along a new axis. An axis out of range wraps round."""
    parts = _parts("arrays", arrays)
    return wrap(torch.stack(parts, checks.integer("axis", axis) % (parts[0].ndim + 1)))


@op
def vstack(tup: Tensors) -> Tensor:
    """Join along the first axis. Vectors are rows."""
    return _stacked(torch.vstack, tup)


@op
def hstack(tup: Tensors) -> Tensor:
    """Join along the second axis, or vectors along their only one."""
    return _stacked(torch.hstack, tup)


@op
def dstack(tup: Tensors) -> Tensor:
    """Join along the third axis, after `atleast_3d`."""
    return _stacked(torch.dstack, tup)


@op
def column_stack(tup: Tensors) -> Tensor:
    """Join along the second axis. Vectors are columns."""
    return _stacked(torch.column_stack, tup)


def _stacked(kernel: Callable[..., torch.Tensor], tup: Tensors) -> Tensor:
    # NumPy would join the rows of a lone tensor.
    return tup if isinstance(tup, Tensor) else wrap(kernel(_parts("tup", tup)))


def _parts(name: str, tensors: Tensors) -> list[torch.Tensor]:
    if isinstance(tensors, TensorBase):
        parts = list(unwrap(tensors).unbind())
    else:
        parts = [unwrap(x) for x in checks.instance(name, tensors, list, tuple, TensorBase)]
    if not parts:
        raise ValueError(f"'{name}' must not be empty.")
    return promoted(*parts)


@op
def array_split(x: TensorBase, indices_or_sections: Ints, axis: int = 0) -> Sequence[Tensor]:
    """Cut into a tuple of so many pieces, the longer ones first, or into a list at the given positions."""
    t, name = unwrap(x), "indices_or_sections"
    axis = checks.axis("axis", axis, t.ndim)
    length = t.shape[axis]
    if isinstance(indices_or_sections, list | tuple):
        cuts = [cut + length if cut < 0 else cut for cut in checks.integers(name, indices_or_sections)]
        lengths = [end - start for start, end in itertools.pairwise([0, *cuts, length])]
    else:
        count = checks.integer(name, indices_or_sections, at_least=1)
        lengths = [length // count + (i < length % count) for i in range(count)]
    if min(lengths) <= 0:
        raise ValueError(f"'{name}' must leave no piece of {length} elements empty, but got {indices_or_sections}.")
    pieces = [wrap_view(piece, x) for piece in t.split(lengths, axis)]
    return pieces if isinstance(indices_or_sections, list | tuple) else tuple(pieces)


@api
def split(x: TensorBase, indices_or_sections: Ints, axis: int = 0) -> Sequence[Tensor]:
    """`array_split`, where a number of pieces must divide the axis evenly."""
    pieces = array_split(x, indices_or_sections, axis)
    if isinstance(pieces, tuple) and pieces[0].shape != pieces[-1].shape:
        raise ValueError(f"'indices_or_sections' must divide {unwrap(x).shape[axis]}, but got {indices_or_sections}.")
    return pieces


def vsplit(x: TensorBase, indices_or_sections: Ints) -> Sequence[Tensor]:
    """`split` along the first axis."""
    return split(x, indices_or_sections, 0)


def hsplit(x: TensorBase, indices_or_sections: Ints) -> Sequence[Tensor]:
    """`split` along the second axis."""
    return split(x, indices_or_sections, 1)


def dsplit(x: TensorBase, indices_or_sections: Ints) -> Sequence[Tensor]:
    """`split` along the third axis."""
    return split(x, indices_or_sections, 2)


@api
def tile(a: TensorBase, reps: Shape) -> Tensor:
    """Repeat the whole tensor along each axis. `reps` lines up with the last axes."""
    return joining.tile(a, checks.integers("reps", reps, at_least=0))


@api
def repeat(a: ArrayLike, repeats: Shape, axis: int | None = None) -> Tensor:
    """Repeat each slice along `axis`, or each element of the flattened tensor."""
    return joining.repeat_interleave(as_tensor(a), repeats, axis)
