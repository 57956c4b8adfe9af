"""Wrapping the result of an operator that may be a view. MindSpore gives a view, a copy, or the input itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import torch

from ms_compat._core import changes, indices
from ms_compat._core.aliasing import _taped
from ms_compat._core.aliasing._links import link
from ms_compat._core.base import ParameterBase, TensorBase, rebind, wrap

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


def wrap_view(t: torch.Tensor, source: object) -> Tensor:
    """Wrap what may be a view of `source`.

    Parameters are updated in place. Where views do not share writes, a view of one must be a copy.
    """
    if not torch.is_grad_enabled():
        return wrap_detached(t, source)
    if isinstance(source, ParameterBase):
        if not changes.views_share_writes.holds:
            return wrap(t.clone())
        link(x := wrap(t), source)
        return x
    x = wrap(t)
    if isinstance(source, TensorBase) and _is_view(t, source._t):
        link(x, source)
    return x


def _is_view(t: torch.Tensor, of: torch.Tensor) -> bool:
    if t is of or type(t) is not torch.Tensor:  # a subclass may hide its base. A write will look at the memory
        return True
    return (base := t._base) is not None and (base is of or base is of._base)


def wrap_detached(t: torch.Tensor, source: object) -> Tensor:
    """`wrap_view`, off the tape."""
    if isinstance(source, ParameterBase) and not changes.views_share_writes.holds:
        return wrap(t.detach().clone())
    x = wrap(t.detach())
    if isinstance(source, ParameterBase) or (isinstance(source, TensorBase) and _is_view(t, source._t)):
        _link_cut(x, source)
    return x


def wrap_reinterpreted(dtype: torch.dtype, source: TensorBase) -> Tensor:
    """The bytes of `source`, read as `dtype`."""
    x = wrap_detached(source._t, source)
    rebind(x, x._t.view(dtype))
    return x


def _link_cut(x: TensorBase, source: TensorBase) -> None:
    if source._is_cut and source._root is not None:
        source = source._root  # so that a loop of `stop_gradient` makes no chain
    x._is_cut = True
    link(x, source)


def wrap_copy(t: torch.Tensor, source: object) -> Tensor:
    """Wrap what may be a view of `source`, so that a write to either leaves the other alone."""
    return wrap(t.clone()) if changes.views_share_writes.holds else wrap_view(t, source)


def wrap_reshaped(t: torch.Tensor, source: object) -> Tensor:
    """For the operators that gave copies when the first others gave views."""
    return wrap_view(t, source) if changes.reshaping_gives_views.holds else wrap_copy(t, source)


def wrap_same(t: torch.Tensor, source: object) -> Tensor:
    """`source` itself if it holds `t`, so that even a write which views do not see reaches it. Otherwise a view."""
    is_plain = isinstance(source, TensorBase) and not isinstance(source, ParameterBase)
    if is_plain and t is cast(TensorBase, source)._t and torch.is_grad_enabled():
        return cast("Tensor", source)
    return wrap_view(t, source)


def wrap_part(x: TensorBase, index: Any) -> Tensor:
    """`x[index]`."""
    t = x._t
    parsed = indices.parse(t, index)
    if x._is_written_in_parts and (part := _taped.read(x, parsed)) is not None:
        link(view := wrap(part), x)
        return view
    return wrap_view(indices.pick(t, parsed), x)


def become(x: TensorBase, view: TensorBase) -> None:
    """Give `x`, which is being constructed, the place of the new tensor `view`."""
    rebind(x, view._t)
    if view._root is not None:
        x._is_cut = view._is_cut
        link(x, view._root)
