"""Schedulers whose rates rise again."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.common.parameter import Parameter
from ms_compat.experimental.optim._scheduler import LRScheduler, per_group, snapshot, store
from ms_compat.experimental.optim.optimizer import Optimizer


def _fall(share: float) -> float:
    """Half a cosine from 1 to 0."""
    return (1 + math.cos(math.pi * share)) / 2


class CosineAnnealingLR(LRScheduler):
    """A cosine that reaches `eta_min` after `T_max` epochs, and then goes on."""

    @api
    def __init__(self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1) -> None:
        self.eta_min, self.T_max = checks.real("eta_min", eta_min), checks.integer("T_max", T_max)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        epoch, low = float(self.last_epoch), self.eta_min
        if epoch == 0:
            return self.get_last_lr()
        now = _fall(epoch / self.T_max)
        if (epoch - 1) % (2 * self.T_max) == self.T_max:  # at the bottom there is no height to scale
            return [rate + (base - low) * now for rate, base in zip(self._last_lr, self.base_lrs, strict=True)]
        return [low + (rate - low) * (now / _fall((epoch - 1) / self.T_max)) for rate in self._last_lr]

    def _get_closed_form_lr(self) -> list[Any]:
        height = _fall(float(self.last_epoch) / self.T_max)
        return [self.eta_min + (base - self.eta_min) * height for base in self.base_lrs]


class CosineAnnealingWarmRestarts(LRScheduler):
    """Half a cosine over `T_0` epochs, and then again and again, each time `T_mult` times as long."""

    @api
    def __init__(
        self, optimizer: Optimizer, T_0: int, T_mult: int = 1, eta_min: float = 0, last_epoch: int = -1
    ) -> None:
        for name, value in {"T_0": T_0, "T_mult": T_mult}.items():
            if value < 1 or not isinstance(value, int):
                raise ValueError(f"'{name}' must be a positive int, but got {value}.")
        self.T_0, self.T_i = Parameter(snapshot(T_0), "T_0"), Parameter(snapshot(T_0), "T_i")
        self.T_cur = Parameter(snapshot(last_epoch), "T_cur")
        self.T_mult, self.eta_min = T_mult, checks.real("eta_min", eta_min)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        height = _fall(float(self.T_cur) / float(self.T_i))
        return [self.eta_min + (base - self.eta_min) * height for base in self.base_lrs]

    @api
    def step(self, epoch: Any = None) -> None:
        """Set the rates of the next epoch, or of `epoch`, which may have a fraction."""
        if epoch is None:
            epoch, place, period = float(self.last_epoch) + 1, float(self.T_cur) + 1, float(self.T_i)
        else:
            epoch = place = checks.real("epoch", float(epoch), 0, ends="[)")
            period = float(self.T_0)
        if self.T_mult == 1:
            place %= period
        while place >= period:
            place, period = place - period, period * self.T_mult
        for parameter, value in ((self.T_cur, place), (self.T_i, period), (self.last_epoch, math.floor(epoch))):
            store(parameter, value)
        self._set_rates(self.get_lr())


class CyclicLR(LRScheduler):
    """A line up from `base_lr` to `max_lr` and one back. `mode` or `scale_fn` shrinks the height as time goes on."""

    @api
    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: Any,
        max_lr: Any,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[Any], Any] | None = None,
        scale_mode: str = "cycle",
        last_epoch: int = -1,
    ) -> None:
        lows = per_group("base_lr", base_lr, optimizer)
        self.max_lrs = [snapshot(rate) for rate in per_group("max_lr", max_lr, optimizer)]
        self.total_step_size = float(step_size_up) + float(step_size_up if step_size_down is None else step_size_down)
        self.step_up_ratio = float(step_size_up) / self.total_step_size
        if scale_fn is None:
            checks.one_of("mode", mode, ("triangular", "triangular2", "exp_range"))
            scale_mode = "iterations" if mode == "exp_range" else "cycle"
        self.mode, self.gamma, self.scale_mode, self._scale_fn = mode, gamma, scale_mode, scale_fn
        if last_epoch == -1:
            for parameter, rate in zip(optimizer.lrs, lows, strict=True):
                store(parameter, rate)
        super().__init__(optimizer, last_epoch)
        self.base_lrs = [snapshot(rate) for rate in lows]

    def scale_fn(self, x: Any) -> Any:
        """The share of the full height that cycle `x` has, or step `x` unless `scale_mode` is "cycle"."""
        if self._scale_fn is not None:
            return self._scale_fn(x)
        return {"triangular": 1.0, "triangular2": 0.5 ** (x - 1), "exp_range": self.gamma**x}[self.mode]

    def get_lr(self) -> list[Any]:
        cycles, share = divmod(float(self.last_epoch) / self.total_step_size, 1)
        rise = share / self.step_up_ratio if share < self.step_up_ratio else (1 - share) / (1 - self.step_up_ratio)
        height = rise * self.scale_fn(snapshot(cycles + 1 if self.scale_mode == "cycle" else self.last_epoch))
        return [low + (high - low) * height for low, high in zip(self.base_lrs, self.max_lrs, strict=True)]
