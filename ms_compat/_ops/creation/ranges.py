"""Operators that count, and that lay out grids and combinations."""

from __future__ import annotations

import builtins
import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import torch

from ms_compat._core import changes, checks, declare, device
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.dtypes import (
    Type,
    float32,
    is_inexact,
    torch_dtype,
)
from ms_compat._core.errors import op, summarize
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Operand, as_type
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "arange",
    "cartesian_prod",
    "combinations",
    "linspace",
    "logspace",
    "meshgrid",
    "range",
    "sequence_mask",
    "tensor_range",
    "vander",
]


@renamed(limit="end", delta="step")
@op
@declare.no_effect("maxlen", "As in eager MindSpore")
def range(start: Operand, end: Operand, step: Operand, maxlen: int = 1000000) -> Tensor:
    """`arange` of three values of one kind. `maxlen` only sizes a compiled graph's buffer."""
    checks.integer("maxlen", maxlen, at_least=1)
    values = [wrap(x._t.squeeze()) if isinstance(x, TensorBase) else x for x in (start, end, step)]
    if len({x._t.is_floating_point() if isinstance(x, TensorBase) else isinstance(x, float) for x in values}) > 1:
        raise TypeError(f"'start', 'end' and 'step' must have one type, but got {summarize(values)}.")
    return arange(*values)


