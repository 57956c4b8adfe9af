"""Operators that combine updates into whole slices of a tensor.

`scatter_*` changes rows of its input, and `scatter_nd_*` what coordinates address. `tensor_scatter_*` does the latter
to a copy. A repeated index applies each of its updates, and a negative one is an error.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.aliasing import write_through
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._core.errors import summarize
from ms_compat._core.promotion import Operand, as_type, operand
from ms_compat._ops._naming import known_as
from ms_compat._ops.indexing import _combining
from ms_compat._ops.indexing._bounds import indexed, offsets, within
from ms_compat._ops.indexing._combining import Combine
from ms_compat._ops.indexing.gathering import split_shape

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "scatter_add",
    "scatter_div",
    "scatter_max",
    "scatter_min",
    "scatter_mul",
    "scatter_nd",
    "scatter_nd_add",
    "scatter_nd_div",
    "scatter_nd_max",
    "scatter_nd_min",
    "scatter_nd_mul",
    "scatter_nd_sub",
    "scatter_nd_update",
    "scatter_update",
    "tensor_scatter_add",
    "tensor_scatter_div",
    "tensor_scatter_max",
    "tensor_scatter_min",
    "tensor_scatter_mul",
    "tensor_scatter_sub",
    "tensor_scatter_update",
]

_MODULAR = (_combining.replace, _combining.add, _combining.subtract, _combining.multiply)


def into_rows(combine: Combine, t: torch.Tensor, index: torch.Tensor, updates: torch.Tensor) -> torch.Tensor:
    """`t`, with a row of `updates` combined into the row that each entry of `index` names."""
    checks.shape_is("updates", updates, (*index.shape, *t.shape[1:]))
    rows = updates.reshape(index.numel(), *t.shape[1:])
    return _combining.apply(combine, t, index.reshape(-1), rows, modular=combine in _MODULAR)


def _at_coordinates(combine: Combine, t: torch.Tensor, indices: TensorBase, updates: torch.Tensor) -> torch.Tensor:
    index = checks.indices("indices", unwrap(indices))
    if index.ndim < 2:
        raise ValueError(f"'indices' must have at least 2 axes, but got shape {tuple(index.shape)}.")
    outer, inner = split_shape(t.shape, index)
    with offsets("indices", index, outer) as rows:
        return into_rows(combine, t.reshape(math.prod(outer), *inner), rows, updates).reshape(t.shape)


def fitted(name: str, updates: Operand, variable: torch.Tensor) -> torch.Tensor:
    """`updates` in the type of the variable that they change."""
    new = updates._t if isinstance(updates, TensorBase) else operand(updates)
    if not torch.can_cast(torch.result_type(new, new), variable.dtype):
        wanted = from_torch_dtype(variable.dtype)
        raise TypeError(f"'{name}' must fit in a variable of type {wanted}, but got {summarize(updates)}.")
    return as_type(new, variable.dtype, variable.device)


def stored(variable: TensorBase, value: torch.Tensor) -> Tensor:
    """Give `variable` its new value, and return that."""
    write_through(variable, value)
    return wrap(value)


def _scatter(name: str, combine: Combine) -> Callable[..., Tensor]:
    @indexed()
    @known_as(name)
    def body(input_x: TensorBase, indices: TensorBase, updates: TensorBase) -> Tensor:
        """Combine `updates` into the rows of `input_x` at `indices`, and return its new value."""
        t, index = unwrap_exact(input_x), checks.indices("indices", unwrap(indices))
        if t.ndim == 0:
            raise ValueError("'input_x' must have at least one axis, but got a scalar.")
        with within("indices", index, 0, len(t)):
            return stored(input_x, into_rows(combine, t, index, fitted("updates", updates, t)))

    return body


def _scatter_nd(name: str, combine: Combine, error_type: type[Exception] = RuntimeError) -> Callable[..., Tensor]:
    @indexed(error_type)
    @known_as(name)
    def body(input_x: TensorBase, indices: TensorBase, updates: TensorBase, use_locking: bool = False) -> Tensor:
        """Combine `updates` into `input_x` at the coordinates in `indices`, and return its new value."""
        checks.flag("use_locking", use_locking)
        t = unwrap_exact(input_x)
        return stored(input_x, _at_coordinates(combine, t, indices, fitted("updates", updates, t)))

    return body


def _tensor_scatter(name: str, combine: Combine, error_type: type[Exception] = RuntimeError) -> Callable[..., Tensor]:
    @indexed(error_type)
    @known_as(name)
    def body(input_x: TensorBase, indices: TensorBase, updates: TensorBase) -> Tensor:
        """A copy of `input_x`, with `updates` combined into it at the coordinates in `indices`."""
        t, new = unwrap(input_x), unwrap(updates)
        checks.same_dtype("input_x", t, "updates", new)
        return wrap(_at_coordinates(combine, t, indices, new))

    return body


@indexed()
@declare.refused("An index just past the end, which 2.0 skips (RuntimeError)")
def scatter_nd(indices: TensorBase, updates: TensorBase, shape: Shape) -> Tensor:
    """Zeros of `shape`, with `updates` added at the coordinates in `indices`."""
    new = unwrap(updates)
    return wrap(
        _at_coordinates(_combining.add, new.new_zeros(checks.integers("shape", shape, at_least=1)), indices, new)
    )


scatter_update = _scatter("scatter_update", _combining.replace)
scatter_add = _scatter("scatter_add", _combining.add)
scatter_sub = _scatter("scatter_sub", _combining.subtract)
scatter_mul = _scatter("scatter_mul", _combining.multiply)
scatter_div = _scatter("scatter_div", _combining.divide)
scatter_max = _scatter("scatter_max", _combining.maximum)
scatter_min = _scatter("scatter_min", _combining.minimum)

scatter_nd_update = _scatter_nd("scatter_nd_update", _combining.replace, ValueError)
scatter_nd_add = _scatter_nd("scatter_nd_add", _combining.add)
scatter_nd_sub = _scatter_nd("scatter_nd_sub", _combining.subtract)
scatter_nd_mul = _scatter_nd("scatter_nd_mul", _combining.multiply)
scatter_nd_div = _scatter_nd("scatter_nd_div", _combining.divide)
scatter_nd_max = _scatter_nd("scatter_nd_max", _combining.maximum)
scatter_nd_min = _scatter_nd("scatter_nd_min", _combining.minimum)

tensor_scatter_update = _tensor_scatter("tensor_scatter_update", _combining.replace, ValueError)
tensor_scatter_add = _tensor_scatter("tensor_scatter_add", _combining.add)
tensor_scatter_sub = _tensor_scatter("tensor_scatter_sub", _combining.subtract)
tensor_scatter_mul = _tensor_scatter("tensor_scatter_mul", _combining.multiply)
tensor_scatter_div = _tensor_scatter("tensor_scatter_div", _combining.divide)
tensor_scatter_max = _tensor_scatter("tensor_scatter_max", _combining.maximum)
tensor_scatter_min = _tensor_scatter("tensor_scatter_min", _combining.minimum)
