"""Sparse Primitives that MindSpore cannot run on a CPU, against dense arithmetic."""

import numpy as np
import pytest

from ms_compat import Tensor, ops


def sparse(seed, *shape):
    random = np.random.RandomState(seed)
    return (random.randint(1, 4, shape) * (random.rand(*shape) < 0.5)).astype(np.float32)


def coo(dense):
    return Tensor(np.argwhere(dense)), Tensor(dense[dense != 0]), Tensor(dense.shape)


def csr(dense):
    return ops.SparseTensorToCSRSparseMatrix()(*coo(dense))


@pytest.mark.parametrize("batch", [(), (3,)])
@pytest.mark.parametrize("seed", range(3))
def test_a_product_of_sparse_matrices(seed, batch):
    a, b = sparse(seed, *batch, 4, 5), sparse(seed + 9, *batch, 2, 5)
    product = ops.SparseMatrixSparseMatMul(transpose_b=True)(*csr(a), *csr(b))
    np.testing.assert_array_equal(ops.CSRSparseMatrixToDense()(*product).asnumpy(), a @ b.swapaxes(-1, -2))


def test_splitting_dividing_and_counting():
    dense = sparse(0, 3, 7)
    parts = ops.SparseSplit(3)(Tensor(1), *coo(dense))
    pieces = [ops.SparseToDense()(*parts[i::3]).tolist() for i in range(3)]
    assert pieces == [piece.tolist() for piece in np.array_split(dense, 3, 1)]
    divisors = np.arange(1, 8, dtype=np.float32)
    assert ops.SparseDenseCwiseDiv()(*coo(dense), Tensor(divisors)).tolist() == (dense / divisors)[dense != 0].tolist()
    assert ops.SetSize()(*coo(dense.astype(int))).tolist() == [len(set(row) - {0}) for row in dense]
