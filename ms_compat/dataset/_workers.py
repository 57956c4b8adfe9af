"""Worker processes, which are those of a `torch.utils.data.DataLoader`."""

from __future__ import annotations

import gc
import itertools
import multiprocessing
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.utils.data import DataLoader

from ms_compat._core import device, torch_internals
from ms_compat.dataset import _transport, config

_CHUNK_SECONDS, _CHUNK_BYTES, _CHUNK_ROWS = 0.01, 1 << 22, 256
_KEPT_BYTES = 31 << 20


def available() -> bool:
    """Only a fork hands lambdas and closures to a worker, and a worker may not have workers."""
    return "fork" in multiprocessing.get_all_start_methods() and not multiprocessing.current_process().daemon


class _Job(torch.utils.data.Dataset[Any]):
    """What the DataLoader takes for a dataset. An "index" is a chunk of rows to carry out."""

    def __init__(self, work: Callable[[list[Any]], list[Any]]) -> None:
        self._work = work

    def __getitem__(self, index: _transport.Parcel) -> tuple[_transport.Parcel, float]:
        start = time.perf_counter()
        return _transport.pack(self._work(_transport.unpack(index))), time.perf_counter() - start


class _Chunks:
    """What the DataLoader takes for a sampler. It runs ahead, so it holds a `fault` back for earlier chunks."""

    rows: Iterator[Any] = iter(())
    length = 1
    fault: Exception | None = None

    def __iter__(self) -> Iterator[_transport.Parcel]:
        try:
            while chunk := list(itertools.islice(self.rows, self.length)):
                yield _transport.pack(chunk)
        except Exception as error:
            self.fault = error


def _unchanged(result: Any) -> Any:
    return result


def _enter_worker(worker_id: int) -> None:
    gc.freeze()  # a collection would copy the pages of all that was inherited
    bytes(_KEPT_BYTES)  # once it has freed a block this large, glibc keeps that much memory from batch to batch
    os.environ["MS_COMPAT_DEVICE"] = "cpu"  # CUDA does not survive a fork
    device.request(None, None)
    if "cv2" in sys.modules:
        sys.modules["cv2"].setNumThreads(0)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """A DataLoader's worker notices only between rows that the program was killed, and may then block on its queue."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Pool:
    """Workers that are forked for each pass or, if `lasting`, for the first."""

    wanted = False

    def __init__(self, work: Callable[[list[Any]], list[Any]], size: int, lasting: bool) -> None:
        self._job, self._size, self._lasting = _Job(work), size, lasting
        self._chunks, self._owner = _Chunks(), os.getpid()
        self._loader: DataLoader[Any] | None = None
        self._results: Iterator[Any] | None = None

    def close(self) -> None:
        if self._results is not None and os.getpid() == self._owner:
            torch_internals.end_workers(self._results)
        self._loader, self._results, self._chunks.rows = None, None, iter(())

    def map(self, rows: Iterator[Any]) -> Iterator[list[Any]]:
        """The results for `rows`, in order and in chunks."""
        if not self._lasting:
            self.close()
        self._chunks.rows = rows
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "This DataLoader will create|This process .* is multi-threaded")
            self._loader = self._loader if self._loader is not None else self._new_loader()
            self._results = results = iter(self._loader)
        for parcel, seconds in iter(lambda: next(results, None), None):
            chunk = _transport.unpack(parcel)
            growth = min(_CHUNK_SECONDS / seconds, _CHUNK_BYTES / _transport.size(parcel), 2)
            self._chunks.length = max(1, min(int(len(chunk) * growth), _CHUNK_ROWS))
            yield chunk
        if self._chunks.fault is not None:
            raise self._chunks.fault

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
            persistent_workers=self._lasting,
        )
