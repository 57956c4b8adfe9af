"""The bases of the rate schedulers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ms_compat._core import aliasing, checks
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.experimental.optim.optimizer import Optimizer


class RateSetter:
    """Writes to the Parameters that hold an optimizer's rates."""

    def __init__(self, optimizer: Optimizer, last_epoch: Tensor) -> None:
        self.optimizer = checks.instance("optimizer", optimizer, Optimizer)
        self._last_lr = list(optimizer.lrs)
        self.last_epoch = Parameter(last_epoch, f"last_epoch_{type(self).__name__}")

    def get_last_lr(self) -> list[Tensor]:
        """The rate that each group has now."""
        return [snapshot(rate) for rate in self._last_lr]

    def _set_rates(self, rates: Sequence[Any]) -> None:
        for parameter, rate in zip(self._last_lr, [float(rate) for rate in rates], strict=True):
            store(parameter, rate)


class LRScheduler(RateSetter):
    """The base of schedulers. A subclass defines `get_lr`, which gives each group's rate for `last_epoch`."""

    @api
    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        super().__init__(optimizer, Tensor(checks.integer("last_epoch", last_epoch, -1), float32))
        for number, group in enumerate(optimizer.param_groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", snapshot(group["lr"]))
            elif "initial_lr" not in group:
                raise KeyError(f"To resume at epoch {last_epoch}, group {number} of the optimizer needs 'initial_lr'.")
        self.base_lrs = [group["initial_lr"] for group in optimizer.param_groups]
        self.groups_num = len(self.base_lrs)
        self.step()

    def get_lr(self) -> list[Any]:
        raise NotImplementedError(f"For {type(self).__name__!r}, the method 'get_lr' is not defined.")

    def step(self, epoch: Any = None) -> bool | None:
        """Set the rates of the next epoch, or of `epoch`."""
        store(self.last_epoch, float(self.last_epoch) + 1 if epoch is None else epoch)
        self._set_rates(self.get_lr() if epoch is None else getattr(self, "_get_closed_form_lr", self.get_lr)())
        return True


class Scaling(LRScheduler):
    """A scheduler that multiplies the rates it finds, so that several can act on one optimizer."""

    def get_lr(self) -> list[Any]:
        return [rate * self._change(float(self.last_epoch)) for rate in self._last_lr]

    def _get_closed_form_lr(self) -> list[Any]:
        return [rate * self._total(float(self.last_epoch)) for rate in self.base_lrs]

    def _change(self, epoch: float) -> float:
        """The factor from the epoch before to this one."""
        raise NotImplementedError

    def _total(self, epoch: float) -> float:
        """The product of the changes so far."""
        raise NotImplementedError


def per_group(name: str, value: Any, optimizer: Optimizer) -> list[Any]:
    """A value for each group, from one for all or from a list."""
    count = len(checks.instance("optimizer", optimizer, Optimizer).param_groups)
    if not isinstance(value, list | tuple):
        return [value] * count
    if len(value) != count:
        raise ValueError(f"'{name}' must hold a value for each of {count} groups, but got {len(value)}.")
    return list(value)


def snapshot(value: Any) -> Tensor:
    return Tensor(float(value), float32)


def store(parameter: Parameter, value: Any) -> None:
    aliasing.storage(parameter).fill_(float(value))
