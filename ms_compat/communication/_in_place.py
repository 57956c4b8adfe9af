"""Collectives in torch's style. They write in place, off the tape. `src`, `dst` and `peer` are ranks in the world."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.distributed as dist

from ms_compat._core import aliasing, checks, declare
from ms_compat._core.base import TensorBase, unwrap_exact
from ms_compat._core.errors import api, summarize
from ms_compat.common.tensor import Tensor
from ms_compat.communication import _collectives, _groups, _transfers
from ms_compat.communication._arguments import GroupName, member, members, one_each, reduction, runs, values
from ms_compat.communication._collectives import ReduceOp
from ms_compat.communication._transfers import CommHandle, Unfinished, finished

__all__ = [
    "P2POp",
    "all_gather",
    "all_gather_into_tensor",
    "all_gather_into_tensor_uneven",
    "all_reduce",
    "all_to_all",
    "all_to_all_single",
    "barrier",
    "batch_isend_irecv",
    "broadcast",
    "gather",
    "gather_into_tensor",
    "irecv",
    "isend",
    "recv",
    "reduce",
    "reduce_scatter",
    "reduce_scatter_tensor",
    "reduce_scatter_tensor_uneven",
    "scatter",
    "scatter_tensor",
    "send",
]

Handle = CommHandle | None
Sizes = Sequence[int] | None


def _fits(name: str, target: Tensor, like: torch.Tensor, size: int) -> None:
    """Refuse before anything is sent: gloo ends the process if a message is longer than its buffer."""
    t = unwrap_exact(target)
    if t.dtype != like.dtype:
        raise TypeError(f"'{name}' must have the type of what is sent, but got {summarize(target)}.")
    if t.numel() != size:
        raise ValueError(f"'{name}' must have {size} elements, but got {summarize(target)}.")


def _deliver(targets: Sequence[Tensor], results: Sequence[torch.Tensor], async_op: bool = False) -> Handle:
    for target, result in zip(targets, results, strict=True):
        aliasing.assign(target, result.reshape(target.shape))
    return finished(async_op)


def _flat(tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    return torch.cat([t.detach().reshape(-1) for t in tensors])


@api
@declare.no_effect("device_ids", "As in MindSpore")
def barrier(group: GroupName = None, async_op: bool = False, device_ids: Any = None) -> Handle:
    if dist.is_initialized() or _groups.get_world_size(group) != 1:
        dist.barrier(members(group))
    return finished(async_op)


@api
def broadcast(tensor: Tensor, src: int, group: GroupName = None, async_op: bool = False) -> Handle:
    chosen = members(group)
    return _deliver([tensor], [_collectives.broadcast(values(tensor), chosen, member("src", src, chosen))], async_op)


@api
def all_reduce(tensor: Tensor, op: str = ReduceOp.SUM, group: GroupName = None, async_op: bool = False) -> Handle:
    return _deliver([tensor], [_collectives.all_reduce(values(tensor), members(group), reduction(op))], async_op)


@api
def reduce(tensor: Tensor, dst: int, op: str = ReduceOp.SUM, group: GroupName = None, async_op: bool = False) -> Handle:
    """Only the tensor of `dst` changes."""
    chosen = members(group)
    is_root = member("dst", dst, chosen) == chosen.rank()
    result = _collectives.all_reduce(values(tensor), chosen, reduction(op))
    return _deliver([tensor], [result], async_op) if is_root else finished(async_op)


@api
def reduce_scatter_tensor(
    output: Tensor, input: Tensor, op: str = ReduceOp.SUM, group: GroupName = None, async_op: bool = False
) -> Handle:
    return _reduce_rows(output, values(input), None, op, members(group), async_op)


@api
def reduce_scatter_tensor_uneven(
    output: Tensor,
    input: Tensor,
    input_split_sizes: Sizes = None,
    op: str = ReduceOp.SUM,
    group: GroupName = None,
    async_op: bool = False,
) -> Handle:
    """`input_split_sizes` holds how many rows of the reduction each member gets."""
    return _reduce_rows(output, values(input), input_split_sizes, op, members(group), async_op)


@api
def reduce_scatter(
    output: Tensor,
    input_list: Sequence[Tensor],
    op: str = ReduceOp.SUM,
    group: GroupName = None,
    async_op: bool = False,
) -> Handle:
    """Each member gets the reduction of its place in the lists."""
    chosen = members(group)
    inputs = one_each("input_list", input_list, chosen)
    return _reduce_rows(output, _flat(inputs), [t.numel() for t in inputs], op, chosen, async_op)


def _reduce_rows(
    output: Tensor, t: torch.Tensor, sizes: Sizes, op: str, group: dist.ProcessGroup, async_op: bool
) -> Handle:
    rows = runs("input", sizes, t.shape, group)
    _fits("output", output, t, rows[group.rank()] * math.prod(t.shape[1:]))
    return _deliver([output], [_collectives.all_reduce(t, group, reduction(op)).split(rows)[group.rank()]], async_op)


@api
def all_gather(tensor_list: list[Tensor], tensor: Tensor, group: GroupName = None, async_op: bool = False) -> Handle:
    """The members' tensors may differ in shape."""
    t, chosen = values(tensor), members(group)
    sizes = [x.numel() for x in one_each("tensor_list", tensor_list, chosen, t.dtype)]
    _fits("tensor", tensor, t, sizes[chosen.rank()])
    return _deliver(tensor_list, _collectives.all_gather_uneven(t.view(-1), chosen, sizes).split(sizes), async_op)


