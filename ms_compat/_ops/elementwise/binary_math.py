"""Mathematical functions of two or three operands, beyond plain arithmetic."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Operand, as_type, needs_single, operand, promote, unrounded
from ms_compat._core.unsigned import widen
from ms_compat._ops.elementwise import arithmetic
from ms_compat._ops.elementwise._elementwise import as_inexact, binary, bounding, is_integral, with_room
from ms_compat._ops.elementwise._slopes import with_slopes

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "addcdiv",
    "addcmul",
    "arctan2",
    "atan2",
    "copysign",
    "float_power",
    "float_power_ext",
    "fmax",
    "fmin",
    "fmod",
    "heaviside",
    "hypot",
    "ldexp",
    "lerp",
    "logaddexp",
    "logaddexp2",
    "nextafter",
    "truncate_div",
    "truncate_mod",
    "xdivy",
    "xlogy",
]


@renamed(x="input", y="other")
@op
def atan2(input: Operand, other: Operand) -> Tensor:
    """The angle of the point whose height is `input` and whose distance to the right is `other`."""
    return binary(torch.atan2, *with_room(input, other))


@op
def hypot(input: Operand, other: Operand) -> Tensor:
    """`sqrt(input**2 + other**2)`, without its overflow."""
    return binary(lambda a, b: torch.hypot(as_inexact(a), as_inexact(b)), *with_room(input, other))


@op
def copysign(x: TensorBase, other: Operand) -> Tensor:
    """The magnitude of `x`, negated where `other` is below zero. -0.0 is not."""
    magnitude = checks.floating("x", as_inexact(unwrap(x))).abs()
    negative = widen(promote(other, False)[0]) < 0
    return wrap(torch.where(negative.to(magnitude.device).expand_as(magnitude), -magnitude, magnitude))


@op
def heaviside(input: Operand, values: Operand) -> Tensor:
    """0 where `input` is negative, 1 where it is positive, and `values` where it is 0."""
    # Unlike this form, `torch.heaviside` has no derivative.
    return binary(lambda t, at_zero: torch.where(t == 0, at_zero, (t > 0).to(t.dtype)), input, values)


@op
def ldexp(x: Operand, other: Operand) -> Tensor:
    """`x * 2.0**other`."""
    return arithmetic.mul(x, arithmetic.pow(2.0, other))


@op
def nextafter(input: Operand, other: Operand) -> Tensor:
    """The number next to `input` in the direction of `other`."""
    return wrap(with_slopes(torch.nextafter, (lambda a, _: torch.ones_like(a), None), *promote(input, other)))


@op
def float_power(input: Operand, exponent: Operand) -> Tensor:
    """`input ** exponent`, in float64 or complex128."""
    return wrap(torch.float_power(operand(input), operand(exponent)))


@renamed(x1="input", x2="other")
@op
def logaddexp(input: TensorBase, other: TensorBase) -> Tensor:
    """`log(exp(input) + exp(other))`, without its overflow."""
    return binary(torch.logaddexp, input, other)


@renamed(x1="input", x2="other")
@op
def logaddexp2(input: TensorBase, other: TensorBase) -> Tensor:
    """`log2(2**input + 2**other)`, without its overflow."""
    return binary(torch.logaddexp2, input, other)


@op
def fmax(input: Operand, other: Operand) -> Tensor:
    """The larger of each pair, passing over a NaN. A tie goes to `input`."""
    return bounding(torch.fmax, input, other)


@op
def fmin(input: Operand, other: Operand) -> Tensor:
    """The smaller of each pair, passing over a NaN. A tie goes to `input`."""
    return bounding(torch.fmin, input, other)


@op
def squared_difference(x: Operand, y: Operand) -> Tensor:
    """`abs(x - y)**2`."""
    return binary(lambda a, b: (gap := a - b) * gap.conj(), x, y, modular=True)


@renamed(x="input", y="other")
@op
@declare.departure("float16 with a number gives float16, where 2.10 gives float32")
def xlogy(input: Operand, other: Operand) -> Tensor:
    """`input * log(other)`, which is 0 wherever `input` is."""
    return binary(_xlogy, *with_room(input, other))


def _xlogy(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return a * torch.where(a == 0, 1, b).log() if a.is_complex() else torch.xlogy(as_inexact(a), as_inexact(b))


@op
def xdivy(x: Operand, y: Operand) -> Tensor:
    """`x / y`, which is 0 wherever `x` is."""
    return binary(lambda a, b: torch.where(a == 0, 0, a / torch.where(a == 0, 1, b)), *with_room(x, y))


@op
def div_no_nan(x: Operand, y: Operand) -> Tensor:
    """`x / y`, which is 0 wherever `y` is."""
    divide = functools.partial(torch.div, rounding_mode="trunc" if is_integral(x) and is_integral(y) else None)
    return binary(lambda a, b: torch.where(b == 0, 0, divide(a, torch.where(b == 0, 1, b))), x, y)


@op
def mul_no_nan(x: Operand, y: Operand) -> Tensor:
    """`x * y`, which is 0 wherever `y` is, even if `x` is not finite."""
    return binary(lambda a, b: torch.where((b == 0) & ~a.isfinite(), 0, a) * b, x, y, modular=True)


@op
def truncate_div(x: Operand, y: Operand) -> Tensor:
    """`x / y`, rounded toward zero."""
    return binary(functools.partial(torch.div, rounding_mode="trunc"), x, y, stepwise=True)


@op
def truncate_mod(x: Operand, y: Operand) -> Tensor:
    """The exact remainder of `x / y`, with the sign of `x`."""
    return binary(torch.fmod, x, y, stepwise=True)


@op
def fmod(input: Operand, other: Operand) -> Tensor:
    """`input - trunc(input / other) * other`. That quotient is rounded, so 1 and 0.1 give 0 here but not in C."""
    rest = binary(lambda a, b: a - torch.div(a, b, rounding_mode="trunc") * b, *with_room(input, other), stepwise=True)
    return wrap(rest._t.to(promote(input, other)[0].dtype))


@renamed(start="input")
@op
def lerp(input: TensorBase, end: TensorBase, weight: Operand) -> Tensor:
    """`input + weight * (end - input)`."""
    start, stop = checks.floating("input", unwrap(input)), unwrap(end)
    checks.same_dtype("input", start, "end", stop)
    if needs_single(weight, start.dtype):
        return wrap(torch.lerp(start.float(), stop.float(), unrounded(weight, start)).to(start.dtype))
    share = operand(weight)
    return wrap(torch.lerp(start, stop, share.to(start.dtype) if isinstance(share, torch.Tensor) else share))


@renamed(input_data="input", x1="tensor1", x2="tensor2")
@op
def addcmul(input: TensorBase, tensor1: TensorBase, tensor2: TensorBase, value: Operand = 1) -> Tensor:
    """`input + value * tensor1 * tensor2`. `value` does not widen their type."""
    return arithmetic.add(input, arithmetic.mul(scaled(tensor1, value), tensor2))


@renamed(input_data="input", x1="tensor1", x2="tensor2")
@op
def addcdiv(input: TensorBase, tensor1: TensorBase, tensor2: TensorBase, value: Operand = 1) -> Tensor:
    """`input + value * tensor1 / tensor2`. `value` does not widen their type."""
    return arithmetic.add(input, arithmetic.real_div(scaled(tensor1, value), tensor2))


def scaled(x: TensorBase, factor: Operand) -> Tensor:
    """`x * factor`, in the type of `x`."""
    t = unwrap(x)
    if needs_single(factor, t.dtype):
        return wrap(binary(torch.mul, x, factor)._t.to(t.dtype))
    return arithmetic.mul(x, wrap(as_type(operand(factor), t.dtype, t.device)))


arctan2 = atan2
float_power_ext = float_power
