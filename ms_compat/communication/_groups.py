"""Making groups of processes and asking about them, in torch's style."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import torch.distributed as dist

from ms_compat import log
from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat.communication import management
from ms_compat.communication._arguments import GroupName, member, members

__all__ = [
    "TCPStore",
    "destroy_process_group",
    "get_backend",
    "get_global_rank",
    "get_group_rank",
    "get_process_group_ranks",
    "get_rank",
    "get_world_size",
    "init_process_group",
    "is_available",
    "is_initialized",
    "new_group",
]

is_available = dist.is_available
is_initialized = dist.is_initialized

_BACKENDS = ("hccl", "mccl", "nccl")
_STORE_TIMEOUT = timedelta(seconds=300)


class TCPStore:
    """Keys and values that the master serves to the other processes."""

    @api
    def __init__(
        self,
        host_name: str,
        port: int,
        world_size: int | None = None,
        is_master: bool = False,
        timeout: timedelta = _STORE_TIMEOUT,
        wait_for_workers: bool = True,
        multi_tenant: bool = False,
        master_listen_fd: int | None = None,
        use_libuv: bool = True,
    ) -> None:
        if not 0 <= checks.integer("port", port) < 1 << 16:
            raise ValueError(f"'port' must be in [0, 65535], but got {port}.")
        self._store = dist.TCPStore(  # type: ignore[attr-defined]
            checks.instance("host_name", host_name, str),
            port,
            None if world_size is None else checks.integer("world_size", world_size, at_least=1),
            checks.flag("is_master", is_master),
            checks.instance("timeout", timeout, timedelta),
            checks.flag("wait_for_workers", wait_for_workers),
            multi_tenant,
            master_listen_fd,
            use_libuv,
        )
        self.host, self.port = host_name, self._store.port

    @api
    def add(self, key: str, amount: int) -> int:
        """The counter's new value."""
        return self._store.add(checks.instance("key", key, str), checks.integer("amount", amount))

    @api
    def set(self, key: str, value: str | bytes) -> None:
        self._store.set(checks.instance("key", key, str), checks.instance("value", value, str, bytes))  # type: ignore[arg-type]

    @api
    def get(self, key: str) -> bytes:
        """Waits for the key to be set, for as long as the store's timeout."""
        return self._store.get(checks.instance("key", key, str))

    @api
    def delete_key(self, key: str) -> bool:
        """Whether the key was there."""
        return self._store.delete_key(checks.instance("key", key, str))


@api
@declare.no_effect("device_id", "As in MindSpore")
@declare.no_effect("backend pg_options", "They choose and tune HCCL. Here the device decides between gloo and NCCL")
def init_process_group(
    backend: str = "hccl",
    init_method: str | None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    store: TCPStore | None = None,
    group_name: str = "",
    pg_options: Any = None,
    device_id: Any = None,
) -> None:
    """Join the processes that meet at `init_method` or in `store`.

    With neither, this is `communication.init`. The launcher then decides the rank and the size, which must agree with
    any that are given.
    """
    checks.unsupported("group_name", group_name, "")
    checks.instance("timeout", timeout, timedelta, type(None))
    checks.instance("store", store, TCPStore, type(None))
    if init_method is not None and store is not None:
        raise ValueError("give only one of 'init_method' and 'store'.")
    if init_method is None and store is None:
        management.join(backend, timeout)
    else:
        if not 0 <= checks.integer("rank", rank) < checks.integer("world_size", world_size, at_least=1):
            raise ValueError(f"'rank' must be in [0, {world_size}), but got {rank}.")
        store = store or _store_at(init_method, world_size, rank, timeout or _STORE_TIMEOUT)
        management.join(backend, timeout, (store._store, rank, world_size))
    checks.one_of("world_size", world_size, (-1, get_world_size()))
    checks.one_of("rank", rank, (-1, get_rank()))


def _store_at(init_method: Any, world_size: int, rank: int, timeout: timedelta) -> TCPStore:
    address = urlsplit(checks.instance("init_method", init_method, str))
    if address.scheme != "tcp" or not address.hostname or address.port is None:
        raise RuntimeError(
            f"For 'init_process_group', 'init_method' must be 'tcp://HOST:PORT', but got {init_method!r}."
        )
    return TCPStore(address.hostname, address.port, world_size, rank == 0, timeout)


@api
def destroy_process_group(group: GroupName = None) -> None:
    if checks.instance("group", group, str, type(None)) in (None, management.GlobalComm.WORLD_COMM_GROUP):
        management.release()
    else:
        management.destroy_group(str(group))


@api
@declare.no_effect("backend pg_options", "They choose and tune HCCL. Here the device decides between gloo and NCCL")
@declare.no_effect("use_local_synchronization group_desc", "As in MindSpore")
def new_group(
    ranks: list[int] | None = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: Any = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,
) -> str:
    """The name of the group of `ranks`. Before `init_process_group` there is none, and the name is empty."""
    if backend not in (None, *_BACKENDS):
        raise TypeError(f"'backend' must be 'hccl', 'mccl' or 'nccl', but got {backend!r}.")
    if ranks is None and timeout is None:
        return management.GlobalComm.WORLD_COMM_GROUP
    if not dist.is_initialized():
        log.warning("For 'new_group', no group is made, since init_process_group has not been called.")
        return ""
    ranks = get_process_group_ranks() if ranks is None else sorted(checks.instance("ranks", ranks, list))
    name = f"{backend or 'hccl'} group of {ranks}" + (f" that waits {timeout}" if timeout else "")
    management.make_group(name, ranks, checks.instance("timeout", timeout, timedelta, type(None)))
    return name


@api
def get_rank(group: GroupName = None) -> int:
    """-1 if this process is not in `group`."""
    return _or_outside(management.get_rank, group)


@api
def get_world_size(group: GroupName = None) -> int:
    """-1 if this process is not in `group`."""
    return _or_outside(management.get_group_size, group)


def _or_outside(ask: Callable[[str], int], group: GroupName) -> int:
    checks.instance("group", group, str, type(None))
    try:
        return ask(management.GlobalComm.WORLD_COMM_GROUP if group is None else group)
    except (RuntimeError, ValueError):
        return -1


@api
def get_backend(group: GroupName = None) -> str:
    """The backend that the script named. Each runs on gloo or NCCL."""
    name = checks.instance("group", group, str, type(None)) or "hccl"
    return next((backend for backend in _BACKENDS if backend in name), management.GlobalComm.BACKEND)


@api
def get_global_rank(group: GroupName, group_rank: int) -> int:
    place = checks.integer("group_rank", group_rank)
    if group in (None, management.GlobalComm.WORLD_COMM_GROUP):
        return place
    ranks = get_process_group_ranks(group)
    return ranks[checks.one_of("group_rank", place, range(len(ranks)))]


@api
def get_group_rank(group: GroupName, global_rank: int) -> int:
    return member("global_rank", global_rank, members(group))


@api
def get_process_group_ranks(group: GroupName = None) -> list[int]:
    return dist.get_process_group_ranks(members(group))
