"""What an index picks.

Indices mean what they do in NumPy. torch departs from that twice: it has no negative steps, and it does not count
an int as an array index when it decides where the indexed axes go.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from ms_compat._core import arrays, integer_tape
from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import summarize
from ms_compat._core.unsigned import WIDE_UNSIGNED

Parsed = tuple[list[tuple[int, slice]], tuple[Any, ...]]

WHOLE: Parsed = [], (...,)

_ALL = slice(None)
_BOUNDS = {int, type(None)}
_SAME_SIZE_SIGNED = dict(zip(WIDE_UNSIGNED, (torch.int16, torch.int32, torch.int64), strict=True))


def pick(t: torch.Tensor, index: Parsed) -> torch.Tensor:
    """`t[index]`."""
    reversals, items = index
    if t.dtype in _SAME_SIZE_SIGNED:
        return pick(_movable(t), index).view(t.dtype)
    for axis, positions in reversals:
        t = t[(_ALL,) * axis + (positions,)].flip(axis)
    return t[items]


def put(t: torch.Tensor, index: Parsed, value: torch.Tensor) -> torch.Tensor:
    """`t[index] = value`, in place. Returns `t`."""
    reversals, items = index
    window = _movable(t)
    for axis, positions in reversals:
        window = window[(_ALL,) * axis + (positions,)]
    axes = [axis for axis, _ in reversals]
    target = window.flip(axes) if axes else window
    if target.is_cuda and _fills_a_mask(target, items, value):  # torch would wait to count the mask's entries
        mask = items[0][(...,) + (None,) * (target.ndim - items[0].ndim)]
        target.copy_(torch.where(mask, _movable(value), target))
    else:
        target[items] = _movable(value)
    if axes:
        window.copy_(target.flip(axes))
    return t


def _fills_a_mask(t: torch.Tensor, items: tuple[Any, ...], value: torch.Tensor) -> bool:
    is_plain = type(t) is type(value) is torch.Tensor and t.dtype is value.dtype
    return is_plain and len(items) == 1 and is_mask(items[0]) and value.ndim == 0


def _movable(t: torch.Tensor) -> torch.Tensor:
    """A view of `t` in a type that every indexing kernel takes."""
    return t.view(_SAME_SIZE_SIGNED[t.dtype]) if t.dtype in _SAME_SIZE_SIGNED else t


def parse(t: torch.Tensor, index: Any) -> Parsed:
    """Split `index` into the axes to narrow and reverse first, and an index that torch then reads as NumPy would."""
    if type(index) is int:
        return [], (index,)
    if len(given := index if type(index) is tuple else (index,)) <= t.ndim and all(map(_is_simple, given)):
        return [], given
    if isinstance(index, list) and not all(isinstance(item, int | np.integer | np.bool_) for item in index):
        index = tuple(index)  # as in old NumPy, a list that holds more than numbers is a tuple
    items = [_item(item, t.device) for item in (index if isinstance(index, tuple) else (index,))]
    if sum(item is Ellipsis for item in items) > 1:
        raise IndexError("an index may hold only one '...'.")
    spare_axes = t.ndim - sum(map(_axes_taken, items))
    if spare_axes < 0:
        raise IndexError(f"the index {summarize(index)} is too long for shape {tuple(t.shape)}.")

    has_array = any(isinstance(item, torch.Tensor) and item.ndim for item in items)
    reversals, axis = [], 0
    for position, item in enumerate(items):
        if isinstance(item, slice) and item.step is not None and item.step < 0:
            chosen = range(t.shape[axis])[item][::-1]
            reversals.append((axis, slice(chosen.start, chosen.stop, chosen.step) if chosen else slice(0)))
            items[position] = _ALL
        elif is_mask(item):
            if item.shape != t.shape[axis : axis + item.ndim]:
                raise ValueError(f"a mask of shape {tuple(item.shape)} does not fit axis {axis} of {tuple(t.shape)}.")
        elif has_array and (type(item) is int or (isinstance(item, torch.Tensor) and item.ndim == 0)):
            items[position] = torch.full((1,), item, device=t.device) if isinstance(item, int) else item.reshape(1)
        axis += spare_axes if item is Ellipsis else _axes_taken(item)
    return reversals, tuple(items)


def is_basic(index: Any) -> bool:
    """Whether `index` is an int, a forward slice between ints, or a tuple of those, None and at most one ellipsis."""
    has_ellipsis = False
    for item in index if type(index) is tuple else (index,):
        kind = type(item)
        if kind is slice:
            if type(item.start) not in _BOUNDS or type(item.stop) not in _BOUNDS:
                return False
            if (step := item.step) is not None and (type(step) is not int or step < 1):
                return False
        elif item is Ellipsis and not has_ellipsis:
            has_ellipsis = True
        elif kind is not int and item is not None:
            return False
    return index is not None and index is not Ellipsis


def _is_simple(item: Any) -> bool:
    """An int, or a slice between ints. torch takes an index of these as it is."""
    if type(item) is slice:
        return item.step is None and type(item.start) in _BOUNDS and type(item.stop) in _BOUNDS
    return type(item) is int


def _item(item: Any, device: torch.device) -> Any:
    if item is None or item is Ellipsis or isinstance(item, int | torch.SymInt):
        return item
    if isinstance(item, np.integer):
        return int(item)
    if isinstance(item, slice):
        return slice(*(int(n) if isinstance(n, TensorBase) else n for n in (item.start, item.stop, item.step)))  # type: ignore[call-overload]
    if isinstance(item, TensorBase | list | tuple | np.ndarray):
        array = integer_tape.untaped(item._t) if isinstance(item, TensorBase) else arrays.from_data(item).to(device)
        if array.dtype is torch.bool:
            return array
        if not is_inexact(array.dtype) or array.numel() == 0:
            return array.long()
    raise IndexError(f"an index holds ints, slices, None, '...', and integer or Bool tensors, not {summarize(item)}.")


def is_mask(item: Any) -> bool:
    return isinstance(item, torch.Tensor) and item.dtype is torch.bool


def _axes_taken(item: Any) -> int:
    if item is None or item is Ellipsis or isinstance(item, bool):
        return 0
    return item.ndim if is_mask(item) else 1
