"""Primitives that pick elements by a tensor of indices, or by a mask."""

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat._ops.indexing import gathering
from ms_compat._ops.nn import embeddings
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["EmbeddingLookup", "Gather", "GatherD", "GatherNd", "GatherV2", "MaskedSelect", "NonZero", "SparseGatherV2"]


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


class GatherNd(Primitive):
    """Primitive form of `ops.gather_nd`."""

    __call__ = staticmethod(gathering.gather_nd)


@declare.departure(
    "The gradient is dense, and not a `RowTensor`. So lazy and sparse optimizers see zeros for unused rows"
)
class SparseGatherV2(Primitive):
    """`ops.gather`, after which a lazy optimizer moves only the rows that were read."""

    __call__ = staticmethod(embeddings.sparse_gather)


@declare.departure(
    "The gradient is dense, and not a `RowTensor`. So lazy and sparse optimizers see zeros for unused rows"
)
class EmbeddingLookup(Primitive):
    """Rows of the part of a table that starts at an offset. An id outside that part gives zeros."""

    __call__ = staticmethod(embeddings.embedding_lookup)


class MaskedSelect(Primitive):
    """Primitive form of `ops.masked_select`."""

    __call__ = staticmethod(gathering.masked_select)


class NonZero(Primitive):
    """Primitive form of `ops.argwhere`."""

    __call__ = staticmethod(gathering.argwhere)


GatherV2 = Gather
