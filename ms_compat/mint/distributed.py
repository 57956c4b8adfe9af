"""`mindspore.mint.distributed`: collectives in torch's style. They write in place, off the tape."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist

from ms_compat._core import aliasing, checks
from ms_compat._core.base import unwrap_exact
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.communication import _collectives, management
from ms_compat.ops import ReduceOp as ReduceOp

__all__ = [
    "all_gather",
    "all_gather_into_tensor",
    "all_reduce",
    "all_to_all_single",
    "barrier",
    "broadcast",
    "destroy_process_group",
    "get_rank",
    "get_world_size",
    "init_process_group",
    "is_available",
    "is_initialized",
    "new_group",
    "reduce_scatter_tensor",
]

Group = str | None

is_available = dist.is_available
is_initialized = dist.is_initialized


class _Done:
    """What a call with `async_op` returns."""

    def wait(self) -> None:
        """The call has finished already."""


def _group(group: Group) -> dist.ProcessGroup:
    return management.process_group(group or management.GlobalComm.WORLD_COMM_GROUP)


def _values(x: Tensor) -> torch.Tensor:
    return unwrap_exact(x).detach().contiguous()


def _deliver(targets: Sequence[Tensor], results: Sequence[torch.Tensor], async_op: bool) -> _Done | None:
    for target, result in zip(targets, results, strict=True):
        aliasing.assign(target, result.reshape(target.shape))
    return _Done() if async_op else None


@api
def init_process_group(
    backend: str = "hccl",
    init_method: None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    store: None = None,
    group_name: str = "",
    pg_options: Any = None,
    device_id: Any = None,
) -> None:
    """`communication.init`. The launcher decides the rank and the size, so if they are given they must agree."""
    checks.unsupported("init_method", init_method)
    checks.unsupported("store", store)
    checks.unsupported("group_name", group_name, "")
    management.join(backend, checks.instance("timeout", timeout, timedelta, type(None)))
    checks.one_of("world_size", world_size, (-1, get_world_size()))
    checks.one_of("rank", rank, (-1, get_rank()))


def destroy_process_group(group: Group = None) -> None:
    management.release() if group is None else management.destroy_group(group)


@api
def new_group(
    ranks: list[int] | None = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: Any = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,
) -> str:
    """The name of the group of `ranks`."""
    if backend not in (None, "hccl", "mccl", "nccl"):
        raise TypeError(f"'backend' must be 'hccl', 'mccl' or 'nccl', but got {backend!r}.")
    if ranks is None:
        return management.GlobalComm.WORLD_COMM_GROUP
    name = f"group of {sorted(checks.instance('ranks', ranks, list))}"
    management.make_group(name, ranks, checks.instance("timeout", timeout, timedelta, type(None)))
    return name


@api
def get_rank(group: Group = None) -> int:
    return _group(group).rank()


@api
def get_world_size(group: Group = None) -> int:
    return _group(group).size()


@api
def barrier(group: Group = None, async_op: bool = False, device_ids: Any = None) -> _Done | None:
    dist.barrier(_group(group))
    return _deliver((), (), async_op)


@api
def broadcast(tensor: Tensor, src: int, group: Group = None, async_op: bool = False) -> _Done | None:
    """`src` is a rank in the world."""
    root = dist.get_group_rank(_group(group), checks.integer("src", src))
    return _deliver([tensor], [_collectives.broadcast(_values(tensor), _group(group), root)], async_op)


@api
def all_reduce(tensor: Tensor, op: str = ReduceOp.SUM, group: Group = None, async_op: bool = False) -> _Done | None:
    checks.one_of("op", op, list(_collectives.REDUCTIONS))
    return _deliver([tensor], [_collectives.all_reduce(_values(tensor), _group(group), op)], async_op)


@api
def reduce_scatter_tensor(
    output: Tensor, input: Tensor, op: str = ReduceOp.SUM, group: Group = None, async_op: bool = False
) -> _Done | None:
    checks.one_of("op", op, list(_collectives.REDUCTIONS))
    return _deliver([output], [_collectives.reduce_scatter(_values(input), _group(group), op)], async_op)


@api
def all_gather(tensor_list: list[Tensor], tensor: Tensor, group: Group = None, async_op: bool = False) -> _Done | None:
    return _deliver(tensor_list, _collectives.all_gather(_values(tensor)[None], _group(group)).unbind(), async_op)


@api
def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: Group = None, async_op: bool = False
) -> _Done | None:
    return _deliver([output_tensor], [_collectives.all_gather(_values(input_tensor)[None], _group(group))], async_op)


@api
def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: list[int] | None = None,
    input_split_sizes: list[int] | None = None,
    group: Group = None,
    async_op: bool = False,
) -> _Done | None:
    received = torch.empty_like(_values(output))
    dist.all_to_all_single(received, _values(input), output_split_sizes, input_split_sizes, _group(group))
    return _deliver([output], [received], async_op)
