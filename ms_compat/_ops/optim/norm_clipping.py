"""Scaling tensors down to a norm."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import torch

from ms_compat import _split
from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.checks import Axes
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import operand
from ms_compat._core.state import settings

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["clip_by_global_norm", "clip_by_norm"]


@op
def clip_by_norm_along(x: TensorBase, clip_norm: TensorBase, axis: Axes = None) -> Tensor:
    """Scale each slice along `axis` so that its L2 norm is at most `clip_norm`. Half types give float32."""
    t, limit = checks.floating("x", unwrap(x)), checks.floating("clip_norm", unwrap(clip_norm))
    t = t.to(torch.promote_types(t.dtype, torch.float32))
    limit = limit.to(t.dtype).reshape(()) if limit.numel() == 1 else limit.to(t.dtype).expand_as(t)
    norm = torch.linalg.vector_norm(t, dim=checks.axes("axis", axis, t.ndim), keepdim=True)
    return wrap(t * (limit / torch.fmax(norm, limit)))


@api
@declare.departure("A list always gives a tuple. MindSpore gives the list back when nothing is clipped")
def clip_by_norm(x: Any, max_norm: float, norm_type: float = 2.0, error_if_nonfinite: bool = False) -> Any:
    """Scale a tensor, or all of a list or tuple of them, so that their joint norm is at most `max_norm`."""
    if not isinstance(x, list | tuple):
        return clip_by_norm([x], max_norm, norm_type, error_if_nonfinite)[0]
    ts, order = [checks.floating("x", unwrap(item)) for item in x], checks.real("norm_type", norm_type)
    if not ts:
        return ()
    norms = [torch.linalg.vector_norm(t, order, dtype=torch.promote_types(t.dtype, torch.float32)) for t in ts]
    if settings.splits and math.isinf(order):
        checks.unsupported("norm_type", norm_type, 2.0)
    elif settings.splits:
        norms = [total ** (1 / order) for total in _split.total_over_pieces([norm**order for norm in norms])]
    total = torch.linalg.vector_norm(torch.stack(norms), order)
    if checks.flag("error_if_nonfinite", error_if_nonfinite) and not total.isfinite():
        raise RuntimeError(f"For 'clip_by_norm', the norm of order {order} of 'x' is {float(total.detach())}.")
    scale = operand(max_norm) / (total + 1e-6)
    scale = torch.where(scale < 1, scale, 1)
    return wrap_all((t * scale).to(t.dtype) for t in ts)


@op
def clip_by_global_norm(x: Any, clip_norm: float = 1.0, use_norm: None = None) -> Any:
    """Scale a tensor, or all of a list or tuple of them, so that their joint L2 norm is at most `clip_norm`."""
    checks.real("clip_norm", clip_norm, 0, ends="(]")
    checks.one_of("use_norm", use_norm, (None,))
    ts = [unwrap(item) for item in (x if isinstance(x, list | tuple) else [x])]
    if not ts:
        return ()
    squared_norm = torch.stack(_split.total_over_pieces([t.square().sum().float() for t in ts])).sum(0, keepdim=True)
    scale = clip_norm / squared_norm.clamp_min(clip_norm**2).sqrt()  # of shape (1,), as scalars then are in MindSpore
    clipped = tuple(wrap((t * scale).to(t.dtype)) for t in ts)
    return clipped if isinstance(x, list | tuple) else clipped[0]
