"""Convolution layers."""

from __future__ import annotations

import math
from typing import ClassVar

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api, op
from ms_compat._ops.convolution import Convolution
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import default_inits, new_parameter

__all__ = ["Conv2d"]


class _Conv(Cell):
    _rank: ClassVar[int]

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
        weight_init: Init | None = None,
        bias_init: Init | None = None,
        data_format: str = "NCHW",
        dtype: Type = float32,
    ) -> None:
        super().__init__()
        self._convolution = Convolution.checked(self._rank, stride, pad_mode, padding, dilation, group, data_format)
        self.in_channels = checks.integer("in_channels", in_channels, at_least=1)
        self.out_channels = checks.integer("out_channels", out_channels, at_least=1)
        if in_channels % group or out_channels % group:
            raise ValueError(f"'group' must divide both {in_channels} and {out_channels} channels, but got {group}.")
        self.kernel_size = checks.spatial("kernel_size", kernel_size, self._rank)
        self.stride, self.dilation = self._convolution.stride, self._convolution.dilation
        self.pad_mode, self.padding, self.group, self.data_format = pad_mode, padding, group, data_format
        self.has_bias = checks.flag("has_bias", has_bias)

        inputs = self.in_channels // self._convolution.groups
        shape = (*self.kernel_size, inputs) if data_format == "NHWC" else (inputs, *self.kernel_size)
        self.weight_init, self.bias_init = default_inits(weight_init, bias_init, math.prod(shape))
        self.weight = new_parameter("weight", self.weight_init, (self.out_channels, *shape), dtype)
        self.bias = new_parameter("bias", self.bias_init, (self.out_channels,), dtype) if has_bias else None

    @op
    def construct(self, x: Tensor) -> Tensor:
        return self._convolution(x, self.weight, self.bias if self.has_bias else None)

    def extend_repr(self) -> str:
        names = (
            "kernel_size",
            "stride",
            "pad_mode",
            "padding",
            "dilation",
            "group",
            "has_bias",
            "weight_init",
            "bias_init",
        )
        settings = ", ".join(f"{name}={getattr(self, name)}" for name in names)
        channels = f"input_channels={self.in_channels}, output_channels={self.out_channels}"
        return f"{channels}, {settings}, format={self.data_format}"


class Conv2d(_Conv):
    """A convolution over images. By default it pads to "same" and has no bias."""

    _rank = 2
