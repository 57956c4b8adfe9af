"""Operators that read or write at places that a tensor holds. An index out of range still raises."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import torch

from ms_compat._core.aten import aten, named
from ms_compat.prim import _primitives as p
from ms_compat.prim._lowering._table import Site, exact, floating
from ms_compat.prim._lowering.arithmetic import off_the_path
from ms_compat.prim._program import Spec
from ms_compat.prim._value import Call, Value, broadcast_shape


def _spread(index: Value, shape: Sequence[int], axis: int) -> Value:
    """A list of positions along `axis`, repeated along the other axes of `shape`."""
    column = index.to(torch.int64).reshape(p.with_length((1,) * len(shape), axis, index.size))
    return column.broadcast(p.with_length(shape, axis, index.size))


def _cropped(x: Value, shape: Sequence[int], spare: int | None = None) -> Value:
    for axis, length in enumerate(shape):
        x = x if axis == spare else x.slice(axis, 0, length)
    return x


def _put(x: Value, y: Value, index: Value, axis: int) -> Value | None:
    """Of several writes to one place the last stays, and as in `ms_compat.grad`, each gets its gradient."""
    if not x.dtype.is_floating_point:
        return None
    turns = _spread(x.constant(torch.arange(index.shape[axis])), index.shape, axis)
    nobody = turns.full(-1, x.shape)
    last = Value(Call(aten.scatter_reduce.two, nobody, axis, index, turns, "amax").emit(x.program, nobody.spec))
    stays = p.eq_p(p.gather_p(last, index, axis=axis), turns)
    lost = p.select_p(p.abs_p(y) < math.inf, y, 0)
    writes = p.select_p(stays, y, lost - p.stop_gradient_p(lost))
    return p.scatter_add_p(p.select_p(last < 0, x, 0), writes, index, axis=axis)


def _write(x: Value, y: Any, index: Value, axis: int, add: bool) -> Value | None:
    y = _cropped(y.to(x.dtype), index.shape) if isinstance(y, Value) else x.full(y, index.shape)
    return p.scatter_add_p(x, y, index, axis=axis) if add else _put(x, y, index, axis)


@exact("gather")
def _gather(site: Site, x: Value, dim: int, index: Value, sparse_grad: bool = False) -> Value | None:
    if not x.ndim == index.ndim > 0:
        return None
    return p.gather_p(_cropped(x, index.shape, dim % x.ndim), index.to(torch.int64), axis=dim % x.ndim)


@exact("scatter_add scatter.src scatter.value")
def _scatter(site: Site, x: Value, dim: int, index: Value, y: Any) -> Value | None:
    if not x.ndim == index.ndim > 0 or not index.size:
        return None
    return _write(x, y, index.to(torch.int64), dim % x.ndim, add=site.operator is aten.scatter_add.default)


@exact("index_select")
def _index_select(site: Site, x: Value, dim: int, index: Value) -> Value | None:
    return p.gather_p(x, _spread(index, x.shape, dim % x.ndim), axis=dim % x.ndim) if x.ndim else None


@exact("index_add index_copy")
def _index_write(site: Site, x: Value, dim: int, index: Value, y: Value, alpha: Any = 1) -> Value | None:
    if not x.ndim == y.ndim > 0:
        return None
    axis = dim % x.ndim
    return _write(x, y * alpha, _spread(index, x.shape, axis), axis, add=site.operator is aten.index_add.default)


@exact("embedding")
def _embedding(
    site: Site, table: Value, ids: Value, padding: int = -1, by_frequency: bool = False, sparse: bool = False
) -> Value | None:
    index = _spread(ids, table.shape, 0)
    rows = p.gather_p(table, index, axis=0)
    if by_frequency:
        return None
    return rows if padding < 0 else p.select_p(p.eq_p(index, padding), p.stop_gradient_p(rows), rows)


def _positions(site: Site, *args: Any, **options: Any) -> Value | None:
    """The second result of an operator that gives some elements and their positions."""
    given = off_the_path(site, [Spec(site.shape, site.dtype), Spec(site.shape, torch.int64)], *args, **options)
    return given[1] if given else None


@exact("sort topk kthvalue median.dim nanmedian.dim cummax cummin")
def _ranked(site: Site, x: Value, *args: Any, **options: Any) -> list[Value] | None:
    if not x.ndim or not x.size or (index := _positions(site, x, *args, **options)) is None:
        return None
    axis = named(site.operator, (x, *args), options).get("dim", -1) % x.ndim
    index = index if index.ndim == x.ndim else index.reshape(p.with_length(x.shape, axis, 1))
    return [p.gather_p(x, index, axis=axis), index]


@exact("adaptive_max_pool2d adaptive_max_pool3d")
def _adaptive_max_pool(site: Site, x: Value, size: Sequence[int]) -> list[Value] | None:
    index = _positions(site, x, size)
    return [p.pick_from_planes(x, index, len(size)), index] if index else None


@floating("upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d")
def _interpolated(site: Site, x: Value, size: Sequence[int], align_corners: bool, *scales: float | None) -> Value:
    """One axis at a time. The operator itself shows the weights, when it is given the rows of an identity."""
    for place, scale in zip_longest(range(len(size)), scales):
        axis, ones, unscaled = place + 2, (1,) * len(size), (None,) * len(size)
        length = x.shape[axis]
        rows = torch.eye(length, dtype=x.dtype).reshape(1, length, *p.with_length(ones, place, length))
        only = (*unscaled[:place], scale, *unscaled[place + 1 :])
        weights = site.operator(rows, p.with_length(ones, place, size[place]), align_corners, *only).reshape(length, -1)
        sources = weights.abs().topk(int(weights.count_nonzero(0).max()), 0).indices
        along = p.with_length((1,) * x.ndim, axis, size[place])
        terms = [
            p.gather_p(x, _spread(x.constant(index), x.shape, axis), axis=axis) * x.constant(shares.reshape(along))
            for index, shares in zip(sources, weights.gather(0, sources), strict=True)
        ]
        x = sum(terms[1:], terms[0])
    return x


class _Rows:
    """`x[indices]`, as a choice among the rows of a matrix."""

    def __init__(self, x: Value, indices: Sequence[Value | None]) -> None:
        given = {axis: index.to(torch.int64) for axis, index in enumerate(indices) if index is not None}
        others = [axis for axis in range(x.ndim) if axis not in given]
        self._x = x.permute([*given, *others])
        self._back = p.inverse([*given, *others])
        batch, rest = broadcast_shape([index.shape for index in given.values()]), self._x.shape[len(given) :]
        self.matrix = self._x.reshape((math.prod(self._x.shape[: len(given)]), math.prod(rest)))

        row = x.full(0, batch, torch.int64)
        for axis, index in given.items():
            length = x.shape[axis]
            index = p.select_p(index < 0, index + length, index)
            # A stray index must not reach another row. -1 stays negative through the later axes, and raises.
            row = p.select_p(index < 0, -1, p.select_p(index >= length, -1, row * length + index))
        self.index = _spread(row, self.matrix.shape, 0)

        # If the indexed axes are neighbours, those of the indices take their place. Otherwise they come first.
        first = min(given) if max(given) - min(given) < len(given) else 0
        axes = range(len(batch) + len(rest))
        self._shape = (*batch, *rest)
        self._order = [*axes[len(batch) : len(batch) + first], *axes[: len(batch)], *axes[len(batch) + first :]]

    def read(self) -> Value:
        return p.gather_p(self.matrix, self.index, axis=0).reshape(self._shape).permute(self._order)

    def write(self, y: Value, add: bool) -> Value | None:
        shape = [self._shape[axis] for axis in self._order]
        y = y.reshape(y.shape[max(y.ndim - len(shape), 0) :]).broadcast(shape).permute(p.inverse(self._order))
        matrix = _write(self.matrix, y.reshape(self.index.shape), self.index, 0, add)
        return matrix and matrix.reshape(self._x.shape).permute(self._back)


def _has_mask(indices: Sequence[Value | None]) -> bool:
    return any(index is not None and index.dtype in (torch.bool, torch.uint8) for index in indices)


exact("index.Tensor")(lambda _, x, indices: None if _has_mask(indices) else _Rows(x, indices).read())


@exact("index_put")
def _index_put(site: Site, x: Value, indices: Sequence[Any], y: Value, accumulate: bool = False) -> Value | None:
    if not _has_mask(indices):
        return _Rows(x, indices).write(y, accumulate)
    if len(indices) > 1 or y.size != 1:
        return None
    mask = indices[0].to(torch.bool).reshape(indices[0].shape + (1,) * (x.ndim - indices[0].ndim))
    value = y.to(x.dtype).reshape(())
    return p.select_p(mask, x + value if accumulate else value, x)
