"""Operators that order elements. Equal ones keep their order, and NaN counts as the largest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import api, op
from ms_compat._core.torch_internals import holds, is_traced
from ms_compat._core.unsigned import widen, widened
from ms_compat._ops._naming import known_as
from ms_compat._ops._replaceable import replaceable

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["argsort", "intopk", "msort", "sort", "top_k", "topk"]

_LONGEST_SORTED = 1024
"""`torch.topk` breaks ties in no set order. Along an axis up to this long, a stable sort is cheap enough instead."""


@op
def sort(input_x: TensorBase, axis: int = -1, descending: bool = False) -> tuple[Tensor, Tensor]:
    """The sorted values, and their int32 indices."""
    t = unwrap(input_x)
    if t.ndim == 0:
        raise ValueError("'input_x' must have at least one axis, but got a scalar.")
    values, indices = ordered(t, axis, descending)
    return wrap(values), wrap(indices.int())


def ordered(t: torch.Tensor, axis: int, descending: bool) -> tuple[torch.Tensor, torch.Tensor]:
    axis, descending = checks.axis("axis", axis, t.ndim), checks.flag("descending", descending)
    return widened(torch.sort, t, dim=axis, descending=descending, stable=True)


def argsort(input: TensorBase, axis: int = -1, descending: bool = False) -> Tensor:
    """The int32 indices that sort `input`."""
    return sort(input, axis, descending)[1]


def msort(input: TensorBase) -> Tensor:
    """The values, sorted along the first axis."""
    return sort(input, 0)[0]


@op
@declare.no_effect("sorted", "The result is always sorted")
@declare.departure("`topk` takes the first of equal values. MindSpore leaves the order of ties unspecified")
@declare.departure(
    "The method's indices or counts are int32, as on a CPU, and not of the type that Ascend gives. `mint` gives int64"
)
def topk(
    input: TensorBase, k: int | TensorBase, dim: int | None = None, largest: bool = True, sorted: bool = True
) -> tuple[Tensor, Tensor]:
    """The `k` most extreme values along `dim`, or the last axis, with int32 indices. They are always sorted."""
    t = unwrap(input)
    if t.ndim == 0:
        raise RuntimeError("For 'topk', 'input' must have at least one axis, but got a scalar.")
    checks.flag("sorted", sorted)
    values, indices = leading(t, count(k, at_least=1), -1 if dim is None else dim, largest)
    return wrap(values), wrap(indices.int())


def count(k: int | TensorBase, at_least: int) -> int:
    """`k` as an int. In an exported file it may be an input."""
    if isinstance(k, TensorBase) and torch.compiler.is_exporting() and isinstance(symbol := k._t.item(), torch.SymInt):
        holds(symbol >= at_least)
        return cast(int, symbol)
    return checks.integer("k", k, at_least)


def leading(t: torch.Tensor, k: int, axis: int, largest: bool) -> tuple[torch.Tensor, torch.Tensor]:
    axis, largest = checks.axis("dim", axis, t.ndim), checks.flag("largest", largest)
    length = t.shape[axis] if t.ndim else 1
    if not holds(k <= length):
        raise ValueError(f"'k' must be at most {length}, the length of axis {axis}, but got {k}.")
    if t.ndim == 0:
        return widened(torch.topk, t, k, axis, largest)
    indices = extremes(widen(t), k, axis, largest)
    return widened(torch.gather, t, axis, indices), indices


@replaceable
def extremes(t: torch.Tensor, k: int, axis: int, largest: bool) -> torch.Tensor:
    """The first `k` indices of a stable sort."""
    t, length = t.detach(), t.shape[axis]
    if isinstance(k, torch.SymInt) or isinstance(length, torch.SymInt) or not 0 < k < length > _LONGEST_SORTED:
        return ordered(t, axis, largest)[1].narrow(axis, 0, k).contiguous()
    values, indices = t.topk(k + 1, axis, largest)
    chosen, may_read = indices.narrow(axis, 0, k), t.is_cpu and not is_traced()
    if may_read and (torch.gt if largest else torch.lt)(values.narrow(axis, 0, k), values.narrow(axis, 1, k)).all():
        return chosen.contiguous()
    last = values.narrow(axis, k - 1, 1)
    # The kernel may have left out an earlier equal of the last value.
    if not may_read or _same(last, values.narrow(axis, k, 1)).any():
        places = torch.arange(length, device=t.device).view(-1, *[1] * (t.ndim - axis - 1))
        ahead = (t > last) | (t.isnan() > last.isnan()) if largest else (t < last) | (t.isnan() < last.isnan())
        priority = torch.where(ahead, -1, torch.where(_same(t, last), places, length))
        chosen = priority.topk(k, axis, largest=False, sorted=False).indices
    chosen = chosen.sort(axis).values
    return chosen.gather(axis, ordered(t.gather(axis, chosen), axis, largest)[1])


def _same(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return (a == b) | (a.isnan() & b.isnan())


def top_k(input_x: TensorBase, k: int | TensorBase, sorted: bool = True) -> tuple[Tensor, Tensor]:
    """`topk` of the largest values along the last axis."""
    return topk(input_x, k, sorted=sorted)


@op
def kthvalue(input: TensorBase, k: int, dim: int = -1, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    """The `k`th smallest value along `dim`, counting from 1, and its int64 index."""
    t = unwrap(input)
    dim, k = checks.axis("dim", dim, t.ndim), checks.integer("k", k)
    length = t.shape[dim] if t.ndim else 1
    if length and not 1 <= k <= length:
        raise RuntimeError(f"For 'kthvalue', 'k' must be in [1, {length}], but got {k}.")
    if t.numel() == 0:
        raise ValueError(f"'input' must not be empty, but got shape {tuple(t.shape)}.")
    values, indices = widened(torch.kthvalue, t, k, dim, checks.flag("keepdim", keepdim))
    return wrap(values), wrap(indices)


@op
@known_as("NthElement")
def nth_element(input: TensorBase, n: int | TensorBase, reverse: bool) -> Tensor:
    """The `n`th smallest value along the last axis, counting from 0, or with `reverse` the `n`th largest."""
    t, n = unwrap(input), checks.integer("n", n, at_least=0)
    if t.ndim == 0 or n >= t.shape[-1]:
        raise ValueError(f"'n' must be a position in the last axis of shape {tuple(t.shape)}, but got {n}.")
    values, _ = widened(torch.kthvalue, t, t.shape[-1] - n if reverse else n + 1)
    return wrap(values)


@op
def intopk(x1: TensorBase, x2: TensorBase, k: int) -> Tensor:
    """Whether fewer than `k` scores in each row of `x1` beat that of its class in `x2`.

    It is False for a class out of range, and for a row with a score that is not finite.
    """
    scores = checks.rank("x1", checks.floating("x1", unwrap(x1)), 2)
    classes = checks.shape_is("x2", checks.indices("x2", unwrap(x2)), scores.shape[:1])
    inside = classes.clamp(0, scores.shape[1] - 1)
    beaten_by = (scores > scores.gather(1, inside[:, None])).sum(1)
    return wrap((beaten_by < checks.integer("k", k)) & (inside == classes) & scores.isfinite().all(1))


@api
@known_as("InvertPermutation")
def invert_permutation(x: Sequence[int]) -> tuple[int, ...]:
    """The position of each of 0, 1, 2 and so on in `x`."""
    order = checks.integers("x", checks.instance("x", x, tuple, list))
    if set(order) != set(range(len(order))):
        raise ValueError(f"'x' must hold each of 0 to {len(order) - 1} once, but got {x}.")
    return tuple(sorted(range(len(order)), key=order.__getitem__))
