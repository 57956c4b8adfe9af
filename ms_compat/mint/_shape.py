"""The `mint` operators that reshape, slice, join and split tensors."""

from __future__ import annotations

from collections.abc import Sequence

from ms_compat._core import changes
from ms_compat._core.aliasing import view_in_graphs
from ms_compat._core.base import unwrap
from ms_compat._core.checks import Axes, Shape
from ms_compat._core.dtypes import int64, is_inexact
from ms_compat._core.errors import api, op
from ms_compat._ops.indexing import slicing
from ms_compat._ops.linalg import diagonals
from ms_compat._ops.linalg.diagonals import tril, triu
from ms_compat._ops.shape import joining, shaping
from ms_compat._ops.shape.joining import dstack, hstack, tile
from ms_compat._ops.shape.reordering import flip, roll
from ms_compat._ops.shape.shaping import ravel, reshape, swapaxes, t
from ms_compat.common.tensor import Tensor
from ms_compat.ops.function import torch_style

__all__ = [
    "broadcast_to",
    "cat",
    "chunk",
    "clone",
    "concat",
    "diag",
    "dstack",
    "flatten",
    "flip",
    "hstack",
    "narrow",
    "permute",
    "ravel",
    "repeat_interleave",
    "reshape",
    "roll",
    "select",
    "split",
    "squeeze",
    "stack",
    "swapaxes",
    "t",
    "tile",
    "trace",
    "transpose",
    "tril",
    "triu",
    "unbind",
    "unsqueeze",
]


@view_in_graphs
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    return shaping.swapaxes(input, dim0, dim1)


@op
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    return shaping.flatten_view(input, "C", start_dim, end_dim)


def squeeze(input: Tensor, dim: Axes = None) -> Tensor:
    return shaping.squeeze(input, dim)


def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return joining.concat(tensors, dim)


def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return joining.stack(tensors, dim)


def repeat_interleave(
    input: Tensor, repeats: Shape, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    return Tensor.repeat_interleave(input, repeats, dim, output_size=output_size)


def clone(input: Tensor) -> Tensor:
    return shaping.deepcopy(input)


@api
def trace(input: Tensor) -> Tensor:
    """Integers are summed in int64."""
    return diagonals.trace(input if is_inexact(unwrap(input).dtype) else shaping.cast(input, int64))


concat = cat
diag = diagonals.diag_either_way
chunk = view_in_graphs(torch_style.chunk_view)
narrow = view_in_graphs(torch_style.narrow_view)
select = view_in_graphs(slicing.select)
split = view_in_graphs(torch_style.split_view)
broadcast_to = view_in_graphs(shaping.broadcast_to, changes.graphs_have_more_views)
permute = view_in_graphs(shaping.permute, changes.graphs_have_more_views)
unbind = view_in_graphs(joining.unstack, changes.graphs_have_more_views)
unsqueeze = view_in_graphs(shaping.expand_dims, changes.graphs_have_more_views)
