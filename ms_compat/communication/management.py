"""Joining the group of processes, and asking about it."""

from __future__ import annotations

import atexit
import importlib
import os
from collections import Counter
from datetime import timedelta
from typing import Any

import torch.distributed as dist

from ms_compat import _split, context
from ms_compat._core import changes, checks, declare, device, parallel, torch_internals
from ms_compat._core.errors import api
from ms_compat.communication import _scheduler

__all__ = [
    "HCCL_WORLD_COMM_GROUP",
    "MCCL_WORLD_COMM_GROUP",
    "NCCL_WORLD_COMM_GROUP",
    "GlobalComm",
    "create_group",
    "destroy_group",
    "get_group_rank_from_world_rank",
    "get_group_size",
    "get_local_rank",
    "get_local_rank_size",
    "get_process_group_ranks",
    "get_rank",
    "get_world_rank_from_group_rank",
    "init",
    "release",
]

HCCL_WORLD_COMM_GROUP = "hccl_world_group"
NCCL_WORLD_COMM_GROUP = "nccl_world_group"
MCCL_WORLD_COMM_GROUP = "mccl_world_group"
_WORLD_NAMES = (HCCL_WORLD_COMM_GROUP, NCCL_WORLD_COMM_GROUP, MCCL_WORLD_COMM_GROUP)
_BACKENDS = {"Ascend": "hccl", "Davinci": "hccl", "GPU": "nccl", "CPU": "mccl"}

