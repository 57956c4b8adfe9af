"""Primitives that combine or rearrange sparse tensors in coordinate form. `indices` has a row for each value."""

import math
from collections.abc import Callable, Sequence
from typing import ClassVar

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._ops.linalg import _sparse
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "SparseAdd",
    "SparseAddmm",
    "SparseConcat",
    "SparseDenseCwiseAdd",
    "SparseDenseCwiseDiv",
    "SparseDenseCwiseMul",
    "SparseFillEmptyRows",
    "SparseReorder",
    "SparseReshape",
    "SparseSoftmax",
    "SparseSparseMaximum",
    "SparseSparseMinimum",
    "SparseSplit",
    "SparseToDenseV2",
    "Sspaddmm",
]

Tensors = tuple[Tensor, ...]
Binary = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def checked(indices: Tensor, values: Tensor, shape: Tensor) -> tuple[torch.Tensor, torch.Tensor, tuple[int, ...]]:
    """The points, the values and the sizes of a sparse tensor."""
    points, sizes = checks.rank("indices", unwrap(indices), 2), checks.integers("shape", shape, at_least=0)
    _sparse.coordinates(points, sizes)
    return points, checks.shape_is("values", unwrap(values), points.shape[:1]), sizes


def require_order(points: torch.Tensor) -> None:
    distinct = _sparse.coalesce(points, points[:, 0])[0]
    if not torch.equal(distinct, points):
        raise ValueError("'indices' must be distinct and in row-major order, unless 'validate_indices' is False.")


def _in_order(points: torch.Tensor, values: torch.Tensor) -> Tensors:
    order = _sparse.row_major_order(points)
    return wrap(points[order]), wrap(values[order])


