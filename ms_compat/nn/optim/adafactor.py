"""AdaFactor, which keeps the second moment of a matrix as one row and one column."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core import aliasing, checks, declare
from ms_compat._core.base import wrap
from ms_compat._core.dtypes import float16, float32
from ms_compat._core.errors import api
from ms_compat._ops.optim import updates
from ms_compat._ops.optim._update_rules import Scalar, Tensors
from ms_compat.common.initializer import initializer
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn._settings import non_negative, pair, within
from ms_compat.nn.optim.optimizer import Optimizer, opt_init_args_register


@declare.no_effect("loss_scale", "As in MindSpore, it cancels in the step")
class AdaFactor(Optimizer):
    """With `relative_step` the rate follows the step number. One `weight_decay` applies to every Parameter."""

    _takes_norms = True

    supports_memory_efficient_fp16 = True
    supports_flat_params = False

    @api
    @opt_init_args_register
    def __init__(
        self,
        params: Any,
        learning_rate: Any = None,
        eps: Sequence[float] = (1e-30, 1e-3),
        clip_threshold: float = 1.0,
        decay_rate: float = 0.8,
        beta1: float | None = 0.9,
        weight_decay: float = 0.0,
        scale_parameter: bool = True,
        relative_step: bool = True,
        warmup_init: bool = False,
        compression: bool = False,
        loss_scale: float = 1.0,
    ) -> None:
        if (learning_rate is None) != bool(relative_step):
            raise ValueError(f"give 'learning_rate' if and only if 'relative_step' is False, which is {relative_step}.")
        if warmup_init and not relative_step:
            raise ValueError("'warmup_init' needs 'relative_step', but got False.")
        super().__init__(0.0 if learning_rate is None else learning_rate, params, weight_decay, loss_scale)
        within("weight_decay", weight_decay, 0, 1, "[)")
        if self.is_group and any(decay != weight_decay * self.loss_scale for decay in self.group_weight_decay):
            warnings.warn("As in MindSpore, a group's 'weight_decay' has no effect in 'AdaFactor'.", stacklevel=4)
        self.eps = Tensor([non_negative("eps", value) for value in pair("eps", eps, list, tuple)], float32)
        self.clip_threshold = Tensor(non_negative("clip_threshold", clip_threshold), float32)
        self.decay_rate = Tensor(-within("decay_rate", decay_rate, 0, 1), float32)
        self.beta1 = Tensor(checks.real("beta1", 0 if beta1 is None else beta1, 0), float32)
        self.weight_decay, self.weight_decay_flag = Tensor(weight_decay, float32), bool(weight_decay)
        self.exec_weight_decay = self.dynamic_weight_decay = False
        self.scale_lr = isinstance(learning_rate, float | int | None)
        self.scale_parameter = checks.flag("scale_parameter", scale_parameter) and self.scale_lr
        self.relative_step = checks.flag("relative_step", relative_step)
        self.warmup_init = warmup_init
        self.compression = checks.flag("compression", compression)
        self.use_first_moment = bool(beta1)

        unused = ParameterTuple([Parameter(Tensor(0.0), "Parameter")] * self.param_length)
        self.exp_avg = self.parameters.clone("exp_avg", "zeros") if beta1 else unused
        self.exp_avg_sq_row = self._zero_states("exp_avg_sq_row", lambda s: s[:-1] if len(s) > 1 else None)
        self.exp_avg_sq_col = self._zero_states("exp_avg_sq_col", lambda s: (*s[:-2], s[-1]) if len(s) > 1 else None)
        self.exp_avg_sq = self._zero_states("exp_avg_sq", lambda s: None if len(s) > 1 else s, compression)
        self.step = Parameter(Tensor([0.0]), "afactor_step")

    def _zero_states(
        self, prefix: str, shape_for: Callable[[tuple[int, ...]], tuple[int, ...] | None], half: bool = False
    ) -> ParameterTuple:
        """A state for each Parameter. One that has no use for it still gets an element, as checkpoints expect."""

        def state(p: Parameter) -> Tensor:
            shape = shape_for(p.shape)
            return (
                initializer(0, (1,), p.dtype) if shape is None else initializer(0, shape, float16 if half else p.dtype)
            )

        return ParameterTuple(Parameter(state(p), f"{prefix}_{p.name}") for p in self.parameters)

    def _set_target(self, value: str) -> None:
        self._set_base_target(value)

    def _begin_step(self) -> None:
        aliasing.storage(self.step).add_(1)

    def _batched_parameters(self) -> tuple[Parameter, ...]:
        return ()

    def _update_batch(self, indices: list[int], gradients: Tensors, lr: Scalar, weight_decay: Scalar | None) -> None:
        count = self.step._t.reshape(()).clamp(min=1)  # a rehearsal does not count its step
        if self.relative_step and self.scale_lr:
            lr = count.rsqrt().clamp(max=1e-6 * count if self.warmup_init else 1e-2)
        beta2, rate = wrap(1 - count**self.decay_rate._t), wrap(lr) if isinstance(lr, torch.Tensor) else lr
        settings = self.eps[0], self.eps[1], self.clip_threshold, self.beta1, beta2, self.weight_decay, rate, 1.0
        flags = self.scale_parameter, self.use_first_moment, self.weight_decay_flag
        for i in indices:
            averages = self.exp_avg[i], self.exp_avg_sq_row[i], self.exp_avg_sq_col[i], self.exp_avg_sq[i]
            updates.ada_factor(self.parameters[i], averages, wrap(gradients[i]), settings, *flags)
