"""Losses on distributions over classes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
import torch.nn.functional as F

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import promote
from ms_compat._core.torch_internals import may_be_taped
from ms_compat._ops.loss import _many_classes
from ms_compat._ops.loss._labels import Screened
from ms_compat._ops.loss._losses import alike, check_reduction, reduce, widen

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["cross_entropy", "kl_div", "nll_loss"]


@renamed(inputs="input", ingore_index="ignore_index")
@op
@declare.refused("A negative class other than `ignore_index`, which MindSpore counts from the end (IndexError)")
@declare.refused("Probabilities that only broadcast to the scores (ValueError)")
def cross_entropy(
    input: TensorBase,
    target: TensorBase,
    weight: TensorBase | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The cross entropy of scores along axis 1 with a target of class indices or of probabilities."""
    scores, labels = checks.floating("input", unwrap(input)), unwrap(target)
    if not labels.is_floating_point():
        is_plain = weight is None and type(label_smoothing) is float and not label_smoothing
        if is_plain and _many_classes.fits(scores, labels):
            return wrap(_over_many_classes(scores, labels, ignore_index, reduction))
        log_probs = torch.log_softmax(scores, _class_axis(scores))
        return wrap(_nll("cross_entropy", log_probs, labels, weight, ignore_index, reduction, label_smoothing))
    checks.integer("ignore_index", ignore_index)
    scores, w = _with_weight(scores, weight)
    scores, labels = promote(scores, checks.shape_is("target", labels, scores.shape))
    smoothing = checks.real("label_smoothing", label_smoothing, 0, 1)
    return wrap(F.cross_entropy(scores, labels, w, reduction=check_reduction(reduction), label_smoothing=smoothing))


