"""Results that torch gives as views, and MindSpore as a copy or as the input itself. `base.wrap_view` has the rest."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import torch

from ms_compat._core import changes
from ms_compat._core.base import ParameterBase, TensorBase, wrap, wrap_view

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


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
