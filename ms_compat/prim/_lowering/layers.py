"""Convolution, pooling, normalization and losses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat.prim import _primitives as p
from ms_compat.prim._lowering._table import Site, exact, floating, widened
from ms_compat.prim._lowering.activations import softplus
from ms_compat.prim._lowering.reductions import mean
from ms_compat.prim._program import type_name
from ms_compat.prim._value import Value

Ints = Sequence[int]


def _each(values: int | Ints, rank: int) -> tuple[int, ...]:
    listed = (values,) if isinstance(values, int) else tuple(values)
    return listed * rank if len(listed) == 1 else listed


def _by_channel(v: Value | None, x: Value) -> Any:
    return v and v.reshape((v.size,) + (1,) * (x.ndim - 2))


def _affine(x: Value, weight: Value | None, bias: Value | None) -> Value:
    x = x * weight if weight else x
    return x + bias if bias else x


@exact("convolution")
def _convolution(
    site: Site, x: Value, w: Value, bias: Any, stride: Ints, padding: Ints, dilation: Ints, *others: Any
) -> Value | None:
    (transposed, spare, groups), rank = others, x.ndim - 2
    how = {"stride": _each(stride, rank), "padding": _each(padding, rank), "dilation": _each(dilation, rank)}
    if not x.size or any(extra >= step for extra, step in zip(_each(spare, rank), how["stride"], strict=True)):
        return None
    if transposed:
        y = p.conv_transpose_p(x, w, size=site.shape[2:], groups=groups, **how)
    else:
        y = p.conv_p(x, w, groups=groups, **how)
    return _affine(y, None, _by_channel(bias, y))


def _rank(site: Site) -> int:
    return 3 if "3d" in type_name(site.operator) else 2


def _window(site: Site, kernel: Ints, stride: Ints, padding: int | Ints, ceil_mode: bool) -> dict[str, Any]:
    sizes = {"kernel": kernel, "stride": stride or kernel, "padding": padding}
    return {**{name: _each(size, _rank(site)) for name, size in sizes.items()}, "ceil_mode": ceil_mode}


@exact("max_pool2d_with_indices max_pool3d_with_indices")
def _max_pool(
    site: Site, x: Value, kernel: Ints, stride: Ints = (), padding: Any = 0, dilation: Any = 1, ceil_mode: bool = False
) -> list[Value]:
    return p.max_pool_p(x, dilation=_each(dilation, _rank(site)), **_window(site, kernel, stride, padding, ceil_mode))


@floating("avg_pool2d avg_pool3d")
def _avg_pool(
    site: Site,
    x: Value,
    kernel: Ints,
    stride: Ints = (),
    padding: Any = 0,
    ceil_mode: bool = False,
    count_padding: bool = True,
    divisor: int | None = None,
) -> Value:
    window = _window(site, kernel, stride, padding, ceil_mode)
    return p.avg_pool_p(x, count_padding=count_padding, divisor=divisor, **window)


floating("avg_pool2d_backward avg_pool3d_backward")(
    lambda site, g, x, kernel, stride, padding, ceil_mode, count_padding, divisor: p.avg_unpool_p(
        g, x.full(0), count_padding=count_padding, divisor=divisor, **_window(site, kernel, stride, padding, ceil_mode)
    )
)


@floating("_adaptive_avg_pool2d _adaptive_avg_pool3d")
def _adaptive_avg_pool(site: Site, x: Value, size: Ints) -> Value | None:
    if 0 in size:
        return None
    for axis, count in enumerate(size, x.ndim - len(size)):
        length = x.shape[axis]
        windows = [x.slice(axis, i * length // count, math.ceil((i + 1) * length / count)) for i in range(count)]
        x = p.concat_p(*(mean(window, [axis]) for window in windows), axis=axis)
    return x


def _standardized(x: Value, axes: Sequence[int], eps: float) -> tuple[Value, Value, Value]:
    """Also the mean and one over the deviation, which torch gives no gradients."""
    centred = x - mean(x, axes)
    inverse = p.rsqrt_p(mean(centred * centred, axes) + eps)
    return centred * inverse, p.stop_gradient_p(mean(x, axes)), p.stop_gradient_p(inverse)


@floating("native_layer_norm")
def _layer_norm(site: Site, x: Value, shape: Ints, weight: Any, bias: Any, eps: float) -> list[Value]:
    y, *statistics = _standardized(x, range(x.ndim - len(shape), x.ndim), eps)
    return [_affine(y, weight, bias), *statistics]


@floating("native_group_norm")
def _group_norm(
    site: Site, x: Value, weight: Any, bias: Any, batch: int, channels: int, area: int, groups: int, eps: float
) -> list[Value]:
    y, *statistics = _standardized(x.reshape((batch, groups, channels // groups * area)), [2], eps)
    return [_affine(y.reshape(x.shape), _by_channel(weight, x), _by_channel(bias, x)), *statistics]


@floating("native_batch_norm cudnn_batch_norm")
def _batch_norm(
    site: Site, x: Value, weight: Any, bias: Any, centre: Any, variance: Any, training: bool, momentum: Any, eps: float
) -> Value:
    if training:
        y = _standardized(x, [0, *range(2, x.ndim)], eps)[0]
    else:
        y = (x - _by_channel(centre, x)) * p.rsqrt_p(_by_channel(variance, x) + eps)
    return _affine(y, _by_channel(weight, x), _by_channel(bias, x))


_NONE, _MEAN = 0, 1


def _reduced(losses: Value, reduction: int) -> Value:
    return losses if reduction == _NONE else (mean if reduction == _MEAN else Value.sum)(losses, range(losses.ndim))


@exact("nll_loss_forward nll_loss2d_forward")
def _nll_loss(site: Site, x: Value, labels: Value, weight: Any, reduction: int, ignored: int) -> list[Value]:
    x, axis = x.to(widened(x.dtype)), min(1, x.ndim - 1)
    labels = labels.to(torch.int64).reshape(p.with_length(x.shape, axis, 1))
    kept = p.ne_p(labels, ignored)
    index, shares = p.select_p(kept, labels, 0), kept.to(x.dtype)
    if weight:
        by_class = weight.to(x.dtype).reshape(p.with_length((1,) * x.ndim, axis, weight.size))
        shares = shares * p.gather_p(by_class.broadcast(x.shape), index, axis=axis)
    losses, total = p.select_p(kept, -p.gather_p(x, index, axis=axis) * shares, 0), shares.sum(range(x.ndim))
    if reduction == _NONE:
        return [losses]
    return [losses.sum(range(x.ndim)) / (total if reduction == _MEAN else 1), total]


floating("mse_loss")(lambda _, x, y, reduction=_MEAN: _reduced((x - y) * (x - y), reduction))


@floating("huber_loss")
def _huber_loss(site: Site, x: Value, y: Value, reduction: int = _MEAN, delta: float = 1.0) -> Value:
    distance = p.abs_p(x - y)
    return _reduced(p.select_p(distance < delta, 0.5 * (x - y) * (x - y), delta * (distance - 0.5 * delta)), reduction)


@floating("smooth_l1_loss")
def _smooth_l1_loss(site: Site, x: Value, y: Value, reduction: int = _MEAN, beta: float = 1.0) -> Value:
    return _huber_loss(site, x, y, reduction, beta) / beta if beta else _reduced(p.abs_p(x - y), reduction)


@floating("binary_cross_entropy_with_logits")
def _with_logits(
    site: Site, x: Value, y: Value, weight: Any = None, positive: Any = None, reduction: int = _MEAN
) -> Value:
    losses = (1 - y) * softplus(x) + (y * positive if positive else y) * softplus(-x)
    return _reduced(_affine(losses, weight, None), reduction)
