"""A step that meets the strong Wolfe conditions, by algorithms 3.5 and 3.6 of Nocedal and Wright."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import api
from ms_compat.autodiff import value_and_grad
from ms_compat.common.tensor import Tensor

_ZOOMS = 10
_LEAST_STEP = 1e-8
"""In a type narrower than float64, a shorter step would not move."""
FOUND, ZOOM_FAILED, TOO_MANY_STEPS = 0, 1, 3


class Objective:
    """A function with its gradient, and a count of its calls."""

    def __init__(self, func: Callable[[Tensor], Any], jac: Callable[[Tensor], Tensor] | None) -> None:
        self._both = value_and_grad(func) if jac is None else lambda x: (func(x), jac(x))
        self.calls = 0

    def __call__(self, x: torch.Tensor) -> tuple[float, torch.Tensor]:
        self.calls += 1
        value, gradient = self._both(wrap(x))
        return float(value), unwrap(gradient).detach()


class Point(NamedTuple):
    """A place on the line."""

    step: float
    value: float
    slope: float
    gradient: torch.Tensor


class Search:
    """Along `direction` from `x`, where the objective has `value` and `gradient`."""

    def __init__(
        self,
        objective: Objective,
        x: torch.Tensor,
        direction: torch.Tensor,
        value: float,
        gradient: torch.Tensor,
        c1: float = 1e-4,
        c2: float = 0.9,
    ) -> None:
        self._objective, self._x, self._direction, self._c1, self._c2 = objective, x, direction, c1, c2
        self._start = Point(0.0, value, float(gradient @ direction), gradient)
        self.tries = 0

    def run(self, earlier_value: float | None, maxiter: int) -> tuple[Point, int]:
        """The place and a status. The first step is one that would gain as much as was gained since `earlier_value`."""
        before, step = self._start, 1.0
        if earlier_value is not None and before.slope:
            guess = 2.02 * (before.value - earlier_value) / before.slope
            step = min(guess, 1.0) if math.isfinite(guess) else 1.0
        for self.tries in range(1, maxiter + 1):
            point = self._at(step)
            if self._is_too_high(point) or (point.value >= before.value and self.tries > 1):
                return self._zoom(before, point)
            if self._is_flat(point):
                return point, FOUND
            if point.slope >= 0:
                return self._zoom(point, before)
            before, step = point, 2 * step
        return self._start, TOO_MANY_STEPS

    def _at(self, step: float) -> Point:
        value, gradient = self._objective(self._x + step * self._direction)
        if self._x.dtype is not torch.float64 and 0 < abs(step) < _LEAST_STEP:
            step = math.copysign(_LEAST_STEP, step)
        return Point(step, value, float(gradient @ self._direction), gradient)

    def _is_too_high(self, point: Point) -> bool:
        return point.value > self._start.value + self._c1 * point.step * self._start.slope

    def _is_flat(self, point: Point) -> bool:
        return abs(point.slope) <= -self._c2 * self._start.slope

    def _zoom(self, first: Point, high: Point) -> tuple[Point, int]:
        low, third = first, None
        for _ in range(_ZOOMS):
            point = self._at(_between(low, high, third))
            if self._is_too_high(point) or point.value >= low.value:
                third, high = high, point
            elif self._is_flat(point):
                return point, FOUND
            else:
                # MindSpore turns back to the first end, where the book has the best one so far.
                third, low, high = low, point, first if point.slope * (high.step - low.step) >= 0 else high
        return first._replace(step=1.0, gradient=self._start.gradient), ZOOM_FAILED


@np.errstate(all="ignore")
def _between(low: Point, high: Point, third: Point | None) -> float:
    """The least of the cubic through the three places, or else of the parabola through two, or else the middle."""

    def curvature(point: Point) -> np.float64:
        distance = np.float64(point.step - low.step)
        return (point.value - low.value - low.slope * distance) / distance**2

    width, guesses = high.step - low.step, [(-low.slope / (2 * curvature(high)), 0.1)]
    if third is not None:
        cubic = (curvature(high) - curvature(third)) / (high.step - third.step)
        square = curvature(high) - cubic * width
        guesses.insert(0, ((np.sqrt(square**2 - 3 * cubic * low.slope) - square) / (3 * cubic), 0.2))
    inside = (
        guess for guess, margin in guesses if min(width, 0) + margin * width < guess < max(width, 0) - margin * width
    )
    return low.step + float(next(inside, width / 2))


class LineSearchResults(NamedTuple):
    """`a_k` is the step, and `f_k` and `g_k` are the value and the gradient there."""

    failed: bool
    nit: int
    nfev: int
    ngev: int
    k: int
    a_k: float
    f_k: float
    g_k: Tensor
    status: int


def vector(name: str, x: Tensor) -> torch.Tensor:
    return checks.rank(name, checks.floating(name, unwrap(x)), 1).detach().clone()


@api
def line_search(
    f: Callable[[Tensor], Any],
    xk: Tensor,
    pk: Tensor,
    jac: Callable[[Tensor], Tensor] | None = None,
    gfk: Tensor | None = None,
    old_fval: Tensor | float | None = None,
    old_old_fval: Tensor | float | None = None,
    c1: float = 1e-4,
    c2: float = 0.9,
    maxiter: int = 20,
) -> LineSearchResults:
    """A step from `xk` along `pk`. `old_fval` and `gfk` are the value and the gradient at `xk`, if they are known."""
    objective, x = Objective(f, jac), vector("xk", xk)
    value, gradient = objective(x) if old_fval is None or gfk is None else (float(old_fval), vector("gfk", gfk))
    search = Search(objective, x, vector("pk", pk), value, gradient, c1, c2)
    point, status = search.run(None if old_old_fval is None else float(old_old_fval), maxiter)
    counts = search.tries, objective.calls, objective.calls, search.tries + 1
    return LineSearchResults(status != FOUND, *counts, point.step, point.value, wrap(point.gradient), status)
