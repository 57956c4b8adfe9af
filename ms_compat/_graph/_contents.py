"""Noting what a tensor, an array or a nested container holds, telling whether it still does, and getting it back."""

from __future__ import annotations

import collections
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from ms_compat._core.base import ParameterBase, TensorBase, wrap

PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic, slice, range)
"""Values that count by equality."""

LISTS, _DICTS = (list, tuple), (dict, collections.OrderedDict)
CONTAINERS = LISTS + _DICTS
_CONTAINER_SET = frozenset(CONTAINERS)
_MAX_ARRAY_BYTES = 1 << 20
"""A larger array is not watched for writes, which would cost a pass over it in each run."""


def copied(value: Any) -> Any:
    """`value`, with lists and dicts of its own."""
    if type(value) is tuple and _CONTAINER_SET.isdisjoint(map(type, value)):
        return value
    if type(value) in LISTS:
        items = [copied(item) if type(item) in CONTAINERS else item for item in value]
        return items if type(value) is list else value if all(map(operator.is_, items, value)) else tuple(items)
    return type(value)((key, copied(item)) for key, item in value.items()) if type(value) in _DICTS else value


def contents_of(value: Any) -> Any:
    """What `value` holds now, if that can change."""
    if isinstance(value, TensorBase):
        return None if isinstance(value, ParameterBase) or value._is_placeholder else value._t
    if type(value) is np.ndarray:
        return value.copy() if value.nbytes <= _MAX_ARRAY_BYTES else None
    if type(value) not in CONTAINERS:
        return None
    items = _items(value)
    inner = {i: found for i, item in enumerate(items) if (found := contents_of(item)) is not None}
    return (items, inner) if inner or type(value) is not tuple else None


def _items(container: Any) -> tuple[Any, ...]:
    return (*container, *container.values()) if type(container) in _DICTS else tuple(container)


def is_same(value: Any, contents: Any, live: Any) -> bool:
    """Whether `live` is what `value` was when it had `contents`."""
    if live is value and (contents is None or isinstance(value, TensorBase)):
        return contents is None or _is_current(value, contents)
    if type(live) is not type(value):
        return False
    if type(value) in CONTAINERS:
        items, inner = contents if contents is not None else (value, dict[int, Any]())
        now = _items(live)
        if len(now) != len(items):
            return False
        places = inner if all(map(operator.is_, items, now)) else range(len(items))
        return not places or all(is_same(items[i], inner.get(i), now[i]) for i in places)
    if contents is None:
        return isinstance(value, PLAIN) and bool(live == value)
    if isinstance(value, TensorBase):
        return False
    return (live.shape, live.dtype) == (contents.shape, contents.dtype) and live.tobytes() == contents.tobytes()


def restored(value: Any, contents: Any) -> Any:
    """`value` as it was when it had `contents`."""
    if contents is None or (isinstance(value, TensorBase) and _is_current(value, contents)):
        return value
    if isinstance(value, TensorBase):
        x = wrap(contents)
        x._is_member = value._is_member
        return x
    if type(value) is np.ndarray:
        return contents.copy()
    items = [restored(item, contents[1].get(i)) for i, item in enumerate(contents[0])]
    half = len(items) // 2
    return type(value)(zip(items[:half], items[half:], strict=True) if type(value) in _DICTS else items)


def _is_current(x: TensorBase, old: torch.Tensor) -> bool:
    """A graph sees a write in place, and follows a tensor that torch moves or casts along with the weights."""
    return x._t is old or x._is_assigned or (x._t.device, x._t.dtype) != (old.device, old.dtype)


def parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, CONTAINERS):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts(item)
