"""Operators that pick elements by a tensor of indices, or by a mask."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import arrays, changes, checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.errors import op
from ms_compat._core.integer_tape import untaped
from ms_compat._core.old_calls import renamed
from ms_compat._core.unsigned import widen, widened
from ms_compat._ops._naming import known_as
from ms_compat._ops._replaceable import replaceable
from ms_compat._ops.indexing._bounds import from_start, indexed, offsets, within

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "argwhere",
    "gather",
    "gather_d",
    "gather_elements",
    "gather_nd",
    "index_select",
    "masked_select",
    "nonzero",
    "take",
]

_MODES = ("raise", "wrap", "clip")


@indexed()
@replaceable
def gather(input_params: TensorBase, input_indices: TensorBase, axis: int, batch_dims: int = 0) -> Tensor:
    """Whole slices along `axis`. The first `batch_dims` axes of the two inputs go in step."""
    t, given = unwrap(input_params), checks.indices("input_indices", unwrap(input_indices))
    if t.ndim == 0:
        raise ValueError("'input_params' must have at least one axis, but got a scalar.")
    axis = checks.axis("axis", axis, t.ndim)
    batch = checks.integer("batch_dims", batch_dims) + (given.ndim if batch_dims < 0 else 0)
    if not 0 <= batch <= min(axis, given.ndim) or t.shape[:batch] != given.shape[:batch]:
        raise RuntimeError(f"For 'gather', 'batch_dims' must count axes that both inputs share, but got {batch_dims}.")

    length = t.shape[axis]
    index = from_start(given, length)
    with within("input_indices", given, -length, length):
        return wrap((slices_or_zeros if changes.gather_zero_fills.holds else slices)(t, index, axis, batch))


def slices(t: torch.Tensor, index: torch.Tensor, axis: int, batch: int = 0) -> torch.Tensor:
    """The slices of `t` at non-negative positions."""
    before, after = t.shape[:axis], t.shape[axis + 1 :]
    if batch == 0:
        picked = widened(torch.index_select, t, axis, index.reshape(-1), modular=True)
    else:
        count = math.prod(index.shape[batch:])
        aligned = index.reshape(*before[:batch], *[1] * (axis - batch), count, *[1] * len(after))
        picked = widened(torch.gather, t, axis, aligned.expand(*before, count, *after), modular=True)
    return picked.reshape((*before, *index.shape[batch:], *after))


def slices_or_zeros(t: torch.Tensor, index: torch.Tensor, axis: int, batch: int = 0) -> torch.Tensor:
    """Like `slices`, with zeros for a position that is negative or past the end."""
    inside = index.clamp(0, t.shape[axis] - 1)
    aligned = (*index.shape[:batch], *[1] * (axis - batch), *index.shape[batch:], *[1] * (t.ndim - axis - 1))
    picked = slices(t, inside, axis, batch)
    return widened(torch.where, (inside == index).reshape(aligned), picked, t.new_zeros(()), modular=True)


@op
def index_select(input: TensorBase, axis: int, index: TensorBase) -> Tensor:
    """The slices along `axis` at a vector of positions."""
    checks.rank("index", unwrap(index), 1)
    return gather(input, index, axis)


@renamed(x="input")
@indexed()
def gather_elements(input: TensorBase, dim: int, index: TensorBase) -> Tensor:
    """One element for each entry of `index`, which replaces its position along `dim`."""
    t, positions = unwrap(input), checks.indices("index", unwrap(index))
    dim = checks.axis("dim", dim, t.ndim)
    length = t.shape[dim] if t.ndim else 1
    with within("index", positions, -length, length):
        return wrap(widened(torch.gather, t, dim, from_start(positions, length), modular=True))


@indexed()
def gather_nd(input_x: TensorBase, indices: TensorBase) -> Tensor:
    """The element or slice at each coordinate. The last axis of `indices` holds the coordinates."""
    t, index = unwrap(input_x), torch.atleast_1d(checks.indices("indices", unwrap(indices)))
    outer, inner = split_shape(t.shape, index)
    with offsets("indices", index, outer) as rows:
        return wrap(slices(t.reshape(math.prod(outer), *inner), rows, 0))


def split_shape(shape: Sequence[int], coordinates: torch.Tensor) -> tuple[Sequence[int], Sequence[int]]:
    """The axes that `coordinates` address, and the rest."""
    depth = coordinates.shape[-1]
    if depth > len(shape):
        raise ValueError(f"'indices' holds coordinates of length {depth}, which is too long for shape {tuple(shape)}.")
    return shape[:depth], shape[depth:]


def take(input: TensorBase, index: TensorBase) -> Tensor:
    """The elements at positions in the flattened tensor."""
    return take_along(input, index, None, "raise")


@indexed()
@known_as("take")
@declare.departure('It accepts `mode="raise"`, where MindSpore raises')
def take_along(input: TensorBase, indices: TensorBase, axis: int | None = None, mode: str = "clip") -> Tensor:
    """NumPy's `take`, except that a negative position counts from the end even under "clip"."""
    t, given = unwrap(input), checks.indices("indices", unwrap(indices))
    t, axis = (t.reshape(-1), 0) if axis is None else (torch.atleast_1d(t), checks.axis("axis", axis, t.ndim))
    length = t.shape[axis]
    with within("indices", given, -length, length):
        return wrap(slices(t, _fold(from_start(given, length), length, mode), axis))


@indexed(ValueError)
@declare.departure('It accepts `mode="raise"`, where MindSpore raises')
def choose(input: TensorBase, choices: TensorBase | Sequence[Any], mode: str = "clip") -> Tensor:
    """At each position, the element of the choice that `input` names there. All of them broadcast."""
    index = untaped(unwrap(input)).long()
    if index.ndim == 0:
        raise ValueError("the tensor of indices must have at least one axis, but got a scalar.")
    options = (
        unwrap(choices).unbind()
        if isinstance(choices, TensorBase)
        else [unwrap(x) if isinstance(x, TensorBase) else arrays.from_data(x).to(index.device) for x in choices]
    )
    index, *broadcast = torch.broadcast_tensors(index, *options)
    pick = functools.partial(torch.gather, dim=0, index=_fold(index, len(options), mode)[None])
    with within("self", index, 0, len(options)):
        return wrap(widened(pick, torch.stack(broadcast), modular=True)[0])


def _fold(index: torch.Tensor, length: int, mode: str) -> torch.Tensor:
    if checks.one_of("mode", mode, _MODES) == "raise":
        return index
    return index % length if mode == "wrap" else index.clamp(0, length - 1)


@renamed(x="input")
@op
def masked_select(input: TensorBase, mask: TensorBase) -> Tensor:
    """A vector of the elements where `mask` holds. The two broadcast."""
    return wrap(widened(torch.masked_select, unwrap(input), checks.boolean("mask", unwrap(mask)), modular=True))


@renamed(x="input")
@op
def nonzero(input: TensorBase, as_tuple: bool = False) -> Any:
    """The coordinates of the nonzero elements: a row for each, or with `as_tuple` a vector for each axis."""
    t = widen(untaped(unwrap(input)), modular=True)
    if t.ndim == 0:
        raise ValueError("'input' must have at least one axis, but got a scalar.")
    found = torch.nonzero(t)
    return wrap_all(found.unbind(1)) if checks.flag("as_tuple", as_tuple) else wrap(found)


def argwhere(input: TensorBase) -> Tensor:
    """The coordinates of the nonzero elements, a row for each."""
    return nonzero(input)


gather_d = gather_elements
