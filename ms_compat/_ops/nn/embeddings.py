"""Operators that look up rows of an embedding table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from ms_compat._core import aliasing, checks
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap
from ms_compat._core.errors import op
from ms_compat._ops._naming import known_as
from ms_compat._ops.indexing._bounds import indexed, within
from ms_compat._ops.indexing.gathering import gather, slices_or_zeros

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["embedding"]


@indexed()
def embedding(
    input: TensorBase,
    weight: TensorBase,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
) -> Tensor:
    """The rows of `weight` at the ids in `input`. The row at `padding_idx` gets no gradient.

    A row that is used, and whose norm exceeds `max_norm`, is first scaled down to that norm in `weight` itself.
    """
    ids, size = checks.indices("input", unwrap(input)), len(checks.rank("weight", unwrap(weight), 2))
    padding = -1 if padding_idx is None else checks.axis("padding_idx", padding_idx, size)
    with within("input", ids, 0, size):
        if max_norm is not None:
            _limit_norms(
                weight, ids.reshape(-1), checks.real("max_norm", max_norm), checks.real("norm_type", norm_type)
            )
        return wrap(
            torch.embedding(unwrap(weight), ids, padding, checks.flag("scale_grad_by_freq", scale_grad_by_freq))
        )


def _limit_norms(weight: TensorBase, ids: torch.Tensor, limit: float, order: float) -> None:
    table = unwrap_exact(weight)
    rows = table.detach().index_select(0, ids)
    norms = torch.linalg.vector_norm(rows, order, 1, keepdim=True)
    limited = table.detach().index_copy(0, ids, torch.where(norms > limit, rows * (limit / (norms + 1e-7)), rows))
    aliasing.assign(weight, limited + (table - table.detach()))  # the change is not on the tape


@op
@known_as("EmbeddingLookup")
def embedding_lookup(input_params: TensorBase, input_indices: TensorBase, offset: int) -> Tensor:
    """Rows of the part of a table that starts at row `offset`. An id outside that part gives zeros."""
    table = checks.rank("input_params", unwrap(input_params), 1, 2)
    ids = checks.indices("input_indices", unwrap(input_indices))
    input_params._has_sparse_gradient = True
    return wrap(slices_or_zeros(table, ids - checks.integer("offset", offset), 0))


def sparse_gather(input_params: TensorBase, input_indices: TensorBase, axis: int) -> Tensor:
    result = gather(input_params, input_indices, axis)
    input_params._has_sparse_gradient |= axis == 0
    return result
