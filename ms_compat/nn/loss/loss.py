"""Loss layers."""

from __future__ import annotations

from ms_compat._core import checks
from ms_compat._core.base import unwrap, unwrap_exact, wrap
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import Operand
from ms_compat._ops import arithmetic, creation, loss, shaping
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.ops import primitives

__all__ = ["CrossEntropyLoss", "LossBase", "MSELoss", "SoftmaxCrossEntropyWithLogits"]


class LossBase(Cell):
    """The base of loss layers. A subclass passes its losses to `get_loss`."""

    @api
    def __init__(self, reduction: str = "mean") -> None:
        super().__init__()
        self._reduction = self.reduction = loss.check_reduction(reduction)
        self.reduce, self.average = reduction != "none", reduction != "sum"
        # Users' subclasses call these.
        self.mul, self.reduce_mean, self.reduce_sum = primitives.Mul(), primitives.ReduceMean(), primitives.ReduceSum()

    def get_axis(self, x: Tensor) -> tuple[int, ...]:
        """All axes of `x`."""
        return tuple(range(shaping.rank(x)))

    @api
    def get_loss(self, x: Tensor, weights: Operand = 1.0) -> Tensor:
        """Weight the losses `x` and reduce them, keeping their type."""
        losses = unwrap(x)
        dtype = losses.dtype
        if isinstance(weights, Tensor) or weights != 1 or not dtype.is_floating_point:
            losses = arithmetic.mul(wrap(losses if dtype.is_floating_point else losses.float()), weights)._t
        return wrap(loss.reduce(losses, self._reduction).to(dtype))


class MSELoss(LossBase):
    """Layer form of `ops.mse_loss`. Integers give an integer."""

    @op
    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return self.get_loss(loss.squared_error(logits, labels))


class CrossEntropyLoss(LossBase):
    """Layer form of `ops.cross_entropy`."""

    @api
    def __init__(
        self,
        weight: Tensor | None = None,
        ignore_index: int = -100,
        reduction: str = "mean",
        label_smoothing: float = 0.0,
    ) -> None:
        super().__init__(reduction)
        if weight is not None:
            checks.floating("weight", unwrap_exact(weight))
        self.weight = weight
        self.ignore_index = checks.integer("ignore_index", ignore_index)
        self.label_smoothing = checks.real("label_smoothing", label_smoothing, 0, 1)

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return loss.cross_entropy(logits, labels, self.weight, self.ignore_index, self.reduction, self.label_smoothing)


class SoftmaxCrossEntropyWithLogits(LossBase):
    """The cross entropy of each row, unreduced by default. `sparse` labels are class indices."""

    @api
    def __init__(self, sparse: bool = False, reduction: str = "none") -> None:
        super().__init__(reduction)
        self.sparse = checks.flag("sparse", sparse)

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        if self.sparse and self.reduction == "mean":
            return loss.sparse_softmax_cross_entropy(logits, labels)
        if self.sparse:
            labels = creation.one_hot(labels, shaping.shape(logits)[-1], 1, 0).astype(logits.dtype)
        return self.get_loss(loss.softmax_cross_entropy(logits, labels))


_Loss = LossBase
