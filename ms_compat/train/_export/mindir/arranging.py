"""Translations of the operators that make, reshape, index and reduce tensors."""

from __future__ import annotations

import functools
import itertools
import math
import sys
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat._core.aten import aten
from ms_compat.train._export.errors import Refusal
from ms_compat.train._export.mindir.builder import (
    TRANSLATIONS,
    Builder,
    Length,
    Ref,
    fixed,
    is_same,
    translates,
    type_number,
)
from ms_compat.train._export.mindir.elementwise import in_result_type, where
from ms_compat.train._mindir.settings import to_number

# Making and copying.


@translates(aten.alias, aten.clone, aten.detach, aten.lift_fresh_copy, aten._to_copy)
def _copy(g: Builder, x: Ref, *_: Any, **where_and_how: Any) -> Ref:
    return g.cast(x, g.result.dtype)


@translates(aten.copy.default)
def _copy_from(g: Builder, target: Ref, source: Ref, non_blocking: bool = False) -> Ref:
    return g.broadcast(g.cast(source, g.result.dtype), g.result.shape)


@translates(aten.full, aten.full_like, aten.fill.Scalar)
def _full(g: Builder, like: Any, fill_value: Any, **where_and_how: Any) -> Ref:
    return g.broadcast(g.cast(fill_value, g.result.dtype), g.result.shape)


@translates(aten.empty, aten.empty_strided, aten.empty_permuted)
def _empty(g: Builder, *_: Any, **where_and_how: Any) -> Ref:
    return _full(g, None, 0)


@translates(aten.scalar_tensor)
def _scalar_tensor(g: Builder, value: Any, **where_and_how: Any) -> Ref:
    return g.cast(value, g.result.dtype)


@translates(aten.arange.start_step)
def _arange(g: Builder, start: Any, end: Any, step: Any = 1, **where_and_how: Any) -> Ref:
    ones = g.broadcast(g.cast(1, torch.int32), g.result.shape)
    counts = g.cast(g.op("CumSum", ones, 0, exclusive=True, reverse=False), g.result.dtype)
    return in_result_type("Add", g, in_result_type("Mul", g, counts, step), start)


# Shapes.


@translates(aten.view.default, aten._unsafe_view, aten.squeeze, aten.unsqueeze)
def _reshape(g: Builder, x: Ref, *_: Any) -> Ref:
    return x if str(x.shape) == str(tuple(g.result.shape)) else g.reshape(x, g.result.shape)


@translates(aten.permute)
def _permute(g: Builder, x: Ref, dims: Sequence[int]) -> Ref:
    return g.transpose(x, [axis % x.ndim for axis in dims])


@translates(aten.expand)
def _expand(g: Builder, x: Ref, *_: Any, implicit: bool = False) -> Ref:
    return g.broadcast(x, g.result.shape)


@translates(aten.repeat)
def _repeat(g: Builder, x: Ref, repeats: Sequence[Length]) -> Ref:
    return g.op("Tile", g.broadcast(x, (1,) * (len(repeats) - x.ndim) + x.shape), repeats)


@translates(aten.flip)
def _flip(g: Builder, x: Ref, dims: Sequence[int]) -> Ref:
    return g.op("ReverseV2", x, axis=tuple(axis % x.ndim for axis in dims)) if dims and x.ndim else x


@translates(aten.cat)
def _cat(g: Builder, tensors: Sequence[Ref], dim: int = 0) -> Ref:
    parts = [g.cast(x, g.result.dtype) for x in tensors if not any(is_same(n, 0) for n in x.shape)] or tensors[:1]
    return g.op("Concat", parts, axis=dim % g.result.ndim) if len(parts) > 1 else parts[0]


