"""Data parallelism: every process takes the same step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ms_compat._core import aliasing, checks, declare, parallel
from ms_compat._core.base import unwrap_exact, wrap
from ms_compat._core.errors import api
from ms_compat.common.parameter import Parameter
from ms_compat.communication import _collectives
from ms_compat.communication.management import HCCL_WORLD_COMM_GROUP, process_group
from ms_compat.nn.cell import Cell

__all__ = ["DistributedGradReducer"]


@declare.no_effect("fusion_type", "Gradients are always sent in buckets")
class DistributedGradReducer(Cell):
    """Sums the gradients of `parameters` over the processes. With `mean`, it divides them by `degree`.

    It leaves those of `layerwise_parallel` Parameters alone. Under the setting `parameter_broadcast`, making it gives
    every process the first one's values of the others.
    """

    @api
    def __init__(
        self,
        parameters: Sequence[Parameter],
        mean: bool | None = None,
        degree: int | None = None,
        fusion_type: int = 1,
        group: str = HCCL_WORLD_COMM_GROUP,
    ) -> None:
        super().__init__(auto_prefix=False)
        self.group = group
        self.mean = parallel.get_auto_parallel_context("gradients_mean") if mean is None else mean
        self.degree = process_group(group).size() if degree is None else degree
        if type(self.degree) is not int or self.degree < 1:
            raise ValueError(f"'degree' must be a positive int, but got {degree!r}.")
        if (declared := parallel.get_auto_parallel_context("device_num")) != parallel.world_size():
            raise ValueError(
                f"'device_num' is {declared}, but there are {parallel.world_size()} processes. "
                f"Start the program with 'ms-compat run --nproc {declared}'."
            )
        self.allreduce_filter = tuple(not parameter.layerwise_parallel for parameter in parameters)
        if parallel.get_auto_parallel_context("parameter_broadcast"):
            for shared in (parameter for parameter in parameters if not parameter.layerwise_parallel):
                aliasing.assign(shared, _collectives.broadcast(shared._p.detach(), process_group(group), 0))

    @api
    def construct(self, grads: Sequence[Any]) -> tuple[Any, ...]:
        if len(checks.instance("grads", grads, tuple, list)) != len(self.allreduce_filter):
            raise ValueError(f"'grads' must hold {len(self.allreduce_filter)} tensors, but got {len(grads)}.")
        shared = [index for index, reduces in enumerate(self.allreduce_filter) if reduces]
        tensors = [unwrap_exact(grads[index]) for index in shared]
        # Half precision would overflow or round in the sum.
        widened = [t.float() if t.is_floating_point() and t.itemsize < 4 else t for t in tensors]
        sums = _collectives.sum_in_buckets(widened, process_group(self.group), 1 / self.degree if self.mean else 1)
        reduced = {index: wrap(total.to(t.dtype)) for index, total, t in zip(shared, sums, tensors, strict=True)}
        return tuple(reduced.get(index, gradient) for index, gradient in enumerate(grads))
