"""Layer-wise adaptive rate scaling."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import torch

from ms_compat._core import aliasing, changes, checks
from ms_compat._core.base import wrap
from ms_compat._core.errors import api
from ms_compat._core.state import override
from ms_compat._ops.optim import updates
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn._settings import within
from ms_compat.nn.optim._base import Gradients
from ms_compat.nn.optim._batch import dense, is_ours, one_each
from ms_compat.nn.optim.optimizer import Optimizer, opt_init_args_register


class LARS(Optimizer):
    """Scales the gradients that `lars_filter` chooses by the norm of their weights, and then calls `optimizer`.

    It takes over that optimizer's `loss_scale` and weight decay. A Parameter that is not chosen does not decay.
    """

    _takes_norms = True

    @api
    @opt_init_args_register
    def __init__(
        self,
        optimizer: Optimizer,
        epsilon: float = 1e-5,
        coefficient: float = 0.001,
        use_clip: bool = False,
        lars_filter: Callable[[Parameter], bool] = lambda x: "LayerNorm" not in x.name and "bias" not in x.name,
    ) -> None:
        # Checkpoints hold the two "fake" Parameters.
        super().__init__(0.0, [Parameter(Tensor(0.0), "fake_param")])
        self.opt = checks.instance("optimizer", optimizer, Optimizer)
        self.epsilon, self.coefficient = within("epsilon", epsilon), within("coefficient", coefficient)
        self.use_clip = checks.flag("use_clip", use_clip)
        if use_clip and optimizer.is_group_lr and optimizer.dynamic_lr:
            raise ValueError("'use_clip' must be False if the groups have schedules of their own, but got True.")
        self.global_step, self.parameters = optimizer.global_step, optimizer.parameters
        self.learning_rate = Parameter(Tensor(0.0), "fake_lr")
        if use_clip:
            self.origin_learning_rate = optimizer.learning_rate
        self.lars_flag = tuple(lars_filter(parameter) for parameter in self.parameters)

        self.is_group, self.weight_decay = optimizer.is_group, optimizer.weight_decay
        self.dynamic_weight_decay, optimizer.dynamic_weight_decay = optimizer.dynamic_weight_decay, False
        self.exec_weight_decay, optimizer.exec_weight_decay = optimizer.exec_weight_decay, False
        self.decay_flags, optimizer.decay_flags = optimizer.decay_flags, (False,) * len(self.parameters)
        self.loss_scale = optimizer.loss_scale
        self.reciprocal_scale, optimizer.reciprocal_scale = optimizer.reciprocal_scale, 1.0
        self.need_scale, optimizer.need_scale = optimizer.need_scale, False

    @api
    def construct(self, gradients: Gradients) -> Any:
        with override(precision=None), torch.no_grad():
            scaled = list(self.scale_grad(one_each(gradients, self.parameters)))
            decays, rates = self.get_weight_decay(), self.opt._current_rates() if self.use_clip else None
            for i, parameter in enumerate(self.parameters):
                if self.lars_flag[i]:
                    decay = (
                        (decays[i] if self.is_group else decays) / self.loss_scale if self._decays_weight(i) else 0.0
                    )
                    rate = 0.0 if rates is None else rates[i] if self.opt.is_group_lr else rates
                    scaled[i] = self._trusted(parameter, dense(scaled[i], parameter), decay, rate)
        result = self.opt(tuple(scaled))
        inner_counts = changes.counts_every_step.holds or self.opt.dynamic_lr or self.opt._reads_step
        if self.dynamic_weight_decay and not inner_counts:
            aliasing.storage(self.global_step).add_(1)
        return result

    def _batched_parameters(self) -> Iterable[Parameter]:
        return self.opt._batched_parameters() if is_ours(self.opt) else ()

    def _trusted(self, weight: Parameter, gradient: torch.Tensor, decay: Any, rate: Any) -> Tensor:
        return updates.lars(
            weight,
            wrap(gradient),
            self.epsilon,
            self.coefficient,
            self.use_clip,
            norm_weight=wrap(weight._t.float().square().sum()),
            norm_gradient=wrap(gradient.float().square().sum()),
            weight_decay=decay,
            learning_rate=rate,
        )
