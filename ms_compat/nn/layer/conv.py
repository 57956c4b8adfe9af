"""Convolution layers. By default they pad to "same" and have no bias."""

from __future__ import annotations

import math
from typing import Any

from ms_compat._core import changes, checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api, op
from ms_compat._core.old_calls import old_form
from ms_compat._ops.nn import _window
from ms_compat._ops.nn.convolution import Convolution
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import is_plain
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import default_inits, new_parameter
from ms_compat.ops import primitives

__all__ = ["Conv1d", "Conv1dTranspose", "Conv2d", "Conv2dTranspose", "Conv3d", "Conv3dTranspose"]

_PRINTED = ("kernel_size", "stride", "pad_mode", "padding", "dilation", "group", "has_bias", "weight_init", "bias_init")


class _Conv(Cell):
    """The settings and Parameters of a convolution of any rank. Users' layers derive from it too."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints,
        pad_mode: str,
        padding: Ints,
        dilation: Ints,
        group: int,
        has_bias: bool,
        weight_init: Init | None,
        bias_init: Init | None,
        data_format: str = "NCHW",
        transposed: bool = False,
        dtype: Type = float32,
    ) -> None:
        super().__init__()
        self.in_channels = checks.integer("in_channels", in_channels, at_least=1)
        self.out_channels = checks.integer("out_channels", out_channels, at_least=1)
        self.group = checks.integer("group", group, at_least=1)
        if self.in_channels % self.group or self.out_channels % self.group:
            raise ValueError(f"'group' must divide both {in_channels} and {out_channels} channels, but got {group}.")
        self.data_format = self.format = _window.check_data_format(data_format, ("NCHW", "NHWC", "NCDHW"))
        rank = 3 if data_format == "NCDHW" or len(checks.integers("kernel_size", kernel_size)) == 3 else 2
        self.kernel_size = checks.spatial("kernel_size", kernel_size, rank)
        self.stride, self.dilation = checks.spatial("stride", stride, rank), checks.spatial("dilation", dilation, rank)
        self.pad_mode, self.padding, self.has_bias = pad_mode, padding, checks.flag("has_bias", has_bias)

        first, second = (self.in_channels, self.out_channels) if transposed else (self.out_channels, self.in_channels)
        second //= self.group
        shape = (*self.kernel_size, second) if data_format == "NHWC" else (second, *self.kernel_size)
        self.weight_init, self.bias_init = default_inits(weight_init, bias_init, math.prod(shape), has_bias)
        self.weight = new_parameter("weight", self.weight_init, (first, *shape), dtype)
        self.bias = new_parameter("bias", self.bias_init, (self.out_channels,), dtype) if has_bias else None
        self.bias_add = primitives.BiasAdd(data_format)

    def _window_settings(self) -> dict[str, Any]:
        """The arguments that the layer's Primitive takes from it."""
        same_names = {name: getattr(self, name) for name in ("kernel_size", "pad_mode", "stride", "dilation", "group")}
        return {**same_names, "pad": self.padding, "data_format": self.data_format}

    def _is_fused(self, operator: Any, kind: type) -> bool:
        """Whether one kernel may stand for `operator` and `bias_add`."""
        if self.has_bias and not is_plain(self.bias_add, primitives.BiasAdd):
            return False
        return type(operator) is kind and not operator._hints  # type: ignore[attr-defined]

    def _with_bias(self, y: Tensor) -> Tensor:
        return self.bias_add(y, self.bias) if self.has_bias else y  # type: ignore[arg-type]

    def _transpose_with(self, operator: Any, x: Tensor) -> Tensor:
        settings = Convolution.checked(2, self.stride, self.pad_mode, self.padding, self.dilation, self.group)
        sizes = settings.transposed_sizes(x.shape[2:], self.kernel_size)
        return self._with_bias(operator(x, self.weight, (x.shape[0], self.out_channels, *sizes)))

    def extend_repr(self) -> str:
        settings = ", ".join(f"{name}={getattr(self, name)}" for name in _PRINTED)
        channels = f"input_channels={self.in_channels}, output_channels={self.out_channels}"
        return f"{channels}, {settings}, format={self.data_format}"


def _check_pairs(**arguments: Ints) -> None:
    for name, value in arguments.items():
        if isinstance(value, tuple | list) and len(value) != 2:
            raise TypeError(f"'{name}' must be one int or a pair of them, but got {value}.")


class Conv2d(_Conv):
    """A convolution over images."""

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
        _check_pairs(kernel_size=kernel_size, stride=stride, dilation=dilation)
        window = (kernel_size, stride, pad_mode, padding, dilation, group)
        super().__init__(in_channels, out_channels, *window, has_bias, weight_init, bias_init, data_format, dtype=dtype)
        self.conv2d = primitives.Conv2D(self.out_channels, **self._window_settings())

    @op
    def construct(self, x: Tensor) -> Tensor:
        if self._is_fused(self.conv2d, primitives.Conv2D):
            return self.conv2d._convolution(x, self.weight, self.bias if self.has_bias else None)
        return self._with_bias(self.conv2d(x, self.weight))


class Conv3d(_Conv):
    """A convolution over volumes."""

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
        data_format: str = "NCDHW",
        dtype: Type = float32,
    ) -> None:
        window = (kernel_size, stride, pad_mode, padding, dilation, group)
        super().__init__(in_channels, out_channels, *window, has_bias, weight_init, bias_init, data_format, dtype=dtype)
        self.conv3d = primitives.Conv3D(self.out_channels, **self._window_settings())

    @op
    def construct(self, x: Tensor) -> Tensor:
        if self._is_fused(self.conv3d, primitives.Conv3D):
            return self.conv3d._convolution(x, self.weight, self.bias if self.has_bias else None)
        return self._with_bias(self.conv3d(x, self.weight))


