"""Primitives over rows of unequal length: sets and counts along the last axis, and ragged tensors."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.dtypes import Type, int32, int64
from ms_compat._core.errors import api, op
from ms_compat._ops.linalg import _sparse
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._linalg.coo import Tensors, checked, require_order

__all__ = [
    "DenseToDenseSetOperation",
    "DenseToSparseSetOperation",
    "RaggedTensorToSparse",
    "RaggedTensorToTensor",
    "SetSize",
    "SparseCountSparseOutput",
]

Sets = defaultdict[tuple[int, ...], set[Any]]
"""The distinct values of each row, by its place."""


def _sets(points: torch.Tensor, values: torch.Tensor) -> Sets:
    found: Sets = defaultdict(set)
    for point, value in zip(points.tolist(), values.tolist(), strict=True):
        found[tuple(point[:-1])].add(value)
    return found


def _sparse_tensor(entries: Iterable[tuple[Any, Any]], shape: Sequence[int], like: torch.Tensor) -> Tensors:
    """From pairs of a point and its value, which gets the type of `like`."""
    points, values = tuple(zip(*entries, strict=True)) or ((), ())
    indices = like.new_tensor(points, dtype=torch.int64).reshape(-1, len(shape))
    return wrap_all([indices, like.new_tensor(values), indices.new_tensor(shape)])


class SetSize(Primitive):
    """The number of distinct values in each row of a sparse tensor."""

    @api
    def __init__(self, validate_indices: bool = True) -> None:
        super().__init__()
        self.validate_indices = checks.flag("validate_indices", validate_indices)

    @op
    def __call__(self, set_indices: Tensor, set_values: Tensor, set_shape: Tensor) -> Tensor:
        points, values, shape = checked(set_indices, set_values, set_shape)
        if self.validate_indices:
            require_order(points)
        rows = torch.cat([points[:, :-1], values[:, None].long()], 1).unique(dim=0)[:, :-1]
        counts = points.new_zeros(shape[:-1], dtype=torch.int32)
        return wrap(_sparse.add_at(counts, rows.unbind(1), counts.new_ones(len(rows))))


class _SetOperation(Primitive):
    _OPERATIONS = {  # noqa: RUF012
        "a-b": operator.sub, "b-a": lambda a, b: b - a, "intersection": operator.and_, "union": operator.or_,
    }  # fmt: skip

    @api
    def __init__(self, set_operation: str, validate_indices: bool) -> None:
        super().__init__()
        self.set_operation = checks.one_of("set_operation", set_operation, list(self._OPERATIONS))
        self.validate_indices = checks.flag("validate_indices", validate_indices)

    def _apply(self, x1: torch.Tensor, points: torch.Tensor, values: torch.Tensor, shape: Sequence[int]) -> Tensors:
        if x1.ndim < 2 or x1.shape[:-1] != tuple(shape[:-1]):
            raise ValueError(
                f"the sets must lie in rows of equal places, but got {tuple(x1.shape)} and {tuple(shape)}."
            )
        checks.same_dtype("x1", x1, "x2", values)
        first, second = _sets(*_entries(x1)), _sets(points, values)
        combine = self._OPERATIONS[self.set_operation]
        rows = {place: sorted(combine(first[place], second[place])) for place in sorted({*first, *second})}
        entries = (((*place, i), value) for place, row in rows.items() for i, value in enumerate(row))
        return _sparse_tensor(entries, (*shape[:-1], max(map(len, rows.values()), default=0)), x1)


def _entries(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    return torch.ones_like(x, dtype=torch.bool).nonzero(), x.flatten()


class DenseToDenseSetOperation(_SetOperation):
    """Combines the rows of two tensors as sets. Gives a sparse tensor, with each row sorted."""

    def __init__(self, set_operation: str = "a-b", validate_indices: bool = True) -> None:
        super().__init__(set_operation, validate_indices)

    @op
    def __call__(self, x1: Tensor, x2: Tensor) -> Tensors:
        return self._apply(unwrap(x1), *_entries(unwrap(x2)), x2.shape)


class DenseToSparseSetOperation(_SetOperation):
    """Like `DenseToDenseSetOperation`, with the second tensor sparse."""

    def __init__(self, set_operation: str = "", validate_indices: bool = True) -> None:
        super().__init__(set_operation, validate_indices)

    @op
    def __call__(self, x1: Tensor, x2_indices: Tensor, x2_values: Tensor, x2_shape: Tensor) -> Tensors:
        points, values, shape = checked(x2_indices, x2_values, x2_shape)
        if self.validate_indices:
            require_order(points)
        return self._apply(unwrap(x1), points, values, shape)


class SparseCountSparseOutput(Primitive):
    """For each row, the sum of `weights` for each value that occurs, or its count if there are none."""

    @api
    def __init__(self, binary_output: bool = False, minlength: int = -1, maxlength: int = -1) -> None:
        super().__init__()
        self.binary_output = checks.flag("binary_output", binary_output)
        self.minlength = checks.integer("minlength", minlength, at_least=-1)
        self.maxlength = checks.integer("maxlength", maxlength, at_least=-1)

    @op
    def __call__(self, indices: Tensor, values: Tensor, dense_shape: Tensor, weights: Tensor) -> Tensors:
        points, v, shape = checked(indices, values, dense_shape)
        w, rows = unwrap(weights), min(len(shape) - 1, 1)
        w = checks.shape_is("weights", w, v.shape) if w.numel() else w.new_ones(len(v))
        kept = (v >= 0) & ((v < self.maxlength) | (self.maxlength <= 0))
        bins, sums, _ = _sparse.coalesce(torch.cat([points[:, :rows], v[:, None]], 1).long()[kept], w[kept])
        length = self.maxlength if self.maxlength >= 0 else max([self.minlength, *(bins[:, -1] + 1).tolist(), 1])
        counts = torch.ones_like(sums) if self.binary_output else sums
        return wrap_all([bins, counts, bins.new_tensor([*shape[:rows], length])])


def _places(rows: Sequence[torch.Tensor], count: int) -> tuple[torch.Tensor, list[int]]:
    """The point of each innermost item, and the shape that holds all. `rows` has the row of each item of each level."""
    points, shape = torch.arange(count, device=rows[0].device)[:, None], [count]
    for row in rows:
        within = torch.arange(len(row), device=row.device) - torch.searchsorted(row, row)
        points = torch.cat([points[row], within[:, None]], 1)
        shape.append(int(within.max()) + 1 if len(within) else 0)
    return points, shape


def _rows(splits: Tensor) -> torch.Tensor:
    return torch.repeat_interleave(checks.indices("splits", checks.rank("splits", unwrap(splits), 1)).diff())


class RaggedTensorToSparse(Primitive):
    """The sparse form of a ragged tensor, which is given by where each row starts at each level."""

    @api
    def __init__(self, Tsplits: Type) -> None:
        super().__init__()
        self.Tsplits = checks.one_of("Tsplits", Tsplits, [int32, int64])

    @op
    def __call__(self, rt_nested_splits: Sequence[Tensor], rt_dense_values: Tensor) -> Tensors:
        outer, shape = _places(list(map(_rows, rt_nested_splits)), len(rt_nested_splits[0]) - 1)
        values = checks.shape_is("rt_dense_values", unwrap(rt_dense_values), (len(outer), *rt_dense_values.shape[1:]))
        inner, flat = _entries(values)
        points = torch.cat([outer[inner[:, 0]], inner[:, 1:]], 1)
        return wrap_all([points, flat.clone(), points.new_tensor([*shape, *values.shape[1:]])])


class RaggedTensorToTensor(Primitive):
    """The dense form of a ragged tensor, padded or cut to `shape`, where -1 keeps a size."""

    @api
    def __init__(self, row_partition_types: list[str]) -> None:
        super().__init__()
        self.row_partition_types = checks.instance("row_partition_types", row_partition_types, list)
        for kind in row_partition_types:
            checks.one_of("row_partition_types", kind, ["ROW_SPLITS", "VALUE_ROWIDS", "FIRST_DIM_SIZE"])
        checks.one_of("row_partition_types[0]", row_partition_types[0], ["ROW_SPLITS", "FIRST_DIM_SIZE"])

    @op
    def __call__(
        self, shape: Tensor, values: Tensor, default_value: Tensor, row_partition_tensors: Sequence[Tensor]
    ) -> Tensor:
        levels, first = (
            list(zip(self.row_partition_types, row_partition_tensors, strict=True)),
            row_partition_tensors[0],
        )
        rows = [
            _rows(x) if kind == "ROW_SPLITS" else unwrap(x).long() for kind, x in levels if kind != "FIRST_DIM_SIZE"
        ]
        points, whole = _places(rows, len(first) - 1 if levels[0][0] == "ROW_SPLITS" else int(first))
        given = checks.integers("shape", shape, at_least=-1)
        sizes = [
            size if wanted < 0 else wanted for size, wanted in zip([*whole, *values.shape[1:]], given, strict=True)
        ]
        inside = (points < points.new_tensor(sizes[: len(whole)])).all(1)
        return wrap(unwrap(default_value).expand(sizes).index_put(points[inside].unbind(1), unwrap(values)[inside]))
