"""Loss layers for sequences and large vocabularies."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import api, op
from ms_compat._ops._integers import on_any_device
from ms_compat._ops.loss import ctc
from ms_compat.common.tensor import Tensor
from ms_compat.nn.loss.base import LossBase
from ms_compat.ops import primitives

__all__ = ["CTCLoss", "SampledSoftmaxLoss"]


class CTCLoss(LossBase):
    """Layer form of `ops.ctc_loss`, which gives only the loss. `log_probs` may lack the batch axis."""

    def __init__(self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False) -> None:
        super().__init__()
        self.blank = blank
        self.reduction = reduction
        self.zero_infinity = zero_infinity

    @api
    def construct(
        self, log_probs: Tensor, targets: Tensor, input_lengths: ctc.Lengths, target_lengths: ctc.Lengths
    ) -> Tensor:
        settings = input_lengths, target_lengths, self.blank, self.reduction, self.zero_infinity
        if unwrap(log_probs).ndim != 2:
            return ctc.ctc_loss(log_probs, targets, *settings)[0]
        return ctc.ctc_loss(log_probs[:, None], wrap(torch.atleast_2d(unwrap(targets))), *settings)[0].reshape(())


@declare.no_effect("reduction", "As in MindSpore")
class SampledSoftmaxLoss(LossBase):
    """The cross entropy of each item over its true classes and a sample of the others.

    As in MindSpore, the losses stay unreduced whatever `reduction` says.
    """

    @api
    def __init__(
        self,
        num_sampled: int,
        num_classes: int,
        num_true: int = 1,
        sampled_values: Sequence[Tensor] | None = None,
        remove_accidental_hits: bool = True,
        seed: int = 0,
        reduction: str = "none",
    ) -> None:
        super().__init__(reduction)
        self.num_classes = checks.integer("num_classes", num_classes)
        self.num_sampled = checks.integer("num_sampled", checks.real("num_sampled", num_sampled, 1, num_classes))
        self.num_true = checks.integer("num_true", checks.real("num_true", num_true, 1, num_classes))
        if sampled_values is not None and len(checks.instance("sampled_values", sampled_values, list, tuple)) != 3:
            raise ValueError(f"'sampled_values' must hold 3 tensors, but got {len(sampled_values)}.")
        self.sampled_values = sampled_values
        self.remove_accidental_hits = remove_accidental_hits
        self.seed = checks.integer("seed", seed, at_least=0)
        self.sampler = primitives.UniformCandidateSampler(
            num_true, num_sampled, True, num_classes, seed, remove_accidental_hits
        )

    @op
    def construct(self, weights: Tensor, biases: Tensor, labels: Tensor, logits: Tensor) -> Tensor:
        """`logits` holds the features, which `weights` and `biases` turn into scores."""
        w, b, features = checks.rank("weights", unwrap(weights), 2), unwrap(biases), unwrap(logits)
        true = checks.indices("labels", unwrap(labels)).reshape(-1, self.num_true)
        candidates, true_count, sampled_count = map(unwrap, self.sampled_values or self.sampler(wrap(true)))
        sampled, flat = candidates.detach().long(), true.flatten()
        true_w, true_b = w.index_select(0, flat).unflatten(0, true.shape), b.index_select(0, flat).view(true.shape)
        of_true = (features.unsqueeze(1) * true_w).sum(2) + true_b - true_count.log()
        of_sampled = on_any_device(torch.matmul, features, w.index_select(0, sampled).T)
        of_sampled = of_sampled + b.index_select(0, sampled) - sampled_count.log()
        chances = torch.cat([of_true, of_sampled], 1).softmax(1)[:, : self.num_true]
        return wrap(-(chances + 1e-20).log().mean(1))