# Where torchrun, mpirun and the launch scripts for Ascend put a process's rank, and the number of processes.
_LAUNCHERS = (("RANK", "WORLD_SIZE"), ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"), ("RANK_ID", "RANK_SIZE"))

_groups: dict[str, dist.ProcessGroup] = {}
_times_made: Counter[str] = Counter()


class GlobalComm:
    BACKEND = "hccl"
    WORLD_COMM_GROUP = HCCL_WORLD_COMM_GROUP
    INITED = False


@api
def init(backend_name: str | None = None) -> None:
    """Join the other processes of the launcher, or be a group of one. Any backend means NCCL on CUDA, and else gloo."""
    join(backend_name, None)


def join(backend_name: str | None, timeout: timedelta | None, meeting: tuple[Any, int, int] | None = None) -> None:
    """`timeout` is how long a process waits for the others, here and in each collective. None is torch's default.

    `meeting` holds a store, a rank and a size, which take the place of the launcher's.
    """
    if checks.instance("backend_name", backend_name, str, type(None)) not in (None, *_BACKENDS.values()):
        raise RuntimeError(f"For 'init', 'backend_name' must be 'hccl', 'nccl' or 'mccl', but got {backend_name!r}.")
    if not dist.is_initialized():
        if meeting is None and os.environ.get("MS_ROLE") and "TORCHELASTIC_RUN_ID" not in os.environ:
            meeting = _scheduler.meet()
        store, rank, size = meeting or (None, *_place_in_launcher())
        if (local_rank := device.local_rank()) is not None:  # whatever the script has asked for, as in MindSpore
            context.set_context(device_id=local_rank)
        # A script may choose the CPU after this call, so gloo is always there.
        backend = "cpu:gloo,cuda:nccl" if device.choose().type == "cuda" else "gloo"
        if store is None and size == 1:
            store = dist.HashStore()  # type: ignore[attr-defined]
        elif store is None:
            os.environ.setdefault("MASTER_ADDR", "127.0.0.1")
            os.environ.setdefault("MASTER_PORT", "29500")
        # DTensor and Dynamo import this. Its default arguments would keep a group that exists by then, and the
        # threads of a group that outlives `release` can abort the interpreter's exit.
        importlib.import_module("torch.distributed.nn")
        dist.init_process_group(backend, store=store, rank=rank, world_size=size, timeout=timeout)
        atexit.register(release)
    elif timeout is not None:
        process_group(HCCL_WORLD_COMM_GROUP).set_timeout(timeout)
    GlobalComm.BACKEND = backend_name or _BACKENDS[device.target()]
    GlobalComm.WORLD_COMM_GROUP = f"{GlobalComm.BACKEND}_world_group"
    GlobalComm.INITED = True
    parallel.note_processes()
    device_id = context.get_context("device_id")
    os.environ.update(RANK_ID=str(dist.get_rank()), RANK_SIZE=str(dist.get_world_size()), DEVICE_ID=str(device_id))


def _place_in_launcher() -> tuple[int, int]:
    for rank, size in _LAUNCHERS:
        if os.environ.get(size):
            return int(os.environ.get(rank, 0)), int(os.environ[size])
    return 0, 1


def release() -> None:
    """Leave the group."""
    _split.forget_meshes()
    if dist.is_initialized():
        dist.destroy_process_group()
    _groups.clear()
    GlobalComm.INITED = False
    parallel.note_processes()


def process_group(group: str) -> dist.ProcessGroup:
    """torch's group for a name."""
    checks.instance("group", group, str)
    if not dist.is_initialized():
        raise RuntimeError("Distributed communication has not been set up. Call mindspore.communication.init() first.")
    if group in _WORLD_NAMES:
        assert dist.group.WORLD is not None
        return dist.group.WORLD
    return _groups[checks.one_of("group", group, [*_groups, GlobalComm.WORLD_COMM_GROUP])]


@api
def get_rank(group: str = HCCL_WORLD_COMM_GROUP) -> int:
    return int(os.getenv("RANK_ID") or 0) if _is_early() else process_group(group).rank()


@api
def get_group_size(group: str = HCCL_WORLD_COMM_GROUP) -> int:
    return int(os.getenv("RANK_SIZE") or 1) if _is_early() else process_group(group).size()


@api
def get_local_rank(group: str = HCCL_WORLD_COMM_GROUP) -> int:
    """This process's place among the members of `group` on this machine."""
    return int(os.getenv("LOCAL_RANK") or 0) if _is_early() else _neighbours(group).index(dist.get_rank())


@api
def get_local_rank_size(group: str = HCCL_WORLD_COMM_GROUP) -> int:
    """How many members of `group` are on this machine."""
    return int(os.getenv("LOCAL_RANK_SIZE") or 1) if _is_early() else len(_neighbours(group))


def _is_early() -> bool:
    return not dist.is_initialized() and bool(changes.ranks_are_known_before_init)


def _neighbours(group: str) -> list[int]:
    members = get_process_group_ranks(group)
    per_machine = int(os.getenv("LOCAL_WORLD_SIZE") or os.getenv("OMPI_COMM_WORLD_LOCAL_SIZE") or dist.get_world_size())
    return [rank for rank in members if rank // per_machine == dist.get_rank() // per_machine]


@api
def get_process_group_ranks(group: str = HCCL_WORLD_COMM_GROUP) -> list[int]:
    return dist.get_process_group_ranks(process_group(group))


@api
def get_world_rank_from_group_rank(group: str, group_rank_id: int) -> int:
    return dist.get_global_rank(process_group(group), checks.integer("group_rank_id", group_rank_id))


@api
def get_group_rank_from_world_rank(world_rank_id: int, group: str) -> int:
    return dist.get_group_rank(process_group(group), checks.integer("world_rank_id", world_rank_id))


@api
@declare.no_effect("options", "They tune HCCL")
def create_group(group: str, rank_ids: list[int], options: object = None) -> None:
    """Name a group of processes. Its members must call this, and others need not."""
    make_group(group, rank_ids, None)


def make_group(group: str, rank_ids: list[int], timeout: timedelta | None) -> None:
    size = process_group(HCCL_WORLD_COMM_GROUP).size()
    ranks = checks.integers("rank_ids", checks.instance("rank_ids", rank_ids, list), at_least=0)
    if not ranks or len(set(ranks)) < len(ranks) or max(ranks) >= size:
        raise ValueError(f"'rank_ids' must be distinct ranks below {size}, but got {rank_ids}.")
    if checks.instance("group", group, str) in _groups or group in _WORLD_NAMES:
        if get_process_group_ranks(group) != sorted(ranks):
            raise ValueError(f"'group' {group!r} has the ranks {get_process_group_ranks(group)} already.")
    elif get_rank() in ranks:
        _times_made[name := f"{group} of {sorted(ranks)}"] += 1
        _groups[group] = torch_internals.named_group(f"{name} {_times_made[name]}", sorted(ranks), timeout)


@api
def destroy_group(group: str) -> None:
    if group in _WORLD_NAMES:
        raise ValueError(f"'group' must be one that create_group made, but got {group!r}.")
    dist.destroy_process_group(process_group(group))
    del _groups[group]
