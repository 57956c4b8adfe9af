"""`mindspore.communication.comm_func`: collectives that return new tensors, and have gradients.

`src`, `dst` and `peer` are ranks in the world.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.distributed as dist

from ms_compat._core import checks, device
from ms_compat._core.base import TensorBase, unwrap_exact, wrap, wrap_all
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.communication import _collectives, _transfers
from ms_compat.communication._arguments import GroupName, member, members, one_each, reduction, runs
from ms_compat.communication._collectives import ReduceOp as ReduceOp
from ms_compat.communication._in_place import all_to_all_v_c as all_to_all_v_c
from ms_compat.communication._transfers import CommHandle as CommHandle
from ms_compat.communication._transfers import finished
from ms_compat.communication.management import HCCL_WORLD_COMM_GROUP as _WORLD

__all__ = [
    "P2POp",
    "all_gather_into_tensor",
    "all_reduce",
    "all_to_all_single_with_output_shape",
    "all_to_all_v_c",
    "all_to_all_with_output_shape",
    "barrier",
    "batch_isend_irecv",
    "broadcast",
    "gather_into_tensor",
    "irecv",
    "isend",
    "recv",
    "reduce",
    "reduce_scatter_tensor",
    "scatter_tensor",
    "send",
]

Shaped = Tensor | Sequence[int]
Pending = tuple[Tensor, CommHandle | None]


@api
def all_reduce(tensor: Tensor, op: str = ReduceOp.SUM, group: str = _WORLD, async_op: bool = False) -> Pending:
    return wrap(_collectives.all_reduce(unwrap_exact(tensor), members(group), reduction(op))), finished(async_op)


@api
def all_gather_into_tensor(tensor: Tensor, group: str = _WORLD, async_op: bool = False) -> Pending:
    """The members' tensors, joined along the first axis."""
    return wrap(_collectives.all_gather(torch.atleast_1d(unwrap_exact(tensor)), members(group))), finished(async_op)


@api
def reduce_scatter_tensor(
    tensor: Tensor, op: str = ReduceOp.SUM, group: str = _WORLD, async_op: bool = False
) -> Pending:
    """This member's share of the first axis of what `all_reduce` gives."""
    t, chosen = unwrap_exact(tensor), members(group)
    runs("tensor", None, t.shape, chosen)
    return wrap(_collectives.reduce_scatter(t, chosen, reduction(op))), finished(async_op)


@api
def reduce(tensor: Tensor, dst: int, op: str = ReduceOp.SUM, group: str = _WORLD) -> Tensor:
    """For `dst`, what `all_reduce` gives. The others get one zero."""
    chosen = members(group)
    root = member("dst", dst, chosen)
    return _for_root(_collectives.all_reduce(unwrap_exact(tensor), chosen, reduction(op)), chosen, root)


@api
def gather_into_tensor(tensor: Tensor, dst: int = 0, group: str = _WORLD) -> Tensor:
    """For `dst`, the members' tensors, joined along the first axis. The others get one zero."""
    chosen = members(group)
    root = member("dst", dst, chosen)
    return _for_root(_collectives.gather(torch.atleast_1d(unwrap_exact(tensor)), chosen, root), chosen, root)


def _for_root(t: torch.Tensor, group: dist.ProcessGroup, root: int) -> Tensor:
    """The others' zero is an empty sum of `t`, so that they take part in the backward pass too."""
    return wrap(t if group.rank() == root else t.reshape(-1)[:0].sum(0, keepdim=True).to(t.dtype))


@api
def scatter_tensor(tensor: Tensor, src: int = 0, group: str = _WORLD) -> Tensor:
    """This member's share of the first axis of the tensor of `src`. Each member gives one of that shape."""
    t, chosen = unwrap_exact(tensor), members(group)
    return wrap(_collectives.scatter(t, chosen, member("src", src, chosen), runs("tensor", None, t.shape, chosen)[0]))


@api
def broadcast(tensor: Tensor, src: int = 0, group: str = _WORLD) -> Tensor:
    chosen = members(group)
    return wrap(_collectives.broadcast(unwrap_exact(tensor), chosen, member("src", src, chosen)))


@api
def barrier(group: str = _WORLD) -> None:
    dist.barrier(members(group))


