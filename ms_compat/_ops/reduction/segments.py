"""Operators that reduce the rows which share a segment id."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.promotion import Number
from ms_compat._core.unsigned import widened
from ms_compat._ops.indexing import _combining
from ms_compat._ops.indexing._bounds import indexed, within
from ms_compat._ops.indexing._combining import Combine
from ms_compat._ops.indexing.gathering import slices
from ms_compat._ops.indexing.slice_scattering import into_rows

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "sparse_segment_mean",
    "unsorted_segment_max",
    "unsorted_segment_min",
    "unsorted_segment_prod",
    "unsorted_segment_sum",
]


@indexed()
def unsorted_segment_sum(input_x: TensorBase, segment_ids: TensorBase, num_segments: int | TensorBase) -> Tensor:
    """The sum of each segment. Here and in its kin, rows with a negative id are left out."""
    return _unsorted(_combining.add, unwrap(input_x), segment_ids, num_segments, 0)


@indexed()
def unsorted_segment_prod(x: TensorBase, segment_ids: TensorBase, num_segments: int | TensorBase) -> Tensor:
    """The product of each segment."""
    return _unsorted(_combining.multiply, unwrap(x), segment_ids, num_segments, 1)


@indexed()
def unsorted_segment_max(x: TensorBase, segment_ids: TensorBase, num_segments: int | TensorBase) -> Tensor:
    """The maximum of each segment. An empty one gives the lowest finite value of the type."""
    t = unwrap(x)
    return _unsorted(_combining.maximum, t, segment_ids, num_segments, _limits(t.dtype).min)


@indexed()
@declare.refused("UInt64")
def unsorted_segment_min(x: TensorBase, segment_ids: TensorBase, num_segments: int | TensorBase) -> Tensor:
    """The minimum of each segment. An empty one gives the highest finite value of the type."""
    t = unwrap(x)
    return _unsorted(_combining.minimum, t, segment_ids, num_segments, _limits(t.dtype).max)


def _limits(dtype: torch.dtype) -> torch.finfo | torch.iinfo:
    return torch.finfo(dtype) if dtype.is_floating_point else torch.iinfo(dtype)


def _unsorted(
    combine: Combine, t: torch.Tensor, segment_ids: TensorBase, num_segments: object, start: Number
) -> Tensor:
    ids = checks.indices("segment_ids", unwrap(segment_ids))
    count = checks.integer("num_segments", num_segments, at_least=1)
    if ids.ndim == 0 or ids.shape != t.shape[: ids.ndim]:
        raise ValueError(f"the shape of 'segment_ids' must begin {tuple(t.shape)}, but got {tuple(ids.shape)}.")
    empty = t.new_full((1 + count, *t.shape[ids.ndim :]), start)  # row 0 takes the negative ids
    with within("segment_ids", ids, -math.inf, count):
        return wrap(into_rows(combine, empty, (ids + 1).clamp(min=0), t)[1:])


def segment_reduce(input_x: TensorBase, segment_ids: TensorBase, reduce: str) -> Tensor:
    """The "sum", "prod", "mean", "max" or "min" of each run of sorted ids. An empty one gives 0, or a product 1."""
    t = unwrap(input_x)
    if t.ndim == 0:
        raise ValueError("'input_x' must have at least one axis, but got a scalar.")
    ids = checks.shape_is("segment_ids", checks.indices("segment_ids", unwrap(segment_ids)), t.shape[:1])
    if (torch.diff(ids, prepend=ids.new_zeros(1)) < 0).any():
        raise ValueError("'segment_ids' must be sorted, and must not be negative.")
    sizes = torch.bincount(ids).reshape(-1, *[1] * (t.ndim - 1))
    shape = (len(sizes), *t.shape[1:])
    if reduce in ("max", "min"):
        return wrap(widened(_extreme_of_runs, t, ids, shape, reduce))
    if reduce == "prod":
        return wrap(into_rows(_combining.multiply, t.new_ones(shape), ids, t))
    totals = into_rows(_combining.add, t.new_zeros(shape), ids, t)
    if reduce == "mean":
        rounding = None if is_inexact(t.dtype) else "trunc"
        totals = widened(torch.div, totals, sizes.clamp(min=1), rounding_mode=rounding).to(t.dtype)
    return wrap(totals)


def _extreme_of_runs(t: torch.Tensor, ids: torch.Tensor, shape: tuple[int, ...], reduce: str) -> torch.Tensor:
    if t.dtype is torch.bool:  # for which CUDA has no kernel
        return _extreme_of_runs(t.int(), ids, shape, reduce).bool()
    # Even with `include_self=False`, a start that ties with the result takes a share of the gradient. NaN never ties.
    start = t.new_full(shape, math.nan if t.is_floating_point() else 0)
    extremes = start.scatter_reduce(0, _combining.spread(ids, t), t, f"a{reduce}", include_self=False)
    return extremes.index_fill(0, (torch.bincount(ids) == 0).nonzero()[:, 0], 0)


@indexed()
def sparse_segment_mean(x: TensorBase, indices: TensorBase, segment_ids: TensorBase) -> Tensor:
    """The mean of each run of sorted ids, over the rows of `x` at `indices`."""
    t, index = checks.floating("x", unwrap(x)), checks.rank("indices", checks.indices("indices", unwrap(indices)), 1)
    with within("indices", index, 0, len(t)):
        rows = slices(t, index, 0)
    return segment_reduce(wrap(rows), segment_ids, "mean")
