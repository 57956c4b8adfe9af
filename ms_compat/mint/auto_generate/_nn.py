"""The operators behind the layers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ms_compat import mint, ops
from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import float32, float64
from ms_compat.common.tensor import Tensor
from ms_compat.mint.auto_generate._declaring import Configured, Table
from ms_compat.mint.nn import functional as F


def _moments(x: Tensor, axes: tuple[int, ...], eps: float, keepdim: bool) -> tuple[Tensor, Tensor]:
    """The mean and the reciprocal of the deviation, which a normalization gives after its result."""
    x = ops.stop_gradient(x).astype(float64 if x.dtype is float64 else float32)
    variance, mean = mint.var_mean(x, axes, correction=0, keepdim=keepdim)
    return mean, mint.rsqrt(variance + eps)


def _layer_norm(
    input: Tensor, normalized_shape: Ints, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-5
) -> tuple[Tensor, Tensor, Tensor]:
    output = F.layer_norm(input, normalized_shape, weight, bias, eps)
    axes = tuple(range(-len(checks.integers("normalized_shape", normalized_shape)), 0))
    return output, *_moments(input, axes, eps, True)


def _group_norm(
    input: Tensor, num_groups: int, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-5
) -> tuple[Tensor, Tensor, Tensor]:
    output = F.group_norm(input, num_groups, weight, bias, eps)
    return output, *_moments(input.reshape(len(input), num_groups, -1), (2,), eps, False)


def _batch_norm(
    input: Tensor,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    running_mean: Tensor | None = None,
    runnning_var: Tensor | None = None,  # as MindSpore spells it
    training: bool = False,
    momentum: float = 0.1,
    epsilon: float = 1e-5,
) -> tuple[Tensor, Tensor, Tensor]:
    output = F.batch_norm(input, running_mean, runnning_var, weight, bias, training, momentum, epsilon)
    if training or running_mean is None or runnning_var is None:
        return output, *_moments(input, (0, *range(2, input.ndim)), epsilon, False)
    return output, mint.clone(running_mean), mint.rsqrt(runnning_var + epsilon)


def _convolution(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Any = 0,
    dilation: Ints = 1,
    transposed: bool = False,
    output_padding: Ints = 0,
    groups: int = 1,
) -> Tensor:
    if transposed:
        return F.conv_transpose2d(input, weight, bias, stride, padding, output_padding, groups, dilation)
    convolve = F.conv1d if weight.ndim == 3 else F.conv3d if weight.ndim == 5 else F.conv2d
    return convolve(input, weight, bias, stride, padding, dilation, groups)


def _padding_by_name(convolve: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda input, weight, bias=None, stride=1, padding="valid", dilation=1, groups=1: convolve(
        input, weight, bias, stride, padding, dilation, groups
    )


def _avg_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    return F.avg_pool2d(input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override)


def _resized(x: Tensor, size: Ints | None, scales: Sequence[float] | None, mode: str, corners: bool | None) -> Tensor:
    return F.interpolate(x, size, None if scales is None else tuple(scales), mode, corners)


def _upsampling(mode: str) -> Callable[..., Tensor]:
    return lambda x, output_size=None, scales=None, align_corners=False: _resized(
        x, output_size, scales, mode, align_corners
    )


TABLE: Table = {
    # Activations
    "EluExt": Configured(lambda input, alpha=1.0: F.elu(input, alpha), "alpha"),
    "GeluExt": F.gelu,
    "Hardtanh": lambda input, min_val=-1, max_val=1: F.hardtanh(input, min_val, max_val),
    "InplaceElu": lambda input, alpha=1.0: F.elu(input, alpha, inplace=True),
    "InplaceHardtanh": lambda input, min_val=-1, max_val=1: F.hardtanh(input, min_val, max_val, inplace=True),
    "InplaceReLU": lambda input: F.relu(input, inplace=True),
    "InplaceSiLU": lambda input: F.silu(input, inplace=True),
    "InplaceThreshold": lambda input, threshold, value: F.threshold(input, threshold, value, inplace=True),
    "LeakyReLUExt": F.leaky_relu,
    "LogSigmoid": lambda input: (F.logsigmoid(input), ops.stop_gradient(mint.exp(-mint.abs(input)))),
    "MishExt": F.mish,
    "SeLUExt": F.selu,
    "SiLU": lambda input: F.silu(input),
    "SoftplusExt": F.softplus,
    "Swiglu": ops.swiglu,
    "Threshold": lambda input, threshold, value: F.threshold(input, threshold, value),
    # Convolution
    "Col2ImExt": F.fold,
    "Conv1DExt": F.conv1d,
    "Conv1DPadding": _padding_by_name(F.conv1d),
    "Conv2DExt": F.conv2d,
    "Conv2DPadding": _padding_by_name(F.conv2d),
    "Conv3DExt": F.conv3d,
    "Conv3DPadding": _padding_by_name(F.conv3d),
    "ConvTbc": mint.conv_tbc,
    "ConvTranspose2D": F.conv_transpose2d,
    "Convolution": _convolution,
    "Embedding": F.embedding,
    "Im2ColExt": F.unfold,
    # Pooling and resizing
    "AdaptiveAvgPool1D": F.adaptive_avg_pool1d,
    "AdaptiveAvgPool2DExt": F.adaptive_avg_pool2d,
    "AdaptiveAvgPool3DExt": F.adaptive_avg_pool3d,
    "AdaptiveMaxPool1D": lambda input, output_size: F.adaptive_max_pool1d(input, output_size, True),
    "AvgPool1D": F.avg_pool1d,
    "AvgPool2D": _avg_pool2d,
    "AvgPool3DExt": F.avg_pool3d,
    "MaxUnpool2DExt": lambda input, indices, kernel_size, stride=None, padding=0, output_size=None: F.max_unpool2d(
        input, indices, kernel_size, stride, padding, output_size
    ),
    "UpsampleBicubic2D": _upsampling("bicubic"),
    "UpsampleBilinear2D": _upsampling("bilinear"),
    "UpsampleLinear1D": _upsampling("linear"),
    "UpsampleNearest1D": lambda x, output_size=None, scales=None: _resized(x, output_size, scales, "nearest", None),
    "UpsampleNearest2D": lambda x, output_size=None, scales=None: _resized(x, output_size, scales, "nearest", None),
    # Normalization
    "AddLayerNormV2": lambda x1, x2, gamma, beta, epsilon=1e-5, additionalOut=False: ops.add_layer_norm(
        x1, x2, gamma, beta, epsilon, additionalOut
    ),
    "AddRmsNorm": ops.add_rms_norm,
    "BatchNormElemt": mint.batch_norm_elemt,
    "BatchNormExt": _batch_norm,
    "BatchNormGatherStatsWithCounts": mint.batch_norm_gather_stats_with_counts,
    "BatchNormStats": mint.batch_norm_stats,
    "GroupNorm": _group_norm,
    "LayerNormExt": _layer_norm,
    # Losses
    "CosineEmbeddingLoss": F.cosine_embedding_loss,
    "KLDiv": F.kl_div,
    "L1LossExt": F.l1_loss,
    "MSELossExt": F.mse_loss,
}