@api
def all_gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, group: GroupName = None, async_op: bool = False
) -> Handle:
    t, chosen = values(input_tensor), members(group)
    _fits("output_tensor", output_tensor, t, t.numel() * chosen.size())
    return _deliver([output_tensor], [_collectives.all_gather(t[None], chosen)], async_op)


@api
def all_gather_into_tensor_uneven(
    output: Tensor, input: Tensor, output_split_sizes: Sizes = None, group: GroupName = None, async_op: bool = False
) -> Handle:
    """`output_split_sizes` holds how many rows of `output` each member gives."""
    t, whole, chosen = values(input), unwrap_exact(output), members(group)
    sizes = [rows * math.prod(whole.shape[1:]) for rows in runs("output", output_split_sizes, whole.shape, chosen)]
    _fits("input", input, whole, sizes[chosen.rank()])
    return _deliver([output], [_collectives.all_gather_uneven(t.view(-1), chosen, sizes)], async_op)


@api
def gather(
    tensor: Tensor, gather_list: list[Tensor], dst: int = 0, group: GroupName = None, async_op: bool = False
) -> Handle:
    """Only the list of `dst` is read and filled."""
    t, chosen = values(tensor), members(group)
    root = member("dst", dst, chosen)
    targets = gather_list if root == chosen.rank() else []
    if root == chosen.rank():
        one_each("gather_list", gather_list, chosen)
        for target in targets:
            _fits("gather_list", target, t, t.numel())
    return _deliver(targets, _collectives.gather(t[None], chosen, root).unbind(), async_op)


@api
def gather_into_tensor(
    output_tensor: Tensor, input_tensor: Tensor, dst: int = 0, group: GroupName = None, async_op: bool = False
) -> Handle:
    t, chosen = values(input_tensor), members(group)
    if is_root := (root := member("dst", dst, chosen)) == chosen.rank():
        _fits("output_tensor", output_tensor, t, t.numel() * chosen.size())
    result = _collectives.gather(t[None], chosen, root)
    return _deliver([output_tensor], [result], async_op) if is_root else finished(async_op)


@api
def scatter(
    tensor: Tensor, scatter_list: list[Tensor], src: int = 0, group: GroupName = None, async_op: bool = False
) -> Handle:
    """Only the list of `src` is read."""
    t, chosen = values(tensor), members(group)
    size, whole = t.numel(), t.view(-1)
    if (root := member("src", src, chosen)) == chosen.rank():
        whole = _flat(one_each("scatter_list", scatter_list, chosen))
        for source in scatter_list:
            _fits("scatter_list", source, t, size)
    return _deliver([tensor], [_collectives.scatter(whole, chosen, root, size)], async_op)


