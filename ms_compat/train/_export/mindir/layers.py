"""Translations of the operators behind layers, into those that MindSpore's own layers use."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F

from ms_compat._core.aten import aten
from ms_compat.train._export.errors import Refusal
from ms_compat.train._export.mindir.arranging import pad
from ms_compat.train._export.mindir.builder import Builder, Ref, fixed, translates
from ms_compat.train._export.mindir.elementwise import in_result_type

Ints = Sequence[int]

_FORMATS = {2: "NCHW", 3: "NCDHW"}


def _each(values: Ints, rank: int) -> tuple[int, ...]:
    return tuple(map(fixed, values)) * (rank // len(values))


# Products.


@translates(aten.mm, aten.bmm)
def _product(g: Builder, x: Ref, y: Ref, transpose_b: bool = False) -> Ref:
    flags = {"transpose_a": False, "transpose_b": transpose_b, "transpose_x1": False, "transpose_x2": transpose_b}
    return g.op("BatchMatMul" if g.operator is aten.bmm else "MatMul", x, y, **flags)


@translates(aten.addmm)
def _addmm(g: Builder, bias: Ref, x: Ref, y: Ref, beta: float = 1, alpha: float = 1) -> Ref:
    product = _product(g, x, y) if alpha == 1 else in_result_type("Mul", g, _product(g, x, y), alpha)
    return g.op("Add", product, bias if beta == 1 else in_result_type("Mul", g, bias, beta)) if beta else product


@translates(aten.linear.default)
def _linear(g: Builder, x: Ref, weight: Ref, bias: Ref | None = None) -> Ref:
    rows = x if x.ndim == 2 else g.reshape(x, (-1, x.shape[-1]))
    y = _product(g, rows, weight if weight.ndim == 2 else g.reshape(weight, (1, -1)), transpose_b=True)
    if bias is not None:
        y = _with_bias(g, y, bias, 2) if bias.shape == weight.shape[:-1] != () else g.op("Add", y, bias)
    return y if x.ndim == weight.ndim == 2 else g.reshape(y, g.result.shape)


def _with_bias(g: Builder, x: Ref, bias: Ref, rank: int) -> Ref:
    return g.op("BiasAdd", x, bias, format=_FORMATS[rank], data_format=_FORMATS[rank])


def _convolution_settings(
    shape: Sequence[Any], stride: Ints, padding: Ints, dilation: Ints, groups: int
) -> dict[str, Any]:
    pads = tuple(amount for amount in padding for _ in range(2))
    return {
        "kernel_size": tuple(shape[2:]),
        "out_channel": shape[0],
        "mode": 1,
        "format": _FORMATS[len(stride)],
        "pad_mode": "pad",
        "pad": pads,
        "pad_list": pads,
        "group": groups,
        "groups": groups,
        "stride": (1, 1, *stride),
        "dilation": (1, 1, *dilation),
    }


@translates(aten.convolution)
def _convolution(
    g: Builder,
    x: Ref,
    weight: Ref,
    bias: Ref | None,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    transposed: bool,
    output_padding: Ints,
    groups: int,
) -> Ref:
    shape, rank = tuple(g.result.shape), weight.ndim - 2
    stride, padding, dilation = (_each(values, rank) for values in (stride, padding, dilation))
    if rank == 1:
        x, weight = (g.reshape(t, (*t.shape[:2], 1, t.shape[2])) for t in (x, weight))
        shape, stride, padding, dilation = (*shape[:2], 1, shape[2]), (1, *stride), (0, *padding), (1, *dilation)
    settings = _convolution_settings(weight.shape, stride, padding, dilation, groups)
    if rank == 3:
        settings |= {"strides": settings["stride"], "dilations": settings["dilation"], "offset_x": 0}
        settings |= {"stride": stride, "dilation": dilation}
    if not transposed:
        y = g.op("Conv3D" if rank == 3 else "Conv2D", x, weight, **settings)
    elif rank == 3:
        settings |= {"in_channel": weight.shape[0], "out_channel": shape[1]}
        y = g.op("Conv3DTranspose", x, weight, output_padding=(0, 0, *_each(output_padding, 3)), **settings)
    else:
        y = g.op("Conv2DTranspose", x, weight, shape, **settings)
    y = y if bias is None else _with_bias(g, y, bias, len(stride))
    return g.reshape(y, g.result.shape) if rank == 1 else y


# Normalization.


def _or_filled(value: Ref | None, shape: Sequence[Any], fill: float, like: Ref) -> Any:
    return torch.full([fixed(length) for length in shape], fill, dtype=like.dtype) if value is None else value


@translates(aten._native_batch_norm_legit_no_training)
def _batch_norm(
    g: Builder, x: Ref, weight: Ref | None, bias: Ref | None, mean: Ref, variance: Ref, momentum: float, eps: float
) -> list[Ref]:
    scale, offset = _or_filled(weight, mean.shape, 1, mean), _or_filled(bias, mean.shape, 0, mean)
    images = x if x.ndim in (2, 4) else g.reshape(x, (*x.shape[:2], math.prod(x.shape[2:]), 1))
    settings = {
        "is_training": False,
        "epsilon": float(eps),
        "momentum": float(momentum),
        "format": "NCHW",
        "data_format": "NCHW",
    }
    y = g.item(g.op("BatchNorm", images, scale, offset, mean, variance, **settings), 0)
    return [y if images is x else g.reshape(y, x.shape)]


@translates(aten.native_layer_norm)
def _layer_norm(g: Builder, x: Ref, shape: Ints, weight: Ref | None, bias: Ref | None, eps: float) -> list[Ref]:
    axis, gamma, beta = x.ndim - len(shape), _or_filled(weight, shape, 1, x), _or_filled(bias, shape, 0, x)
    both = g.op("LayerNorm", x, gamma, beta, begin_norm_axis=axis, begin_params_axis=axis, epsilon=float(eps))
    return [g.item(both, 0)]


def _standardized(g: Builder, x: Ref, axes: Ints, eps: float, dtype: Any) -> Ref:
    centered = g.op("Sub", x, g.op("ReduceMean", x, axes, keep_dims=True))
    variance = g.op("ReduceMean", g.op("Square", centered), axes, keep_dims=True)
    return g.op("Mul", centered, g.op("Rsqrt", g.op("Add", variance, g.cast(eps, dtype))))


def _per_channel(g: Builder, y: Ref, like: Ref, weight: Ref | None, bias: Ref | None) -> list[Ref]:
    for operator, values in (("Mul", weight), ("Add", bias)):
        if values is not None:
            y = g.op(operator, y, g.reshape(g.cast(values, g.result[0].dtype), (-1, *[1] * (like.ndim - 2))))
    return [y]


@translates(aten.native_group_norm)
def _group_norm(
    g: Builder, x: Ref, weight: Ref | None, bias: Ref | None, n: Any, c: Any, area: Any, groups: int, eps: float
) -> list[Ref]:
    y = _standardized(g, g.reshape(x, (n, groups, c // groups * area)), [2], eps, x.dtype)
    return _per_channel(g, g.reshape(y, x.shape), x, weight, bias)


@translates(aten._native_batch_norm_legit.no_stats)
def _norm_by_the_batch(
    g: Builder, x: Ref, weight: Ref | None, bias: Ref | None, training: bool, momentum: float, eps: float
) -> list[Ref]:
    return _per_channel(g, _standardized(g, x, [0, *range(2, x.ndim)], eps, x.dtype), x, weight, bias)


@translates(aten._softmax, aten._log_softmax)
def _softmax(g: Builder, x: Ref, dim: int, half_to_float: bool) -> Ref:
    x = g.cast(x, g.result.dtype)
    return g.op("Softmax", x, axis=(dim,)) if g.operator is aten._softmax else g.op("LogSoftmax", x, axis=dim)


# Pooling and resizing.


def _pooled(
    g: Builder, operator: str, x: Ref, kernel: Ints, stride: Ints, padding: Ints, ceil: bool, fill: float
) -> Ref:
    """Pad so that every window is whole."""
    rank = len(kernel)
    ends = [amount for amount in padding[::-1] for _ in range(2)]
    result = g.result[0] if isinstance(g.result, tuple | list) else g.result
    for back in range(1, rank + 1) if ceil else ():
        covered = (fixed(result.shape[-back]) - 1) * stride[-back] + kernel[-back]
        ends[2 * back - 1] = max(covered - fixed(x.shape[-back]) - padding[-back], 0)
    y = pad(g, x if x.ndim == rank + 2 else g.reshape(x, (1, *x.shape)), ends, fill)
    settings: dict[str, Any] = {"kernel_size": (1, 1, *kernel), "strides": (1, 1, *stride), "pad_mode": "VALID"}
    if rank == 3:
        settings |= {"pad_list": (0,) * 6, "ceil_mode": 0} if operator == "MaxPool" else _AVERAGE_3D
    if (operator, rank) == ("AvgPool", 2):  # whose settings have no form that both 2.0 and 2.10 read
        channels = fixed(x.shape[-3])
        weight = torch.full((channels, 1, *kernel), 1 / math.prod(kernel), dtype=x.dtype)
        y = g.op("Conv2D", y, weight, **_convolution_settings(weight.shape, stride, (0, 0), (1, 1), channels))
    else:
        y = g.op(operator + "3D" * (rank == 3), y, format=_FORMATS[rank], data_format=_FORMATS[rank], **settings)
    return y if x.ndim == rank + 2 else g.reshape(y, result.shape)


_AVERAGE_3D = {
    "pad": (0,) * 6,
    "pad_list": (0,) * 6,
    "ceil_mode": False,
    "count_include_pad": True,
    "divisor_override": 0,
}


@translates(aten.max_pool2d_with_indices, aten.max_pool3d_with_indices)
def _max_pool(
    g: Builder,
    x: Ref,
    kernel_size: Ints,
    stride: Ints = (),
    padding: Ints = (0,),
    dilation: Ints = (1,),
    ceil_mode: bool = False,
) -> list[Ref]:
    if max(dilation) > 1:
        raise Refusal("MindSpore's pooling on a CPU has no dilation")
    rank = 2 if g.operator is aten.max_pool2d_with_indices else 3
    kernel, stride, padding = (_each(values, rank) for values in (kernel_size, stride or kernel_size, padding))
    return [_pooled(g, "MaxPool", x, kernel, stride, padding, ceil_mode, torch.finfo(g.result[0].dtype).min)]


@translates(aten.avg_pool2d, aten.avg_pool3d)
def _avg_pool(
    g: Builder,
    x: Ref,
    kernel_size: Ints,
    stride: Ints = (),
    padding: Ints = (0,),
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Ref:
    rank, pool = (2, F.avg_pool2d) if g.operator is aten.avg_pool2d else (3, F.avg_pool3d)
    kernel, stride, padding = (_each(values, rank) for values in (kernel_size, stride or kernel_size, padding))
    y = _pooled(g, "AvgPool", x, kernel, stride, padding, ceil_mode, 0)
    if divisor_override is not None:
        return in_result_type("Mul", g, y, math.prod(kernel) / divisor_override)
    if not ceil_mode and (count_include_pad or not any(padding)):
        return y
    ones = torch.ones(1, *map(fixed, x.shape[-rank:]), dtype=torch.float64)
    wanted, whole = (
        pool(ones, kernel, stride, padding, ceil_mode, count_include_pad, divisor)
        for divisor in (None, math.prod(kernel))
    )
    return g.op("Mul", y, (wanted / whole).to(g.result.dtype))


@translates(aten._adaptive_avg_pool2d)
def _adaptive_avg_pool(g: Builder, x: Ref, output_size: Ints) -> Ref:
    return g.op("AdaptiveAvgPool2D", x, output_size=_each(output_size, 2))


@translates(aten.upsample_nearest2d.vec, aten.upsample_bilinear2d.vec)
def _resize(g: Builder, x: Ref, output_size: Any, *rest: Any) -> Ref:
    *align_corners, factors = rest
    if factors is not None and any(factor % 1 for factor in factors):
        raise Refusal("MindSpore's resizing takes a size, or a whole factor")
    size = g.result.shape[2:]
    if not align_corners:
        return g.op("ResizeNearestNeighbor", x, size=_each(size, 2), align_corners=False, half_pixel_centers=False)
    return g.op("ResizeBilinearV2", x, size, align_corners=align_corners[0], half_pixel_centers=not align_corners[0])
