"""Operators that change a variable, order such changes, or cut the tape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

import torch

from ms_compat._core import aliasing, changes, checks, declare, tree
from ms_compat._core.aliasing import wrap_detached
from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat._core.dtypes import from_torch_dtype, is_inexact
from ms_compat._core.errors import op
from ms_compat._core.integer_tape import TapedInteger, attach, untaped
from ms_compat._core.promotion import Operand, as_type, operand
from ms_compat._core.torch_internals import may_be_taped
from ms_compat._core.unsigned import widened
from ms_compat._ops.elementwise._elementwise import Kernel
from ms_compat._ops.elementwise._slopes import with_slopes

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["assign", "assign_add", "assign_sub", "depend", "identity", "make_tuple", "stop_gradient"]

T = TypeVar("T")


@op
def assign(variable: TensorBase, value: Operand) -> Tensor:
    """Overwrite `variable`, and return its new value. Its gradient goes to the old `variable`, and none to `value`."""
    old = unwrap_exact(variable)
    new = _in_place_of(old, _fitted(value, old))
    aliasing.assign(variable, new)
    return wrap(new)


@op
def assign_add(variable: TensorBase, value: Operand) -> Tensor:
    """Add to `variable`, and return its new value."""
    return _update(torch.add, variable, value)


@op
def assign_sub(variable: TensorBase, value: Operand) -> Tensor:
    """Subtract from `variable`, and return its new value."""
    return _update(torch.sub, variable, value)


def _fitted(value: Operand, variable: torch.Tensor) -> torch.Tensor:
    new = value._t if isinstance(value, TensorBase) else operand(value)
    if not torch.can_cast(torch.result_type(new, new), variable.dtype):
        raise TypeError(f"'value' does not fit in a 'variable' of type {from_torch_dtype(variable.dtype)}.")
    t = as_type(new, variable.dtype, variable.device)
    if t.numel() == variable.numel() == 1:
        return t.reshape(variable.shape)
    return checks.shape_is("value", t, variable.shape)


def _update(kernel: Kernel, variable: TensorBase, value: Operand) -> Tensor:
    old = unwrap_exact(variable)
    new = widened(kernel, old, _fitted(value, old), modular=True)
    aliasing.assign(variable, _in_place_of(old, new))
    return wrap(new if changes.assign_add_passes_gradients.holds else untaped(new).detach())


def _in_place_of(old: torch.Tensor, new: torch.Tensor) -> torch.Tensor:
    """The values of `new` with the derivatives of `old`. MindSpore's tape does not see that a variable has changed."""
    values = untaped(new).detach()
    if isinstance(old, TapedInteger):
        return attach(values, old.twin.clone())
    if is_inexact(old.dtype) and may_be_taped(old):
        return with_slopes(lambda _, t: t.clone(), (lambda t, _: torch.ones_like(t), None), old, values)
    return values


@declare.no_effect("expr", "It has already run")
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
    return tree.map_leaves(lambda x: wrap_detached(x._t, x), value, TensorBase)
