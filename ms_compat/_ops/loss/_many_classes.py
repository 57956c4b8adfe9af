"""Cross entropy over a vocabulary, whose scores are the largest tensor of a language model's step.

torch's backward pass holds three more tensors of their size. This one makes the gradient, and nothing else.
"""

from __future__ import annotations

from typing import Any

import torch
import torch.nn.functional as F
from torch.autograd import forward_ad

from ms_compat._core import torch_internals

FEWEST_SCORES = 1 << 20


def fits(scores: torch.Tensor, labels: torch.Tensor) -> bool:
    if not scores.requires_grad or scores.numel() < FEWEST_SCORES or torch_internals.is_traced():
        return False
    if type(scores) is not torch.Tensor or type(labels) is not torch.Tensor or scores.dtype is not torch.float32:
        return False
    return scores.ndim == 2 and labels.shape == scores.shape[:1] and forward_ad.unpack_dual(scores).tangent is None


class CrossEntropy(torch.autograd.Function):
    """`F.cross_entropy` of a matrix, without weights or smoothing."""

    @staticmethod
    def forward(ctx: Any, scores: torch.Tensor, classes: torch.Tensor, ignored: int, reduction: str) -> torch.Tensor:
        ctx.save_for_backward(scores, classes)
        ctx.ignored, ctx.reduction = ignored, reduction
        return F.cross_entropy(scores, classes, ignore_index=ignored, reduction=reduction)

    @staticmethod
    def backward(ctx: Any, cotangent: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        scores, classes = ctx.saved_tensors
        kept = classes != ctx.ignored
        shares = torch.where(kept, cotangent / kept.sum().clamp(min=1) if ctx.reduction == "mean" else cotangent, 0)
        shares, places, chances = shares[:, None], (classes * kept)[:, None], torch.softmax(scores, 1)
        if torch.is_grad_enabled() or torch_internals.is_traced():  # a further transform needs each value kept
            return (chances * shares).scatter_add(1, places, -shares), None, None, None
        return chances.mul_(shares).scatter_add_(1, places, -shares), None, None, None
