"""Convolution and pooling. The axes are the batch, the channels, and then one for each entry of `stride`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core.aten import aten
from ms_compat.prim._primitives._rules import itself, jointly, partials, separately
from ms_compat.prim._primitives.structure import gather_p
from ms_compat.prim._program import Spec
from ms_compat.prim._value import Call, Primitive, Value

__all__ = ["avg_pool_p", "avg_unpool_p", "conv_p", "conv_transpose_p", "max_pool_p", "pick_from_planes"]

Ints = tuple[int, ...]


def _window_counts(size: Ints, kernel: Ints, stride: Ints, padding: Ints, dilation: Ints, ceil_mode: bool) -> Ints:
    counts = []
    for length, k, s, p, d in zip(size, kernel, stride, padding, dilation, strict=True):
        last = (length + 2 * p - d * (k - 1) - 1 + (s - 1 if ceil_mode else 0)) // s
        counts.append(last if ceil_mode and last * s >= length + p else last + 1)
    return tuple(counts)


def _conv_shape(x: Value, w: Value, stride: Ints, padding: Ints, dilation: Ints, groups: int) -> Spec:
    counts = _window_counts(x.shape[2:], w.shape[2:], stride, padding, dilation, False)
    return Spec((x.shape[0], w.shape[0], *counts), x.dtype)


def _kernel_cotangent(g: Value, x: Value, w: Value, stride: Ints, padding: Ints, dilation: Ints, groups: int) -> Value:
    """A convolution of `x` with `g`, in which batch and channels change places, and so do stride and dilation."""
    batch, channels, size = x.shape[0], w.shape[1], x.shape[2:]
    images = x.reshape((batch, groups, channels, *size)).swap(0, 2).reshape((channels, groups * batch, *size))
    bar = conv_p(images, g.swap(0, 1), stride=dilation, padding=padding, dilation=stride, groups=groups).swap(0, 1)
    for axis in range(2, w.ndim):
        bar = bar.slice(axis, 0, w.shape[axis])
    return bar


conv_p: Primitive = Primitive(
    "conv_p",
    shape=_conv_shape,
    lower=lambda x, w, stride, padding, dilation, groups: Call(
        aten.convolution.default, x, w, None, stride, padding, dilation, False, (0,) * len(stride), groups
    ),
    tangent=partials(lambda d, z, x, w, **how: conv_p(d, w, **how), lambda d, z, x, w, **how: conv_p(x, d, **how)),
    transpose=separately(lambda g, x, w, **how: conv_transpose_p(g, w, size=x.shape[2:], **how), _kernel_cotangent),
)


def _lower_transposed(x: Value, w: Value, size: Ints, stride: Ints, padding: Ints, dilation: Ints, groups: int) -> Call:
    axes = zip(size, x.shape[2:], w.shape[2:], stride, padding, dilation, strict=True)
    spare = tuple(length - ((count - 1) * s - 2 * p + d * (k - 1) + 1) for length, count, k, s, p, d in axes)
    return Call(aten.convolution.default, x, w, None, stride, padding, dilation, True, spare, groups)


conv_transpose_p: Primitive = Primitive(
    "conv_transpose_p",
    shape=lambda x, w, size, groups, **how: Spec((x.shape[0], w.shape[1] * groups, *size), x.dtype),
    lower=_lower_transposed,
    tangent=partials(
        lambda d, z, x, w, **how: conv_transpose_p(d, w, **how), lambda d, z, x, w, **how: conv_transpose_p(x, d, **how)
    ),
    transpose=separately(
        lambda g, x, w, size, **how: conv_p(g, w, **how), lambda g, x, w, size, **how: _kernel_cotangent(x, g, w, **how)
    ),
)


def _pooled(x: Value, kernel: Ints, stride: Ints, padding: Ints, ceil_mode: bool, **others: Any) -> Spec:
    dilation, rank = others.get("dilation", (1,) * len(kernel)), len(kernel)
    counts = _window_counts(x.shape[-rank:], kernel, stride, padding, dilation, ceil_mode)
    return Spec((*x.shape[:-rank], *counts), x.dtype)


def pick_from_planes(x: Value, positions: Value, rank: int) -> Value:
    """The elements of `x` at `positions`, which count through its last `rank` axes."""
    planes, index = (v.reshape((*v.shape[:-rank], math.prod(v.shape[-rank:]))) for v in (x, positions))
    return gather_p(planes, index, axis=planes.ndim - 1).reshape(positions.shape)


def _max_pool_tangent(dots: Sequence[Value], results: Sequence[Value], x: Value, kernel: Ints, **how: Any) -> list[Any]:
    return [pick_from_planes(dots[0], results[1], len(kernel)), None]


# Its results are the maxima and their positions.
max_pool_p = Primitive(
    "max_pool_p",
    shape=lambda x, **how: [_pooled(x, **how), Spec(_pooled(x, **how).shape, torch.int64)],
    lower=lambda x, kernel, stride, padding, dilation, ceil_mode: Call(
        getattr(aten, f"max_pool{len(kernel)}d_with_indices").default, x, kernel, stride, padding, dilation, ceil_mode
    ),
    tangent=_max_pool_tangent,
)


def _lower_average(
    *operands: Value, kernel: Ints, stride: Ints, padding: Ints, ceil_mode: bool, count_padding: bool, divisor: Any
) -> Call:
    packet = getattr(aten, f"avg_pool{len(kernel)}d{'_backward' if len(operands) == 2 else ''}")
    return Call(packet.default, *operands, kernel, stride, padding, ceil_mode, count_padding, divisor)


avg_pool_p: Primitive = Primitive(
    "avg_pool_p",
    shape=_pooled,
    lower=_lower_average,
    tangent=itself,
    transpose=jointly(lambda g, x, **how: avg_unpool_p(g, x.full(0), **how)),
)
# It spreads each element over its window. The second operand is a constant that gives the shape.
avg_unpool_p: Primitive = Primitive(
    "avg_unpool_p",
    shape=lambda x, like, **how: like.spec,
    lower=_lower_average,
    tangent=itself,
    transpose=jointly(lambda g, x, like, **how: avg_pool_p(g, **how), None),
)
