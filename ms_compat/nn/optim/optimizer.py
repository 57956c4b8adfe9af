"""The base of the optimizers."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import checks, release, summaries, writes
from ms_compat._core.base import unwrap_exact, wrap_all
from ms_compat._core.dtypes import float32, int32
from ms_compat._core.errors import api
from ms_compat._core.state import override, state
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.container import CellList
from ms_compat.nn.optim._groups import Group, read_params
from ms_compat.nn.optim._rates import StoredRate, read_rate

Tensors = list[torch.Tensor]

_CPU_BATCH = 1 << 18
"""About how many weights a CPU updates at a time. They stay in its cache through all the passes of an update."""


@dataclasses.dataclass
class Batch:
    """Parameters that share their settings, and are updated together.

    `weights` and each list in `states` are updated in place. `gradients` are the caller's, and must not be.
    """

    weights: Tensors
    gradients: Tensors
    states: list[Tensors]
    lr: float
    weight_decay: float
    centralize: bool


class Optimizer(Cell):
    """Call an optimizer with one gradient for each of its `parameters`, to update them.

    Ours implement `_states` and `_update`. A user's subclass overrides `construct`, and uses the public methods.
    """

    parameters: ParameterTuple  # type: ignore[assignment]

    @api
    def __init__(self, learning_rate: Any, parameters: Any, weight_decay: Any = 0.0, loss_scale: float = 1.0) -> None:
        super().__init__(auto_prefix=False)
        weights, given_groups = read_params(parameters)
        groups = given_groups or [Group(0)] * len(weights)
        self.is_group = given_groups is not None
        self.loss_scale = float(checks.real("loss_scale", loss_scale, 0, ends="()"))
        self.reciprocal_scale = Tensor(1 / self.loss_scale, float32)
        self.global_step = Parameter(Tensor([0], int32), "global_step")
        self._read_rates(learning_rate, groups)
        self.parameters = ParameterTuple(weights)
        self._read_decays(weight_decay, groups)
        self.grad_centralization_flags = tuple(group.grad_centralization for group in groups)

        batches: dict[tuple[Group, bool, int], list[int]] = {}
        spans = itertools.accumulate(p.size if p._p.is_cpu else 0 for p in weights)
        for index, key in enumerate(zip(groups, self.decay_flags, (n // _CPU_BATCH for n in spans), strict=True)):
            batches.setdefault(key, []).append(index)
        self._batches = list(batches.values())

    def _read_rates(self, learning_rate: Any, groups: list[Group]) -> None:
        default = read_rate(learning_rate, "learning_rate")
        own = {g: read_rate(g.lr, f"learning_rate_group_{g.number}") for g in dict.fromkeys(groups) if g.lr is not None}
        rates: list[Any] = [own.get(group, default) for group in groups]
        every = (default, *own.values())
        if len(lengths := {rate.learning_rate.size for rate in every if isinstance(rate, StoredRate)}) > 1:
            raise ValueError(f"the lists of learning rates must have one length, but got {sorted(lengths)}.")
        self.is_group_lr = bool(own)
        self.dynamic_lr = any(isinstance(rate, Cell) for rate in every)
        self.learning_rate: Any
        if not self.is_group_lr:
            self.learning_rate = default
        elif not self.dynamic_lr:
            self.learning_rate = ParameterTuple(rates)
        else:
            schedules = {id(rate): rate if isinstance(rate, Cell) else StoredRate(rate) for rate in every}
            self.learning_rate = CellList([schedules[id(rate)] for rate in rates], auto_prefix=False)

    def _read_decays(self, weight_decay: Any, groups: list[Group]) -> None:
        given = [weight_decay if group.weight_decay is None else group.weight_decay for group in groups]
        decays = {
            id(value): value
            if isinstance(value, Cell)
            else Tensor(checks.real("weight_decay", value, 0) * self.loss_scale, float32)
            for value in given
        }
        self.dynamic_weight_decay = any(isinstance(value, Cell) for value in given)
        self.exec_weight_decay = any(isinstance(value, Cell) or value > 0 for value in given)
        self.weight_decay: Any
        if self.is_group:
            self.weight_decay = tuple(decays[id(value)] for value in given)
            self.decay_flags = tuple(isinstance(value, Cell) or value > 0 for value in given)
        else:
            self.weight_decay = decays[id(weight_decay)]
            self.decay_flags = tuple("beta" not in p.name and "gamma" not in p.name for p in self.parameters)

    # The step.

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not summaries.after_update or state.updating or state.rehearsal:
            return super().__call__(*args, **kwargs)
        with override(updating=True):
            result = super().__call__(*args, **kwargs)
        for hook in summaries.after_update:
            hook()
        return result

    @api
    def construct(self, gradients: Sequence[Tensor]) -> tuple[bool, ...]:
        if len(checks.instance("gradients", gradients, tuple, list)) != len(self.parameters):
            raise ValueError(f"'gradients' must hold {len(self.parameters)} tensors, but got {len(gradients)}.")
        given = [unwrap_exact(gradient) for gradient in gradients]
        for parameter, gradient in zip(self.parameters, given, strict=True):
            if gradient.shape != parameter._p.shape:
                checks.shape_is(f"gradient of {parameter.name}", gradient, parameter.shape)
        with override(precision=None), torch.no_grad():
            decays, rates = self.get_weight_decay(), self.get_lr()
            if release.current().counts_every_step:
                writes.storage(self.global_step).add_(1)
            self._begin_step()
            for indices in self._batches:
                first = indices[0]
                lr = float(rates[first] if self.is_group_lr else rates)
                decay = float(decays[first] if self.is_group else decays) if self._decays(first) else 0.0
                self._update_batch(indices, given, lr, decay)
        return (True,) * len(given)

    def _update_batch(self, indices: list[int], gradients: Tensors, lr: float, weight_decay: float) -> None:
        stored = [[writes.storage(held[i]) for i in indices] for held in (self.parameters, *self._states())]
        # In half precision an epsilon of 1e-8 is 0, so those are updated through float32 copies.
        weights, *states = working = [[t.float() if t.itemsize < 4 else t for t in held] for held in stored]
        pairs = zip((gradients[i] for i in indices), weights, strict=True)
        given = [
            gradient if gradient.dtype is weight.dtype else gradient.to(weight.dtype) for gradient, weight in pairs
        ]
        self._update(Batch(weights, given, states, lr, weight_decay, self.grad_centralization_flags[indices[0]]))
        for held, updated in zip(stored, working, strict=True):
            for t, new in zip(held, updated, strict=True):
                if new is not t:
                    t.copy_(new)

    def _decays(self, index: int) -> bool:
        return self.exec_weight_decay and self.decay_flags[index]

    def _begin_step(self) -> None:
        """Advance the state that all Parameters share."""

    def _states(self) -> tuple[ParameterTuple, ...]:
        """The state that each Parameter has one of."""
        return ()

    def _update(self, batch: Batch) -> None:
        raise NotImplementedError("a subclass of Optimizer must define 'construct'.")

    def _prepared(self, batch: Batch) -> Tensors:
        """The gradients with the weight decay added, then centralized, then unscaled."""
        gradients = batch.gradients
        if batch.weight_decay:
            gradients = list(torch._foreach_add(gradients, batch.weights, alpha=batch.weight_decay))
        if batch.centralize:
            gradients = [_centralized(gradient) for gradient in gradients]
        return gradients if self.loss_scale == 1 else list(torch._foreach_mul(gradients, 1 / self.loss_scale))

    # The same pieces, for users' subclasses.

    def get_lr(self) -> Any:
        """The rate of this step, or with group rates, one for each Parameter."""
        rates = self.learning_rate
        if self.dynamic_lr:
            schedules = list(rates) if self.is_group_lr else [rates]
            values = {schedule: schedule(self.global_step).reshape(()) for schedule in dict.fromkeys(schedules)}
            rates = tuple(values[schedule] for schedule in schedules) if self.is_group_lr else values[rates]
        if (self.dynamic_lr or self.dynamic_weight_decay) and not release.current().counts_every_step:
            writes.storage(self.global_step).add_(1)
        return rates

    def get_weight_decay(self) -> Any:
        """The decay of this step times `loss_scale`, or with groups, one for each Parameter."""
        if not self.dynamic_weight_decay:
            return self.weight_decay
        decays = self.weight_decay if self.is_group else [self.weight_decay]
        values = {
            id(d): d(self.global_step) * self.loss_scale if isinstance(d, Cell) else d for d in dict.fromkeys(decays)
        }
        return tuple(values[id(decay)] for decay in decays) if self.is_group else values[id(self.weight_decay)]

    @api
    def get_lr_parameter(self, param: Parameter | list[Parameter]) -> Any:
        """The Parameter or schedule that holds the rate of `param`, or of each in a list."""
        if isinstance(checks.instance("param", param, Parameter, list), list):
            return [self.get_lr_parameter(item) for item in param]  # type: ignore[arg-type]
        index = next((i for i, parameter in enumerate(self.parameters) if parameter is param), None)
        if index is None:
            raise ValueError(f"'param' must be one of this optimizer's Parameters, but got {param}.")
        rate = self.learning_rate[index] if self.is_group_lr else self.learning_rate
        return rate.learning_rate if isinstance(rate, StoredRate) else rate

    def decay_weight(self, gradients: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """Add the weight decay to the gradients."""
        decays = self.get_weight_decay() if self.is_group else [self.get_weight_decay()] * len(gradients)
        return tuple(
            gradient + self.parameters[i] * decays[i].astype(gradient.dtype) if self._decays(i) else gradient
            for i, gradient in enumerate(gradients)
        )

    def gradients_centralization(self, gradients: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """Centralize the gradients of the groups that ask for it."""
        pairs = zip(map(unwrap_exact, gradients), self.grad_centralization_flags, strict=True)
        return wrap_all(_centralized(gradient) if flag else gradient for gradient, flag in pairs)

    def scale_grad(self, gradients: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """Divide the gradients by `loss_scale`."""
        return tuple(gradient if self.loss_scale == 1 else gradient * (1 / self.loss_scale) for gradient in gradients)


def _centralized(gradient: torch.Tensor) -> torch.Tensor:
    """Give each output channel zero mean. MindSpore does so only when the input channels are a multiple of 16."""
    if gradient.ndim < 2 or gradient.shape[1] % 16:
        return gradient
    return gradient - gradient.mean(tuple(range(1, gradient.ndim)), keepdim=True)
