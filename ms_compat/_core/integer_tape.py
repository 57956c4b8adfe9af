"""Gradients through integer and Bool tensors.

MindSpore differentiates with respect to integers, and passes gradients straight through a cast to an integer type.
torch tapes neither. So such a tensor carries a float64 twin, and each torch call on it is repeated on the twin.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.slot import ordinary
from ms_compat._core.torch_internals import may_be_taped

_CASTS = (torch.Tensor.to, torch.Tensor.bool, torch.Tensor.int, torch.Tensor.long)


class TapedInteger(torch.Tensor):
    """Its values are those of `plain`, and its derivatives those of `twin`."""

    plain: torch.Tensor
    twin: torch.Tensor

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        result = function(*tree.map_leaves(untaped, args, cls), **tree.map_leaves(untaped, kwargs, cls))
        if function in _CASTS and isinstance(args[0], cls):
            twin = _whole_gradient(args[0]) if is_inexact(result.dtype) else args[0].twin
            return attach(result, twin.to(result.device))
        if function is not torch.Tensor.__setitem__ and not tree.holds(result, torch.Tensor):
            return result
        # Other integers become floats only for the kernels that do not promote.
        twins = tree.map_leaves(differentiable, args, torch.Tensor if function is torch.matmul else cls)
        if function is torch.Tensor.__setitem__:
            twins = (differentiable(args[0]), args[1], differentiable(args[2]))
        try:
            twin_result = function(*twins, **kwargs)
        except (RuntimeError, TypeError):
            return result  # a kernel for integers alone, such as `bitwise_and`, has no derivative
        twin_leaves = iter(tree.leaves(twin_result, torch.Tensor))
        return tree.map_leaves(lambda t: attach(t, next(twin_leaves)), result, torch.Tensor)


def _whole_gradient(t: TapedInteger) -> torch.Tensor:
    """The twin, for a cast to a floating type. What flows back through that cast is rounded to the type of `t`."""
    edge, dtype = t.twin.clone(), t.plain.dtype
    if edge.requires_grad:
        edge.register_hook(lambda g: None if g is None else g + (g.to(dtype).to(g.dtype) - g).detach())
    return edge


def attach(t: torch.Tensor, source: torch.Tensor) -> torch.Tensor:
    """The values of `t` with the derivatives of `source`, if that has any."""
    if not source.is_floating_point() or not may_be_taped(source):
        return t
    if is_inexact(t.dtype):
        return source.to(t.dtype)
    twin = source.double()
    if twin._base is None:  # a view must stay one, for writes through it; its values are right already
        twin = t.double() + (twin - twin.detach())
    return pair(t, twin)


def pair(t: torch.Tensor, twin: torch.Tensor) -> TapedInteger:
    t = ordinary(t)
    taped = t.as_subclass(TapedInteger)
    taped.plain, taped.twin = t, twin
    return taped


def on_both(function: Callable[..., torch.Tensor], t: torch.Tensor, *args: Any) -> torch.Tensor:
    """For what takes a tensor into or out of a `torch.func` transform, which an integer crosses as its two halves."""
    if isinstance(t, TapedInteger):
        return pair(function(t.plain, *args), function(t.twin, *args))
    return function(t, *args)


def untaped(t: torch.Tensor) -> torch.Tensor:
    """`t` for use as an index or a mask."""
    return t.plain if isinstance(t, TapedInteger) else t


def differentiable(t: torch.Tensor) -> torch.Tensor:
    """The tensor that stands for `t` on torch's tape."""
    if isinstance(t, TapedInteger):
        return t.twin
    return t if is_inexact(t.dtype) else t.double()


def cast(t: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """`t.to(dtype)`, with a slope of 1."""
    if t.is_floating_point() and not is_inexact(dtype) and may_be_taped(t):
        return attach(t.to(dtype), t.clone())
    return t.to(dtype)
