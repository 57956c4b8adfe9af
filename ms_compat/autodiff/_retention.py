"""What the tape keeps: `recompute`, `saved_tensors_hooks` and `_no_grad`."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import torch
import torch.utils.checkpoint

from ms_compat._core import declare, rng, tree
from ms_compat._core.base import ParameterBase, TensorBase, unwrap_exact, wrap
from ms_compat._core.errors import summarize
from ms_compat._core.state import override, snapshot, state
from ms_compat._core.torch_internals import in_functorch_transform
from ms_compat._graph import graph_form
from ms_compat.autodiff._repeats import torch_buffers_kept
from ms_compat.autodiff._series import leave_taylor_mode


@declare.no_effect("use_reentrant output_recompute", "They change only how memory is saved")
def recompute(
    block: Callable[..., Any],
    *args: Any,
    use_reentrant: bool = True,
    output_recompute: bool = False,
    early_stop: bool = True,
    context_fn: Callable[[], tuple[Any, Any]] | None = None,
    **kwargs: Any,
) -> Any:
    """Call `block` without keeping what its gradient needs, and call it again in the backward pass.

    The second call draws the same random numbers, and updates no Parameter. `context_fn` returns a context manager
    for each call. Inside `vmap` everything is kept.
    """
    if not callable(block):
        raise TypeError(f"For 'recompute', 'block' must be a Cell or a function, but got {summarize(block)}.")
    if state.tape is None or not torch.is_grad_enabled() or in_functorch_transform():
        return graph_form(block)(*args, **kwargs)
    leave_taylor_mode()
    context, positions = {**snapshot(), "recomputing": True}, rng.positions()
    calls: list[None] = []
    inputs = tree.leaves((args, kwargs), TensorBase)

    def call(*ts: torch.Tensor) -> Any:
        stand_ins = (x if isinstance(x, ParameterBase) else wrap(t) for x, t in zip(inputs, ts, strict=True))
        given_args, given_kwargs = tree.with_leaves((args, kwargs), stand_ins, TensorBase)
        repeat = rng.rewound(positions) if calls else contextlib.nullcontext()
        with override(**context), repeat, torch_buffers_kept() if calls else contextlib.nullcontext():
            calls.append(None)
            context["rehearsal"] = True  # from the second call on
            return graph_form(block)(*given_args, **given_kwargs)

    contexts = context_fn or (lambda: (contextlib.nullcontext(), contextlib.nullcontext()))
    with torch.utils.checkpoint.set_checkpoint_early_stop(early_stop):
        return torch.utils.checkpoint.checkpoint(
            call, *(x._t for x in inputs), use_reentrant=False, context_fn=contexts
        )


class saved_tensors_hooks(contextlib.ContextDecorator):
    """In a block or a decorated function, the tape keeps `pack_hook(x)` for `x`, and reads it with `unpack_hook`."""

    def __init__(self, pack_hook: Callable[[Any], Any], unpack_hook: Callable[[Any], Any]) -> None:
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    def _torch_hooks(self) -> torch.autograd.graph.saved_tensors_hooks:
        return torch.autograd.graph.saved_tensors_hooks(
            lambda t: self.pack_hook(wrap(t.detach())), lambda packed: unwrap_exact(self.unpack_hook(packed))
        )

    def __enter__(self) -> None:
        self._torch_hooks().__enter__()

    def __exit__(self, *exception: object) -> None:
        self._torch_hooks().__exit__(*exception)


register_saved_tensors_hooks = saved_tensors_hooks


class _no_grad(contextlib.ContextDecorator):
    """A block, or a decorated function, whose results are off the tape."""

    def __init__(self) -> None:
        self._previous: list[bool] = []

    def __enter__(self) -> None:
        leave_taylor_mode()
        self._previous.append(torch.is_grad_enabled())
        torch.set_grad_enabled(False)

    def __exit__(self, *exception: object) -> None:
        torch.set_grad_enabled(self._previous.pop())
