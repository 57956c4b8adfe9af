"""`x[index]` and `x[index] = value`.

Indices mean what they do in NumPy. torch departs from that twice: it has no negative steps, and it does not count
an int as an array index when it decides where the indexed axes go.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from ms_compat._core import aliasing, arrays, changes, integer_tape
from ms_compat._core.aliasing import wrap_copy, wrap_same
from ms_compat._core.base import ParameterBase, TensorBase, rebind, wrap_view
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import op, summarize
from ms_compat._core.promotion import as_type, operand
from ms_compat._core.state import state
from ms_compat._core.torch_internals import in_functorch_transform
from ms_compat._core.unsigned import WIDE_UNSIGNED
from ms_compat._ops.indexing import _origins
from ms_compat._ops.indexing.gathering import gather

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

_ALL = slice(None)
_SAME_SIZE_SIGNED = dict(zip(WIDE_UNSIGNED, (torch.int16, torch.int32, torch.int64), strict=True))


@op
def getitem(x: TensorBase, index: Any) -> Tensor:
    if index is Ellipsis and (whole := wrap_same(x._t, x)) is x:
        return whole
    if isinstance(index, TensorBase) and index._t.dtype in (torch.int32, torch.int64) and x._t.ndim:
        result = gather(x, index, 0)  # which knows what each release does past the end
    else:
        t = x._t
        reversals, items = _parse(t, index)
        source = _movable(t)
        for axis, positions in reversals:
            source = source[(_ALL,) * axis + (positions,)].flip(axis)
        picked = source[items]
        wrapper = wrap_copy if isinstance(index, tuple) and any(map(_is_scalar_tensor, index)) else wrap_view
        result = wrapper(picked if picked.dtype is t.dtype else picked.view(t.dtype), x)
    if index is not None:
        links = 1 if x._indexed_from is None else x._indexed_from[2] + 1
        if links > _origins.LINKS:
            _origins.shorten(x, getitem)
            links = 1
        result._indexed_from = (x, index, links)
    return result


@op
def setitem(x: TensorBase, index: Any, value: Any) -> None:
    """Write to `x`. If `x` is `source[i]`, the write reaches `source` too."""
    while True:
        in_place = _set(x, index, value)
        while in_place and x._indexed_from is not None and _overlap(x._t, x._indexed_from[0]._t):
            x = x._indexed_from[0]  # which has seen the write, though its own source may not have
        if x._indexed_from is None:
            return
        (x, index, _), value = x._indexed_from, x


def _set(x: TensorBase, index: Any, value: Any) -> bool:
    """Write to `x` alone. Returns whether that was in place, so that views see it."""
    t = x._t
    new = _as_value(value, t)
    if isinstance(x, ParameterBase):
        if state.tape is not None:
            aliasing.assign(x, _write(t.detach().clone(), index, new.detach()))
        elif _is_basic(index) or _lists_rows(index) or not changes.views_share_writes:
            _write(aliasing.storage(x), index, new.detach().clone())
        else:
            aliasing.replace(x, _write(t.detach().clone(), index, new.detach()))
        return False
    in_place = _is_basic(index) and aliasing.may_write_in_place(t, new)
    if in_place:
        _write(t, index, new.clone() if _overlap(t, new) else new)
    else:
        if in_functorch_transform():
            t = t + new.new_zeros(())  # under vmap, a mapped value needs a mapped target
        if isinstance(new, integer_tape.TapedInteger):
            t = integer_tape.pair(integer_tape.untaped(t), integer_tape.differentiable(t) + 0 * new.twin.sum())
        rebind(x, _write(t.clone(), index, new))
    return in_place


def _is_basic(index: Any) -> bool:
    """Whether MindSpore writes through `index` in place. With any other it makes new memory, which views do not see."""
    if isinstance(index, tuple):
        return all(item is None or item is Ellipsis or _is_basic(item) for item in index)
    return isinstance(index, int | np.integer | slice | torch.SymInt) and not isinstance(index, bool)


def _lists_rows(index: Any) -> bool:
    """A Parameter is written in place through such an index too."""
    return isinstance(index, list | np.ndarray) or (isinstance(index, TensorBase) and not _is_mask(index._t))


def _is_scalar_tensor(item: Any) -> bool:
    return isinstance(item, TensorBase) and item._t.ndim == 0


def _write(t: torch.Tensor, index: Any, value: torch.Tensor) -> torch.Tensor:
    reversals, items = _parse(t, index)
    window = _movable(t)
    for axis, positions in reversals:
        window = window[(_ALL,) * axis + (positions,)]
    axes = [axis for axis, _ in reversals]
    target = window.flip(axes) if axes else window
    target[items] = _movable(value)
    if axes:
        window.copy_(target.flip(axes))
    return t


def _movable(t: torch.Tensor) -> torch.Tensor:
    """A view of `t` in a type that every indexing kernel takes."""
    return t.view(_SAME_SIZE_SIGNED[t.dtype]) if t.dtype in _SAME_SIZE_SIGNED else t


def _overlap(a: torch.Tensor, b: torch.Tensor) -> bool:
    return torch.compiler.is_compiling() or a.untyped_storage().data_ptr() == b.untyped_storage().data_ptr()


def _as_value(value: Any, like: torch.Tensor) -> torch.Tensor:
    if isinstance(value, list | tuple | np.ndarray):
        return arrays.from_data(value, like.dtype).to(like.device)
    return as_type(operand(value), like.dtype, like.device)


def _parse(t: torch.Tensor, index: Any) -> tuple[list[tuple[int, slice]], tuple[Any, ...]]:
    """Split `index` into the axes to narrow and reverse first, and an index that torch then reads as NumPy would."""
    if type(index) is int:
        return [], (index,)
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
        elif _is_mask(item):
            if item.shape != t.shape[axis : axis + item.ndim]:
                raise ValueError(f"a mask of shape {tuple(item.shape)} does not fit axis {axis} of {tuple(t.shape)}.")
        elif has_array and (type(item) is int or (isinstance(item, torch.Tensor) and item.ndim == 0)):
            items[position] = torch.as_tensor(item, device=t.device).reshape(1)
        axis += spare_axes if item is Ellipsis else _axes_taken(item)
    return reversals, tuple(items)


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


def _is_mask(item: Any) -> bool:
    return isinstance(item, torch.Tensor) and item.dtype is torch.bool


def _axes_taken(item: Any) -> int:
    if item is None or item is Ellipsis or isinstance(item, bool):
        return 0
    return item.ndim if _is_mask(item) else 1
