"""What the functions over a group of processes take."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.distributed as dist

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap_exact
from ms_compat._core.errors import summarize
from ms_compat.communication import _collectives, management

GroupName = str | None
"""None is the group of all processes."""


def members(group: GroupName) -> dist.ProcessGroup:
    return management.process_group(management.GlobalComm.WORLD_COMM_GROUP if group is None else group)


def member(name: str, rank: int, group: dist.ProcessGroup) -> int:
    """The place in `group` of the process that has `rank` in the world."""
    ranks = dist.get_process_group_ranks(group)
    return ranks.index(checks.one_of(name, checks.integer(name, rank), ranks))


def peer(name: str, rank: int, group: dist.ProcessGroup) -> int:
    """`rank`, if that is another member of `group`."""
    if member(name, rank, group) == group.rank():
        raise ValueError(f"'{name}' must be the rank of another process, but got {rank}, this one's.")
    return int(rank)


def reduction(op: str) -> str:
    return checks.one_of("op", checks.instance("op", op, str), list(_collectives.REDUCTIONS))


def values(x: TensorBase) -> torch.Tensor:
    """What is sent of `x`, off the tape."""
    return unwrap_exact(x).detach().contiguous()


def one_each(
    name: str, tensors: Sequence[TensorBase], group: dist.ProcessGroup, dtype: torch.dtype | None = None
) -> list[torch.Tensor]:
    """A tensor for each member. They have one type, which is `dtype` if that is given."""
    found = [unwrap_exact(x) for x in checks.instance(name, tensors, list, tuple)]
    if len(found) != group.size():
        raise TypeError(f"'{name}' must hold a tensor for each of {group.size()} processes, but got {len(found)}.")
    if any(t.dtype != (dtype or found[0].dtype) for t in found):
        raise TypeError(f"the tensors must have one type, but '{name}' is {summarize(tensors)}.")
    return found


def runs(name: str, sizes: Sequence[int] | None, shape: Sequence[int], group: dist.ProcessGroup) -> list[int]:
    """How many rows of a tensor of `shape` each member has. With no `sizes`, they have equal shares."""
    parts = group.size()
    if sizes is None or not len(sizes):
        if not shape or shape[0] % parts:
            raise ValueError(f"the first axis of '{name}' must divide among {parts} processes, but got {tuple(shape)}.")
        return [shape[0] // parts] * parts
    found = list(checks.integers(f"{name}_split_sizes", sizes, at_least=0))
    if len(found) != parts or not shape or sum(found) != shape[0]:
        raise ValueError(
            f"'{name}_split_sizes' must be {parts} parts of the first axis of {tuple(shape)}, but got {sizes}."
        )
    return found