class Conv2dTranspose(_Conv):
    """The transpose of `Conv2d`. Unlike torch's, its `output_padding` adds zeros."""

    @old_form(changes.transposed_conv_lacks_output_padding, without="output_padding")
    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        pad_mode: str = "same",
        padding: Ints = 0,
        output_padding: Ints = 0,
        dilation: Ints = 1,
        group: int = 1,
        has_bias: bool = False,
        weight_init: Init | None = None,
        bias_init: Init | None = None,
        dtype: Type = float32,
    ) -> None:
        _check_pairs(kernel_size=kernel_size, stride=stride, dilation=dilation)
        window = (kernel_size, stride, pad_mode, padding, dilation, group)
        super().__init__(in_channels, out_channels, *window, has_bias, weight_init, bias_init, "NCHW", True, dtype)
        self.conv2d_transpose = primitives.Conv2DTranspose(self.in_channels, **self._window_settings())
        self._settings = self.conv2d_transpose._convolution
        checks.spatial("output_padding", output_padding, 2, at_least=0)
        self.output_padding = output_padding

    @op
    def construct(self, x: Tensor) -> Tensor:
        if self._is_fused(self.conv2d_transpose, primitives.Conv2DTranspose):
            y = self.conv2d_transpose._convolution.transposed(x, self.weight, self.bias if self.has_bias else None)
        else:
            y = self._transpose_with(self.conv2d_transpose, x)
        if not self.output_padding or (self.has_bias and changes.output_padding_needs_no_bias):
            return y
        rows, columns = self._settings.check_output_padding(self.output_padding)
        return wrap(_window.pad(y._t, ((0, rows), (0, columns))))


class Conv3dTranspose(_Conv):
    """The transpose of `Conv3d`."""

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
        output_padding: Ints = 0,
        has_bias: bool = False,
        weight_init: Init | None = None,
        bias_init: Init | None = None,
        data_format: str = "NCDHW",
        dtype: Type = float32,
    ) -> None:
        window = (kernel_size, stride, pad_mode, padding, dilation, group)
        super().__init__(in_channels, out_channels, *window, has_bias, weight_init, bias_init, data_format, True, dtype)
        self.conv3d_transpose = primitives.Conv3DTranspose(
            self.in_channels, self.out_channels, output_padding=output_padding, **self._window_settings()
        )
        self.output_padding = self.conv3d_transpose.output_padding[2:]

    @api
    def construct(self, x: Tensor) -> Tensor:
        if self._is_fused(self.conv3d_transpose, primitives.Conv3DTranspose):
            return self.conv3d_transpose(x, self.weight, self.bias if self.has_bias else None)
        return self._with_bias(self.conv3d_transpose(x, self.weight))


class _ConvOverSequences(_Conv):
    """A sequence counts as an image of one row, so the weight has four axes."""

    _transposed = False

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: int,
        stride: int = 1,
        pad_mode: str = "same",
        padding: int = 0,
        dilation: int = 1,
        group: int = 1,
        has_bias: bool = False,
        weight_init: Init | None = None,
        bias_init: Init | None = None,
        dtype: Type = float32,
    ) -> None:
        kernel, step = (1, checks.integer("kernel_size", kernel_size)), (1, checks.integer("stride", stride))
        pads, spacing = (0, 0, checks.integer("padding", padding), padding), (1, checks.integer("dilation", dilation))
        if isinstance(weight_init, Tensor):
            weight_init = wrap(checks.rank("weight_init", weight_init._t, 3).unsqueeze(2))
        settings = (kernel, step, pad_mode, pads, spacing, group, has_bias, weight_init, bias_init)
        super().__init__(in_channels, out_channels, *settings, "NCHW", self._transposed, dtype)
        self.expand_dims, self.squeeze = primitives.ExpandDims(), primitives.Squeeze(2)
        if self._transposed:
            self.conv2d_transpose = primitives.Conv2DBackpropInput(self.in_channels, **self._window_settings())
        else:
            self.conv2d = primitives.Conv2D(self.out_channels, **self._window_settings())

    @op
    def construct(self, x: Tensor) -> Tensor:
        t = checks.rank("x", unwrap(x), 3)
        operator: Any = self.conv2d_transpose if self._transposed else self.conv2d
        is_fused = self._is_fused(operator, primitives.Conv2DBackpropInput if self._transposed else primitives.Conv2D)
        if (
            is_fused
            and is_plain(self.expand_dims, primitives.ExpandDims)
            and is_plain(self.squeeze, primitives.Squeeze)
        ):
            convolve = operator._convolution.transposed if self._transposed else operator._convolution
            return wrap(convolve(wrap(t.unsqueeze(2)), self.weight, self.bias if self.has_bias else None)._t.squeeze(2))
        row = self.expand_dims(x, 2)
        y = self._transpose_with(operator, row) if self._transposed else self._with_bias(operator(row, self.weight))
        return self.squeeze(y)


class Conv1d(_ConvOverSequences):
    """A convolution over sequences."""


class Conv1dTranspose(_ConvOverSequences):
    """The transpose of `Conv1d`."""

    _transposed = True


def _check_input_3d(input_shape: tuple[int, ...], op_name: str) -> None:
    """Projects with convolutions of their own import this."""
    if len(input_shape) != 3:
        raise ValueError(f"For {op_name!r}, the input must have 3 axes, but has the shape {input_shape}.")
