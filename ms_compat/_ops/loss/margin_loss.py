"""Losses that ask for a margin between scores or distances."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import changes, checks
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._core.promotion import operand, promote
from ms_compat._ops.loss._labels import Screened
from ms_compat._ops.loss._losses import alike, check_reduction, constant, hinge, inexact, reduce, widen

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "cosine_embedding_loss",
    "hinge_embedding_loss",
    "margin_ranking_loss",
    "multi_margin_loss",
    "multilabel_margin_loss",
    "multilabel_soft_margin_loss",
    "soft_margin_loss",
    "triplet_margin_loss",
]


@op
def margin_ranking_loss(
    input1: TensorBase, input2: TensorBase, target: TensorBase, margin: float = 0.0, reduction: str = "mean"
) -> Tensor:
    """`max(0, margin - target * (input1 - input2))`."""
    first, second, sign = unwrap(input1), unwrap(input2), unwrap(target)
    checks.same_dtype("input1", first, "input2", second)
    checks.same_dtype("input1", first, "target", sign)
    shortfall = checks.instance("margin", margin, float) - sign * (first - second)
    return wrap(
        reduce(
            shortfall.clamp(min=0) if changes.ranking_loss_has_full_slope_at_the_margin.holds else hinge(shortfall),
            reduction,
        )
    )


@op
def hinge_embedding_loss(
    inputs: TensorBase, targets: TensorBase, margin: float = 1.0, reduction: str = "mean"
) -> Tensor:
    """`inputs` where the target is positive, and `max(0, margin - inputs)` where it is negative."""
    x, sign = checks.floating("inputs", unwrap(inputs)), checks.floating("targets", unwrap(targets))
    return wrap(reduce((sign > 0) * x + (sign < 0) * hinge(checks.real("margin", margin) - x), reduction))


@op
def cosine_embedding_loss(
    input1: TensorBase, input2: TensorBase, target: TensorBase, margin: float = 0.0, reduction: str = "mean"
) -> Tensor:
    """`1 - cos` along axis 1 where the target is 1, and `max(0, cos - margin)` where it is -1."""
    first, second, sign = unwrap(input1), unwrap(input2), unwrap(target)
    checks.same_dtype("input1", first, "input2", second)
    checks.axis("the axis of the features", 1, first.ndim)
    a, b = widen(first), widen(second)
    cosine = (a * b).sum(1) / (torch.linalg.vector_norm(a, dim=1) * torch.linalg.vector_norm(b, dim=1))
    sign = sign.expand_as(cosine)
    apart = torch.where(sign == -1, hinge(cosine - checks.real("margin", margin, -1, 1)), 0)
    return wrap(reduce(torch.where(sign == 1, 1 - cosine, apart), reduction).to(inexact(first).dtype))


@op
def soft_margin_loss(input: TensorBase, target: TensorBase, reduction: str = "mean") -> Tensor:
    """`log(1 + exp(-target * input))`, without its overflow."""
    x, sign = promote(*alike("input", input, "target", target))
    return wrap(reduce(-F.logsigmoid(sign * x), reduction))


@op
def multilabel_soft_margin_loss(
    input: TensorBase, target: TensorBase, weight: TensorBase | None = None, reduction: str = "mean"
) -> Tensor:
    """The binary cross entropy of logits, averaged over the classes on the last axis."""
    x, y = promote(inexact(unwrap(input)), unwrap(target))
    losses = -(y * F.logsigmoid(x) + (1 - y) * F.logsigmoid(-x))
    if weight is not None:
        losses = losses * unwrap(weight)
    return wrap(reduce(losses.sum(x.ndim - 1) / x.shape[-1], reduction))


@op
def multi_margin_loss(
    input: TensorBase,
    target: TensorBase,
    p: int = 1,
    margin: float = 1,
    weight: TensorBase | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The mean over the wrong classes of `max(0, margin - right score + wrong score) ** p`."""
    scores = checks.rank("input", checks.floating("input", unwrap(input)), 2)
    classes = checks.shape_is("target", checks.indices("target", unwrap(target)), scores.shape[:1])
    screened = Screened("multi_margin_loss", classes, scores.shape[1], 0, error_type=ValueError)
    classes = screened.classes.unsqueeze(1)
    # torch's own kernel has no second derivative.
    shortfall = F.relu(checks.real("margin", margin) - scores.gather(1, classes) + scores).scatter(1, classes, 0)
    losses = shortfall.pow(checks.one_of("p", checks.integer("p", p), (1, 2))).mean(1)
    if (w := constant(weight, scores.dtype)) is not None:
        losses = losses * checks.shape_is("weight", w, scores.shape[1:])[classes[:, 0]]
    return wrap(screened.marked(reduce(losses, reduction)))


@op
def multilabel_margin_loss(input: TensorBase, target: TensorBase, reduction: str = "mean") -> Tensor:
    """The hinge loss between each right class and each wrong one. A row of `target` lists classes up to a -1."""
    scores = checks.rank("input", checks.floating("input", unwrap(input)), 1, 2)
    classes = checks.shape_is("target", checks.indices("target", unwrap(target)), scores.shape)
    screened = Screened("multilabel_margin_loss", classes, scores.shape[-1], -1, low=-1, error_type=ValueError)
    losses = F.multilabel_margin_loss(widen(scores), screened.classes, reduction=check_reduction(reduction))
    return wrap(screened.marked(losses).to(scores.dtype))


def listed_classes(target: TensorBase) -> Tensor:
    """Ones at the classes that the `target` of `multilabel_margin_loss` lists."""
    classes = checks.indices("target", unwrap(target))
    listed = (classes >= 0).int().cummin(-1).values
    classes = classes.clamp(max=classes.shape[-1] - 1)  # the loss refuses such a label
    return wrap(torch.zeros_like(listed).scatter_reduce(-1, classes * listed, listed, "amax"))


@op
def triplet_margin_loss(
    anchor: TensorBase,
    positive: TensorBase,
    negative: TensorBase,
    margin: float | TensorBase = 1.0,
    p: int = 2,
    eps: float = 1e-6,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """`max(0, d(anchor, positive) - d(anchor, negative) + margin)`, for the `p`-norm along axis 1."""
    points = torch.broadcast_tensors(unwrap(anchor), unwrap(positive), unwrap(negative))
    checks.same_dtype("anchor", points[0], "positive", points[1])
    checks.same_dtype("anchor", points[0], "negative", points[2])
    checks.axis("the axis of the features", 1, points[0].ndim)
    origin, near, far = map(widen, points)

    def distance(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        return torch.linalg.vector_norm(a - b + checks.real("eps", eps), checks.integer("p", p), dim=1)

    apart = distance(origin, far)
    if checks.flag("swap", swap):
        apart = torch.minimum(apart, distance(near, far))
    losses = reduce((distance(origin, near) - apart + operand(margin)).clamp(min=0), reduction)
    return wrap(losses.to(points[0].dtype if points[0].dtype in (torch.float16, torch.bfloat16) else torch.float32))
