"""Operators that take or replace a block of a tensor."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks
from ms_compat._core.aliasing import wrap_reshaped, wrap_view
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.unsigned import widened
from ms_compat._ops._naming import known_as

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["narrow", "select_scatter", "slice", "slice_scatter", "strided_slice", "tensor_slice"]


@renamed(input_x="input")
@op
def slice(input: TensorBase, begin: Shape, size: Shape) -> Tensor:
    """The block that starts at `begin` and has shape `size`, in which -1 reaches to the end."""
    t = unwrap(input)
    starts, lengths = checks.integers("begin", begin, at_least=0), checks.integers("size", size, at_least=-1)
    if not len(starts) == len(lengths) == t.ndim:
        raise ValueError(f"'begin' and 'size' must each have {t.ndim} items, but got {starts} and {lengths}.")
    for axis, (start, length, whole) in enumerate(zip(starts, lengths, t.shape, strict=True)):
        if start + max(length, 0) > whole:
            raise ValueError(f"'begin' {starts} and 'size' {lengths} pass the end of axis {axis}, of length {whole}.")
        t = t.narrow(axis, start, whole - start if length == -1 else length)
    return wrap_reshaped(t, input)


@op
def strided_slice(
    input_x: TensorBase,
    begin: Shape,
    end: Shape,
    strides: Shape,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
) -> Tensor:
    """`input_x[begin[0]:end[0]:strides[0], ...]`.

    Bit `i` of a mask changes item `i` of that index: it drops its start or its stop, or makes it `...`, None or an int.
    """
    checks.instance("begin", begin, tuple, list, TensorBase)
    check_masks(begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)
    starts, stops, steps = (
        checks.integers("begin", begin),
        checks.integers("end", end),
        checks.integers("strides", strides),
    )
    if not len(starts) == len(stops) == len(steps):
        raise ValueError(f"'begin', 'end' and 'strides' must have one length, but got {starts}, {stops} and {steps}.")
    if 0 in steps:
        raise ValueError(f"'strides' must not hold 0, but got {steps}.")
    t, axis = unwrap(input_x), 0
    for i, (start, stop, step) in enumerate(zip(starts, stops, steps, strict=True)):
        if ellipsis_mask >> i & 1:
            axis = max(axis, t.ndim - sum(not new_axis_mask >> later & 1 for later in range(i + 1, len(steps))))
        elif new_axis_mask >> i & 1:
            t, axis = t.unsqueeze(axis), axis + 1
        elif axis >= t.ndim:
            raise ValueError(f"'begin' has too many items for shape {tuple(unwrap(input_x).shape)}: {starts}.")
        elif shrink_axis_mask >> i & 1:
            t = t.select(axis, 0 if begin_mask >> i & 1 else start)
        else:
            span = builtins.slice(None if begin_mask >> i & 1 else start, None if end_mask >> i & 1 else stop, step)
            t, axis = _along(t, axis, span), axis + 1
    return wrap_view(t, input_x)


def check_masks(begin: int, end: int, ellipsis: int, new_axis: int, shrink_axis: int) -> None:
    masks = {"begin": begin, "end": end, "ellipsis": ellipsis, "new_axis": new_axis, "shrink_axis": shrink_axis}
    for name, mask in masks.items():
        checks.integer(f"{name}_mask", mask, at_least=0)
    if ellipsis & (ellipsis - 1):
        raise ValueError(f"'ellipsis_mask' may have only one bit set, but got {ellipsis}.")


def _along(t: torch.Tensor, axis: int, span: builtins.slice) -> torch.Tensor:
    skipped = (builtins.slice(None),) * axis
    if span.step > 0:
        return t[(*skipped, span)]
    chosen = range(t.shape[axis])[span][::-1]  # torch has no negative steps
    forward = builtins.slice(chosen.start, chosen.stop, chosen.step) if chosen else builtins.slice(0)
    return widened(torch.flip, t[(*skipped, forward)], (axis,), modular=True)


@renamed(inputs="input")
@op
def narrow(input: TensorBase, axis: int, start: int, length: int) -> Tensor:
    """`length` slices along `axis`, at least one, from `start` on."""
    axis = checks.axis("axis", axis, unwrap(input).ndim)
    return narrow_view(
        input, axis, checks.integer("start", start, at_least=0), checks.integer("length", length, at_least=1)
    )


@op
@known_as("narrow")
def narrow_view(input: TensorBase, dim: int, start: int, length: int) -> Tensor:
    """`narrow`, where `start` may count from the end and `length` may be 0."""
    t = unwrap(input)
    dim, start = checks.axis("dim", dim, t.ndim), checks.integer("start", start)
    if t.ndim and abs(start) > t.shape[dim]:
        raise ValueError(f"'start' must be in [{-t.shape[dim]}, {t.shape[dim]}], but got {start}.")
    return wrap_view(t.narrow(dim, start, checks.integer("length", length, at_least=0)), input)


@op
def select(input: TensorBase, dim: int, index: int) -> Tensor:
    """One slice along `dim`, without that axis."""
    t = unwrap(input)
    dim = checks.axis("dim", dim, t.ndim)
    return wrap_view(t.select(dim, _position(index, t, dim)), input)


@op
def slice_scatter(
    input: TensorBase, src: TensorBase, axis: int = 0, start: int | None = None, end: int | None = None, step: int = 1
) -> Tensor:
    """A copy of `input` with `src` in place of `start:end:step` along `axis`."""
    t, new = unwrap(input), unwrap(src)
    checks.same_dtype("input", t, "src", new)
    axis, step = checks.axis("axis", axis, t.ndim), checks.integer("step", step, at_least=1)
    start = None if start is None else checks.integer("start", start)
    end = None if end is None else checks.integer("end", end)
    checks.shape_is("src", new, _along(t, axis, builtins.slice(start, end, step)).shape)
    return wrap(torch.slice_scatter(t, new, axis, start, end, step))


@op
def select_scatter(input: TensorBase, src: TensorBase, axis: int, index: int) -> Tensor:
    """A copy of `input` with `src` in place of one slice along `axis`."""
    t, new = unwrap(input), unwrap(src)
    checks.same_dtype("input", t, "src", new)
    axis = checks.axis("axis", axis, t.ndim)
    index = _position(index, t, axis)
    return wrap(torch.select_scatter(t, checks.shape_is("src", new, t.select(axis, index).shape), axis, index))


def _position(index: int, t: torch.Tensor, axis: int) -> int:
    index, length = checks.integer("index", index), t.shape[axis] if t.ndim else 0
    if not -length <= index < length:
        raise ValueError(f"'index' must be in [{-length}, {length}), but got {index}.")
    return index


tensor_slice = slice
