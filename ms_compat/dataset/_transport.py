"""Rows on their way between processes.

They are pickled here and not by a queue, whose thread would swallow an error and leave the reader waiting. Large arrays
travel beside the pickle as torch tensors, which is to say in shared memory.
"""

from __future__ import annotations

import pickle
import shutil
import sys
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.utils.data import default_collate, get_worker_info

from ms_compat.dataset import config

Parcel = tuple[bytes, list[torch.Tensor]]

_LARGE = 1 << 18
_MOST_SHARED = 128
"""Each shared array holds a file descriptor, so a program that keeps more of them gets copies."""

_shared: weakref.WeakValueDictionary[int, np.ndarray] = weakref.WeakValueDictionary()


def _worth_sharing(size: int) -> bool:
    """Containers often have a small /dev/shm, and a process that overfills it is killed."""
    if size < _LARGE or not config.get_enable_shared_mem():
        return False
    return sys.platform != "linux" or shutil.disk_usage("/dev/shm").free > 16 * size


def stack(items: Sequence[np.ndarray]) -> np.ndarray:
    """`np.stack`, which in a worker writes straight into shared memory."""
    if (
        get_worker_info() is not None
        and items[0].dtype.char in "bBhilqefd"
        and items[0].dtype.isnative
        and all(item.flags.writeable and min(item.strides) >= 0 for item in items)
        and _worth_sharing(len(items) * items[0].nbytes)
    ):
        return default_collate([torch.from_numpy(item) for item in items]).numpy()
    return np.stack(items, out=np.empty((len(items), *items[0].shape), items[0].dtype))


def pack(value: Any) -> Parcel:
    beside: list[torch.Tensor] = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        raw = buffer.raw()
        owner = getattr(raw.obj, "base", None)
        if isinstance(owner, torch.Tensor) and owner.is_shared() and owner.nbytes == raw.nbytes:
            beside.append(owner.view(-1).view(torch.uint8))
        elif not raw.readonly and len(beside) < _MOST_SHARED // 8 and _worth_sharing(raw.nbytes):
            beside.append(torch.frombuffer(raw, dtype=torch.uint8).clone().share_memory_())
        else:
            return True
        return False

    return pickle.dumps(value, 5, buffer_callback=stays_inside), beside


def unpack(parcel: Parcel) -> Any:
    buffers = [(t if len(_shared) < _MOST_SHARED else t.clone()).numpy() for t in parcel[1]]
    _shared.update({id(b): b for b in buffers if b.base.is_shared()})  # type: ignore[union-attr]
    return pickle.loads(parcel[0], buffers=buffers)


def size(parcel: Parcel) -> int:
    return len(parcel[0]) + sum(t.nbytes for t in parcel[1])
