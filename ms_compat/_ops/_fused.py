"""Fused kernels that can be differentiated any number of times.

torch's kernels for recurrent networks, attention and CTC have a first derivative only, and some cannot be mapped.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

from ms_compat._core.torch_internals import in_functorch_transform

Kernel = Callable[..., tuple[torch.Tensor, ...]]


def run(fused: Kernel, plain: Kernel, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """`fused(*inputs)`. Its equivalent `plain` stands in for whatever goes beyond a first derivative."""
    if torch.compiler.is_compiling():
        return fused(*inputs)
    if in_functorch_transform():
        return plain(*inputs)
    outputs = fused(*inputs)
    return _Switch.apply(plain, len(inputs), *inputs, *outputs) if outputs[0].requires_grad else outputs


class _Switch(torch.autograd.Function):
    """The identity on the outputs. A backward pass that is itself taped or mapped goes round the fused kernel."""

    @staticmethod
    def forward(ctx: Any, plain: Kernel, count: int, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        ctx.plain = plain
        ctx.count = count
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(*tensors[:count])
        return tuple([t.detach() for t in tensors[count:]])

    @staticmethod
    def backward(ctx: Any, *grads: torch.Tensor | None) -> tuple[torch.Tensor | None, ...]:
        if not (torch.is_grad_enabled() or in_functorch_transform()) or all(grad is None for grad in grads):
            return *(None,) * (2 + ctx.count), *grads
        outputs, pull_back = torch.func.vjp(ctx.plain, *ctx.saved_tensors)[:2]
        seeds = [torch.zeros_like(y) if grad is None else grad for y, grad in zip(outputs, grads, strict=True)]
        return None, None, *pull_back(tuple(seeds)), *(None,) * len(grads)
