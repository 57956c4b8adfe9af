"""Learning rates that depend on the step. Each is a float32 tensor with the shape of `global_step`."""

import math

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap_exact, wrap
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn._settings import non_negative, ordered, positive
from ms_compat.nn.cell import Cell

__all__ = [
    "CosineDecayLR",
    "ExponentialDecayLR",
    "InverseDecayLR",
    "LearningRateSchedule",
    "NaturalExpDecayLR",
    "PolynomialDecayLR",
    "WarmUpLR",
]


class LearningRateSchedule(Cell):
    """The base of schedules. A subclass maps `global_step`, an int32 tensor of one element, to a rate."""

    def construct(self, global_step: Tensor) -> Tensor:
        raise NotImplementedError(f"For {self.cls_name!r}, the method 'construct' is not defined.")


class _Formula(LearningRateSchedule):
    @api
    def construct(self, global_step: Tensor) -> Tensor:
        step = Tensor(global_step) if isinstance(global_step, int | float) else global_step
        return wrap(self._rate(unwrap_exact(step).float()))

    def _rate(self, step: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError


class _Decay(_Formula):
    @api
    def __init__(self, learning_rate: float, decay_rate: float, decay_steps: int, is_stair: bool = False) -> None:
        super().__init__()
        self.decay_steps = checks.integer("decay_steps", decay_steps, 1)
        self.learning_rate = positive("learning_rate", learning_rate)
        self.decay_rate = positive("decay_rate", decay_rate)
        self.is_stair = checks.flag("is_stair", is_stair)

    def _periods(self, step: torch.Tensor) -> torch.Tensor:
        return step // self.decay_steps if self.is_stair else step / self.decay_steps


class ExponentialDecayLR(_Decay):
    """`learning_rate * decay_rate ** (step / decay_steps)`. `is_stair` rounds the quotient down."""

    def _rate(self, step: torch.Tensor) -> torch.Tensor:
        return self.learning_rate * torch.pow(self.decay_rate, self._periods(step))


class NaturalExpDecayLR(_Decay):
    """`learning_rate * exp(-decay_rate * step)`. `is_stair` rounds the step down to a multiple of `decay_steps`."""

    def _rate(self, step: torch.Tensor) -> torch.Tensor:
        step = self._periods(step) * self.decay_steps if self.is_stair else step
        return self.learning_rate * torch.exp(-self.decay_rate * step)


class InverseDecayLR(_Decay):
    """`learning_rate / (1 + decay_rate * step / decay_steps)`. `is_stair` rounds the quotient down."""

    def _rate(self, step: torch.Tensor) -> torch.Tensor:
        return torch.div(self.learning_rate, 1 + self.decay_rate * self._periods(step))


class CosineDecayLR(_Formula):
    """Half a cosine from `max_lr` to `min_lr`, where it stays."""

    @api
    def __init__(self, min_lr: float, max_lr: float, decay_steps: int) -> None:
        super().__init__()
        self.min_lr, self.max_lr = non_negative("min_lr", min_lr), positive("max_lr", max_lr)
        self.decay_steps = checks.integer("decay_steps", decay_steps, 1)
        ordered(min_lr=min_lr, max_lr=max_lr)
        self.delta = (max_lr - min_lr) / 2

    def _rate(self, step: torch.Tensor) -> torch.Tensor:
        return self.min_lr + self.delta * (1 + torch.cos(math.pi * step.clamp_max(self.decay_steps) / self.decay_steps))


class PolynomialDecayLR(_Formula):
    """A power of the share of `decay_steps` that is left. `update_decay_steps` adds another period when one ends."""

    @api
    def __init__(
        self,
        learning_rate: float,
        end_learning_rate: float,
        decay_steps: int,
        power: float,
        update_decay_steps: bool = False,
    ) -> None:
        super().__init__()
        self.start_learning_rate = positive("learning_rate", learning_rate)
        self.end_learning_rate = non_negative("end_learning_rate", end_learning_rate)
        self.diff_learning_rate = learning_rate - end_learning_rate
        self.decay_steps = checks.integer("decay_steps", decay_steps, 1)
        self.update_decay_steps = checks.flag("update_decay_steps", update_decay_steps)
        self.power = positive("power", power)

    def _rate(self, step: torch.Tensor) -> torch.Tensor:
        periods = step / self.decay_steps
        done = periods / periods.ceil().clamp_min(1) if self.update_decay_steps else periods.clamp_max(1)
        return self.diff_learning_rate * torch.pow(1 - done, self.power) + self.end_learning_rate


class WarmUpLR(_Formula):
    """A line from 0 to `learning_rate`, where it stays."""

    @api
    def __init__(self, learning_rate: float, warmup_steps: int) -> None:
        super().__init__()
        self.learning_rate = non_negative("learning_rate", learning_rate)
        self.warmup_steps = checks.integer("warmup_steps", warmup_steps, 1)

    def _rate(self, step: torch.Tensor) -> torch.Tensor:
        return self.learning_rate * (step / self.warmup_steps).clamp_max(1)
