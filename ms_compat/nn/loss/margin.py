"""Loss layers that ask for a margin between scores or distances."""

from __future__ import annotations

from collections.abc import Callable

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import api, op
from ms_compat._ops.loss import margin_loss, regression_loss
from ms_compat._ops.loss._losses import hinge
from ms_compat.common.tensor import Tensor
from ms_compat.nn.loss.base import LossBase
from ms_compat.ops import primitives

__all__ = [
    "CosineEmbeddingLoss",
    "HingeEmbeddingLoss",
    "MarginRankingLoss",
    "MultiLabelSoftMarginLoss",
    "MultiMarginLoss",
    "MultilabelMarginLoss",
    "SoftMarginLoss",
    "TripletMarginLoss",
    "TripletMarginWithDistanceLoss",
]


class MarginRankingLoss(LossBase):
    """Layer form of `ops.margin_ranking_loss`."""

    def __init__(self, margin: float = 0.0, reduction: str = "mean") -> None:
        super().__init__(reduction)
        self.margin = margin

    def construct(self, input1: Tensor, input2: Tensor, target: Tensor) -> Tensor:
        return margin_loss.margin_ranking_loss(input1, input2, target, self.margin, self.reduction)


class HingeEmbeddingLoss(LossBase):
    """Layer form of `ops.hinge_embedding_loss`."""

    @api
    def __init__(self, margin: float = 1.0, reduction: str = "mean") -> None:
        super().__init__(reduction)
        self.margin = checks.real("margin", margin)

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return margin_loss.hinge_embedding_loss(logits, labels, self.margin, self.reduction)


class CosineEmbeddingLoss(LossBase):
    """Layer form of `ops.cosine_embedding_loss`."""

    @api
    def __init__(self, margin: float = 0.0, reduction: str = "mean") -> None:
        super().__init__(reduction)
        self.margin = checks.real("margin", checks.instance("margin", margin, float), -1, 1)

    def construct(self, logits_x1: Tensor, logits_x2: Tensor, labels: Tensor) -> Tensor:
        return self.get_loss(margin_loss.cosine_embedding_loss(logits_x1, logits_x2, labels, self.margin, "none"))


class SoftMarginLoss(LossBase):
    """Layer form of `ops.soft_margin_loss`."""

    def construct(self, logits: Tensor, labels: Tensor) -> Tensor:
        return margin_loss.soft_margin_loss(logits, labels, self.reduction)


class MultiLabelSoftMarginLoss(LossBase):
    """Layer form of `ops.multilabel_soft_margin_loss`."""

    def __init__(self, weight: Tensor | None = None, reduction: str = "mean") -> None:
        super().__init__(reduction)
        self.weight = weight

    def construct(self, x: Tensor, target: Tensor) -> Tensor:
        return margin_loss.multilabel_soft_margin_loss(x, target, self.weight, self.reduction)


class MultiMarginLoss(LossBase):
    """Layer form of `ops.multi_margin_loss`. The layer's `weight` wins over that of a call."""

    def __init__(self, p: int = 1, margin: float = 1.0, reduction: str = "mean", weight: Tensor | None = None) -> None:
        super().__init__()
        self.multi_margin_loss = primitives.MultiMarginLoss(p, margin, reduction)
        self.weight = weight

    def construct(self, x: Tensor, target: Tensor, weight: Tensor | None = None) -> Tensor:
        return self.multi_margin_loss(x, target, weight if self.weight is None else self.weight)


class MultilabelMarginLoss(LossBase):
    """Layer form of `ops.multilabel_margin_loss`."""

    def construct(self, x: Tensor, target: Tensor) -> Tensor:
        return margin_loss.multilabel_margin_loss(x, target, self.reduction)


class TripletMarginLoss(LossBase):
    """Layer form of `ops.triplet_margin_loss`. The layer's `margin`, unless it is 1, wins over that of a call."""

    def __init__(
        self, p: int = 2, swap: bool = False, eps: float = 1e-6, reduction: str = "mean", margin: float | Tensor = 1.0
    ) -> None:
        super().__init__(reduction)
        self.p = p
        self.swap = swap
        self.eps = eps
        self.margin = margin

    def construct(self, x: Tensor, positive: Tensor, negative: Tensor, margin: float | Tensor = 1.0) -> Tensor:
        margin = self.margin if self.margin != 1 else margin
        return margin_loss.triplet_margin_loss(
            x, positive, negative, margin, self.p, self.eps, self.swap, self.reduction
        )


def _euclidean_distance(x: Tensor, y: Tensor) -> Tensor:
    error = regression_loss.difference(x, y)
    return wrap(torch.linalg.vector_norm(error, dim=checks.axis("the axis of the features", 1, error.ndim)))


class TripletMarginWithDistanceLoss(LossBase):
    """The triplet loss for any `distance_function`. The default is the Euclidean distance along axis 1."""

    @api
    def __init__(
        self,
        distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
        swap: bool = False,
        reduction: str = "mean",
        margin: float = 1.0,
    ) -> None:
        super().__init__(reduction)
        self.distance_function = _euclidean_distance if distance_function is None else distance_function
        self.swap = checks.flag("swap", swap)
        self.margin = checks.instance("margin", margin, float)

    @op
    def construct(self, x: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        near, far = unwrap(self.distance_function(x, positive)), unwrap(self.distance_function(x, negative))
        if self.swap:
            far = torch.minimum(far, unwrap(self.distance_function(positive, negative)))
        return self.get_loss(wrap(hinge(near - far + self.margin)))
