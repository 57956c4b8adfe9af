"""Activations. Those with a body here differ from their namesakes in `ops` at a kink, where they follow torch."""

from __future__ import annotations

import torch.nn.functional as F

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._ops.elementwise import in_place
from ms_compat._ops.nn import activation
from ms_compat._ops.nn.activation import (
    gelu,
    hardshrink,
    hardsigmoid,
    hardswish,
    logsigmoid,
    mish,
    prelu,
    relu,
    selu,
    sigmoid,
    softplus,
    softshrink,
    tanh,
)
from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn.functional._inplace import deliver

__all__ = [
    "elu",
    "elu_",
    "gelu",
    "glu",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hardtanh_",
    "leaky_relu",
    "log_softmax",
    "logsigmoid",
    "mish",
    "prelu",
    "relu",
    "relu6",
    "relu_",
    "selu",
    "sigmoid",
    "sigmoid_",
    "silu",
    "softmax",
    "softplus",
    "softshrink",
    "tanh",
    "threshold",
    "threshold_",
]


@op
@declare.departure("It has torch's slope at a kink. Only Ascend runs it, so MindSpore's is not recorded")
def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Tensor:
    """`input`, kept between `min_val` and `max_val`. The slope at a bound is 0."""
    checks.real("max_val", max_val, checks.real("min_val", min_val))
    return deliver(wrap(F.hardtanh(unwrap(input), min_val, max_val)), input, inplace)


@op
@declare.departure("It has torch's slope at a kink. Only Ascend runs it, so MindSpore's is not recorded")
def leaky_relu(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    """`input`, times `negative_slope` where it is not positive."""
    return wrap(F.leaky_relu(unwrap(input), checks.real("negative_slope", negative_slope)))


@declare.departure("It has torch's slope at a kink. Only Ascend runs it, so MindSpore's is not recorded")
def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return hardtanh(input, 0, 6, inplace)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return deliver(activation.elu(input, alpha), input, inplace)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return deliver(activation.silu(input), input, inplace)


def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    return deliver(activation.threshold(input, threshold, value), input, inplace)


def glu(input: Tensor, dim: int = -1) -> Tensor:
    return activation.glu(input, dim)


elu_ = in_place.form_of(elu)
hardtanh_ = in_place.form_of(hardtanh)
relu_ = in_place.form_of(relu)
sigmoid_ = in_place.inplace_sigmoid
threshold_ = in_place.form_of(threshold)
softmax = activation.softmax_by_dim
log_softmax = activation.log_softmax_by_dim
