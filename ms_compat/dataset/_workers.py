"""Worker processes, which are those of a `torch.utils.data.DataLoader`."""

from __future__ import annotations

import itertools
import multiprocessing
import os
import sys
import time
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import torch
from torch.utils.data import DataLoader

from ms_compat._core import device
from ms_compat.dataset import _transport, config

if TYPE_CHECKING:
    from ms_compat.dataset._base import Dataset

_CHUNK_SECONDS, _CHUNK_BYTES, _CHUNK_ROWS = 0.01, 1 << 22, 256


def available() -> bool:
    """Only a fork hands lambdas and closures to a worker, and a worker may not have workers."""
    return "fork" in multiprocessing.get_all_start_methods() and not multiprocessing.current_process().daemon


class _Job(torch.utils.data.Dataset[Any]):
    """What the DataLoader takes for a dataset. An "index" is a chunk of rows to carry out."""

    def __init__(self, work: Callable[[list[Any]], list[Any]]) -> None:
        self._work = weakref.WeakMethod(work)  # no cycle, so that dropping an iterator ends its workers at once

    def __getitem__(self, index: _transport.Parcel) -> tuple[_transport.Parcel, float]:
        start, work = time.perf_counter(), self._work()
        assert work is not None
        return _transport.pack(work(_transport.unpack(index))), time.perf_counter() - start


class _Chunks:
    """What the DataLoader takes for a sampler."""

    rows: Iterator[Any] = iter(())
    length = 1

    def __iter__(self) -> Iterator[_transport.Parcel]:
        while chunk := list(itertools.islice(self.rows, self.length)):
            yield _transport.pack(chunk)


def _unchanged(result: Any) -> Any:
    return result


def _enter_worker(worker_id: int) -> None:
    os.environ["MS_COMPAT_DEVICE"] = "cpu"  # CUDA does not survive a fork
    device.request(None, None)
    if "cv2" in sys.modules:
        sys.modules["cv2"].setNumThreads(0)


def _settings(value: Any, depth: int = 3) -> Any:
    """The plain values that a user's function or object can see, near enough to notice when the program sets one."""
    if isinstance(value, bool | int | float | str | None):
        return repr(value)
    if depth == 0:
        return id(value)
    if isinstance(value, list | tuple | dict):
        items = itertools.islice(value.values() if isinstance(value, dict) else value, 64)
        return len(value), [_settings(item, depth - 1) for item in items]
    value = getattr(value, "__self__", value)
    seen = list(getattr(value, "__dict__", {}).values())
    if code := getattr(value, "__code__", None):
        seen += [value.__globals__.get(name) for name in code.co_names]
        seen += [cell.cell_contents for cell in value.__closure__ or () if "empty" not in repr(cell)]
    return id(value), [_settings(item, depth - 1) for item in seen]


class Pool:
    """Workers that last from pass to pass, unless the program changes a setting of the code that they run."""

    wanted = False

    def __init__(self, work: Callable[[list[Any]], list[Any]], size: int, stages: Iterable[Dataset]) -> None:
        self._job, self._size = _Job(work), size
        self._user_code = [item for stage in stages for item in stage._user_code()]
        self._chunks = _Chunks()
        self._loader: DataLoader[Any] | None = None
        self._results: Iterator[Any] = iter(())
        self._forked_with: Any = None

    def close(self) -> None:
        self._loader, self._results, self._chunks.rows = None, iter(()), iter(())

    def map(self, rows: Iterator[Any]) -> Iterator[list[Any]]:
        """The results for `rows`, in order and in chunks."""
        if (settings := list(map(_settings, self._user_code))) != self._forked_with:
            self.close()
        self._forked_with, self._chunks.rows = settings, rows
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "This DataLoader will create|This process .* is multi-threaded")
            self._loader = self._loader if self._loader is not None else self._new_loader()
            self._results = iter(self._loader)
        for parcel, seconds in iter(lambda: next(self._results, None), None):
            chunk = _transport.unpack(parcel)
            growth = min(_CHUNK_SECONDS / seconds, _CHUNK_BYTES / _transport.size(parcel), 2)
            self._chunks.length = max(1, min(int(len(chunk) * growth), _CHUNK_ROWS))
            yield chunk

    def _new_loader(self) -> DataLoader[Any]:
        return DataLoader(
            self._job,
            batch_size=None,
            sampler=self._chunks,
            num_workers=self._size,
            collate_fn=_unchanged,
            worker_init_fn=_enter_worker,
            multiprocessing_context="fork",
            generator=torch.Generator(),  # leave the program's own random numbers alone
            prefetch_factor=2 if config.get_prefetch_size() > self._size else 1,
            persistent_workers=True,
        )
