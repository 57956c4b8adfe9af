"""`x[index] = value`. MindSpore writes in place for some indices, and otherwise gives `x` new memory."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
import torch

from ms_compat._core import changes, indices, integer_tape, torch_internals
from ms_compat._core.aliasing import _origins, _taped
from ms_compat._core.aliasing._links import unlink, views_of
from ms_compat._core.aliasing._writes import assign, may_write_in_place, replace, storage
from ms_compat._core.base import ParameterBase, TensorBase, rebind, wrap
from ms_compat._core.indices import Parsed
from ms_compat._core.promotion import as_type
from ms_compat._core.state import state

LARGE = 1 << 15
"""A tensor with fewer elements is copied more quickly than a write to part of it is arranged."""


def apart_from(t: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    """`value`, in memory that a write to `t` leaves alone."""
    is_hidden = torch.compiler.is_compiling() or torch_internals.in_functorch_transform()
    is_shared = is_hidden or t.untyped_storage().data_ptr() == value.untyped_storage().data_ptr()
    return value.clone() if is_shared else value


def by_value(x: TensorBase) -> TensorBase:
    """Another name for the values of `x`, to write to in a graph."""
    new = wrap(x._t)
    if x._is_written_in_parts:
        new._is_written_in_parts = True
    return new


def set_item(x: TensorBase, index: Any, value: torch.Tensor) -> None:
    """Write `value`, which is `apart_from` it, to `x`. If `x` is `source[i]`, the write reaches `source` too."""
    while True:
        in_place = _set(x, index, value)
        if x._origin is None:
            return
        if in_place:
            x = _origins.last_sharer(x)
        if (origin := _origins.indexed(x)) is None:
            return
        source, index = origin
        x, value = source, apart_from(source._t, as_type(x._t, source._t.dtype, source._t.device))


def _set(x: TensorBase, index: Any, value: torch.Tensor) -> bool:
    """Write to `x` alone. Returns whether that was in place, so that views see it."""
    parsed = indices.parse(x._t, index)
    if isinstance(x, ParameterBase):
        if state.tape is not None:
            assign(x, indices.put(x._t.detach().clone(), parsed, value.detach()))
        elif _is_basic(index) or _lists_rows(index) or not changes.views_share_writes:
            indices.put(storage(x), parsed, value.detach())
        else:
            replace(x, indices.put(x._t.detach().clone(), parsed, value.detach()))
        return False
    if _is_basic(index) and may_write_in_place(x._t, value):
        indices.put(x._t, parsed, value)
        return True
    if _may_keep_memory(x._t, parsed, value):
        _write_part(x, parsed, value)
    else:
        _write_copy(x, parsed, value)
    return False


def _write_copy(x: TensorBase, index: Parsed, value: torch.Tensor) -> None:
    t = x._t
    if torch_internals.in_functorch_transform():
        t = t + value.new_zeros(())  # under vmap, a mapped value needs a mapped target
    if isinstance(value, integer_tape.TapedInteger):
        t = integer_tape.pair(integer_tape.untaped(t), integer_tape.differentiable(t) + 0 * value.twin.sum())
    new = indices.put(t.clone(), index, value)
    unlink(x)
    rebind(x, new)


def _may_keep_memory(t: torch.Tensor, index: Parsed, value: torch.Tensor) -> bool:
    if torch_internals.is_traced() or t.numel() < LARGE or (t.requires_grad and not torch.is_grad_enabled()):
        return False
    is_whole = len(_taped.span(t)) == t.numel() and not _taped.repeats_elements(t)
    return is_whole and _taped.is_plain(t, value) and not any(map(indices.is_mask, index[1]))


def _write_part(x: TensorBase, index: Parsed, value: torch.Tensor) -> None:
    """As `_write_copy`, but it is `x` that keeps the memory, if whatever else needs the old values is small."""
    if any(isinstance(item, torch.Tensor) for item in index[1]):
        indices.pick(x._t.detach(), index)  # a write would stop halfway at a position that is out of range
    if x._root is None and _are_small_and_apart(views := views_of(x), x._t.numel()):
        with torch.enable_grad():
            for view in views:
                unlink(view)
                rebind(view, view._t.clone())
    unlink(x)
    _taped.write([[x]], x, index, value)


def _are_small_and_apart(views: list[TensorBase], whole: int) -> bool:
    """Whether each of `views` can have a copy of its own, at less cost than their root, and with no write lost."""
    if 2 * sum(view._t.numel() for view in views) > whole or any(view._is_cut for view in views):
        return False
    spans = sorted((span.start, span.stop) for span in (_taped.span(view._t) for view in views))
    return not changes.views_share_writes.holds or all(a[1] <= b[0] for a, b in itertools.pairwise(spans))


def _is_basic(index: Any) -> bool:
    """Whether MindSpore writes through `index` in place. With any other it makes new memory, which views do not see."""
    if isinstance(index, tuple):
        return all(item is None or item is Ellipsis or _is_basic(item) for item in index)
    return isinstance(index, int | np.integer | slice | torch.SymInt) and not isinstance(index, bool)


def _lists_rows(index: Any) -> bool:
    """A Parameter is written in place through such an index too."""
    return isinstance(index, list | np.ndarray) or (isinstance(index, TensorBase) and not indices.is_mask(index._t))
