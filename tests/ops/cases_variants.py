"""The second forms of operators in the modules of `ops.operations`."""

from mindspore.ops.operations import _inner_ops, array_ops, image_ops, math_ops, nn_ops, random_ops

from tests.oracle import Operator, scenario
from tests.oracle.samples import floats

MODULES = {"A": array_ops, "I": image_ops, "M": math_ops, "N": nn_ops, "inner": _inner_ops}


def rows(sample, calls, **options):
    return [
        Operator(call.partition("(")[0].partition(".")[2], [call], [sample], helpers=MODULES, **options)
        for call in map(str.strip, calls.strip().splitlines())
    ]


TABLE = [
    *rows(
        "x=floats(3, 4)",
        """
        M.Diagonal(1, 1, 0)(x)
        M.TridiagonalSolve()(x, floats(4, 2))
        M.SelfAdjointEig()(ops.matmul(x, x.T))[0]
        N.SparseSoftmaxCrossEntropyWithLogitsV2()(x, given([3, 0, 1], 'int32'))[0]
        A.StridedSliceV2(end_mask=2)(x, (1, 0), (3, 1), (1, 2))
        I.AdjustContrastv2()(x.reshape(1, 2, 2, 3), given(2))
        inner.SiLU()(x)
        inner.ClipByNorm()(x, given([1]))
        inner.DynamicBroadcastTo()(x, (2, 3, 4))
        inner.TensorCopySlices()(x, floats(2, 4, seed=1), (1, 0), (3, 4), (1, 1))
        """,
    ),
    *rows(
        "x=floats(1, 1, 3, 4)",
        """
        I.ResizeV2()(x[:, :, :1], given([0]), given([0]), given([1, 1, 1, 9], 'int64'))
        I.ResizeV2('align_corners', 'linear')(x[:, :, :1], given([0]), given([0]), given([1, 1, 1, 9], 'int64'))
        I.ResizeV2('half_pixel', 'cubic')(x, given([0]), given([0]), given([1, 1, 5, 3], 'int64'))
        I.CropAndResizeGradImage(x.dtype)(x.reshape(1, 2, 3, 2), given([[0.1, 0.2, 0.8, 0.7]]), given([0], 'int32'), given([1, 3, 3, 2], 'int32'))
        I.CropAndResizeGradBoxes()(floats(1, 2, 2, 1), x.reshape(1, 3, 4, 1), given([[0.1, 0.2, 0.8, 0.7]]), given([0], 'int32'))
        """,  # noqa: E501
        reads_values="sizes come as tensors",
    ),
    *rows(
        "n=ints(3, high=4)",
        """
        A.RangeV2()(n[0], n[1] + 7, n[2])
        A.ConcatOffsetV1()(given(0, 'int32'), (n, n, n))
        """,
        reads_values="the values decide shapes",
    ),
]


@scenario(releases=["2.0"])
def uniform_draws():
    draws = random_ops.Uniform(2.0, 3.0)(floats(50, 40, dtype="float64")).asnumpy()
    return draws.shape, str(draws.dtype), bool(2 <= draws.min() < 2.1 < 2.9 < draws.max() <= 3)
