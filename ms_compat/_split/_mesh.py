"""The grid of processes, and moving a tensor's pieces over it.

The grid has an axis for each prime factor of the number of processes, so every device matrix is a grouping of its axes,
which are called dims here. `Axes` gives the dims that cut each axis of a tensor, outermost first and in rising order.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import torch
import torch.distributed as dist

from ms_compat._core import torch_internals
from ms_compat._core.cuts import Cut

Dims: TypeAlias = tuple[int, ...]
Axes: TypeAlias = tuple[Dims, ...]

_meshes: dict[tuple[str, tuple[int, ...]], Any] = {}
_checks: list[None] = []
"""An entry for each block of `checking` that is open."""


@functools.cache
def _primes(number: int) -> tuple[int, ...]:
    factor = next((n for n in range(2, number + 1) if number % n == 0), None)
    return () if factor is None else (*_primes(number // factor), factor)


def grid() -> tuple[int, ...]:
    return _primes(dist.get_world_size())


def count(dims: Iterable[int]) -> int:
    """Into how many pieces `dims` cut."""
    return math.prod(grid()[dim] for dim in dims)


def position(dims: Dims) -> int:
    """Which of those pieces this process has."""
    return Cut(grid(), (dims,)).part(dist.get_rank())[0]


def uncut(ndim: int) -> Axes:
    return ((),) * ndim


def by_rows(ndim: int) -> Axes:
    """Each process has its own rows, in the order of the ranks."""
    return (tuple(range(len(grid()))), *uncut(ndim - 1))


def spare(axes: Axes) -> Dims:
    """The dims along which processes have copies."""
    return tuple(dim for dim in range(len(grid())) if not any(dim in dims for dims in axes))


def dims_for(matrix: Iterable[int]) -> list[Dims]:
    """The dims of each axis of a device matrix. As in MindSpore, processes that repeat the work are neighbours."""
    unused, found = list(range(len(grid()))), []
    for length in (matrix := list(matrix)):
        dims: Dims = ()
        for dim in list(unused):
            if length % (count(dims) * grid()[dim]) == 0:
                dims += (unused.pop(unused.index(dim)),)
        if count(dims) != length:
            raise ValueError(
                f"the cuts {matrix} of a strategy must together divide the {dist.get_world_size()} processes."
            )
        found.append(dims)
    return found


def piece_shape(shape: Sequence[int], axes: Axes) -> list[int]:
    return [length // count(dims) for length, dims in zip(shape, axes, strict=True)]


def whole_shape(shape: Sequence[int], axes: Axes) -> list[int]:
    return [length * count(dims) for length, dims in zip(shape, axes, strict=True)]


def redistribute(local: torch.Tensor, source: Axes, target: Axes, partial: Dims = ()) -> torch.Tensor:
    """This process's piece under `target`. The pieces are first added up along the dims in `partial`."""
    if source == target and not partial:
        return local
    agree("moves a tensor", whole_shape(local.shape, source), source, target, partial)
    if not partial and all(new[: len(old)] == old for old, new in zip(source, target, strict=True)):
        for axis, (old, new) in enumerate(zip(source, target, strict=True)):
            length = local.shape[axis] // count(further := new[len(old) :])
            local = local.narrow(axis, position(further) * length, length)
        return local.clone(memory_format=torch.contiguous_format)
    if not local.numel():
        return local.new_empty(piece_shape(whole_shape(local.shape, source), target))
    kept = tuple(_shared_start(old, new) for old, new in zip(source, target, strict=True))
    if local.is_cpu and kept != source:
        return redistribute(_gathered(local, source, kept), kept, target, partial)
    if partial:  # half precision would round each term
        wide = local.to(torch.promote_types(local.dtype, torch.float32))
        return _through_dtensor(wide, source, target, partial).to(local.dtype)
    moved = _through_dtensor(_as_bytes(local).view(*local.shape, -1), (*source, ()), (*target, ()), ())
    return moved.flatten().view(local.dtype).view(moved.shape[:-1])


