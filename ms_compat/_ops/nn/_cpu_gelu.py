"""The "tanh" form of GELU, which is that of `nn.GELU`, for large tensors on a CPU.

`(1 + tanh(u)) / 2` is `sigmoid(2 * u)`. torch's tanh is so slow that four passes of that take half the time of its one.
"""

from __future__ import annotations

import math
from typing import Any

import torch
from torch.autograd import forward_ad

from ms_compat._core.aten import aten
from ms_compat._core.torch_internals import is_traced

FEWEST = 1 << 16
MOST_FOR_GRADIENT = 1 << 21
"""Beyond the processor's caches, the backward pass would lose more by its passes than it gains."""

_SLOPE = math.sqrt(8 / math.pi)
_CUBIC = 0.044715 * _SLOPE


def fits(x: torch.Tensor) -> bool:
    if type(x) is not torch.Tensor or x.numel() < FEWEST or not x.is_cpu or x.dtype is not torch.float32:
        return False
    return not is_traced() and forward_ad.unpack_dual(x).tangent is None


class Gelu(torch.autograd.Function):
    """`F.gelu(x, approximate="tanh")`. Like that, it keeps only `x` for the backward pass."""

    @staticmethod
    def forward(ctx: Any, x: torch.Tensor) -> torch.Tensor:
        ctx.save_for_backward(x)
        return _gate(x).mul_(x)

    @staticmethod
    def backward(ctx: Any, cotangent: torch.Tensor) -> torch.Tensor:
        (x,) = ctx.saved_tensors
        if x.numel() > MOST_FOR_GRADIENT or torch.is_grad_enabled() or is_traced():
            return aten.gelu_backward(cotangent, x, approximate="tanh")
        gate, slope = _gate(x), _quadratic(x, 3 * _CUBIC)
        aten.sigmoid_backward(slope, gate, grad_input=slope)
        return gate.addcmul_(slope, x).mul_(cotangent)


def _gate(x: torch.Tensor) -> torch.Tensor:
    return _quadratic(x, _CUBIC).mul_(x).sigmoid_()


def _quadratic(x: torch.Tensor, factor: float) -> torch.Tensor:
    return torch.addcmul(x.new_full((), _SLOPE), x, x, value=factor)