@api
def scatter_tensor(
    output_tensor: Tensor, input_tensor: Tensor, src: int = 0, group: GroupName = None, async_op: bool = False
) -> Handle:
    t, chosen = values(output_tensor), members(group)
    if is_root := (root := member("src", src, chosen)) == chosen.rank():
        _fits("input_tensor", input_tensor, t, t.numel() * chosen.size())
    whole = (values(input_tensor) if is_root else t).view(-1)
    return _deliver([output_tensor], [_collectives.scatter(whole, chosen, root, t.numel())], async_op)


@api
def all_to_all(
    output_tensor_list: list[Tensor], input_tensor_list: list[Tensor], group: GroupName = None, async_op: bool = False
) -> Handle:
    chosen = members(group)
    sent = [t.detach() for t in one_each("input_tensor_list", input_tensor_list, chosen)]
    shapes = [t.shape for t in one_each("output_tensor_list", output_tensor_list, chosen, sent[0].dtype)]
    return _deliver(output_tensor_list, _collectives.exchange_each(sent, chosen, shapes), async_op)


@api
def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Sizes = None,
    input_split_sizes: Sizes = None,
    group: GroupName = None,
    async_op: bool = False,
) -> Handle:
    t, shape, chosen = values(input), unwrap_exact(output).shape, members(group)
    sent = [rows * math.prod(t.shape[1:]) for rows in runs("input", input_split_sizes, t.shape, chosen)]
    received = [rows * math.prod(shape[1:]) for rows in runs("output", output_split_sizes, shape, chosen)]
    _fits("output", output, t, sum(received))
    return _deliver([output], [_collectives.exchange(t.view(-1), chosen, sent, received)], async_op)


@api
def all_to_all_v_c(
    output: Tensor, input: Tensor, send_count_matrix: list[int], group: GroupName = None, async_op: bool = False
) -> Handle:
    """Among `n` members, member `i` sends `send_count_matrix[i * n + j]` rows to member `j`."""
    chosen = members(group)
    n, own = chosen.size(), chosen.rank()
    if len(checks.instance("send_count_matrix", send_count_matrix, list)) != n * n:
        raise TypeError(f"'send_count_matrix' must hold {n * n} counts, but got {send_count_matrix}.")
    received, sent = send_count_matrix[own::n], send_count_matrix[own * n : own * n + n]
    return all_to_all_single(output, input, received, sent, group, async_op)


@api
def isend(tensor: Tensor, dst: int = 0, group: GroupName = None, tag: int = 0) -> CommHandle:
    return _transfers.send(unwrap_exact(tensor), dst, group, tag)


@api
def send(tensor: Tensor, dst: int = 0, group: GroupName = None, tag: int = 0) -> None:
    _transfers.send(unwrap_exact(tensor), dst, group, tag).wait()


@api
def irecv(tensor: Tensor, src: int = 0, group: GroupName = None, tag: int = 0) -> CommHandle:
    """`tensor` changes when the handle is waited for."""
    t = torch.empty_like(values(tensor))
    return Unfinished(_transfers.receive(t, src, group, tag).wait, lambda: _deliver([tensor], [t]))


@api
def recv(tensor: Tensor, src: int = 0, group: GroupName = None, tag: int = 0) -> int:
    """0, for success."""
    _transfers.receive(t := torch.empty_like(values(tensor)), src, group, tag).wait()
    _deliver([tensor], [t])
    return 0


class P2POp(_transfers.Transfer):
    """A transfer for `batch_isend_irecv`."""

    @api
    def __init__(
        self, op: str | Callable[..., Any], tensor: Tensor, peer: int, group: GroupName = None, tag: int = 0
    ) -> None:
        super().__init__(op, checks.instance("tensor", tensor, TensorBase), peer, group, tag)


@api
def batch_isend_irecv(p2p_op_list: list[P2POp]) -> list[CommHandle]:
    """One handle for them all, in a list."""
    transfers = _transfers.batch(p2p_op_list, P2POp)
    buffers = [values(x.tensor) if x.sends else torch.empty_like(values(x.tensor)) for x in transfers]
    targets = [x.tensor for x in transfers if not x.sends]
    results = [t for x, t in zip(transfers, buffers, strict=True) if not x.sends]
    return [Unfinished(_transfers.start(transfers, buffers).wait, lambda: _deliver(targets, results))]
