"""Tensor methods that place values by an index or a mask. Those that end in `_` change the tensor and return it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from ms_compat._core import changes
from ms_compat._core.aliasing import write_through
from ms_compat._core.base import TensorBase
from ms_compat._core.old_calls import in_forms, renamed
from ms_compat._core.promotion import Number, Operand
from ms_compat._ops.indexing import scattering, slice_scattering

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

T = TypeVar("T", bound=TensorBase)


def _overwritten(x: T, value: TensorBase) -> T:
    write_through(x, value._t)
    return x


class ScatteringMethods(TensorBase):
    __slots__ = ()

    scatter = renamed(dim="axis", value="src")(scattering.scatter)
    scatter_sub = slice_scattering.tensor_scatter_sub
    scatter_mul = slice_scattering.tensor_scatter_mul
    scatter_div = slice_scattering.tensor_scatter_div
    scatter_max = slice_scattering.tensor_scatter_max
    scatter_min = slice_scattering.tensor_scatter_min
    index_fill = scattering.index_fill
    index_put = scattering.index_put
    masked_scatter = renamed(tensor="source", x="source")(scattering.masked_scatter)
    inplace_update = scattering.inplace_update
    itemset = scattering.itemset
    put_ = scattering.put_

    @in_forms(slice_scattering.tensor_scatter_add, scattering.scatter_elements)
    def scatter_add(self, *args: Any, **kwargs: Any) -> Tensor:
        """`(indices, updates)` is `ops.tensor_scatter_add`, and `(dim, index, src)` is `mint.scatter_add`."""
        if len(args) + len(kwargs) == 3:
            return scattering.scatter_elements(self, *args, **kwargs, reduce="add")  # type: ignore[misc]
        return slice_scattering.tensor_scatter_add(self, *args, **kwargs)

    @in_forms(scattering.index_added, scattering.index_add)
    def index_add(self, *args: Any, **kwargs: Any) -> Tensor:
        """`(indices, y, axis)` is `ops.index_add`, and `(dim, index, source, *, alpha=1)` is `mint.index_add`."""
        if "indices" in kwargs or (args and isinstance(args[0], TensorBase)):
            return scattering.index_add(self, *args, **kwargs)
        result = scattering.index_added(self, *args, **kwargs)
        if changes.index_add_method_writes:
            write_through(self, result._t)
        return result

    @renamed(value="src")
    def scatter_(self: T, dim: int, index: TensorBase, src: Operand, *, reduce: str | None = None) -> T:
        return _overwritten(self, scattering.scatter_elements(self, dim, index, src, reduce))

    def scatter_add_(self: T, dim: int, index: TensorBase, src: TensorBase) -> T:
        return _overwritten(self, scattering.scatter_elements(self, dim, index, src, "add"))

    def index_add_(self: T, dim: int, index: TensorBase, source: TensorBase, *, alpha: Number = 1) -> T:
        return _overwritten(self, scattering.index_added(self, dim, index, source, alpha=alpha))

    def index_copy_(self: T, dim: int, index: TensorBase, tensor: TensorBase) -> T:
        return _overwritten(self, scattering.index_copy(self, dim, index, tensor))

    def index_fill_(self: T, dim: int, index: TensorBase, value: Operand) -> T:
        return _overwritten(self, scattering.index_fill(self, dim, index, value))

    def index_put_(self: T, indices: Sequence[TensorBase], values: TensorBase, accumulate: bool = False) -> T:
        return _overwritten(self, scattering.index_put(self, indices, values, accumulate))

    def masked_scatter_(self: T, mask: TensorBase, source: TensorBase) -> T:
        return _overwritten(self, scattering.masked_scatter(self, mask, source))