@translates(aten.constant_pad_nd)
def pad(g: Builder, x: Ref, amounts: Sequence[Length], value: float = 0) -> Ref:
    ends = [fixed(n) for n in amounts] + [0] * (2 * x.ndim - len(amounts))
    pairs, dtype = list(zip(ends[-2::-2], ends[::-2], strict=True)), x.dtype
    if min(ends, default=0) < 0:
        x = g.slice(x, {axis: (max(-low, 0), min(high, 0) or None, 1) for axis, (low, high) in enumerate(pairs)})
    if max(ends, default=0) <= 0:
        return x
    if value == 0:
        return g.op("Pad", x, paddings=tuple((max(low, 0), max(high, 0)) for low, high in pairs))
    added = torch.tensor([max(n, 0) for n in ends[: len(amounts)]])
    return g.op("PadV3", x, added, g.cast(value, dtype), mode="constant", paddings_contiguous=True)  # type: ignore[arg-type]


# Indexing.


@translates(aten.slice.Tensor)
def _slice(g: Builder, x: Ref, dim: int = 0, start: Any = None, end: Any = None, step: int = 1) -> Ref:
    if is_same(length := x.shape[dim], g.result.shape[dim]):
        return x
    span = slice(0 if start is None else start, None if is_same(end, sys.maxsize) else end, step)
    if all(isinstance(n, int | None) for n in (length, span.start, span.stop)):
        span = slice(*span.indices(length))
    return g.slice(x, {dim % x.ndim: (span.start, span.stop, step)})


@translates(aten.select.int)
def _select(g: Builder, x: Ref, dim: int, index: Length) -> Ref:
    stop = None if is_same(index, -1) else index + 1
    return g.reshape(g.slice(x, {dim % x.ndim: (index, stop, 1)}), g.result.shape)


@translates(aten.split_with_sizes)
def _split(g: Builder, x: Ref, split_sizes: Sequence[Any], dim: int = 0) -> list[Ref]:
    edges = [0, *itertools.accumulate(split_sizes)]
    return [g.slice(x, {dim % x.ndim: (start, stop, 1)}) for start, stop in itertools.pairwise(edges)]


@translates(aten.slice_scatter)
def _slice_scatter(
    g: Builder, x: Ref, src: Ref, dim: int = 0, start: Any = None, end: Any = None, step: int = 1
) -> Ref:
    length, axis = x.shape[dim], dim % x.ndim
    if is_same(length, src.shape[dim]):
        return src
    places = torch.arange(fixed(length))
    places[start:end:step] = torch.arange(fixed(src.shape[dim])) + fixed(length)
    return g.op("Gather", g.op("Concat", [x, src], axis=axis), places, axis, batch_dims=0)


@translates(aten.select_scatter)
def _select_scatter(g: Builder, x: Ref, src: Ref, dim: int, index: int) -> Ref:
    shape = [1 if axis == dim % x.ndim else length for axis, length in enumerate(x.shape)]
    return _slice_scatter(g, x, g.reshape(src, shape), dim, fixed(index), index + 1 or None)


@translates(aten.unfold)
def _windows(g: Builder, x: Ref, dimension: int, size: int, step: int) -> Ref:
    axis, places = dimension % x.ndim, torch.arange(fixed(x.shape[dimension])).unfold(0, size, step)
    order = [*range(axis + 1), *range(axis + 2, x.ndim + 1), axis + 1]
    return g.transpose(g.op("Gather", x, places.contiguous(), axis, batch_dims=0), order)


@translates(aten.embedding)
def _embedding(g: Builder, weight: Ref, indices: Ref, *for_the_gradient: Any, **also: Any) -> Ref:
    return g.op("Gather", weight, indices, 0, batch_dims=0)


@translates(aten.index_select)
def _index_select(g: Builder, x: Ref, dim: int, index: Ref) -> Ref:
    return g.op("Gather", x, g.reshape(index, [-1]) if not index.ndim else index, dim % x.ndim, batch_dims=0)


@translates(aten.gather)
def _gather(g: Builder, x: Ref, dim: int, index: Ref, sparse_grad: bool = False) -> Ref:
    axis = dim % x.ndim
    shorter = {
        other: (0, n, 1) for other, n in enumerate(index.shape) if other != axis and not is_same(n, x.shape[other])
    }
    return g.op("GatherD", g.slice(x, shorter) if shorter else x, axis, index)


