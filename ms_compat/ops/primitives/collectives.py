"""Primitives over a group of processes. Each member must call them in the same order."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.distributed as dist

from ms_compat._core import checks, declare, device
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.communication import _collectives
from ms_compat.communication._collectives import ReduceOp
from ms_compat.communication.management import HCCL_WORLD_COMM_GROUP, process_group
from ms_compat.ops.primitive import Primitive

__all__ = ["AllGather", "AllReduce", "AlltoAll", "Barrier", "Broadcast", "Receive", "ReduceOp", "ReduceScatter", "Send"]


class _Collective(Primitive):
    def __init__(self, group: str) -> None:
        super().__init__()
        self.group = checks.instance("group", group, str)

    @property
    def rank(self) -> int:
        return process_group(self.group).rank()

    @property
    def rank_size(self) -> int:
        return process_group(self.group).size()


class _Reducing(_Collective):
    @api
    def __init__(self, op: str = ReduceOp.SUM, group: str = HCCL_WORLD_COMM_GROUP) -> None:
        super().__init__(group)
        self.op = checks.one_of("op", checks.instance("op", op, str), list(_collectives.REDUCTIONS))


class AllReduce(_Reducing):
    """The sum, mean, maximum, minimum or product of the members' tensors."""

    @api
    def __call__(self, input_x: Tensor) -> Tensor:
        return wrap(_collectives.all_reduce(unwrap(input_x), process_group(self.group), self.op))


class ReduceScatter(_Reducing):
    """This member's share of the first axis of what `AllReduce` gives."""

    @api
    def __call__(self, input_x: Tensor) -> Tensor:
        t = _divisible(unwrap(input_x), 0, self.rank_size)
        return wrap(_collectives.reduce_scatter(t, process_group(self.group), self.op))


class AllGather(_Collective):
    """The members' tensors, joined along the first axis."""

    @api
    def __init__(self, group: str = HCCL_WORLD_COMM_GROUP) -> None:
        super().__init__(group)

    @api
    def __call__(self, input_x: Tensor) -> Tensor:
        return wrap(_collectives.all_gather(_divisible(unwrap(input_x), 0, 1), process_group(self.group)))


class Broadcast(_Collective):
    """The tuple of tensors that the member `root_rank` gives."""

    @api
    def __init__(self, root_rank: int, group: str = HCCL_WORLD_COMM_GROUP) -> None:
        super().__init__(group)
        self.root_rank = checks.integer("root_rank", root_rank, at_least=0)

    @api
    def __call__(self, input_x: Sequence[Tensor]) -> tuple[Tensor, ...]:
        tensors = map(unwrap, checks.instance("input_x", input_x, tuple, list))
        return wrap_all(_collectives.broadcast(t, process_group(self.group), self.root_rank) for t in tensors)


class AlltoAll(_Collective):
    """Split along `split_dim`, send each member a piece, and join what comes back along `concat_dim`."""

    @api
    def __init__(self, split_count: int, split_dim: int, concat_dim: int, group: str = HCCL_WORLD_COMM_GROUP) -> None:
        super().__init__(group)
        self.split_count = checks.integer("split_count", split_count, at_least=1)
        self.split_dim = checks.integer("split_dim", split_dim)
        self.concat_dim = checks.integer("concat_dim", concat_dim)

    @api
    def __call__(self, input_x: Tensor) -> Tensor:
        t = unwrap(input_x)
        checks.one_of("split_count", self.split_count, [self.rank_size])
        split, join = (
            checks.axis("split_dim", self.split_dim, t.ndim),
            checks.axis("concat_dim", self.concat_dim, t.ndim),
        )
        return wrap(
            _collectives.all_to_all(_divisible(t, split, self.rank_size), process_group(self.group), split, join)
        )


class Barrier(_Collective):
    """Wait for every member."""

    @api
    def __init__(self, group: str = HCCL_WORLD_COMM_GROUP) -> None:
        super().__init__(group)

    def __call__(self) -> None:
        dist.barrier(process_group(self.group))


@declare.no_effect("group_back", "There is no gradient to send back")
class Send(_Collective):
    """Send a tensor to the member `dest_rank`. No gradient comes back, so a taped tensor is refused."""

    @api
    def __init__(
        self, sr_tag: int, dest_rank: int, group: str = HCCL_WORLD_COMM_GROUP, group_back: str = HCCL_WORLD_COMM_GROUP
    ) -> None:
        super().__init__(group)
        self.sr_tag = checks.integer("sr_tag", sr_tag)
        self.dest_rank = checks.integer("dest_rank", dest_rank, at_least=0)

    @api
    def __call__(self, input_x: Tensor) -> None:
        t, group = unwrap(input_x), process_group(self.group)
        if t.requires_grad:
            raise NotImplementedError("ms_compat does not support the gradient of 'input_x'. Use stop_gradient.")
        dist.send(t.contiguous(), dist.get_global_rank(group, self.dest_rank), group, self.sr_tag)


@declare.no_effect("group_back", "There is no gradient to send back")
@declare.no_effect("x", "It only orders the nodes of a graph")
class Receive(_Collective):
    """The tensor that the member `src_rank` sends."""

    @api
    def __init__(
        self,
        sr_tag: int,
        src_rank: int,
        shape: checks.Ints,
        dtype: Type,
        group: str = HCCL_WORLD_COMM_GROUP,
        group_back: str = HCCL_WORLD_COMM_GROUP,
    ) -> None:
        super().__init__(group)
        self.sr_tag = checks.integer("sr_tag", sr_tag)
        self.src_rank = checks.integer("src_rank", src_rank, at_least=0)
        self.shape, self.dtype = checks.integers("shape", shape, at_least=0), checks.instance("dtype", dtype, Type)

    @api
    def __call__(self, x: Tensor | None = None) -> Tensor:
        t = torch.empty(self.shape, dtype=torch_dtype(self.dtype), device=device.current())
        group = process_group(self.group)
        dist.recv(t, dist.get_global_rank(group, self.src_rank), group, self.sr_tag)
        return wrap(t)


def _divisible(t: torch.Tensor, axis: int, parts: int) -> torch.Tensor:
    if not t.ndim or t.shape[axis] % parts:
        raise ValueError(f"'input_x' must have an axis {axis} that divides by {parts}, but got shape {tuple(t.shape)}.")
    return t
