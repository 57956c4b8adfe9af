"""Rows on their way between processes.

They are pickled here and not by a queue, whose thread would swallow an error and leave the reader waiting. Large arrays
travel beside the pickle as torch tensors, which is to say in shared memory.

New shared memory costs about as much as decoding the images that fill it. So a worker keeps a few slabs, and fills one
again once the program has let go of the array in it.
"""

from __future__ import annotations

import os
import pickle
import shutil
import sys
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.utils.data import get_worker_info

from ms_compat.dataset import config

Parcel = tuple[bytes, list[torch.Tensor]]
"""A pickle, and a slab for each of its large arrays."""

_LARGE = 1 << 18
_HEADER = 64
"""The bytes of a slab before its array. The first is 1 while another process has the slab."""
_MOST_KEPT = 6
_MOST_SHARED = 128
"""Each shared array holds a file descriptor, so a program that keeps more of them gets copies."""

_shared: weakref.WeakValueDictionary[int, np.ndarray] = weakref.WeakValueDictionary()
_kept: list[tuple[torch.Tensor, weakref.ref[np.ndarray]]] = []
"""This worker's slabs, each with the base of all that the worker itself may still read of it."""
_lent: dict[int, torch.Tensor] = {}
"""The slabs that this process will hand back, by the id of their bytes."""

if sys.platform != "win32":
    os.register_at_fork(before=_lent.clear)  # neither side can tell when the other is done with them


def _worth_sharing(size: int) -> bool:
    """Containers often have a small /dev/shm, and a process that overfills it is killed."""
    if size < _LARGE or not config.get_enable_shared_mem():
        return False
    return sys.platform != "linux" or shutil.disk_usage("/dev/shm").free > 16 * size


def _free_slab(size: int) -> tuple[torch.Tensor, np.ndarray]:
    """A slab that nothing reads, and its `size` bytes."""
    unused = (
        i for i, (slab, seen) in enumerate(_kept) if len(slab) == _HEADER + size and not slab[0] and seen() is None
    )
    place = next(unused, None)
    slab = torch.zeros(_HEADER + size, dtype=torch.uint8).share_memory_() if place is None else _kept.pop(place)[0]
    content = slab[_HEADER:].numpy()
    if get_worker_info() is not None:
        _kept[:] = [*_kept[1 - _MOST_KEPT :], (slab, weakref.ref(content))]
    return slab, content


def stack(items: Sequence[np.ndarray]) -> np.ndarray:
    """`np.stack`, which in a worker writes straight into shared memory."""
    shape, dtype, size = (len(items), *items[0].shape), items[0].dtype, len(items) * items[0].nbytes
    if get_worker_info() is not None and _worth_sharing(size):
        return np.stack(items, out=_free_slab(size)[1].view(dtype).reshape(shape))
    return np.stack(items, out=np.empty(shape, dtype))


def pack(value: Any) -> Parcel:
    beside: list[torch.Tensor] = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        raw = buffer.raw()
        owner = getattr(raw.obj, "base", None)
        holders = (slab for slab, seen in _kept if owner is not None and seen() is owner and not slab[0])
        if (slab := next(holders, None)) is None or len(slab) != _HEADER + raw.nbytes:
            if raw.readonly or len(beside) >= _MOST_SHARED // 8 or not _worth_sharing(raw.nbytes):
                return True
            slab, content = _free_slab(raw.nbytes)
            content[:] = np.frombuffer(raw, np.uint8)
        slab[0] = 1
        beside.append(slab)
        return False

    return pickle.dumps(value, 5, buffer_callback=stays_inside), beside


def unpack(parcel: Parcel) -> Any:
    buffers = []
    for slab in parcel[1]:
        content = slab[_HEADER:].numpy()
        _lent[id(content)] = slab
        weakref.finalize(content, _hand_back, id(content)).atexit = False
        if len(_shared) < _MOST_SHARED:
            _shared[id(content)] = content
        buffers.append(content if id(content) in _shared else content.copy())
    return pickle.loads(parcel[0], buffers=buffers)


def _hand_back(content: int) -> None:
    if (slab := _lent.pop(content, None)) is not None:
        slab.numpy()[0] = 0


def size(parcel: Parcel) -> int:
    return len(parcel[0]) + sum(t.nbytes for t in parcel[1])
