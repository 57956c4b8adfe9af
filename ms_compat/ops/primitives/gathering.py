"""Primitives that pick elements by a tensor of indices."""

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import gathering
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Gather", "GatherD", "GatherV2"]


class Gather(Primitive):
    """Primitive form of `ops.gather`."""

    @api
    def __init__(self, batch_dims: int = 0) -> None:
        super().__init__()
        self.batch_dims = checks.integer("batch_dims", batch_dims)

    def __call__(self, input_params: Tensor, input_indices: Tensor, axis: int) -> Tensor:
        return gathering.gather(input_params, input_indices, axis, self.batch_dims)


class GatherD(Primitive):
    """Primitive form of `ops.gather_elements`."""

    __call__ = staticmethod(gathering.gather_elements)


GatherV2 = Gather
