"""`minimize`, and its quasi-Newton methods."""

from __future__ import annotations

import collections
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import wrap
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.scipy.optimize import _lagrange
from ms_compat.scipy.optimize._line_search import FOUND, Objective, Search, vector


class OptimizeResults(NamedTuple):
    """`status` is 0 on convergence, 1 after `maxiter` steps, and 2 more than that of a line search that failed."""

    x: Tensor
    success: bool
    status: int
    fun: float
    jac: Tensor
    hess_inv: Tensor | None
    nfev: int
    njev: int
    nit: int


class _Dense:
    """BFGS's estimate of the inverse Hessian."""

    def __init__(self, x: torch.Tensor) -> None:
        self.matrix = torch.eye(len(x), dtype=x.dtype, device=x.device)

    def times(self, gradient: torch.Tensor, step: torch.Tensor, change: torch.Tensor) -> torch.Tensor:
        """Learn that `step` made this `change` to the gradient, and multiply."""
        scaled = step / (change @ step)
        half = self.matrix - torch.outer(scaled, change @ self.matrix)
        self.matrix = half + torch.outer(step - half @ change, scaled)
        return self.matrix @ gradient


class _Recent:
    """L-BFGS's estimate, from the last `history_size` steps."""

    matrix = None

    def __init__(self, history_size: int) -> None:
        self._history: collections.deque[tuple[torch.Tensor, ...]] = collections.deque(maxlen=history_size)

    def times(self, gradient: torch.Tensor, step: torch.Tensor, change: torch.Tensor) -> torch.Tensor:
        if (curvature := change @ step) <= 1e-10:
            return gradient
        self._history.append((step, change, curvature))
        result, shares = gradient, []
        for s, y, ys in reversed(self._history):
            shares.append(s @ result / ys)
            result = result - shares[-1] * y
        result = result * (curvature / (change @ change))
        for s, y, ys in self._history:
            result = result + (shares.pop() - y @ result / ys) * s
        return result


def _descend(
    objective: Objective,
    x: torch.Tensor,
    inverse: _Dense | _Recent,
    /,
    maxiter: int | None = None,
    norm: float = math.inf,
    gtol: float = 1e-5,
    line_search_maxiter: int = 10,
) -> OptimizeResults:
    def is_level() -> bool:
        return bool(torch.linalg.vector_norm(gradient, norm if norm == math.inf else 2) < gtol)

    value, gradient = objective(x)
    earlier, uphill, steps = value + float(gradient.norm()) / 2, gradient, 0
    status = 0 if is_level() else 1
    while status == 1 and steps < (200 * len(x) if maxiter is None else maxiter):
        point, outcome = Search(objective, x, -uphill, value, gradient).run(earlier, line_search_maxiter)
        if outcome != FOUND:
            status = 2 + outcome
            break
        step, change = -point.step * uphill, point.gradient - gradient
        x, earlier, value, gradient = x + step, value, point.value, point.gradient
        if is_level():
            status = 0
        else:
            uphill, steps = inverse.times(gradient, step, change), steps + 1
    matrix = None if inverse.matrix is None else wrap(inverse.matrix)
    calls = objective.calls
    return OptimizeResults(wrap(x), status == 0, status, value, wrap(gradient), matrix, calls, calls, steps)


@api
@declare.no_effect("hess hessp callback", "As in MindSpore")
@declare.no_effect("tol", 'Except for "Lagrange", as in MindSpore. Pass `gtol` in `options`')
@declare.refused('`jac` for the method "Lagrange", and `constraints` for the others. MindSpore ignores them')
def minimize(
    func: Callable[..., Any],
    x0: Tensor,
    args: tuple[Any, ...] = (),
    method: str | None = None,
    jac: Callable[[Tensor], Tensor] | None = None,
    hess: Any = None,
    hessp: Any = None,
    bounds: Any = None,
    constraints: Sequence[Callable[..., Tensor]] = (),
    tol: Any = None,
    callback: Any = None,
    options: dict[str, Any] | None = None,
) -> OptimizeResults | _lagrange.Results:
    """Minimize `func(x, *args)` from `x0`, by "BFGS", "LBFGS" or, under `constraints`, "Lagrange".

    As in MindSpore, no method reads `hess`, `hessp` or `callback`, and only "Lagrange" reads `tol`.
    """
    name = checks.one_of("method", str(method).lower(), ("bfgs", "lbfgs", "lagrange"))
    checks.instance("args", args, tuple)
    checks.unsupported("bounds", bounds)
    settings = dict(options or {})
    if name == "lagrange":
        checks.unsupported("jac", jac)
        return _lagrange.minimize(lambda *inputs: func(*inputs, *args), x0, constraints, tol, **settings)
    checks.unsupported("constraints", tuple(constraints), ())
    x = vector("x0", x0)
    inverse = (
        _Dense(x) if name == "bfgs" else _Recent(checks.integer("history_size", settings.pop("history_size", 20), 1))
    )
    return _descend(Objective(lambda x: func(x, *args), jac), x, inverse, **settings)
