"""Primitives that fold a batch normalization into the convolution before it, so that the product can be quantized.

The weight is scaled by the running statistics, and the output is then corrected to those of the batch, until the step
`freeze_bn`. Those whose names end in D are Ascend's forms, which never freeze.
"""

from __future__ import annotations

import torch

from ms_compat._core import aliasing, checks
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._ops.nn.quantization import along
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive


class _Statistics(Primitive):
    @api
    def __init__(
        self, momentum: float = 0.9, epsilon: float = 1e-5, is_training: bool = True, freeze_bn: int = 0
    ) -> None:
        super().__init__()
        self.momentum = checks.real("momentum", momentum, 0, 1)
        self.epsilon = checks.real("epsilon", epsilon, 0, ends="()")
        self.is_training = checks.flag("is_training", is_training)
        self.freeze_bn = checks.integer("freeze_bn", freeze_bn)

    def _statistics(self, x: Tensor, mean: Tensor, variance: Tensor, *sums: Tensor) -> list[torch.Tensor]:
        """The mean and the deviation of the batch, the running ones, and the next running mean and variance."""
        t, old_mean, old_variance = (
            checks.rank("x", unwrap(x), 2, 3, 4),
            unwrap(mean).detach(),
            unwrap(variance).detach(),
        )
        along("mean", old_mean, t, 1), along("variance", old_variance, t, 1)
        spread, centre = torch.var_mean(t, (0, *range(2, t.ndim)), correction=0)
        count = t.numel() // t.shape[1]
        if sums:
            first, second = (unwrap(total).detach() / count for total in sums)
            along("x_sum", first, t, 1), along("x_square_sum", second, t, 1)
            centre, spread = centre - centre.detach() + first, spread - spread.detach() + second - first.square()
        return [
            *(centre, (spread + self.epsilon).sqrt(), old_mean.clone(), (old_variance + self.epsilon).sqrt()),
            centre.detach().lerp(old_mean, self.momentum),
            (spread.detach() * (count / max(count - 1, 1))).lerp(old_variance, self.momentum),
        ]


class BatchNormFold(_Statistics):
    """The mean and the deviation of the batch, or once frozen 0 and 1; then the running ones, which it updates."""

    @op
    def __call__(self, x: Tensor, mean: Tensor, variance: Tensor, global_step: Tensor) -> tuple[Tensor, ...]:
        centre, deviation, *running, new_mean, new_variance = self._statistics(x, mean, variance)
        is_live = (unwrap(global_step) < self.freeze_bn) & self.is_training
        if self.is_training:
            for target, new in ((mean, new_mean), (variance, new_variance)):
                aliasing.assign(target, torch.where(is_live, new, unwrap(target).detach()))
        return wrap_all((torch.where(is_live, centre, 0), torch.where(is_live, deviation, 1), *running))


class BatchNormFoldD(_Statistics):
    """`x`, the results of `BatchNormFold`, and the next running mean and variance.

    The batch's statistics have their values from the two sums, and their gradient goes to `x`.
    """

    @op
    def __call__(
        self, x: Tensor, x_sum: Tensor, x_square_sum: Tensor, mean: Tensor, variance: Tensor
    ) -> tuple[Tensor, ...]:
        return wrap_all((unwrap(x).clone(), *self._statistics(x, mean, variance, x_sum, x_square_sum)))


class CorrectionMul(Primitive):
    """Scales each channel by `batch_std / running_std`. Layers pass their `gamma` as the first."""

    @api
    def __init__(self, channel_axis: int = 0) -> None:
        super().__init__()
        self.channel_axis = checks.integer("channel_axis", channel_axis)

    @op
    def __call__(self, x: Tensor, batch_std: Tensor, running_std: Tensor) -> Tensor:
        t = unwrap(x)
        return wrap(t * along("batch_std", unwrap(batch_std) / unwrap(running_std).detach(), t, self.channel_axis))


def _corrected(
    x: Tensor, beta: Tensor, gamma: Tensor, std: torch.Tensor, mean: torch.Tensor, running_std: Tensor
) -> Tensor:
    t, scale, shift = unwrap(x), unwrap(running_std).detach() / std, unwrap(beta) - unwrap(gamma) * mean / std
    return wrap(t * along("batch_std", scale, t, 1) + along("beta", shift, t, 1))


class _Correction(Primitive):
    @api
    def __init__(self, freeze_bn: int = 0) -> None:
        super().__init__()
        self.freeze_bn = checks.integer("freeze_bn", freeze_bn)


class BatchNormFold2(_Correction):
    """Completes the normalization of `x`, which came from a weight that `CorrectionMul` scaled."""

    @op
    def __call__(
        self,
        x: Tensor,
        beta: Tensor,
        gamma: Tensor,
        batch_std: Tensor,
        batch_mean: Tensor,
        running_std: Tensor,
        running_mean: Tensor,
        global_step: Tensor,
    ) -> Tensor:
        is_live = unwrap(global_step) < self.freeze_bn
        std = torch.where(is_live, unwrap(batch_std), unwrap(running_std).detach())
        mean = torch.where(is_live, unwrap(batch_mean), unwrap(running_mean).detach())
        return _corrected(x, beta, gamma, std, mean, running_std)


class BatchNormFold2D(_Correction):
    """`BatchNormFold2` by the statistics of the batch."""

    @op
    def __call__(
        self, x: Tensor, beta: Tensor, gamma: Tensor, batch_std: Tensor, batch_mean: Tensor, running_std: Tensor
    ) -> Tensor:
        return _corrected(x, beta, gamma, unwrap(batch_std), unwrap(batch_mean), running_std)
