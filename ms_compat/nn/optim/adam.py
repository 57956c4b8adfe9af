"""Adam in MindSpore's forms, of which none is torch's, and its relatives AdaMax and Lamb."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import aliasing, changes, checks, declare
from ms_compat._core.dtypes import float32
from ms_compat._core.errors import api
from ms_compat._ops.optim import _moments
from ms_compat._ops.optim import _update_rules as rules
from ms_compat._ops.optim._update_rules import Scalar, Tensors
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn._settings import positive, within
from ms_compat.nn.optim._base import centralized
from ms_compat.nn.optim._batch import constant, scalar
from ms_compat.nn.optim.optimizer import Batch, Optimizer, opt_init_args_register


class _WithBetas(Optimizer):
    def _set_constants(self, beta1: float, beta2: float, eps: float, shape: tuple[int, ...]) -> None:
        values = within("beta1", beta1, 0, 1), within("beta2", beta2, 0, 1), positive("eps", eps)
        self.beta1, self.beta2, self.eps = (Tensor(value, float32).reshape(shape) for value in values)

    def _track_moments(self, gradients: Tensors, means: Tensors, squares: Tensors) -> None:
        _moments.track(means, squares, gradients, constant(self.beta1), constant(self.beta2))

    def _fixed_settings(self) -> tuple[float, float, float]:
        return constant(self.beta1), constant(self.beta2), constant(self.eps)

    def _take_adam_step(self, batch: Batch, gradients: Tensors, **form: Any) -> None:
        beta1, beta2, eps = self._fixed_settings()
        _moments.adam(batch.weights, gradients, batch.states, batch.lr, (beta1, beta2), eps, **form)


class _CorrectedAdam(_WithBetas):
    """Adam with the bias correction folded into the rate, so that `eps` is added to the uncorrected root."""

    _heeds_skip = True
    use_amsgrad = False
    vhat: ParameterTuple

    def _set_up_adam(self, use_locking: bool, use_nesterov: bool, power: Any, lazy: bool, offload: bool) -> None:
        self.use_locking = checks.flag("use_locking", use_locking)
        self.use_nesterov = checks.flag("use_nesterov", use_nesterov)
        self.beta1_power = Parameter(Tensor(power), "beta1_power")
        self.beta2_power = Parameter(Tensor(power), "beta2_power")
        self.moment1 = self.parameters.clone("moment1", "zeros")
        self.moment2 = self.parameters.clone("moment2", "zeros")
        self._other_rows = "rest" if lazy else "step"
        if offload:
            self.grad_centralization_flags = (False,) * self.param_length

    def _set_target(self, value: str) -> None:
        self._set_base_target(value)

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return (self.moment1, self.moment2, self.vhat) if self.use_amsgrad else (self.moment1, self.moment2)

    def _begin_step(self) -> Scalar:
        beta1_power = scalar(aliasing.storage(self.beta1_power).mul_(self.beta1._t))
        beta2_power = scalar(aliasing.storage(self.beta2_power).mul_(self.beta2._t))
        return (1 - beta2_power) ** 0.5 / (1 - beta1_power)

    def _apply_batch(self, batch: Batch) -> None:
        nesterov = self.use_nesterov and not self.use_amsgrad  # MindSpore's kernel for AMSGrad has no Nesterov form
        self._take_adam_step(batch, self._prepared_gradients(batch), nesterov=nesterov)


@declare.no_effect("use_offload", "The state stays on the device of the weights")
class Adam(_CorrectedAdam):
    """Adam. The keywords `use_lazy` and `use_offload` make it a `LazyAdam` or an `AdamOffload`."""

    @api
    @opt_init_args_register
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
        **kwargs: bool,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay, loss_scale)
        self.use_lazy = checks.flag("use_lazy", kwargs.pop("use_lazy", False))
        self.use_offload = checks.flag("use_offload", kwargs.pop("use_offload", False))
        if kwargs:
            raise KeyError(f"For {self.cls_name!r}, there is no argument named {next(iter(kwargs))!r}.")
        self._set_constants(beta1, beta2, eps, ())
        self.use_amsgrad = checks.flag("use_amsgrad", use_amsgrad)
        if use_amsgrad + self.use_lazy + self.use_offload > 1:
            raise ValueError("at most one of 'use_amsgrad', 'use_lazy' and 'use_offload' may be True.")
        has_old_state = changes.adam_always_keeps_vhat.holds
        self._set_up_adam(use_locking, use_nesterov, [1.0] if has_old_state else 1.0, self.use_lazy, self.use_offload)
        if use_amsgrad or has_old_state:
            self.vhat = self.parameters.clone("vhat", "zeros")


class _AdamVariant(_CorrectedAdam):
    _is_lazy_adam: bool

    @api
    @opt_init_args_register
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
    ) -> None:
        super().__init__(learning_rate, params, weight_decay, loss_scale)
        self._set_constants(beta1, beta2, eps, ())
        self._set_up_adam(use_locking, use_nesterov, [1.0], lazy=self._is_lazy_adam, offload=not self._is_lazy_adam)


class LazyAdam(_AdamVariant):
    """`Adam`, in which a sparse gradient updates only its own rows."""

    _is_lazy_adam = True


class AdamOffload(_AdamVariant):
    """`Adam`, without gradient centralization. Its state is on the device of the weights."""

    _is_lazy_adam = False


class AdamWeightDecay(_WithBetas):
    """Adam with decoupled weight decay, and with no bias correction."""

    _heeds_skip = True

    @api
    @opt_init_args_register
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

    def _set_target(self, value: str) -> None:
        self._set_base_target(value)

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return self.moments1, self.moments2

    def _apply_batch(self, batch: Batch) -> None:
        self._take_adam_step(batch, batch.gradients, decay=batch.weight_decay)

    def _decays_weight(self, index: int) -> bool:
        """MindSpore does not consult `exec_weight_decay` here, so a decay that is set later counts."""
        return self.decay_flags[index]


class AdaMax(_WithBetas):
    """Adam with a decaying maximum of the gradient in place of its root mean square."""

    @api
    @opt_init_args_register
    def __init__(
        self,
        params: Any,
        learning_rate: Any = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-8,
        weight_decay: Any = 0.0,
        loss_scale: float = 1.0,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay, loss_scale)
        self._set_constants(beta1, beta2, eps, ())
        self.beta1_power = Parameter(Tensor([1.0]), "beta1_power")
        self.moment1 = self.parameters.clone("moment1", "zeros")
        self.moment2 = self.parameters.clone("moment2", "zeros")

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return self.moment1, self.moment2

    def _begin_step(self) -> Scalar:
        return 1 / (1 - scalar(aliasing.storage(self.beta1_power).mul_(self.beta1._t)))

    def _apply_batch(self, batch: Batch) -> None:
        self._follow_rule(rules.adamax, batch, 0, batch.lr, *self._fixed_settings())  # the rate holds the correction


class Lamb(_WithBetas):
    """Adam with decoupled weight decay, and each Parameter's step scaled to `lr` times the norm of its weights."""

    _takes_norms = True

    _reads_step = True
    _decays_weight = AdamWeightDecay._decays_weight

    @api
    @opt_init_args_register
    def __init__(
        self,
        params: Any,
        learning_rate: Any,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-6,
        weight_decay: Any = 0.0,
    ) -> None:
        super().__init__(learning_rate, params, weight_decay)
        self._set_constants(beta1, beta2, eps, (1,))
        self.params = self.parameters
        self.moments1 = self.parameters.clone("lamb_m", "zeros")
        self.moments2 = self.parameters.clone("lamb_v", "zeros")

    def _state_tuples(self) -> tuple[ParameterTuple, ...]:
        return self.moments1, self.moments2

    def _apply_batch(self, batch: Batch) -> None:
        gradients = [centralized(gradient) for gradient in batch.gradients] if batch.centralize else batch.gradients
        means, squares = batch.states
        self._track_moments(gradients, means, squares)
        beta1, beta2, eps = self._fixed_settings()
        step = scalar(self.global_step._t.clamp(min=1))  # a rehearsal does not count its step
        steps = list(torch._foreach_div(means, _moments.roots(torch._foreach_div(squares, 1 - beta2**step), eps)))
        torch._foreach_div_(steps, 1 - beta1**step)
        if batch.weight_decay is not None:
            _moments.add_scaled(steps, batch.weights, batch.weight_decay)
        sizes, lengths = _norms(batch.weights), _norms(steps)
        ratios = torch.where((sizes > 0) & (lengths > 0), sizes / lengths, 1)
        torch._foreach_mul_(steps, ratios.unbind())
        _moments.add_scaled(batch.weights, steps, -batch.lr)


def _norms(tensors: Tensors) -> torch.Tensor:
    return torch.stack(torch._foreach_norm(tensors))
