"""The mark on a value whose gradient comes from Python code, which a Block cannot hold."""

from typing import Any

import torch


class _Refusing(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, source: str, value: torch.Tensor, *operands: torch.Tensor) -> torch.Tensor:
        ctx.source = source
        return value.clone()

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> Any:
        raise NotImplementedError(f"A Block does not hold a gradient that comes from {ctx.source}.")


def custom_gradient(value: torch.Tensor, *operands: torch.Tensor, source: str) -> torch.Tensor:
    """`value`, such that nothing can differentiate it by `operands`."""
    return _Refusing.apply(source, value, *operands)
