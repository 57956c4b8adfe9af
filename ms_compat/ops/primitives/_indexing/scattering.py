"""Primitives that place values at the positions that an index or a mask names."""

from collections.abc import Sequence

from ms_compat._core import checks, declare
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api
from ms_compat._ops.indexing import scattering
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "IndexAdd",
    "IndexFill",
    "IndexPut",
    "InplaceAdd",
    "InplaceIndexAdd",
    "InplaceSub",
    "InplaceUpdate",
    "InplaceUpdateV2",
    "MaskedScatter",
    "ScatterAddWithAxis",
    "TensorScatterElements",
]


class TensorScatterElements(Primitive):
    """Primitive form of `ops.tensor_scatter_elements`."""

    @api
    def __init__(self, axis: int = 0, reduction: str = "none") -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)
        self.reduction = checks.one_of("reduction", checks.instance("reduction", reduction, str), ("none", "add"))

    def __call__(self, data: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
        return scattering.tensor_scatter_elements(data, indices, updates, self.axis, self.reduction)


class ScatterAddWithAxis(TensorScatterElements):
    """`TensorScatterElements` that adds."""

    def __init__(self, axis: int = 0) -> None:
        super().__init__(axis, "add")


@declare.no_effect("use_lock check_index_bound", "Updates take no lock, and indices are always checked")
class IndexAdd(Primitive):
    """Primitive form of `ops.index_add`."""

    @api
    def __init__(self, axis: int, use_lock: bool = True, check_index_bound: bool = True) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)
        self.use_lock = checks.flag("use_lock", use_lock)
        self.check_index_bound = checks.flag("check_index_bound", check_index_bound)

    def __call__(self, x: Tensor, indices: Tensor, y: Tensor) -> Tensor:
        return scattering.index_add(x, indices, y, self.axis)


class InplaceIndexAdd(IndexAdd):
    """Primitive form of `ops.inplace_index_add`."""

    def __init__(self, axis: int) -> None:
        super().__init__(axis)


class IndexFill(Primitive):
    """Primitive form of `ops.index_fill`."""

    __call__ = staticmethod(scattering.index_fill)


class IndexPut(Primitive):
    """Primitive form of `Tensor.index_put`."""

    @api
    def __init__(self, accumulate: int = 0) -> None:
        super().__init__()
        self.accumulate = checks.one_of("accumulate", checks.integer("accumulate", accumulate), (0, 1))

    def __call__(self, x1: Tensor, x2: Tensor, indices: Sequence[Tensor]) -> Tensor:
        return scattering.index_put(x1, indices, x2, bool(self.accumulate))


class MaskedScatter(Primitive):
    """Primitive form of `Tensor.masked_scatter`."""

    __call__ = staticmethod(scattering.masked_scatter)


class _AtRows(Primitive):
    @api
    def __init__(self, indices: Ints) -> None:
        super().__init__()
        self.indices = checks.integers("indices", checks.instance("indices", indices, int, tuple))


class InplaceAdd(_AtRows):
    """Primitive form of `ops.inplace_add`."""

    def __call__(self, x: Tensor, v: Tensor) -> Tensor:
        return scattering.inplace_add(x, v, self.indices)


class InplaceSub(_AtRows):
    """Primitive form of `ops.inplace_sub`."""

    def __call__(self, x: Tensor, v: Tensor) -> Tensor:
        return scattering.inplace_sub(x, v, self.indices)


class InplaceUpdate(_AtRows):
    """Primitive form of `ops.inplace_update`."""

    def __call__(self, x: Tensor, v: Tensor) -> Tensor:
        return scattering.inplace_update(x, v, self.indices)


class InplaceUpdateV2(Primitive):
    """`InplaceUpdate`, with the indices as an operand."""

    def __call__(self, x: Tensor, indices: Ints | Tensor, v: Tensor) -> Tensor:
        return scattering.inplace_update(x, v, indices)
