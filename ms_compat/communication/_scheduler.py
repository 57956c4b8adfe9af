"""Processes that are started with msrun's variables: the workers, and a scheduler at which they meet."""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
import threading
import time
from datetime import timedelta
from typing import Any, NoReturn

import torch.distributed

dist: Any = torch.distributed

_BEAT_SECONDS, _SILENCE_SECONDS = 2, 60


def meet() -> tuple[Any, int, int]:
    """A store, this worker's rank, and the number of workers. The scheduler's process ends here, as in MindSpore."""
    role, names = os.environ["MS_ROLE"], ("MS_SCHED_HOST", "MS_SCHED_PORT", "MS_WORKER_NUM")
    if role not in ("MS_WORKER", "MS_SCHED") or int(os.environ.get("MS_SERVER_NUM") or 0):
        raise NotImplementedError(f"ms_compat does not support a parameter server, as with 'MS_ROLE' {role!r}.")
    if missing := [name for name in names if not os.environ.get(name)]:
        raise RuntimeError(f"For 'init', 'MS_ROLE' is set, and so {missing[0]!r} must be.")
    host, port, size = os.environ[names[0]], int(os.environ[names[1]]), int(os.environ[names[2]])
    patience = timedelta(seconds=int(os.environ.get("MS_TOPO_TIMEOUT") or 600))
    store = dist.TCPStore(host, port, is_master=role == "MS_SCHED", timeout=patience, wait_for_workers=False)
    if role == "MS_SCHED":
        _schedule(store, size, patience.total_seconds())
    node = os.environ.get("MS_NODE_ID", "")
    threading.Thread(target=_beat, args=(dist.TCPStore(host, port, timeout=patience),), daemon=True).start()
    atexit.register(_sign, store, "ended")
    return dist.PrefixStore("workers", store), int(node) if node.isdecimal() else store.add("ranks", 1) - 1, size


def _sign(store: Any, key: str) -> bool:
    with contextlib.suppress(RuntimeError):  # the scheduler has gone
        return bool(store.add(key, 1))
    return False


def _beat(store: Any) -> None:
    while _sign(store, "beats"):
        time.sleep(_BEAT_SECONDS)


def _schedule(store: Any, size: int, patience: float) -> NoReturn:
    """Keep the store until every worker has ended, or none is heard from."""
    beats, deadline = 0, time.monotonic() + patience
    while store.add("ended", 0) < size:
        if (count := store.add("beats", 0)) != beats:
            beats, deadline = count, time.monotonic() + _SILENCE_SECONDS
        elif time.monotonic() > deadline:
            sys.exit(f"ms_compat: {size - store.add('ended', 0)} of {size} workers have died, or never came.")
        time.sleep(0.2)
    sys.exit()
