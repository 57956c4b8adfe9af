"""Primitives whose operands and result have one shape, and the sources of values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core.aten import aten
from ms_compat.prim._primitives._rules import Rule, itself, jointly, partials, same, separately
from ms_compat.prim._program import Spec
from ms_compat.prim._value import Call, Primitive, Value

__all__ = [
    "abs_p",
    "acos_p",
    "acosh_p",
    "add_p",
    "asin_p",
    "asinh_p",
    "atan_p",
    "bernoulli_p",
    "cast_p",
    "cos_p",
    "div_p",
    "eq_p",
    "erf_p",
    "erfc_p",
    "exp_p",
    "expm1_p",
    "fill_constant_p",
    "fmod_p",
    "ge_p",
    "gt_p",
    "log1p_p",
    "log_p",
    "max_p",
    "mul_p",
    "ne_p",
    "pow_p",
    "remainder_p",
    "rsqrt_p",
    "select_p",
    "sign",
    "sin_p",
    "sqrt_p",
    "stop_gradient_p",
    "sub_p",
    "tanh_p",
    "uniform_random_p",
]

# Sources. The operand of a random one is a constant that gives its shape and type.

fill_constant_p = Primitive(
    "fill_constant_p",
    shape=lambda shape, dtype, value: Spec(shape, dtype),
    lower=lambda shape, dtype, value: Call(aten.full.default, shape, value, dtype=dtype),
)
bernoulli_p = Primitive(
    "bernoulli_p", shape=same, lower=lambda like, p: Call(aten.bernoulli.p, like, p), is_random=True
)
uniform_random_p = Primitive(
    "uniform_random_p",
    shape=same,
    lower=lambda like, low, high: Call(aten.uniform.default, like, low, high),
    is_random=True,
)

# Linear and bilinear.


def _sub_tangent(dots: Sequence[Any], *values: Value) -> Value:
    dx, dy = dots
    return dx if dy is None else -dy if dx is None else dx - dy


add_p = Primitive(
    "add_p",
    shape=same,
    lower=aten.add.Tensor,
    tangent=partials(lambda d, z, x, y: d, lambda d, z, x, y: d),
    transpose=jointly(lambda g, x, y: g, lambda g, x, y: g),
    shortcut=lambda x, y: x if y.number == 0 else y if x.number == 0 else None,
    elementwise=True,
    commutative=True,
)
sub_p = Primitive(
    "sub_p",
    shape=same,
    lower=aten.sub.Tensor,
    tangent=_sub_tangent,
    transpose=jointly(lambda g, x, y: g, lambda g, x, y: -g),
    shortcut=lambda x, y: x if y.number == 0 else None,
    elementwise=True,
)
mul_p = Primitive(
    "mul_p",
    shape=same,
    lower=aten.mul.Tensor,
    tangent=partials(lambda d, z, x, y: d * y, lambda d, z, x, y: x * d),
    transpose=separately(lambda g, x, y: g * y, lambda g, x, y: x * g),
    shortcut=lambda x, y: x if y.number == 1 else y if x.number == 1 else None,
    elementwise=True,
    commutative=True,
)
div_p = Primitive(
    "div_p",
    shape=same,
    lower=aten.div.Tensor,
    tangent=partials(lambda d, z, x, y: d / y, lambda d, z, x, y: d * -(z / y)),
    transpose=jointly(lambda g, x, y: g / y, None),
    shortcut=lambda x, y: x if y.number == 1 else None,
    elementwise=True,
)
select_p: Primitive = Primitive(
    "select_p",
    shape=lambda condition, x, y: same(x, y),
    lower=aten.where.self,
    tangent=itself,
    transpose=jointly(None, lambda g, c, x, y: select_p(c, g, 0), lambda g, c, x, y: select_p(c, 0, g)),
    elementwise=True,
)
cast_p = Primitive(
    "cast_p",
    shape=lambda x, dtype: Spec(x.shape, dtype),
    lower=lambda x, dtype: Call(aten.to.dtype, x, dtype),
    tangent=itself,
    transpose=jointly(lambda g, x, dtype: g.to(x.dtype)),
    shortcut=lambda x, dtype: x if x.dtype is dtype else x.full(x.number, dtype=dtype) if x.number in (0, 1) else None,
)

# With no tangent.

stop_gradient_p = Primitive(
    "stop_gradient_p",
    shape=same,
    lower=aten.detach.default,
    shortcut=lambda x: x if x.made_by("stop_gradient_p") or x.made_by("fill_constant_p") else None,
)


def _comparison(name: str, kernel: Any) -> Primitive:
    return Primitive(name, shape=lambda x, y: Spec(same(x, y).shape, torch.bool), lower=kernel, elementwise=True)


eq_p = _comparison("eq_p", aten.eq.Tensor)
ne_p = _comparison("ne_p", aten.ne.Tensor)
gt_p = _comparison("gt_p", aten.gt.Tensor)
ge_p = _comparison("ge_p", aten.ge.Tensor)

# Not linear. In each tangent, `d` is that of the operand and `z` is the result.


def _unary(name: str, kernel: Any, tangent: Rule) -> Primitive:
    return Primitive(name, shape=same, lower=kernel, tangent=partials(tangent))


def sign(x: Value) -> Value:
    return (x > 0).to(x.dtype) - (x < 0).to(x.dtype)


sqrt_p = _unary("sqrt_p", aten.sqrt.default, lambda d, z, x: d / (2 * z))
rsqrt_p = _unary("rsqrt_p", aten.rsqrt.default, lambda d, z, x: d * (-0.5 * z * (z * z)))
tanh_p = _unary("tanh_p", aten.tanh.default, lambda d, z, x: d * (1 - z * z))
sin_p: Primitive = _unary("sin_p", aten.sin.default, lambda d, z, x: d * cos_p(x))
cos_p: Primitive = _unary("cos_p", aten.cos.default, lambda d, z, x: d * -sin_p(x))
asin_p = _unary("asin_p", aten.asin.default, lambda d, z, x: d * rsqrt_p(1 - x * x))
acos_p = _unary("acos_p", aten.acos.default, lambda d, z, x: d * -rsqrt_p(1 - x * x))
atan_p = _unary("atan_p", aten.atan.default, lambda d, z, x: d / (x * x + 1))
asinh_p = _unary("asinh_p", aten.asinh.default, lambda d, z, x: d * rsqrt_p(x * x + 1))
acosh_p = _unary("acosh_p", aten.acosh.default, lambda d, z, x: d * rsqrt_p(x * x - 1))
exp_p = _unary("exp_p", aten.exp.default, lambda d, z, x: d * z)
expm1_p = _unary("expm1_p", aten.expm1.default, lambda d, z, x: d * exp_p(x))
log_p = _unary("log_p", aten.log.default, lambda d, z, x: d / x)
log1p_p = _unary("log1p_p", aten.log1p.default, lambda d, z, x: d / (x + 1))
erf_p = _unary("erf_p", aten.erf.default, lambda d, z, x: d * (2 / math.sqrt(math.pi) * exp_p(-(x * x))))
erfc_p = _unary("erfc_p", aten.erfc.default, lambda d, z, x: d * (-2 / math.sqrt(math.pi) * exp_p(-(x * x))))
abs_p = _unary("abs_p", aten.abs.default, lambda d, z, x: d * sign(x))


def _remainder(name: str, kernel: Any) -> Primitive:
    """`z` is `x` less a whole number of times `y`."""
    tangent = partials(lambda d, z, x, y: d, lambda d, z, x, y: d * stop_gradient_p((z - x) / y))
    return Primitive(name, shape=same, lower=kernel, tangent=tangent, elementwise=True)


remainder_p = _remainder("remainder_p", aten.remainder.Tensor)
fmod_p = _remainder("fmod_p", aten.fmod.Tensor)


def _power_slope(x: Value, y: Value) -> Value:
    """With an exponent of 0 it is 0, also at a base of 0."""
    if y.number is not None:
        return x.full(0) if y.number == 0 else y * pow_p(x, y.number - 1)
    return y * pow_p(x, select_p(select_p(eq_p(y, 0), eq_p(x, 0), False), 1, y - 1))


pow_p: Primitive = Primitive(
    "pow_p",
    shape=same,
    lower=aten.pow.Tensor_Tensor,
    tangent=partials(
        lambda d, z, x, y: d * _power_slope(x, y),
        lambda d, z, x, y: d * (z * log_p(select_p(select_p(y >= 0, eq_p(x, 0), False), 1, x))),
    ),
    shortcut=lambda x, y: x if y.number == 1 else None,
    elementwise=True,
)


def _if_larger(d: Value, x: Value, y: Value) -> Value:
    """A tie is shared equally."""
    return select_p(x < y, 0, select_p(eq_p(x, y), d * 0.5, d))


max_p = Primitive(
    "max_p",
    shape=same,
    lower=aten.maximum.default,
    tangent=partials(lambda d, z, x, y: _if_larger(d, x, y), lambda d, z, x, y: _if_larger(d, y, x)),
    elementwise=True,
)
