"""Learning rates that depend on the step."""

from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell


class LearningRateSchedule(Cell):
    """The base of schedules. A subclass maps `global_step`, an int32 tensor of one element, to a rate."""

    def construct(self, global_step: Tensor) -> Tensor:
        raise NotImplementedError(f"For {self.cls_name!r}, the method 'construct' is not defined.")
