"""Convolutions and the dense product."""

from __future__ import annotations

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api
from ms_compat._ops import (
    convolution,
    linalg,
    shaping,
)
from ms_compat.common.tensor import Tensor

__all__ = ["conv2d", "linear"]


@api
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints | str = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """`padding` may be "valid" or "same", and the batch axis may be missing."""
    if shaping.rank(input) == 3:
        return conv2d(input.expand_dims(0), weight, bias, stride, padding, dilation, groups)[0]
    if not isinstance(padding, str):
        return convolution.conv2d(input, weight, bias, stride, "pad", padding, dilation, groups)
    if checks.one_of("padding", padding, ("valid", "same")) == "same" and checks.spatial("stride", stride, 2) != (1, 1):
        raise ValueError(f"'stride' must be 1 when 'padding' is 'same', but got {stride}.")
    return convolution.conv2d(input, weight, bias, stride, padding, 0, dilation, groups)


linear = linalg.dense
