"""Activation functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import changes, checks, declare
from ms_compat._core.aliasing import overwrite
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.dtypes import Type, is_inexact, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import as_type
from ms_compat._core.torch_internals import may_be_taped
from ms_compat._ops import _scores
from ms_compat._ops.elementwise import arithmetic
from ms_compat._ops.elementwise._elementwise import Kernel, larger, smaller, unary, with_room
from ms_compat._ops.elementwise._shortcut import shortcut
from ms_compat._ops.nn import _cpu_gelu

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "celu",
    "elu",
    "fast_gelu",
    "gelu",
    "glu",
    "glu_ext",
    "gumbel_softmax",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "leaky_relu",
    "log_softmax",
    "logsigmoid",
    "mish",
    "prelu",
    "relu",
    "relu6",
    "rrelu",
    "selu",
    "sigmoid",
    "silu",
    "soft_shrink",
    "softmax",
    "softmax_ext",
    "softmin",
    "softplus",
    "softplus_ext",
    "softshrink",
    "softsign",
    "swiglu",
    "tanh",
    "tanhshrink",
    "threshold",
]


@shortcut(torch.relu)
@renamed(x="input")
@op
def relu(input: TensorBase, inplace: bool = False) -> Tensor:
    """`max(input, 0)`."""
    t = unwrap(input)
    result = torch.relu(t) if t.dtype.is_signed else t.clone()
    return overwrite(input, wrap(result)) if inplace else wrap(result)


@op
def relu_with_mask(input_x: TensorBase) -> tuple[Tensor, Tensor]:
    """`relu` of an NCHW tensor, and a bit for each positive element, in Ascend's blocks of 16 or 32 channels."""
    t = checks.rank("input_x", unwrap(input_x), 4)
    n, channels, height, width = t.shape
    block = 32 if t.element_size() == 1 else 16
    bits = F.pad((t > 0).long(), (0, 0, 0, 0, 0, -channels % block))
    bits = bits.reshape(n, bits.shape[1] // block, block // 8, 8, height, width).permute(0, 1, 4, 5, 2, 3)
    return relu(input_x), wrap((bits << torch.arange(8, device=t.device)).sum(-1, dtype=torch.uint8))


@renamed(x="input")
@op
def relu6(input: TensorBase) -> Tensor:
    """`min(max(input, 0), 6)`. Its slope at 6 is 1, where torch's is 0."""
    return unary(lambda t: torch.relu(t).clamp_max(6) if may_be_taped(t) else F.relu6(t), input)


@op
@declare.refused("Integers (TypeError)")
def leaky_relu(input: TensorBase, alpha: float = 0.2) -> Tensor:
    """`input`, times `alpha` where it is negative. Its slope at 0 is halfway between the two."""
    t, alpha = checks.floating("input", unwrap(input)), checks.real("alpha", alpha)
    if not may_be_taped(t):
        return wrap(F.leaky_relu(t, alpha))
    return wrap((larger if alpha <= 1 else smaller)(alpha * t, t))


@op
@declare.departure("It draws from torch's generator")
def rrelu(input: TensorBase, lower: float = 1 / 8, upper: float = 1 / 3) -> Tensor:
    """`leaky_relu` with a random slope for each element, in training or not. Its slope at 0 is 0."""
    t = unwrap(input)
    checks.real("upper", upper, checks.real("lower", lower))
    slopes = (lower + (upper - lower) * torch.rand(t.shape, device=t.device)).to(t.dtype)
    return wrap(t * torch.where(t < 0, slopes, t > 0))


@renamed(x="input")
@op
def prelu(input: TensorBase, weight: TensorBase) -> Tensor:
    """`leaky_relu` with a learned slope: one for all channels, or one each."""
    x, w = unwrap(input), checks.rank("weight", unwrap(weight), 1)
    checks.same_dtype("input", x, "weight", w)
    return wrap(F.prelu(x, w))


@renamed(input_x="input")
@op
def elu(input: TensorBase, alpha: float = 1.0) -> Tensor:
    """`input`, or `alpha * (exp(input) - 1)` where it is negative."""
    return wrap(F.elu(unwrap(input), checks.real("alpha", alpha)))


@op
def celu(x: TensorBase, alpha: float = 1.0) -> Tensor:
    """`x`, or `alpha * (exp(x / alpha) - 1)` where it is negative."""
    return wrap(F.celu(unwrap(x), celu_alpha(alpha)))


def celu_alpha(alpha: float) -> float:
    if checks.instance("alpha", alpha, float) == 0:
        raise ValueError("'alpha' must not be 0.")
    return alpha


@renamed(input_x="input")
@op
@declare.refused("Integers (TypeError)")
def selu(input: TensorBase) -> Tensor:
    """`elu` with the constants that make it self-normalizing."""
    return wrap(F.selu(unwrap(input)))


@renamed(input_x="input")
@op
def gelu(input: TensorBase, approximate: str = "none") -> Tensor:
    """`input` times the normal distribution function of it, exact or in its "tanh" form."""
    t, form = unwrap(input), checks.one_of("approximate", approximate, ("none", "tanh"))
    return wrap(_cpu_gelu.Gelu.apply(t) if form == "tanh" and _cpu_gelu.fits(t) else F.gelu(t, approximate=form))


@op
def fast_gelu(x: TensorBase) -> Tensor:
    """The sigmoid form of `gelu`."""
    t = checks.floating("x", unwrap(x))
    return wrap(t * torch.sigmoid(1.702 * t))


@shortcut(torch.sigmoid)
@renamed(input_x="input")
@op
def sigmoid(input: TensorBase) -> Tensor:
    """`1 / (1 + exp(-input))`."""
    return unary(torch.sigmoid, input)


@shortcut(torch.tanh)
@renamed(input_x="input")
@op
def tanh(input: TensorBase) -> Tensor:
    """The hyperbolic tangent."""
    return unary(torch.tanh, input)


@renamed(x="input")
@op
def silu(input: TensorBase) -> Tensor:
    """`input * sigmoid(input)`."""
    return wrap(F.silu(unwrap(input)))


@renamed(x="input")
@op
def mish(input: TensorBase) -> Tensor:
    """`input * tanh(softplus(input))`."""
    return wrap(F.mish(unwrap(input)))


@renamed(x="input")
@op
def hardswish(input: TensorBase) -> Tensor:
    """`input * hardsigmoid(input)`."""
    return wrap(_truncating(F.hardswish, unwrap(input)))


@op
def hardsigmoid(input: TensorBase) -> Tensor:
    """`relu6(input + 3) / 6`."""
    return wrap(_truncating(F.hardsigmoid, unwrap(input)))


def _truncating(kernel: Kernel, t: torch.Tensor) -> torch.Tensor:
    """Integers keep their type."""
    return kernel(t) if is_inexact(t.dtype) or t.dtype is torch.bool else kernel(t.double()).to(t.dtype)


@op
def hardtanh(input: TensorBase, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    """`input`, kept between `min_val` and `max_val`. The slope at a bound is 0.5."""
    return arithmetic.clipped(unwrap(input), checks.real("min_val", min_val), checks.real("max_val", max_val))


@op
def threshold(input: TensorBase, thr: float, value: float) -> Tensor:
    """`input` where it is above `thr`, and `value` elsewhere."""
    t = unwrap(input)
    above = torch.gt(*with_room(t, checks.real("thr", thr)))
    return wrap(torch.where(above, t, as_type(checks.real("value", value), t.dtype, t.device)))


@renamed(x="input")
@op
def hardshrink(input: TensorBase, lambd: float = 0.5) -> Tensor:
    """`input`, or 0 where it is within `lambd` of that."""
    return wrap(F.hardshrink(unwrap(input), checks.real("lambd", lambd)))


@renamed(x="input")
@op
def softshrink(input: TensorBase, lambd: float = 0.5) -> Tensor:
    """`input`, moved toward 0 by at most `lambd`."""
    return wrap(F.softshrink(unwrap(input), checks.real("lambd", lambd, 0)))


@op
def tanhshrink(input: TensorBase) -> Tensor:
    """`input - tanh(input)`."""
    t = unwrap(input)
    return wrap(F.tanhshrink(t if is_inexact(t.dtype) else t.to(_tanhshrink_dtype())))


def _tanhshrink_dtype() -> torch.dtype:
    return torch.float64 if changes.tanhshrink_of_integers_is_float64 else torch.float32


@op
def softsign(x: TensorBase) -> Tensor:
    """`x / (1 + abs(x))`."""
    return wrap(F.softsign(checks.floating("x", unwrap(x))))


@op
def glu(x: TensorBase, axis: int = -1) -> Tensor:
    """The first half of `x` along `axis`, times the `sigmoid` of the second."""
    t = unwrap(x)
    return wrap(F.glu(t, _halvable("axis", axis, t)))


@op
def swiglu(input: TensorBase, dim: int = -1) -> Tensor:
    """The `silu` of the first half of `input` along `dim`, times the second."""
    t = unwrap(input)
    gate, value = t.tensor_split(2, _halvable("dim", dim, t))
    return wrap(F.silu(gate) * value)


def _halvable(name: str, axis: int, t: torch.Tensor) -> int:
    index = checks.axis(name, axis, t.ndim)
    if not t.ndim or t.shape[index] % 2:
        raise ValueError(f"'{name}' must name an axis of even length, but got {axis} for shape {tuple(t.shape)}.")
    return index


@op
def softplus(input: TensorBase, beta: float = 1, threshold: float = 20) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or just `input` once `beta * input` is above `threshold`."""
    if checks.real("beta", beta) == 0:
        raise ValueError("'beta' must not be 0.")
    return wrap(F.softplus(unwrap(input), beta, checks.real("threshold", threshold)))


@renamed(x="input")
@op
def logsigmoid(input: TensorBase) -> Tensor:
    """`log(sigmoid(input))`, without its underflow."""
    return wrap(F.logsigmoid(unwrap(input)))


@renamed(x="input")
@op
def softmax(input: TensorBase, axis: int = -1, *, dtype: Type | None = None) -> Tensor:
    """Turn scores along `axis` into probabilities, casting to `dtype` first if it is given."""
    if (result := _scores.softmax(input, axis, dtype)) is not None:
        return result
    t = unwrap(input)
    return wrap(torch.softmax(t, checks.axis("axis", axis, t.ndim), torch_dtype(dtype, t.dtype)))


@op
def log_softmax(logits: TensorBase, axis: int = -1) -> Tensor:
    """`log(softmax(logits))`, without its underflow."""
    t = unwrap(logits)
    return wrap(torch.log_softmax(t, checks.axis("axis", axis, t.ndim)))


@op
def softmin(x: TensorBase, axis: int = -1, *, dtype: Type | None = None) -> Tensor:
    """`softmax(-x)`, casting to `dtype` first if it is given."""
    t = unwrap(x)
    return wrap(torch.softmax(-t.to(torch_dtype(dtype, t.dtype)), checks.axis("axis", axis, t.ndim)))


@op
def softmax_by_dim(input: TensorBase, dim: int | None = None, dtype: Type | None = None) -> Tensor:
    """`softmax`, with torch's default axis."""
    if (result := _scores.softmax(input, dim, dtype)) is not None:
        return result
    t = unwrap(input)
    return wrap(torch.softmax(t, _class_axis(t, dim), torch_dtype(dtype, t.dtype)))


@op
def log_softmax_by_dim(input: TensorBase, dim: int | None = None, dtype: Type | None = None) -> Tensor:
    """`log_softmax`, with torch's default axis."""
    t = unwrap(input)
    return wrap(torch.log_softmax(t, _class_axis(t, dim), torch_dtype(dtype, t.dtype)))


def _class_axis(t: torch.Tensor, dim: int | None) -> int:
    """The default is the first axis of an input with 0, 1 or 3 of them, and otherwise the second."""
    return int(t.ndim not in (0, 1, 3)) if dim is None else checks.axis("dim", dim, t.ndim)


@op
@declare.departure("It draws from torch's generator")
def gumbel_softmax(logits: TensorBase, tau: float = 1.0, hard: bool = False, dim: int = -1) -> Tensor:
    """A relaxed draw from `softmax(logits)`. With `hard` it is one-hot, and keeps the relaxed gradient."""
    t = checks.floating("logits", unwrap(logits))
    if not t.ndim:
        raise ValueError("'logits' must have at least one axis, but got a scalar.")
    checks.real("tau", checks.instance("tau", tau, float), 0, ends="(]")
    wide = t.to(torch.promote_types(t.dtype, torch.float32))  # noise drawn in float16 can be infinite
    return wrap(F.gumbel_softmax(wide, tau, checks.flag("hard", hard), dim=checks.axis("dim", dim, t.ndim)).to(t.dtype))


glu_ext = renamed(input="x", dim="axis")(glu)
soft_shrink = softshrink
softmax_ext = softmax_by_dim
softplus_ext = softplus
