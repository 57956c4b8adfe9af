"""Dense, Dropout, and the layers that only reshape."""

from __future__ import annotations

from typing import Any

from ms_compat._core import checks
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._ops import dropping, linalg, shaping
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import default_inits, new_parameter
from ms_compat.nn.layer.activation import get_activation
from ms_compat.ops import Primitive

__all__ = ["Dense", "Dropout", "Flatten", "Identity", "MatMul"]


class Dense(Cell):
    """`activation(x @ weight.T + bias)` over the last axis."""

    @api
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        weight_init: Init | None = None,
        bias_init: Init | None = None,
        has_bias: bool = True,
        activation: str | Cell | Primitive | None = None,
        dtype: Type = float32,
    ) -> None:
        super().__init__()
        self.in_channels = checks.integer("in_channels", in_channels, at_least=1)
        self.out_channels = checks.integer("out_channels", out_channels, at_least=1)
        self.has_bias = checks.flag("has_bias", has_bias)
        weight_init, bias_init = default_inits(weight_init, bias_init, self.in_channels)
        self.weight = new_parameter("weight", weight_init, (self.out_channels, self.in_channels), dtype)
        self.bias = new_parameter("bias", bias_init, (self.out_channels,), dtype) if has_bias else None
        checks.instance("activation", activation, str, Cell, Primitive, type(None))
        self.activation = get_activation(activation) if isinstance(activation, str) else activation
        self.activation_flag = activation is not None

    def construct(self, x: Tensor) -> Tensor:
        y = linalg.dense(x, self.weight, self.bias if self.has_bias else None)
        if self.activation is None or not self.activation_flag:
            return y
        # The activation sees a matrix, which matters to one with channels.
        return self.activation(y) if y.ndim == 2 else self.activation(y.reshape(-1, y.shape[-1])).reshape(y.shape)

    def extend_repr(self) -> str:
        bias = ", has_bias=True" if self.has_bias else ""
        activation = f", activation={self.activation}" if self.activation_flag else ""
        return f"input_channels={self.in_channels}, output_channels={self.out_channels}{bias}{activation}"


class Dropout(Cell):
    """In training, zero elements with probability `p`. The first argument is the probability to keep them."""

    @api
    def __init__(self, keep_prob: float = 0.5, p: float | None = None, dtype: Type = float32) -> None:
        super().__init__()
        if p is None:
            checks.real("keep_prob", checks.instance("keep_prob", keep_prob, float), 0, 1, "(]")
        else:
            checks.real("p", p, 0, 1, "[)")
        self.keep_prob = keep_prob
        self.p = p

    def construct(self, x: Tensor) -> Tensor:
        if not self.training or self.keep_prob == 1 or self.p == 0:
            return x
        return dropping.dropout(x, 1 - self.keep_prob if self.p is None else self.p)

    def extend_repr(self) -> str:
        return f"keep_prob={self.keep_prob}" if self.p is None else f"p={self.p}"


class Flatten(Cell):
    """Layer form of `ops.flatten`."""

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim = start_dim
        self.end_dim = end_dim

    @api
    def construct(self, x: Tensor) -> Tensor:
        start_dim = checks.axis("start_dim", self.start_dim, shaping.rank(x))
        return shaping.flatten(x, start_dim=start_dim, end_dim=self.end_dim)


class MatMul(Cell):
    """Layer form of `ops.matmul`, which may first swap the last two axes of either input."""

    @api
    def __init__(self, transpose_x1: bool = False, transpose_x2: bool = False) -> None:
        super().__init__()
        self.transpose_x1 = checks.flag("transpose_x1", transpose_x1)
        self.transpose_x2 = checks.flag("transpose_x2", transpose_x2)

    def construct(self, x1: Tensor, x2: Tensor) -> Tensor:
        pairs = ((x1, self.transpose_x1), (x2, self.transpose_x2))
        return linalg.matmul(*(shaping.swapaxes(x, -1, -2) if swap and shaping.rank(x) > 1 else x for x, swap in pairs))


class Identity(Cell):
    """Return the input. It takes any arguments, so that it can stand in for any layer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def construct(self, x: Any) -> Any:
        return x
