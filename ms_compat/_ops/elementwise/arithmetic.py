"""Arithmetic on two operands, either of which may be a number."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import changes, checks
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Number, Operand, as_bound, operand, promote
from ms_compat._core.unsigned import widened
from ms_compat._ops._naming import known_as
from ms_compat._ops.elementwise._elementwise import binary, bounding, is_integral, larger, smaller, with_room
from ms_compat._ops.elementwise._shortcut import shortcut

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "accumulate_n",
    "add",
    "addn",
    "clamp",
    "clip",
    "clip_by_value",
    "div",
    "divide",
    "floor_div",
    "floor_divide",
    "floor_mod",
    "floordiv",
    "floormod",
    "maximum",
    "minimum",
    "mul",
    "multiply",
    "pow",
    "pows",
    "remainder",
    "sub",
    "subtract",
    "tensor_add",
    "tensor_div",
    "tensor_floordiv",
    "tensor_mod",
    "tensor_mul",
    "tensor_muls",
    "tensor_pow",
    "tensor_sub",
    "true_divide",
]


@shortcut(torch.add)
@renamed(x="input", y="other")
@op
def add(input: Operand, other: Operand) -> Tensor:
    """`input + other`."""
    return binary(torch.add, input, other, True)


@shortcut(torch.sub)
@renamed(x="input", y="other")
@op
def sub(input: Operand, other: Operand) -> Tensor:
    """`input - other`."""
    return binary(_subtract, input, other, True)


def _subtract(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return a ^ b if a.dtype is torch.bool else torch.sub(a, b)


@renamed(y="other")
@op
@known_as("add")
def add_scaled(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`input + alpha * other`."""
    return add(input, _scaled(other, alpha))


