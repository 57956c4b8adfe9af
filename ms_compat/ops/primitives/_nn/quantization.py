"""Primitives that simulate quantization in training. They are `mindspore.ops.operations._quant_ops`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._core.state import state
from ms_compat._ops.loss._losses import widen
from ms_compat._ops.nn import quantization
from ms_compat._ops.nn.quantization import along
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive


def _floats(**operands: Tensor) -> list[torch.Tensor]:
    return [widen(checks.floating(name, unwrap(x))) for name, x in operands.items()]


def _like(result: torch.Tensor, x: Tensor) -> Tensor:
    return wrap(result.to(unwrap(x).dtype))


class MinMaxUpdatePerLayer(Primitive):
    """The range of `x`, widened to hold 0. With `ema`, that has the weight `ema_decay`, and the old range the rest."""

    channel_axis: int | None = None

    @api
    def __init__(self, ema: bool = False, ema_decay: float = 0.999) -> None:
        super().__init__()
        self.ema = checks.flag("ema", ema)
        self.ema_decay = checks.real("ema_decay", ema_decay, 0, 1, "(]" if ema else "[]")

    @op
    def __call__(self, x: Tensor, min: Tensor, max: Tensor) -> tuple[Tensor, ...]:
        t, weight = checks.floating("x", unwrap(x)), self.ema_decay if self.ema else 1
        return wrap_all(quantization.observed_range(t, unwrap(min), unwrap(max), self.channel_axis, weight))


class MinMaxUpdatePerChannel(MinMaxUpdatePerLayer):
    """`MinMaxUpdatePerLayer` for each channel."""

    @api
    def __init__(self, ema: bool = False, ema_decay: float = 0.999, channel_axis: int = 1) -> None:
        super().__init__(ema, ema_decay)
        self.channel_axis = checks.integer("channel_axis", channel_axis, at_least=0)


class _Delayed(Primitive):
    """In training, the first `quant_delay` calls give their input."""

    channel_axis: int | None = None

    def __init__(self, quant_delay: int, training: bool) -> None:
        super().__init__()
        self.quant_delay = checks.integer("quant_delay", quant_delay, at_least=0)
        self.training = checks.flag("training", training)
        self._waits = quant_delay if training else 0

    def _is_waiting(self) -> bool:
        if not self._waits:
            return False
        self._waits -= not state.rehearsal
        return True


class FakeQuantPerLayer(_Delayed):
    """Rounds to `2 ** num_bits` levels from `min` to `max`, or one fewer with `narrow_range`. 0 is always a level.

    `ema` and `ema_decay` only describe the operator that updates the range.
    """

    @api
    def __init__(
        self,
        num_bits: int = 8,
        ema: bool = False,
        ema_decay: float = 0.999,
        quant_delay: int = 0,
        symmetric: bool = False,
        narrow_range: bool = False,
        training: bool = True,
    ) -> None:
        super().__init__(quant_delay, training)
        self.num_bits = checks.one_of("num_bits", num_bits, (4, 7, 8))
        self.ema = checks.flag("ema", ema)
        self.ema_decay = checks.real("ema_decay", ema_decay, 0, 1, "(]" if ema else "[]")
        self.symmetric = checks.flag("symmetric", symmetric)
        self.narrow_range = checks.flag("narrow_range", narrow_range)

    @op
    def __call__(self, x: Tensor, min: Tensor, max: Tensor) -> Tensor:
        t, low, high = _floats(x=x, min=min, max=max)
        ends = along("min", low, t, self.channel_axis), along("max", high, t, self.channel_axis)
        levels = quantization.nudged(*ends, self.num_bits, self.narrow_range, self.symmetric)
        return _like(t.clone() if self._is_waiting() else quantization.to_levels(t, *levels), x)


class FakeQuantPerChannel(FakeQuantPerLayer):
    """`FakeQuantPerLayer` with a range for each channel."""

    @api
    def __init__(
        self,
        num_bits: int = 8,
        ema: bool = False,
        ema_decay: float = 0.999,
        quant_delay: int = 0,
        symmetric: bool = False,
        narrow_range: bool = False,
        training: bool = True,
        channel_axis: int = 1,
    ) -> None:
        super().__init__(num_bits, ema, ema_decay, quant_delay, symmetric, narrow_range, training)
        self.channel_axis = checks.integer("channel_axis", channel_axis, at_least=0)


class FakeLearnedScaleQuantPerLayer(_Delayed):
    """Rounds to `quant_max` levels up to `alpha`, which learns, and as many below 0 unless `neg_trunc`."""

    @api
    def __init__(self, quant_delay: int = 0, neg_trunc: bool = False, training: bool = True) -> None:
        super().__init__(quant_delay, training)
        self.neg_trunc = checks.flag("neg_trunc", neg_trunc)

    @op
    def __call__(self, input_x: Tensor, alpha: Tensor, quant_max: Tensor) -> Tensor:
        t, top, levels = _floats(input_x=input_x, alpha=alpha, quant_max=quant_max)
        settings = along("alpha", top, t, self.channel_axis), along("quant_max", levels, t, None), self.neg_trunc
        return _like(t.clone() if self._is_waiting() else quantization.to_learned_scale(t, *settings), input_x)


class FakeLearnedScaleQuantPerChannel(FakeLearnedScaleQuantPerLayer):
    """`FakeLearnedScaleQuantPerLayer` with an `alpha` for each channel."""

    @api
    def __init__(
        self, quant_delay: int = 0, neg_trunc: bool = False, training: bool = True, channel_axis: int = 1
    ) -> None:
        super().__init__(quant_delay, neg_trunc, training)
        self.channel_axis = checks.integer("channel_axis", channel_axis, at_least=0)


class FakeQuantWithMinMaxVars(Primitive):
    """`FakeQuantPerLayer` in which `min` and `max` get the gradients of what they clip."""

    _axis: int | None = None

    @api
    def __init__(self, num_bits: int = 8, narrow_range: bool = False) -> None:
        super().__init__()
        self.num_bits = int(checks.real("num_bits", checks.integer("num_bits", num_bits), 2, 16))
        self.narrow_range = checks.flag("narrow_range", narrow_range)

    @op
    def __call__(self, x: Tensor, min: Tensor, max: Tensor) -> Tensor:
        t, low, high = _floats(x=x, min=min, max=max)
        ends = along("min", low, t, self._axis), along("max", high, t, self._axis)
        return _like(quantization.to_trained_levels(t, *ends, self.num_bits, self.narrow_range), x)


class FakeQuantWithMinMaxVarsPerChannel(FakeQuantWithMinMaxVars):
    """`FakeQuantWithMinMaxVars` with a range for each index of the last axis."""

    _axis = -1


class FakeQuantParam(Primitive):
    """Gives its input, and carries the settings with which a converter is to quantize that."""

    attr_key_linear_quant_scale = "linear_quant_scale"
    attr_key_linear_quant_zero_point = "linear_quant_zero_point"
    attr_value_linear_quant_algo_name = "linear_quant_algo"

    def __init__(self, quant_dtype: Any, quant_algo_name: str, is_per_channel: bool, **kwargs: Any) -> None:
        super().__init__()
        self.quant_dtype, self.quant_algo_name, self.is_per_channel = (
            quant_dtype.value(),
            quant_algo_name,
            is_per_channel,
        )
        vars(self).update(kwargs)

    @classmethod
    def linear_quant_param(
        cls,
        quant_dtype: Any,
        scale: float | Sequence[float],
        zp: int | Sequence[int],
        is_per_channel: bool = False,
        **kwargs: Any,
    ) -> FakeQuantParam:
        kwargs[cls.attr_key_linear_quant_scale] = [scale] if isinstance(scale, float) else scale
        kwargs[cls.attr_key_linear_quant_zero_point] = [zp] if isinstance(zp, int) else zp
        return cls(quant_dtype, cls.attr_value_linear_quant_algo_name, is_per_channel, **kwargs)

    @op
    def __call__(self, x: Tensor) -> Tensor:
        return wrap(unwrap(x).clone())
