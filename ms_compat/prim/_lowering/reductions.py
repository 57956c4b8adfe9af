"""Reductions, scans and matrix products."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat.prim import _primitives as p
from ms_compat.prim._lowering._table import Site, exact, floating, promoting
from ms_compat.prim._value import Primitive, Value

Dims = int | Sequence[int] | None


def _axes(x: Value, dims: Dims) -> tuple[int, ...]:
    """To ATen, an empty list means all axes."""
    chosen = [dims] if isinstance(dims, int) else dims
    return tuple(sorted(dim % x.ndim for dim in chosen)) if chosen and x.ndim else tuple(range(x.ndim))


def _count(x: Value, axes: Sequence[int]) -> int:
    return math.prod(x.shape[axis] for axis in axes)


def mean(x: Value, axes: Sequence[int]) -> Value:
    return x.sum(axes) / _count(x, axes)


def _largest(x: Value, dims: Dims) -> Value:
    return p.reduce_max_p(x, axes=_axes(x, dims))


promoting("sum")(lambda _, x, dims=None, keepdim=False, dtype=None: x.sum(_axes(x, dims)))
floating("mean")(lambda _, x, dims=None, keepdim=False, dtype=None: mean(x, _axes(x, dims)))
floating("nansum")(lambda _, x, dims=None, *rest, dtype=None: p.select_p(p.ne_p(x, x), 0, x).sum(_axes(x, dims)))
floating("amax max.default")(lambda _, x, dims=None, keepdim=False: _largest(x, dims))
floating("amin min.default")(lambda _, x, dims=None, keepdim=False: -_largest(-x, dims))
exact("any.default any.dim")(lambda _, x, dim=None, keepdim=False: _largest(x.to(torch.bool), dim) if x.size else None)


def _argmax(x: Value, dim: int | None) -> tuple[Value, int]:
    axis = dim % x.ndim if dim is not None and x.ndim else None
    return (p.argmax_p(x.reshape([x.size]), axis=0), 0) if axis is None else (p.argmax_p(x, axis=axis), axis)


def _extreme(x: Value, key: Value, dim: int) -> list[Value]:
    """The first of several equal elements gets the whole gradient."""
    index, axis = _argmax(key, dim)
    return [p.gather_p(x.reshape(x.shape or [1]), index, axis=axis), index]


exact("argmax")(lambda _, x, dim=None, keepdim=False: _argmax(x, dim)[0])
floating("max.dim")(lambda _, x, dim, keepdim=False: _extreme(x, x, dim))
floating("min.dim")(lambda _, x, dim, keepdim=False: _extreme(x, -x, dim))


@floating("prod")
def _prod(site: Site, x: Value, dim: int | None = None, keepdim: bool = False, dtype: Any = None) -> Value:
    """By halves, so that no derivative divides by an element."""
    if not x.size:
        return x.full(1, site.shape)
    x, axis = (x.reshape([x.size]), 0) if dim is None or not x.ndim else (x, dim % x.ndim)
    while (length := x.shape[axis]) > 1:
        half = length // 2
        pairs = x.slice(axis, 0, half) * x.slice(axis, half, 2 * half)
        x = p.concat_p(pairs, x.slice(axis, length - 1, length), axis=axis) if length % 2 else pairs
    return x


def _scan(x: Value, dim: int, combine: Primitive, neutral: int) -> Value:
    """Each round doubles the number of terms in every result."""
    for axis in _axes(x, dim):
        length = x.shape[axis]
        for shift in (2**round for round in range(max(length - 1, 0).bit_length())):
            earlier = x.slice(axis, 0, length - shift)
            x = combine(x, p.slice_assign_p(x.full(neutral), earlier, axis=axis, start=shift, stop=length, step=1))
    return x


floating("cumsum")(lambda _, x, dim, dtype=None: _scan(x, dim, p.add_p, 0))
floating("cumprod")(lambda _, x, dim, dtype=None: _scan(x, dim, p.mul_p, 1))


@floating("logsumexp")
def _logsumexp(site: Site, x: Value, dims: Dims, keepdim: bool = False) -> Value | None:
    if not x.size:
        return None
    peak = _largest(p.stop_gradient_p(x), dims)
    peak = p.select_p(p.abs_p(peak) < math.inf, peak, 0)
    return p.log_p(p.exp_p(x - peak).sum(_axes(x, dims))) + peak


@floating("logaddexp")
def _logaddexp(site: Site, x: Value, y: Value) -> Value | None:
    return _logsumexp(site, p.concat_p(*(v.broadcast((1, *site.shape)) for v in (x, y)), axis=0), 0)


@floating("var_mean")
def _var_mean(site: Site, x: Value, dims: Dims = None, correction: Any = None, keepdim: bool = False) -> list[Value]:
    axes = _axes(x, dims)
    centred, freedom = x - mean(x, axes), _count(x, axes) - (1 if correction is None else correction)
    return [(centred * centred).sum(axes) / max(freedom, 0), mean(x, axes)]


def _root(x: Value, order: float = 2) -> Value:
    """With a slope of 0 at 0."""
    safe = p.select_p(p.eq_p(x, 0), 1, x)
    return p.select_p(p.eq_p(x, 0), 0, p.sqrt_p(safe) if order == 2 else p.pow_p(safe, 1 / order))


@floating("std_mean")
def _std_mean(*args: Any, **kwargs: Any) -> list[Value]:
    variance, centre = _var_mean(*args, **kwargs)
    return [_root(variance), centre]


floating("var")(lambda *args, **kwargs: _var_mean(*args, **kwargs)[0])
floating("std")(lambda *args, **kwargs: _std_mean(*args, **kwargs)[0])


@floating("linalg_vector_norm")
def _norm(site: Site, x: Value, order: Any = 2, dims: Dims = None, keepdim: bool = False, dtype: Any = None) -> Any:
    axes = _axes(x, dims)
    if order < 1 or not x.size:
        return None
    if order in (1, math.inf):
        return p.abs_p(x).sum(axes) if order == 1 else _largest(p.abs_p(x), dims)
    return _root((x * x if order == 2 else p.pow_p(p.abs_p(x), order)).sum(axes), order)


def _product(x: Value, y: Value) -> Value:
    """A vector is a row on the left, and a column on the right."""
    return (x if x.ndim > 1 else x.reshape((1, x.size))) @ (y if y.ndim > 1 else y.reshape((y.size, 1)))


exact("mm bmm mv dot")(lambda _, x, y: _product(x, y))


@exact("addmm baddbmm addmv")
def _add_product(site: Site, bias: Value, x: Value, y: Value, beta: Any = 1, alpha: Any = 1) -> Value:
    product = _product(x, y).reshape(site.shape) * alpha
    return product + bias * beta if beta else product
