"""Operations on one torch tensor from each process of a group. Each has its adjoint as its gradient."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.distributed as dist

Group = dist.ProcessGroup
Linear = Callable[[torch.Tensor], torch.Tensor]

REDUCTIONS = {
    "sum": dist.ReduceOp.SUM,
    "max": dist.ReduceOp.MAX,
    "min": dist.ReduceOp.MIN,
    "prod": dist.ReduceOp.PRODUCT,
}
BUCKET_BYTES = 32 << 20


class _WithAdjoint(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, t: torch.Tensor, function: Linear, adjoint: Linear) -> torch.Tensor:
        ctx.maps = adjoint, function
        return function(t.contiguous())

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return _WithAdjoint.apply(gradient, *ctx.maps), None, None


def _all_reduce(t: torch.Tensor, group: Group, op: str = "sum") -> torch.Tensor:
    result = t.clone()
    dist.all_reduce(result, REDUCTIONS[op], group)
    return result


def _all_gather(t: torch.Tensor, group: Group) -> torch.Tensor:
    pieces = [torch.empty_like(t) for _ in range(group.size())]
    dist.all_gather(pieces, t, group)
    return torch.cat(pieces)


def _own_share(t: torch.Tensor, group: Group) -> torch.Tensor:
    return t.tensor_split(group.size())[group.rank()]


def all_reduce(t: torch.Tensor, group: Group, op: str = "sum") -> torch.Tensor:
    total = functools.partial(_all_reduce, group=group)
    if op == "sum":
        return _WithAdjoint.apply(t, total, total)
    result = _all_reduce(t.detach().contiguous(), group, op)
    if not t.requires_grad:
        return result
    if op == "prod":
        return _WithAdjoint.apply(t, lambda _: result, lambda gradient: total(gradient * result) / t.detach())
    return _WithAdjoint.apply(t, lambda _: result, lambda gradient: total(gradient) * (t.detach() == result))


def all_gather(t: torch.Tensor, group: Group) -> torch.Tensor:
    """The tensors joined along their first axis."""
    return _WithAdjoint.apply(t, lambda x: _all_gather(x, group), lambda g: _own_share(_all_reduce(g, group), group))


def reduce_scatter(t: torch.Tensor, group: Group, op: str) -> torch.Tensor:
    """This process's share of the first axis of the reduction."""
    return _own_share(all_reduce(t, group, op), group)


def broadcast(t: torch.Tensor, group: Group, root: int) -> torch.Tensor:
    """As in MindSpore, each process gets its own cotangent as its gradient."""

    def from_root(x: torch.Tensor) -> torch.Tensor:
        dist.broadcast(result := x.clone(), dist.get_global_rank(group, root), group)
        return result

    return _WithAdjoint.apply(t, from_root, torch.clone)


def all_to_all(t: torch.Tensor, group: Group, split_axis: int, join_axis: int) -> torch.Tensor:
    def exchange(x: torch.Tensor, split: int, join: int) -> torch.Tensor:
        sent = torch.stack(x.chunk(group.size(), split))
        dist.all_to_all_single(received := torch.empty_like(sent), sent, group=group)
        return torch.cat(received.unbind(), join)

    return _WithAdjoint.apply(
        t, lambda x: exchange(x, split_axis, join_axis), lambda g: exchange(g, join_axis, split_axis)
    )


def sum_in_buckets(tensors: Sequence[torch.Tensor], group: Group, scale: float) -> list[torch.Tensor]:
    """The sum of each tensor over the group, times `scale`, off the tape. Small tensors travel together."""
    buckets: dict[tuple[torch.dtype, int], list[int]] = {}
    filled = 0
    for index, t in enumerate(tensors):
        buckets.setdefault((t.dtype, filled // BUCKET_BYTES), []).append(index)
        filled += t.nbytes
    flats = [torch.cat([tensors[i].detach().reshape(-1) for i in indices]) for indices in buckets.values()]
    transfers: list[Any] = [dist.all_reduce(flat, group=group, async_op=True) for flat in flats]
    sums = list(tensors)
    for indices, flat, transfer in zip(buckets.values(), flats, transfers, strict=True):
        transfer.wait()
        pieces = (flat if scale == 1 else (flat * scale).to(flat.dtype)).split([tensors[i].numel() for i in indices])
        for index, piece in zip(indices, pieces, strict=True):
            sums[index] = piece.view(tensors[index].shape)
    return sums
