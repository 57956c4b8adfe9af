"""`x[index]` and `x[index] = value`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from ms_compat._core import aliasing, arrays, indices
from ms_compat._core.aliasing import note_origin, wrap_copy, wrap_part, wrap_same, wrap_view
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.errors import op
from ms_compat._core.promotion import as_type, operand
from ms_compat._core.state import settings
from ms_compat._core.unsigned import WIDE_UNSIGNED
from ms_compat._ops._short_paths import tried_first
from ms_compat._ops.indexing.gathering import gather

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


def _slice(x: TensorBase, index: Any) -> Tensor | None:
    """The short path, for an index that torch takes as it is."""
    t = x._t
    if not indices.is_basic(index) or x._is_written_in_parts or t.dtype in WIDE_UNSIGNED:
        return None
    result = wrap_view(t[index], x)
    note_origin(result, x, index, getitem)
    return result


@tried_first(_slice)
@op
def getitem(x: TensorBase, index: Any) -> Tensor:
    if index is Ellipsis and (whole := wrap_same(x._t, x)) is x:
        return whole
    if isinstance(index, TensorBase) and index._t.dtype in (torch.int32, torch.int64) and x._t.ndim:
        result = gather(x, index, 0)  # which knows what each release does past the end
    elif isinstance(index, tuple) and any(map(_is_scalar_tensor, index)):
        result = wrap_copy(indices.pick(x._t, indices.parse(x._t, index)), x)
    else:
        result = wrap_part(x, index)
    if index is not None:
        note_origin(result, x, index, getitem)
    return result


@op
def setitem(x: TensorBase, index: Any, value: Any) -> None:
    """Write to `x`. If `x` is `source[i]`, the write reaches `source` too."""
    if x._recipe is not None and _fills_undrawn_row(x, index, value):
        form = x._recipe.form
        x._recipe = x._recipe.with_row(index % len(form), as_type(value, form.dtype, torch.device("cpu")))
    else:
        aliasing.set_item(x, index, _as_value(value, x._t))


def _fills_undrawn_row(x: TensorBase, index: Any, value: Any) -> bool:
    """As for an embedding's row of padding. The rest of the table need not be drawn, since it may yet be loaded."""
    if not isinstance(x, ParameterBase) or settings.splits or not aliasing.is_never_drawn(x):
        return False
    rows = x._form.shape[0] if x._form.ndim else 0
    return type(index) is int and -rows <= index < rows and type(value) in (int, float)


def _is_scalar_tensor(item: Any) -> bool:
    return isinstance(item, TensorBase) and item._t.ndim == 0


def _as_value(value: Any, like: torch.Tensor) -> torch.Tensor:
    """`value` in the type of `like`, and in other memory."""
    if isinstance(value, list | tuple | np.ndarray):
        return arrays.from_data(value, like.dtype).to(like.device)
    t = as_type(operand(value), like.dtype, like.device)
    return t if isinstance(value, int | float) else aliasing.apart_from(like, t)
