"""Activation functions. A branch that `select_p` drops must stay finite, or its zero cotangent would become NaN."""

from __future__ import annotations

import math
from typing import Any

from ms_compat.prim import _primitives as p
from ms_compat.prim._lowering._table import Site, floating
from ms_compat.prim._lowering.arithmetic import clamp
from ms_compat.prim._value import Value


def _decay(x: Value) -> Value:
    """`exp(-abs(x))`, with the derivatives of the right-hand side at 0."""
    return p.exp_p(p.select_p(x >= 0, -x, x))


def sigmoid(x: Value) -> Value:
    return p.select_p(x >= 0, 1, _decay(x)) / (1 + _decay(x))


def softplus(x: Value) -> Value:
    return p.select_p(x >= 0, x, 0) + p.log1p_p(_decay(x))


def _between(x: Value, low: float, high: float) -> Value:
    """Like `clamp`, with a slope of 0 at the bounds."""
    return p.select_p(x <= low, low, p.select_p(x >= high, high, x))


floating("relu")(lambda _, x: p.select_p(x <= 0, 0, x))
floating("threshold")(lambda _, x, threshold, value: p.select_p(x <= threshold, value, x))
floating("leaky_relu _prelu_kernel")(lambda _, x, slope=0.01: p.select_p(x > 0, x, x * slope))
floating("hardtanh")(lambda _, x, low=-1, high=1: _between(x, low, high))
floating("hardsigmoid")(lambda _, x: _between(x, -3, 3) / 6 + 0.5)
floating("hardswish")(lambda _, x: x * (_between(x, -3, 3) / 6 + 0.5))
floating("hardshrink")(lambda _, x, limit=0.5: p.select_p(p.abs_p(x) <= limit, 0, x))
floating("softshrink")(lambda site, x, limit=0.5: x - clamp(site, x, -limit, limit))
floating("sigmoid")(lambda _, x: sigmoid(x))
floating("log_sigmoid_forward")(lambda _, x: -softplus(-x))
floating("silu")(lambda _, x: x * sigmoid(x))
floating("mish")(lambda _, x: x * p.tanh_p(softplus(x)))

# What `ms_compat.grad` computes with, when it is called inside a traced function.
floating("tanh_backward")(lambda _, g, y: g * (1 - y * y))
floating("sigmoid_backward")(lambda _, g, y: g * (y * (1 - y)))
floating("threshold_backward")(lambda _, g, x, threshold: p.select_p(x <= threshold, 0, g))


@floating("softplus")
def _softplus(site: Site, x: Value, beta: float = 1, threshold: float = 20) -> Value:
    return p.select_p(x * beta > threshold, x, softplus(x * beta) / beta)


@floating("elu")
def _elu(site: Site, x: Value, alpha: float = 1, scale: float = 1, input_scale: float = 1) -> Value:
    negative = p.expm1_p(p.select_p(x > 0, 0, x) * input_scale) * (alpha * scale)
    return p.select_p(x > 0, x * scale, negative)


floating("celu")(lambda site, x, alpha=1.0: _elu(site, x, alpha, 1, 1 / alpha))


@floating("gelu")
def _gelu(site: Site, x: Value, approximate: str = "none") -> Value:
    if approximate == "tanh":
        return 0.5 * x * (1 + p.tanh_p(math.sqrt(2 / math.pi) * (x + 0.044715 * (x * x * x))))
    return 0.5 * x * (1 + p.erf_p(x * math.sqrt(0.5)))


@floating("glu")
def _glu(site: Site, x: Value, dim: int = -1) -> Value:
    value, gate = p.split_p(x, axis=dim % x.ndim, sizes=(site.shape[dim],) * 2)
    return value * sigmoid(gate)


def _below_peak(x: Value, dim: int) -> tuple[Value, tuple[int, ...]]:
    """`x` less its maximum, so that no exponential overflows, and the axes. The shift cancels, so has no tangent."""
    axes = (dim % x.ndim,) if x.ndim else ()
    return (x - p.reduce_max_p(p.stop_gradient_p(x), axes=axes) if x.size else x), axes


@floating("_softmax")
def _softmax(site: Site, x: Value, dim: int, half_to_float: bool) -> Value:
    shifted, axes = _below_peak(x, dim)
    return p.exp_p(shifted) / p.exp_p(shifted).sum(axes)


@floating("_log_softmax")
def _log_softmax(site: Site, x: Value, dim: int, half_to_float: bool) -> Value:
    shifted, axes = _below_peak(x, dim)
    return shifted - p.log_p(p.exp_p(shifted).sum(axes))


@floating("_softmax_backward_data")
def _softmax_backward(site: Site, g: Value, y: Value, dim: int, dtype: Any) -> Value:
    return y * (g - (g * y).sum((dim % y.ndim,) if y.ndim else ()))


@floating("_log_softmax_backward_data")
def _log_softmax_backward(site: Site, g: Value, y: Value, dim: int, dtype: Any) -> Value:
    return g - p.exp_p(y) * g.sum((dim % y.ndim,) if y.ndim else ())
