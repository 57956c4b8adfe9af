"""Convolutions with rounded weights. As in MindSpore, the levels follow `quant_config`, and not `quant_dtype`."""

from __future__ import annotations

from typing import Any

from typing_extensions import Self

from ms_compat._core import checks, declare
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import float32, int32
from ms_compat._core.errors import api
from ms_compat._ops import effects
from ms_compat.common.dtype import QuantDtype
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.layer._weights import new_parameter
from ms_compat.nn.layer.conv import _Conv
from ms_compat.nn.layer.normalization import BatchNorm2d
from ms_compat.nn.layer.quant._observer import QuantConfig, quant_config_default
from ms_compat.ops import primitives
from ms_compat.ops.primitives._nn import folded_normalization as Q

_SETTINGS = "in_channels out_channels kernel_size stride pad_mode padding dilation group has_bias weight_init bias_init"
_STARTS = {
    "beta_init": "beta_init",
    "gamma_init": "gamma_init",
    "mean_init": "moving_mean_init",
    "var_init": "moving_var_init",
}


def _settings(conv: Any) -> dict[str, Any]:
    return {name: getattr(conv, name) for name in _SETTINGS.split()}


def _with_normalization(convbn: Any, starts: dict[str, str]) -> dict[str, Any]:
    names = {"eps": "eps", "momentum": "momentum", **starts} if hasattr(convbn, "batchnorm") else {}
    return _settings(convbn.conv) | {ours: getattr(convbn.batchnorm, its) for ours, its in names.items()}


@declare.no_effect("quant_dtype", "As in MindSpore, `quant_config` decides")
class Conv2dQuant(_Conv):
    """`Conv2d` with a rounded weight."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        pad_mode: str = "same",
        padding: Ints = 0,
        dilation: Ints = 1,
        group: int = 1,
        has_bias: bool = False,
        weight_init: Init = "normal",
        bias_init: Init = "zeros",
        quant_config: QuantConfig = quant_config_default,
        quant_dtype: Any = QuantDtype.INT8,
    ) -> None:
        window = in_channels, out_channels, kernel_size, stride, pad_mode, padding, dilation, group
        super().__init__(*window, has_bias, weight_init, bias_init)
        self.conv = primitives.Conv2D(self.out_channels, **self._window_settings())
        self.fake_quant_weight = quant_config.weight(channel_axis=0, num_channels=out_channels)

    @classmethod
    def from_float(cls, conv: Any, quant_config: QuantConfig) -> Self:
        """A layer with the settings of `conv`, and new weights."""
        return cls(**_settings(conv), quant_config=quant_config)

    def construct(self, x: Tensor) -> Tensor:
        return self._with_bias(self.conv(x, self.fake_quant_weight(self.weight)))


class Conv2dBnWithoutFoldQuant(Conv2dQuant):
    """`Conv2dQuant`, and then a batch normalization."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        pad_mode: str = "same",
        padding: Ints = 0,
        dilation: Ints = 1,
        group: int = 1,
        has_bias: bool = False,
        eps: float = 1e-5,
        momentum: float = 0.997,
        weight_init: Init = "normal",
        bias_init: Init = "zeros",
        quant_config: QuantConfig = quant_config_default,
    ) -> None:
        window = in_channels, out_channels, kernel_size, stride, pad_mode, padding, dilation, group
        super().__init__(*window, has_bias, weight_init, bias_init, quant_config)
        self.batchnorm = BatchNorm2d(out_channels, eps, momentum)

    @classmethod
    def from_float(cls, convbn: Any, quant_config: QuantConfig) -> Self:
        return cls(**_with_normalization(convbn, {}), quant_config=quant_config)

    def construct(self, x: Tensor) -> Tensor:
        return self.batchnorm(super().construct(x))


