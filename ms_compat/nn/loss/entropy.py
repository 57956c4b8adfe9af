"""Loss layers for class labels and probabilities."""

from __future__ import annotations

from ms_compat._core import changes, checks
from ms_compat._core.base import unwrap_exact
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api
from ms_compat._core.old_calls import old_form, renamed
from ms_compat._ops.creation import creation
from ms_compat._ops.loss import binary_loss, loss
from ms_compat._ops.shape import shaping
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import is_plain, on_demand
from ms_compat.nn.loss.base import LossBase
from ms_compat.ops import primitives

__all__ = ["BCELoss", "BCEWithLogitsLoss", "CrossEntropyLoss", "KLDivLoss", "NLLLoss", "SoftmaxCrossEntropyWithLogits"]


class _ClassWeighted(LossBase):
    @api
    def __init__(self, weight: Tensor | None = None, ignore_index: int = -100, reduction: str = "mean") -> None:
        super().__init__(reduction)
        if weight is not None:
            checks.floating("weight", unwrap_exact(weight))
        self.weight = weight
        self.ignore_index = checks.integer("ignore_index", ignore_index)


class NLLLoss(_ClassWeighted):
    """Layer form of `ops.nll_loss`."""

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return loss.nll_loss(logits, labels, self.weight, self.ignore_index, self.reduction)


class CrossEntropyLoss(_ClassWeighted):
    """Layer form of `ops.cross_entropy`."""

    @api
    def __init__(
        self,
        weight: Tensor | None = None,
        ignore_index: int = -100,
        reduction: str = "mean",
        label_smoothing: float = 0.0,
    ) -> None:
        super().__init__(weight, ignore_index, reduction)
        self.label_smoothing = checks.real("label_smoothing", label_smoothing, 0, 1)

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return loss.cross_entropy(logits, labels, self.weight, self.ignore_index, self.reduction, self.label_smoothing)


class SoftmaxCrossEntropyWithLogits(LossBase):
    """The cross entropy of each row, unreduced by default. `sparse` labels are class indices."""

    one_hot, on_value, off_value = (
        on_demand(primitives.OneHot),
        on_demand(Tensor, 1.0, float32),
        on_demand(Tensor, 0.0, float32),
    )
    sparse_softmax_cross_entropy = on_demand(primitives.SparseSoftmaxCrossEntropyWithLogits)

    @api
    def __init__(self, sparse: bool = False, reduction: str = "none") -> None:
        super().__init__(reduction)
        self.sparse = checks.flag("sparse", sparse)
        self.softmax_cross_entropy = primitives.SoftmaxCrossEntropyWithLogits()

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        if self.sparse and self.reduction == "mean":
            if "sparse_softmax_cross_entropy" in self.__dict__:
                return self.sparse_softmax_cross_entropy(logits, labels)
            return loss.sparse_softmax_cross_entropy(logits, labels)
        if self.sparse and self.__dict__.keys().isdisjoint(("one_hot", "on_value", "off_value")):
            labels = creation.one_hot(labels, shaping.shape(logits)[-1], 1, 0).astype(logits.dtype)
        elif self.sparse:
            labels = self.one_hot(labels, shaping.shape(logits)[-1], self.on_value, self.off_value).astype(logits.dtype)
        if is_plain(self.softmax_cross_entropy, primitives.SoftmaxCrossEntropyWithLogits):
            return self.get_loss(loss.softmax_cross_entropy(logits, labels))
        return self.get_loss(self.softmax_cross_entropy(logits, labels)[0])


class KLDivLoss(LossBase):
    """Layer form of `ops.kl_div`."""

    def __init__(self, reduction: str = "mean") -> None:
        super().__init__()
        self.reduction = reduction

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return loss.kl_div(logits, labels, self.reduction)


class BCELoss(LossBase):
    """Layer form of `ops.binary_cross_entropy`."""

    @old_form(changes.bce_loss_keeps_elements, reduction="none")
    def __init__(self, weight: Tensor | None = None, reduction: str = "mean") -> None:
        super().__init__(reduction)
        self.weight = weight

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return binary_loss.binary_cross_entropy(logits, labels, self.weight, self.reduction)


class BCEWithLogitsLoss(LossBase):
    """Layer form of `ops.binary_cross_entropy_with_logits`."""

    @api
    def __init__(self, reduction: str = "mean", weight: Tensor | None = None, pos_weight: Tensor | None = None) -> None:
        super().__init__(checks.instance("reduction", reduction, str).lower())
        for name, value in (("weight", weight), ("pos_weight", pos_weight)):
            if isinstance(value, Parameter):
                raise TypeError(f"'{name}' gets no gradient, so it must be a Tensor, but got a Parameter.")
        self.weight = weight
        self.pos_weight = pos_weight

    @renamed(logits="input", labels="target")
    def construct(self, input: Tensor, target: Tensor) -> Tensor:
        return binary_loss.binary_cross_entropy_with_logits(input, target, self.weight, self.pos_weight, self.reduction)
