"""Placing values among sorted edges, and counting them. Counts are float32."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import api, op, summarize
from ms_compat._core.integer_tape import untaped
from ms_compat._core.unsigned import widen
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, along, as_torch, at_least_single, promoted
from ms_compat.numpy._ranges import linspace

__all__ = ["bincount", "digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd", "searchsorted"]

Range: TypeAlias = Sequence[Any] | None


@op
def searchsorted(a: ArrayLike, v: ArrayLike, side: str = "left", sorter: TensorBase | None = None) -> Tensor:
    """The int32 index at which each of `v` would go into the vector `a`, which is sorted, or is so by `sorter`."""
    edges = checks.rank("a", as_torch(a), 1)
    if sorter is not None:
        edges = edges.index_select(
            0, checks.indices("sorter", checks.shape_is("sorter", as_torch(sorter), edges.shape))
        )
    return wrap(_places(edges, as_torch(v), checks.one_of("side", side, ("left", "right")) == "right").int())


def _places(edges: torch.Tensor, values: torch.Tensor, right: bool) -> torch.Tensor:
    pair = [widen(untaped(t).detach()) for t in (edges, values)]
    floating = any(t.is_floating_point() for t in pair)
    edges, values = promoted(*[(at_least_single(t) if floating else t.long()).contiguous() for t in pair])
    return torch.searchsorted(edges, values, right=right)


@op
def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Tensor:
    """The int32 number of the bin of each value, for ascending or descending edges. `right` closes bins above."""
    t, edges = as_torch(x), checks.rank("bins", as_torch(bins), 1)
    ascending, descending = _places(edges, t, not right), len(edges) - _places(edges.flip(0), t, not right)
    return wrap(torch.where((edges[:1] <= edges[-1:]).all(), ascending, descending).int())


@op
@declare.no_effect("minlength", "When `length` is given, as in MindSpore")
def bincount(x: ArrayLike, weights: ArrayLike | None = None, minlength: int = 0, length: int | None = None) -> Tensor:
    """The count or weight of each integer from 0 up to `length`, or up to the largest. Negative ones count as 0."""
    index = checks.indices("x", checks.rank("x", as_torch(x), 1)).clamp(min=0)
    if length is None:
        length = max(int(index.max()) + 1 if len(index) else 0, checks.integer("minlength", minlength))
    mass = _mass(weights, index)
    return wrap(_tally(index.clamp(max=checks.integer("length", length, at_least=0)), mass, length + 1)[:-1])


def _mass(weights: ArrayLike | None, t: torch.Tensor) -> torch.Tensor:
    """A weight for each element of `t`. Ones are int64, since float32 stops counting at 2**24."""
    if weights is None:
        return torch.ones(t.numel(), dtype=torch.int64, device=t.device)
    return at_least_single(checks.shape_is("weights", as_torch(weights), t.shape)).reshape(-1)


def _tally(index: torch.Tensor, mass: torch.Tensor, length: int) -> torch.Tensor:
    return mass.new_zeros(length).index_add(0, index, mass).float()


@op
def histogram_bin_edges(
    a: ArrayLike, bins: ArrayLike | str = 10, range: Range = None, weights: ArrayLike | None = None
) -> Tensor:
    """`bins` if it lists edges. Otherwise float32 edges for so many equal bins over `range`, or over all values."""
    t = as_torch(a)
    if weights is not None:
        checks.shape_is("weights", as_torch(weights), t.shape)
    if isinstance(bins, str):
        raise NotImplementedError(f"'bins' cannot name a rule, which no MindSpore release has, but got {bins!r}.")
    if isinstance(bins, TensorBase | list | tuple):
        return wrap(checks.rank("bins", as_torch(bins), 1))
    if range is None:
        low, high = t.float().amin(), t.float().amax()
    elif not isinstance(range, list | tuple) or len(range) != 2 or range[0] > range[1]:
        raise ValueError(f"'range' must be a lower and an upper bound, but got {summarize(range)}.")
    else:
        low, high = (as_torch(bound).float() for bound in range)
    margin = (low == high) / 2
    return linspace(wrap(low - margin), wrap(high + margin), checks.integer("bins", bins, at_least=1) + 1)


@op
@declare.refused("A named rule for `bins`, as in MindSpore")
def histogram(
    a: ArrayLike, bins: ArrayLike = 10, range: Range = None, weights: ArrayLike | None = None, density: bool = False
) -> tuple[Tensor, Tensor]:
    """The count, weight or density in each bin, and the edges. Only the last bin includes its upper edge."""
    counts, (edges,) = _histogram([as_torch(a)], [bins], [range], weights, density)
    return counts, edges


@op
def histogramdd(
    sample: ArrayLike,
    bins: ArrayLike = 10,
    range: Range = None,
    weights: ArrayLike | None = None,
    density: bool = False,
) -> tuple[Tensor, list[Tensor]]:
    """`histogram` of points: the rows of a tensor, or a sequence with a vector for each coordinate."""
    if isinstance(sample, list | tuple):
        coordinates = [checks.rank("sample[i]", as_torch(column), 1) for column in sample]
    else:
        coordinates = list(checks.rank("sample", unwrap(sample), 2).unbind(1))
    count = len(coordinates)
    each: Any = [bins] * count if isinstance(bins, int) else checks.instance("bins", bins, list, tuple, TensorBase)
    ranges = [None] * count if range is None else range
    if len(each) != count or len(ranges) != count:
        raise ValueError(f"'bins' and 'range' must have {count} items, but have {len(each)} and {len(ranges)}.")
    return _histogram(coordinates, each, ranges, weights, density)


@api
def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: ArrayLike = 10,
    range: Range = None,
    weights: ArrayLike | None = None,
    density: bool = False,
) -> tuple[Tensor, ...]:
    """`histogramdd` of two coordinates, with the edges of each after the counts."""
    counts, edges = histogramdd((x, y), bins, range, weights, density)
    return counts, *edges


def _histogram(
    coordinates: list[torch.Tensor], bins: Any, ranges: Sequence[Range], weights: ArrayLike | None, density: bool
) -> tuple[Tensor, list[Tensor]]:
    # Each axis gets a cell at both ends for the values outside its edges.
    cell = torch.zeros(coordinates[0].numel(), dtype=torch.int64, device=coordinates[0].device)
    all_edges = []
    for t, wanted, bounds in zip(coordinates, bins, ranges, strict=True):
        edges = histogram_bin_edges(wrap(t), wanted, bounds)._t
        values = checks.shape_is("sample[i]", t, coordinates[0].shape).reshape(-1)
        values = values.float() if isinstance(wanted, int) else values  # or rounding could put an extreme outside
        cell = cell * (len(edges) + 1) + _places(edges, values, True) - (values == edges[-1]).long()
        all_edges.append(edges)
    shape = [len(edges) + 1 for edges in all_edges]
    counts = _tally(cell, _mass(weights, coordinates[0]), math.prod(shape)).reshape(shape)
    counts = counts[(slice(1, -1),) * len(shape)].contiguous()
    if density:
        counts = counts / counts.sum()
        for axis, edges in enumerate(all_edges):
            counts = counts / along(edges.diff(), axis, len(shape))
    return wrap(counts), [wrap(edges) for edges in all_edges]
