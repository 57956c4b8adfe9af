"""Activations."""

from __future__ import annotations

from ms_compat._core.dtypes import Type
from ms_compat._ops import (
    activation,
    shaping,
)
from ms_compat._ops.activation import (
    gelu,
    hardsigmoid,
    hardswish,
    logsigmoid,
    mish,
    prelu,
    relu,
    selu,
    sigmoid,
    softplus,
    tanh,
)
from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn.functional._inplace import deliver

__all__ = [
    "elu",
    "gelu",
    "hardsigmoid",
    "hardswish",
    "leaky_relu",
    "log_softmax",
    "logsigmoid",
    "mish",
    "prelu",
    "relu",
    "relu6",
    "selu",
    "sigmoid",
    "silu",
    "softmax",
    "softplus",
    "tanh",
]


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return deliver(activation.relu6(input), input, inplace)


def leaky_relu(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    return activation.leaky_relu(input, negative_slope)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return deliver(activation.elu(input, alpha), input, inplace)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return deliver(activation.silu(input), input, inplace)


def softmax(input: Tensor, dim: int | None = None, dtype: Type | None = None) -> Tensor:
    return activation.softmax(input, _class_axis(input, dim), dtype=dtype)


def log_softmax(input: Tensor, dim: int | None = None, *, dtype: Type | None = None) -> Tensor:
    return activation.log_softmax(input if dtype is None else shaping.cast(input, dtype), _class_axis(input, dim))


def _class_axis(input: Tensor, dim: int | None) -> int:
    """The default is the first axis of an input with 0, 1 or 3 of them, and otherwise the second."""
    return int(shaping.rank(input) not in (0, 1, 3)) if dim is None else dim
