"""Primitives that find the distinct values of a tensor."""

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap
from ms_compat._core.dtypes import Type, int32
from ms_compat._core.errors import api
from ms_compat._core.old_calls import renamed
from ms_compat._ops.sorting import distinct
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._reduction.reduction import index_type

__all__ = ["ListDiff", "Unique", "UniqueConsecutive", "UniqueWithPad"]


class Unique(Primitive):
    """`ops.unique` of a vector."""

    @api
    def __call__(self, input_x: Tensor) -> tuple[Tensor, Tensor]:
        if unwrap(input_x).ndim != 1:
            raise RuntimeError(f"For 'Unique', 'input_x' must have 1 axis, but got shape {input_x.shape}.")
        return distinct.unique(input_x)


class UniqueWithPad(Primitive):
    """Primitive form of `ops.unique_with_pad`."""

    __call__ = staticmethod(distinct.unique_with_pad)


@declare.departure("A result that was not asked for is empty, where 2.10 gives a scalar 0")
class UniqueConsecutive(Primitive):
    """`ops.unique_consecutive`. It always gives three tensors, and those that were not asked for are empty."""

    @renamed(return_idx="return_inverse", axis="dim")
    @api
    def __init__(self, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None) -> None:
        super().__init__()
        self.return_inverse = self.return_idx = checks.flag("return_inverse", return_inverse)
        self.return_counts = checks.flag("return_counts", return_counts)
        self.dim = self.axis = None if dim is None else checks.integer("dim", dim)

    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        values, inverse, counts = distinct.runs(x, self.dim)
        return values, inverse if self.return_inverse else counts[:0], counts if self.return_counts else counts[:0]


class ListDiff(Primitive):
    """The elements of one vector that are not in another, and their positions."""

    @api
    def __init__(self, out_idx: Type = int32) -> None:
        super().__init__()
        self.out_idx = index_type("out_idx", out_idx)

    def __call__(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        return distinct.list_diff(x, y, self.out_idx)
