"""Reductions and running totals. Except in `sum`, a `dtype` converts the result and not the elements."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Axes
from ms_compat._core.dtypes import float32, from_torch_dtype, is_inexact
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import Number, Operand
from ms_compat._ops.elementwise import arithmetic
from ms_compat._ops.reduction import counting, cumulative, reduction, statistics
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import (
    ArrayLike,
    DTypeLike,
    along,
    as_tensor,
    as_torch,
    at_least_single,
    common_dtype,
    converted,
    dtype_of,
    only_tensor,
    promoted,
)

__all__ = [
    "amax",
    "amin",
    "argmax",
    "argmin",
    "average",
    "count_nonzero",
    "cumprod",
    "cumsum",
    "max",
    "mean",
    "min",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanstd",
    "nansum",
    "nanvar",
    "ptp",
    "sometrue",
    "std",
    "sum",
    "var",
]

_WIDER_FOR_PRODUCTS = {
    **dict.fromkeys([torch.bool, torch.int8, torch.int16], torch.int32),
    **dict.fromkeys([torch.uint8, torch.uint16], torch.uint32),
}


def _keep(keepdims: bool) -> bool:
    return bool(checks.instance("keepdims", keepdims, bool, int))


@api
@declare.departure("`numpy.sum(x, dtype=t)` converts before it sums, also as 2.0, which converts after")
def sum(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, keepdims: bool = False, initial: Number | None = None
) -> Tensor:
    """The sum, plus `initial`."""
    return as_tensor(a).sum(axis, None if dtype is None else from_torch_dtype(dtype_of(dtype)), keepdims, initial)


def _total(t: torch.Tensor, axis: Axes, keep: bool = False) -> Tensor:
    """The sum in the type of its elements, in every release."""
    return reduction.sum(wrap(t), axis, keep, dtype=from_torch_dtype(t.dtype))


@api
def mean(a: ArrayLike, axis: Axes = None, keepdims: bool = False, dtype: DTypeLike = None) -> Tensor:
    """The mean. That of integers is truncated."""
    return converted(reduction.mean(as_tensor(a), axis, keepdims), dtype)


@op
def average(x: TensorBase, axis: Axes = None, weights: TensorBase | None = None, returned: bool = False) -> Any:
    """The weighted mean, and with `returned` the sum of the weights. That of integers is truncated."""
    t = unwrap(x)
    axes = checks.axes("axis", axis, t.ndim)
    if weights is None:
        result = reduction.mean(x, axis)
        mass = torch.full((), math.prod(t.shape[i] for i in axes), device=t.device).to(t.dtype)
    else:
        w = unwrap(weights)
        if w.shape != t.shape:
            if w.ndim != 1 or axis is None or len(axes) != 1:
                raise TypeError(f"'weights' must have shape {tuple(t.shape)}, or be a vector along one 'axis'.")
            w = along(w, axes[0], t.ndim)
        mass = _total(w, axis)._t
        result = arithmetic.real_div(_total(torch.mul(*promoted(t, w)), axis), wrap(mass))
    return (result, wrap(mass.expand(result.shape).clone())) if returned else result


@api
def var(x: ArrayLike, axis: Axes = None, ddof: int = 0, keepdims: bool = False) -> Tensor:
    """The variance, with divisor N - `ddof`."""
    return reduction.var(as_tensor(x), axis, ddof, keepdims)


@api
def std(x: ArrayLike, axis: Axes = None, ddof: int = 0, keepdims: bool = False) -> Tensor:
    """The standard deviation, with divisor N - `ddof`."""
    return reduction.std(as_tensor(x), axis, ddof, keepdims)


@api
def amax(
    a: ArrayLike, axis: Axes = None, keepdims: bool = False, initial: Operand | None = None, where: Any = True
) -> Tensor:
    """The largest of `initial` and the elements where `where` holds."""
    return _extreme(reduction.amax, as_torch(a), axis, keepdims, initial, where)


@api
def amin(
    a: ArrayLike, axis: Axes = None, keepdims: bool = False, initial: Operand | None = None, where: Any = True
) -> Tensor:
    """The smallest of `initial` and the elements where `where` holds."""
    return _extreme(reduction.amin, as_torch(a), axis, keepdims, initial, where)


def _extreme(
    body: Callable[..., Tensor], t: torch.Tensor, axis: Axes, keep: bool, initial: Any = None, where: Any = True
) -> Tensor:
    axes = checks.axes("axis", axis, t.ndim)
    if initial is not None and as_torch(initial).ndim:
        raise TypeError(f"'initial' must be a scalar, but got shape {tuple(as_torch(initial).shape)}.")
    if t.ndim and any(t.shape[i] == 0 for i in axes):
        if initial is None:
            raise ValueError(f"'initial' must be given to reduce an empty axis, but got shape {tuple(t.shape)}.")
        return wrap(_total(t, axes, keep)._t + as_torch(initial).to(t.dtype))
    if where is not True:
        # A mask may have more axes than the tensor, and those are reduced too.
        ndim, (t, mask) = t.ndim, torch.broadcast_tensors(t, as_torch(where).bool())
        axes, where = (*range(t.ndim - ndim), *(i + t.ndim - ndim for i in axes)), wrap(mask)
    return body(wrap(t), axes, keep, initial=initial, where=where)


def ptp(x: TensorBase, axis: Axes = None, keepdims: bool = False) -> Tensor:
    """The largest element minus the smallest."""
    return statistics.ptp(x, axis, keepdims)


@api
def argmax(a: ArrayLike, axis: int | None = None) -> Tensor:
    """The int64 index of the first largest value along `axis`, or in the flattened tensor."""
    return reduction.argmax(as_tensor(a), axis)


@api
def argmin(a: ArrayLike, axis: int | None = None) -> Tensor:
    """The int32 index of the first smallest value along `axis`, or in the flattened tensor."""
    return reduction.argmin(as_tensor(a), axis)


def count_nonzero(x: TensorBase, axis: Axes = None, keepdims: bool = False) -> Tensor:
    """The int32 number of nonzero elements."""
    return counting.count_nonzero(x, axis, keepdims)


@api
def sometrue(a: ArrayLike, axis: Axes = None, keepdims: bool = False) -> Tensor:
    """Whether some element is nonzero."""
    return reduction.any(as_tensor(a), axis, _keep(keepdims))


@api
def cumsum(a: TensorBase, axis: int | None = None, dtype: DTypeLike = None) -> Tensor:
    """Running sums along `axis`, or through the flattened tensor. Small integers give int32."""
    return converted(only_tensor(a).cumsum(axis), dtype)


@op
def cumprod(a: ArrayLike, axis: int | None = None, dtype: DTypeLike = None) -> Tensor:
    """Running products along `axis`, or through the flattened tensor. Small integers give 32 bits."""
    t = unwrap(a if isinstance(a, TensorBase) else Tensor(a))
    t, axis = (t.reshape(-1), 0) if axis is None else (t, checks.axis("axis", axis, t.ndim))
    products = cumulative.cumprod(wrap(t if is_inexact(t.dtype) else t.long()), axis)
    return converted(products, _WIDER_FOR_PRODUCTS.get(t.dtype, t.dtype) if dtype is None else dtype)


def _without_nan(t: torch.Tensor, substitute: float = 0) -> torch.Tensor:
    return t.masked_fill(t.isnan(), substitute) if is_inexact(t.dtype) else t


@api
def nansum(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, keepdims: bool = False) -> Tensor:
    """The sum of the elements that are not NaN."""
    return converted(_total(_without_nan(as_torch(a)), axis, _keep(keepdims)), dtype)


@api
def nancumsum(a: TensorBase, axis: int | None = None, dtype: DTypeLike = None) -> Tensor:
    """`cumsum`, with 0 for NaN."""
    return cumsum(wrap(_without_nan(unwrap(a))), axis, dtype)


@op
def nanmean(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, keepdims: bool = False) -> Tensor:
    """`nansum` over the number of elements that are not NaN. By default it has at least float32."""
    t = as_torch(a)
    count = counting.count_nonzero(wrap(~t.isnan()), axis, _keep(keepdims))._t
    total = nansum(wrap(at_least_single(t)), axis, dtype, keepdims)._t
    return converted(wrap(total / count), common_dtype(total.dtype, t.dtype))


@op
def nanvar(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, ddof: int = 0, keepdims: bool = False) -> Tensor:
    """The variance of the elements that are not NaN, float32 by default."""
    return converted(wrap(_nan_variance(a, axis, ddof, keepdims)), dtype or float32)


@op
def nanstd(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, ddof: int = 0, keepdims: bool = False) -> Tensor:
    """The standard deviation of the elements that are not NaN, float32 by default."""
    return converted(wrap(_nan_variance(a, axis, ddof, keepdims).sqrt()), dtype or float32)


def _nan_variance(a: ArrayLike, axis: Axes, ddof: int, keepdims: bool) -> torch.Tensor:
    t = at_least_single(as_torch(a))
    axes, keep = checks.axes("axis", axis, t.ndim), _keep(keepdims)
    deviations = _without_nan(t - t.nanmean(axes, True))
    return deviations.square().sum(axes, keep) / ((~t.isnan()).sum(axes, keep) - checks.real("ddof", ddof))


@api
def nanmax(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, keepdims: bool = False) -> Tensor:
    """The largest element that is not NaN, or NaN if there is none."""
    return converted(_nan_extreme(reduction.amax, -math.inf, as_torch(a), axis, _keep(keepdims)), dtype)


@api
def nanmin(a: ArrayLike, axis: Axes = None, dtype: DTypeLike = None, keepdims: bool = False) -> Tensor:
    """The smallest element that is not NaN, or NaN if there is none."""
    return converted(_nan_extreme(reduction.amin, math.inf, as_torch(a), axis, _keep(keepdims)), dtype)


def _nan_extreme(body: Callable[..., Tensor], worst: float, t: torch.Tensor, axis: Axes, keep: bool) -> Tensor:
    result = _extreme(body, _without_nan(t, worst), axis, keep)
    if not t.is_floating_point():
        return result
    return wrap(result._t.masked_fill(reduction.all(wrap(t.isnan()), axis, keep)._t, math.nan))


max = amax
min = amin
