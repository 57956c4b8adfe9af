"""Operators that reduce axes. An axis of None or `()` means all of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Axes
from ms_compat._core.dtypes import Type, is_inexact, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Number, as_bound, operand
from ms_compat._core.unsigned import widen, widened
from ms_compat._ops import _short_paths
from ms_compat._ops._short_paths import tried_first

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["all", "amax", "amin", "any", "argmax", "argmin", "max", "mean", "min", "prod", "std", "sum", "var"]


def _reduce(kernel: Callable[..., Any], t: torch.Tensor, axis: Axes, keep: bool, modular: bool = False) -> torch.Tensor:
    return widened(kernel, t, checks.axes("axis", axis, t.ndim), checks.flag("keepdims", keep), modular=modular)


def _accumulator_dtype(t: torch.Tensor) -> torch.dtype:
    if is_inexact(t.dtype) or t.dtype is torch.int64:
        return t.dtype
    if changes.integer_reductions_widen:
        return torch.int64
    return torch.int32 if t.dtype is torch.bool else t.dtype


@op
def sum(input: TensorBase, dim: Axes = None, keepdim: bool = False, *, dtype: Type | None = None) -> Tensor:
    """The sum, of elements cast to `dtype` first if it is given."""
    t = unwrap(input)
    result_dtype = torch_dtype(dtype, _accumulator_dtype(t))
    if result_dtype is t.dtype and result_dtype.is_floating_point:
        return wrap(_reduce(torch.sum, t, dim, keepdim))
    return wrap(_reduce(torch.sum, t.to(result_dtype), dim, keepdim, modular=True).to(result_dtype))


@tried_first(_short_paths.mean)
@renamed(x="input")
@op
def mean(input: TensorBase, axis: Axes = None, keep_dims: bool = False) -> Tensor:
    """The mean. That of integers is truncated to their type."""
    t = unwrap(input)
    if is_inexact(t.dtype):
        return wrap(_reduce(torch.mean, t, axis, keep_dims))
    if t.dtype is torch.bool:
        raise TypeError("'input' must hold numbers, but got type Bool.")
    return wrap(_reduce(_integer_mean, t, axis, keep_dims).to(t.dtype))


def _integer_mean(t: torch.Tensor, axes: tuple[int, ...], keep: bool) -> torch.Tensor:
    total = torch.sum(t, axes, keep)
    return torch.div(total, t.numel() // (total.numel() or 1), rounding_mode="trunc")


@renamed(x="input")
@op
def prod(input: TensorBase, axis: Axes = None, keep_dims: bool = False, dtype: Type | None = None) -> Tensor:
    """The product, of elements cast to `dtype` first if it is given."""
    t = unwrap(input)
    result_dtype = torch_dtype(dtype, t.dtype if isinstance(axis, tuple | list) else _accumulator_dtype(t))
    return wrap(_reduce(_product, t.to(result_dtype), axis, keep_dims, modular=True).to(result_dtype))


def _product(t: torch.Tensor, axes: tuple[int, ...], keep: bool) -> torch.Tensor:
    for axis in sorted(axes, reverse=True):  # torch takes one axis at a time
        t = torch.prod(t, axis, keep)
    return t.clone() if not axes else t


@renamed(x="input")
@op
def all(input: TensorBase, axis: Axes = None, keep_dims: bool = False) -> Tensor:
    """Whether every element is nonzero."""
    return wrap(_reduce(torch.all, unwrap(input).bool(), axis, keep_dims))


@renamed(x="input")
@op
def any(input: TensorBase, axis: Axes = None, keep_dims: bool = False) -> Tensor:
    """Whether some element is nonzero."""
    return wrap(_reduce(torch.any, unwrap(input).bool(), axis, keep_dims))


@op
def var(input: TensorBase, axis: Axes = None, ddof: int = 0, keepdims: bool = False) -> Tensor:
    """The variance, with divisor N - `ddof`."""
    return _spread(torch.var, unwrap(input), axis, ddof, keepdims)


@op
@declare.departure("With `dim=` it divides by N, as 2.10's CPU does, although its manual says N - 1")
def std(input: TensorBase, axis: Axes = None, ddof: int = 0, keepdims: bool = False) -> Tensor:
    """The standard deviation, with divisor N - `ddof`."""
    return _spread(torch.std, unwrap(input), axis, ddof, keepdims)


def _spread(kernel: Callable[..., torch.Tensor], t: torch.Tensor, axis: Axes, ddof: int, keep: bool) -> Tensor:
    correction = int(checks.instance("ddof", ddof, int, bool))
    t = t if is_inexact(t.dtype) else t.float()
    return wrap(
        kernel(t, checks.axes("axis", axis, t.ndim), correction=correction, keepdim=checks.flag("keepdims", keep))
    )


@renamed(x="input", keep_dims="keepdims")
@op
def amax(
    input: TensorBase, axis: Axes = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None
) -> Tensor:
    """The largest of `initial` and the elements where `where` holds. Ties share the gradient."""
    return wrap(_reduce(torch.amax, _candidates(torch.maximum, input, initial, where), axis, keepdims))


@renamed(x="input", keep_dims="keepdims")
@op
def amin(
    input: TensorBase, axis: Axes = None, keepdims: bool = False, *, initial: Number | None = None, where: Any = None
) -> Tensor:
    """The smallest of `initial` and the elements where `where` holds. Ties share the gradient."""
    return wrap(_reduce(torch.amin, _candidates(torch.minimum, input, initial, where), axis, keepdims))


@op
def max(
    input: TensorBase,
    axis: int | None = None,
    keepdims: bool = False,
    *,
    initial: Number | None = None,
    where: Any = None,
) -> tuple[Tensor, Tensor]:
    """The largest values along `axis` and their first indices. With no axis, a scalar and 0."""
    return _extremum(torch.max, _candidates(torch.maximum, input, initial, where), axis, keepdims)


@op
def min(
    input: TensorBase,
    axis: int | None = None,
    keepdims: bool = False,
    *,
    initial: Number | None = None,
    where: Any = None,
) -> tuple[Tensor, Tensor]:
    """The smallest values along `axis` and their first indices. With no axis, a scalar and 0."""
    return _extremum(torch.min, _candidates(torch.minimum, input, initial, where), axis, keepdims)


def _candidates(better: Callable[..., torch.Tensor], input: TensorBase, initial: Any, where: Any) -> torch.Tensor:
    t = unwrap(input)
    masked = where is not None and where is not True
    if initial is None:
        if masked:
            raise ValueError("'where' needs 'initial', the result where nothing is selected.")
        return t
    floor = as_bound(operand(initial), t.dtype, t.device)
    t = widened(better, t, floor)
    if masked:
        mask = checks.boolean("where", torch.as_tensor(operand(where), device=t.device))
        t = widened(torch.where, mask.expand(t.shape), t, floor)
    return t


def _extremum(kernel: Callable[..., Any], t: torch.Tensor, axis: int | None, keep: bool) -> tuple[Tensor, Tensor]:
    if axis is None:
        values, indices = widened(kernel, _not_empty(t)), t.new_zeros((), dtype=torch.int64)
    else:
        values, indices = widened(kernel, t, checks.axis("axis", axis, t.ndim), checks.flag("keepdims", keep))
    return wrap(values), wrap(indices if changes.extremum_indices_are_int64.holds else indices.int())


def _not_empty(t: torch.Tensor) -> torch.Tensor:
    if t.numel() == 0:
        raise ValueError(f"'input' must not be empty, but got shape {tuple(t.shape)}.")
    return t


@renamed(axis="dim", keepdims="keepdim")
@op
def argmax(input: TensorBase, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """The index of the first largest value along `dim`, or in the flattened tensor."""
    index = _position(torch.argmax, unwrap(input), dim, keepdim)
    return wrap(index.int() if changes.argmax_gives_int32 else index)


@renamed(dim="axis", keepdim="keepdims")
@op
def argmin(input: TensorBase, axis: int | None = None, keepdims: bool = False) -> Tensor:
    """The int32 index of the first smallest value along `axis`, or in the flattened tensor."""
    return wrap(_position(torch.argmin, unwrap(input), axis, keepdims).int())


def _position(kernel: Callable[..., torch.Tensor], t: torch.Tensor, axis: int | None, keep: bool) -> torch.Tensor:
    t = t if t.dtype.is_signed else widen(t).long()
    if axis is None:
        return kernel(_not_empty(t))
    return kernel(t, checks.axis("axis", axis, t.ndim), checks.flag("keepdims", keep))
