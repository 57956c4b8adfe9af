"""`mindspore.nn.wrap.cell_wrapper`."""

from ms_compat.common import Tensor
from ms_compat.nn import Cell
from ms_compat.nn.wrap.micro_batches import micro_batch
from ms_compat.ops import StridedSlice

__all__ = ["_MicroBatch"]


class _MicroBatch(Cell):
    """Part `i` of `micro_size` equal parts of each input's first axis."""

    def __init__(self, micro_size: int) -> None:
        super().__init__()
        self.micro_size = micro_size
        self.strided_slice = StridedSlice()  # on which libraries leave marks for MindSpore's compiler

    def construct(self, i: int, *inputs: Tensor) -> tuple[Tensor, ...]:
        return micro_batch(self, i, inputs)