def _shared_start(first: Dims, second: Dims) -> Dims:
    return first if second[: len(first)] == first else _shared_start(first[:-1], second)


def _gathered(local: torch.Tensor, source: Axes, kept: Axes) -> torch.Tensor:
    """Undo each axis's innermost cuts, on a CPU.

    DTensor cannot: gloo has no all-to-all, and its coalesced gather has a race that corrupts the heap (torch 2.13).
    """
    mesh = _device_mesh("cpu", grid())
    for axis, (old, new) in enumerate(zip(source, kept, strict=True)):
        for dim in reversed(old[len(new) :]):
            pieces = local.new_empty(grid()[dim], *local.shape)
            dist.all_gather([_as_bytes(piece) for piece in pieces], _as_bytes(local), mesh.get_group(dim))
            local = pieces.movedim(0, axis).flatten(axis, axis + 1)
    return local.contiguous()


def _as_bytes(t: torch.Tensor) -> torch.Tensor:
    """Every back end can send those."""
    flat = t.detach().resolve_conj().resolve_neg().contiguous().as_strided([t.numel()], [1])
    return flat.view(torch.uint8)


def _through_dtensor(local: torch.Tensor, source: Axes, target: Axes, partial: Dims) -> torch.Tensor:
    from torch.distributed.tensor import DTensor, Partial, Replicate, Shard

    def placement(axes: Axes, dim: int) -> Any:
        return next((Shard(axis) for axis, dims in enumerate(axes) if dim in dims), Replicate())

    def step(dim: int) -> tuple[Any, Any]:
        return Partial() if dim in partial else placement(source, dim), placement(target, dim)

    runs = {tuple(dims): change for change, dims in itertools.groupby(range(len(grid())), step)}  # one collective each
    mesh = _device_mesh("cuda" if local.is_cuda else "cpu", tuple(map(count, runs)))
    before, after = zip(*runs.values(), strict=True)
    moved = DTensor.from_local(local.detach().contiguous(), mesh, before).redistribute(mesh, after).to_local()
    return moved.contiguous()


def _device_mesh(device_type: str, shape: tuple[int, ...]) -> Any:
    from torch.distributed.device_mesh import init_device_mesh

    if (device_type, shape) not in _meshes:
        _meshes[device_type, shape] = init_device_mesh(device_type, shape)
    return _meshes[device_type, shape]


def forget_meshes() -> None:
    """A group that outlives Python has threads that abort the process."""
    while _meshes:
        torch_internals.drop_groups(_meshes.popitem()[1])


def from_first_copy(local: torch.Tensor, axes: Axes) -> torch.Tensor:
    """`local` as the first of the processes with that piece has it."""
    dims = spare(axes)
    if not dims or local.is_meta or not local.numel():
        return local
    own = _as_bytes(local) if position(dims) == 0 else local.new_zeros(local.nbytes, dtype=torch.uint8)
    return _through_dtensor(own, ((),), ((),), dims).view(local.dtype).view(local.shape)


@contextlib.contextmanager
def checking() -> Iterator[None]:
    """A block in which the processes compare their plans at each step. One that differed would wait for ever."""
    _checks.append(None)
    try:
        yield
        agree("has finished")
    finally:
        _checks.pop()


def agree(*step: object) -> None:
    if _checks and dist.get_backend() != "fake":
        mark = zlib.crc32(repr(step).encode())
        marks = torch.tensor([mark, -mark], device="cpu")
        dist.all_reduce(marks, dist.ReduceOp.MAX)
        if marks.sum():
            steps: list[Any] = [None] * dist.get_world_size()
            dist.all_gather_object(steps, " ".join(map(str, step)))
            other = next(rank for rank, each in enumerate(steps) if each != steps[0])
            raise RuntimeError(
                "The processes must have the same network, strategies and shapes, but where rank 0 "
                f"{steps[0]}, rank {other} {steps[other]}."
            )
