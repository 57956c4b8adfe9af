"""`pad` and its modes. Each mode extends one axis, and later axes see the padding of earlier ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import op, summarize
from ms_compat._core.promotion import as_type, operand
from ms_compat._core.unsigned import widened
from ms_compat._ops.reduction import reduction
from ms_compat.common import Tensor
from ms_compat.numpy._applying import apply_along_axis
from ms_compat.numpy._arguments import ArrayLike, along, as_torch
from ms_compat.numpy._ranges import linspace

__all__ = ["pad"]

Pair = tuple[Any, ...]
"""A value for the start of an axis, and one for its end."""

_STATISTICS: dict[str, Callable[..., Tensor]] = {
    "maximum": reduction.amax,
    "minimum": reduction.amin,
    "mean": reduction.mean,
}
_MODES = ("constant", "edge", "empty", "linear_ramp", "median", "reflect", "symmetric", "wrap", *_STATISTICS)


@op
def pad(
    arr: ArrayLike,
    pad_width: ArrayLike,
    mode: str | Callable[..., Tensor] = "constant",
    stat_length: ArrayLike | None = None,
    constant_values: ArrayLike = 0,
    end_values: ArrayLike = 0,
    reflect_type: str = "even",
    **kwargs: Any,
) -> Tensor:
    """Extend each axis at both ends. Pairs start at the first axis, and a negative width counts as 0."""
    t = as_torch(arr).clone()
    pairs = _pairs("pad_width", pad_width, t.ndim)
    widths = [tuple([max(width, 0) for width in checks.integers("pad_width", pair)]) for pair in pairs]
    if callable(mode):
        x = pad(wrap(t), widths)
        for axis, pair in enumerate(widths):
            x = apply_along_axis(mode, axis, x, pair, axis, kwargs)
        return x
    if checks.one_of("mode", mode, _MODES) == "median":
        raise NotImplementedError("'mode' cannot be 'median', which no MindSpore release has.")
    for axis, pair in enumerate(widths):
        if not any(pair):
            continue
        if mode in ("constant", "empty"):
            t = _constant(t, axis, pair, _pairs("constant_values", constant_values, t.ndim)[axis])
        elif t.shape[axis] == 0:
            raise ValueError(f"'mode' {mode!r} cannot extend an empty axis, but got shape {tuple(t.shape)}.")
        elif mode in _STATISTICS:
            t = _statistic(t, axis, pair, _pairs("stat_length", stat_length, t.ndim)[axis], _STATISTICS[mode])
        elif mode == "linear_ramp":
            t = _ramp(t, axis, pair, _pairs("end_values", end_values, t.ndim)[axis])
        else:
            odd = checks.one_of("reflect_type", reflect_type, ("even", "odd")) == "odd"
            t = widened(_copies, t, axis, pair, mode, odd, modular=True)
    return wrap(t)


def _pairs(name: str, value: Any, ndim: int) -> list[Pair]:
    table = np.array(_plain(value), dtype=object)
    if table.shape not in ((), (1,), (2,), (1, 2), (ndim, 2)):
        raise ValueError(f"'{name}' must be one value, one pair or {ndim} pairs, but got {summarize(value)}.")
    return [tuple(pair) for pair in np.broadcast_to(table, (ndim, 2))]


def _plain(value: Any) -> Any:
    if isinstance(value, TensorBase):
        return value._t.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _between(t: torch.Tensor, axis: int, widths: Pair, borders: list[torch.Tensor]) -> torch.Tensor:
    before, after = (
        border.expand(*t.shape[:axis], width, *t.shape[axis + 1 :])
        for border, width in zip(borders, widths, strict=True)
    )
    return torch.cat([before, t, after], axis)


def _constant(t: torch.Tensor, axis: int, widths: Pair, values: Pair) -> torch.Tensor:
    return _between(t, axis, widths, [as_type(operand(value), t.dtype, t.device) for value in values])


def _statistic(t: torch.Tensor, axis: int, widths: Pair, lengths: Pair, reduce: Callable[..., Tensor]) -> torch.Tensor:
    whole = t.shape[axis]
    head, tail = (whole if n is None else min(checks.integer("stat_length", n, at_least=1), whole) for n in lengths)
    ends = t.narrow(axis, 0, head), t.narrow(axis, whole - tail, tail)
    return _between(t, axis, widths, [reduce(wrap(end), axis, True)._t for end in ends])


def _ramp(t: torch.Tensor, axis: int, widths: Pair, ends: Pair) -> torch.Tensor:
    (before, after), dtype = widths, wrap(t).dtype
    rising = linspace(ends[0], wrap(t.select(axis, 0)), before + 1, dtype=dtype, axis=axis)._t
    falling = linspace(wrap(t.select(axis, -1)), ends[1], after + 1, dtype=dtype, axis=axis)._t
    return torch.cat([rising.narrow(axis, 0, before), t, falling.narrow(axis, 1, after)], axis)


def _copies(t: torch.Tensor, axis: int, widths: Pair, mode: str, odd: bool) -> torch.Tensor:
    """The modes in which each new element comes from one old element."""
    length = t.shape[axis]
    positions = torch.arange(-widths[0], length + widths[1], device=t.device)
    if mode == "edge" or length == 1:
        return t.index_select(axis, positions.clamp(0, length - 1))
    if mode == "wrap":
        return t.index_select(axis, positions % length)
    # A period is the axis and then its mirror image. An odd image is upside down too, so each period starts higher.
    repeats_edge = mode == "symmetric"
    period = 2 * (length - 1 + repeats_edge)
    phase = positions % period
    mirrored = phase >= length
    values = t.index_select(axis, torch.where(mirrored, period - repeats_edge - phase, phase))
    if not odd:
        return values
    first, last = t.narrow(axis, 0, 1), t.narrow(axis, -1, 1)
    periods = along(positions // period, axis, t.ndim).to(t.dtype)
    return torch.where(along(mirrored, axis, t.ndim), 2 * last - values, values) + periods * 2 * (last - first)
