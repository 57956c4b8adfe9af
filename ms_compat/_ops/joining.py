"""Operators that join, split or repeat tensors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_view
from ms_compat._core.checks import Ints, Shape
from ms_compat._core.errors import keywords, op
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["cat", "chunk", "concat", "repeat_interleave", "split", "stack", "tile", "unbind", "unstack"]


@op
def concat(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor:
    """Join tensors along an axis that they have."""
    parts = _unwrap_sequence(tensors)
    return wrap(torch.cat(parts, checks.axis("axis", axis, parts[0].ndim)))


@op
def stack(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor:
    """Join tensors of one shape along a new axis."""
    parts = _unwrap_sequence(tensors)
    for part in parts:
        checks.same_dtype("tensors[0]", parts[0], "tensors[i]", part)
    return wrap(torch.stack(parts, checks.axis("axis", axis, parts[0].ndim + 1)))


def _unwrap_sequence(tensors: Sequence[TensorBase]) -> list[torch.Tensor]:
    if not checks.instance("tensors", tensors, list, tuple):
        raise ValueError("'tensors' must not be empty.")
    return [unwrap(x) for x in tensors]


@op
def split(tensor: TensorBase, split_size_or_sections: Ints, axis: int = 0) -> tuple[Tensor, ...]:
    """Cut into pieces of one length, the last perhaps shorter, or of the listed lengths."""
    t, name = unwrap(tensor), "split_size_or_sections"
    axis = checks.axis("axis", axis, t.ndim)
    if isinstance(split_size_or_sections, list | tuple):
        return _views(t.split(checks.integers(name, split_size_or_sections, at_least=0), axis), tensor)
    return _views(t.split(checks.integer(name, split_size_or_sections, at_least=1), axis), tensor)


@op
def chunk(input: TensorBase, chunks: int, axis: int = 0) -> tuple[Tensor, ...]:
    """Cut into at most `chunks` pieces of one length, the last perhaps shorter."""
    t = unwrap(input)
    return _views(t.chunk(checks.integer("chunks", chunks, at_least=1), checks.axis("axis", axis, t.ndim)), input)


@keywords(input_x="input", dim="axis")
@op
def unstack(input: TensorBase, axis: int = 0) -> tuple[Tensor, ...]:
    """The slices along `axis`, without that axis."""
    t = unwrap(input)
    if t.ndim == 0:
        raise ValueError("'input' must have at least one axis, but got a scalar.")
    return _views(t.unbind(checks.axis("axis", axis, t.ndim)), input)


def _views(pieces: Iterable[torch.Tensor], source: TensorBase) -> tuple[Tensor, ...]:
    return tuple([wrap_view(piece, source) for piece in pieces])


@keywords(multiples="dims", reps="dims")
@op
def tile(input: TensorBase, dims: Shape) -> Tensor:
    """Repeat the whole tensor along each axis. `dims` lines up with the last axes."""
    return wrap(torch.tile(unwrap(input), checks.integers("dims", dims, at_least=0)))


@op
def repeat_interleave(input: TensorBase, repeats: Shape, axis: int | None = None) -> Tensor:
    """Repeat each slice along `axis`, or each element of the flattened tensor."""
    t = unwrap(input)
    axis = None if axis is None else checks.axis("axis", axis, t.ndim)
    counts = checks.integers("repeats", repeats, at_least=0)
    each = counts[0] if len(counts) == 1 else torch.tensor(counts, dtype=torch.int64, device=t.device)
    return wrap(widened(torch.repeat_interleave, t, each, axis, modular=True))


cat = concat
unbind = unstack
