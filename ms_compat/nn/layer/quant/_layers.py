"""A dense layer with rounded weights, and operations with rounded results."""

from __future__ import annotations

from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat.common.dtype import QuantDtype
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.activation import ReLU, ReLU6
from ms_compat.nn.layer.basic import Dense
from ms_compat.nn.layer.quant._observer import QuantConfig, quant_config_default
from ms_compat.ops import primitives


@declare.no_effect("quant_dtype", "As in MindSpore, `quant_config` decides")
class DenseQuant(Dense):
    """`Dense` with a rounded weight. As in MindSpore, its levels follow `quant_config`, and not `quant_dtype`."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        weight_init: Init = "normal",
        bias_init: Init = "zeros",
        has_bias: bool = True,
        activation: Any = None,
        quant_config: QuantConfig = quant_config_default,
        quant_dtype: Any = QuantDtype.INT8,
    ) -> None:
        super().__init__(in_channels, out_channels, weight_init, bias_init, has_bias, activation)
        self.fake_quant_weight = quant_config.weight(channel_axis=0, num_channels=out_channels)

    @classmethod
    def from_float(cls, dense: Any, quant_config: QuantConfig) -> DenseQuant:
        settings = dense.weight, dense.bias, dense.has_bias, dense.activation
        return cls(dense.in_channels, dense.out_channels, *settings, quant_config)

    def construct(self, x: Tensor) -> Tensor:
        y = primitives.MatMul(transpose_b=True)(x, self.fake_quant_weight(self.weight))
        y = y if self.bias is None else y + self.bias
        return y if self.activation is None else self.activation(y)


class ActQuant(Cell):
    """Rounds the result of `activation`, and with `fake_before` its input too."""

    @api
    def __init__(
        self,
        activation: Cell,
        ema: bool = False,
        ema_decay: float = 0.999,
        fake_before: bool = False,
        quant_config: QuantConfig = quant_config_default,
        quant_dtype: Any = QuantDtype.INT8,
    ) -> None:
        super().__init__()
        self.act = checks.instance("activation", activation, Cell)
        self.fake_before = checks.flag("fake_before", fake_before)
        observer = quant_config.activation.partial_init(ema=ema, ema_decay=ema_decay, quant_dtype=quant_dtype)
        if fake_before:
            self.fake_quant_act_before = observer()
        self.neg_trunc = observer.keywords.get("mode") == "LEARNED_SCALE" and type(activation) in (ReLU, ReLU6)
        self.narrow_range = not self.neg_trunc and observer.keywords.get("narrow_range", False)
        self.fake_quant_act = observer(neg_trunc=self.neg_trunc, narrow_range=self.narrow_range)

    def get_origin(self) -> Cell:
        return self.act

    def construct(self, x: Tensor) -> Tensor:
        return self.fake_quant_act(self.act(self.fake_quant_act_before(x) if self.fake_before else x))


class _Binary(Cell):
    @api
    def __init__(
        self,
        ema_decay: float = 0.999,
        quant_config: QuantConfig = quant_config_default,
        quant_dtype: Any = QuantDtype.INT8,
    ) -> None:
        super().__init__()
        self.fake_quant_act = quant_config.activation(ema=True, ema_decay=ema_decay, quant_dtype=quant_dtype)


class TensorAddQuant(_Binary):
    """A rounded sum."""

    def construct(self, x1: Tensor, x2: Tensor) -> Tensor:
        return self.fake_quant_act(x1 + x2)


class MulQuant(_Binary):
    """A rounded product."""

    def construct(self, x1: Tensor, x2: Tensor) -> Tensor:
        return self.fake_quant_act(x1 * x2)
