"""The base of the optimizers."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, TypeVar, cast

import torch

from ms_compat._core import aliasing, changes, declare
from ms_compat._core.errors import api
from ms_compat._core.state import override
from ms_compat._ops.optim import _moments
from ms_compat._ops.optim._update_rules import Scalar, Tensors
from ms_compat.common.parameter import Parameter
from ms_compat.common.sparse_tensor import RowTensor
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.optim import _rows
from ms_compat.nn.optim._base import Gradients, OptimizerBase, centralized
from ms_compat.nn.optim._batch import (
    apply_rule,
    constant,
    dense,
    in_types_of,
    one_each,
    scalar,
)

F = TypeVar("F", bound=Callable[..., None])


def opt_init_args_register(fn: F) -> F:
    """Have an optimizer's `__init__` keep its arguments, in `init_params`, `init_learning_rate` and `init_args`."""
    signature = inspect.signature(fn)

    @functools.wraps(fn)
    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        call = signature.bind(self, *args, **kwargs)
        if isinstance(call.arguments.get("params"), Iterator):  # which could be neither read again nor copied
            call.arguments["params"] = list(call.arguments["params"])
        call.apply_defaults()
        given = dict(list(call.arguments.items())[1:])
        if "params" in given:
            self.init_params = {"params": given.pop("params")}
        if "optimizer" in given:
            self.init_params = dict(getattr(given.pop("optimizer"), "init_params", {}))
        if "learning_rate" in given:
            rate = given.pop("learning_rate")
            rate = rate.asnumpy().tolist() if isinstance(rate, Tensor) else rate
            self.init_learning_rate = None if isinstance(rate, Cell | Iterator) else rate
        self.init_args = given
        fn(*call.args, **call.kwargs)

    return cast(F, init)


@dataclasses.dataclass
class Batch:
    """Parameters that share their settings, and are updated together.

    `weights` and each list in `states` are updated in place. `gradients` are the caller's, and must not be.
    """

    weights: Tensors
    gradients: Tensors
    states: list[Tensors]
    lr: Scalar
    weight_decay: Scalar | None
    centralize: bool


@declare.no_effect("use_locking", "Updates take no lock")
class Optimizer(OptimizerBase):
    """Call an optimizer with one gradient for each of its `parameters`, to update them.

    Ours implement `_state_tuples` and `_apply_batch`. A user's subclass overrides `construct`, and uses the members of
    the base. No private name here is an everyday word, such as it might choose.
    """

    _reads_step = False
    """The update depends on `global_step`, which must therefore advance in every release."""
    _other_rows: Literal["step", "rest"] | None = None
    """What the rows do that a RowTensor leaves out, if the optimizer takes one. They step with a gradient of 0."""

    @api
    def construct(self, gradients: Gradients) -> Any:
        given: list[Any] = [
            _rows.checked(gradient, p) if self._other_rows and type(gradient) is RowTensor else dense(gradient, p)
            for gradient, p in zip(one_each(gradients, self.parameters), self.parameters, strict=True)
        ]
        for i, parameter in enumerate(self.parameters if self._other_rows else ()):
            is_dense = type(given[i]) is not RowTensor
            if parameter._has_sparse_gradient and is_dense and (self._other_rows == "rest" or self._decays_weight(i)):
                given[i] = _rows.of_dense(given[i])
        with override(precision=None), torch.no_grad():
            decays, rates = self.get_weight_decay(), self.get_lr()
            if changes.counts_every_step.holds or (self._reads_step and not self._is_dynamic_lr_or_weight_decay()):
                aliasing.storage(self.global_step).add_(1)
            correction = self._begin_step()
            for indices in self._batch_indices:
                first = indices[0]
                lr = scalar(rates[first] if self.is_group_lr else rates)
                lr = lr if correction is None else lr * correction
                decay = (
                    self._decay_of(decays[first] if self.is_group else decays) if self._decays_weight(first) else None
                )
                if self._other_rows and (sparse := [i for i in indices if type(given[i]) is RowTensor]):
                    indices = [i for i in indices if i not in sparse]
                    for index in sparse:
                        self._update_rows(index, given[index], lr, decay)
                if indices:
                    self._update_batch(indices, given, lr, decay)
        return (True,) * len(given)

    def _batched_parameters(self) -> Iterable[Parameter]:
        return itertools.chain(self.parameters, *self._state_tuples())

    def _decay_of(self, decay: Any) -> Scalar | None:
        return scalar(decay) if self.dynamic_weight_decay else constant(decay) or None

    def _update_batch(self, indices: list[int], gradients: Tensors, lr: Scalar, weight_decay: Scalar | None) -> None:
        with self._writable_for_step((self.parameters, *self._state_tuples()), indices) as (weights, *states):
            given = in_types_of(weights, (gradients[i] for i in indices))
            self._apply_batch(
                Batch(weights, given, states, lr, weight_decay, self.grad_centralization_flags[indices[0]])
            )

    def _update_rows(self, index: int, gradient: RowTensor, lr: Scalar, weight_decay: Scalar | None) -> None:
        """A row decays once for each time that it is listed, and then takes one step with the sum."""
        with self._writable_for_step((self.parameters, *self._state_tuples()), [index]) as held:
            weight, rows = held[0][0], gradient.indices._t
            values = gradient.values._t.to(weight.dtype)
            rows, values = _rows.merged(rows, values if weight_decay is None else values + weight_decay * weight[rows])
            if self._other_rows == "step":
                working, values = held, torch.zeros_like(weight).index_copy_(0, rows, values)
            else:
                working = [[t[rows]] for (t,) in held]
            self._apply_batch(Batch(working[0], [values], working[1:], lr, None, self.grad_centralization_flags[index]))
            if working is not held:
                for (t,), (part,) in zip(held, working, strict=True):
                    t[rows] = part

    def _begin_step(self) -> Scalar | None:
        """Advance the state that all Parameters share. The result, if any, is a factor for this step's rates."""
        return None

    def _state_tuples(self) -> tuple[Sequence[Parameter], ...]:
        """The state that each Parameter has one of."""
        return ()

    def _apply_batch(self, batch: Batch) -> None:
        raise NotImplementedError("a subclass of Optimizer must define 'construct'.")

    def _prepared_gradients(self, batch: Batch) -> Tensors:
        """The gradients with the weight decay added, then centralized, then unscaled."""
        gradients = batch.gradients
        if batch.weight_decay is not None:
            gradients = _moments.plus_scaled(gradients, batch.weights, batch.weight_decay)
        if batch.centralize:
            gradients = [centralized(gradient) for gradient in gradients]
        return list(torch._foreach_mul(gradients, 1 / self.loss_scale)) if self.need_scale else gradients

    def _follow_rule(self, rule: Callable[..., Sequence[torch.Tensor]], batch: Batch, *settings: Scalar) -> None:
        apply_rule(rule, [batch.weights, *batch.states], self._prepared_gradients(batch), *settings)
