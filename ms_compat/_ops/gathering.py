"""Operators that pick elements by a tensor of indices."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, release
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import keywords, op
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["gather", "gather_elements"]


@op
def gather(input_params: TensorBase, input_indices: TensorBase, axis: int, batch_dims: int = 0) -> Tensor:
    """Whole slices along `axis`. The first `batch_dims` axes of the two inputs go in step."""
    t, index = unwrap(input_params), checks.indices("input_indices", unwrap(input_indices))
    if t.ndim == 0:
        raise ValueError("'input_params' must have at least one axis, but got a scalar.")
    axis = checks.axis("axis", axis, t.ndim)
    batch = checks.integer("batch_dims", batch_dims) + (index.ndim if batch_dims < 0 else 0)
    if not 0 <= batch <= min(axis, index.ndim) or t.shape[:batch] != index.shape[:batch]:
        raise RuntimeError(f"For 'gather', 'batch_dims' must count axes that both inputs share, but got {batch_dims}.")

    length = t.shape[axis]
    index = torch.where(index < 0, index + length, index)
    zero_fill = release.current().gather_zero_fills
    inside = index.clamp(0, length - 1) if zero_fill else index
    try:
        picked = widened(_take, t, inside, axis, batch, modular=True)
    except (IndexError, RuntimeError) as error:
        if not ((index < 0) | (index >= length)).any():
            raise
        found = f"values from {int(input_indices._t.min())} to {int(input_indices._t.max())}"
        raise RuntimeError(
            f"For 'gather', 'input_indices' must be in [{-length}, {length}), but has {found}."
        ) from error
    if zero_fill:
        aligned = (*index.shape[:batch], *[1] * (axis - batch), *index.shape[batch:], *[1] * (t.ndim - axis - 1))
        picked = widened(torch.where, (inside == index).reshape(aligned), picked, t.new_zeros(()), modular=True)
    return wrap(picked)


def _take(t: torch.Tensor, index: torch.Tensor, axis: int, batch: int) -> torch.Tensor:
    before, after = t.shape[:axis], t.shape[axis + 1 :]
    if batch == 0:
        picked = t.index_select(axis, index.reshape(-1))
    else:
        count = math.prod(index.shape[batch:])
        aligned = index.reshape(*before[:batch], *[1] * (axis - batch), count, *[1] * len(after))
        picked = t.gather(axis, aligned.expand(*before, count, *after))
    return picked.reshape((*before, *index.shape[batch:], *after))


@keywords(x="input")
@op
def gather_elements(input: TensorBase, dim: int, index: TensorBase) -> Tensor:
    """One element for each entry of `index`, which replaces its position along `dim`."""
    t, positions = unwrap(input), checks.indices("index", unwrap(index))
    dim = checks.axis("dim", dim, t.ndim)
    positions = torch.where(positions < 0, positions + t.shape[dim], positions)
    return wrap(widened(torch.gather, t, dim, positions, modular=True))
