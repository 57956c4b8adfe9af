"""Storing the result of an in-place operator, or of `x += y`."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import torch

from ms_compat._core import changes, indices
from ms_compat._core.aliasing import _origins, _taped
from ms_compat._core.aliasing._graph_views import remake_views
from ms_compat._core.aliasing._writes import as_if_in_place, assign
from ms_compat._core.base import ParameterBase, TensorBase, unwrap_exact
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._core.state import state

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


def overwrite(input: TensorBase, result: TensorBase) -> Tensor:
    """Store `result` in `input`, and return that. It may lose precision, but not change its kind or its shape."""
    dtype, shape, new = unwrap_exact(input).dtype, unwrap_exact(input).shape, result._t
    if not torch.can_cast(new.dtype, dtype):
        found, held = from_torch_dtype(new.dtype), from_torch_dtype(dtype)
        raise TypeError(f"a result of type {found} does not fit in an 'input' of type {held}.")
    if new.shape != shape:
        raise ValueError(f"a result of shape {tuple(new.shape)} does not fit in an 'input' of shape {tuple(shape)}.")
    return write_through(input, new)


def write_through(input: TensorBase, new: torch.Tensor) -> Tensor:
    """Store `new` in `input`, and return that.

    Where views do not see the write, the tensor that `input` is a slice of, or stands for, is told.
    """
    target = input
    while True:
        is_in_place = assign(target, new)
        _share_in_graph(target)
        if is_in_place:
            break
        if _taped.is_plain(target._t):
            target = _origins.last_sharer(target)
        if (origin := _origins.indexed(target)) is not None and _origins.gives_view(origin[1]):
            source, index = origin
            target, new = source, indices.put(source._t.clone(), indices.parse(source._t, index), target._t)
        elif (argument := _origins.argument(target)) is not None and changes.augmented_assignment_writes:
            target, new = argument, target._t
        else:
            break
    return cast("Tensor", input)


def augment(x: TensorBase, value: torch.Tensor) -> None:
    """Finish `x += y` where that changes `x`. Its other names see the change, and its views do not."""
    if isinstance(x, ParameterBase):
        assign(x, value)
        _share_in_graph(x)
        return
    name: TensorBase | None = x
    while name is not None:
        as_if_in_place(name, value)
        _share_in_graph(name)
        name = _origins.argument(name)


def _share_in_graph(x: TensorBase) -> None:
    """Carry a write to `x` on to its source if it is a graph's view, and otherwise to its own views."""
    if state.graph is None or not (views := state.graph.views):
        return
    if (entry := views.get(id(x))) is None:
        remake_views(views, x)
    else:
        write_through(entry.source, entry.source_with(x._t))
