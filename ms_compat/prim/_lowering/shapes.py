"""Operators that move elements to places that the shapes alone decide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat.prim import _primitives as p
from ms_compat.prim._lowering._table import Site, exact
from ms_compat.prim._value import Value

exact("reshape squeeze unsqueeze")(lambda _, x, *where: x)
exact("expand")(lambda site, x, size, implicit=False: x.broadcast(site.shape))
exact("permute")(lambda _, x, dims: x.permute([dim % x.ndim for dim in dims]))
exact("transpose")(lambda _, x, first, second: x.swap(first, second) if x.ndim else x)
exact("t")(lambda _, x: x.swap() if x.ndim == 2 else x)


def _span(x: Value, dim: int = 0, start: Any = None, stop: Any = None, step: int = 1) -> dict[str, int]:
    start, stop, step = slice(start, stop, step).indices(x.shape[dim])
    return {"axis": dim % x.ndim, "start": start, "stop": max(start, stop), "step": step}


def _at(x: Value, dim: int, index: int) -> dict[str, int]:
    return _span(x, dim, index, index + 1 or None)


@exact("select_scatter")
def _select_scatter(site: Site, x: Value, y: Value, dim: int, index: int) -> Value:
    return p.slice_assign_p(x, y.to(x.dtype).reshape(p.with_length(x.shape, dim % x.ndim, 1)), **_at(x, dim, index))


@exact("slice_scatter")
def _slice_scatter(site: Site, x: Value, y: Value, *span: Any) -> Value:
    return p.slice_assign_p(x, y.to(x.dtype), **_span(x, *span))


exact("slice")(lambda _, x, *span: p.slice_select_p(x, **_span(x, *span)))
exact("select")(lambda _, x, dim, index: p.slice_select_p(x, **_at(x, dim, index)))
exact("slice_backward")(lambda site, g, size, *span: _slice_scatter(site, g.full(0, size), g, *span))
exact("select_backward")(lambda site, g, size, *at: _select_scatter(site, g.full(0, size), g, *at))


@exact("split_with_sizes unsafe_split_with_sizes")
def _split_with_sizes(site: Site, x: Value, sizes: Sequence[int], dim: int = 0) -> list[Value]:
    return p.split_p(x, axis=dim % x.ndim, sizes=tuple(sizes))


@exact("split unsafe_split")
def _split(site: Site, x: Value, size: int, dim: int = 0) -> list[Value]:
    length = x.shape[dim]
    return _split_with_sizes(site, x, [min(size, length - at) for at in range(0, length, size or 1)] or [0], dim)


exact("unbind")(lambda site, x, dim=0: _split(site, x, 1, dim))


@exact("cat")
def _cat(site: Site, xs: Sequence[Value], dim: int = 0) -> Value:
    parts = [x.to(site.dtype) for x in xs if x.ndim == len(site.shape)]  # torch skips an empty vector
    return p.concat_p(*parts, axis=dim % len(site.shape))


@exact("stack")
def _stack(site: Site, xs: Sequence[Value], dim: int = 0) -> Value:
    return _cat(site, [x.reshape(p.with_length(site.shape, dim % len(site.shape), 1)) for x in xs], dim)


@exact("repeat")
def _repeat(site: Site, x: Value, counts: Sequence[int]) -> Value:
    shape = (1,) * (len(counts) - x.ndim) + x.shape
    spaced = x.reshape([n for length in shape for n in (1, length)])
    return spaced.broadcast([n for pair in zip(counts, shape, strict=True) for n in pair])


@exact("constant_pad_nd")
def _pad(site: Site, x: Value, widths: Sequence[int], value: Any = 0) -> Value:
    for axis, before, after in zip(reversed(range(x.ndim)), widths[::2], widths[1::2], strict=False):
        x = p.slice_select_p(x, **_span(x, axis, max(-before, 0), x.shape[axis] - max(-after, 0)))
        canvas, start = x.full(value, p.with_length(x.shape, axis, site.shape[axis])), max(before, 0)
        x = p.slice_assign_p(canvas, x, axis=axis, start=start, stop=start + x.shape[axis], step=1)
    return x


@exact("tril triu")
def _triangle(site: Site, x: Value, diagonal: int = 0) -> Value:
    return p.select_p(x.constant(site.operator(torch.ones(x.shape[-2:], dtype=torch.bool), diagonal)), x, 0)


@exact("flip roll rot90 diagonal diag_embed unfold im2col pixel_shuffle pixel_unshuffle channel_shuffle")
@exact("reflection_pad1d reflection_pad2d reflection_pad3d replication_pad1d replication_pad2d replication_pad3d")
@exact("upsample_nearest1d upsample_nearest2d upsample_nearest3d")
@exact("_upsample_nearest_exact1d _upsample_nearest_exact2d _upsample_nearest_exact3d")
def _rearranged(site: Site, x: Value, *args: Any, **kwargs: Any) -> Value:
    """The operator itself shows where each element goes, and where it puts zeros, when it is given their numbers."""
    numbers = torch.arange(1, x.size + 1, dtype=torch.float64).reshape(x.shape)
    index = x.constant(site.operator(numbers, *args, **kwargs).long().flatten())
    return p.gather_p(p.concat_p(x.full(0, [1]), x.reshape([x.size]), axis=0), index, axis=0)