@op
def subtract(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`input - alpha * other`."""
    return sub(input, _scaled(other, alpha))


def _scaled(value: Operand, alpha: Number) -> Operand:
    if alpha == 1:
        return value
    return mul(value, alpha) if isinstance(value, TensorBase) else value * alpha


@shortcut(torch.mul)
@renamed(x="input", y="other")
@op
def mul(input: Operand, other: Operand) -> Tensor:
    """`input * other`."""
    return binary(torch.mul, input, other, modular=True, weak_zero_dim=changes.zero_dim_factors_are_weak)


@shortcut(torch.div)
@renamed(x="input", y="other")
@op
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """`input / other`, rounded toward zero for "trunc" and down for "floor"."""
    if rounding_mode is not None:
        checks.one_of("rounding_mode", rounding_mode, (None, "floor", "trunc"))
        kernel = functools.partial(torch.div, rounding_mode=rounding_mode)
        return binary(kernel, input, other, weak_zero_dim=changes.zero_dim_divisors_are_weak, stepwise=True)
    if not (is_integral(input) and is_integral(other)):
        return binary(torch.div, input, other, weak_zero_dim=changes.zero_dim_divisors_are_weak)
    if changes.integer_division_truncates:
        return real_div(input, other)
    return binary(torch.div, *with_room(input, other))


@op
@known_as("div")
def slash(input: Operand, other: Operand) -> Tensor:
    """The operator `/`, which a graph compiles in its own way."""
    truncates = is_integral(input) and is_integral(other) and changes.graphs_truncate_integer_division
    return (real_div if truncates else div)(input, other)


def true_divide(dividend: Operand, divisor: Operand) -> Tensor:
    """`div` without rounding."""
    return div(dividend, divisor)


@shortcut(torch.div)
@op
def real_div(x: Operand, y: Operand) -> Tensor:
    """Division in the operands' own type: integers truncate in every release."""
    if is_integral(x) and is_integral(y):
        return binary(functools.partial(torch.div, rounding_mode="trunc"), x, y)
    return binary(torch.div, x, y)


@renamed(x="input", y="other")
@op
def floor_divide(input: Operand, other: Operand) -> Tensor:
    """`input // other`."""
    # Unlike this form, `torch.floor_divide` has no derivative.
    return binary(functools.partial(torch.div, rounding_mode="floor"), input, other, stepwise=True)


@renamed(x="input", y="other")
@op
def remainder(input: Operand, other: Operand) -> Tensor:
    """`input % other`, with the sign of `other`."""
    return binary(torch.remainder, input, other, stepwise=True)


@shortcut(torch.pow)
@renamed(x="input", y="exponent", power="exponent")
@op
def pow(input: Operand, exponent: Operand) -> Tensor:
    """`input ** exponent`."""
    return binary(torch.pow, input, exponent)


@renamed(x="input", y="other")
@op
def maximum(input: Operand, other: Operand) -> Tensor:
    """The larger of each pair. A tie shares the gradient."""
    return bounding(larger, input, other)


@renamed(x="input", y="other")
@op
def minimum(input: Operand, other: Operand) -> Tensor:
    """The smaller of each pair. A tie shares the gradient."""
    return bounding(smaller, input, other)


@op
def clip_by_value(x: Any, clip_value_min: Operand | None = None, clip_value_max: Operand | None = None) -> Any:
    """Limit a tensor, or each of a list or tuple of them, to bounds cast to its type. The slope at a bound is 0.5."""
    if clip_value_min is None and clip_value_max is None:
        raise ValueError("'clip_value_min' and 'clip_value_max' cannot both be None.")
    if isinstance(x, list | tuple):
        return tuple(clip_by_value(item, clip_value_min, clip_value_max) for item in x)
    if changes.clip_by_value_promotes.holds_here(is_integral(x)):
        lowered = x if clip_value_max is None else minimum(x, clip_value_max)
        return lowered if clip_value_min is None else maximum(lowered, clip_value_min)
    return clipped(unwrap(x), clip_value_min, clip_value_max)


def clipped(t: torch.Tensor, low: Operand | None, high: Operand | None) -> Tensor:
    for kernel, bound in ((larger, low), (smaller, high)):
        if bound is not None:
            t = widened(kernel, t, as_bound(operand(bound), t.dtype, t.device))
    return wrap(t)


@renamed(x="input")
@op
def clamp(input: TensorBase, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """Limit each element to the range from `min` to `max`."""
    if min is None and max is None:
        raise ValueError("'min' and 'max' cannot both be None.")
    if isinstance(input, list | tuple):
        return clip_by_value(input, min, max)
    t = promoted = unwrap(input)
    if not changes.clamp_has_full_slope_at_a_bound.holds:
        return clipped(t, min, max)
    for bound in (min, max):
        if bound is not None:
            promoted, _ = promote(promoted, bound)
    if promoted.dtype is not t.dtype and changes.clamp_promotes:
        t = promoted
    for kernel, bound in ((torch.clamp_min, min), (torch.clamp_max, max)):
        if bound is not None:
            t = widened(kernel, t, as_bound(operand(bound), t.dtype, t.device))
    return wrap(t)


@op
def addn(x: Sequence[TensorBase]) -> Tensor:
    """The sum of tensors that have one shape and type. The shapes () and (1,) count as one."""
    if not checks.instance("x", x, list, tuple):
        raise ValueError("'x' must not be empty.")
    total, *rest = map(unwrap, x)
    for t in rest:
        checks.same_dtype("x[0]", total, "x[i]", t)
        if {t.shape, total.shape} == {(), (1,)}:
            t = t.reshape(total.shape)
        total = widened(torch.add, total, checks.shape_is("x[i]", t, total.shape), modular=True)
    return wrap(total if rest else total.clone())


accumulate_n = addn
clip = clamp
divide = div
floor_div = floordiv = tensor_floordiv = floor_divide
floor_mod = floormod = tensor_mod = remainder
multiply = tensor_mul = tensor_muls = mul
pows = tensor_pow = pow
tensor_add = add
tensor_div = real_div
tensor_sub = sub
