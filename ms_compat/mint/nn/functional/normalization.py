"""Normalizations."""

from __future__ import annotations

from ms_compat._core.errors import api
from ms_compat._ops import (
    creation,
    normalization,
    shaping,
)
from ms_compat._ops.normalization import layer_norm
from ms_compat.common.tensor import Tensor

__all__ = ["batch_norm", "layer_norm"]


@api
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """The scale and the shift are optional, and in training so are the running statistics."""
    if not training and (running_mean is None or running_var is None):
        raise ValueError("'running_mean' and 'running_var' must be given unless 'training' is True.")
    given = zip((running_mean, running_var, weight, bias), (0, 1, 1, 0), strict=True)
    channels = shaping.shape(input)[1:2]
    mean, var, scale, shift = (
        creation.full(channels, fill, dtype=input.dtype) if x is None else x for x, fill in given
    )
    return normalization.batch_norm(input, mean, var, scale, shift, training, momentum, eps)
