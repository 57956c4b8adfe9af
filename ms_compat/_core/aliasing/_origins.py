"""The tensor that another was indexed from or stands for, which some writes reach although no memory is shared.

A write to `a[i][j]` must reach `a`, so each result holds its source. A loop such as `x = x[1:]` or `x = x[keep]` would
then hold every tensor that it ever made, and a write would visit them all.
"""

from __future__ import annotations

import contextlib
import itertools
import weakref
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch

from ms_compat._core.aliasing._links import shares_memory
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.state import state
from ms_compat._core.torch_internals import in_functorch_transform

LINKS = 16
"""A chain is shortened each time that it has grown by this many, which no one expression reaches."""

_ARGUMENT = object()
"""In place of an index: the origin is the caller's tensor, in a function of a graph that has no source."""

_ALL = slice(None)
_SLICING = (int, np.integer, slice, type(None), type(Ellipsis))

GetItem = Callable[[TensorBase, Any], TensorBase]


class _Link(NamedTuple):
    source: TensorBase | None
    """None if only the chain held it."""
    t: torch.Tensor
    key: Any


def note_origin(x: TensorBase, source: TensorBase, index: Any, getitem: GetItem) -> None:
    """`x` is `getitem(source, index)`."""
    links = 1 if source._origin is None else source._origin[2] + 1
    if links > LINKS:
        _shorten(source, getitem)
        links = 1
    x._origin = (source, index, links)


def stand_in(argument: TensorBase) -> TensorBase:
    """`argument` as passed by value. Only a write that changes the caller's tensor in a graph reaches it."""
    x = wrap(argument._t)
    x._origin, x._gradient_hooks = (argument, _ARGUMENT, 0), argument._gradient_hooks
    return x


def indexed(x: TensorBase) -> tuple[TensorBase, Any] | None:
    """The tensor and the index that gave `x`."""
    return None if x._origin is None or x._origin[1] is _ARGUMENT else x._origin[:2]


def line_of(x: TensorBase) -> Iterator[TensorBase]:
    """`x`, and each tensor that it was indexed from."""
    yield x
    while (origin := indexed(x)) is not None:
        yield (x := origin[0])


def argument(x: TensorBase) -> TensorBase | None:
    """The tensor that `x` is the `stand_in` of."""
    return x._origin[0] if x._origin is not None and x._origin[1] is _ARGUMENT else None


def last_sharer(x: TensorBase) -> TensorBase:
    """The last in the line of `x` that sees a write to its memory."""
    while (origin := indexed(x)) is not None and shares_memory(origin[0]._t, x._t):
        x = origin[0]
    return x


def is_copied_part(x: TensorBase) -> bool:
    """Whether a write to the memory of `x` would miss a tensor that `x[index] = value` must reach."""
    return indexed(last_sharer(x)) is not None


def gives_view(index: Any) -> bool:
    """Whether indexing with `index` gives a view. A mask or a list of positions gives a copy."""
    return all(isinstance(item, _SLICING) and not isinstance(item, bool) for item in _items(index))


def _shorten(x: TensorBase, getitem: GetItem) -> None:
    """Take out of the last links those tensors that only the chain holds, where no write would miss them."""
    if state.trace is not None or torch.compiler.is_compiling() or in_functorch_transform():
        return
    links: list[_Link] = []
    for link in _unlink(x):
        follows_unheld = bool(links) and links[-1].source is None
        if follows_unheld and (key := _joined(link.t, link.key, links[-1].key, getitem)) is not None:
            links[-1] = link._replace(key=key)
        else:
            links.append(link)
    # A write through a copy gives its source new memory. That is lost if no one holds the source, or an earlier one.
    unheld = itertools.takewhile(lambda i: links[i].source is None, reversed(range(len(links))))
    for link in links[: min((i for i in unheld if not gives_view(links[i].key)), default=None)]:
        source = wrap(link.t) if link.source is None else link.source
        x._origin = source, link.key, 0
        x = source


def _unlink(x: TensorBase) -> list[_Link]:
    """Undo the last links, the newest first, to see which of their sources live on."""
    found: list[tuple[weakref.ref[TensorBase], torch.Tensor, Any]] = []
    while len(found) < 2 * LINKS and (origin := indexed(x)) is not None:
        x._origin, x = None, origin[0]
        found.append((weakref.ref(x), x._t, origin[1]))
        del origin
    if x._origin is None:
        del x  # which stays otherwise, as the way to further tensors
    return [_Link(reference(), t, key) for reference, t, key in found]


def _joined(t: torch.Tensor, first: Any, second: Any, getitem: GetItem) -> Any:
    """One index for `t[first][second]`, if both are slices or both pick rows. Otherwise None."""
    with contextlib.suppress(IndexError, ValueError, RuntimeError):  # the source or an index was changed after its use
        if (outer := _slices(first, t.ndim)) and (inner := _slices(second, t.ndim)):
            return tuple(_as_slice(range(n)[a][b]) for n, a, b in zip(t.shape, outer, inner, strict=True))
        if t.ndim and _picks_rows(first) and _picks_rows(second):
            rows = wrap(torch.arange(len(t), device=t.device))
            return wrap(getitem(getitem(rows, _items(first)[0]), _items(second)[0])._t)
    return None


def _items(index: Any) -> tuple[Any, ...]:
    return index if isinstance(index, tuple) and index else (index,)


def _is_plain(item: Any) -> bool:
    """Whether this is an ellipsis, or a slice between Python's or NumPy's integers."""
    if isinstance(item, slice):
        return all(isinstance(bound, int | np.integer | None) for bound in (item.start, item.stop, item.step))
    return item is Ellipsis


def _slices(index: Any, rank: int) -> list[slice] | None:
    """A slice for each axis, if `index` is no more than that."""
    if not all(map(_is_plain, items := _items(index))):
        return None
    at = items.index(Ellipsis) if Ellipsis in items else len(items)
    before, after = items[:at], items[at + 1 :]
    return [*before, *[_ALL] * (rank - len(before) - len(after)), *after]


def _as_slice(run: range) -> slice:
    return slice(run.start, None if run.stop < 0 else run.stop, run.step) if run else slice(0)


def _picks_rows(index: Any) -> bool:
    rows, *rest = _items(index)
    is_list = isinstance(rows, list) and all(isinstance(item, int | np.integer) for item in rows)
    is_vector = is_list or getattr(rows, "ndim", 0) == 1
    return (is_vector or _is_plain(rows)) and all(_is_plain(item) and item in (..., _ALL) for item in rest)
