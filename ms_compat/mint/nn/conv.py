"""Convolution layers. By default they have a bias and do not pad."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api, op
from ms_compat._ops.nn import _window, patches
from ms_compat._ops.nn.convolution import Convolution, batch_optional
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import on_demand
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import fan_in_inits, new_parameter

__all__ = ["Conv1d", "Conv2d", "Conv3d", "ConvTranspose2d", "Fold", "Unfold"]


def _operator(name: str) -> Any:
    from ms_compat.mint import auto_generate  # which imports all of `mint`

    return auto_generate.CLASSES[name]()


class _Conv(Cell):
    _rank: ClassVar[int]
    transposed = False

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        dtype: Type | None = None,
    ) -> None:
        super().__init__()
        self._convolution = settings = Convolution.like_torch(self._rank, stride, padding, dilation, groups)
        self.in_channels = checks.integer("in_channels", in_channels, at_least=1)
        self.out_channels = checks.integer("out_channels", out_channels, at_least=1)
        if in_channels % groups or out_channels % groups:
            raise ValueError(f"'groups' must divide both {in_channels} and {out_channels} channels, but got {groups}.")
        self.kernel_size = checks.spatial("kernel_size", kernel_size, self._rank)
        self.stride, self.dilation, self.groups = settings.stride, settings.dilation, settings.groups
        self.padding = padding if isinstance(padding, str) else _window.flat(settings.pads)[::2]
        self.padding_mode = checks.one_of("padding_mode", padding_mode, ("zeros", "reflect", "replicate", "circular"))
        self.output_padding = (0,) * self._rank
        self._checked = self.stride, self.padding, self.dilation, self.groups
        pads = settings.pads_for(self.kernel_size, self.kernel_size)  # "same" has a stride of 1, so any size will do
        self._reversed_padding = (list if isinstance(padding, str) else tuple)(_window.flat(pads[::-1]))

        first, second = (in_channels, out_channels) if self.transposed else (out_channels, in_channels)
        shape, dtype = (first, second // groups, *self.kernel_size), dtype or float32
        weight_init, bias_init = fan_in_inits(None, None, math.prod(shape[1:]))
        self.weight = new_parameter("weight", weight_init, shape, dtype)
        self.bias = new_parameter("bias", bias_init, (out_channels,), dtype) if checks.flag("bias", bias) else None

    def _convolve(self, operator: str, input: Tensor) -> Tensor:
        window = self.stride, self.padding, self.dilation, self.groups
        if self.padding_mode != "zeros":
            input = wrap(F.pad(unwrap(input), self._reversed_padding, self.padding_mode))
            window = self.stride, (0,) * self._rank, self.dilation, self.groups
        elif window == self._checked and operator not in self.__dict__:
            return batch_optional(self._convolution, input, self.weight, self.bias)
        return getattr(self, operator)(input, self.weight, self.bias, *window)

    def extend_repr(self) -> str:
        names = ("kernel_size", "stride", "padding", "dilation", "groups")
        settings = ", ".join(f"{name}={getattr(self, name)}" for name in names)
        channels = f"input_channels={self.in_channels}, output_channels={self.out_channels}"
        return f"{channels}, {settings}, bias={self.bias is not None}"


class Conv1d(_Conv):
    """A convolution over sequences. Unlike that of `nn.Conv1d`, its weight has three axes."""

    _rank = 1
    conv1d = on_demand(_operator, "Conv1DExt")

    @op
    def construct(self, input: Tensor) -> Tensor:
        return self._convolve("conv1d", input)


class Conv2d(_Conv):
    """A convolution over images."""

    _rank = 2
    conv2d = on_demand(_operator, "Conv2DExt")

    @op
    def construct(self, input: Tensor) -> Tensor:
        return self._convolve("conv2d", input)


class Conv3d(_Conv):
    """A convolution over volumes."""

    _rank = 3
    conv3d = on_demand(_operator, "Conv3DExt")

    @op
    def construct(self, input: Tensor) -> Tensor:
        return self._convolve("conv3d", input)


class ConvTranspose2d(_Conv):
    """Layer form of `ops.conv_transpose2d`. An `output_size` in the call takes the place of `output_padding`."""

    _rank = 2
    transposed = True

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Ints = 1,
        padding_mode: str = "zeros",
        dtype: Type | None = None,
    ) -> None:
        window = (kernel_size, stride, checks.integers("padding", padding), dilation, groups)
        super().__init__(in_channels, out_channels, *window, bias, padding_mode, dtype)
        checks.one_of("padding_mode", padding_mode, ("zeros",))
        self.output_padding = self._checked_extra = self._convolution.check_output_padding(output_padding)

    @op
    def construct(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        window = self.stride, self.padding, self.dilation, self.groups
        settings, extra = self._convolution, self.output_padding
        if window != self._checked or extra != self._checked_extra:
            settings = Convolution.like_torch(2, *window)
            extra = settings.check_output_padding(extra)
        if output_size is not None:
            extra = self._padding_to(settings, self.kernel_size, output_size, unwrap(input).shape)
        return batch_optional(settings.transposed, input, self.weight, self.bias, extra)

    def _output_padding(
        self,
        input: Tensor,
        output_size: Sequence[int] | None,
        stride: Ints,
        padding: Ints,
        kernel_size: Sequence[int],
        num_spatial_dims: int,
        dilation: Ints | None,
    ) -> tuple[int, ...]:
        """MindSpore's step, which subclasses call."""
        if output_size is None:
            return tuple(self.output_padding)
        settings = Convolution.like_torch(num_spatial_dims, stride, padding, dilation or 1, self.groups)
        return self._padding_to(settings, kernel_size, output_size, input.shape)

    @staticmethod
    def _padding_to(
        settings: Convolution, kernel_size: Sequence[int], output_size: Sequence[int], shape: Sequence[int]
    ) -> tuple[int, ...]:
        sizes = checks.integers("output_size", output_size)
        if len(sizes) not in (2, len(shape)):
            raise ValueError(f"'output_size' must have 2 or {len(shape)} items, but got {output_size}.")
        least = settings.transposed_sizes(shape[-2:], kernel_size)
        extra = tuple([size - low for size, low in zip(sizes[-2:], least, strict=True)])
        if not all(0 <= cells < step for cells, step in zip(extra, settings.stride, strict=True)):
            raise ValueError(f"'output_size' must be {least}, or more by less than the stride, but got {output_size}.")
        return extra


class Unfold(Cell):
    """Layer form of `ops.unfold`."""

    def __init__(self, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1) -> None:
        super().__init__()
        self.kernel_size, self.dilation, self.padding, self.stride = kernel_size, dilation, padding, stride

    def construct(self, input: Tensor) -> Tensor:
        return patches.unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)


class Fold(Cell):
    """Layer form of `ops.fold`."""

    def __init__(
        self, output_size: Ints, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
    ) -> None:
        super().__init__()
        self.output_size = output_size
        self.kernel_size, self.dilation, self.padding, self.stride = kernel_size, dilation, padding, stride

    def construct(self, input: Tensor) -> Tensor:
        return patches.fold(input, self.output_size, self.kernel_size, self.dilation, self.padding, self.stride)
