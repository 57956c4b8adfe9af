"""Training with a scaled loss, which keeps small float16 gradients from vanishing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from ms_compat import ops
from ms_compat._core import checks, declare, dtypes, overflow, parallel, tree
from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat._core.errors import api
from ms_compat._ops.elementwise import binary_math
from ms_compat.autodiff._tape import Recording
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.optim._batch import is_ours
from ms_compat.nn.wrap.cell_wrapper import TrainOneStepCell

__all__ = ["DynamicLossScaleUpdateCell", "FixedLossScaleUpdateCell", "TrainOneStepWithLossScaleCell"]

_grad_scale = ops.MultitypeFuncGraph("grad_scale")


@_grad_scale.register("Tensor", "Tensor")
def _unscaled(scale: Tensor, gradient: Tensor) -> Tensor:
    return binary_math.scaled(gradient, ops.reciprocal(scale))


# Hand-written steps that accumulate gradients import these two. Each unscales one gradient, and empties the sum.
grad_scale, shard_grad_scale = ops.MultitypeFuncGraph("grad_scale"), ops.MultitypeFuncGraph("shard_grad_scale")


@shard_grad_scale.register("Tensor", "Tensor", "Tensor")
def _unscaled_last(scale: Tensor, gradient: Tensor, accumulated: Tensor) -> Tensor:
    result = gradient * ops.reciprocal(scale)
    ops.assign(accumulated, ops.zeros_like(accumulated))
    return result


@grad_scale.register("Tensor", "Tensor", "Tensor")
def _unscaled_sum(scale: Tensor, gradient: Tensor, accumulated: Tensor) -> Tensor:
    return _unscaled_last(scale, accumulated, accumulated)


class FixedLossScaleUpdateCell(Cell):
    """Leaves the scale alone, and returns `overflow`."""

    def __init__(self, loss_scale_value: float) -> None:
        super().__init__()
        self.loss_scale_value = loss_scale_value

    def get_loss_scale(self) -> float:
        """The scale to start with."""
        return self.loss_scale_value

    def construct(self, _: Tensor, overflow: Tensor) -> Tensor:
        return overflow


class DynamicLossScaleUpdateCell(Cell):
    """Shrinks the scale on overflow, down to 1, and grows it after `scale_window` good steps. Returns `overflow`."""

    def __init__(self, loss_scale_value: float, scale_factor: float, scale_window: int) -> None:
        super().__init__()
        self.loss_scale_value = loss_scale_value
        self.scale_factor = Tensor(scale_factor, dtypes.float32)
        self.scale_window = Tensor(scale_window, dtypes.int32)
        self.cur_iter = Parameter(Tensor(1, dtypes.int32), "current_iterator_step")
        self.last_overflow_iter = Parameter(Tensor(0, dtypes.int32), "last_overflow_iterator_step")

    def get_loss_scale(self) -> float:
        """The scale to start with."""
        return self.loss_scale_value

    @api
    def construct(self, loss_scale: Tensor, overflow: Tensor) -> Tensor:
        scale, factor, overflowed = unwrap_exact(loss_scale), self.scale_factor._t, Tensor(overflow)._t.reshape(())
        now, last = self.cur_iter._t, self.last_overflow_iter._t
        due = now - last >= self.scale_window._t
        grown = torch.where(due, scale * factor, scale)
        ops.assign(loss_scale, wrap(torch.where(overflowed, (scale * factor.reciprocal()).clamp(min=1), grown)))
        ops.assign(self.last_overflow_iter, wrap(torch.where(overflowed | due, now, last)))
        ops.assign_add(self.cur_iter, 1)
        return overflow


@declare.departure("Each of several outputs is scaled")
class TrainOneStepWithLossScaleCell(TrainOneStepCell):
    """A step that is skipped if a gradient is not finite. Returns the loss, whether it was skipped, and the scale.

    `scale_sense` is the scale, or a Cell that updates it.
    """

    @api
    def __init__(self, network: Cell, optimizer: Cell, scale_sense: Tensor | Cell) -> None:
        super().__init__(network, optimizer)
        checks.instance("scale_sense", scale_sense, Tensor, Cell)
        # For subclasses.
        self.hyper_map = ops.HyperMap()
        self.base, self.base0 = Tensor(1, dtypes.float32), Tensor(0, dtypes.int32)
        self.reduce_sum, self.reduce_all, self.allreduce = ops.ReduceSum(), ops.ReduceAll(), ops.AllReduce()
        self.less_equal, self.equal, self.logic_not = ops.LessEqual(), ops.Equal(), ops.LogicalNot()
        self.is_distributed = self.parallel_mode != parallel.ParallelMode.STAND_ALONE
        self.gpu_target = True  # the branch that looks at the gradients

        self.loss_scaling_manager: Any = scale_sense if isinstance(scale_sense, Cell) else None
        if not isinstance(scale_sense, Tensor):
            scale_sense = Tensor(scale_sense.get_loss_scale(), dtypes.float32)
        elif scale_sense.shape not in ((), (1,)):
            raise ValueError(f"'scale_sense' must have shape () or (1,), but got {scale_sense.shape}.")
        self.scale_sense = Parameter(scale_sense, "scale_sense")

    def construct(self, *inputs: Any) -> tuple[Any, Tensor, Tensor]:
        recording = Recording(lambda _: self.network(*inputs), self.weights)
        loss = recording.release(recording.output)
        status, scale = self.start_overflow_check(loss, self.scale_sense)
        seeds = [scale._t.reshape(()).to(x._t.dtype).expand_as(x._t) for x in tree.leaves(loss, TensorBase)]
        inverse = wrap(scale._t.reshape(()).reciprocal())
        gradients = self.grad_reducer(tuple(binary_math.scaled(x, inverse) for x in recording.pull_back(seeds)))
        overflowed = self.get_overflow_status(status, gradients)
        skip = self.process_loss_scale(overflowed)
        if isinstance(skip, Tensor) and is_ours(self.optimizer):
            self.optimizer._step_unless(skip, gradients)
        elif not skip:
            self.optimizer(gradients)
        return loss, overflowed, scale

    @api
    def set_sense_scale(self, sens: Tensor) -> None:
        self.scale_sense.set_data(checks.instance("sens", sens, Tensor))

    @declare.no_effect("pre_cond", "It only orders the nodes of a graph")
    def start_overflow_check(self, pre_cond: Any, compute_input: Any) -> tuple[Tensor, Any]:
        """A status for `get_overflow_status`, and `compute_input`."""
        return ops.zeros(8, dtypes.int32), compute_input

    @declare.no_effect("status", "The tensors themselves are tested")
    def get_overflow_status(self, status: Any, compute_output: Sequence[Tensor]) -> Tensor:
        """Whether any of the tensors, in any process, is not finite."""
        found = wrap(~overflow.all_finite([x._t for x in tree.leaves(compute_output, TensorBase)]))
        return self.allreduce(found.float()) > 0 if self.is_distributed and parallel.world_size() > 1 else found

    def process_loss_scale(self, overflow: Tensor) -> Tensor:
        """Update the scale, and return whether to skip the step."""
        return overflow if self.loss_scaling_manager is None else self.loss_scaling_manager(self.scale_sense, overflow)
