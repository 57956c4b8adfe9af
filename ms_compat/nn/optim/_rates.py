"""The forms that a learning rate takes inside an optimizer."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any

import torch

from ms_compat._core import changes, checks, late
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import summarize
from ms_compat._ops.indexing import gathering
from ms_compat._ops.indexing._bounds import from_start
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn.learning_rate_schedule import LearningRateSchedule


class StoredRate(LearningRateSchedule):
    """A Parameter as a schedule: one rate for every step, or a list with one for each."""

    def __init__(self, learning_rate: Parameter) -> None:
        super().__init__()
        self.learning_rate = learning_rate

    def construct(self, global_step: Tensor) -> Tensor:
        """Past the end of a list the rate is 0, so that a program may log it after its last step."""
        rates = self.learning_rate
        if rates.ndim == 0:
            return rates.value()
        step = checks.indices("global_step", unwrap(global_step))
        return wrap(gathering.slices_or_zeros(unwrap(rates), from_start(step, len(rates)), 0))

    def check_update(self, global_step: Tensor, optimizer: str) -> None:
        """Refuse an update that the list has no rate for, in the releases that do. A GPU takes it at a rate of 0."""
        late.check(functools.partial(self._check, optimizer), global_step._t)

    def _check(self, optimizer: str, step: torch.Tensor) -> None:
        rates = self.learning_rate
        if int(step) >= len(rates) and not changes.rate_is_zero_past_the_end:
            lack = f"{rates.name!r} lists {len(rates)} rates, and has none for step {int(step) + 1}."
            raise RuntimeError(f"For {optimizer!r}, {lack}")


def read_rate(value: Any, name: str) -> Parameter | LearningRateSchedule:
    """A Parameter called `name` for a constant rate, and a schedule for any other."""
    if isinstance(value, LearningRateSchedule):
        return value
    if isinstance(value, Tensor):
        checks.rank("learning_rate", value._t, 0, 1)
    elif isinstance(value, Iterable) and not isinstance(value, str):
        value = list(value)
    elif not hasattr(value, "__float__"):
        raise TypeError(
            f"'learning_rate' must be a number, a list, a Tensor or a schedule, but got {summarize(value)}."
        )
    else:
        value = checks.real("learning_rate", value, 0)
    rates = Parameter(Tensor(value, float32), name)
    return rates if rates.ndim == 0 else StoredRate(rates)
