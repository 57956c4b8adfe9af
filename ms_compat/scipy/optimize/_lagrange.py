"""Minimizing under constraints of the form `c(x) <= 0`, by Adam's steps on an augmented Lagrangian."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ms_compat import log
from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import summarize
from ms_compat.autodiff import value_and_grad
from ms_compat.common.tensor import Tensor


class Results(NamedTuple):
    """The best place that met the constraints, with the objective and the constraints there."""

    succeeded: bool
    best_value: np.ndarray
    object_value: np.ndarray
    loss_value: np.ndarray


class _Penalty:
    """The multipliers and the weight of the constraints, which change after each round."""

    def __init__(self, like: torch.Tensor, count: int) -> None:
        self._multipliers, self._weight, self._allowed = like.new_ones(count), 1.0, 1.0

    def __call__(self, excess: torch.Tensor) -> torch.Tensor:
        shift = self._multipliers / self._weight
        return self._weight / 2 * ((shift + excess).relu() ** 2 - shift**2).sum()

    def update(self, excess: torch.Tensor) -> None:
        if excess.maximum(-self._multipliers / self._weight).norm() <= self._allowed:
            self._multipliers = (self._multipliers + self._weight * excess).relu()
            self._allowed /= self._weight**0.9
        else:
            self._weight *= 1.1
            self._allowed = self._weight**-0.1


def _bounded(free: torch.Tensor, lower: Any, upper: Any) -> torch.Tensor:
    low, high = (None if bound is None else unwrap(Tensor(bound)).to(free) for bound in (lower, upper))
    if low is None:
        return free if high is None else high - free * free
    return low + (free * free if high is None else (high - low) * free.sigmoid())


def minimize(
    func: Callable[..., Tensor],
    x0: Tensor,
    constraints: Sequence[Callable[..., Tensor]],
    tol: Sequence[float] | None,
    /,
    obj_weight: float = 1.0,
    lower: Any = None,
    upper: Any = None,
    learning_rate: float = 0.1,
    coincide_fun: Callable[[Tensor], Any] | None = None,
    rounds: int = 10,
    steps: int = 1000,
    log_sw: bool = False,
) -> Results:
    """A constraint is met below its `tol`, or below 1. Each function also gets the result of any `coincide_fun`."""
    if not constraints or not all(map(callable, constraints)):
        raise TypeError(f"'constraints' must be one or more functions, but got {summarize(constraints)}.")
    if tol is not None and len(tol) != len(constraints):
        raise ValueError(f"'tol' must have {len(constraints)} items, one for each constraint, but got {len(tol)}.")
    free = checks.floating("x0", unwrap(x0)).detach().clone()
    penalty, limits = _Penalty(free, len(constraints)), np.array(1 if tol is None else [*map(float, tol)])

    def lagrangian(variable: Tensor) -> tuple[Tensor, ...]:
        x = wrap(_bounded(unwrap(variable), lower, upper))
        inputs = (x,) if coincide_fun is None else (x, coincide_fun(x))
        value, excess = func(*inputs), torch.stack([unwrap(each(*inputs)).reshape(()) for each in constraints])
        return wrap(obj_weight * unwrap(value).sum() + penalty(excess)), x, value, wrap(excess)

    with_gradient, best = value_and_grad(lagrangian, has_aux=True), None
    mean = square = torch.zeros_like(free)
    for step in range(1, checks.integer("rounds", rounds, 1) * checks.integer("steps", steps, 1) + 1):
        (total, *outputs), gradient = with_gradient(wrap(free))
        found = Results(True, *(output.asnumpy() for output in outputs))
        best = best or Results(False, x0.asnumpy(), found.object_value, np.ones_like(found.loss_value))
        if (found.loss_value < limits).all() and found.object_value < best.object_value:
            best = found
        if log_sw:
            log.info("step %d: objective %s, constraints %s, Lagrangian %s", step, *found[2:], total)
        mean, square = mean.lerp(unwrap(gradient), 0.1), square.lerp(unwrap(gradient) ** 2, 0.001)
        free = free - learning_rate * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step) * mean / (square.sqrt() + 1e-8)
        if step % steps == 0:
            penalty.update(unwrap(outputs[-1]))
    assert best is not None
    return best
