"""Schedulers, which set an optimizer's rates whenever their `step` is called."""

from __future__ import annotations

import bisect
import collections
import math
from collections.abc import Sequence
from typing import Any

from ms_compat._core import checks
from ms_compat._core.dtypes import int32
from ms_compat._core.errors import api
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.experimental.optim._cycles import CosineAnnealingLR, CosineAnnealingWarmRestarts, CyclicLR
from ms_compat.experimental.optim._scheduler import LRScheduler, RateSetter, Scaling, per_group, snapshot, store
from ms_compat.experimental.optim.optimizer import Optimizer
from ms_compat.nn._settings import non_negative, within

__all__ = [
    "ConstantLR",
    "CosineAnnealingLR",
    "CosineAnnealingWarmRestarts",
    "CyclicLR",
    "ExponentialLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiStepLR",
    "MultiplicativeLR",
    "PolynomialLR",
    "ReduceLROnPlateau",
    "SequentialLR",
    "StepLR",
]


class StepLR(Scaling):
    """Multiplies by `gamma` every `step_size` epochs."""

    @api
    def __init__(self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1) -> None:
        self.step_size, self.gamma = checks.integer("step_size", step_size), within("gamma", gamma)
        super().__init__(optimizer, last_epoch)

    def _change(self, epoch: float) -> float:
        return self.gamma if epoch and epoch % self.step_size == 0 else 1.0

    def _total(self, epoch: float) -> float:
        return math.pow(self.gamma, epoch // self.step_size)


class MultiStepLR(Scaling):
    """Multiplies by `gamma` at each milestone."""

    @api
    def __init__(self, optimizer: Optimizer, milestones: list[int], gamma: float = 0.1, last_epoch: int = -1) -> None:
        epochs = checks.integers("milestones", checks.instance("milestones", milestones, list))
        self.milestones, self.gamma = collections.Counter(epochs), checks.real("gamma", gamma)
        super().__init__(optimizer, last_epoch)

    def _change(self, epoch: float) -> float:
        return self.gamma ** self.milestones[int(epoch)]

    def _total(self, epoch: float) -> float:
        return math.pow(self.gamma, sum(milestone <= epoch for milestone in self.milestones.elements()))


class ExponentialLR(Scaling):
    """Multiplies by `gamma` every epoch."""

    @api
    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = within("gamma", gamma)
        super().__init__(optimizer, last_epoch)

    def _change(self, epoch: float) -> float:
        return self.gamma if epoch else 1.0

    def _total(self, epoch: float) -> float:
        return math.pow(self.gamma, epoch)


class _Ramp(Scaling):
    """A scheduler that changes nothing after `total_iters` epochs."""

    total_iters: int

    def _change(self, epoch: float) -> float:
        return 1.0 if epoch > self.total_iters else self._total(epoch) / (self._total(epoch - 1) if epoch else 1)


class LinearLR(_Ramp):
    """A factor that goes in a line from `start_factor` to `end_factor`."""

    @api
    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1.0 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        self.start_factor = checks.real("start_factor", start_factor, 0, 1, "(]")
        self.end_factor = checks.real("end_factor", end_factor, 0, 1)
        self.total_iters = checks.integer("total_iters", total_iters)
        super().__init__(optimizer, last_epoch)

    def _total(self, epoch: float) -> float:
        return self.start_factor + (self.end_factor - self.start_factor) * _share(epoch, self.total_iters)


class PolynomialLR(_Ramp):
    """A power of the share of `total_iters` that is left."""

    @api
    def __init__(self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1) -> None:
        self.power, self.total_iters = non_negative("power", power), checks.integer("total_iters", total_iters)
        super().__init__(optimizer, last_epoch)

    def _total(self, epoch: float) -> float:
        return math.pow(1 - _share(epoch, self.total_iters), self.power)


class ConstantLR(Scaling):
    """A `factor` for the first `total_iters` epochs."""

    @api
    def __init__(
        self, optimizer: Optimizer, factor: float = 1.0 / 3, total_iters: int = 5, last_epoch: int = -1
    ) -> None:
        self.factor, self.total_iters = checks.real("factor", factor, 0, 1), checks.integer("total_iters", total_iters)
        super().__init__(optimizer, last_epoch)

    def _change(self, epoch: float) -> float:
        return self.factor if epoch == 0 else 1 / self.factor if epoch == self.total_iters else 1.0

    def _total(self, epoch: float) -> float:
        return self.factor if epoch < self.total_iters else 1.0


class _WithFunctions(LRScheduler):
    @api
    def __init__(self, optimizer: Optimizer, lr_lambda: Any, last_epoch: int = -1) -> None:
        self.lr_lambdas = per_group("lr_lambda", lr_lambda, optimizer)
        super().__init__(optimizer, last_epoch)

    def _times_functions(self, rates: Sequence[Any]) -> list[Any]:
        return [rate * function(self.last_epoch) for rate, function in zip(rates, self.lr_lambdas, strict=True)]


class LambdaLR(_WithFunctions):
    """The first rate times `lr_lambda(epoch)`. The epoch is a float32 tensor."""

    def get_lr(self) -> list[Any]:
        return self._times_functions(self.base_lrs)


class MultiplicativeLR(_WithFunctions):
    """The last rate times `lr_lambda(epoch)`. The epoch is a float32 tensor."""

    def get_lr(self) -> list[Any]:
        return self._times_functions(self._last_lr) if self.last_epoch > 0 else self.get_last_lr()


class SequentialLR(RateSetter):
    """One scheduler after another. Each starts at its own epoch 0 when its milestone comes."""

    @api
    def __init__(
        self, optimizer: Optimizer, schedulers: Sequence[Any], milestones: Sequence[int], last_epoch: int = -1
    ) -> None:
        if strangers := [i for i, scheduler in enumerate(schedulers) if scheduler.optimizer is not optimizer]:
            raise ValueError(f"'schedulers' must all belong to 'optimizer', but number {strangers[0]} does not.")
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(f"'milestones' must hold {len(schedulers) - 1} epochs, but got {len(milestones)}.")
        super().__init__(optimizer, snapshot(last_epoch + 1))
        self._schedulers, self.milestones = schedulers, milestones
        # Each scheduler took a step when it was made, and only the first should have.
        self._set_rates([group["initial_lr"] for group in optimizer.param_groups])
        for scheduler in schedulers:
            store(scheduler.last_epoch, scheduler.last_epoch - 1)
        schedulers[0].step()

    def step(self) -> None:
        """Set the rates of the next epoch."""
        store(self.last_epoch, epoch := int(self.last_epoch) + 1)
        scheduler = self._schedulers[bisect.bisect_right(self.milestones, epoch)]
        if epoch in self.milestones:
            scheduler.step(0)
        else:
            scheduler.step()


class ReduceLROnPlateau(RateSetter):
    """Multiplies by `factor` when a metric has not improved for more than `patience` epochs."""

    @api
    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: Any = 0,
        eps: float = 1e-8,
    ) -> None:
        self.factor = checks.real("factor", factor, high=1, ends="()")
        super().__init__(optimizer, Tensor(0, int32))
        self.min_lrs = [snapshot(rate) for rate in per_group("min_lr", min_lr, optimizer)]
        self.mode = checks.one_of("mode", mode, ("min", "max"))
        self.threshold_mode = checks.one_of("threshold_mode", threshold_mode, ("rel", "abs"))
        self.patience, self.threshold, self.cooldown, self.eps = patience, threshold, cooldown, eps
        self.mode_worse = math.inf if mode == "min" else -math.inf
        self.best = Parameter(snapshot(self.mode_worse), "best")
        self.cooldown_counter, self.wait = Parameter(snapshot(0), "cooldown_counter"), Parameter(snapshot(0), "wait")

    def in_cooldown(self) -> Any:
        """Whether the last reduction is too recent for bad epochs to count."""
        return self.cooldown_counter > 0

    def step(self, metrics: Any) -> bool:
        """Take note of this epoch's metric."""
        store(self.last_epoch, self.last_epoch + 1)
        improved, resting = self._is_improvement(snapshot(metrics)), bool(self.in_cooldown())
        if improved:
            store(self.best, metrics)
        store(self.cooldown_counter, self.cooldown_counter - int(resting))
        store(self.wait, 0 if improved or resting else self.wait + 1)
        if self.wait > self.patience:
            for rate, least in zip(self._last_lr, self.min_lrs, strict=True):
                if rate > (lower := max(rate * self.factor, least)) + self.eps:
                    store(rate, lower)
            store(self.cooldown_counter, self.cooldown)
            store(self.wait, 0)
        return True

    def _is_improvement(self, metric: Tensor) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        bar = self.best * (1 + margin) if self.threshold_mode == "rel" else self.best + margin
        return bool(metric < bar if self.mode == "min" else metric > bar)


def _share(epoch: float, total: int) -> float:
    return min(epoch / total, 1) if total else 0.0
