"""Optimizers that scale each step by the size of past gradients."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core.dtypes import int32
from ms_compat._core.errors import api
from ms_compat._ops.optim import _moments
from ms_compat._ops.optim import _update_rules as rules
from ms_compat.common.tensor import Tensor
from ms_compat.experimental.optim._checks import above_zero, from_zero
from ms_compat.experimental.optim.optimizer import Batch, Group, Optimizer
from ms_compat.nn._settings import within


class Adagrad(Optimizer):
    """Divides by the root of the sum of all squared gradients."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        lr_decay: float = 0.0,
        weight_decay: float = 0.0,
        initial_accumulator_value: float = 0.0,
        eps: float = 1e-10,
        *,
        maximize: bool = False,
    ) -> None:
        above_zero(lr=lr, eps=eps)
        own = {"lr_decay": lr_decay, "initial_accumulator_value": initial_accumulator_value}
        from_zero(**own)
        super().__init__(params, dict(lr=lr, eps=eps, weight_decay=weight_decay, maximize=maximize, **own))
        self._keep_state("accum", initial_accumulator_value)
        self._count_steps("step_t", Tensor(0, int32))

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        gradients, (sums,) = batch.decayed(group), batch.states
        torch._foreach_addcmul_(sums, gradients, gradients)
        lr = batch.lr / (1 + (batch.step - 1) * group["lr_decay"])
        _moments.descend(batch.weights, gradients, sums, lr, group["eps"])


class Adadelta(Optimizer):
    """Scales the gradient by the ratio of past steps to past gradients."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0.0,
        *,
        maximize: bool = False,
    ) -> None:
        above_zero(lr=lr, eps=eps)
        within("rho", rho, 0, 1, "[]")
        super().__init__(params, {"lr": lr, "rho": rho, "eps": eps, "weight_decay": weight_decay, "maximize": maximize})
        self._keep_state("accum")
        self._keep_state("accum_update")

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        batch.follow(rules.adadelta, group, group["rho"], group["eps"])


class RMSprop(Optimizer):
    """torch's RMSprop, which differs from `nn.RMSProp`."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        momentum: float = 0.0,
        centered: bool = False,
        maximize: bool = False,
    ) -> None:
        above_zero(lr=lr, eps=eps)
        from_zero(alpha=alpha, momentum=momentum)
        own = {"momentum": momentum, "alpha": alpha, "centered": centered}
        super().__init__(params, dict(lr=lr, eps=eps, weight_decay=weight_decay, maximize=maximize, **own))
        for name in ("mean_grad", "mean_square", "moment"):
            self._keep_state(name)

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        gradients, (means, squares, moments) = batch.decayed(group), batch.states
        _moments.track_squares(squares, gradients, group["alpha"])
        if group["centered"]:
            torch._foreach_lerp_(means, gradients, 1 - group["alpha"])
            squares = list(torch._foreach_addcmul(squares, means, means, value=-1))
        if group["momentum"] > 0:
            torch._foreach_mul_(moments, group["momentum"])
            torch._foreach_addcdiv_(moments, gradients, _moments.roots(squares, group["eps"]))
            _moments.add_scaled(batch.weights, moments, -batch.lr)
        else:
            _moments.descend(batch.weights, gradients, squares, batch.lr, group["eps"])
