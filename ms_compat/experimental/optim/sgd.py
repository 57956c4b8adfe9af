"""Gradient descent: with momentum, averaged, or by the signs alone."""

from __future__ import annotations

from typing import Any

from ms_compat._core import checks
from ms_compat._core.dtypes import int32
from ms_compat._core.errors import api
from ms_compat._ops.optim import _moments
from ms_compat.common.tensor import Tensor
from ms_compat.experimental.optim._checks import above_zero, from_zero
from ms_compat.experimental.optim.optimizer import Batch, Group, Optimizer
from ms_compat.nn._settings import within
from ms_compat.nn.optim import _rules
from ms_compat.nn.optim._batch import apply_rule, scalar


def sgd_settings(
    lr: Any, momentum: float, dampening: float, weight_decay: float, nesterov: bool, maximize: bool
) -> Group:
    from_zero(lr=lr, momentum=momentum, weight_decay=weight_decay)
    checks.instance("dampening", dampening, float, int, bool)
    if checks.flag("nesterov", nesterov) and (dampening or not momentum):
        raise ValueError(f"'nesterov' needs a 'momentum' and no 'dampening', but got {momentum} and {dampening}.")
    own = {"momentum": float(momentum), "dampening": float(dampening), "nesterov": nesterov}
    return dict(lr=lr, weight_decay=float(weight_decay), maximize=checks.flag("maximize", maximize), **own)


class SGD(Optimizer):
    """Gradient descent, with optional momentum. Every gradient but the first may be damped."""

    _heeds_skip = True

    @api
    def __init__(
        self,
        params: Any,
        lr: Any,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0.0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
    ) -> None:
        settings = sgd_settings(lr, momentum, dampening, weight_decay, nesterov, maximize)
        super().__init__(params, {**settings, "grad_centralization": False})
        self._keep_state("accum")
        self._keep_state("stat", 1.0)

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        settings = batch.lr, scalar(group["momentum"]), group["dampening"], group["nesterov"]
        _moments.sgd(batch.weights, batch.decayed(group), batch.states[0], batch.states[1], *settings)


class ASGD(Optimizer):
    """Gradient descent at a falling rate. From step `t0` on, `ax` holds the average of the weights."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0.0,
        maximize: bool = False,
    ) -> None:
        above_zero(lr=lr)
        own = {"lambd": within("lambd", lambd), "alpha": alpha, "t0": checks.instance("t0", t0, float)}
        super().__init__(params, dict(lr=lr, weight_decay=weight_decay, maximize=maximize, **own))
        self._keep_state("mu", 1.0, is_scalar=True)
        self._keep_state("eta", is_scalar=True)
        self._keep_state("ax")
        self._count_steps("step_t", Tensor(0, int32))

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        batch.follow(_rules.asgd, group, group["lambd"], group["alpha"], group["t0"], batch.step)


class Rprop(Optimizer):
    """Each weight has a step size, which grows while its gradient keeps its sign. The rate is only the first size."""

    @api
    def __init__(
        self,
        params: Any,
        lr: Any = 1e-2,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        maximize: bool = False,
    ) -> None:
        above_zero(lr=lr)
        checks.real("etas[1]", etas[1], 1, ends="()")
        within("etas[0]", etas[0], 0, 1)
        super().__init__(params, {"lr": lr, "etas": etas, "step_sizes": step_sizes, "maximize": maximize})
        self._keep_state("prev")
        self._keep_state("step_size")
        self._count_steps("step_t", Tensor(0, int32))

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        settings = batch.lr, *group["etas"], *group["step_sizes"], batch.step
        apply_rule(_rules.rprop, [batch.weights, *batch.states], batch.gradients, *settings)