@op
@declare.refused("A negative class other than `ignore_index`, which MindSpore counts from the end (IndexError)")
def nll_loss(
    inputs: TensorBase,
    target: TensorBase,
    weight: TensorBase | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """Minus the log-probability, along axis 1, of each class in `target`. The mean is weighted."""
    log_probs = checks.floating("inputs", unwrap(inputs))
    return wrap(_nll("nll_loss", log_probs, unwrap(target), weight, ignore_index, reduction, label_smoothing))


@op
def nll_loss_and_weight(
    logits: TensorBase, labels: TensorBase, weight: TensorBase, ignore_index: int, reduction: str
) -> tuple[Tensor, Tensor]:
    """`nll_loss` of a matrix, and the total weight of its labels. `weight` gets no gradient."""
    log_probs = checks.rank("logits", checks.floating("logits", unwrap(logits)), 1, 2)
    classes, w = checks.indices("labels", unwrap(labels)), unwrap(weight).detach().to(log_probs.dtype)
    losses = _nll("NLLLoss", log_probs, classes, wrap(w), ignore_index, reduction, 0)
    kept = classes != ignore_index
    return wrap(losses), wrap((w[classes.clamp(0, len(w) - 1)] * kept).sum())


def _class_axis(scores: torch.Tensor) -> int:
    return min(1, scores.ndim - 1)


def _with_weight(scores: torch.Tensor, weight: TensorBase | None) -> tuple[torch.Tensor, torch.Tensor | None]:
    if weight is None:
        return scores, None
    return promote(scores, checks.shape_is("weight", unwrap(weight), [scores.shape[_class_axis(scores)]]))


def _over_many_classes(scores: torch.Tensor, labels: torch.Tensor, ignore_index: int, reduction: str) -> torch.Tensor:
    classes, ignore_index = checks.indices("target", labels), checks.integer("ignore_index", ignore_index)
    screened = Screened("cross_entropy", classes, scores.shape[1], ignore_index)
    losses = _many_classes.CrossEntropy.apply(scores, screened.classes, ignore_index, check_reduction(reduction))
    return screened.marked(losses)


def _nll(
    api: str,
    log_probs: torch.Tensor,
    labels: torch.Tensor,
    weight: TensorBase | None,
    ignore_index: int,
    reduction: str,
    smoothing: float,
) -> torch.Tensor:
    axis, classes = _class_axis(log_probs), checks.indices("target", labels)
    if classes.ndim == log_probs.ndim:
        classes = classes.squeeze(axis)
    ignore_index = checks.integer("ignore_index", ignore_index)
    screened = Screened(api, classes, log_probs.shape[axis], ignore_index)
    return screened.marked(_nll_of_classes(log_probs, screened.classes, weight, ignore_index, reduction, smoothing))


def _nll_of_classes(
    log_probs: torch.Tensor,
    classes: torch.Tensor,
    weight: TensorBase | None,
    ignore_index: int,
    reduction: str,
    smoothing: float,
) -> torch.Tensor:
    log_probs, w = _with_weight(log_probs, weight)
    log_probs = log_probs.contiguous()  # torch's backward kernel refuses other layouts
    # torch's kernel has no gradient for the weights, and its float16 total overflows.
    is_plain = checks.real("label_smoothing", smoothing, 0, 1) == 0 and (w is None or not may_be_taped(w))
    if is_plain and log_probs.dtype is not torch.float16:
        return F.nll_loss(log_probs, classes, w, ignore_index=ignore_index, reduction=check_reduction(reduction))

    kept = classes != ignore_index
    losses = widen(F.nll_loss(log_probs, classes, ignore_index=ignore_index, reduction="none"))
    shares = kept if w is None else widen(w)[classes * kept] * kept
    losses = losses * shares
    if smoothing:
        by_class = log_probs.movedim(_class_axis(log_probs), -1)
        is_unweighted = changes.smoothing_ignores_weights.holds_here(w is not None or ignore_index >= 0)
        uniform = -(by_class if w is None or is_unweighted else by_class * w).mean(-1, dtype=losses.dtype)
        if is_unweighted and reduction == "mean":
            uniform = uniform * (shares.sum() / shares.numel())  # so that it ends as a plain mean
        losses = (1 - smoothing) * losses + smoothing * torch.where(kept, uniform, 0)
    return (losses.sum() / shares.sum() if reduction == "mean" else reduce(losses, reduction)).to(log_probs.dtype)


@op
def kl_div(logits: TensorBase, labels: TensorBase, reduction: str = "mean") -> Tensor:
    """`labels * (log(labels) - logits)` where `labels` is positive. `labels` gets no gradient."""
    log_probs, target = alike("logits", logits, "labels", labels)
    checks.same_dtype("logits", log_probs, "labels", target)
    target = target.detach()
    losses = torch.where(target > 0, target * (target.log() - log_probs), 0)
    return wrap(reduce_divergence(losses, reduction))


def reduce_divergence(losses: torch.Tensor, reduction: str) -> torch.Tensor:
    """As `reduce`, and "batchmean" divides the total by the length of the first axis."""
    if check_reduction(reduction, "batchmean") != "batchmean":
        return reduce(losses, reduction)
    return (widen(losses).sum() / (losses.shape[0] if losses.ndim else 1)).to(losses.dtype)


@op
def softmax_cross_entropy(logits: TensorBase, labels: TensorBase) -> Tensor:
    """The cross entropy of each row of `logits` with that of `labels`.

    As in MindSpore, the gradient is `softmax(logits) - labels` even for a row of labels that does not sum to 1,
    and `labels` gets none.
    """
    scores = checks.rank("logits", checks.floating("logits", unwrap(logits)), 2)
    scores, target = promote(scores, checks.shape_is("labels", unwrap(labels).detach(), scores.shape))
    losses = -(target * torch.log_softmax(scores, 1).masked_fill(target == 0, 0)).sum(1)  # a logit may be -inf
    if may_be_taped(losses):
        normalizer = torch.logsumexp(scores, 1)
        losses = losses + (1 - target.sum(1)) * (normalizer - normalizer.detach())
    return wrap(losses)


@op
def sparse_softmax_cross_entropy(logits: TensorBase, labels: TensorBase) -> Tensor:
    """The mean cross entropy of the rows of `logits` with one class index each."""
    scores = checks.rank("logits", checks.floating("logits", unwrap(logits)), 2)
    classes = checks.shape_is("labels", checks.indices("labels", unwrap(labels)), scores.shape[:1])
    screened = Screened("sparse_softmax_cross_entropy", classes, scores.shape[1], 0)
    return wrap(screened.marked(F.cross_entropy(scores, screened.classes, ignore_index=torch.iinfo(torch.int64).min)))
