"""Conversion between torch tensors, NumPy arrays and Python data."""

import functools
import threading
from typing import Any

import numpy as np
import torch

from ms_compat._core import device, dtypes, late, torch_internals
from ms_compat._core.base import TensorBase
from ms_compat._core.errors import summarize

_STAGED, _MOST_PINNED = 64 << 10, 256 << 20
"""A GPU takes few bytes without a wait, and more only from pinned memory, which torch never gives back."""


def to_numpy(t: torch.Tensor) -> np.ndarray:
    """An array off the tape. It shares memory with `t` if that is on the CPU."""
    if t.is_meta:
        raise RuntimeError("A tensor on the meta device has a shape and a type, and no values.")
    t = late.fetch(t)
    if t.dtype is torch.bfloat16:
        return t.detach().view(torch.int16).numpy(force=True).view(dtypes.numpy_dtype(dtypes.bfloat16))
    return t.numpy(force=True)


def from_numpy(array: np.ndarray, copy: bool) -> torch.Tensor:
    """A tensor on the current device. It shares memory with `array` only if it may, and can."""
    place = device.current()
    if place.type != "cuda" or torch_internals.is_traced():
        return on_host(array, copy).to(place)
    t = on_host(array, copy=array.nbytes <= _STAGED)
    if t.nbytes > _MOST_PINNED:
        return t.to(place)
    if t.nbytes > _STAGED:
        t = torch.empty(t.shape, dtype=t.dtype, device="cpu", pin_memory=True).copy_(t)
    return t.to(place, non_blocking=True)


def sent_ahead(array: np.ndarray) -> torch.Tensor:
    """`from_numpy` for a batch. A GPU copies it beside the work that is queued, and only later work waits for it."""
    place = device.current()
    if place.type != "cuda" or array.nbytes <= _STAGED or torch_internals.is_traced():
        return from_numpy(array, copy=False)
    computing, copying = torch.accelerator.current_stream(place), _copying_stream(place, threading.get_ident())
    with copying:
        t = from_numpy(array, copy=False)
    computing.wait_stream(copying)
    t.record_stream(computing)  # or its memory could go to the next batch while a step still reads it
    return t


@functools.cache
def _copying_stream(place: torch.device, thread: int) -> torch.Stream:
    """One for each thread, because a Stream remembers which one it replaced."""
    return torch.Stream(place)


def on_host(array: np.ndarray, copy: bool) -> torch.Tensor:
    dtype = dtypes.from_numpy_dtype(array.dtype)
    if copy or not (array.flags.c_contiguous and array.flags.writeable and array.dtype.isnative):
        array = array.astype(dtypes.numpy_dtype(dtype), order="C")
    if dtype is dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array.view(dtypes.numpy_dtype(dtype)))


def from_data(data: Any, dtype: torch.dtype | None = None) -> torch.Tensor:
    """A new tensor from an array, a number, or nested lists of numbers, arrays and Tensors.

    An array keeps its type. Python data is int64 or float32, unless it holds arrays of a narrower kind.
    """
    if isinstance(data, np.ndarray | np.generic):
        t = from_numpy(np.asarray(data), copy=True)
    elif isinstance(data, bool | int | float | complex | list | tuple):
        t = _stack(data) if _holds_tensors(data) else from_numpy(_regular_array(data), copy=False)
        dtype = dtype or {torch.float64: torch.float32, torch.int32: torch.int64}.get(t.dtype)
    else:
        raise TypeError(f"a Tensor is made from a number, a list, an array or a Tensor, but got {summarize(data)}.")
    return t if dtype is None else t.to(dtype)


def _holds_tensors(data: Any) -> bool:
    if not isinstance(data, list | tuple):
        return isinstance(data, TensorBase)
    return not set(map(type, data)) <= {float, int, bool} and any(map(_holds_tensors, data))


def _stack(data: Any) -> torch.Tensor:
    """Stay on the device and on the tape."""
    if isinstance(data, TensorBase):
        return data._t
    items = [_stack(item) if _holds_tensors(item) else from_numpy(_regular_array(item), copy=True) for item in data]
    if len({item.shape for item in items}) > 1:
        raise TypeError(f"the items of a list must have one shape, but got {summarize(data)}.")
    return torch.stack(items)


def _regular_array(data: Any) -> np.ndarray:
    try:
        return np.array(data)
    except ValueError:
        raise TypeError(f"the items of a list must have one shape, but got {summarize(data)}.") from None
