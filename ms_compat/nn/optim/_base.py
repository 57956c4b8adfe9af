"""An optimizer's settings, and the members from which users build optimizers of their own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import aliasing, changes, checks, declare, device
from ms_compat._core.base import unwrap_exact, wrap
from ms_compat._core.dtypes import float32, int32
from ms_compat._core.errors import api
from ms_compat._ops.indexing import gathering
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.sparse_tensor import RowTensor
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.container import CellList
from ms_compat.nn.optim import _rows
from ms_compat.nn.optim._batch import batches, constant
from ms_compat.nn.optim._groups import Group, read_params
from ms_compat.nn.optim._rates import StoredRate, read_rate
from ms_compat.nn.optim._registry import HoldsParameters
from ms_compat.ops import AssignAdd, HyperMap, Map

TARGETS = ("CPU", "Ascend", "GPU")

Gradients = Sequence[Any]
"""A Tensor or a RowTensor for each Parameter."""


class OptimizerBase(HoldsParameters):
    # Every process updates every Parameter, and each is a tensor of its own.
    use_parallel = False
    param_rank = None
    _use_flattened_params = False

    @api
    def __init__(self, learning_rate: Any, parameters: Any, weight_decay: Any = 0.0, loss_scale: float = 1.0) -> None:
        super().__init__(auto_prefix=False)
        weights, given_groups, self.is_group_params_ordered = read_params(parameters)
        groups = given_groups or [Group(0)] * len(weights)
        self.is_group = given_groups is not None
        self.loss_scale = float(checks.real("loss_scale", loss_scale, 0, ends="()"))
        self.reciprocal_scale: Any = Tensor(1 / self.loss_scale, float32)
        self.need_scale = self.loss_scale != 1
        self.global_step = Parameter(Tensor([0], int32), "global_step")
        rates = self._read_rates(learning_rate, groups)
        self.parameters = self._parameters = ParameterTuple(weights)
        decays = self._read_decays(weight_decay, groups)
        self.grad_centralization_flags = tuple(group.grad_centralization for group in groups)
        self.grad_centralization = any(self.grad_centralization_flags)
        self._batch_indices = batches(weights, zip(groups, self.decay_flags, strict=True))
        if self.is_group:
            self.group_params, self.group_lr, self.group_weight_decay = weights, rates, decays
            self.group_grad_centralization = list(self.grad_centralization_flags)

        self.param_length = len(weights)
        self.optim_filter = (True,) * len(weights)
        self.ps_parameters = (False,) * len(weights)
        self.cache_enable = tuple(weight.cache_enable for weight in weights)
        self._user_parameters = [weight.name for weight in weights]
        self._unique = not any(weight.unique for weight in weights)
        self._target = device.target()
        self.assignadd = AssignAdd()
        self.global_step_increase_tensor = Tensor([1] if changes.counts_every_step.holds else 1, int32)
        self.map_, self.map_reverse = Map(), Map(None, True)
        self.hyper_map, self.hyper_map_reverse = HyperMap(), HyperMap(None, True)

    def _read_rates(self, learning_rate: Any, groups: list[Group]) -> list[Any]:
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
            rates = [schedules[id(rate)] for rate in rates]
            self.learning_rate = CellList(rates, auto_prefix=False)
        return rates

    def _read_decays(self, weight_decay: Any, groups: list[Group]) -> list[Any]:
        given = [weight_decay if group.weight_decay is None else group.weight_decay for group in groups]
        scaled = [d if isinstance(d, Cell) else checks.real("weight_decay", d, 0) * self.loss_scale for d in given]
        held = {d: d if isinstance(d, Cell) else Tensor(d, float32) for d in dict.fromkeys(scaled)}
        dynamic = tuple(isinstance(decay, Cell) for decay in scaled)
        active = tuple(isinstance(decay, Cell) or decay > 0 for decay in scaled)
        self.dynamic_weight_decay, self.exec_weight_decay = any(dynamic), any(active)
        self.dynamic_decay_flags = dynamic if self.is_group else dynamic[0]
        self.weight_decay: Any = tuple(held[decay] for decay in scaled) if self.is_group else held[scaled[0]]
        by_name = tuple("beta" not in p.name and "gamma" not in p.name for p in self.parameters)
        self.decay_flags = active if self.is_group else by_name
        return scaled

    # Where and how MindSpore would run a step. Both are kept, and change no result.

    @property
    def unique(self) -> bool:
        return self._unique

    @unique.setter
    @api
    def unique(self, value: bool) -> None:
        self._unique = checks.flag("unique", value)

    @property
    def target(self) -> str:
        return self._target

    @target.setter
    def target(self, value: str) -> None:
        self._set_target(value)

    def _set_target(self, value: str) -> None:
        raise NotImplementedError(f"For {self.cls_name!r}, 'target' cannot be set, but got {value!r}.")

    def _set_base_target(self, value: str) -> None:
        """The step can move to the host, but not from one device to another."""
        checks.one_of("target", checks.instance("target", value, str), TARGETS)
        if value not in ("CPU", self._target):
            raise ValueError(f"For {self.cls_name!r}, 'target' cannot change from {self._target!r} to {value!r}.")
        self._is_device, self._target = value != "CPU", value

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.dynamic_lr:
            rates = self.learning_rate if self.is_group_lr else [self.learning_rate]
            lists = (rate for rate in rates if isinstance(rate, StoredRate) and rate.learning_rate.ndim)
            if (first := next(lists, None)) is not None:  # they all have one length
                first.check_update(self.global_step, self.cls_name)
        return super().__call__(*args, **kwargs)

    _takes_norms = False

    def _needed_whole(self) -> list[Parameter]:
        flags = getattr(self, "grad_centralization_flags", ())
        return [weight for weight, flag in zip(self.parameters, flags, strict=False) if flag or self._takes_norms]

    # The settings of this step.

    def get_lr(self) -> Any:
        """The rate of this step, or with group rates, one for each Parameter."""
        rates = self._current_rates()
        if self._is_dynamic_lr_or_weight_decay() and not changes.counts_every_step.holds:
            aliasing.storage(self.global_step).add_(1)
        return rates

    def _current_rates(self) -> Any:
        rates = self.learning_rate
        if not self.dynamic_lr:
            return rates
        schedules = list(rates) if self.is_group_lr else [rates]
        values = {schedule: schedule(self.global_step).reshape(()) for schedule in dict.fromkeys(schedules)}
        return tuple(values[schedule] for schedule in schedules) if self.is_group_lr else values[rates]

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

    def _is_dynamic_lr_or_weight_decay(self) -> bool:
        return self.dynamic_lr or self.dynamic_weight_decay

    def _decays_weight(self, index: int) -> bool:
        return self.exec_weight_decay and self.decay_flags[index]

    # The pieces of a step.

    def flatten_gradients(self, gradients: Gradients) -> Gradients:
        """The gradients as they are, since weights are never flattened."""
        return gradients

    def decay_weight(self, gradients: Gradients) -> Gradients:
        """Add the weight decay to the gradients."""
        if not self.exec_weight_decay:
            return gradients
        decays = self.get_weight_decay() if self.is_group else [self.get_weight_decay()] * len(gradients)
        return tuple(
            decayed(gradient, self._parameters[i], decays[i]) if self.decay_flags[i] else gradient
            for i, gradient in enumerate(gradients)
        )

    def gradients_centralization(self, gradients: Gradients) -> Gradients:
        """Centralize the gradients of the groups that ask for it."""
        if not self.is_group:
            return gradients
        pairs = zip(gradients, self.grad_centralization_flags, strict=True)
        return tuple(_like(g, wrap(centralized(unwrap_exact(_values(g))))) if flag else g for g, flag in pairs)

    def scale_grad(self, gradients: Gradients) -> Gradients:
        """Divide the gradients by `loss_scale`."""
        if not self.need_scale:
            return gradients
        scale = constant(self.reciprocal_scale)
        return tuple(_like(gradient, _values(gradient) * scale) for gradient in gradients)

    def _grad_sparse_indices_deduplicate(self, gradients: Gradients) -> Gradients:
        """On a device, list each row of a RowTensor once."""
        if self._target == "CPU" or not self._unique:
            return gradients
        return tuple(_merged(gradient) if isinstance(gradient, RowTensor) else gradient for gradient in gradients)

    @declare.no_effect("optim_result", "It only orders the nodes of a graph")
    def broadcast_params(self, optim_result: Any) -> list[tuple[Parameter, ...]]:
        """The Parameters that each process has updated for the others. Here that is one share, which all hold."""
        return [tuple(self._parameters)]


def decayed(gradient: Any, weight: Parameter, decay: Any) -> Any:
    """`gradient + decay * weight`, in the rows that the gradient has."""
    rows = gathering.gather(weight, gradient.indices, 0) if isinstance(gradient, RowTensor) else weight
    return _like(
        gradient, _values(gradient) + rows * (decay.astype(weight.dtype) if isinstance(decay, Tensor) else decay)
    )


def centralized(gradient: torch.Tensor) -> torch.Tensor:
    """Give each output channel zero mean. MindSpore does so only when the input channels are a multiple of 16."""
    if gradient.ndim < 2 or gradient.shape[1] % 16:
        return gradient
    return gradient - gradient.mean(tuple(range(1, gradient.ndim)), keepdim=True)


def _values(gradient: Any) -> Any:
    return gradient.values if isinstance(gradient, RowTensor) else gradient


def _like(gradient: Any, values: Tensor) -> Any:
    return RowTensor(gradient.indices, values, gradient.shape) if isinstance(gradient, RowTensor) else values


def _merged(gradient: RowTensor) -> RowTensor:
    rows, values = _rows.merged(unwrap_exact(gradient.indices), unwrap_exact(gradient.values))
    return RowTensor(wrap(rows), wrap(values), gradient.shape)
