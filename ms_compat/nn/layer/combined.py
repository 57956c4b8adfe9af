"""Layers that wrap other layers."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.activation import LeakyReLU, get_activation
from ms_compat.nn.layer.basic import Dense
from ms_compat.nn.layer.conv import Conv2d
from ms_compat.nn.layer.normalization import BatchNorm1d, BatchNorm2d
from ms_compat.ops import Primitive

__all__ = ["Conv2dBnAct", "DenseBnAct", "TimeDistributed"]


class _BnAct(Cell):
    """A batch normalization and an activation, each optional, that follow a layer."""

    def _follow_with(self, batchnorm: Cell | None, activation: Any, alpha: float, after_fake: bool) -> None:
        self.has_bn, self.has_act = batchnorm is not None, activation is not None
        self.after_fake = checks.flag("after_fake", after_fake)
        if batchnorm is not None:
            self.batchnorm = batchnorm
        if isinstance(checks.instance("activation", activation, str, Cell, Primitive, type(None)), str):
            activation = LeakyReLU(alpha) if activation == "leakyrelu" else get_activation(activation)
        self.activation = activation

    def _finish(self, x: Tensor) -> Tensor:
        x = self.batchnorm(x) if self.has_bn else x
        return self.activation(x) if self.has_act else x


@declare.no_effect("after_fake", "It is a mark for quantization tools")
class Conv2dBnAct(_BnAct):
    """`Conv2d`, then optionally `BatchNorm2d` and an activation."""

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
        has_bn: bool = False,
        momentum: float = 0.997,
        eps: float = 1e-5,
        activation: str | Cell | Primitive | None = None,
        alpha: float = 0.2,
        after_fake: bool = True,
    ) -> None:
        super().__init__()
        window = (kernel_size, stride, pad_mode, padding, dilation, group)
        self.conv = Conv2d(in_channels, out_channels, *window, has_bias, weight_init, bias_init)
        batchnorm = BatchNorm2d(out_channels, eps, momentum) if checks.flag("has_bn", has_bn) else None
        self._follow_with(batchnorm, activation, alpha, after_fake)

    def construct(self, x: Tensor) -> Tensor:
        return self._finish(self.conv(x))


@declare.no_effect("after_fake", "It is a mark for quantization tools")
class DenseBnAct(_BnAct):
    """`Dense`, then optionally `BatchNorm1d` and an activation."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        weight_init: Init = "normal",
        bias_init: Init = "zeros",
        has_bias: bool = True,
        has_bn: bool = False,
        momentum: float = 0.9,
        eps: float = 1e-5,
        activation: str | Cell | Primitive | None = None,
        alpha: float = 0.2,
        after_fake: bool = True,
    ) -> None:
        super().__init__()
        self.dense = Dense(in_channels, out_channels, weight_init, bias_init, has_bias)
        batchnorm = BatchNorm1d(out_channels, eps, momentum) if checks.flag("has_bn", has_bn) else None
        self._follow_with(batchnorm, activation, alpha, after_fake)

    def construct(self, x: Tensor) -> Tensor:
        return self._finish(self.dense(x))


class TimeDistributed(Cell):
    """Apply `layer` to each slice along `time_axis`: in turn, or at once by merging it with `reshape_with_axis`."""

    @api
    def __init__(self, layer: Cell | Primitive, time_axis: int, reshape_with_axis: int | None = None) -> None:
        super().__init__()
        self.layer = checks.instance("layer", layer, Cell, Primitive)
        self.time_axis = checks.integer("time_axis", time_axis)
        self.reshape_with_axis = checks.instance("reshape_with_axis", reshape_with_axis, int, type(None))

    @api
    def construct(self, inputs: Tensor) -> Tensor:
        x = unwrap(inputs)
        if x.ndim < 3:
            raise ValueError(f"'inputs' must have at least 3 axes, but got shape {tuple(x.shape)}.")
        time = self.time_axis % x.ndim
        if self.reshape_with_axis is not None:
            return wrap(self._at_once(x, time, self.reshape_with_axis % x.ndim))
        steps = [unwrap(self.layer(wrap(step))) for step in x.unbind(time)]
        return wrap(torch.stack(steps, checks.axis("time_axis", time, steps[0].ndim + 1)))

    def _at_once(self, x: torch.Tensor, time: int, other: int) -> torch.Tensor:
        """Time moves next to the other axis, and stays there in the result."""
        if time == other:
            raise ValueError(f"'time_axis' and 'reshape_with_axis' must differ, but both are {time}.")
        beside = other + 1 if time > other else other - 1
        x = x.movedim(max(time, beside), min(time, beside))  # MindSpore moves the later axis, whichever that is
        first = min(other, beside)
        merged = x.flatten(first, first + 1)
        y = unwrap(self.layer(wrap(merged)))
        if y.shape[first : first + 1] != merged.shape[first : first + 1]:
            raise ValueError(
                f"'layer' must keep axis {first} of shape {tuple(merged.shape)}, but gave {tuple(y.shape)}."
            )
        return y.unflatten(first, x.shape[first : first + 2])
