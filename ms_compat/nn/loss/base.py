"""The base of the loss layers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import Operand, operand
from ms_compat._ops.loss._losses import check_reduction, reduce, widen
from ms_compat._ops.shape import shaping
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import on_demand
from ms_compat.nn.cell import Cell
from ms_compat.ops import primitives

__all__ = ["LossBase", "_Loss"]


class LossBase(Cell):
    """The base of loss layers. A subclass passes its losses to `get_loss`."""

    _is_loss = True

    mul = on_demand(primitives.Mul)
    reduce_mean, reduce_sum = on_demand(primitives.ReduceMean), on_demand(primitives.ReduceSum)

    @api
    def __init__(self, reduction: str = "mean") -> None:
        super().__init__()
        check_reduction(reduction)
        if not hasattr(type(self), "reduction"):  # in MindSpore the name is free for a subclass's method
            self.reduction = reduction
        self.reduce, self.average = reduction != "none", reduction != "sum"

    if not TYPE_CHECKING:  # subclasses take whatever inputs they need

        def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
            raise NotImplementedError(f"For {self.cls_name!r}, the method 'construct' is not defined.")

    def get_axis(self, x: Tensor) -> tuple[int, ...]:
        """All axes of `x`."""
        return tuple(range(shaping.rank(x)))

    @op
    def get_loss(self, x: Tensor, weights: Operand = 1.0) -> Tensor:
        """Weight the losses `x`, and reduce them as `reduce` and `average` say, keeping their type."""
        if not self.__dict__.keys().isdisjoint(("mul", "reduce_mean", "reduce_sum", "cast")):
            return self._through_members(x, weights)
        losses = unwrap(x)
        dtype = losses.dtype
        if type(weights) is not float or weights != 1:
            losses = widen(losses) * operand(weights)
        return wrap(reduce(losses, "none" if not self.reduce else "mean" if self.average else "sum").to(dtype))

    def _through_members(self, x: Tensor, weights: Operand) -> Tensor:
        losses = self.cast(x, float32)
        losses = self.mul(self.cast(weights, float32), losses)
        if self.reduce:
            losses = (self.reduce_mean if self.average else self.reduce_sum)(losses, self.get_axis(losses))
        return self.cast(losses, x.dtype)


_Loss = LossBase
