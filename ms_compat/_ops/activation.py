"""Activation functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import checks, writes
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import keywords, op
from ms_compat._core.torch_internals import may_be_taped
from ms_compat._ops._elementwise import shortcut, unary

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "elu",
    "fast_gelu",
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


@op
def relu(input: TensorBase, inplace: bool = False) -> Tensor:
    """`max(input, 0)`."""
    t = unwrap(input)
    result = torch.relu(t) if t.dtype.is_signed else t.clone()
    if inplace:
        writes.assign(input, result)
    return wrap(result)


@keywords(x="input")
@op
def relu6(input: TensorBase) -> Tensor:
    """`min(max(input, 0), 6)`. Its slope at 6 is 1, where torch's is 0."""
    return unary(lambda t: torch.relu(t).clamp_max(6) if may_be_taped(t) else F.relu6(t), input)


@op
def leaky_relu(input: TensorBase, alpha: float = 0.2) -> Tensor:
    """`input`, times `alpha` where it is negative. Its slope at 0 is halfway between the two."""
    t, alpha = checks.floating("input", unwrap(input)), checks.real("alpha", alpha)
    if not may_be_taped(t):
        return wrap(F.leaky_relu(t, alpha))
    return wrap((torch.maximum if alpha <= 1 else torch.minimum)(t, alpha * t))


@keywords(x="input")
@op
def prelu(input: TensorBase, weight: TensorBase) -> Tensor:
    """`leaky_relu` with a learned slope: one for all channels, or one each."""
    x, w = unwrap(input), checks.rank("weight", unwrap(weight), 1)
    checks.same_dtype("input", x, "weight", w)
    return wrap(F.prelu(x, w))


@keywords(input_x="input")
@op
def elu(input: TensorBase, alpha: float = 1.0) -> Tensor:
    """`input`, or `alpha * (exp(input) - 1)` where it is negative."""
    return wrap(F.elu(unwrap(input), checks.real("alpha", alpha)))


@keywords(input_x="input")
@op
def selu(input: TensorBase) -> Tensor:
    """`elu` with the constants that make it self-normalizing."""
    return wrap(F.selu(unwrap(input)))


@keywords(input_x="input")
@op
def gelu(input: TensorBase, approximate: str = "none") -> Tensor:
    """`input` times the normal distribution function of it, exact or in its "tanh" form."""
    return wrap(F.gelu(unwrap(input), approximate=checks.one_of("approximate", approximate, ("none", "tanh"))))


@op
def fast_gelu(x: TensorBase) -> Tensor:
    """The sigmoid form of `gelu`."""
    t = checks.floating("x", unwrap(x))
    return wrap(t * torch.sigmoid(1.702 * t))


@shortcut(torch.sigmoid)
@op
def sigmoid(input: TensorBase) -> Tensor:
    """`1 / (1 + exp(-input))`."""
    return unary(torch.sigmoid, input)


@shortcut(torch.tanh)
@op
def tanh(input: TensorBase) -> Tensor:
    """The hyperbolic tangent."""
    return unary(torch.tanh, input)


@keywords(x="input")
@op
def silu(input: TensorBase) -> Tensor:
    """`input * sigmoid(input)`."""
    return wrap(F.silu(unwrap(input)))


@keywords(x="input")
@op
def mish(input: TensorBase) -> Tensor:
    """`input * tanh(softplus(input))`."""
    return wrap(F.mish(unwrap(input)))


@keywords(x="input")
@op
def hardswish(input: TensorBase) -> Tensor:
    """`input * hardsigmoid(input)`."""
    return wrap(F.hardswish(unwrap(input)))


@op
def hardsigmoid(input: TensorBase) -> Tensor:
    """`relu6(input + 3) / 6`."""
    return wrap(F.hardsigmoid(unwrap(input)))


@op
def softplus(input: TensorBase, beta: float = 1, threshold: float = 20) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or just `input` once `beta * input` is above `threshold`."""
    if checks.real("beta", beta) == 0:
        raise ValueError("'beta' must not be 0.")
    return wrap(F.softplus(unwrap(input), beta, checks.real("threshold", threshold)))


@keywords(x="input")
@op
def logsigmoid(input: TensorBase) -> Tensor:
    """`log(sigmoid(input))`, without its underflow."""
    return wrap(F.logsigmoid(unwrap(input)))


@keywords(x="input")
@op
def softmax(input: TensorBase, axis: int = -1, *, dtype: Type | None = None) -> Tensor:
    """Turn scores along `axis` into probabilities, casting to `dtype` first if it is given."""
    t = unwrap(input)
    return wrap(torch.softmax(t, checks.axis("axis", axis, t.ndim), torch_dtype(dtype, t.dtype)))


@op
def log_softmax(logits: TensorBase, axis: int = -1) -> Tensor:
    """`log(softmax(logits))`, without its underflow."""
    t = unwrap(logits)
    return wrap(torch.log_softmax(t, checks.axis("axis", axis, t.ndim)))
