"""`mint.optim`: torch's Adam, AdamW and SGD, on the base of `experimental.optim`."""

from __future__ import annotations

import warnings
from typing import Any

import torch

from ms_compat._core import checks, declare, late
from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import int32
from ms_compat._core.errors import api
from ms_compat._ops.optim import _moments
from ms_compat._ops.optim._skipping import undone_if_skipped
from ms_compat._ops.optim._update_rules import Scalar
from ms_compat.common.parameter import ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.experimental.optim import adam as _adam
from ms_compat.experimental.optim.optimizer import Batch, Group, Optimizer
from ms_compat.experimental.optim.sgd import sgd_settings
from ms_compat.nn._settings import pair
from ms_compat.nn.optim._batch import scalar

__all__ = ["SGD", "Adam", "AdamW", "FusedAdamW"]


class _AdamBase(Optimizer):
    _heeds_skip = True

    def __init__(self, params: Any, settings: Group, first_step: float) -> None:
        for name in ("lr", "eps", "weight_decay"):
            checks.instance(name, settings[name], float)
        for name in ("amsgrad", "maximize"):
            checks.flag(name, settings[name])
        for index, beta in enumerate(pair("betas", settings["betas"], tuple, list)):
            checks.instance(f"betas[{index}]", beta, float)
        super().__init__(params, settings)
        self._keep_state("exp_avg")
        self._keep_state("exp_avg_sq")
        self._count_steps("state_step", Tensor([first_step]))


@declare.no_effect("amsgrad", "As in MindSpore. It warns")
class Adam(_AdamBase):
    """Adam, with `eps` added to the corrected root."""

    @api
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        betas: _adam.Betas = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, _adam.adam_settings(lr, betas, eps, weight_decay, amsgrad, maximize), 0.0)

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        _adam.warn_of_amsgrad(group)
        settings = batch.lr, _adam.betas_of(group), group["eps"]
        _moments.adam(batch.weights, batch.decayed(group), batch.states, *settings, step=batch.step)


class AdamW(_AdamBase):
    """Adam with decoupled weight decay. A group with `amsgrad` holds its maxima itself, in "max_exp_avg_sq"."""

    @api
    def __init__(
        self,
        params: Any,
        lr: float = 1e-3,
        betas: _adam.Betas = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, _adam.adam_settings(lr, betas, eps, weight_decay, amsgrad, maximize), -1.0)

    def add_param_group(self, param_group: Group) -> None:
        super().add_param_group(param_group)
        if param_group["amsgrad"]:
            param_group["max_exp_avg_sq"] = ParameterTuple(param_group["params"]).clone("max_exp_avg_sq", "zeros")

    def _state_tuples(self, group_number: int) -> list[Any]:
        group, states = self.param_groups[group_number], super()._state_tuples(group_number)
        if group["amsgrad"]:
            states.append(dict(enumerate(group["max_exp_avg_sq"], self.group_start_id[group_number])))
        return states

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        _adam.adamw_step(batch, group)


class FusedAdamW(AdamW):
    """`AdamW`, whose checkpoints hold the maxima too. All groups have the same `amsgrad`."""

    @api
    def add_param_group(self, param_group: Group) -> None:
        amsgrad = checks.instance("param_group", param_group, dict).get("amsgrad", self.defaults["amsgrad"])
        if self.param_groups and amsgrad != self.param_groups[0]["amsgrad"]:
            raise ValueError(f"'amsgrad' must be the same in all groups, but got {not amsgrad} and {amsgrad}.")
        super().add_param_group(param_group)
        if amsgrad:
            self.max_exp_avg_sq = ParameterTuple(p for group in self.param_groups for p in group["max_exp_avg_sq"])


class SGD(Optimizer):
    """Gradient descent, with optional momentum. As in MindSpore, a step reads each group's "lr_float"."""

    _heeds_skip = True

    @api
    def __init__(
        self,
        params: Any,
        lr: Any,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, sgd_settings(lr, momentum, dampening, weight_decay, nesterov, maximize))
        self._keep_state("momentum_buf")
        self._count_steps("step_t", Tensor(0, int32))

    def add_param_group(self, param_group: Group) -> None:
        rate = checks.instance("param_group", param_group, dict).get("lr", self.defaults["lr"])
        super().add_param_group(param_group)
        param_group.setdefault("lr_float", rate)

    def _rate_of(self, group: Group) -> Scalar:
        rate, scheduled = scalar(group["lr_float"]), group["lr"]
        scheduled = scheduled._t if isinstance(scheduled, TensorBase) else torch.tensor(scheduled, device="cpu")
        late.check(_warn_of_other_rate, (scheduled - rate).abs() > 1e-6 * rate)
        return rate

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        gradients, (moments,), keep = batch.decayed(group), batch.states, group["momentum"]
        if not keep:
            _moments.descent(batch.weights, gradients, batch.lr)
        elif not group["dampening"]:
            _moments.momentum(batch.weights, gradients, moments, batch.lr, keep, group["nesterov"])
        else:
            with undone_if_skipped(batch.weights, moments):
                _moments.multiply(moments, keep)
                _moments.add_scaled(moments, gradients, 1 - group["dampening"] * (batch.step != 1))
                _moments.follow(batch.weights, gradients, moments, batch.lr, keep, group["nesterov"])


def _warn_of_other_rate(differs: torch.Tensor) -> None:
    if differs:
        warnings.warn("As in MindSpore, this 'SGD' follows 'lr_float', and no change to 'lr'.", stacklevel=1)
