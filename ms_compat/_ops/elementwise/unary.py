"""Mathematical functions of one tensor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._ops.elementwise._elementwise import unary
from ms_compat._ops.elementwise._shortcut import shortcut

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "ceil",
    "cos",
    "cosh",
    "deg2rad",
    "exp",
    "exp2",
    "expm1",
    "floor",
    "frac",
    "inv",
    "log",
    "log1p",
    "log2",
    "log10",
    "neg",
    "neg_tensor",
    "negative",
    "positive",
    "rad2deg",
    "reciprocal",
    "round",
    "rsqrt",
    "sgn",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "tan",
    "tensor_exp",
    "tensor_expm1",
    "trunc",
]


@shortcut(torch.neg)
@renamed(x="input")
@op
def neg(input: TensorBase) -> Tensor:
    """`-input`."""
    if unwrap(input).dtype is torch.bool:
        raise TypeError("'input' must not have type Bool. Use 'logical_not'.")
    return unary(torch.neg, input, modular=True)


@shortcut(torch.abs)
@renamed(x="input")
@op
def abs(input: TensorBase) -> Tensor:
    """The magnitude of each element, in its own type even if that is complex."""
    t = unwrap(input)
    return wrap(torch.abs(t).to(t.dtype) if t.is_signed() else t.clone())


@op
def sign(input: TensorBase) -> Tensor:
    """-1, 0 or 1 for each element. A complex one is scaled to magnitude 1."""
    return unary(lambda t: torch.sgn(t) if t.is_complex() else torch.sign(t), input)


@op
def signbit(input: TensorBase) -> Tensor:
    """True where `input` is below zero. Despite the name, -0.0 is not."""
    return unary(lambda t: t < 0, input)


@op
def positive(input: TensorBase) -> TensorBase:
    """`input` itself."""
    return checks.instance("input", input, TensorBase)


@shortcut(torch.square)
@renamed(x="input")
@op
def square(input: TensorBase) -> Tensor:
    """`input * input`."""
    return unary(lambda t: t * t, input, modular=True)


@shortcut(torch.sqrt)
@renamed(x="input")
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


@op
@declare.refused("The integer 0 (ValueError)")
def inv(x: TensorBase) -> Tensor:
    """`1 / x`, in its own type."""
    return unary(lambda t: t.reciprocal() if is_inexact(t.dtype) else torch.div(1, t, rounding_mode="trunc"), x)


@shortcut(torch.exp)
@renamed(x="input")
@op
def exp(input: TensorBase) -> Tensor:
    """e to the power of each element."""
    return unary(torch.exp, input)


@renamed(x="input")
@op
def exp2(input: TensorBase) -> Tensor:
    """2 to the power of each element."""
    return unary(torch.exp2, input)


@renamed(x="input")
@op
def expm1(input: TensorBase) -> Tensor:
    """`exp(input) - 1`, accurate near 0."""
    return unary(torch.expm1, input)


@shortcut(torch.log)
@renamed(x="input")
@op
def log(input: TensorBase) -> Tensor:
    """The natural logarithm of each element."""
    return unary(torch.log, input)


@renamed(x="input")
@op
def log2(input: TensorBase) -> Tensor:
    """The logarithm to base 2."""
    return unary(torch.log2, input)


@renamed(x="input")
@op
def log10(input: TensorBase) -> Tensor:
    """The logarithm to base 10."""
    return unary(torch.log10, input)


@renamed(x="input")
@op
def log1p(input: TensorBase) -> Tensor:
    """`log(1 + input)`, accurate near 0."""
    return unary(torch.log1p, input)


@renamed(x="input")
@op
def sin(input: TensorBase) -> Tensor:
    """The sine of each element."""
    return unary(torch.sin, input)


@renamed(x="input")
@op
def cos(input: TensorBase) -> Tensor:
    """The cosine of each element."""
    return unary(torch.cos, input)


@renamed(x="input")
@op
def tan(input: TensorBase) -> Tensor:
    """The tangent of each element."""
    return unary(torch.tan, input)


@renamed(x="input")
@op
def asin(input: TensorBase) -> Tensor:
    """The inverse sine."""
    return unary(torch.asin, input)


@renamed(x="input")
@op
def acos(input: TensorBase) -> Tensor:
    """The inverse cosine."""
    return unary(torch.acos, input)


@renamed(x="input")
@op
def atan(input: TensorBase) -> Tensor:
    """The inverse tangent."""
    return unary(torch.atan, input)


@renamed(x="input")
@op
def sinh(input: TensorBase) -> Tensor:
    """The hyperbolic sine."""
    return unary(torch.sinh, input)


@renamed(x="input")
@op
def cosh(input: TensorBase) -> Tensor:
    """The hyperbolic cosine."""
    return unary(torch.cosh, input)


@renamed(x="input")
@op
def asinh(input: TensorBase) -> Tensor:
    """The inverse hyperbolic sine."""
    return unary(torch.asinh, input)


@renamed(x="input")
@op
def acosh(input: TensorBase) -> Tensor:
    """The inverse hyperbolic cosine."""
    return unary(torch.acosh, input)


@renamed(x="input")
@op
def atanh(input: TensorBase) -> Tensor:
    """The inverse hyperbolic tangent."""
    return unary(torch.atanh, input)


@op
def deg2rad(x: TensorBase) -> Tensor:
    """Degrees as radians."""
    return unary(torch.deg2rad, x)


@op
def rad2deg(x: TensorBase) -> Tensor:
    """Radians as degrees."""
    return unary(torch.rad2deg, x)


@renamed(x="input")
@op
def floor(input: TensorBase) -> Tensor:
    """Round each element down."""
    return unary(torch.floor, input)


@renamed(x="input")
@op
def ceil(input: TensorBase) -> Tensor:
    """Round each element up."""
    return unary(torch.ceil, input)


@renamed(input_x="input")
@op
def trunc(input: TensorBase) -> Tensor:
    """Round each element toward zero."""
    return unary(torch.trunc, input)


@renamed(x="input")
@op
def frac(input: TensorBase) -> Tensor:
    """What `trunc` cuts off, with its sign."""
    return unary(lambda t: torch.frac(t) if t.is_floating_point() else torch.fmod(t, 1), input)


@renamed(x="input")
@op
def round(input: TensorBase, *, decimals: int = 0) -> Tensor:
    """Round each element to `decimals` places. A tie goes to the even neighbour."""
    if checks.integer("decimals", decimals):
        return unary(lambda t: torch.round(t, decimals=decimals), input)
    return unary(torch.round, input)


absolute = abs
arccos = acos
arccosh = acosh
arcsin = asin
arcsinh = asinh
arctan = atan
arctanh = atanh
neg_tensor = negative = neg
sgn = sign
tensor_exp = exp
tensor_expm1 = expm1
