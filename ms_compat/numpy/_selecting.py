"""Choosing elements by conditions or by indices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import api, op
from ms_compat._core.integer_tape import untaped
from ms_compat._core.unsigned import widened
from ms_compat._ops.indexing import gathering
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, as_tensor, as_torch, common_dtype, promoted

__all__ = [
    "argwhere",
    "choose",
    "piecewise",
    "ravel_multi_index",
    "select",
    "take",
    "take_along_axis",
    "unravel_index",
    "where",
]


@op
def where(condition: ArrayLike, x: ArrayLike | None = None, y: ArrayLike | None = None) -> Tensor:
    """`x` where `condition` is nonzero, and `y` elsewhere."""
    if x is None or y is None:
        raise TypeError("'x' and 'y' must both be given. For the positions where a condition holds, use 'argwhere'.")
    return wrap(_where(as_torch(condition), *promoted(as_torch(x), as_torch(y))))


def _where(condition: torch.Tensor, a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return widened(torch.where, untaped(condition).bool(), a, b, modular=True)


@op
def select(condlist: ArrayLike, choicelist: ArrayLike, default: ArrayLike = 0) -> Tensor:
    """At each position, the choice that goes with the first condition to hold, or else `default`."""
    conditions, choices = as_torch(condlist), as_torch(choicelist)
    if 0 in (conditions.ndim, choices.ndim) or len(conditions) != len(choices):
        found = f"shapes {tuple(conditions.shape)} and {tuple(choices.shape)}"
        raise ValueError(f"'condlist' and 'choicelist' must be sequences of one length, but got {found}.")
    result = as_torch(default).to(choices.dtype)
    for case in reversed(range(len(choices))):
        result = _where(conditions[case], choices[case], result)
    return wrap(result)


@op
def piecewise(x: ArrayLike, condlist: ArrayLike, funclist: Any, *args: Any, **kw: Any) -> Tensor:
    """`select` among values, or functions of the whole of `x`. One more of them than conditions is the default."""
    tensor, conditions = as_tensor(x), _rows(condlist)
    if isinstance(funclist, list | tuple):
        funclist = [piece(tensor, *args, **kw) if callable(piece) else piece for piece in funclist]
    choices, count = _rows(funclist), len(conditions)
    if len(choices) not in (count, count + 1):
        raise ValueError(f"'funclist' must have {count} or {count + 1} items, but has {len(choices)}.")
    return select(wrap(conditions), wrap(choices[:count]), wrap(choices[-1]) if len(choices) > count else 0)


def _rows(items: ArrayLike) -> torch.Tensor:
    """A tensor whose first axis runs over `items`, which may need broadcasting and promotion."""
    if isinstance(items, list | tuple):
        return torch.stack(torch.broadcast_tensors(*promoted(*map(as_torch, items))))
    return torch.atleast_1d(as_torch(items))


@api
def choose(a: ArrayLike, choices: ArrayLike, mode: str = "clip") -> Tensor:
    """At each position, the choice whose number is in `a`."""
    index = as_tensor(a)
    if is_inexact(index._t.dtype) or index._t.dtype is torch.bool:
        raise ValueError(f"'a' must have an integer type, but got {index.dtype}.")
    return gathering.choose(index, wrap(_rows(choices)), mode)


def take(a: TensorBase, indices: TensorBase, axis: int | None = None, mode: str = "clip") -> Tensor:
    """Whole slices along `axis`, or elements of the flattened tensor. Negative indices count from the end."""
    return gathering.take_along(a, indices, axis, mode)


@op
def take_along_axis(arr: TensorBase, indices: TensorBase, axis: int | None) -> Tensor:
    """One element for each of `indices`, which replaces its position along `axis`. The other axes broadcast."""
    t = unwrap(arr)
    t, axis = (t.reshape(-1), 0) if axis is None else (t, checks.axis("axis", axis, t.ndim))
    t, index = t.movedim(axis, -1), checks.rank("indices", unwrap(indices), t.ndim).movedim(axis, -1)
    others = torch.broadcast_shapes(t.shape[:-1], index.shape[:-1])
    picked = gathering.gather_elements(wrap(t.expand(*others, -1)), -1, wrap(index.expand(*others, -1)))
    return wrap(picked._t.movedim(-1, axis))


@api
def argwhere(a: ArrayLike) -> Tensor:
    """The position of each nonzero element, one in each row."""
    return gathering.argwhere(as_tensor(a))


@op
def unravel_index(indices: ArrayLike, shape: Shape, order: str = "C") -> Tensor | tuple[Tensor, ...]:
    """The position along each axis for indices into a flattened tensor. Those out of range are clipped."""
    flat, lengths = untaped(as_torch(indices)), checks.integers("shape", shape, at_least=1)
    total = math.prod(lengths)
    flat = flat.to(common_dtype(flat.dtype, torch.int32)).clamp(-total, total - 1)
    positions = [flat // stride % length for stride, length in zip(_strides(lengths, order), lengths, strict=True)]
    return wrap(positions[0][None]) if flat.ndim == 0 and len(lengths) == 1 else wrap_all(positions)


@api
def ravel_multi_index(multi_index: ArrayLike, dims: Shape, mode: str = "clip", order: str = "C") -> Tensor:
    """The index into a flattened tensor for positions along each axis. It is float32."""
    positions, lengths = checks.indices("multi_index", _rows(multi_index)), checks.integers("dims", dims, at_least=1)
    if len(positions) != len(lengths):
        raise ValueError(f"'multi_index' must have {len(lengths)} items, but has {len(positions)}.")
    axes = zip(positions, lengths, _strides(lengths, order), strict=True)
    return wrap(torch.stack([_confined(index, length, mode) * stride for index, length, stride in axes]).sum(0).float())


def _confined(index: torch.Tensor, length: int, mode: str) -> torch.Tensor:
    if checks.one_of("mode", mode, ("clip", "wrap", "raise")) == "raise":
        raise NotImplementedError("'mode' cannot be 'raise', which no MindSpore release has.")
    return index % length if mode == "wrap" else index.clamp(0, length - 1)


def _strides(lengths: Sequence[int], order: str) -> list[int]:
    last_is_fastest = checks.one_of("order", order, ("C", "F")) == "C"
    return [math.prod(lengths[i + 1 :] if last_is_fastest else lengths[:i]) for i in range(len(lengths))]
