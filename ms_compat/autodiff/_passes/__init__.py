"""One forward pass for `loss = net(x)` and the `grad(net)(x)` that follows it.

State then advances once, and the gradient is that of the reported loss, with its dropout masks. A graph merges the two
calls, and eager code keeps the pass of a Cell that has had `set_grad()`.
"""

from __future__ import annotations

from typing import Any

import torch

from ms_compat import _split
from ms_compat._core.state import settings, state
from ms_compat._graph import graph_form
from ms_compat.autodiff._passes._eager import kept
from ms_compat.autodiff._passes._graph import GraphPasses
from ms_compat.autodiff._passes._pass import Function, Pass, Targets
from ms_compat.autodiff._tape import Recording

__all__ = ["GraphPasses", "Targets", "kept", "recording"]


def recording(
    fn: Function, args: tuple[Any, ...], kwargs: dict[str, Any], targets: Targets, may_share: bool = True
) -> Recording:
    """That of the forward pass that `fn` has just made on these arguments, or else that of a new call."""
    form, found = graph_form(fn), None
    if settings.splits and not isinstance(fn, torch.nn.Module):  # a Cell sees to this itself
        form = _split.as_network(fn, form)
    if may_share and state.graph is not None:
        found = state.graph.passes.take(fn, form, args, kwargs, targets)
    elif may_share and state.tape is None:
        found = kept.take(fn, args, kwargs, targets)
    return found or Pass(form, args, kwargs, targets).recording
