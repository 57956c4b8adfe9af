"""Primitives for convolution."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints, Shape
from ms_compat._core.errors import api, op
from ms_compat._ops.nn import _window
from ms_compat._ops.nn.convolution import Convolution
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Conv2D", "Conv2DBackpropInput", "Conv2DTranspose", "Conv3D", "Conv3DTranspose", "DepthwiseConv2dNative"]


class _Convolution(Primitive):
    def __init__(self, kernel_size: Ints, mode: int, settings: Convolution, only_mode: int = 1) -> None:
        super().__init__()
        self._convolution = settings
        self.kernel_size = checks.spatial("kernel_size", kernel_size, len(settings.stride))
        self.mode = checks.one_of("mode", checks.integer("mode", mode), (only_mode,))
        self.pad_mode, self.group, self.format = settings.pad_mode, settings.groups, settings.data_format
        self.pad = _window.flat(settings.pads)
        self.stride, self.dilation = (1, 1, *settings.stride), (1, 1, *settings.dilation)

    @property
    def padding(self) -> tuple[int, ...]:
        return self.pad

    @property
    def data_format(self) -> str:
        return self.format

    def _kernels(self, weight: Tensor, count: int, error: type[Exception] = ValueError) -> Tensor:
        """`weight`, if it holds `count` kernels of this operator's size."""
        shape = tuple(unwrap(weight).shape)
        if (shape[:1], shape[1:-1] if self.format == "NHWC" else shape[2:]) != ((count,), self.kernel_size):
            raise error(f"For {self.name!r}, 'weight' must hold {count} kernels of {self.kernel_size}, not {shape}.")
        return weight


class Conv2D(_Convolution):
    """Primitive form of `ops.conv2d`, without a bias."""

    @api
    def __init__(
        self,
        out_channel: int,
        kernel_size: Ints,
        mode: int = 1,
        pad_mode: str = "valid",
        pad: Ints = 0,
        stride: Ints = 1,
        dilation: Ints = 1,
        group: int = 1,
        data_format: str = "NCHW",
    ) -> None:
        super().__init__(kernel_size, mode, _checked(2, stride, pad_mode, pad, dilation, group, data_format))
        self.out_channel = checks.integer("out_channel", out_channel, at_least=1)

    @op
    def __call__(self, x: Tensor, weight: Tensor) -> Tensor:
        return self._convolution(x, self._kernels(weight, self.out_channel, RuntimeError))


class Conv3D(_Convolution):
    """Primitive form of `ops.conv3d`."""

    @api
    def __init__(
        self,
        out_channel: int,
        kernel_size: Ints,
        mode: int = 1,
        pad_mode: str = "valid",
        pad: Ints = 0,
        stride: Ints = 1,
        dilation: Ints = 1,
        group: int = 1,
        data_format: str = "NCDHW",
    ) -> None:
        super().__init__(kernel_size, mode, _checked(3, stride, pad_mode, pad, dilation, group, data_format))
        self.out_channel = _divisible(out_channel, self.group)

    @op
    def __call__(self, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        return self._convolution(x, self._kernels(weight, self.out_channel), bias)


@declare.no_effect("pad_list", 'Outside the mode "pad", as on MindSpore\'s CPU')
class Conv2DBackpropInput(_Convolution):
    """The gradient of `Conv2D` for an input of shape `input_sizes`. A `pad_list` takes the place of `pad`."""

    @api
    def __init__(
        self,
        out_channel: int,
        kernel_size: Ints,
        pad_mode: str = "valid",
        pad: Ints = 0,
        pad_list: Sequence[int] | None = None,
        mode: int = 1,
        stride: Ints = 1,
        dilation: Ints = 1,
        group: int = 1,
        data_format: str = "NCHW",
    ) -> None:
        settings = _checked(2, stride, pad_mode, pad, dilation, group, data_format)
        if pad_list and -1 not in pad_list:  # -1 stands for an amount that is not known
            listed = _window.explicit_pads(pad_list, 2)
            if settings.pad_mode == "pad":  # the other modes work out their own
                settings = dataclasses.replace(settings, pads=listed)
        super().__init__(kernel_size, mode, settings)
        self.out_channel = checks.integer("out_channel", out_channel, at_least=1)
        self.pad_mode, self.pad_list = self.pad_mode.upper(), pad_list

    @op
    def __call__(self, out_backprop: Tensor, filter: Tensor, input_sizes: Shape) -> Tensor:
        return self._convolution.input_gradient(out_backprop, filter, input_sizes)


@declare.no_effect("pad_list", 'Outside the mode "pad", as on MindSpore\'s CPU')
class Conv2DTranspose(Conv2DBackpropInput):
    """The transpose of `Conv2D`, which is its gradient."""


@declare.no_effect("in_channel out_channel", "The weight decides")
class Conv3DTranspose(_Convolution):
    """Primitive form of `ops.conv3d_transpose`."""

    @api
    def __init__(
        self,
        in_channel: int,
        out_channel: int,
        kernel_size: Ints,
        mode: int = 1,
        pad_mode: str = "valid",
        pad: Ints = 0,
        stride: Ints = 1,
        dilation: Ints = 1,
        group: int = 1,
        output_padding: Ints = 0,
        data_format: str = "NCDHW",
    ) -> None:
        super().__init__(kernel_size, mode, _checked(3, stride, pad_mode, pad, dilation, group, data_format))
        self.in_channel = checks.integer("in_channel", in_channel, at_least=1)
        self.out_channel = _divisible(out_channel, self.group)
        self.pad_list = self.pad
        self.output_padding = (0, 0, *self._convolution.check_output_padding(output_padding))

    @op
    def __call__(self, dout: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        kernels = self._kernels(weight, len(unwrap(weight)))  # MindSpore does not hold it to `in_channel`
        return self._convolution.transposed(dout, kernels, bias, self.output_padding[2:])


@declare.no_effect("group", "Each channel is a group")
class DepthwiseConv2dNative(_Convolution):
    """Convolve each channel apart, with a `weight` of shape (channel_multiplier, channels, height, width)."""

    @api
    def __init__(
        self,
        channel_multiplier: int,
        kernel_size: Ints,
        mode: int = 3,
        pad_mode: str = "valid",
        pad: Ints = 0,
        stride: Ints = 1,
        dilation: Ints = 1,
        group: int = 1,
    ) -> None:
        super().__init__(kernel_size, mode, _checked(2, stride, pad_mode, pad, dilation, group), only_mode=3)
        self.channel_multiplier = checks.integer("channel_multiplier", channel_multiplier, at_least=1)

    @op
    def __call__(self, x: Tensor, weight: Tensor) -> Tensor:
        w = unwrap(self._kernels(weight, self.channel_multiplier))
        per_channel = dataclasses.replace(self._convolution, groups=w.shape[1])
        return per_channel(x, wrap(w.transpose(0, 1).flatten(0, 1)[:, None]))


def _checked(rank: int, stride: Ints, pad_mode: str, pad: Ints, *rest: Any) -> Convolution:
    if isinstance(pad, tuple | list) and len(pad) != 2 * rank:
        raise ValueError(f"'pad' must be one int, or {2 * rank} of them for the ends of each axis, but got {pad}.")
    return Convolution.checked(rank, stride, pad_mode, pad, *rest)


def _divisible(out_channel: int, group: int) -> int:
    if checks.integer("out_channel", out_channel, at_least=1) % group:
        raise ValueError(f"'group' must divide 'out_channel', which is {out_channel}, but got {group}.")
    return out_channel
