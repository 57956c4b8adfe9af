"""Linear, dropout, and the layers that only reshape."""

from __future__ import annotations

from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn.functional import dropping
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.basic import Flatten, Identity, Linear

__all__ = ["Dropout", "Dropout2d", "Flatten", "Identity", "Linear"]


class _Dropout(Cell):
    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        self.p, self.inplace = p, inplace


class Dropout(_Dropout):
    """In training, zero elements with probability `p`."""

    def construct(self, input: Tensor) -> Tensor:
        return dropping.dropout(input, self.p, True, self.inplace) if self.training and self.p else input


class Dropout2d(_Dropout):
    """In training, zero whole channels with probability `p`."""

    def construct(self, input: Tensor) -> Tensor:
        return dropping.dropout2d(input, self.p, True, self.inplace) if self.training and self.p else input
