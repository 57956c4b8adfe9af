"""Layers that look up rows of a table."""

from __future__ import annotations

import functools

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api, op
from ms_compat._ops.indexing import gathering
from ms_compat._ops.nn import embeddings
from ms_compat._ops.reduction import segments
from ms_compat.common.initializer import Init, Normal
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import on_demand
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer._weights import new_parameter
from ms_compat.ops import primitives

__all__ = ["Embedding", "EmbeddingExt", "EmbeddingLookup", "MultiFieldEmbeddingLookup"]


@declare.no_effect("dtype", "As in MindSpore, it is not the type of the table")
class Embedding(Cell):
    """A table with a row for each id. The row at `padding_idx` starts at zero, and trains like any other.

    As in MindSpore, `dtype` is not the type of the table, which is float32 unless a Tensor is given.
    """

    gather, one_hot, array_mul = (
        on_demand(primitives.Gather),
        on_demand(primitives.OneHot),
        on_demand(primitives.MatMul),
    )
    reshape, reshape_flat = on_demand(primitives.Reshape), on_demand(primitives.Reshape)
    get_shp, shp_flat = on_demand(primitives.Shape), (-1,)
    on_value = functools.cached_property(lambda self: Tensor(1.0, self.dtype))
    off_value = functools.cached_property(lambda self: Tensor(0.0, self.dtype))
    _STEPS = frozenset(
        ["gather", "one_hot", "array_mul", "reshape", "reshape_flat", "get_shp", "on_value", "off_value"]
    )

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
        if not self.__dict__.keys().isdisjoint(self._STEPS):
            return self._through_members(ids)
        if not self.use_one_hot:
            return gathering.gather(self.embedding_table, ids, 0)
        # The product with a one-hot matrix, without that matrix: an id outside the table gives zeros.
        return embeddings.embedding_lookup(self.embedding_table, ids, 0)

    def _through_members(self, ids: Tensor) -> Tensor:
        flat, table = self.reshape_flat(ids, self.shp_flat), self.embedding_table
        if self.use_one_hot:
            rows = self.array_mul(self.one_hot(flat, self.vocab_size, self.on_value, self.off_value), table)
        else:
            rows = self.gather(table, flat, 0)
        return self.reshape(rows, (*self.get_shp(ids), self.embedding_size))

    def extend_repr(self) -> str:
        names = ("vocab_size", "embedding_size", "use_one_hot", "embedding_table", "dtype", "padding_idx")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names)


class EmbeddingExt(Cell):
    """Layer form of `ops.embedding`. The table starts standard normal, with zeros at `padding_idx`."""

    @api
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        dtype: Type | None = None,
    ) -> None:
        super().__init__()
        self.num_embeddings = checks.integer("num_embeddings", num_embeddings, at_least=1)
        self.embedding_dim = checks.integer("embedding_dim", embedding_dim, at_least=1)
        self.padding_idx = padding_idx
        self.max_norm = None if max_norm is None else checks.instance("max_norm", max_norm, float)
        self.norm_type = checks.instance("norm_type", norm_type, float)
        self.scale_grad_by_freq = checks.flag("scale_grad_by_freq", scale_grad_by_freq)
        self.sparse = checks.one_of("sparse", checks.flag("sparse", sparse), (False,))
        self.dtype = float32 if dtype is None else checks.instance("dtype", dtype, Type)
        shape = (self.num_embeddings, self.embedding_dim)
        if _weight is not None:
            checks.shape_is("_weight", unwrap(_weight), shape)
            self.weight = Parameter(_weight, "weight", not _freeze)
        else:
            self.weight = new_parameter("weight", Normal(1, 0), shape, self.dtype, not _freeze)
            if padding_idx is not None:
                self.weight[checks.axis("padding_idx", padding_idx, self.num_embeddings)] = 0

    def construct(self, input: Tensor) -> Tensor:
        settings = self.padding_idx, self.max_norm, self.norm_type, self.scale_grad_by_freq
        return embeddings.embedding(input, self.weight, *settings)

    def extend_repr(self) -> str:
        names = ("num_embeddings", "embedding_dim", "padding_idx", "max_norm", "norm_type", "scale_grad_by_freq")
        return ", ".join(f"{name}={getattr(self, name)}" for name in (*names, "dtype"))


