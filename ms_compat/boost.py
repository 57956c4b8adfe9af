"""`mindspore.boost`: summing gradients over several steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ms_compat import nn, ops
from ms_compat._core import checks, dtypes
from ms_compat._core.errors import api
from ms_compat.common import Parameter, Tensor

gradient_accumulation_op = ops.MultitypeFuncGraph("gradient_accumulation_op")
gradient_clear_op = ops.MultitypeFuncGraph("gradient_clear_op")


@gradient_accumulation_op.register("Number", "Tensor", "Tensor")
def _accumulate(steps: int, total: Parameter, gradient: Tensor) -> Tensor:
    ops.assign_add(total, gradient / steps)
    return total


@gradient_clear_op.register("Tensor")
def _clear(total: Parameter) -> Tensor:
    return ops.assign(total, ops.zeros_like(total))


class GradientAccumulation(nn.Cell):
    """At every `max_accumulation_step`th call, give `optimizer` the mean of the gradients. Returns the loss."""

    @api
    def __init__(self, max_accumulation_step: int, optimizer: nn.Optimizer) -> None:
        super().__init__()
        self._max_accumulation_step = checks.integer("max_accumulation_step", max_accumulation_step, at_least=1)
        self.optimizer = optimizer
        self.weights = optimizer.parameters
        self._grad_accumulation = self.weights.clone("grad_accumulation", "zeros")
        self._accumulation_step = Parameter(Tensor(0, dtypes.int32), "accumulation_step")

    def construct(self, loss: Any, grads: Sequence[Tensor]) -> Any:
        for total, gradient in zip(self._grad_accumulation, grads, strict=True):
            _accumulate(self._max_accumulation_step, total, gradient)
        if ops.assign_add(self._accumulation_step, 1) >= self._max_accumulation_step:
            self.optimizer(self._grad_accumulation)
            for total in (*self._grad_accumulation, self._accumulation_step):
                _clear(total)
        return loss
