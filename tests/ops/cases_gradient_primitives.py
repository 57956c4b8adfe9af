"""The Primitives of `_grad_ops`, which users' `bprop`s call."""

from mindspore.ops.operations import _grad_ops

from tests.oracle import Operator


def rows(calls, sample, **options):
    return [
        Operator(call.partition("(")[0], [f"G.{call}"], [sample], helpers={"G": _grad_ops}, **options)
        for call in calls.split("; ")
    ]


def each(names, operands):
    return "; ".join(f"{name}(){operands}" for name in names.split())


PAIR = "x=positive(2, 3) / 3, d=floats(2, 3, seed=1)"
WIDE = "x=floats(2, 4) * 3, d=floats(2, 4, seed=1)"
IMAGE = "x=floats(1, 2, 4, 4), d=floats(1, 2, 2, 2)"
VOLUME = "x=floats(1, 1, 4, 4, 4), d=floats(1, 1, 2, 2, 2)"

TABLE = [
    *rows("MvlgammaGrad(2)(d, x + 1)", PAIR, reads_values="it checks the domain"),
    *rows(
        each("AbsGrad ACosGrad AsinGrad AtanGrad AcoshGrad AsinhGrad InvGrad ReciprocalGrad RsqrtGrad", "(x, d)")
        + "; "
        + each("SigmoidGrad SqrtGrad TanhGrad LogSoftmaxGrad", "(x, d)")
        + "; LogitGrad()(d, x); DropoutGrad(0.8)(d, (x > 0.3).astype(x.dtype))"
        + "; MaximumGrad()(x, d, d); MinimumGrad()(x, d, d)",
        PAIR,
    ),
    *rows(
        each(
            "FastGeLUGrad HShrinkGrad HSigmoidGrad HSwishGrad ReLU6Grad ReluGrad SoftplusGrad SoftShrinkGrad", "(d, x)"
        )
        + "; EluGrad()(d, ops.elu(x)); GeLUGrad()(d, x, ops.GeLU()(x)); GluGrad(1)(d[:, :2], x)"
        + "; PReLUGrad()(d, x, d[0])",
        WIDE,
    ),
    *rows(
        "BinaryCrossEntropyGrad('none')(x, positive(2, 3, seed=1) / 3, d, positive(2, 3))"
        "; KLDivLossGrad('none')(d, x, positive(2, 3, seed=1) / 3)"
        "; SigmoidCrossEntropyWithLogitsGrad()(x, positive(2, 3, seed=1) / 3, d); SmoothL1LossGrad(0.5)(x, d, d)"
        "; NLLLossGrad()(x, d[0, 0], given([2, 0], 'int32'), given([1, 2, 3]), given(4))"
        "; MultiMarginLossGrad()(d[0, 0], x, given([2, 0], 'int64'), given([1, 2, 3]))",
        PAIR,
    ),
    *rows(
        "AvgPoolGrad(2, 2)(x, d, d); MaxPoolGrad(2, 2)(x, ops.MaxPool(2, 2)(x), d)"
        "; AdaptiveMaxPool2DGrad()(d, x, ops.adaptive_max_pool2d(x, 2, True)[1])"
        "; Conv2DBackpropFilter(2, 3)(d, x, (2, 2, 3, 3))"
        "; Conv2DBackpropFilter(2, 3, 'pad', 1, (1, 1, 1, 1), stride=(1, 1, 2, 2))(d, x, (2, 2, 3, 3))"
        "; ResizeBilinearGrad(True)(d, x); ResizeBicubicGrad()(d, x); ResizeLinear1DGrad()(d[0], x[0, :, :2])"
        "; ResizeNearestNeighborGrad()(x, d.shape[2:]); GridSampler2DGrad()(d, x, d / 3)"
        "; BiasAddGrad()(x[..., :2, :2] + d); AffineGridGrad()(d, (1, x.shape[1], 2, 2))"
        "; ROIAlignGrad(2, 2, 1.0)(d, given([[0, 0, 1, 2, 3]]), x.shape)",
        IMAGE,
        reads_values="some take sizes and boxes as tensors",
    ),
    *rows(
        "AvgPool3DGrad(2, 2)(x.shape, d); MaxPool3DGrad(2, 2)(x, ops.MaxPool3D(2, 2)(x), d)"
        "; Conv3DBackpropFilter(1, 3)(x, d, (1, 1, 3, 3, 3))",
        VOLUME,
    ),
    *rows(
        "LayerNormGrad()(x, d, x.var(1, keepdims=True), x.mean(1, keep_dims=True), d[0])"
        "; BatchNormGrad()(d, x, d[0], floats(4), positive(4), floats(4))"
        "; L2NormalizeGrad(1)(x, ops.L2Normalize(1)(x), d)"
        "; CdistGrad()(d[:, :2], x, d, ops.cdist(x, d))",
        WIDE,
    ),
    *rows(
        "SliceGrad()(d[:1, :2], x, (1, 1), (1, 2)); StridedSliceGrad()(d[:, :2], x.shape, (0, 0), (2, 4), (1, 2))"
        "; StridedSliceGrad(shrink_axis_mask=1)(d[0], x.shape, (1,), (2,), (1,))"
        "; MaskedSelectGrad()(x, count(2, 4) > 3, d[0]); FlattenGrad()(d + x, (2, 2, 2))"
        "; MirrorPadGrad()(d + x, given([[0, 0], [1, 0]], 'int64'))",
        WIDE,
        reads_values="a mask and paddings decide shapes",
    ),
]
