"""Differences, integrals and interpolation of sampled values."""

from __future__ import annotations

import math
from typing import Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.checks import Axes
from ms_compat._core.errors import op
from ms_compat._core.promotion import Operand
from ms_compat._ops.reduction import cumulative
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, as_torch, at_least_single, half_or_single, only_tensor, promoted
from ms_compat.numpy._binary import remainder

__all__ = ["diff", "ediff1d", "gradient", "interp", "trapz", "unwrap"]


@op
def diff(
    a: TensorBase, n: int = 1, axis: int = -1, prepend: Operand | None = None, append: Operand | None = None
) -> Tensor:
    """Differences of neighbours along `axis`, taken `n` times, after extending that axis at either end."""
    t = as_torch(only_tensor(a))
    axis = checks.axis("axis", axis, t.ndim)
    if checks.integer("n", n, at_least=0) == 0:
        return wrap(t.clone())
    if prepend is not None or append is not None:
        t = torch.cat(promoted(*_border(prepend, t, axis), t, *_border(append, t, axis)), axis)
    if t.ndim == 0 or n >= t.shape[axis]:
        raise ValueError(f"'n' must be less than the length of axis {axis} in shape {tuple(t.shape)}, but got {n}.")
    return cumulative.diff(wrap(t), n, axis)


def _border(value: Operand | None, t: torch.Tensor, axis: int) -> list[torch.Tensor]:
    if value is None:
        return []
    border = as_torch(checks.instance("prepend or append", value, TensorBase, int, float, bool))
    border = border[(None,) * (t.ndim - border.ndim)]
    return [border.expand(*t.shape[:axis], -1, *t.shape[axis + 1 :])]


@op
def ediff1d(ary: TensorBase, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None) -> Tensor:
    """Differences of neighbours in the flattened tensor, between the values `to_begin` and `to_end`."""
    steps = diff(only_tensor(ary).ravel())
    parts = [as_torch(part).reshape(-1).to(steps._t.dtype) for part in (to_begin, steps, to_end) if part is not None]
    return wrap(torch.cat(parts))


@op
@declare.refused("Uneven spacing, as in MindSpore")
def gradient(f: ArrayLike, *varargs: Operand, axis: Axes = None, edge_order: int = 1) -> Any:
    """Central differences along each axis, in ascending order. `varargs` has one spacing, or one for each axis."""
    checks.unsupported("edge_order", edge_order, 1)
    t = at_least_single(as_torch(f))
    axes = sorted(checks.axes("axis", axis, t.ndim))
    spacings = varargs if len(varargs) > 1 else (varargs or (1,)) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"'varargs' must have one spacing or {len(axes)} of them, but has {len(varargs)}.")
    slopes = []
    for position, spacing in zip(axes, map(as_torch, spacings), strict=True):
        if spacing.ndim:
            raise NotImplementedError("'varargs' must be scalars: no MindSpore release takes uneven spacing.")
        slopes.append(wrap(torch.gradient(t, dim=position)[0] / spacing))
    return slopes[0] if len(slopes) == 1 else slopes


@op
def trapz(y: ArrayLike, x: ArrayLike | None = None, dx: ArrayLike = 1.0, axis: int = -1) -> Tensor:
    """The integral by the trapezoidal rule, over the points `x` or else steps of `dx`. It is float16 or float32."""
    t = half_or_single(as_torch(y))
    axis = checks.axis("axis", axis, t.ndim) - t.ndim
    steps = as_torch(dx if x is None else x)
    steps = steps.reshape(*steps.shape, *[1] * (-axis - steps.ndim)) if steps.ndim else steps
    steps = steps if x is None else steps.diff(dim=axis)
    count = t.shape[axis] - 1
    return wrap(((t.narrow(axis, 0, count) + t.narrow(axis, 1, count)) * steps.to(t.dtype) / 2).sum(axis))


@op
def unwrap(p: ArrayLike, discont: float = math.pi, axis: int = -1) -> Tensor:
    """Add multiples of 2 pi to angles, so that no step along `axis` of `discont` or more exceeds pi."""
    t = at_least_single(as_torch(p))
    steps = diff(wrap(t), axis=axis)._t
    reduced = remainder(wrap(steps + math.pi), 2 * math.pi)._t - math.pi
    reduced = reduced.masked_fill((reduced == -math.pi) & (steps > 0), math.pi)
    turns = (reduced - steps).masked_fill(steps.abs() < checks.real("discont", discont), 0).cumsum(axis)
    return wrap(t + torch.cat([torch.zeros_like(t.narrow(axis, 0, 1)), turns], axis))


@op
def interp(
    x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: Operand | None = None, right: Operand | None = None
) -> Tensor:
    """The line through the ascending points (`xp`, `fp`) at `x`. Beyond them, `left` and `right`."""
    t = at_least_single(as_torch(x))
    knots = checks.rank("xp", as_torch(xp), 1).to(t.dtype)
    heights = checks.shape_is("fp", as_torch(fp), knots.shape).to(t.dtype)
    if not len(knots):
        raise ValueError("'xp' must not be empty.")
    upper = torch.searchsorted(knots.contiguous(), t.contiguous()).clamp(max=len(knots) - 1)
    lower = (upper - 1).clamp(min=0)
    x0, x1, y0, y1 = knots.take(lower), knots.take(upper), heights.take(lower), heights.take(upper)
    inside = torch.lerp(y0, y1, (t - x0) / (x1 - x0).masked_fill(x0 == x1, math.inf))
    below = heights[0] if left is None else as_torch(left).to(t.dtype)
    above = heights[-1] if right is None else as_torch(right).to(t.dtype)
    return wrap(torch.where(t < knots[0], below, torch.where(t > knots[-1], above, inside)))
