"""Operators that change a variable, order such changes, or cut the tape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

import torch

from ms_compat._core import checks, tree, writes
from ms_compat._core.base import TensorBase, unwrap_exact, wrap, wrap_view
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.promotion import Operand, as_type, operand
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["assign", "assign_add", "assign_sub", "depend", "identity", "make_tuple", "stop_gradient"]

T = TypeVar("T")


@op
def assign(variable: TensorBase, value: Operand) -> Tensor:
    """Overwrite `variable`, and return its new value."""
    return _store(variable, _fitted(value, unwrap_exact(variable)))


@op
def assign_add(variable: TensorBase, value: Operand) -> Tensor:
    """Add to `variable`, and return its new value."""
    old = unwrap_exact(variable)
    return _store(variable, widened(torch.add, old, _fitted(value, old), modular=True))


@op
def assign_sub(variable: TensorBase, value: Operand) -> Tensor:
    """Subtract from `variable`, and return its new value."""
    old = unwrap_exact(variable)
    return _store(variable, widened(torch.sub, old, _fitted(value, old), modular=True))


def _fitted(value: Operand, variable: torch.Tensor) -> torch.Tensor:
    new = value._t if isinstance(value, TensorBase) else operand(value)
    if not torch.can_cast(torch.result_type(new, new), variable.dtype):
        raise TypeError(f"'value' does not fit in a 'variable' of type {from_torch_dtype(variable.dtype)}.")
    t = as_type(new, variable.dtype, variable.device)
    if t.numel() == variable.numel() == 1:
        return t.reshape(variable.shape)
    return checks.shape_is("value", t, variable.shape)


def _store(variable: TensorBase, value: torch.Tensor) -> Tensor:
    writes.assign(variable, value)
    return wrap(value)


def depend(value: T, expr: object) -> T:
    """`value`. In a graph this orders it after `expr`, which eager code has already run."""
    return value


def make_tuple(*items: Any) -> tuple[Any, ...]:
    """A tuple of the arguments."""
    return items


def identity(x: T) -> T:
    """`x` itself."""
    return x


def stop_gradient(value: Any) -> Any:
    """`value`, with each tensor in it off the tape."""
    return tree.map_leaves(lambda x: wrap_view(x._t.detach(), x), value, TensorBase)
