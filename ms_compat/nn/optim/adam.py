"""Adam, in MindSpore's two forms. Neither is torch's."""

from __future__ import annotations

import math
from typing import Any

import torch

from ms_compat._core import checks, writes
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn.optim.optimizer import Batch, Optimizer, Tensors


class _AdamBase(Optimizer):
    def _set_constants(self, beta1: float, beta2: float, eps: float, shape: tuple[int, ...]) -> None:
        def constant(name: str, value: float, high: float) -> Tensor:
            return Tensor(checks.real(name, checks.instance(name, value, float), 0, high, "()"), float32).reshape(shape)

        self.beta1, self.beta2, self.eps = (
            constant("beta1", beta1, 1),
            constant("beta2", beta2, 1),
            constant("eps", eps, math.inf),
        )

    def _track(self, gradients: Tensors, means: Tensors, squares: Tensors) -> None:
        beta1, beta2 = float(self.beta1), float(self.beta2)
        torch._foreach_lerp_(means, gradients, 1 - beta1)
        torch._foreach_mul_(squares, beta2)
        torch._foreach_addcmul_(squares, gradients, gradients, value=1 - beta2)

    def _descend(self, weights: Tensors, means: Tensors, squares: Tensors, lr: float) -> None:
        denominators = torch._foreach_sqrt(squares)
        torch._foreach_add_(denominators, float(self.eps))
        torch._foreach_addcdiv_(weights, means, denominators, value=-lr)


class Adam(_AdamBase):
    """Adam with the bias correction folded into the rate, so that `eps` is added to the uncorrected root."""

    @api
    def __init__(
        self,
        params: Any,
        learning_rate: Any = 1e-3,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-8,
        use_locking: bool = False,
        use_nesterov: bool = False,
        weight_decay: Any = 0.0,
        loss_scale: float = 1.0,
        use_amsgrad: bool = False,
        *,
        use_lazy: bool = False,
        use_offload: bool = False,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay, loss_scale)
        self._set_constants(beta1, beta2, eps, ())
        self.use_locking = checks.flag("use_locking", use_locking)
        self.use_nesterov = checks.flag("use_nesterov", use_nesterov)
        self.use_amsgrad = checks.flag("use_amsgrad", use_amsgrad)
        if use_amsgrad + checks.flag("use_lazy", use_lazy) + checks.flag("use_offload", use_offload) > 1:
            raise ValueError("at most one of 'use_amsgrad', 'use_lazy' and 'use_offload' may be True.")
        self.beta1_power = Parameter(Tensor(1.0), "beta1_power")
        self.beta2_power = Parameter(Tensor(1.0), "beta2_power")
        self.moment1 = self.parameters.clone("moment1", "zeros")
        self.moment2 = self.parameters.clone("moment2", "zeros")
        if use_amsgrad:
            self.vhat = self.parameters.clone("vhat", "zeros")

    def _states(self) -> tuple[ParameterTuple, ...]:
        return (self.moment1, self.moment2, self.vhat) if self.use_amsgrad else (self.moment1, self.moment2)

    def _begin_step(self) -> None:
        beta1_power = float(writes.storage(self.beta1_power).mul_(self.beta1._t))
        beta2_power = float(writes.storage(self.beta2_power).mul_(self.beta2._t))
        self._correction = math.sqrt(1 - beta2_power) / (1 - beta1_power)

    def _update(self, batch: Batch) -> None:
        gradients, means, squares = self._prepared(batch), *batch.states[:2]
        self._track(gradients, means, squares)
        if self.use_amsgrad:  # MindSpore's kernel for this has no Nesterov form
            torch._foreach_maximum_(batch.states[2], squares)
            squares = batch.states[2]
        elif self.use_nesterov:
            means = list(torch._foreach_lerp(means, gradients, 1 - float(self.beta1)))
        self._descend(batch.weights, means, squares, batch.lr * self._correction)


class AdamWeightDecay(_AdamBase):
    """Adam with decoupled weight decay, and with no bias correction."""

    @api
    def __init__(
        self,
        params: Any,
        learning_rate: Any = 1e-3,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-6,
        weight_decay: Any = 0.0,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay)
        self._set_constants(beta1, beta2, eps, (1,))
        self.moments1 = self.parameters.clone("adam_m", "zeros")
        self.moments2 = self.parameters.clone("adam_v", "zeros")

    def _states(self) -> tuple[ParameterTuple, ...]:
        return self.moments1, self.moments2

    def _update(self, batch: Batch) -> None:
        means, squares = batch.states
        self._track(batch.gradients, means, squares)
        if batch.weight_decay:
            torch._foreach_mul_(batch.weights, 1 - batch.lr * batch.weight_decay)
        self._descend(batch.weights, means, squares, batch.lr)