class _Folded(Conv2dQuant):
    """What is rounded, if `fake`, is the weight as scaled by the running statistics of a batch normalization."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        pad_mode: str = "same",
        padding: Ints = 0,
        dilation: Ints = 1,
        group: int = 1,
        eps: float = 1e-5,
        momentum: float = 0.997,
        has_bias: bool = False,
        weight_init: Init = "normal",
        bias_init: Init = "zeros",
        beta_init: Init = "zeros",
        gamma_init: Init = "ones",
        mean_init: Init = "zeros",
        var_init: Init = "ones",
        fake: bool = True,
        quant_config: QuantConfig = quant_config_default,
        quant_dtype: Any = QuantDtype.INT8,
    ) -> None:
        window = in_channels, out_channels, kernel_size, stride, pad_mode, padding, dilation, group
        super().__init__(*window, has_bias, weight_init, bias_init, quant_config)
        self.eps, self.momentum, self.fake = eps, momentum, checks.flag("fake", fake)
        self.gamma = new_parameter("gamma", gamma_init, (out_channels,), float32)
        self.beta = new_parameter("beta", beta_init, (out_channels,), float32)
        self.moving_mean = new_parameter("moving_mean", mean_init, (out_channels,), float32, False)
        self.moving_variance = new_parameter("moving_variance", var_init, (out_channels,), float32, False)

    def _scaled_convolution(self, x: Tensor, running_std: Tensor) -> Tensor:
        weight = self.weight * (self.gamma / running_std).reshape(-1, 1, 1, 1)
        return self.conv(x, self.fake_quant_weight(weight) if self.fake else weight)


@declare.no_effect("quant_dtype", "As in MindSpore, `quant_config` decides")
class Conv2dBnFoldQuantOneConv(_Folded):
    """A convolution and a batch normalization as one, in one pass. As in MindSpore, a bias is never added."""

    freeze_bn = False

    @classmethod
    def from_float(cls, convbn: Any, quant_config: QuantConfig) -> Self:
        return cls(**_with_normalization(convbn, _STARTS), quant_config=quant_config)

    def construct(self, x: Tensor) -> Tensor:
        running_std = (self.moving_variance + self.eps).sqrt()
        y = self._scaled_convolution(x, running_std) * (running_std / self.gamma).reshape(-1, 1, 1)
        normalize = primitives.BatchNorm(self.training and not self.freeze_bn, self.eps, 1 - self.momentum)
        return normalize(y, self.gamma, self.beta, self.moving_mean, self.moving_variance)[0]


@declare.no_effect("quant_dtype", "As in MindSpore, `quant_config` decides")
class Conv2dBnFoldQuant(_Folded):
    """A convolution and a batch normalization as one. Until the step `freeze_bn`, a plain pass gives the statistics."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        pad_mode: str = "same",
        padding: Ints = 0,
        dilation: Ints = 1,
        group: int = 1,
        eps: float = 1e-5,
        momentum: float = 0.997,
        has_bias: bool = False,
        weight_init: Init = "normal",
        bias_init: Init = "zeros",
        beta_init: Init = "zeros",
        gamma_init: Init = "ones",
        mean_init: Init = "zeros",
        var_init: Init = "ones",
        fake: bool = True,
        quant_config: QuantConfig = quant_config_default,
        quant_dtype: Any = QuantDtype.INT8,
        freeze_bn: int = 100000,
    ) -> None:
        window = in_channels, out_channels, kernel_size, stride, pad_mode, padding, dilation, group
        inits = weight_init, bias_init, beta_init, gamma_init, mean_init, var_init
        super().__init__(*window, eps, momentum, has_bias, *inits, fake, quant_config)
        self.freeze_bn = checks.integer("freeze_bn", freeze_bn)
        self.step = new_parameter("step", "zeros", (1,), int32, False)

    @classmethod
    def from_float(cls, convbn: Any, quant_config: QuantConfig, extra_args: dict[str, Any]) -> Self:  # type: ignore[override]
        return cls(**_with_normalization(convbn, _STARTS) | extra_args, quant_config=quant_config)

    def construct(self, x: Tensor) -> Tensor:
        last = self.freeze_bn if self.training else 0
        statistics = Q.BatchNormFold(self.momentum, self.eps, self.training, last)
        plain = self._with_bias(self.conv(x, self.weight))
        mean, std, running_mean, running_std = statistics(plain, self.moving_mean, self.moving_variance, self.step)
        y = self._with_bias(self._scaled_convolution(x, running_std))
        y = Q.BatchNormFold2(last)(y, self.beta, self.gamma, std, mean, running_std, running_mean, self.step)
        if self.training:
            effects.assign_add(self.step, 1)
        return y