@api
def all_to_all_with_output_shape(
    output_shape_list: Sequence[Shaped],
    input_tensor_list: Sequence[Tensor],
    group: GroupName = None,
    async_op: bool = False,
) -> tuple[tuple[Tensor, ...], CommHandle | None]:
    """Send each member a tensor, and get one from each."""
    chosen = members(group)
    sent = one_each("input_tensor_list", input_tensor_list, chosen)
    shapes = [
        _shape("output_shape_list", x) for x in checks.instance("output_shape_list", output_shape_list, list, tuple)
    ]
    if len(shapes) != len(sent):
        raise TypeError(f"'output_shape_list' must hold {len(sent)} shapes, but got {len(shapes)}.")
    return wrap_all(_collectives.exchange_each(sent, chosen, shapes)), finished(async_op)


@api
def all_to_all_single_with_output_shape(
    output_shape: Shaped,
    tensor: Tensor,
    output_split_sizes: Sequence[int] | None = None,
    input_split_sizes: Sequence[int] | None = None,
    group: GroupName = None,
    async_op: bool = False,
) -> Pending:
    """Send each member a run of rows, and join the runs that come back."""
    t, shape, chosen = unwrap_exact(tensor), _shape("output_shape", output_shape), members(group)
    sent = [rows * math.prod(t.shape[1:]) for rows in runs("input", input_split_sizes, t.shape, chosen)]
    received = [rows * math.prod(shape[1:]) for rows in runs("output", output_split_sizes, shape, chosen)]
    return wrap(_collectives.exchange(t.reshape(-1), chosen, sent, received).view(shape)), finished(async_op)


def _shape(name: str, given: Shaped) -> tuple[int, ...]:
    if isinstance(given, TensorBase):
        return tuple(given._t.shape)
    return checks.integers(name, checks.instance(name, given, tuple, list), at_least=0)


@api
def isend(tensor: Tensor, dst: int = 0, group: str = _WORLD, tag: int = 0) -> CommHandle:
    return _transfers.send(_untaped(tensor), dst, group, tag)


@api
def send(tensor: Tensor, dst: int = 0, group: str = _WORLD, tag: int = 0) -> None:
    _transfers.send(_untaped(tensor), dst, group, tag).wait()


def _untaped(tensor: Tensor) -> torch.Tensor:
    if (t := unwrap_exact(tensor)).requires_grad:
        raise NotImplementedError("ms_compat does not support the gradient of 'tensor'. Use stop_gradient.")
    return t


@api
def irecv(tensor: Tensor, src: int = 0, group: str = _WORLD, tag: int = 0) -> tuple[Tensor, CommHandle]:
    """A new tensor with the shape and the type of `tensor`, which is full once the handle has been waited for."""
    t = unwrap_exact(tensor)
    return wrap(t := t.new_empty(t.shape)), _transfers.receive(t, src, group, tag)


@api
def recv(tensor: Tensor, src: int = 0, group: str = _WORLD, tag: int = 0) -> Tensor:
    t = unwrap_exact(tensor)
    _transfers.receive(t := t.new_empty(t.shape), src, group, tag).wait()
    return wrap(t)


class P2POp(_transfers.Transfer):
    """A transfer for `batch_isend_irecv`. For a receipt, `tensor` may be a shape, with `recv_dtype`."""

    @api
    def __init__(
        self,
        op: str | Callable[..., Any],
        tensor: Tensor | tuple[int, ...],
        peer: int,
        group: GroupName = None,
        tag: int = 0,
        *,
        recv_dtype: Type | None = None,
    ) -> None:
        super().__init__(op, checks.instance("tensor", tensor, TensorBase, tuple), peer, group, tag)
        self.recv_dtype = checks.instance("recv_dtype", recv_dtype, Type, type(None))

    def _buffer(self) -> torch.Tensor:
        if self.sends:
            return _untaped(self.tensor)
        if isinstance(self.tensor, TensorBase):
            return self.tensor._t.new_empty(self.tensor._t.shape)
        if self.recv_dtype is None:
            raise ValueError(f"'recv_dtype' must be given where 'tensor' is a shape, as {self.tensor} is.")
        return torch.empty(self.tensor, dtype=torch_dtype(self.recv_dtype), device=device.current())


@api
def batch_isend_irecv(p2p_op_list: list[P2POp]) -> tuple[Tensor, ...]:
    """What each receipt got, and a zero for each send."""
    buffers = [transfer._buffer() for transfer in _transfers.batch(p2p_op_list, P2POp)]
    _transfers.start(p2p_op_list, buffers).wait()
    return wrap_all(t.new_zeros(()) if x.sends else t for x, t in zip(p2p_op_list, buffers, strict=True))
