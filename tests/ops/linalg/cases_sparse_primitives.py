"""The Primitives of `ops.operations.sparse_ops`."""

from mindspore.ops.operations import math_ops, sparse_ops

from tests.oracle import Operator
from tests.oracle.samples import given


def long(values):
    return given(values, "int64")


def short(values):
    return given(values, "int32")


def coo(values):
    return long([[0, 1], [0, 3], [2, 0], [2, 1]]), values, long([4, 4])


def other(values):
    return long([[0, 1], [1, 1], [2, 1], [3, 3]]), values, long([4, 4])


def csr(values):
    return short([3, 3]), short([0, 4]), short([0, 2, 2, 4]), short([0, 2, 0, 1]), values


def batch(values):
    return short([2, 2, 3]), short([0, 1, 4]), short([0, 0, 1, 0, 2, 3]), short([2, 0, 1, 1]), values


HELPERS = {"S": sparse_ops, "M": math_ops, **{f.__name__: f for f in (long, short, coo, other, csr, batch)}}


def rows(sample, calls):
    spellings = [call if call[1] == "." else f"S.{call}" for call in map(str.strip, calls.strip().splitlines())]
    why = "the indices decide shapes, and are checked"
    return [
        Operator(call[2:].partition("(")[0], [call], [sample], helpers=HELPERS, reads_values=why) for call in spellings
    ]


TABLE = [
    *rows(
        "v=floats(4), w=floats(4, seed=1)",
        """
        SparseDenseCwiseAdd()(*coo(v), w)
        SparseDenseCwiseMul()(*coo(v), w)
        SparseSparseMaximum()(*coo(v), *other(w))
        SparseSparseMinimum()(*coo(v), *other(w))
        SparseAdd()(*coo(v), *other(w), given(0.5))
        SparseConcat(1)(*zip(coo(v), other(w)))
        SparseAddmm()(*coo(v), w.reshape(4, 1), floats(4, 1), given([2]), given([3]))
        SparseMatrixAdd()(*csr(v), *csr(w)[:3], short([1, 2, 0, 2]), w, given(2), given(3))
        SparseMatrixMatMul(transpose_x1=True, transpose_output=True)(*batch(v), w.reshape(2, 2, 1))
        """,
    ),
    *rows(
        "v=floats(4)",
        """
        SparseSoftmax()(*coo(v))
        SparseReorder()(long([[2, 1], [0, 3], [2, 0], [1, 1]]), v, long([4, 4]))
        SparseFillEmptyRows()(*coo(v), given(7))
        SparseToDenseV2()(coo(v)[0], long([3, 4]), v, given(7))
        SparseTensorToCSRSparseMatrix()(long([[0, 0, 1], [0, 1, 0], [2, 0, 0], [2, 0, 2]]), v, long([3, 2, 3]))
        DenseToCSRSparseMatrix()(v.reshape(2, 2), short([[0, 1], [1, 0], [1, 1]]))
        CSRSparseMatrixToSparseTensor()(*batch(v))
        CSRSparseMatrixToDense()(*batch(v))
        SparseMatrixNNZ()(*batch(v))
        SparseMatrixTranspose()(*batch(v))
        SparseMatrixSoftmax(v.dtype)(*csr(v * 2))
        SparseMatrixMatMul()(*csr(v), floats(3, 2))
        SparseCountSparseOutput()(coo(v)[0], long([5, 5, 0, 2]), long([4, 4]), v)
        SparseCountSparseOutput(True, maxlength=4)(coo(v)[0], long([3, 5, 0, 2]), long([4, 4]), v)
        RaggedTensorToSparse(long(0).dtype)([long([0, 2, 2, 3]), long([0, 1, 2, 4])], v)
        RaggedTensorToTensor(['ROW_SPLITS'])(long([3, 2]), v, given(7), [long([0, 3, 3, 4])])
        """,
    ),
    *rows(
        "v=ints(4, high=3, dtype='int64')",
        """
        Sspaddmm()(coo(v)[0].T, *coo(v)[1:], other(v)[0].T, *other(v)[1:], v * v[:, None], long(2), long(3))
        SparseReshape()(coo(v)[0], long([4, 4]), long([2, -1, 2]))
        DenseToDenseSetOperation('union')(v.reshape(2, 2), long([[5, 1, 1], [2, 0, 2]]))
        DenseToDenseSetOperation('b-a')(v.reshape(2, 2), long([[5, 1, 1], [2, 0, 2]]))
        DenseToSparseSetOperation('a-b')(count(4, 3, dtype='int64'), *coo(v))
        """,
    ),
    *rows(
        "x=floats(3, 2)",
        """
        SparseSegmentSum()(x, short([2, 0, 0]), short([0, 0, 1]))
        SparseSegmentSqrtN()(x, short([2, 0, 0]), short([0, 0, 1]))
        M.SparseSegmentMean()(x, short([2, 0, 0]), short([0, 0, 2]))
        SparseSegmentSumWithNumSegments()(x, short([2, 0, 0]), short([0, 0, 2]), short([4]))
        SparseSegmentSqrtNWithNumSegments()(x, short([2, 0, 0]), short([0, 0, 2]), short([4]))
        SparseSegmentMeanWithNumSegments()(x, short([2, 0, 0]), short([0, 0, 2]), short([4]))
        """,
    ),
]
