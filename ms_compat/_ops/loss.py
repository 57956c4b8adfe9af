"""Loss functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, unwrap_optional, wrap
from ms_compat._core.errors import op
from ms_compat._core.promotion import promote
from ms_compat._core.torch_internals import may_be_taped

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["cross_entropy", "mse_loss"]


def check_reduction(reduction: str) -> str:
    return checks.one_of("reduction", reduction, ("mean", "sum", "none"))


def reduce(losses: torch.Tensor, reduction: str) -> torch.Tensor:
    """Add up half-precision losses in float32, where the total does not overflow."""
    if check_reduction(reduction) == "none":
        return losses
    kernel = torch.mean if reduction == "mean" else torch.sum
    return kernel(losses, dtype=torch.promote_types(losses.dtype, torch.float32)).to(losses.dtype)


@op
def mse_loss(input: TensorBase, target: TensorBase, reduction: str = "mean") -> Tensor:
    """The squared differences. The inputs broadcast."""
    losses = squared_error(input, target)._t
    return wrap(reduce(losses if losses.is_floating_point() else losses.float(), reduction))


def squared_error(input: TensorBase, target: TensorBase) -> Tensor:
    return wrap(torch.square(torch.sub(*promote(unwrap(input), unwrap(target)))))


@op
def cross_entropy(
    input: TensorBase,
    target: TensorBase,
    weight: TensorBase | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The cross entropy of scores along axis 1 with a target of class indices or of probabilities."""
    scores, labels, w = checks.floating("input", unwrap(input)), unwrap(target), unwrap_optional(weight)
    ignore_index = checks.integer("ignore_index", ignore_index)
    if labels.is_floating_point():
        scores, labels = promote(scores, checks.shape_is("target", labels, scores.shape))
        ignore_index = -100  # torch refuses any other value here, where it has no meaning
    else:
        labels = checks.indices("target", labels)
        if labels.ndim == scores.ndim:
            labels = labels.squeeze(min(1, scores.ndim - 1))
    return wrap(
        F.cross_entropy(
            scores,
            labels,
            None if w is None else w.to(scores.dtype),
            ignore_index=ignore_index,
            reduction=check_reduction(reduction),
            label_smoothing=checks.real("label_smoothing", label_smoothing, 0, 1),
        )
    )


@op
def softmax_cross_entropy(logits: TensorBase, labels: TensorBase) -> Tensor:
    """The cross entropy of each row of `logits` with that of `labels`.

    As in MindSpore, the gradient is `softmax(logits) - labels` even for a row of labels that does not sum to 1,
    and `labels` gets none.
    """
    scores = checks.rank("logits", checks.floating("logits", unwrap(logits)), 2)
    scores, target = promote(scores, checks.shape_is("labels", unwrap(labels).detach(), scores.shape))
    losses = -(target * torch.log_softmax(scores, 1)).sum(1)
    if may_be_taped(losses):
        normalizer = torch.logsumexp(scores, 1)
        losses = losses + (1 - target.sum(1)) * (normalizer - normalizer.detach())
    return wrap(losses)


@op
def sparse_softmax_cross_entropy(logits: TensorBase, labels: TensorBase) -> Tensor:
    """The mean cross entropy of the rows of `logits` with one class index each."""
    scores = checks.rank("logits", checks.floating("logits", unwrap(logits)), 2)
    classes = checks.shape_is("labels", checks.indices("labels", unwrap(labels)), scores.shape[:1])
    return wrap(F.cross_entropy(scores, classes, ignore_index=torch.iinfo(torch.int64).min))
