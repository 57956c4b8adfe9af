"""The operators of neural networks under torch's names and defaults."""

from __future__ import annotations

from typing import Any

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api
from ms_compat._ops import activation, convolution, creation, dropping, effects, linalg, normalization, pooling, shaping
from ms_compat._ops.activation import gelu as gelu
from ms_compat._ops.activation import hardsigmoid as hardsigmoid
from ms_compat._ops.activation import hardswish as hardswish
from ms_compat._ops.activation import logsigmoid as logsigmoid
from ms_compat._ops.activation import mish as mish
from ms_compat._ops.activation import prelu as prelu
from ms_compat._ops.activation import relu as relu
from ms_compat._ops.activation import selu as selu
from ms_compat._ops.activation import sigmoid as sigmoid
from ms_compat._ops.activation import softplus as softplus
from ms_compat._ops.activation import tanh as tanh
from ms_compat._ops.loss import cross_entropy as cross_entropy
from ms_compat._ops.loss import mse_loss as mse_loss
from ms_compat._ops.normalization import layer_norm as layer_norm
from ms_compat._ops.pooling import adaptive_avg_pool2d as adaptive_avg_pool2d
from ms_compat._ops.pooling import adaptive_max_pool2d as adaptive_max_pool2d
from ms_compat.common.tensor import Tensor

linear = linalg.dense


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return _deliver(activation.relu6(input), input, inplace)


def leaky_relu(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    return activation.leaky_relu(input, negative_slope)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return _deliver(activation.elu(input, alpha), input, inplace)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return _deliver(activation.silu(input), input, inplace)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return _deliver(dropping.dropout(input, p, training), input, inplace)


def _deliver(result: Tensor, input: Tensor, inplace: bool) -> Tensor:
    return effects.assign(input, result) if inplace else result


def softmax(input: Tensor, dim: int | None = None, dtype: Type | None = None) -> Tensor:
    return activation.softmax(input, _class_axis(input, dim), dtype=dtype)


def log_softmax(input: Tensor, dim: int | None = None, *, dtype: Type | None = None) -> Tensor:
    return activation.log_softmax(input if dtype is None else shaping.cast(input, dtype), _class_axis(input, dim))


def _class_axis(input: Tensor, dim: int | None) -> int:
    """The default is the first axis of an input with 0, 1 or 3 of them, and otherwise the second."""
    return int(shaping.rank(input) not in (0, 1, 3)) if dim is None else dim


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


def max_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    return pooling.max_pool2d(input, kernel_size, stride, padding, dilation, return_indices, ceil_mode)


def avg_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The stride defaults to the kernel size."""
    stride = kernel_size if stride is None else stride
    return pooling.avg_pool2d(input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override or 0)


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
