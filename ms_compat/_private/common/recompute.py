"""`mindspore.common.recompute`: the parts from which libraries build a recomputation of their own."""

from collections.abc import Sequence
from typing import Any

from ms_compat import log
from ms_compat.autodiff import GradOperation, recompute
from ms_compat.common import Tensor
from ms_compat.nn import Cell

__all__ = ["_RecomputeCell", "_check_input_args_validate", "_padding_input_grads"]


class _RecomputeCell(Cell):
    """`recompute` as a Cell, for a Cell or a method of one. The other members serve a subclass's `bprop`."""

    def __init__(self, block: Any) -> None:
        super().__init__(auto_prefix=False)
        self.net = block
        self.owner = getattr(block, "__self__", block)
        self.internal_params = self.owner.trainable_params()
        self.grad = GradOperation(get_all=True, get_by_list=True, sens_param=True)
        vars(self).update(args=[], kwargs=[], save_rng_state=False, cpu_rng_state=None)

    def construct(self, *args: Any, **kwargs: Any) -> Any:
        kwargs.pop("save_rng_state", None)
        return recompute(self.net, *args, **kwargs)


def _check_input_args_validate(block: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
    if not any(isinstance(x, Tensor) for x in (*args, *kwargs.values())):
        log.warning("No input of the recomputed block is a Tensor.")


def _padding_input_grads(args: Sequence[Any], input_grads: list[Any]) -> None:
    """Make `input_grads`, which has those of the Tensors, hold an entry for each of `args`."""
    if len(input_grads) != (count := sum(isinstance(x, Tensor) for x in args)):
        raise ValueError(f"For 'recompute', {count} inputs are Tensors, but there are {len(input_grads)} gradients.")
    for position, x in enumerate(args):
        if not isinstance(x, Tensor):
            holds_tensors = isinstance(x, list | tuple) and any(isinstance(item, Tensor) for item in x)
            input_grads.insert(position, [None] * len(x) if holds_tensors else None)
