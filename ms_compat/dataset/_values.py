"""What a column holds: a NumPy array, or a dict that passes through as it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ms_compat._core import arrays
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import summarize
from ms_compat.dataset import _transport

Values = tuple[Any, ...]

HIDDEN = "_meta-"
"""Iterators leave out a column whose name starts so."""


class Strings(np.ndarray):
    """A column of text or bytes, which no Tensor can hold. It is an array that also answers to `asnumpy`."""

    def asnumpy(self) -> np.ndarray:
        return self.view(np.ndarray)

    numpy = asnumpy

    def __repr__(self) -> str:
        return repr(self.asnumpy())


def column(value: Any, copy: bool = True) -> Any:
    """`value` as a column. What users' code gives or gets is copied, because that code may reuse its arrays."""
    if isinstance(value, dict):
        return {k: column(v) if isinstance(v, np.ndarray | dict) else v for k, v in value.items()} if copy else value
    if isinstance(value, TensorBase):
        value = arrays.to_numpy(value._t)
    array = np.asarray(value)
    if array.dtype.kind == "O":
        raise TypeError(f"a column holds numbers, strings or a dict, but got {summarize(value)}.")
    return array.copy() if copy else array


def stack(name: str, items: Sequence[Any]) -> Any:
    """One column of a batch."""
    first = items[0]
    if isinstance(first, dict):
        if any(not isinstance(item, dict) or item.keys() != first.keys() for item in items):
            raise ValueError(f"the dicts in column {name!r} must have the same keys to be batched.")
        return {key: stack(name, [column(item[key], copy=False) for item in items]) for key in first}
    text = first.dtype.kind in "SU"
    for item in items:
        if item.shape != first.shape:
            raise ValueError(
                f"the rows of column {name!r} must have one shape, but got {first.shape} and {item.shape}."
            )
        if item.dtype != first.dtype and not (text and item.dtype.kind == first.dtype.kind):
            raise TypeError(f"the rows of column {name!r} must have one type, but got {first.dtype} and {item.dtype}.")
    return np.array(items) if text or not first.ndim else _transport.stack(items)


def pad(name: str, items: Sequence[np.ndarray], shape: Sequence[int | None] | None, value: Any) -> np.ndarray:
    """One column of a batch, each row filled or cut to `shape`. A length of None is that of the longest row."""
    shape = [None] * items[0].ndim if shape is None else shape
    if any(item.ndim != len(shape) for item in items):
        raise ValueError(f"each row of column {name!r} must have {len(shape)} axes to be padded.")
    text = items[0].dtype.kind in "SU"
    if value is not None and text != isinstance(value, str | bytes):
        raise TypeError(f"column {name!r} of type {items[0].dtype} cannot be padded with {value!r}.")
    lengths = [max(item.shape[i] for item in items) if n is None else n for i, n in enumerate(shape)]
    dtype = np.result_type(*{item.dtype for item in items}, *([np.array(value).dtype] if text and value else []))
    batch = np.zeros((len(items), *lengths), dtype)
    if value is not None:
        batch[...] = np.array(value).astype(dtype)
    for i, item in enumerate(items):
        kept = tuple(slice(min(pair)) for pair in zip(item.shape, lengths, strict=True))
        batch[i, ...][kept] = item[kept]
    return batch


def to_array(value: Any) -> Any:
    """A column as an iterator gives it with `output_numpy`."""
    return np.require(value, requirements=("C", "W")) if isinstance(value, np.ndarray) else value


def to_tensor(value: Any) -> Any:
    """A column as an iterator gives it otherwise."""
    if isinstance(value, dict):
        return {key: to_tensor(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_tensor(item) for item in value] if isinstance(value, list) else tuple(map(to_tensor, value))
    if not isinstance(value, np.ndarray | np.generic | int | float | str | bytes | torch.Tensor):
        return value
    array = np.asarray(value)
    return array.view(Strings) if array.dtype.kind in "SU" else wrap(arrays.sent_ahead(array))