def _side_by_side(*parts: Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The places that either of two sparse tensors fills, both their values there, and how many fill each."""
    (p, a, shape), (q, b, other) = checked(*parts[:3]), checked(*parts[3:])
    if shape != other:
        raise ValueError(f"'x1_shape' and 'x2_shape' must be equal, but got {shape} and {other}.")
    checks.same_dtype("x1_values", a, "x2_values", b)
    return _sparse.coalesce(torch.cat([p, q]), torch.block_diag(a[:, None], b[:, None]))


def _quotient(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return a / b if a.is_floating_point() or a.is_complex() else a.div(b, rounding_mode="trunc")


class _WithDense(Primitive):
    _combine: ClassVar[Binary]

    @op
    def __call__(self, x1_indices: Tensor, x1_values: Tensor, x1_shape: Tensor, x2: Tensor) -> Tensor:
        points, values, shape = checked(x1_indices, x1_values, x1_shape)
        checks.same_dtype("x1_values", values, "x2", unwrap(x2))
        return wrap(type(self)._combine(values, unwrap(x2).expand(shape)[points.long().unbind(1)]))


class SparseDenseCwiseAdd(_WithDense):
    """Each value plus the element of `x2` at its place. `x2` broadcasts."""

    _combine = torch.add


class SparseDenseCwiseMul(_WithDense):
    """Each value times the element of `x2` at its place. `x2` broadcasts."""

    _combine = torch.mul


class SparseDenseCwiseDiv(_WithDense):
    """Each value over the element of `x2` at its place. `x2` broadcasts, and integers are truncated."""

    _combine = _quotient


class SparseSparseMaximum(Primitive):
    """The indices and values of the larger of two sparse tensors, each given as indices, values and shape."""

    @op
    def __call__(self, *parts: Tensor) -> Tensors:
        points, pairs, _ = _side_by_side(*parts)
        return wrap(points), wrap(pairs.max(1).values)


class SparseSparseMinimum(Primitive):
    """Like `SparseSparseMaximum`, for the smaller."""

    @op
    def __call__(self, *parts: Tensor) -> Tensors:
        points, pairs, _ = _side_by_side(*parts)
        return wrap(points), wrap(pairs.min(1).values)


class SparseAdd(Primitive):
    """The sum of two sparse tensors. Where both have a value, a sum smaller in size than `thresh` is dropped."""

    @op
    def __call__(
        self,
        x1_indices: Tensor,
        x1_values: Tensor,
        x1_shape: Tensor,
        x2_indices: Tensor,
        x2_values: Tensor,
        x2_shape: Tensor,
        thresh: Tensor,
    ) -> Tensors:
        points, pairs, counts = _side_by_side(x1_indices, x1_values, x1_shape, x2_indices, x2_values, x2_shape)
        sums = pairs[:, 0] + pairs[:, 1]
        kept = (counts == 1) | (sums.abs() >= unwrap(thresh))
        return wrap_all([points[kept], sums[kept], unwrap(x1_shape).clone()])


class SparseAddmm(Primitive):
    """`alpha * (sparse @ x2_dense) + beta * x3_dense`."""

    @op
    def __call__(
        self,
        indices: Tensor,
        values: Tensor,
        sparse_shape: Tensor,
        x2_dense: Tensor,
        x3_dense: Tensor,
        alpha: Tensor,
        beta: Tensor,
    ) -> Tensor:
        product = _sparse.times_dense(*checked(indices, values, sparse_shape), unwrap(x2_dense))
        return wrap(
            unwrap(alpha) * product + unwrap(beta) * checks.shape_is("x3_dense", unwrap(x3_dense), product.shape)
        )


class Sspaddmm(Primitive):
    """`beta * x1 + alpha * (x2 @ x3_dense)`, as the entries of `x1` and then whole rows of the product.

    Here the indices have a column for each value.
    """

    @op
    def __call__(
        self,
        x1_indices: Tensor,
        x1_values: Tensor,
        x1_shape: Tensor,
        x2_indices: Tensor,
        x2_values: Tensor,
        x2_shape: Tensor,
        x3_dense: Tensor,
        alpha: Tensor,
        beta: Tensor,
    ) -> Tensors:
        (p, a, shape), (q, b, inner) = (
            checked(x1_indices.T, x1_values, x1_shape),
            checked(x2_indices.T, x2_values, x2_shape),
        )
        product = checks.shape_is("x2 @ x3_dense", _sparse.times_dense(q, b, inner, unwrap(x3_dense)), shape)
        rows = q[:, 0].long().unique()
        points = torch.cat([p.long(), torch.cartesian_prod(rows, torch.arange(shape[1], device=rows.device))])
        values = torch.cat([unwrap(beta).to(a.dtype) * a, unwrap(alpha).to(a.dtype) * product[rows].flatten()])
        return wrap_all([points.T.contiguous(), values, points.new_tensor(shape)])


class SparseSoftmax(Primitive):
    """The softmax of the stored values along the last axis, in row-major order."""

    @op
    def __call__(self, indices: Tensor, values: Tensor, shape: Tensor) -> Tensor:
        points, v, sizes = checked(indices, values, shape)
        if len(sizes) < 2:
            raise ValueError(f"'shape' must have at least 2 axes, but got {sizes}.")
        order = _sparse.row_major_order(points)
        rows, row = points[order, :-1].unique(dim=0, return_inverse=True)
        return wrap(_sparse.softmax_by_row(row, checks.floating("values", v)[order], len(rows)))


class SparseReorder(Primitive):
    """The indices and values in row-major order."""

    @op
    def __call__(self, indices: Tensor, values: Tensor, shape: Tensor) -> Tensors:
        return _in_order(*checked(indices, values, shape)[:2])


class SparseReshape(Primitive):
    """The indices and the shape after a reshape. One size of `new_shape` may be -1."""

    @op
    def __call__(self, indices: Tensor, shape: Tensor, new_shape: Tensor) -> Tensors:
        old, points = checks.integers("shape", shape, at_least=0), unwrap(indices)
        new = torch.empty(old, device="meta").reshape(checks.integers("new_shape", new_shape)).shape
        flat = sum(index * math.prod(old[axis + 1 :]) for axis, index in enumerate(_sparse.coordinates(points, old)))
        moved = [flat // math.prod(new[axis + 1 :]) % size for axis, size in enumerate(new)]
        return wrap(torch.stack(moved, 1)), wrap(points.new_tensor(new))  # type: ignore[arg-type]


class SparseConcat(Primitive):
    """Joins sparse tensors along `concat_dim`. The values come out in row-major order."""

    @api
    def __init__(self, concat_dim: int = 0) -> None:
        super().__init__()
        self.concat_dim = checks.integer("concat_dim", concat_dim)

    @op
    def __call__(self, indices: Sequence[Tensor], values: Sequence[Tensor], shapes: Sequence[Tensor]) -> Tensors:
        points, vs, sizes = zip(*(checked(*parts) for parts in zip(indices, values, shapes, strict=True)), strict=True)
        axis = checks.axis("concat_dim", self.concat_dim, len(sizes[0]))
        shape = torch.cat([torch.empty(size, device="meta") for size in sizes], axis).shape
        step = torch.eye(len(shape), dtype=points[0].dtype, device=points[0].device)[axis]
        moved = [p + step * sum(size[axis] for size in sizes[:i]) for i, p in enumerate(points)]
        return *_in_order(torch.cat(moved), torch.cat(vs)), wrap(step.new_tensor(shape))


class SparseSplit(Primitive):
    """Cuts a sparse tensor into `num_split` parts. Gives all their indices, then their values, then their shapes."""

    @api
    def __init__(self, num_split: int = 1) -> None:
        super().__init__()
        self.num_split = checks.integer("num_split", num_split, at_least=1)

    @op
    def __call__(self, split_dim: Tensor, indices: Tensor, values: Tensor, shape: Tensor) -> Tensors:
        points, v, sizes = checked(indices, values, shape)
        axis = checks.axis("split_dim", split_dim, len(sizes))
        checks.real("num_split", self.num_split, 1, sizes[axis])
        parts, step = [], torch.eye(len(sizes), dtype=points.dtype, device=points.device)[axis]
        for span in torch.arange(sizes[axis]).tensor_split(self.num_split):
            start, length = int(span[0]), len(span)
            inside = (points[:, axis] >= start) & (points[:, axis] < start + length)
            parts.append((points[inside] - step * start, v[inside], unwrap(shape) + step * (length - sizes[axis])))
        return wrap_all(t for kind in zip(*parts, strict=True) for t in kind)


class SparseFillEmptyRows(Primitive):
    """Puts `default_value` first in each empty row. Also tells which were empty, and where each value went."""

    @op
    def __call__(self, indices: Tensor, values: Tensor, dense_shape: Tensor, default_value: Tensor) -> Tensors:
        points, v, (height, _) = checked(indices, values, dense_shape)
        checks.same_dtype("values", v, "default_value", unwrap(default_value))
        is_empty = points[:, 0].bincount(minlength=height) == 0
        rows = is_empty.nonzero()
        filled = torch.cat([points, torch.cat([rows, torch.zeros_like(rows)], 1)])
        order = filled[:, 0].argsort(stable=True)
        v = torch.cat([v, unwrap(default_value).expand(len(rows))])
        return wrap_all([filled[order], v[order], is_empty, order.argsort()[: len(points)]])


class SparseToDenseV2(Primitive):
    """The dense tensor, with `default_value` elsewhere. One value may stand for all."""

    @api
    def __init__(self, validate_indices: bool = True) -> None:
        super().__init__()
        self.validate_indices = checks.flag("validate_indices", validate_indices)

    @op
    def __call__(self, indices: Tensor, output_shape: Tensor, values: Tensor, default_value: Tensor) -> Tensor:
        shape, points = checks.integers("output_shape", output_shape, at_least=0), unwrap(indices)
        points = points if points.ndim == 2 else points.reshape(-1, 1)
        index = _sparse.coordinates(points, shape)
        if self.validate_indices:
            require_order(points)
        checks.same_dtype("values", unwrap(values), "default_value", unwrap(default_value))
        return wrap(unwrap(default_value).reshape(()).expand(shape).index_put(index, unwrap(values)))
