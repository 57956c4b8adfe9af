"""Primitives that move, pick or combine elements along axes. No axis is negative."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core.aten import aten
from ms_compat.prim._primitives._rules import itself, jointly, partials, separately, with_length
from ms_compat.prim._primitives.elementwise import eq_p
from ms_compat.prim._program import Spec
from ms_compat.prim._value import Call, Primitive, Value

__all__ = [
    "argmax_p",
    "broadcast_p",
    "concat_p",
    "gather_p",
    "inverse",
    "matmul_p",
    "reduce_max_p",
    "reduce_sum_p",
    "reshape_p",
    "scatter_add_p",
    "slice_assign_p",
    "slice_select_p",
    "split_p",
    "transpose_p",
    "with_length",
]


def _reshaped(name: str, x: Value, shape: tuple[int, ...]) -> Value | None:
    """The shortcut of `reshape_p` and of `broadcast_p`, two of which in a row are one."""
    if x.shape == shape:
        return x
    if x.number is not None:
        return x.full(x.number, shape)
    return (reshape_p if name == "reshape_p" else broadcast_p)(x.operand, shape=shape) if x.made_by(name) else None


reshape_p: Primitive = Primitive(
    "reshape_p",
    shape=lambda x, shape: Spec(shape, x.dtype),
    lower=lambda x, shape: Call(aten.reshape.default, x, shape),
    tangent=itself,
    transpose=jointly(lambda g, x, shape: g.reshape(x.shape)),
    shortcut=lambda x, shape: _reshaped("reshape_p", x, shape),
)


def _sum_back(g: Value, x: Value, shape: tuple[int, ...]) -> Value:
    padded = (1,) * (g.ndim - x.ndim) + x.shape
    return g.sum([axis for axis, length in enumerate(padded) if length != shape[axis]]).reshape(x.shape)


broadcast_p: Primitive = Primitive(
    "broadcast_p",
    shape=lambda x, shape: Spec(shape, x.dtype),
    lower=lambda x, shape: Call(aten.expand.default, x, shape),
    tangent=itself,
    transpose=jointly(_sum_back),
    shortcut=lambda x, shape: _reshaped("broadcast_p", x, shape),
)


def inverse(axes: Sequence[int]) -> list[int]:
    return sorted(range(len(axes)), key=axes.__getitem__)


def _transposed(x: Value, axes: tuple[int, ...]) -> Value | None:
    if axes == tuple(range(x.ndim)):
        return x
    earlier: Any = x.node.kwargs.get("axes")
    return x.operand.permute([earlier[axis] for axis in axes]) if x.made_by("transpose_p") else None


transpose_p = Primitive(
    "transpose_p",
    shape=lambda x, axes: Spec(tuple(x.shape[axis] for axis in axes), x.dtype),
    lower=lambda x, axes: Call(aten.permute.default, x, axes),
    tangent=itself,
    transpose=jointly(lambda g, x, axes: g.permute(inverse(axes))),
    shortcut=_transposed,
)

# The batch axes of the operands are equal.
matmul_p = Primitive(
    "matmul_p",
    shape=lambda x, y: Spec((*x.shape[:-1], y.shape[-1]), x.dtype),
    lower=lambda x, y: Call(aten.mm.default if x.ndim == 2 else aten.bmm.default, x, y),
    tangent=partials(lambda d, z, x, y: d @ y, lambda d, z, x, y: x @ d),
    transpose=separately(lambda g, x, y: g @ y.swap(), lambda g, x, y: x.swap() @ g),
)

split_p: Primitive = Primitive(
    "split_p",
    shape=lambda x, axis, sizes: [Spec(with_length(x.shape, axis, size), x.dtype) for size in sizes],
    lower=lambda x, axis, sizes: Call(aten.split_with_sizes.default, x, sizes, axis),
    tangent=itself,
    transpose=jointly(lambda gs, x, axis, sizes: concat_p(*gs, axis=axis)),
)
concat_p: Primitive = Primitive(
    "concat_p",
    shape=lambda *xs, axis: Spec(with_length(xs[0].shape, axis, sum(x.shape[axis] for x in xs)), xs[0].dtype),
    lower=lambda *xs, axis: Call(aten.cat.default, xs, axis),
    tangent=itself,
    transpose=lambda g, linear, *xs, axis: split_p(g, axis=axis, sizes=tuple(x.shape[axis] for x in xs)),
    shortcut=lambda *xs, axis: xs[0] if len(xs) == 1 else None,
)

slice_select_p: Primitive = Primitive(
    "slice_select_p",
    shape=lambda x, axis, start, stop, step: Spec(with_length(x.shape, axis, len(range(start, stop, step))), x.dtype),
    lower=lambda x, axis, start, stop, step: Call(aten.slice.Tensor, x, axis, start, stop, step),
    tangent=itself,
    transpose=jointly(lambda g, x, **where: slice_assign_p(x.full(0), g, **where)),
    shortcut=lambda x, axis, start, stop, step: x if len(range(start, stop, step)) == x.shape[axis] else None,
)
slice_assign_p: Primitive = Primitive(
    "slice_assign_p",
    shape=lambda x, y, **where: x.spec,
    lower=lambda x, y, axis, start, stop, step: Call(aten.slice_scatter.default, x, y, axis, start, stop, step),
    tangent=itself,
    transpose=jointly(
        lambda g, x, y, **where: slice_assign_p(g, y.full(0), **where),
        lambda g, x, y, **where: slice_select_p(g, **where),
    ),
    shortcut=lambda x, y, **where: y if x.shape == y.shape else None,
)

# `index` has the shape of what is picked or added. An entry that is negative or too large raises.
gather_p: Primitive = Primitive(
    "gather_p",
    shape=lambda x, index, axis: Spec(index.shape, x.dtype),
    lower=lambda x, index, axis: Call(aten.gather.default, x, axis, index),
    tangent=itself,
    transpose=jointly(lambda g, x, index, axis: scatter_add_p(x.full(0), g, index, axis=axis), None),
)
scatter_add_p: Primitive = Primitive(
    "scatter_add_p",
    shape=lambda x, y, index, axis: x.spec,
    lower=lambda x, y, index, axis: Call(aten.scatter_add.default, x, axis, index, y),
    tangent=itself,
    transpose=jointly(lambda g, x, y, index, axis: g, lambda g, x, y, index, axis: gather_p(g, index, axis=axis), None),
)


def _reduced(x: Value, axes: tuple[int, ...]) -> Spec:
    """The reduced axes stay, with length 1."""
    return Spec(tuple(1 if axis in axes else length for axis, length in enumerate(x.shape)), x.dtype)


def _if_nothing_to_reduce(x: Value, axes: tuple[int, ...]) -> Value | None:
    return x if all(x.shape[axis] == 1 for axis in axes) else None


def _mean_over_peaks(d: Value, z: Value, x: Value, axes: tuple[int, ...]) -> Value:
    peaks = eq_p(x, z).to(x.dtype)
    return (d * peaks).sum(axes) / peaks.sum(axes)


reduce_sum_p = Primitive(
    "reduce_sum_p",
    shape=_reduced,
    lower=lambda x, axes: Call(aten.sum.dim_IntList, x, axes, True, dtype=x.dtype),
    tangent=itself,
    transpose=jointly(lambda g, x, axes: g.broadcast(x.shape)),
    shortcut=_if_nothing_to_reduce,
)
reduce_max_p = Primitive(
    "reduce_max_p",
    shape=_reduced,
    lower=lambda x, axes: Call(aten.amax.default, x, axes, True),
    tangent=partials(_mean_over_peaks),
    shortcut=_if_nothing_to_reduce,
)
argmax_p = Primitive(
    "argmax_p",
    shape=lambda x, axis: Spec(with_length(x.shape, axis, 1), torch.int64),
    lower=lambda x, axis: Call(aten.argmax.default, x, axis, True),
)
