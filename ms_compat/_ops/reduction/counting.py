"""Operators that count elements."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Axes
from ms_compat._core.dtypes import Type, int32, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.integer_tape import untaped
from ms_compat._ops._naming import known_as
from ms_compat._ops.indexing._bounds import indexed, within

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["bincount", "count_nonzero", "histc", "is_nonzero"]


@op
def count_nonzero(x: TensorBase, axis: Axes = (), keep_dims: bool = False, dtype: Type = int32) -> Tensor:
    """How many elements along `axis` are not zero."""
    t = untaped(unwrap(x))
    count = t.bool().sum(checks.axes("axis", axis, t.ndim), checks.flag("keep_dims", keep_dims))
    return wrap(count.to(torch_dtype(dtype)))


@op
def is_nonzero(input: TensorBase) -> bool:
    """Whether the one element of `input` is not zero."""
    t = unwrap(input)
    if t.numel() != 1:
        raise ValueError(f"'input' must have one element, but got shape {tuple(t.shape)}.")
    return bool(t)


@op
@known_as("EqualCount")
def equal_count(x: TensorBase, y: TensorBase) -> Tensor:
    """How many elements agree, as a vector of one element in their type."""
    a = unwrap(x)
    b = checks.shape_is("y", unwrap(y), a.shape)
    checks.same_dtype("x", a, "y", b)
    return wrap((a == b).sum().to(a.dtype).reshape(1))


def _tally(bins: torch.Tensor, counted: torch.Tensor, size: int, weights: torch.Tensor | None = None) -> torch.Tensor:
    """The int64 number of entries in each bin, or their weight. Only those where `counted` holds take part."""
    spare = torch.where(counted, bins.long(), size).reshape(-1)
    amounts = torch.ones_like(spare) if weights is None else weights.reshape(-1)
    return amounts.new_zeros(size + 1).index_add(0, spare, amounts)[:size]


@op
@declare.departure("The method gives float32, as on a CPU, and not the type that Ascend gives. `mint` gives int64")
def bincount(input: TensorBase, weights: TensorBase | None = None, minlength: int = 0) -> Tensor:
    """How often each of 0, 1, 2 and so on occurs, or its total weight, in float32. Other values are left out."""
    t = checks.rank("input", untaped(unwrap(input)), 1)
    minlength = checks.integer("minlength", minlength, at_least=0)
    amounts = None if weights is None else checks.shape_is("weights", unwrap(weights), t.shape).float()
    bins = t.long()
    size = max(int(bins.max()) + 1, minlength) if len(t) else 0
    return wrap(_tally(bins, (bins >= 0) & (bins.to(t.dtype) == t), size, amounts).float())


@indexed()
@known_as("Bincount")
def bincount_of_size(array: TensorBase, size: int | TensorBase, weights: TensorBase) -> Tensor:
    """The total weight of each value below `size`, or with empty `weights` its count, in the type of `weights`."""
    bins, amounts = checks.indices("array", unwrap(array)), unwrap(weights)
    size = checks.integer("size", size, at_least=0)
    given = checks.shape_is("weights", amounts, bins.shape) if amounts.numel() else None
    with within("array", bins.clamp(max=0), 0, max(size, 1)):
        return wrap(_tally(bins, bins < size, size, given).to(amounts.dtype))


@op
def histc(input: TensorBase, bins: int = 100, min: float = 0.0, max: float = 0.0) -> Tensor:
    """The counts in equal bins from `min` to `max`. If those are equal, the bins span the data."""
    t, bins = untaped(unwrap(input)).detach(), checks.integer("bins", bins, at_least=1)
    if checks.real("min", min) > checks.real("max", max):
        raise ValueError(f"'min' must not exceed 'max', but got {min} and {max}.")
    values = _for_binning(t)
    low, high = values.new_full((), min), values.new_full((), max)
    if min == max and values.numel():
        low, high = values.aminmax()
    margin = (low == high).to(values.dtype)
    low, high = low - margin, high + margin
    counts = _tally(_bin(values, low, high, bins), (values >= low) & (values <= high), bins)
    floats = t.is_floating_point() and changes.histogram_counts_are_floats
    return wrap(counts.to(values.dtype if floats else torch.int32))


@op
@known_as("HistogramFixedWidth")
def histogram_fixed_width(x: TensorBase, range: TensorBase, nbins: int) -> Tensor:
    """The int32 counts in equal bins between the two ends in `range`. The outer bins take what lies beyond."""
    values = _for_binning(untaped(unwrap(x)))
    low, high = checks.shape_is("range", untaped(unwrap(range)), (2,)).to(values.dtype)
    return wrap(_tally(_bin(values, low, high, nbins), ~values.isnan(), nbins).int())


def _for_binning(t: torch.Tensor) -> torch.Tensor:
    return t if t.dtype is torch.float64 else t.float()


def _bin(values: torch.Tensor, low: torch.Tensor, high: torch.Tensor, bins: int) -> torch.Tensor:
    """The order of the steps is MindSpore's. It decides the bin of a value on an edge."""
    return ((values - low) / (high - low) * bins).clamp(0, bins - 1)
