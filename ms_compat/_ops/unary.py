"""Mathematical functions of one tensor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import keywords, op
from ms_compat._ops._elementwise import shortcut, unary

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "abs",
    "absolute",
    "ceil",
    "cos",
    "erf",
    "exp",
    "floor",
    "log",
    "neg",
    "negative",
    "reciprocal",
    "round",
    "rsqrt",
    "sign",
    "sin",
    "sqrt",
    "square",
    "tan",
]


@shortcut(torch.neg)
@op
def neg(input: TensorBase) -> Tensor:
    """`-input`."""
    return unary(torch.neg, input, modular=True)


@shortcut(torch.abs)
@op
def abs(input: TensorBase) -> Tensor:
    """The magnitude of each element."""
    t = unwrap(input)
    return wrap(torch.abs(t) if t.is_signed() else t.clone())


@op
def sign(input: TensorBase) -> Tensor:
    """-1, 0 or 1 for each element."""
    return unary(torch.sign, input)


@shortcut(torch.square)
@op
def square(input: TensorBase) -> Tensor:
    """`input * input`."""
    return unary(lambda t: t * t, input, modular=True)


@shortcut(torch.sqrt)
@keywords(x="input")
@op
def sqrt(input: TensorBase) -> Tensor:
    """The square root of each element."""
    return unary(torch.sqrt, input)


@shortcut(torch.rsqrt)
@op
def rsqrt(input: TensorBase) -> Tensor:
    """`1 / sqrt(input)`."""
    return unary(torch.rsqrt, input)


@op
def reciprocal(input: TensorBase) -> Tensor:
    """`1 / input`, in a floating type."""
    return unary(torch.reciprocal, input)


@shortcut(torch.exp)
@op
def exp(input: TensorBase) -> Tensor:
    """e to the power of each element."""
    return unary(torch.exp, input)


@shortcut(torch.log)
@op
def log(input: TensorBase) -> Tensor:
    """The natural logarithm of each element."""
    return unary(torch.log, input)


@op
def sin(input: TensorBase) -> Tensor:
    """The sine of each element."""
    return unary(torch.sin, input)


@op
def cos(input: TensorBase) -> Tensor:
    """The cosine of each element."""
    return unary(torch.cos, input)


@op
def tan(input: TensorBase) -> Tensor:
    """The tangent of each element."""
    return unary(torch.tan, input)


@op
def erf(input: TensorBase) -> Tensor:
    """The error function of each element."""
    return unary(torch.erf, input)


@op
def floor(input: TensorBase) -> Tensor:
    """Round each element down."""
    return unary(torch.floor, input)


@op
def ceil(input: TensorBase) -> Tensor:
    """Round each element up."""
    return unary(torch.ceil, input)


@op
def round(input: TensorBase, *, decimals: int = 0) -> Tensor:
    """Round each element to `decimals` places. A tie goes to the even neighbour."""
    if checks.integer("decimals", decimals):
        return unary(lambda t: torch.round(t, decimals=decimals), input)
    return unary(torch.round, input)


absolute = abs
negative = neg
