"""Operations on one torch tensor from each process of a group. Each has its adjoint as its gradient."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.distributed as dist

from ms_compat._core.dtypes import is_inexact

Group = dist.ProcessGroup
Linear = Callable[[torch.Tensor], torch.Tensor]


class ReduceOp:
    SUM = "sum"
    MAX = "max"
    MIN = "min"
    PROD = "prod"
    AVG = "avg"


REDUCTIONS = {
    "sum": dist.ReduceOp.SUM,
    "avg": dist.ReduceOp.SUM,  # gloo has no average, so we divide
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


def _averaged(total: torch.Tensor, group: Group) -> torch.Tensor:
    return total.div(group.size(), rounding_mode=None if is_inexact(total.dtype) else "trunc")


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
    if op == "avg":
        return _averaged(all_reduce(t, group), group)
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
    def swap(x: torch.Tensor, split: int, join: int) -> torch.Tensor:
        sent = torch.stack(x.chunk(group.size(), split))
        dist.all_to_all_single(received := torch.empty_like(sent), sent, group=group)
        return torch.cat(received.unbind(), join)

    return _WithAdjoint.apply(t, lambda x: swap(x, split_axis, join_axis), lambda g: swap(g, join_axis, split_axis))


def exchange(t: torch.Tensor, group: Group, sent: Sequence[int], received: Sequence[int]) -> torch.Tensor:
    """Send each member a run of rows, and join the runs that come back. `sent` and `received` hold their lengths."""

    def swap(x: torch.Tensor, outgoing: Sequence[int], incoming: Sequence[int]) -> torch.Tensor:
        result = x.new_empty(sum(incoming), *x.shape[1:])
        dist.all_to_all_single(result, x, list(incoming), list(outgoing), group)
        return result

    return _WithAdjoint.apply(t, lambda x: swap(x, sent, received), lambda g: swap(g, received, sent))


def exchange_each(tensors: Sequence[torch.Tensor], group: Group, shapes: Sequence[Sequence[int]]) -> list[torch.Tensor]:
    """Send each member a tensor, and get one from each, of the shape that `shapes` holds for it."""
    sizes = [math.prod(shape) for shape in shapes]
    flat = exchange(torch.cat([t.reshape(-1) for t in tensors]), group, [t.numel() for t in tensors], sizes)
    return [piece.view(shape) for piece, shape in zip(flat.split(sizes), shapes, strict=True)]


def gather(t: torch.Tensor, group: Group, root: int) -> torch.Tensor:
    """For the member `root`, the tensors joined along their first axis. The others get no rows."""
    to_root = [len(t) * (member == root) for member in range(group.size())]
    return exchange(t, group, to_root, [len(t) * (group.rank() == root)] * group.size())


def scatter(t: torch.Tensor, group: Group, root: int, rows: int) -> torch.Tensor:
    """This process's `rows` of the tensor of the member `root`. The others' tensors give only a type and a shape."""
    is_root = group.rank() == root
    from_root = [rows * (member == root) for member in range(group.size())]
    return exchange(t if is_root else t[:0], group, [rows * is_root] * group.size(), from_root)


def all_gather_uneven(t: torch.Tensor, group: Group, rows: Sequence[int]) -> torch.Tensor:
    """`all_gather`, where `rows` holds the length of each member's tensor."""
    padded = torch.cat([t, t.new_zeros(max(rows) - len(t), *t.shape[1:])])
    pieces = all_gather(padded[None], group)
    return torch.cat([piece[:length] for piece, length in zip(pieces, rows, strict=True)])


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
