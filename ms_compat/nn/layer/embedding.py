"""Embedding."""

from __future__ import annotations

from ms_compat._core import checks
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._ops import gathering
from ms_compat.common.initializer import Init
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import new_parameter

__all__ = ["Embedding"]


class Embedding(Cell):
    """A table with a row for each id. The row at `padding_idx` starts at zero, and trains like any other.

    As in MindSpore, `dtype` is not the type of the table, which is float32 unless a Tensor is given.
    """

    @api
    def __init__(
        self,
        vocab_size: int,
        embedding_size: int,
        use_one_hot: bool = False,
        embedding_table: Init = "normal",
        dtype: Type = float32,
        padding_idx: int | None = None,
    ) -> None:
        super().__init__()
        self.vocab_size = checks.integer("vocab_size", vocab_size, at_least=1)
        self.embedding_size = checks.integer("embedding_size", embedding_size, at_least=1)
        self.use_one_hot = checks.flag("use_one_hot", use_one_hot)
        self.dtype = checks.instance("dtype", dtype, Type)
        self.padding_idx = padding_idx
        shape = (self.vocab_size, self.embedding_size)
        self.embedding_table = new_parameter("embedding_table", embedding_table, shape, float32)
        if padding_idx is not None:
            self.embedding_table[
                checks.real("padding_idx", checks.integer("padding_idx", padding_idx), 0, vocab_size, "[)")
            ] = 0

    def construct(self, ids: Tensor) -> Tensor:
        if not self.use_one_hot:
            return gathering.gather(self.embedding_table, ids, 0)
        # The product with a one-hot matrix, without that matrix: an id outside the table gives zeros.
        inside = ids.clamp(0, self.vocab_size - 1)
        return gathering.gather(self.embedding_table, inside, 0).masked_fill((inside != ids).expand_dims(-1), 0)

    def extend_repr(self) -> str:
        names = ("vocab_size", "embedding_size", "use_one_hot", "embedding_table", "dtype", "padding_idx")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names)
