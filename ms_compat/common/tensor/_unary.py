"""Tensor methods for functions of one tensor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import Type
from ms_compat._ops import activation, unary

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class UnaryMethods(TensorBase):
    __slots__ = ()

    neg = negative = __neg__ = unary.neg
    abs = absolute = __abs__ = unary.abs
    sign = unary.sign
    square = unary.square
    sqrt = unary.sqrt
    rsqrt = unary.rsqrt
    reciprocal = unary.reciprocal
    exp = unary.exp
    log = unary.log
    sin = unary.sin
    cos = unary.cos
    tan = unary.tan
    erf = unary.erf
    floor = unary.floor
    ceil = unary.ceil
    sigmoid = activation.sigmoid
    tanh = activation.tanh

    def __pos__(self) -> TensorBase:
        return self

    def round(self, decimals: int = 0) -> Tensor:
        return unary.round(self, decimals=decimals)

    __round__ = round

    def softmax(self, axis: int, dtype: Type | None = None) -> Tensor:
        return activation.softmax(self, axis, dtype=dtype)