@declare.no_effect("slice_mode manual_shapes vocab_cache_size sparse", "They place the table; its gradient is dense")
class EmbeddingLookup(Cell):
    """A table with a row for each id. Rows whose norm exceeds `max_norm` come out scaled down to it.

    With a `target` of "CPU" an id outside the table gives zeros, and with "DEVICE" it is treated as by `ops.gather`.
    The table is on the current device either way. If it is `sparse`, lazy optimizers skip the rows not read.
    """

    BATCH_SLICE = "batch_slice"
    FIELD_SLICE = "field_slice"
    TABLE_ROW_SLICE = "table_row_slice"
    TABLE_COLUMN_SLICE = "table_column_slice"

    @api
    def __init__(
        self,
        vocab_size: int,
        embedding_size: int,
        param_init: Init = "normal",
        target: str = "CPU",
        slice_mode: str = BATCH_SLICE,
        manual_shapes: tuple[int, ...] | None = None,
        max_norm: float | None = None,
        sparse: bool = True,
        vocab_cache_size: int | Type = 0,
        dtype: Type = float32,
    ) -> None:
        super().__init__()
        if isinstance(vocab_cache_size, Type):  # a release without the cache has `dtype` in its place
            dtype = vocab_cache_size
            vocab_cache_size = 0
        self.vocab_size = checks.integer("vocab_size", vocab_size, at_least=1)
        self.embedding_size = checks.integer("embedding_size", embedding_size, at_least=1)
        self.vocab_cache_size = checks.integer("vocab_cache_size", vocab_cache_size, at_least=0)
        self.target = checks.one_of("target", target, ("CPU", "DEVICE"))
        self.sparse = checks.flag("sparse", sparse)
        if target == "CPU" and not sparse:
            raise ValueError("'sparse' must be True if 'target' is 'CPU', but got False.")
        if max_norm is not None:
            checks.real("max_norm", checks.instance("max_norm", max_norm, float), low=0, ends="()")
        self.max_norm = max_norm
        shape = (self.vocab_size, self.embedding_size)
        self.embedding_table = new_parameter("embedding_table", param_init, shape, dtype)

    def construct(self, indices: Tensor) -> Tensor:
        return self._rows(indices)

    def _rows(self, indices: Tensor) -> Tensor:
        on_device = embeddings.sparse_gather if self.sparse else gathering.gather
        rows = (embeddings.embedding_lookup if self.target == "CPU" else on_device)(self.embedding_table, indices, 0)
        if self.max_norm is None:
            return rows
        norms = torch.linalg.vector_norm(rows._t, dim=-1, keepdim=True)
        return wrap(rows._t * (self.max_norm / norms.clamp(min=self.max_norm)))


@declare.no_effect("slice_mode feature_num_list sparse", "They place the table; its gradient is dense")
class MultiFieldEmbeddingLookup(EmbeddingLookup):
    """For each sample and field, the "SUM", "MEAN" or "MAX" of its weighted rows. A weight of 0 leaves a row out."""

    OPERATOR_SUM = "SUM"
    OPERATOR_MEAN = "MEAN"
    OPERATOR_MAX = "MAX"

    @api
    def __init__(
        self,
        vocab_size: int,
        embedding_size: int,
        field_size: int,
        param_init: Init = "normal",
        target: str = "CPU",
        slice_mode: str = EmbeddingLookup.BATCH_SLICE,
        feature_num_list: tuple[int, ...] | None = None,
        max_norm: float | None = None,
        sparse: bool = True,
        operator: str = OPERATOR_SUM,
        dtype: Type = float32,
    ) -> None:
        super().__init__(
            vocab_size, embedding_size, param_init, target, slice_mode, feature_num_list, max_norm, sparse, dtype=dtype
        )
        self.field_size = checks.integer("field_size", field_size, at_least=1)
        self.operator = checks.one_of("operator", operator, ("SUM", "MEAN", "MAX"))

    @op
    def construct(self, input_indices: Tensor, input_values: Tensor, field_ids: Tensor) -> Tensor:  # type: ignore[override]
        shape = checks.rank("input_indices", unwrap(input_indices), 2).shape
        weights = checks.shape_is("input_values", checks.floating("input_values", unwrap(input_values)), shape)[
            ..., None
        ]
        fields = checks.shape_is("field_ids", checks.indices("field_ids", unwrap(field_ids)), shape)
        count = len(fields) * self.field_size
        groups = wrap(fields + torch.arange(0, count, self.field_size, device=fields.device)[:, None])

        rows = weights * self._rows(input_indices)._t
        if self.operator == "MAX":
            rows = rows.masked_fill(weights == 0, torch.finfo(rows.dtype).min)
            merged = segments.unsorted_segment_max(wrap(rows), groups, count)._t
        else:
            merged = segments.unsorted_segment_sum(wrap(rows), groups, count)._t
        if self.operator != "SUM":
            totals = segments.unsorted_segment_sum(wrap(weights.abs()), groups, count)._t
            merged = merged.masked_fill(totals == 0, 0)
            merged = merged / totals.masked_fill(totals == 0, 1) if self.operator == "MEAN" else merged
        return wrap(merged.unflatten(0, (-1, self.field_size)))
