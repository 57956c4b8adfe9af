"""The base of the optimizers that keep their settings in `param_groups`."""

from __future__ import annotations

import collections
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from ms_compat._core import aliasing, checks
from ms_compat._core.dtypes import float32, int32
from ms_compat._core.errors import api
from ms_compat._core.state import override
from ms_compat._ops.optim._update_rules import Scalar, Tensors
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import add_spare
from ms_compat.nn.optim._base import Gradients, decayed
from ms_compat.nn.optim._batch import apply_rule, batches, dense, in_types_of, one_each, scalar
from ms_compat.nn.optim._groups import listed
from ms_compat.nn.optim._registry import HoldsParameters
from ms_compat.ops import AssignAdd, Cast, HyperMap, Map

Group = dict[str, Any]


@dataclasses.dataclass
class Batch:
    """Parameters of one group. `weights` and `states` are updated in place, and `gradients` must not be."""

    weights: Tensors
    gradients: Tensors
    states: list[Tensors]
    lr: Scalar
    step: Scalar
    """1 in the first step."""

    def decayed(self, group: Group) -> Tensors:
        if not group["weight_decay"]:
            return self.gradients
        return list(torch._foreach_add(self.gradients, self.weights, alpha=group["weight_decay"]))

    def follow(self, rule: Callable[..., Sequence[torch.Tensor]], group: Group, *settings: Scalar) -> None:
        apply_rule(rule, [self.weights, *self.states], self.decayed(group), self.lr, *settings)


