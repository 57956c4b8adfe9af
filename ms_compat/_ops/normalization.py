"""Batch and layer normalization."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks, release, writes
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, unwrap_optional, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op
from ms_compat._ops import _window

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["batch_norm", "layer_norm"]


@op
def batch_norm(
    input_x: TensorBase,
    running_mean: TensorBase,
    running_var: TensorBase,
    weight: TensorBase,
    bias: TensorBase,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
    *,
    data_format: str = "NCHW",
) -> Tensor:
    """Normalize each channel. Training uses the batch's statistics and moves the running ones by `momentum`."""
    x = _window.channels_first(checks.floating("input_x", unwrap(input_x)), data_format)
    if x.ndim < 2:
        raise ValueError(f"'input_x' must have a batch and a channel axis, but got shape {tuple(x.shape)}.")
    # Half-precision inputs keep float32 statistics, also under `to_float`.
    dtype, channels = torch.promote_types(x.dtype, torch.float32), (x.shape[1],)
    given = (("running_mean", running_mean), ("running_var", running_var), ("weight", weight), ("bias", bias))
    mean, var, w, b = (checks.shape_is(name, unwrap_exact(value), channels).to(dtype) for name, value in given)
    mean, var = mean.detach(), var.detach()
    if not checks.flag("training", training):
        y = torch.batch_norm(x, w, b, mean, var, False, 0.0, eps, torch.backends.cudnn.enabled)
        return wrap(_window.restore_channels(y, data_format))

    # With a momentum of 1 the kernel leaves the batch's mean and unbiased variance in these two.
    batch_mean, batch_var = x.new_zeros(channels, dtype=dtype), x.new_zeros(channels, dtype=dtype)
    y = torch.batch_norm(x, w, b, batch_mean, batch_var, True, 1.0, eps, torch.backends.cudnn.enabled)
    count = x.numel() // x.shape[1]
    if count == 1:
        batch_var = torch.zeros_like(batch_var)
    elif not release.current().unbiased_moving_variance:
        batch_var = batch_var * ((count - 1) / count)
    writes.assign(running_mean, torch.lerp(mean, batch_mean, momentum))
    writes.assign(running_var, torch.lerp(var, batch_var, momentum))
    return wrap(_window.restore_channels(y, data_format))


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
