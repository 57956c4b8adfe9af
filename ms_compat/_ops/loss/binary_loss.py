"""The cross entropy of independent yes-or-no outcomes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import torch
import torch.nn.functional as F

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._ops.loss._losses import alike, check_reduction, constant, reduce, widen

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["binary_cross_entropy", "binary_cross_entropy_with_logits"]

_EPSILON = 1e-12


class _BinaryCrossEntropy(torch.autograd.Function):
    """A sure and wrong prediction costs 27.6, where torch charges 100. The slope has a guard of its own."""

    generate_vmap_rule = True

    @staticmethod
    def forward(p: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        return (y - 1) * (1 - p + _EPSILON).log() - y * (p + _EPSILON).log()

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[torch.Tensor, ...], output: torch.Tensor) -> None:
        ctx.save_for_backward(*inputs)

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor | None]:
        p, y = ctx.saved_tensors
        return grad * (p - y) / (p * (1 - p)).clamp(min=_EPSILON), -grad * p.logit() if ctx.needs_input_grad[
            1
        ] else None


@op
@declare.departure("`binary_cross_entropy` of a value outside [0, 1] is NaN. MindSpore's CPU kernel raises")
def binary_cross_entropy(
    logits: TensorBase, labels: TensorBase, weight: TensorBase | None = None, reduction: str = "mean"
) -> Tensor:
    """The cross entropy of probabilities, which the first argument holds despite its name."""
    p, y = alike("logits", logits, "labels", labels)
    checks.same_dtype("logits", p, "labels", y)
    losses = _BinaryCrossEntropy.apply(
        widen(p), widen(y if y.requires_grad and changes.bce_labels_get_gradients else y.detach())
    )
    if (w := constant(weight, losses.dtype)) is not None:
        losses = losses * w.expand_as(losses)
    return wrap(reduce(losses, reduction).to(p.dtype))


@renamed(logits="input", label="target")
@op
def binary_cross_entropy_with_logits(
    input: TensorBase,
    target: TensorBase,
    weight: TensorBase | None = None,
    pos_weight: TensorBase | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The cross entropy of `sigmoid(input)`. `pos_weight` scales only the term of the positive outcome."""
    x, y = alike("input", input, "target", target)
    dtype = y.dtype if y.dtype is not x.dtype and changes.bce_with_logits_follows_target else x.dtype
    x = widen(x)
    losses = F.binary_cross_entropy_with_logits(
        x,
        y.to(x.dtype),
        constant(weight, x.dtype),
        reduction=check_reduction(reduction),
        pos_weight=constant(pos_weight, x.dtype),
    )
    return wrap(losses.to(dtype))


@op
def sigmoid_cross_entropy_with_logits(logits: TensorBase, label: TensorBase) -> Tensor:
    """The cross entropy of each element of `sigmoid(logits)`. `label` gets no gradient."""
    x, y = alike("logits", logits, "label", label)
    checks.same_dtype("logits", x, "label", y)
    return wrap(F.binary_cross_entropy_with_logits(widen(x), widen(y.detach()), reduction="none").to(x.dtype))
