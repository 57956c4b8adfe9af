"""Gradient descent with momentum, in MindSpore's two forms."""

from __future__ import annotations

import dataclasses
from typing import Any

from ms_compat._core import changes, checks
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api
from ms_compat._ops.optim import _moments
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn.optim._batch import scalar
from ms_compat.nn.optim._groups import Group
from ms_compat.nn.optim.optimizer import Batch, Optimizer, opt_init_args_register


class Momentum(Optimizer):
    """`moment = momentum * moment + gradient`, then `weight -= lr * moment`."""

    _heeds_skip = True

    @api
    @opt_init_args_register
    def __init__(
        self,
        params: Any,
        learning_rate: Any,
        momentum: float,
        weight_decay: Any = 0.0,
        loss_scale: float = 1.0,
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay, loss_scale)
        checks.real("momentum", checks.instance("momentum", momentum, float), 0)
        self.momentum = Parameter(Tensor(momentum, float32), "momentum")
        self.params = self.parameters
        self.use_nesterov = checks.flag("use_nesterov", use_nesterov)
        self.moments = self.parameters.clone("moments", "zeros")

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return (self.moments,)

    def _apply_batch(self, batch: Batch) -> None:
        settings = batch.lr, scalar(self.momentum), self.use_nesterov
        _moments.momentum(batch.weights, self._prepared_gradients(batch), batch.states[0], *settings)


class SGD(Optimizer):
    """`Momentum`, in which momentum is optional and every gradient but the first may be damped."""

    _heeds_skip = True

    @api
    @opt_init_args_register
    def __init__(
        self,
        params: Any,
        learning_rate: Any = 0.1,
        momentum: float = 0.0,
        dampening: float = 0.0,
        weight_decay: Any = 0.0,
        nesterov: bool = False,
        loss_scale: float = 1.0,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay, loss_scale)
        if self.dynamic_weight_decay:
            raise TypeError("'weight_decay' must be a number, but got a Cell.")
        self.momentum = Parameter(Tensor(checks.real("momentum", momentum, 0), float32), "momentum")
        self.dampening = float(checks.real("dampening", dampening, 0))
        self.nesterov = checks.flag("nesterov", nesterov)
        if nesterov and (dampening or not momentum):
            raise ValueError(f"'nesterov' needs a 'momentum' and no 'dampening', but got {momentum} and {dampening}.")
        self.accum = self.parameters.clone("accum", "zeros")
        self.stat = self.parameters.clone("stat", "ones")  # ones until the first step

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return self.accum, self.stat

    def _read_decays(self, weight_decay: Any, groups: list[Group]) -> list[Any]:
        if any(group.weight_decay not in (None, weight_decay) for group in groups) and changes.sgd_ignores_group_decay:
            groups = [dataclasses.replace(group, weight_decay=None) for group in groups]
        return super()._read_decays(weight_decay, groups)

    def _decays_weight(self, index: int) -> bool:
        return super()._decays_weight(index) or changes.sgd_decays_everything.holds

    def _apply_batch(self, batch: Batch) -> None:
        if batch.weight_decay is not None and changes.sgd_decays_everything:
            gradients = self._prepared_gradients(dataclasses.replace(batch, weight_decay=None))
            gradients = _moments.plus_scaled(gradients, batch.weights, batch.weight_decay / self.loss_scale)
        else:
            gradients = self._prepared_gradients(batch)
        moments, is_first = batch.states
        settings = batch.lr, scalar(self.momentum), self.dampening, self.nesterov
        _moments.sgd(batch.weights, gradients, moments, is_first, *settings)
