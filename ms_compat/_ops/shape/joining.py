"""Operators that join, split or repeat tensors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.aliasing import wrap_reshaped
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Ints, Shape
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.unsigned import widened
from ms_compat._ops import _short_paths
from ms_compat._ops._short_paths import tried_first

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "cat",
    "chunk",
    "column_stack",
    "concat",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "repeat_elements",
    "repeat_interleave",
    "row_stack",
    "split",
    "stack",
    "tensor_split",
    "tile",
    "unbind",
    "unstack",
    "vsplit",
    "vstack",
]


@tried_first(_short_paths.concat)
@renamed(input_x="tensors")
@op
@declare.departure("`concat` promotes mixed types, which MindSpore's CPU back end refuses")
def concat(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor:
    """Join tensors along an axis that they have."""
    parts = _unwrap_sequence(tensors)
    return wrap(torch.cat(parts, checks.axis("axis", axis, parts[0].ndim)))


@renamed(input_x="tensors", x="tensors")
@op
def stack(tensors: Sequence[TensorBase], axis: int = 0) -> Tensor:
    """Join tensors of one shape along a new axis."""
    parts = _unwrap_sequence(tensors)
    for part in parts:
        checks.same_dtype("tensors[0]", parts[0], "tensors[i]", part)
    return wrap(torch.stack(parts, checks.axis("axis", axis, parts[0].ndim + 1)))


@op
def hstack(tensors: Sequence[TensorBase]) -> Tensor:
    """Join along the second axis, or vectors end to end."""
    return wrap(torch.hstack(_unwrap_sequence(tensors)))


@renamed(inputs="tensors")
@op
def vstack(tensors: Sequence[TensorBase]) -> Tensor:
    """Join along the first axis. A vector counts as a row."""
    return wrap(torch.vstack(_unwrap_sequence(tensors, TypeError)))


@renamed(inputs="tensors")
@op
def dstack(tensors: Sequence[TensorBase]) -> Tensor:
    """Join along the third axis, after `atleast_3d`."""
    return wrap(torch.dstack(_unwrap_sequence(tensors, TypeError)))


@op
def column_stack(tensors: Sequence[TensorBase]) -> Tensor:
    """Join along the second axis. A vector counts as a column."""
    return wrap(torch.column_stack(_unwrap_sequence(tensors)))


def _unwrap_sequence(tensors: Sequence[TensorBase], if_empty: type[Exception] = ValueError) -> list[torch.Tensor]:
    if not checks.instance("tensors", tensors, list, tuple):
        raise if_empty("'tensors' must not be empty.")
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


@op
def tensor_split(input: TensorBase, indices_or_sections: Ints, axis: int = 0) -> tuple[Tensor, ...]:
    """Cut into that many pieces, which differ in length by at most 1, or at the listed positions."""
    t, name = unwrap(input), "indices_or_sections"
    axis = checks.axis("axis", axis, t.ndim)
    if isinstance(indices_or_sections, list | tuple):
        return _views(t.tensor_split(checks.integers(name, indices_or_sections), axis), input)
    return _views(t.tensor_split(checks.integer(name, indices_or_sections, at_least=1), axis), input)


@op
def vsplit(input: TensorBase, indices_or_sections: Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along the first axis."""
    return tensor_split(input, indices_or_sections, 0)


@op
def hsplit(input: TensorBase, indices_or_sections: Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along the second axis."""
    return tensor_split(input, indices_or_sections, 1)


@op
def dsplit(input: TensorBase, indices_or_sections: Ints) -> tuple[Tensor, ...]:
    """`tensor_split` along the third axis."""
    return tensor_split(input, indices_or_sections, 2)


@renamed(input_x="input", dim="axis")
@op
def unstack(input: TensorBase, axis: int = 0) -> tuple[Tensor, ...]:
    """The slices along `axis`, without that axis."""
    t = unwrap(input)
    if t.ndim == 0:
        raise ValueError("'input' must have at least one axis, but got a scalar.")
    return _views(t.unbind(checks.axis("axis", axis, t.ndim)), input)


def _views(pieces: Iterable[torch.Tensor], source: TensorBase) -> tuple[Tensor, ...]:
    return tuple([wrap_reshaped(piece, source) for piece in pieces])


def split_evenly(input_x: TensorBase, axis: int, output_num: int) -> tuple[Tensor, ...]:
    """Cut into `output_num` equal pieces."""
    shape = tuple(unwrap(input_x).shape)
    length = shape[checks.axis("axis", axis, len(shape))]
    if length % output_num:
        raise ValueError(f"'output_num' must divide axis {axis} of shape {shape}, but got {output_num}.")
    return split(input_x, [length // output_num] * output_num, axis)


@renamed(multiples="dims", reps="dims", input_x="input")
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
    if len(counts) == 1:
        return wrap(widened(torch.repeat_interleave, t, counts[0], axis, modular=True))
    each = torch.tensor(counts, dtype=torch.int64, device=t.device)
    return wrap(widened(torch.repeat_interleave, t, each, axis, modular=True, output_size=sum(counts)))


@op
def repeat_elements(x: TensorBase, rep: int, axis: int = 0) -> Tensor:
    """Repeat each slice along `axis`, `rep` times."""
    return repeat_interleave(x, checks.integer("rep", rep, at_least=1), checks.integer("axis", axis))


cat = concat
row_stack = vstack
unbind = unstack
