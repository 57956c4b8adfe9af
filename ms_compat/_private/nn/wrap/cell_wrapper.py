"""`mindspore.nn.wrap.cell_wrapper`."""

from ms_compat.common import Tensor
from ms_compat.nn import Cell

__all__ = ["_MicroBatch"]


class _MicroBatch(Cell):
    """Part `i` of `micro_size` equal parts of each input's first axis."""

    def __init__(self, micro_size: int) -> None:
        super().__init__()
        self.micro_size = micro_size

    def construct(self, i: int, *inputs: Tensor) -> tuple[Tensor, ...]:
        count = self.micro_size
        if uneven := [len(x) for x in inputs if len(x) % count]:
            raise ValueError(f"For '_MicroBatch', a batch of {uneven[0]} cannot be cut into {count} equal parts.")
        return tuple(x[i * len(x) // count : (i + 1) * len(x) // count] for x in inputs)
