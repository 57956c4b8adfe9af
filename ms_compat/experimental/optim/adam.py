"""Adam and its relatives."""

from __future__ import annotations

import warnings
from typing import Any

import torch

from ms_compat._core import declare
from ms_compat._core.dtypes import int32
from ms_compat._core.errors import api
from ms_compat._ops.optim import _moments
from ms_compat._ops.optim._update_rules import Tensors
from ms_compat.common.tensor import Tensor
from ms_compat.experimental.optim._checks import above_zero, from_zero, two_betas
from ms_compat.experimental.optim.optimizer import Batch, Group, Optimizer
from ms_compat.nn.optim._batch import constant, scalar

Betas = tuple[float, float]


def adam_settings(lr: Any, betas: Betas, eps: float, weight_decay: float, amsgrad: bool, maximize: bool) -> Group:
    from_zero(lr=lr, eps=eps, weight_decay=weight_decay)
    two_betas(betas)
    return {
        "lr": lr,
        "betas": betas,
        "eps": eps,
        "weight_decay": weight_decay,
        "amsgrad": amsgrad,
        "maximize": maximize,
    }


def warn_of_amsgrad(group: Group) -> None:
    if group["amsgrad"]:
        warnings.warn("As in MindSpore, 'amsgrad' has no effect in this 'Adam'. It has in 'AdamW'.", stacklevel=1)


def betas_of(group: Group) -> Betas:
    beta1, beta2 = (float(constant(beta)) for beta in group["betas"])
    return beta1, beta2


def track(batch: Batch, group: Group, gradients: Tensors) -> tuple[Tensors, Tensors]:
    means, squares = batch.states[:2]
    _moments.track(means, squares, gradients, *betas_of(group))
    return means, squares


def adamw_step(batch: Batch, group: Group) -> None:
    states, settings = batch.states[: 3 if group["amsgrad"] else 2], (batch.lr, betas_of(group), group["eps"])
    _moments.adam(
        batch.weights, batch.gradients, states, *settings, decay=group["weight_decay"] or None, step=batch.step
    )


class _WithMaximum(Optimizer):
    _heeds_skip = True

    def _start(self) -> None:
        for name in ("exp_avg", "exp_avg_sq", "max_exp_avg_sq"):
            self._keep_state(name)
        self._count_steps("state_step", Tensor(0, int32))


@declare.no_effect("amsgrad", "As in MindSpore. It warns")
class Adam(_WithMaximum):
    """As in `nn.Adam`, and unlike in torch, `eps` is added to the uncorrected root."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-3,
        betas: Betas = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, adam_settings(lr, betas, eps, weight_decay, amsgrad, maximize))
        self._start()

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        warn_of_amsgrad(group)
        first, second = _moments.corrections(betas_of(group), batch.step)
        settings = batch.lr * second / first, betas_of(group), group["eps"]
        _moments.adam(batch.weights, batch.decayed(group), batch.states[:2], *settings)


class AdamW(_WithMaximum):
    """Adam with decoupled weight decay."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-3,
        betas: Betas = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, adam_settings(lr, betas, eps, weight_decay, amsgrad, maximize))
        self._start()

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        adamw_step(batch, group)


class _Relative(Optimizer):
    def __init__(self, params: Any, second_moment: str, **defaults: Any) -> None:
        above_zero(lr=defaults["lr"], eps=defaults["eps"])
        two_betas(defaults["betas"])
        super().__init__(params, defaults)
        self._count_steps("step_t", Tensor(0, int32))
        self._keep_state("exp_avg")
        self._keep_state(second_moment)


class Adamax(_Relative):
    """Adam with a decaying maximum of the gradient in place of its root mean square."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 2e-3,
        betas: Betas = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        *,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, "exp_inf", lr=lr, betas=betas, eps=eps, weight_decay=weight_decay, maximize=maximize)

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        gradients, (means, peaks), (beta1, beta2) = batch.decayed(group), batch.states, betas_of(group)
        torch._foreach_lerp_(means, gradients, 1 - beta1)
        torch._foreach_mul_(peaks, beta2)
        torch._foreach_maximum_(peaks, torch._foreach_add(torch._foreach_abs(gradients), group["eps"]))
        _moments.add_ratios(batch.weights, means, peaks, -batch.lr / (1 - beta1**batch.step))


class NAdam(_Relative):
    """Adam with Nesterov momentum, which grows over the steps."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 2e-3,
        betas: Betas = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        momentum_decay: float = 4e-3,
    ) -> None:
        from_zero(momentum_decay=momentum_decay)
        super().__init__(
            params, "exp_avg_sq", lr=lr, betas=betas, eps=eps, weight_decay=weight_decay, momentum_decay=momentum_decay
        )
        self._keep_state("mu_product", 1.0, is_scalar=True)

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        gradients, products, betas = batch.decayed(group), batch.states[2], betas_of(group)
        means, squares = track(batch, group, gradients)
        steps = batch.step, batch.step + 1
        now, later = (betas[0] * (1 - 0.96 ** (step * group["momentum_decay"]) / 2) for step in steps)
        _moments.multiply(products, now)
        product = scalar(products[0])  # a group's members have all taken the same steps
        directions = _moments.times(gradients, (1 - now) / (1 - product))
        _moments.add_scaled(directions, means, later / (1 - product * later))
        _, second = _moments.corrections(betas, batch.step)
        _moments.descend_corrected(batch.weights, directions, squares, batch.lr, group["eps"], second)


class RAdam(_Relative):
    """Momentum, until there have been enough steps to trust the mean square, and then a damped Adam."""

    @api
    def __init__(
        self, params: Any, lr: Any = 1e-3, betas: Betas = (0.9, 0.999), eps: float = 1e-8, weight_decay: float = 0.0
    ) -> None:
        super().__init__(params, "exp_avg_sq", lr=lr, betas=betas, eps=eps, weight_decay=weight_decay)

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        (first, second), (_, beta2) = _moments.corrections(betas_of(group), batch.step), betas_of(group)
        means, squares = track(batch, group, batch.decayed(group))
        limit = 2 / (1 - beta2) - 1
        length = limit - 2 * batch.step * beta2**batch.step / second**2
        is_trusted = length > 5  # a tensor on a GPU, which takes both steps, one of them at a rate of 0
        if is_trusted is not True:
            _moments.add_scaled(batch.weights, means, -batch.lr / first * (length <= 5))
        if is_trusted is not False and limit > 5:
            damping = abs((length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length)) ** 0.5
            rate = batch.lr * damping * second / first * is_trusted
            _moments.descend(batch.weights, means, squares, rate, group["eps"])
