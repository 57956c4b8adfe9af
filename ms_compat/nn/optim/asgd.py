"""ASGD and Rprop, whose rates follow rules of their own from the first step on."""

from __future__ import annotations

from typing import Any

from ms_compat._core import checks
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn._settings import pair, within
from ms_compat.nn.optim import _rules
from ms_compat.nn.optim._base import Gradients
from ms_compat.nn.optim._batch import constant, scalar
from ms_compat.nn.optim.optimizer import Batch, Optimizer, opt_init_args_register


class _Counting(Optimizer):
    _reads_step = True

    def construct(self, gradients: Gradients) -> bool:
        return all(super().construct(gradients))


class ASGD(_Counting):
    """Gradient descent at a falling rate. From step `t0` on, `ax` holds the average of the weights."""

    @api
    @opt_init_args_register
    def __init__(
        self,
        params: Any,
        learning_rate: Any = 0.1,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: Any = 0.0,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay)
        self.lambd, self.alpha = within("lambd", lambd), within("alpha", alpha)
        self.t0 = Tensor([checks.instance("t0", t0, float)], float32)
        self.mu = ParameterTuple(Parameter(Tensor(1.0), f"mu_{p.name}") for p in self.parameters)
        self.eta = ParameterTuple(Parameter(Tensor(0.0), f"eta_{p.name}") for p in self.parameters)
        self.ax = self.parameters.clone("ax_", "zeros")

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return self.mu, self.eta, self.ax

    def _apply_batch(self, batch: Batch) -> None:
        self._follow_rule(
            _rules.asgd, batch, batch.lr, self.lambd, self.alpha, constant(self.t0), scalar(self.global_step)
        )


class Rprop(_Counting):
    """Each weight has a step size, which grows while its gradient keeps its sign. The rate is only the first size."""

    @api
    @opt_init_args_register
    def __init__(
        self,
        params: Any,
        learning_rate: Any = 0.1,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50.0),
        weight_decay: Any = 0.0,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay)
        (shrink, grow), (least, most) = pair("etas", etas, tuple), pair("step_sizes", step_sizes, tuple)
        self.etaminus, self.etaplus = within("etas[0]", shrink, 0, 1), within("etas[1]", grow, 1)
        self.step_size_min = within("step_sizes[0]", least)
        self.step_size_max = within("step_sizes[1]", most, least, ends="[]")
        self.prev = self.parameters.clone("prev", "zeros")
        self.step_size = self.parameters.clone("step_size", "zeros")

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return self.prev, self.step_size

    def _apply_batch(self, batch: Batch) -> None:
        settings = self.etaminus, self.etaplus, self.step_size_min, self.step_size_max
        self._follow_rule(_rules.rprop, batch, batch.lr, *settings, scalar(self.global_step))
