"""Functions that make, convert and combine sparse tensors."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import Number
from ms_compat._ops.linalg import _sparse
from ms_compat.common.sparse_tensor import COOTensor, CSRTensor, RowTensor, from_dense, sparse_product
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitives._linalg.csr import COO2CSR, CSR2COO, CSRGather
from ms_compat.ops.primitives._linalg.sparse import Coalesce

__all__ = [
    "coalesce",
    "coo2csr",
    "coo_add",
    "coo_concat",
    "coo_tensor_get_dense_shape",
    "coo_tensor_get_indices",
    "coo_tensor_get_values",
    "csr2coo",
    "csr_add",
    "csr_div",
    "csr_gather",
    "csr_mm",
    "csr_mul",
    "csr_mv",
    "csr_reduce_sum",
    "csr_softmax",
    "csr_tensor_get_dense_shape",
    "csr_tensor_get_indices",
    "csr_tensor_get_indptr",
    "csr_tensor_get_values",
    "csr_to_coo",
    "csr_to_dense",
    "dense_to_sparse_coo",
    "dense_to_sparse_csr",
    "make_coo_tensor",
    "make_csr_tensor",
    "make_row_tensor",
    "make_sparse_tensor",
    "row_tensor_add",
    "row_tensor_get_dense_shape",
    "row_tensor_get_indices",
    "row_tensor_get_values",
]


@api
def dense_to_sparse_coo(tensor: Tensor) -> COOTensor:
    """Function form of `Tensor.to_coo`."""
    return from_dense(tensor)


@api
def dense_to_sparse_csr(tensor: Tensor) -> CSRTensor:
    """Function form of `Tensor.to_csr`."""
    return from_dense(tensor).to_csr()


@api
def csr_to_coo(tensor: CSRTensor) -> COOTensor:
    """Function form of `CSRTensor.to_coo`."""
    return checks.instance("tensor", tensor, CSRTensor).to_coo()


@api
def csr_to_dense(csr_tensor: CSRTensor) -> Tensor:
    """Function form of `CSRTensor.to_dense`."""
    return checks.instance("csr_tensor", csr_tensor, CSRTensor).to_dense()


def coalesce(x_indices: Tensor, x_values: Tensor, x_shape: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Function form of `ops.Coalesce`."""
    return Coalesce()(x_indices, x_values, x_shape)


@api
def coo_add(x1: COOTensor, x2: COOTensor, thresh: Tensor) -> COOTensor:
    """Function form of `COOTensor.add`."""
    return checks.instance("x1", x1, COOTensor).add(x2, thresh)


@op
def coo_concat(sp_input: Sequence[COOTensor | tuple[Any, ...]], concat_dim: int = 0) -> COOTensor:
    """Join sparse matrices along `concat_dim`. The values come out in row-major order."""
    parts = [COOTensor(*x) if isinstance(x, tuple) else checks.instance("sp_input", x, COOTensor) for x in sp_input]
    if len(parts) < 2:
        raise ValueError(f"'sp_input' must hold at least 2 tensors, but got {len(parts)}.")
    axis = checks.axis("concat_dim", concat_dim, 2)
    shape, shifted = [0 if i == axis else length for i, length in enumerate(parts[0].shape)], []
    for part in parts:
        if part.shape[1 - axis] != shape[1 - axis]:
            raise ValueError(f"'sp_input' must agree outside axis {axis}, but got {parts[0].shape} and {part.shape}.")
        checks.same_dtype("sp_input[0]", parts[0].values._t, "each other tensor", part.values._t)
        shifted.append(part._points.clone())
        shifted[-1][:, axis] += shape[axis]
        shape[axis] += part.shape[axis]
    points, values = torch.cat(shifted), torch.cat([unwrap(part.values) for part in parts])
    order = _sparse.row_major_order(points)
    return COOTensor(wrap(points[order]), wrap(values[order]), tuple(shape))


