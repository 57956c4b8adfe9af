"""The layer that follows the range of its input, and rounds within it."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import effects
from ms_compat.common.dtype import QuantDtype
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.ops.primitives._nn import quantization as Q

End = float | Sequence[float]


class Preset(functools.partial[Cell]):
    """An observer's class with some of its arguments."""

    def partial_init(self, **kwargs: Any) -> Preset:
        return Preset(self.func, **{**self.keywords, **kwargs})

    def __repr__(self) -> str:
        return repr(functools.partial(self.func, **self.keywords))


class FakeQuantWithMinMaxObserver(Cell):
    """Rounds to the levels of `quant_dtype` from `minq` to `maxq`.

    In training those follow the input, or in the mode "LEARNED_SCALE" the gradient.
    """

    @api
    def __init__(
        self,
        min_init: End = -6,
        max_init: End = 6,
        ema: bool = False,
        ema_decay: float = 0.999,
        per_channel: bool = False,
        channel_axis: int = 1,
        num_channels: int = 1,
        quant_dtype: Any = QuantDtype.INT8,
        symmetric: bool = False,
        narrow_range: bool = False,
        quant_delay: int = 0,
        neg_trunc: bool = False,
        mode: str = "DEFAULT",
    ) -> None:
        super().__init__()
        self.mode = checks.one_of("mode", mode, ("DEFAULT", "LEARNED_SCALE"))
        self.ema, self.ema_decay, self.quant_delay = ema, ema_decay, quant_delay
        self.per_channel, self.channel_axis, self.num_channels = per_channel, channel_axis, num_channels
        self.symmetric, self.narrow_range, self.neg_trunc = symmetric, narrow_range, neg_trunc
        low, high, levels = self._start(quant_dtype, min_init, max_init)
        axis = {"channel_axis": channel_axis} if per_channel else {}
        if mode == "DEFAULT":
            self.minq, self.maxq = Parameter(low, "quant_min", False), Parameter(high, "quant_max", False)
            self.ema_update = (Q.MinMaxUpdatePerChannel if axis else Q.MinMaxUpdatePerLayer)(ema, ema_decay, **axis)
            settings: tuple[Any, ...] = self.num_bits, ema, ema_decay, quant_delay, symmetric, narrow_range
            quantizer: Any = Q.FakeQuantPerChannel if axis else Q.FakeQuantPerLayer
        else:
            if not symmetric or narrow_range == neg_trunc:
                raise ValueError(
                    "the mode 'LEARNED_SCALE' needs 'symmetric', and one of 'narrow_range' and 'neg_trunc'."
                )
            self.minq, self.maxq = Parameter(low, "minq"), Parameter(high, "maxq")
            self.quant_max, settings = Parameter(levels, "quant_max", False), (quant_delay, neg_trunc)
            quantizer = Q.FakeLearnedScaleQuantPerChannel if axis else Q.FakeLearnedScaleQuantPerLayer
        self.fake_quant_train, self.fake_quant_infer = (quantizer(*settings, flag, **axis) for flag in (True, False))

    @classmethod
    def partial_init(cls, **kwargs: Any) -> Preset:
        return Preset(cls, **kwargs)

    def _start(self, quant_dtype: Any, min_init: End, max_init: End) -> list[Tensor]:
        """The ends of the range, and for a learned scale the number of levels above 0."""
        self.quant_dtype, self.min_init, self.max_init = quant_dtype, min_init, max_init
        self.num_bits = int(checks.instance("quant_dtype", quant_dtype, QuantDtype).name.lstrip("UINT"))
        count, starts_at_zero = self.num_channels if self.per_channel else 1, self.neg_trunc and self.mode != "DEFAULT"
        if {np.shape(min_init), np.shape(max_init)} - {(), (count,)}:
            raise ValueError(f"'min_init' and 'max_init' must each be a number or a list of {count}.")
        low, high = (np.full(count, end, np.float32) for end in (0 if starts_at_zero else min_init, max_init))
        if not (low < high).all():
            raise ValueError(f"'max_init' must be above 'min_init', but got {max_init} and {min_init}.")
        return [Tensor(low), Tensor(high), Tensor([2.0 ** (self.num_bits - (not self.neg_trunc)) - 1])]

    @api
    def reset(self, quant_dtype: Any = QuantDtype.INT8, min_init: End = -6, max_init: End = 6) -> None:
        """Start a learned scale anew."""
        checks.one_of("mode", self.mode, ["LEARNED_SCALE"])
        values = self._start(quant_dtype, min_init, max_init)
        for parameter, value in zip((self.minq, self.maxq, self.quant_max), values, strict=True):
            parameter.set_data(value)

    def construct(self, x: Tensor) -> Tensor:
        quantizer = self.fake_quant_train if self.training else self.fake_quant_infer
        if self.mode == "LEARNED_SCALE":
            if self.training and not self.neg_trunc:
                effects.assign(self.minq, -self.maxq)
            return quantizer(x, self.maxq, self.quant_max)
        if self.training:
            for end, new in zip((self.minq, self.maxq), self.ema_update(x, self.minq, self.maxq), strict=True):
                effects.assign(end, new)
        return quantizer(x, self.minq, self.maxq)


class QuantConfig(NamedTuple):
    """What makes a layer's observers."""

    weight: Preset
    activation: Preset


quant_config_default = QuantConfig(*[FakeQuantWithMinMaxObserver.partial_init()] * 2)