def _from_the_start(g: Builder, index: Ref, length: Length) -> Ref:
    """MindSpore's kernels take no negative index."""
    if index.dtype in (torch.bool, torch.uint8):
        raise Refusal("a mask picks a number of items that depends on its values")
    wide = g.cast(index, torch.int64)
    is_negative = g.cast(g.op("Less", wide, g.cast(0, torch.int64)), torch.int64)
    return Ref(g.op("Add", wide, g.op("Mul", is_negative, g.cast(length, torch.int64))).name, torch.int64, index.shape)


def _coordinates(g: Builder, x: Ref, indices: Sequence[Ref | None]) -> tuple[list[int], Ref]:
    """The axes of `x`, the indexed ones first, and the indices stacked along a last axis."""
    given = {axis: _from_the_start(g, index, x.shape[axis]) for axis, index in enumerate(indices) if index is not None}
    shape = torch.broadcast_shapes(*(index.shape for index in given.values()))
    columns = [g.reshape(g.broadcast(index, shape), (*shape, 1)) for index in given.values()]
    stacked = g.op("Concat", columns, axis=len(shape)) if len(columns) > 1 else columns[0]
    order = [*given, *(axis for axis in range(x.ndim) if axis not in given)]
    return order, Ref(stacked.name, torch.int64, (*shape, len(given)))


def _as_torch_orders(order: list[int], coordinates: Ref) -> list[int]:
    """The axes of what GatherNd gives. If the indexed axes are adjacent, torch puts those of the indices there."""
    count, rank = fixed(coordinates.shape[-1]), coordinates.ndim - 1
    before = order[0] if order[count - 1] - order[0] == count - 1 else 0
    return [*range(rank, rank + before), *range(rank), *range(rank + before, rank + len(order) - count)]


@translates(aten.index.Tensor)
def _index(g: Builder, x: Ref, indices: Sequence[Ref | None]) -> Ref:
    given = [(axis, index) for axis, index in enumerate(indices) if index is not None]
    if len(given) == 1:
        ((axis, index),) = given
        return g.op("Gather", x, _from_the_start(g, index, x.shape[axis]), axis, batch_dims=0)
    order, coordinates = _coordinates(g, x, indices)
    return g.transpose(g.op("GatherNd", g.transpose(x, order), coordinates), _as_torch_orders(order, coordinates))


@translates(aten.index_put)
def _index_put(g: Builder, x: Ref, indices: Sequence[Ref | None], values: Ref, accumulate: bool = False) -> Ref:
    if len(indices) == 1 and indices[0] and indices[0].dtype is torch.bool and not values.ndim and not accumulate:
        mask = indices[0]
        return where(g, g.reshape(mask, mask.shape + (1,) * (x.ndim - mask.ndim)), values, x)
    order, coordinates = _coordinates(g, x, indices)
    count, theirs = fixed(coordinates.shape[-1]), _as_torch_orders(order, coordinates)
    rest = tuple(x.shape[axis] for axis in order[count:])
    shape = coordinates.shape[:-1] + rest
    values = g.transpose(g.broadcast(values, [shape[axis] for axis in theirs]), _inverse(theirs))
    rows = g.reshape(coordinates, (-1, count)), g.reshape(values, (-1, *rest))
    updated = g.op("TensorScatterAdd" if accumulate else "TensorScatterUpdate", g.transpose(x, order), *rows)
    return g.transpose(updated, _inverse(order))