@api
def csr_add(a: CSRTensor, b: CSRTensor, alpha: Tensor, beta: Tensor) -> CSRTensor:
    """Function form of `CSRTensor.add`."""
    return checks.instance("a", a, CSRTensor).add(checks.instance("b", b, CSRTensor), alpha, beta)


@api
def csr_mul(x: CSRTensor, y: Tensor | Number) -> CSRTensor | Tensor:
    """`x * y`, where `y` is dense and broadcasts."""
    return checks.instance("x", x, CSRTensor) * y


@api
def csr_div(x: CSRTensor, y: Tensor | Number) -> CSRTensor | Tensor:
    """`x / y` at the stored places, where `y` is dense and broadcasts."""
    return checks.instance("x", x, CSRTensor) / y


@api
def csr_mv(csr_tensor: CSRTensor, dense: Tensor) -> Tensor:
    """Function form of `CSRTensor.mv`."""
    return checks.instance("csr_tensor", csr_tensor, CSRTensor).mv(dense)


@api
def csr_mm(
    a: CSRTensor,
    b: CSRTensor,
    trans_a: bool = False,
    trans_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
) -> CSRTensor:
    """The product of two sparse matrices, either of which may be transposed or adjoined first."""
    return sparse_product(_oriented("a", a, trans_a, adjoint_a), _oriented("b", b, trans_b, adjoint_b))


def _oriented(name: str, x: CSRTensor, transpose: bool, adjoint: bool) -> COOTensor:
    coo = checks.instance(name, x, CSRTensor).to_coo()
    if checks.flag(f"trans_{name}", transpose) & checks.flag(f"adjoint_{name}", adjoint):
        raise ValueError(f"'trans_{name}' and 'adjoint_{name}' cannot both be True.")
    if not transpose and not adjoint:
        return coo
    values = wrap(unwrap(coo.values).conj()) if adjoint else coo.values
    return COOTensor(wrap(coo._points.flip(1)), values, coo.shape[::-1])


@api
def csr_reduce_sum(csr_tensor: CSRTensor, axis: int) -> Tensor:
    """Function form of `CSRTensor.sum`."""
    return checks.instance("csr_tensor", csr_tensor, CSRTensor).sum(axis)


@op
@declare.no_effect("dtype", "As in MindSpore")
def csr_softmax(logits: CSRTensor, dtype: Type) -> CSRTensor:
    """The softmax over the stored values of each row. As in MindSpore, they keep their type whatever `dtype` is."""
    torch_dtype(dtype)
    values = checks.floating("logits", unwrap(checks.instance("logits", logits, CSRTensor).values))
    return logits._with_values(wrap(_sparse.softmax_by_row(logits._index()[0], values, logits.shape[0])))


@op
def row_tensor_add(x: RowTensor, y: Tensor) -> Tensor:
    """The dense sum of a RowTensor and a Tensor."""
    dense = checks.shape_is("y", unwrap(y), checks.instance("x", x, RowTensor).shape)
    return wrap(_sparse.add_at(dense, _sparse.coordinates(x.indices._t[:, None], x.shape[:1]), unwrap(x.values)))


def make_sparse_tensor(indices: Tensor, values: Tensor, dense_shape: tuple[int, ...]) -> COOTensor:
    return COOTensor(indices, values, dense_shape)


def make_row_tensor(indices: Tensor, values: Tensor, dense_shape: tuple[int, ...]) -> RowTensor:
    return RowTensor(indices, values, dense_shape)


make_coo_tensor = COOTensor
make_csr_tensor = CSRTensor
coo2csr = COO2CSR()
csr2coo = CSR2COO()
csr_gather = CSRGather()
csr_tensor_get_indptr = attrgetter("indptr")
coo_tensor_get_indices = csr_tensor_get_indices = row_tensor_get_indices = attrgetter("indices")
coo_tensor_get_values = csr_tensor_get_values = row_tensor_get_values = attrgetter("values")
coo_tensor_get_dense_shape = csr_tensor_get_dense_shape = row_tensor_get_dense_shape = attrgetter("shape")
