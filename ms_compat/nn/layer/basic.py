"""The dense layers, and the small ones that have no Parameters."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._core.old_calls import renamed
from ms_compat._ops.linalg import linalg
from ms_compat._ops.shape import shaping
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import default_inits, fan_in_inits, new_parameter
from ms_compat.nn.layer.activation import get_activation
from ms_compat.nn.layer.dropping import Dropout as Dropout
from ms_compat.ops import Primitive, primitives

__all__ = ["Dense", "Flatten", "Identity", "L1Regularizer", "Linear", "MatMul", "Unfold"]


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
        self.matmul, self.bias_add = primitives.MatMul(transpose_b=True), primitives.BiasAdd()
        self.reshape, self.shape_op = primitives.Reshape(), primitives.Shape()

    def construct(self, x: Tensor) -> Tensor:
        matmul, add = self.matmul, self.bias_add
        is_plain = type(matmul) is primitives.MatMul and type(add) is primitives.BiasAdd
        if is_plain and matmul.transpose_b and not (matmul.transpose_a or matmul._hints or add._hints):
            y = linalg.dense(x, self.weight, self.bias if self.has_bias else None)
        else:
            y = self._through_members(x)
        if self.activation is None or not self.activation_flag:
            return y
        # The activation sees a matrix, which matters to one with channels.
        return self.activation(y) if y.ndim == 2 else self.activation(y.reshape(-1, y.shape[-1])).reshape(y.shape)

    def _through_members(self, x: Tensor) -> Tensor:
        """The operators see matrices too."""
        shape = self.shape_op(x)
        y = self.matmul(x if len(shape) == 2 else self.reshape(x, (-1, shape[-1])), self.weight)
        y = self.bias_add(y, self.bias) if self.has_bias else y  # type: ignore[arg-type]
        return y if len(shape) == 2 else self.reshape(y, (*shape[:-1], y.shape[-1]))

    def extend_repr(self) -> str:
        bias = ", has_bias=True" if self.has_bias else ""
        activation = f", activation={self.activation}" if self.activation_flag else ""
        return f"input_channels={self.in_channels}, output_channels={self.out_channels}{bias}{activation}"


class Linear(Cell):
    """`Dense` under torch's argument names and starting values."""

    @api
    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        weight_init: Init | None = None,
        bias_init: Init | None = None,
        dtype: Type | None = None,
    ) -> None:
        super().__init__()
        self.in_features = checks.integer("in_features", in_features, at_least=1)
        self.out_features = checks.integer("out_features", out_features, at_least=1)
        self.has_bias = checks.flag("bias", bias)
        weight_init, bias_init = fan_in_inits(weight_init, bias_init, self.in_features)
        self.weight = new_parameter("weight", weight_init, (self.out_features, self.in_features), dtype or float32)
        self.bias = new_parameter("bias", bias_init, (self.out_features,), dtype or float32) if bias else None
        self.dense = primitives.Dense()

    def construct(self, x: Tensor) -> Tensor:
        if type(self.dense) is primitives.Dense and not self.dense._hints:  # `torch.compile` cannot follow its call
            return linalg.dense(x, self.weight, self.bias)
        return self.dense(x, self.weight, self.bias)

    def extend_repr(self) -> str:
        bias = ", has_bias=True" if self.has_bias else ""
        return f"input_features={self.in_features}, output_features={self.out_features}{bias}"


class L1Regularizer(Cell):
    """`scale * sum(abs(weights))`."""

    @api
    def __init__(self, scale: float) -> None:
        super().__init__()
        self.scale = Tensor(checks.real("scale", scale, 0, math.inf, "()"), float32)

    @api
    def construct(self, weights: Tensor) -> Tensor:
        t = unwrap(weights)
        if t.dtype is torch.bool:
            raise TypeError("'weights' must hold numbers, but got type Bool.")
        return self.scale * wrap(t.abs().sum())


class Unfold(Cell):
    """Layer form of `ops.ExtractImagePatches`. Its settings are (1, rows, columns, 1), although its input is NCHW."""

    @api
    def __init__(
        self, ksizes: Sequence[int], strides: Sequence[int], rates: Sequence[int], padding: str = "valid"
    ) -> None:
        super().__init__()
        given = {"ksizes": ksizes, "strides": strides, "rates": rates}
        for name, value in given.items():
            if len(checks.instance(name, value, tuple, list)) != 4 or value[0] != 1 or value[3] != 1:
                raise ValueError(f"'{name}' must be (1, rows, columns, 1), but got {value}.")
        self.extract_image_patches = primitives.ExtractImagePatches(ksizes[1:3], strides[1:3], rates[1:3], padding)

    def construct(self, input_x: Tensor) -> Tensor:
        return self.extract_image_patches(input_x)


class Flatten(Cell):
    """Layer form of `ops.flatten`."""

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim = start_dim
        self.end_dim = end_dim

    @api
    def construct(self, x: Tensor) -> Tensor:
        rank = shaping.rank(x)
        if rank == 1 and changes.flatten_makes_columns:
            return shaping.flatten(x, start_dim=self.start_dim, end_dim=self.end_dim)
        start_dim = checks.axis("start_dim", self.start_dim, rank)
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


@declare.no_effect("args kwargs", "It stands in for a layer with any arguments")
class Identity(Cell):
    """Return the input. It takes any arguments, so that it can stand in for any layer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    @renamed(x="input")
    def construct(self, input: Any) -> Any:
        return input


def check_dense_input_shape(x: Sequence[int], prim_name: str | None = None) -> None:
    """Projects with dense layers of their own import this. `x` is a shape."""
    if len(x) < 2:
        raise ValueError(f"For {prim_name or 'Dense'!r}, the input must have 2 or more axes, but has the shape {x}.")
