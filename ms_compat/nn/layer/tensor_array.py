"""A growing list of tensors of one shape and type."""

from __future__ import annotations

from ms_compat._core import checks, declare
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.ops.primitives._stores.tensor_array import TensorList

__all__ = ["TensorArray"]


@declare.no_effect("name", "It is a label for MindSpore's runtime")
class TensorArray(Cell):
    """A list that `write` grows, filling any gap with zeros. Without `dynamic_size` it holds at most `size` tensors."""

    @api
    def __init__(
        self, dtype: Type, element_shape: checks.Ints, dynamic_size: bool = True, size: int = 0, name: str = "TA"
    ) -> None:
        super().__init__()
        self._list = TensorList(dtype, element_shape, dynamic_size, size)

    @api
    def write(self, index: int, value: Tensor) -> bool:
        self._list.write(index, value)
        return True

    @api
    def read(self, index: int) -> Tensor:
        return self._list.read(index)

    def stack(self) -> Tensor:
        """The tensors along a new first axis. An array of fixed size is padded to it with zeros."""
        return self._list.stack()

    def size(self) -> Tensor:
        return Tensor(len(self._list.items))

    def clear(self) -> bool:
        self._list.items.clear()
        return True

    close = clear