def _inverse(order: Sequence[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


@translates(aten.scatter.src, aten.scatter.value, aten.scatter_add)
def _scatter(g: Builder, x: Ref, dim: int, index: Ref, src: Any) -> Ref:
    values = g.cast(src, g.result.dtype)
    if not values.ndim:
        values = g.broadcast(values, index.shape)
    elif str(values.shape) != str(index.shape):
        values = g.slice(values, {axis: (0, length, 1) for axis, length in enumerate(index.shape)})
    reduction = "add" if g.operator is aten.scatter_add else "none"
    settings = {"axis": dim % x.ndim, "reduction": reduction, "reduce": to_number("reduce", reduction)}
    return g.op("TensorScatterElements", x, index, values, **settings)


# Reductions.


def _reduced(operator: str, g: Builder, x: Ref, dim: Any = None, keepdim: bool = False, dtype: Any = None) -> Ref:
    listed = [dim] if isinstance(dim, int) else dim or range(x.ndim)
    if not x.ndim:
        return g.cast(x, g.result.dtype)
    return g.op(operator, g.cast(x, g.result.dtype), sorted(axis % x.ndim for axis in listed), keep_dims=keepdim)


for _operator, _sources in {
    "ReduceAny": [aten.any],
    "ReduceMax": [aten.amax, aten.max.default],
    "ReduceMean": [aten.mean],
    "ReduceMin": [aten.amin, aten.min.default],
    "ReduceProd": [aten.prod],
    "ReduceSum": [aten.sum],
}.items():
    TRANSLATIONS.update(dict.fromkeys(_sources, functools.partial(_reduced, _operator)))


@translates(aten.var.correction)
def _var(g: Builder, x: Ref, dim: Any = None, correction: float | None = None, keepdim: bool = False) -> Ref:
    squares = g.op("Square", g.op("Sub", x, _reduced("ReduceMean", g, x, dim, True)))
    count = functools.reduce(lambda total, axis: total * x.shape[axis], dim or range(x.ndim), 1)
    divisor = in_result_type("Sub", g, count, 1 if correction is None else correction)
    return g.op("RealDiv", _reduced("ReduceSum", g, Ref(squares.name, x.dtype, x.shape), dim, keepdim), divisor)


@translates(aten.linalg_vector_norm)
def _norm(g: Builder, x: Ref, ord: float = 2, dim: Any = None, keepdim: bool = False, dtype: Any = None) -> Ref:
    if ord == 0:
        raise Refusal("no operator of MindIR is written for the norm of order 0")
    terms = in_result_type("Square" if ord == 2 else "Abs", g, x)
    if ord not in (1, 2, math.inf, -math.inf):
        terms = in_result_type("Pow", g, terms, ord)
    operator = {math.inf: "ReduceMax", -math.inf: "ReduceMin"}.get(ord, "ReduceSum")
    total = _reduced(operator, g, Ref(terms.name, g.result.dtype, x.shape), dim, keepdim)
    if ord in (1, math.inf, -math.inf):
        return total
    return g.op("Sqrt", total) if ord == 2 else in_result_type("Pow", g, total, 1 / ord)


@translates(aten.max.dim, aten.min.dim)
def _extremum(g: Builder, x: Ref, dim: int, keepdim: bool = False) -> tuple[Ref, Ref]:
    values = g.op("ReduceMax" if g.operator is aten.max else "ReduceMin", x, [dim], keep_dims=keepdim)
    return values, _arg_extremum(g, x, dim)


@translates(aten.argmax, aten.argmin)
def _arg_extremum(g: Builder, x: Ref, dim: int | None = None, keepdim: bool = False) -> Ref:
    operator = "Argmax" if g.operator in (aten.max, aten.argmax) else "Argmin"
    x, axis = (g.reshape(x, [-1]), 0) if dim is None else (x, dim)
    indices = g.cast(g.op(operator, x, axis=axis, output_type=type_number(torch.int32)), torch.int64)
    return g.reshape(indices, tree.leaves(g.result, torch.Tensor)[0].shape)


@translates(aten.cumsum)
def _cumsum(g: Builder, x: Ref, dim: int, dtype: Any = None) -> Ref:
    return g.op("CumSum", g.cast(x, g.result.dtype), dim, exclusive=False, reverse=False)


@translates(aten.topk)
def _topk(g: Builder, x: Ref, k: Length, dim: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Ref, Ref]:
    order = [*(axis for axis in range(x.ndim) if axis != dim % x.ndim), dim % x.ndim]
    keys = g.transpose(x if largest else g.op("Neg", x), order)
    indices = g.cast(g.transpose(g.item(g.op("TopK", keys, k, sorted=True), 1), _inverse(order)), torch.int64)
    return g.op("GatherD", x, order[-1], indices), indices


@translates(aten.sort)
def _sort(g: Builder, x: Ref, dim: int = -1, descending: bool = False, stable: bool = False) -> tuple[Ref, Ref]:
    both = g.op("Sort", x, axis=dim, descending=descending)
    return g.item(both, 0), g.cast(g.item(both, 1), torch.int64)
