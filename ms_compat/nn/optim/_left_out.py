"""Optimizers that scripts import for an option, and that cannot run here."""

from typing import Any

from ms_compat._core import left_out

thor = left_out.function("thor", "this second-order optimizer needs kernels of its own")


class _AdaSum:
    def __init__(self, optimizer: Any) -> None:
        left_out.refuse(type(self).__name__, left_out.CLUSTER)


class AdaSumByGradWrapCell(_AdaSum):
    _left_out = left_out.CLUSTER


class AdaSumByDeltaWeightWrapCell(_AdaSum):
    _left_out = left_out.CLUSTER
