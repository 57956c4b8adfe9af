"""Primitives over a matrix in compressed rows, or a batch of them.

Each takes it as five tensors: its dense shape, where each matrix starts, where each row starts within its matrix, the
columns and the values.
"""

from __future__ import annotations

from typing import NamedTuple

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.dtypes import Type, float32, float64
from ms_compat._core.errors import api, op
from ms_compat._ops.linalg import _sparse
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._linalg.coo import Tensors, checked

__all__ = [
    "CSRSparseMatrixToDense",
    "CSRSparseMatrixToSparseTensor",
    "DenseToCSRSparseMatrix",
    "SparseMatrixAdd",
    "SparseMatrixMatMul",
    "SparseMatrixNNZ",
    "SparseMatrixSoftmax",
    "SparseMatrixSparseMatMul",
    "SparseMatrixTranspose",
    "SparseTensorToCSRSparseMatrix",
]


class _Batch(NamedTuple):
    """The matrices, one above the other, as one matrix in coordinate form."""

    points: torch.Tensor
    values: torch.Tensor
    shape: tuple[int, ...]
    """The dense shape, with two or three axes."""
    index_type: torch.dtype

    @classmethod
    def of(cls, *parts: Tensor) -> _Batch:
        if len(parts) != 5:
            raise TypeError(f"a matrix must be given as 5 tensors, but got {len(parts)}.")
        _, starts, columns, values = map(unwrap, parts[1:])
        shape = _dense_shape(parts[0])
        starts = checks.shape_is("row_pointers", starts, ((shape[0] if shape[2:] else 1) * (shape[-2] + 1),))
        rows = torch.repeat_interleave(starts.reshape(-1, shape[-2] + 1).diff().flatten().long())
        checks.shape_is("values", values, checks.shape_is("col_indices", columns, rows.shape).shape)
        _sparse.coordinates(columns[:, None], shape[-1:])
        return cls(torch.stack([rows, columns.long()], 1), values, shape, starts.dtype)

    @classmethod
    def at(cls, indices: torch.Tensor, values: torch.Tensor, shape: tuple[int, ...]) -> _Batch:
        *matrix, rows, columns = _sparse.coordinates(indices, shape)
        return cls(torch.stack([rows + sum(matrix) * shape[-2], columns], 1), values, shape, indices.dtype)

    @property
    def count(self) -> int:  # type: ignore[override]
        return self.shape[0] if self.shape[2:] else 1

    @property
    def indices(self) -> torch.Tensor:
        rows, columns = self.points.unbind(1)
        return torch.stack([rows // self.shape[-2], rows % self.shape[-2], columns], 1)[:, -len(self.shape) :]

    @property
    def diagonal_points(self) -> torch.Tensor:
        """The points if the matrices lay along a diagonal, where one product stands for all."""
        rows, columns = self.points.unbind(1)
        return torch.stack([rows, columns + rows // self.shape[-2] * self.shape[-1]], 1)

    def oriented(self, transpose: bool, adjoint: bool) -> _Batch:
        if not transpose and not adjoint:
            return self
        axes = [*range(len(self.shape) - 2), -1, -2]
        values = self.values.conj().resolve_conj() if adjoint else self.values
        swapped = _Batch.at(self.indices[:, axes], values, tuple(self.shape[axis] for axis in axes))
        return swapped._replace(index_type=self.index_type)

    def parts(self) -> Tensors:
        order, height = _sparse.row_major_order(self.points), self.shape[-2]
        rows, columns = self.points[order].unbind(1)
        starts = _sparse.compress_rows(rows, self.count * height)
        by_matrix = starts.unfold(0, height + 1, height)
        indices = rows.new_tensor(self.shape), starts[::height], (by_matrix - by_matrix[:, :1]).flatten(), columns
        return wrap_all([*(t.to(self.index_type) for t in indices), self.values[order]])


def _dense_shape(shape: Tensor | tuple[int, ...]) -> tuple[int, ...]:
    if len(sizes := checks.integers("dense_shape", shape, at_least=1)) not in (2, 3):
        raise ValueError(f"'dense_shape' must have 2 or 3 axes, but got {sizes}.")
    return sizes


def _orientation(owner: Primitive, **flags: bool) -> tuple[bool, bool]:
    """Keep a flag for the transpose and one for the adjoint, which exclude each other."""
    transpose, adjoint = (checks.flag(name, value) for name, value in flags.items())
    if transpose and adjoint:
        raise ValueError("only one of {!r} and {!r} can be True.".format(*flags))
    vars(owner).update(flags)
    return transpose, adjoint


class SparseTensorToCSRSparseMatrix(Primitive):
    """From coordinate form."""

    @op
    def __call__(self, x_indices: Tensor, x_values: Tensor, x_dense_shape: Tensor) -> Tensors:
        return _Batch.at(*checked(x_indices, x_values, x_dense_shape)[:2], _dense_shape(x_dense_shape)).parts()


class DenseToCSRSparseMatrix(Primitive):
    """From the elements of `dense_input` at `indices`."""

    @op
    def __call__(self, dense_input: Tensor, indices: Tensor) -> Tensors:
        points, shape = unwrap(indices), _dense_shape(dense_input.shape)
        return _Batch.at(points, unwrap(dense_input)[_sparse.coordinates(points, shape)], shape).parts()


class CSRSparseMatrixToSparseTensor(Primitive):
    """The indices, values and shape of the coordinate form."""

    @op
    def __call__(self, *x: Tensor) -> Tensors:
        batch = _Batch.of(*x)
        return wrap_all([batch.indices.to(batch.index_type), batch.values.clone(), unwrap(x[0]).clone()])


class CSRSparseMatrixToDense(Primitive):
    """The dense form."""

    @op
    def __call__(self, *x: Tensor) -> Tensor:
        batch = _Batch.of(*x)
        return wrap(batch.values.new_zeros(batch.shape).index_put(batch.indices.unbind(1), batch.values))


class SparseMatrixNNZ(Primitive):
    """The number of stored values in each matrix."""

    @op
    def __call__(self, *x: Tensor) -> Tensor:
        batch = _Batch.of(*x)
        return wrap((batch.points[:, 0] // batch.shape[-2]).bincount(minlength=batch.count).int())


class SparseMatrixTranspose(Primitive):
    """The transpose of each matrix, or its adjoint."""

    @api
    def __init__(self, conjugate: bool = False) -> None:
        super().__init__()
        self.conjugate = checks.flag("conjugate", conjugate)

    @op
    def __call__(self, *x: Tensor) -> Tensors:
        return _Batch.of(*x).oriented(True, self.conjugate).parts()


@declare.no_effect("dtype", "As in MindSpore")
class SparseMatrixSoftmax(Primitive):
    """The softmax of the stored values of each row. As in MindSpore, they keep their type whatever `dtype` is."""

    @api
    def __init__(self, dtype: Type) -> None:
        super().__init__()
        if dtype is not float32 and dtype is not float64:
            raise TypeError(f"'dtype' must be float32 or float64, but got {dtype!r}.")
        self.dtype = dtype

    @op
    def __call__(self, *x: Tensor) -> Tensors:
        batch = _Batch.of(*x)
        values = _sparse.softmax_by_row(batch.points[:, 0], batch.values, batch.count * batch.shape[-2])
        return wrap_all([*(unwrap(part).clone() for part in x[:4]), values])


class SparseMatrixAdd(Primitive):
    """`alpha * a + beta * b`, given `a`, `b`, `alpha` and `beta`."""

    @op
    def __call__(self, *operands: Tensor) -> Tensors:
        a, b, (alpha, beta) = _Batch.of(*operands[:5]), _Batch.of(*operands[5:-2]), map(unwrap, operands[-2:])
        if a.shape != b.shape:
            raise ValueError(f"the matrices must have one shape, but got {a.shape} and {b.shape}.")
        points, values, _ = _sparse.coalesce(
            torch.cat([a.points, b.points]), torch.cat([alpha * a.values, beta * b.values])
        )
        return a._replace(points=points, values=values).parts()


class SparseMatrixMatMul(Primitive):
    """The dense product of a sparse matrix and the dense one that follows it."""

    @api
    def __init__(
        self,
        transpose_x1: bool = False,
        transpose_x2: bool = False,
        adjoint_x1: bool = False,
        adjoint_x2: bool = False,
        transpose_output: bool = False,
        conjugate_output: bool = False,
    ) -> None:
        super().__init__()
        self._first = _orientation(self, transpose_x1=transpose_x1, adjoint_x1=adjoint_x1)
        self._second = _orientation(self, transpose_x2=transpose_x2, adjoint_x2=adjoint_x2)
        self.transpose_output = checks.flag("transpose_output", transpose_output)
        self.conjugate_output = checks.flag("conjugate_output", conjugate_output)

    @op
    def __call__(self, *operands: Tensor) -> Tensor:
        a, dense = _Batch.of(*operands[:-1]).oriented(*self._first), unwrap(operands[-1])
        dense = dense.mT if self._second[0] else dense.mH if self._second[1] else dense
        checks.shape_is("x2_dense", dense, (*a.shape[:-2], a.shape[-1], dense.shape[-1]))
        shape = a.count * a.shape[-2], a.count * a.shape[-1]
        y = _sparse.times_dense(a.diagonal_points, a.values, shape, dense.flatten(0, -2)).reshape(*a.shape[:-1], -1)
        y = y.mT if self.transpose_output else y
        return wrap(y.conj().resolve_conj() if self.conjugate_output else y)


class SparseMatrixSparseMatMul(Primitive):
    """The sparse product of two sparse matrices."""

    @api
    def __init__(
        self, transpose_a: bool = False, transpose_b: bool = False, adjoint_a: bool = False, adjoint_b: bool = False
    ) -> None:
        super().__init__()
        self._first = _orientation(self, transpose_a=transpose_a, adjoint_a=adjoint_a)
        self._second = _orientation(self, transpose_b=transpose_b, adjoint_b=adjoint_b)

    @op
    def __call__(self, *operands: Tensor) -> Tensors:
        a, b = _Batch.of(*operands[:5]).oriented(*self._first), _Batch.of(*operands[5:]).oriented(*self._second)
        if b.shape[:-1] != (*a.shape[:-2], a.shape[-1]):
            raise ValueError(f"matrices of shapes {a.shape} and {b.shape} cannot be multiplied.")
        points, values = _sparse.times_sparse(a.diagonal_points, a.values, b.points, b.values)
        return a._replace(points=points, values=values, shape=(*a.shape[:-1], b.shape[-1])).parts()
