"""Collectives in a compiled graph.

Each process compiles or refuses by itself, so compiled code must send just what eager code does, in the same order. A
compiler would drop, merge and reorder calls. So each takes a tensor, its turn, from the one before, and the graph
returns the last. The first is an input: if that is false, as in a trial, nothing is sent.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
import torch.distributed as dist

from ms_compat._core import torch_internals, tree
from ms_compat._core.aten import named
from ms_compat._core.recorder import Call

Tensors = list[torch.Tensor]


def _all_reduce(targets: Tensors, sources: Tensors, group: dist.ProcessGroup, numbers: Sequence[int]) -> None:
    dist.all_reduce(targets[0], dist.ReduceOp.RedOpType(numbers[0]), group)


def _broadcast(targets: Tensors, sources: Tensors, group: dist.ProcessGroup, numbers: Sequence[int]) -> None:
    dist.broadcast(targets[0], group=group, group_src=numbers[0])


def _all_gather(targets: Tensors, sources: Tensors, group: dist.ProcessGroup, numbers: Sequence[int]) -> None:
    dist.all_gather(targets, sources[0], group)


def _all_to_all(targets: Tensors, sources: Tensors, group: dist.ProcessGroup, numbers: Sequence[int]) -> None:
    received, sent = numbers[1 : 1 + numbers[0]], numbers[1 + numbers[0] :]
    dist.all_to_all_single(targets[0], sources[0], list(received), list(sent), group)


def _barrier(targets: Tensors, sources: Tensors, group: dist.ProcessGroup, numbers: Sequence[int]) -> None:
    dist.barrier(group)


_KINDS: dict[str, Callable[..., None]] = {
    "c10d::allreduce_": _all_reduce,
    "c10d::broadcast_": _broadcast,
    "c10d::allgather_": _all_gather,
    "c10d::alltoall_base_": _all_to_all,
    "c10d::barrier": _barrier,
}


class Collective(NamedTuple):
    """The arguments of `operator()`, after the turn."""

    targets: Tensors
    """It returns their new values."""
    sources: Tensors
    kind: str
    group: str
    numbers: list[int]

    @classmethod
    def of(cls, call: Call) -> Collective | None:
        """None for any other call. A tensor travels in the order of its memory, which a compiler may change."""
        kind, tensors = call.kernel.name(), tree.leaves(call.args, torch.Tensor)
        if kind not in _KINDS or not all(t.layout is torch.strided and t.is_contiguous() for t in tensors):
            return None
        given = named(*call)
        targets = [] if _KINDS[kind] is _barrier else tree.leaves(call.args[0], torch.Tensor)
        sources = tensors[len(targets) :] if targets else []
        numbers = [given["reduce_op"].op()] if "reduce_op" in given else [given.get("root_rank", 0)]
        if "output_split_sizes" in given:
            numbers = [len(given["output_split_sizes"]), *given["output_split_sizes"], *given["input_split_sizes"]]
        return cls(targets, sources, kind, torch_internals.name_of_group(given["process_group"]), numbers)


@functools.cache
def operator() -> Any:
    """It returns the next turn, and then a tensor for each target."""

    @torch.library.custom_op("ms_compat::collective", mutates_args=())
    def collective(
        turn: torch.Tensor, targets: Tensors, sources: Tensors, kind: str, group: str, numbers: list[int]
    ) -> Tensors:
        plain = torch.contiguous_format
        results = [t.new_zeros(t.shape) if sources else t.clone(memory_format=plain) for t in targets]
        if turn:
            _KINDS[kind](results, [t.contiguous() for t in sources], torch_internals.group_named(group), numbers)
        return [turn.clone(), *results]

    @collective.register_fake
    def _(turn: torch.Tensor, targets: Tensors, *rest: Any) -> Tensors:
        return [t.new_empty(t.shape) for t in (turn, *targets)]

    return torch.ops.ms_compat.collective.default


def place_in_the_world(groups: type[dist.group]) -> tuple[str, int, int] | None:
    """It changes if the program leaves its group of processes, or joins another."""
    world = groups.WORLD
    return None if world is None else (world.group_name, world.rank(), world.size())
