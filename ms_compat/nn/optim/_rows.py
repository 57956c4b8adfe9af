"""Gradients that only some rows of a Parameter have."""

from __future__ import annotations

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap_exact, wrap
from ms_compat.common.parameter import Parameter
from ms_compat.common.sparse_tensor import RowTensor


def checked(gradient: RowTensor, parameter: Parameter) -> RowTensor:
    """`gradient` without the rows that `parameter` lacks, which belong to another part of a split table."""
    name = f"gradient of {parameter.name}"
    if gradient.shape != parameter.shape:
        raise ValueError(f"'{name}' must have shape {parameter.shape}, but got {gradient.shape}.")
    rows = checks.rank("indices", checks.indices("indices", unwrap_exact(gradient.indices)), 1)
    values = checks.shape_is(name, unwrap_exact(gradient.values), (len(rows), *parameter.shape[1:]))
    inside = (rows >= 0) & (rows < parameter.shape[0])
    return RowTensor(wrap(rows[inside]), wrap(values[inside]), gradient.shape)


def of_dense(gradient: torch.Tensor) -> RowTensor:
    """The rows that are not all zero."""
    rows = gradient.reshape(len(gradient), -1).ne(0).any(1).nonzero().squeeze(1)
    return RowTensor(wrap(rows), wrap(gradient[rows]), tuple(gradient.shape))


def merged(rows: torch.Tensor, values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row once, with the sum of its values."""
    rows, places = rows.unique(return_inverse=True)
    return rows, values.new_zeros(len(rows), *values.shape[1:]).index_add(0, places, values)
