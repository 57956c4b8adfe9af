"""Storing the result of an in-place operator."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import torch

from ms_compat._core import aliasing, changes
from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._ops.indexing import _origins, indexing

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


def overwrite(input: TensorBase, result: TensorBase) -> Tensor:
    """Store `result` in `input`, and return that. It may lose precision, but not change its kind or its shape."""
    old, new = unwrap_exact(input), result._t
    if not torch.can_cast(new.dtype, old.dtype):
        found, held = from_torch_dtype(new.dtype), from_torch_dtype(old.dtype)
        raise TypeError(f"a result of type {found} does not fit in an 'input' of type {held}.")
    if new.shape != old.shape:
        shapes = tuple(new.shape), tuple(old.shape)
        raise ValueError(f"a result of shape {shapes[0]} does not fit in an 'input' of shape {shapes[1]}.")
    return write_through(input, new)


def write_through(input: TensorBase, new: torch.Tensor) -> Tensor:
    """Store `new` in `input`, and return that.

    On a tape or in a graph no memory is written, so the tensor that `input` is a slice of, or stands for, is told.
    """
    target = input
    while True:
        old, origin = target._t, target._indexed_from
        aliasing.assign(target, new)
        if origin is not None and target._t is not old and _origins.gives_view(origin[1]):
            changed = wrap(origin[0]._t.clone())
            indexing.setitem(changed, origin[1], target)
            target, new = origin[0], changed._t
        elif target._argument_of is not None and changes.augmented_assignment_writes:
            target, new = target._argument_of, target._t
        else:
            return cast("Tensor", input)
