"""Tensors, arrays, lists and dicts are values: a change makes a new one. A Parameter or any other object is changed."""

from __future__ import annotations

import collections
import copy
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from ms_compat._core import aliasing, tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._graph import _numbers
from ms_compat._ops.elementwise import comparison
from ms_compat._ops.indexing import indexing

Path = tuple[Any, ...]
"""The indices that lead from a variable to a place inside it."""


def is_container(value: object) -> bool:
    return type(value) in (list, dict, collections.OrderedDict) or (
        isinstance(value, tree.Mutable) and not isinstance(value, tuple)
    )


def renamed(root: Any) -> Any:
    """For `x = renamed(x)` before a write to `x`. If that was a tensor's last name, the write need not copy it."""
    return aliasing.by_value(root) if _is_plain_tensor(root) else root


def set_item(root: Any, path: Path, value: Any, is_renamed: bool = False) -> Any:
    """`root` after `root[path] = value`."""
    index = path[-1]
    return updated(root, path[:-1], lambda parent: _with_item(parent, index, _spread(parent, index, value), is_renamed))


def augmented(root: Any, path: Path, name: str, value: Any, is_renamed: bool = False) -> Any:
    """`root` after `root[path] += value`, or that of another operator."""

    def compute(old: Any) -> Any:
        if name in _numbers.ARITHMETIC and isinstance(old, int | float):
            return _numbers.ARITHMETIC[name](old, value)
        return getattr(operator, f"i{name}")(_own(old), value)

    if not path:
        return compute(root)
    return updated(root, path[:-1], lambda parent: _with_item(parent, path[-1], compute(parent[path[-1]]), is_renamed))


def updated(root: Any, path: Path, change: Callable[[Any], Any]) -> Any:
    """`root`, with `change(old)` at `path`."""
    if not path:
        return change(root)
    old = root[path[0]]
    new = updated(old, path[1:], change)
    return root if new is old else _with_item(root, path[0], new)


def _own(value: Any) -> Any:
    return copy.copy(value) if is_container(value) or type(value) is np.ndarray else value


def _is_plain_tensor(value: Any) -> bool:
    return isinstance(value, TensorBase) and not isinstance(value, ParameterBase)


def _with_item(container: Any, index: Any, value: Any, is_renamed: bool = False) -> Any:
    if isinstance(value, _Choice):
        return value.write_to(container)
    if _is_plain_tensor(container):
        new = container if is_renamed else aliasing.by_value(container)
        indexing.setitem(new, index, value)
        return new if new._t is not container._t else container
    new = _own(container)
    new[index] = value
    return new


class _Choice:
    """`x[mask] = values` in a graph takes from `values` where the mask is true, and does not fill in their order."""

    def __init__(self, mask: torch.Tensor, values: torch.Tensor) -> None:
        self._mask, self._values = wrap(mask), wrap(values)

    def write_to(self, x: Any) -> Any:
        chosen = comparison.select(self._mask, self._values.astype(x.dtype), wrap(x._t))
        return _with_item(x, slice(None), chosen) if isinstance(x, ParameterBase) else chosen


def _spread(x: Any, index: Any, value: Any) -> Any:
    """The mask and the values line up with the first axes of `x`. What does not fit so has Python's meaning."""
    if not all(isinstance(part, TensorBase) for part in (x, index, value)) or index._t.dtype is not torch.bool:
        return value
    shape, mask, values = x._t.shape, index._t, value._t
    fits = values.ndim <= len(shape) and all(n in (1, length) for n, length in zip(values.shape, shape, strict=False))
    if not shape or not fits or mask.shape != shape[: mask.ndim]:
        return value
    return _Choice(*(t.reshape(t.shape + (1,) * (len(shape) - t.ndim)) for t in (mask, values)))
