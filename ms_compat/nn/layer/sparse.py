"""Layers that take sparse tensors."""

from ms_compat import ops
from ms_compat._core.checks import Shape
from ms_compat.common.sparse_tensor import COOTensor
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell

__all__ = ["SparseTensorDenseMatmul", "SparseToDense"]


class SparseToDense(Cell):
    """Layer form of `ops.SparseToDense`, which takes a COOTensor."""

    def __init__(self) -> None:
        super().__init__()
        self.sparse_to_dense = ops.SparseToDense()

    def construct(self, sparse_tensor: COOTensor) -> Tensor:
        return self.sparse_to_dense(sparse_tensor.indices, sparse_tensor.values, sparse_tensor.shape)


class SparseTensorDenseMatmul(Cell):
    """Layer form of `ops.SparseTensorDenseMatmul`."""

    def __init__(self, adjoint_st: bool = False, adjoint_dt: bool = False) -> None:
        super().__init__()
        self.adj_st, self.adj_dt = adjoint_st, adjoint_dt
        self.sparse_dense_matmul = ops.SparseTensorDenseMatmul(adjoint_st, adjoint_dt)

    def construct(self, indices: Tensor, values: Tensor, sparse_shape: Shape, dense: Tensor) -> Tensor:
        return self.sparse_dense_matmul(indices, values, sparse_shape, dense)