class Optimizer(HoldsParameters):
    """Call an optimizer with one gradient for each of its `parameters`. Each step reads `param_groups` afresh.

    Ours declare state with `_keep_state` and `_count_steps`, and implement `_apply_batch`. A user's subclass overrides
    `construct`.
    """

    @api
    def __init__(self, params: Any, defaults: Group) -> None:
        super().__init__(auto_prefix=False)
        entries = listed("params", params)
        self.defaults = defaults
        self.state: dict[Any, Any] = collections.defaultdict(dict)
        self.param_groups: list[Group] = []
        self.parameters = ParameterTuple(())
        self.lrs: list[Parameter] = []
        self.group_start_id = [0]
        self.map_, self.hyper_map = Map(), HyperMap()
        self._batch_indices: list[list[list[int]]] = []
        self._kept_states: dict[str, tuple[float, bool]] = {}
        self._step_counter: tuple[str, float] | None = None
        for group in entries if isinstance(entries[0], dict) else [{"params": entries}]:
            self.add_param_group(group)

    @api
    def add_param_group(self, param_group: Group) -> None:
        """Add Parameters with settings of their own. The dict is kept, and its rate becomes a Parameter."""
        given = checks.instance("param_group", param_group, dict)["params"]
        if isinstance(given, set):
            raise TypeError("'params' must have an order, but got a set.")
        members = [given] if isinstance(given, Parameter) else [checks.instance("params", p, Parameter) for p in given]
        known = set(map(id, self.parameters))
        if repeated := [p.name for p in members if id(p) in known]:
            raise ValueError(f"the Parameter {repeated[0]!r} is in more than one group.")
        settings = {**self.defaults, **param_group}
        rate = _rate(settings.get("lr"), f"learning_rate_group_{len(self.param_groups)}")
        decay = float(checks.real("weight_decay", settings.get("weight_decay", 0.0), 0))
        self.parameters = ParameterTuple((*self.parameters, *members))
        param_group.update(settings, params=members, lr=rate, weight_decay=decay)
        self.lrs.append(rate)
        self.param_groups.append(param_group)
        self._batch_indices.append(batches(members, [None] * len(members), self.group_start_id[-1]))
        self.group_start_id.append(len(self.parameters))
        for name, (start, is_scalar) in self._kept_states.items():
            self._extend_state(name, getattr(self, name), members, start, is_scalar)

    def __repr__(self) -> str:
        lines = [f"{self.cls_name} ("]
        for number, group in enumerate(self.param_groups):
            shown = {key: group[key].value() if isinstance(group[key], Parameter) else group[key] for key in group}
            settings = "".join(f"    {key}: {shown[key]}\n" for key in sorted(shown) if key != "params")
            lines.append(f"Parameter Group {number}\n{settings}")
        return "\n".join(lines) + ")"

    def _decay_weight(self, weight_decay: float, params: Sequence[Parameter], gradients: Gradients) -> Gradients:
        """Add the weight decay to the gradients."""
        if not weight_decay:
            return gradients
        return tuple(decayed(gradient, p, weight_decay) for gradient, p in zip(gradients, params, strict=True))

    # Declaring state.

    def _keep_state(self, name: str, start: float = 0.0, is_scalar: bool = False) -> None:
        """Give each Parameter a state in the attribute `name`. As in MindSpore, checkpoints leave out scalar ones."""
        self._kept_states[name] = start, is_scalar
        self._extend_state(name, (), self.parameters, start, is_scalar)

    def _extend_state(self, name: str, held: Any, members: Sequence[Parameter], start: float, is_scalar: bool) -> None:
        if is_scalar:
            setattr(self, name, [*held, *(Parameter(Tensor(start), f"{name}_{p.name}") for p in members)])
        else:
            setattr(self, name, ParameterTuple((*held, *ParameterTuple(members).clone(name, start))))

    def _count_steps(self, name: str, start: Tensor) -> None:
        """Count the steps in the attribute `name`."""
        self._step_counter = name, float(start)
        setattr(self, name, Parameter(start, name))

    # The step.

    @api
    def construct(self, gradients: Gradients) -> bool:
        given = [dense(g, p) for g, p in zip(one_each(gradients, self.parameters), self.parameters, strict=True)]
        with override(precision=None), torch.no_grad():
            step: Scalar = 0
            if self._step_counter:
                name, start = self._step_counter
                step = scalar(aliasing.storage(getattr(self, name)).add_(1).double()) - start
            for number, group in enumerate(self.param_groups):
                lr, held = self._rate_of(group), (self.parameters, *self._state_tuples(number))
                for indices in self._batch_indices[number]:
                    with self._writable_for_step(held, indices) as (weights, *states):
                        part = in_types_of(weights, (given[i] for i in indices))
                        part = list(torch._foreach_neg(part)) if group.get("maximize") else part
                        self._apply_batch(Batch(weights, part, states, lr, step), group)
        return True

    def _rate_of(self, group: Group) -> Scalar:
        return scalar(group["lr"])

    def _batched_parameters(self) -> Iterator[Parameter]:
        for number, batches_of_group in enumerate(self._batch_indices):
            for held in (self.parameters, *self._state_tuples(number)):
                yield from (held[i] for indices in batches_of_group for i in indices)

    def _state_tuples(self, group_number: int) -> list[Any]:
        """Each state of the group's members, by their positions in `parameters`."""
        return [getattr(self, name) for name in self._kept_states]

    def _apply_batch(self, batch: Batch, group: Group) -> None:
        raise NotImplementedError("a subclass of Optimizer must define 'construct'.")


def _rate(value: Any, name: str) -> Parameter:
    if isinstance(value, Tensor):
        checks.rank("lr", value._t, 0)
        return Parameter(value.astype(float32), name)
    return Parameter(Tensor(checks.real("lr", value, 0), float32), name)


def check_not_less_than(arg_value: Any, arg_name: str, prim: str, value: float = 0.0) -> None:
    """Refuse a setting of the optimizer `prim` that is below `value`."""
    if arg_value < value:
        raise ValueError(f"For {prim!r}, '{arg_name}' must be at least {value}, but got {arg_value}.")


def check_not_less_than_without_equal(arg_value: Any, arg_name: str, prim: str, value: float = 0.0) -> None:
    """Refuse a setting of the optimizer `prim` that is not above `value`."""
    if arg_value <= value:
        raise ValueError(f"For {prim!r}, '{arg_name}' must be more than {value}, but got {arg_value}.")


add_spare(Optimizer, assignadd=AssignAdd, op_cast=Cast, increase_tensor=lambda optimizer: Tensor(1, int32))
