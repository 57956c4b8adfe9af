"""Normalization by the statistics of one example: over layers, groups, instances and neighbouring channels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, unwrap_optional, wrap, wrap_all
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["add_layer_norm", "add_rms_norm", "group_norm", "layer_norm", "lrn", "rms_norm"]


def at_least_float32(t: torch.Tensor) -> torch.Tensor:
    """Half precision is too coarse for statistics."""
    return t.to(torch.promote_types(t.dtype, torch.float32))


def with_channels(name: str, input: TensorBase) -> torch.Tensor:
    x = checks.floating(name, unwrap(input))
    if x.ndim < 2:
        raise ValueError(f"'{name}' must have a batch and a channel axis, but got shape {tuple(x.shape)}.")
    return x


@op
def layer_norm(
    input: TensorBase,
    normalized_shape: Ints,
    weight: TensorBase | None = None,
    bias: TensorBase | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Normalize over the last axes, which must have `normalized_shape`."""
    x = checks.floating("input", unwrap(input))
    w, b = (None if t is None else t.to(x.dtype) for t in (unwrap_optional(weight), unwrap_optional(bias)))
    return wrap(torch.layer_norm(x, checks.integers("normalized_shape", normalized_shape), w, b, eps))


def layer_norm_from_axis(
    input: TensorBase, gamma: TensorBase, beta: TensorBase, begin_norm_axis: int, begin_params_axis: int, eps: float
) -> Tensor:
    """`layer_norm` where the axes to normalize, and those that the parameters span, are chosen apart."""
    x = unwrap(input)
    normalized_shape = x.shape[checks.axis("begin_norm_axis", begin_norm_axis, x.ndim) :]
    params_shape = x.shape[checks.axis("begin_params_axis", begin_params_axis, x.ndim) :]
    scale, shift = unwrap(gamma), unwrap(beta)
    if not scale.shape == shift.shape == params_shape:
        found = f"{tuple(scale.shape)} and {tuple(shift.shape)}"
        raise RuntimeError(f"For 'LayerNorm', 'gamma' and 'beta' must have shape {tuple(params_shape)}, not {found}.")
    if normalized_shape == params_shape:
        return layer_norm(input, normalized_shape, gamma, beta, eps)
    return wrap(layer_norm(input, normalized_shape, eps=eps)._t * scale.to(x.dtype) + shift.to(x.dtype))


@op
@declare.no_effect("additional_output", "The sum is always returned")
def add_layer_norm(
    x1: TensorBase,
    x2: TensorBase,
    gamma: TensorBase,
    beta: TensorBase,
    epsilon: float = 1e-5,
    additional_output: bool = False,
) -> tuple[Tensor, ...]:
    """`layer_norm` of a sum. It also returns the mean, one over the deviation, and the sum."""
    checks.flag("additional_output", additional_output)
    x = _sum(x1, x2)
    w, b = unwrap(gamma).to(x.dtype), unwrap(beta).to(x.dtype)
    y, mean, inverse = torch.native_layer_norm(x, w.shape, w, b, checks.real("epsilon", epsilon))
    return wrap_all((y, at_least_float32(mean), at_least_float32(inverse), x))


@op
def rms_norm(x: TensorBase, gamma: TensorBase, epsilon: float = 1e-6) -> tuple[Tensor, Tensor]:
    """Divide by the root mean square over the axes that `gamma` spans, and scale. It also returns one over that."""
    t, w = checks.floating("x", unwrap(x)), checks.floating("gamma", unwrap(gamma))
    checks.shape_is("gamma", checks.rank("gamma", w, *range(1, t.ndim + 1)), t.shape[-w.ndim :])
    wide = at_least_float32(t)
    mean_square = wide.square().mean(tuple(range(-w.ndim, 0)), keepdim=True)
    inverse = torch.rsqrt(mean_square + checks.real("epsilon", epsilon, 0, 1, "(]"))
    return wrap((wide * inverse * w).to(t.dtype)), wrap(inverse.detach())


@op
def add_rms_norm(x1: TensorBase, x2: TensorBase, gamma: TensorBase, epsilon: float = 1e-6) -> tuple[Tensor, ...]:
    """`rms_norm` of a sum. It also returns the sum."""
    x = wrap(_sum(x1, x2))
    return *rms_norm(x, gamma, epsilon), x


def _sum(x1: TensorBase, x2: TensorBase) -> torch.Tensor:
    a = checks.floating("x1", unwrap(x1))
    return a + checks.shape_is("x2", unwrap(x2), a.shape)


def check_groups(num_groups: int, num_channels: int) -> tuple[int, int]:
    groups, channels = checks.integer("num_groups", num_groups, 1), checks.integer("num_channels", num_channels, 1)
    if channels % groups:
        raise ValueError(f"'num_groups' must divide 'num_channels', which is {channels}, but got {groups}.")
    return groups, channels


@op
def group_norm(
    input: TensorBase,
    num_groups: int,
    weight: TensorBase | None = None,
    bias: TensorBase | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Normalize each of `num_groups` runs of channels in each example."""
    x, groups = with_channels("input", input), checks.integer("num_groups", num_groups, at_least=1)
    w = x.new_ones(x.shape[1]) if weight is None else unwrap(weight).to(x.dtype)  # torch's gradient needs one
    b = None if bias is None else unwrap(bias).to(x.dtype)
    return wrap(torch.group_norm(x, groups, w, b, checks.real("eps", eps), torch.backends.cudnn.enabled))


def instance_norm(input: TensorBase, gamma: TensorBase, beta: TensorBase, eps: float) -> Tensor:
    """Normalize each channel of each example."""
    x = with_channels("x", input)
    w, b = (checks.shape_is(name, unwrap_exact(t), x.shape[1:2]) for name, t in (("gamma", gamma), ("beta", beta)))
    wide = at_least_float32(x)
    y = torch.group_norm(wide, x.shape[1], w.to(wide.dtype), b.to(wide.dtype), eps, torch.backends.cudnn.enabled)
    return wrap(y.to(x.dtype))


def check_lrn(depth_radius: int, bias: float, alpha: float, beta: float, norm_region: str) -> None:
    checks.integer("depth_radius", depth_radius, at_least=0)
    for name, value in (("bias", bias), ("alpha", alpha), ("beta", beta)):
        checks.instance(name, value, float)
    checks.one_of("norm_region", checks.instance("norm_region", norm_region, str), ("ACROSS_CHANNELS",))


@op
def lrn(
    x: TensorBase,
    depth_radius: int = 5,
    bias: float = 1.0,
    alpha: float = 1.0,
    beta: float = 0.5,
    norm_region: str = "ACROSS_CHANNELS",
) -> Tensor:
    """Divide by `(bias + alpha * s) ** beta`, where `s` sums the squares in the channels within `depth_radius`."""
    check_lrn(depth_radius, bias, alpha, beta, norm_region)
    t = checks.rank("x", checks.floating("x", unwrap(x)), 4)
    wide = at_least_float32(t)
    squares = wide.square().flatten(2)
    sums = F.avg_pool2d(squares, (2 * depth_radius + 1, 1), 1, (depth_radius, 0), divisor_override=1).view(t.shape)
    return wrap((wide * (bias + alpha * sums).pow(-beta)).to(t.dtype))