@op
def ragged_range(
    starts: TensorBase, limits: TensorBase, deltas: TensorBase, splits_type: Type
) -> tuple[Tensor, Tensor]:
    """Several ranges end to end: where each begins, and their values."""
    given = {"starts": unwrap(starts), "limits": unwrap(limits), "deltas": unwrap(deltas)}
    for name, t in given.items():
        checks.same_dtype("starts", given["starts"], name, checks.rank(name, t, 0, 1))
    start, limit, delta = torch.broadcast_tensors(*torch.atleast_1d(list(given.values())))
    if (delta == 0).any():
        raise ValueError(f"'deltas' must not hold 0, but got {delta.tolist()}.")
    counts = (-((start - limit) // delta) if not is_inexact(start.dtype) else ((limit - start) / delta).ceil()).long()
    counts = counts.clamp(min=0)
    splits, owner = torch.constant_pad_nd(counts.cumsum(0), (1, 0)), torch.repeat_interleave(counts)
    steps = torch.arange(len(owner), device=start.device) - splits[owner]
    return wrap(splits.to(torch_dtype(splits_type))), wrap((start[owner] + steps * delta[owner]).to(start.dtype))


@renamed(stop="end", num="steps")
@op
def linspace(start: Operand, end: Operand, steps: int) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, which get no gradient, in their type or in float32."""
    first, last = _end_point("start", start).detach(), _end_point("end", end).detach()
    checks.same_dtype("start", first, "end", last)
    return wrap(evenly_spaced(first, last, checks.integer("steps", steps, at_least=1)).to(first.dtype))


@op
def logspace(start: Operand, end: Operand, steps: int, base: int = 10, *, dtype: Type = float32) -> Tensor:
    """`base` to the powers in `linspace(start, end, steps)`."""
    powers = evenly_spaced(
        _end_point("start", start), _end_point("end", end), checks.integer("steps", steps, at_least=0)
    )
    return wrap(checks.floating("dtype", (checks.real("base", base, 0) ** powers).to(torch_dtype(dtype))))


def evenly_spaced(first: torch.Tensor, last: torch.Tensor, steps: int) -> torch.Tensor:
    """In double precision. `torch.linspace` would read its ends off the device."""
    wide = torch.promote_types(torch.promote_types(first.dtype, last.dtype), torch.float64)
    first, last = first.to(wide), last.to(wide)
    count = torch.arange(steps, device=first.device)
    values = first + count * (last - first) / max(steps - 1, 1)
    return torch.where(count == steps - 1, last, values) if steps > 1 else values


def _end_point(name: str, value: Operand) -> torch.Tensor:
    if isinstance(value, TensorBase):
        return checks.floating(name, checks.rank(name, unwrap(value), 0))
    return as_type(checks.real(name, value), torch.float32, device.current())


@op
def meshgrid(*inputs: TensorBase, indexing: str = "xy") -> tuple[Tensor, ...]:
    """The coordinates of a grid with `inputs` along its axes. "xy" swaps the first two axes, and "ij" does not."""
    checks.one_of("indexing", checks.instance("indexing", indexing, str), ("xy", "ij"))
    return wrap_all(grid.clone() for grid in torch.meshgrid(_vectors(inputs), indexing=indexing))


@op
def cartesian_prod(*inputs: TensorBase) -> Tensor:
    """A row for each way to take one element from each of `inputs`."""
    return wrap(torch.stack(torch.meshgrid(_vectors(inputs), indexing="ij"), -1).flatten(0, -2))


def _vectors(inputs: Sequence[TensorBase]) -> list[torch.Tensor]:
    if not inputs:
        raise ValueError("'inputs' must not be empty.")
    vectors = [checks.rank("inputs[i]", unwrap(x), 0, 1) for x in inputs]
    for vector in vectors:
        checks.same_dtype("inputs[0]", vectors[0], "inputs[i]", vector)
    return vectors


@renamed(x="input")
@op
def combinations(input: TensorBase, r: int = 2, with_replacement: bool = False) -> Tensor:
    """A row for each way to choose `r` elements of a vector."""
    t = checks.rank("input", unwrap(input), 1)
    r, repeats = checks.integer("r", r, at_least=0), checks.flag("with_replacement", with_replacement)
    # `torch.combinations` needs memory for all `len(t) ** r` tuples.
    choose = itertools.combinations_with_replacement if repeats else itertools.combinations
    chosen = torch.tensor(list(choose(builtins.range(len(t)), r)), dtype=torch.int64, device=t.device)
    return wrap(widened(torch.Tensor.__getitem__, t, chosen, modular=True))


@op
def sequence_mask(lengths: TensorBase, maxlen: int | None = None) -> Tensor:
    """A new last axis that is True for the first `lengths` steps. It is as long as the longest by default."""
    t = checks.indices("lengths", unwrap(lengths))
    count = max(int(t.max()), 0) if maxlen is None else checks.integer("maxlen", maxlen, at_least=1)
    return wrap(torch.arange(count, device=t.device) < t[..., None])


@op
def vander(x: TensorBase, N: int | None = None) -> Tensor:
    """The matrix whose columns are `x` to the powers from `N - 1` down to 0."""
    t = checks.rank("x", unwrap(x), 1)
    count = checks.integer("N", len(t) if N is None else N, at_least=1)
    return wrap(t[:, None] ** torch.arange(count - 1, -1, -1, device=t.device))


tensor_range = range


@op
def arange(start: Operand = 0, end: Operand | None = None, step: Operand = 1, *, dtype: Type | None = None) -> Tensor:
    """Values from `start` up to `end`. They are computed in the widest of the arguments' types, and then cast."""
    return count_in(torch.int32, start, end, step, dtype)


def count_in(widest: torch.dtype, start: Operand, end: Operand | None, step: Operand, dtype: Type | None) -> Tensor:
    """`arange`, computed in `widest` or in any wider type among the arguments."""
    if end is None:
        start, end = 0, start
    numbers = []
    for name, value in (("start", start), ("end", end), ("step", step)):
        number = checks.rank(name, value._t, 0).item() if isinstance(value, TensorBase) else value
        numbers.append(checks.real(name, number, -math.inf, math.inf, "()"))
        is_float = isinstance(numbers[-1], float)
        keeps_type = changes.arange_keeps_float_types if is_float else changes.arange_keeps_integer_types
        if isinstance(value, TensorBase) and keeps_type:
            widest = torch.promote_types(widest, value._t.dtype)
        else:
            widest = torch.promote_types(widest, torch.float32 if is_float else torch.int64)
    first, last, stride = numbers
    return wrap(_counted(first, last, stride, widest).to(torch_dtype(dtype, widest)))


def _counted(start: float, end: float, step: float, dtype: torch.dtype) -> torch.Tensor:
    if step == 0 or (end - start) * step < 0:
        raise ValueError(f"'step' must lead from {start} to {end}, but got {step}.")
    if not dtype.is_floating_point or dtype is torch.float64:
        return torch.arange(start, end, step, dtype=dtype, device=device.current())
    # torch works out the length in double precision, and so finds a fourth value in `arange(1, 1.6, 0.2)`.
    count = math.ceil((np.float32(end) - np.float32(start)) / np.float32(step))
    return (torch.arange(count, dtype=torch.float32, device=device.current()) * step + start).to(dtype)
