"""Each operator that five or more projects use, on integer, float16, empty and 0-d input, and on no tensor at all.

The tables of the topics cover their other arguments.
"""

import re

import mindspore.numpy as mnp
from mindspore import nn, ops

from tests.oracle import Operator, scenario
from tests.oracle.samples import floats, given, ints, param


def filled(layer):
    """A layer in training mode, with repeatable weights."""
    for weight in layer.trainable_params():
        weight.set_data(floats(*weight.shape).astype(weight.dtype))
    return layer.set_train()


def labels(x):
    return ints(*x.shape[:1], low=0, high=2)


def like(x, *shape):
    """Another operand of the same type."""
    return (floats(*shape, seed=1) * 3).astype(x.dtype)


def boxes(x):
    """Rows of two ordered corners."""
    return x.abs() + given([0, 0, 9, 9]).astype(x.dtype)


def updated(operator, x, *operands):
    variable = param(x)
    operator(variable, *operands)
    return variable.value()


HELPERS = {"mnp": mnp, "nn": nn, "filled": filled, "labels": labels, "like": like, "boxes": boxes, "updated": updated}


_UNCHECKED = "MindSpore fails on an attribute, and not in a check."
LEFT_OUT = {
    "nn.LeakyReLU": {"int": "We refuse integers, to which MindSpore casts the slope."},
    "nn.Pad": {"empty": "MindSpore leaves the result uninitialized."},
    **{name: {"empty": "MindSpore reads an uninitialized sum."} for name in ("nn.MSELoss", "nn.L1Loss")},
    **{
        name: {"empty": "MindSpore reads an uninitialized sum.", "0-d": "MindSpore doubles the loss of one element."}
        for name in ("nn.BCELoss", "ops.BinaryCrossEntropy")
    },
    "nn.LSTM": {"float16": "MindSpore's gradient is zero.", "text": _UNCHECKED},
    **{name: {"text": _UNCHECKED} for name in ("nn.LayerNorm", "nn.AvgPool2d", "nn.ResizeBilinear")},
    **{
        name: {"0-d": "The spelling itself fails."}
        for name in ("ops.Slice", "ops.ScatterNdUpdate", "ops.tuple_to_array")
    },
    "ops.range": {"float16": "Only 2.10 takes it, with a type of its own. See `range_of_float16`."},
    "nn.GroupNorm": {"float16": "The result is float32, but 2.0 rounds to float16 on the way."},
}


def rows(shape, spellings):
    """A row for each line of `spellings`, where `x` usually has `shape`."""
    sizes, empty = ", ".join(map(str, shape)), ", ".join(map(str, (0, *shape[1:])))
    inputs = {
        "float32": f"x=positive({sizes})",
        "float16": f"x=positive({sizes}, dtype='float16')",
        "int": f"x=ints({sizes})",
        "empty": f"x=floats({empty})",
        "0-d": "x=positive()",
    }
    for line in map(str.strip, spellings.strip().splitlines()):
        name = re.search(r"(nn|ops|mnp)\.\w+", line)[0]
        edges = [sample for kind, sample in inputs.items() if kind not in LEFT_OUT.get(name, ())]
        # Elsewhere the text would fail before it reached the operator.
        reaches_it = not re.search(r"x\.|x [-+*/>]|(like|labels|boxes|updated)\(", line)
        bad = ["x='text'"] if reaches_it and "text" not in LEFT_OUT.get(name, ()) else []
        yield Operator(name, [line], [], bad, edges=edges, helpers=HELPERS, device_assert=name == "ops.GatherD")


TABLE = [
    *rows(
        (2, 4),
        """
        nn.ReLU()(x)
        nn.ReLU6()(x)
        nn.LeakyReLU()(x - 3)
        nn.ELU()(x - 3)
        nn.GELU()(x)
        nn.HSigmoid()(x)
        nn.HSwish()(x)
        nn.SiLU()(x)
        nn.Sigmoid()(x)
        nn.Tanh()(x)
        nn.PReLU(4)(x - 3)
        nn.Softmax(-1)(x)
        nn.LogSoftmax(-2)(x)
        nn.get_activation('hswish')(x)
        nn.Dropout(p=0.0).set_train()(x)
        nn.Flatten()(x)
        nn.MatMul(False, True)(x, x)
        nn.ClipByNorm()(x, given([2]))
        nn.Pad(((1, 0), (0, 2)))(x)
        nn.Embedding(9, 2, False, floats(9, 2))(x.astype(ms.int32))
        filled(nn.Dense(4, 3))(x)
        filled(nn.BatchNorm1d(4))(x)
        filled(nn.LayerNorm((4,)))(x)
        nn.SoftmaxCrossEntropyWithLogits(True, 'mean')(x, labels(x))
        nn.CrossEntropyLoss()(x, labels(x))
        nn.MSELoss()(x, x * x)
        nn.L1Loss()(x, x * x)
        nn.SmoothL1Loss()(x, x * x)
        nn.BCELoss(reduction='sum')(x / 9, x / 10)
        nn.BCEWithLogitsLoss()(x, x / 9)
        ops.Abs()(x)
        ops.Cos()(x)
        ops.Sin()(x)
        ops.Exp()(x)
        ops.Log()(x)
        ops.Floor()(x)
        ops.Round()(x)
        ops.Sign()(x)
        ops.Square()(x)
        ops.Sqrt()(x)
        ops.Rsqrt()(x)
        ops.Reciprocal()(x)
        ops.Sigmoid()(x)
        ops.Tanh()(x)
        ops.Softmax(-1)(x)
        ops.LogSoftmax(-1)(x)
        ops.Add()(x, x)
        ops.Sub()(x, 1)
        ops.Mul()(x, x)
        ops.Div()(x, 2)
        ops.RealDiv()(x, x)
        ops.FloorDiv()(x, 2)
        ops.Pow()(x, 2)
        ops.Maximum()(x, 1)
        ops.Minimum()(x, 1)
        ops.AddN()((x, x))
        ops.BiasAdd()(x, like(x, 4))
        ops.LogicalAnd()(x > 1, x > 0)
        ops.LogicalOr()(x > 1, x > 9)
        ops.LogicalNot()(x > 1)
        ops.Select()(x > 1, x, x * 2)
        ops.Cast()(x, ms.float16)
        ops.Identity()(x * 2)
        ops.stop_gradient(x) * x
        ops.Shape()(x)
        ops.Size()(x)
        str(ops.DType()(x))
        ops.Reshape()(x, (-1, 1))
        ops.ExpandDims()(x, -1)
        ops.Squeeze()(x)
        ops.Flatten()(x)
        ops.flatten(x, start_dim=-1)
        ops.Transpose()(x, tuple(range(-1, -x.ndim - 1, -1)))
        ops.BroadcastTo((3, *x.shape))(x)
        ops.Tile()(x, (2, 1))
        ops.repeat_elements(x, 2, 0)
        ops.Concat(-1)((x, x))
        ops.Stack(-1)((x, x))
        ops.Unstack(-1)(x)
        ops.Split(-1, 2)(x)
        ops.split(x, 3, -1)
        ops.Slice()(x, (0, 1), (len(x), 2))
        ops.StridedSlice()(x, (0, 1), (2, 4), (1, 2))
        ops.Pad(((1, 0), (0, 2)))(x)
        ops.ReverseSequence(1)(x, labels(x) + 2)
        ops.GatherD()(x, -1, ints(*x.shape, low=0, high=4))
        ops.ScatterNd()(labels(x).reshape(-1, 1), x, (3, 4))
        ops.OneHot(-1)(x.astype(ms.int32), 9, like(x), like(x) * 0)
        ops.ZerosLike()(x)
        ops.OnesLike()(x)
        ops.Zeros()(x.shape, x.dtype)
        ops.Ones()(x.shape, x.dtype)
        ops.Eye()(len(x.shape) + 1, 2, x.dtype)
        ops.ReduceSum()(x, -1)
        ops.ReduceMean()(x, -1)
        ops.ReduceMax()(x, -1)
        ops.ReduceMin()(x, -1)
        ops.Argmax(-1)(x)
        ops.ArgMaxWithValue(-1)(x)
        ops.ArgMinWithValue(-1)(x)
        ops.CumSum()(x, -1)
        ops.TopK(True)(x + like(x, 4) * 9, 2)
        ops.Sort(-1)(x + like(x, 4) * 9)
        ops.L2Normalize(-1)(x)
        ops.L2Loss()(x)
        ops.clip_by_global_norm((x, x))
        ops.FloatStatus()(x)
        ops.MatMul(transpose_b=True)(x, like(x, 3, 4))
        ops.matmul(x, like(x, 4))
        ops.dot(x, like(x, 4, 3))
        ops.tensor_dot(x, like(x, 4, 3), 1)
        ops.SoftmaxCrossEntropyWithLogits()(x, ops.ones_like(x) / 4)
        ops.SigmoidCrossEntropyWithLogits()(x, ops.ones_like(x))
        ops.SmoothL1Loss()(x, x * x)
        ops.BinaryCrossEntropy()(x / 9, x / 10, None)
        ops.Dropout(1.0)(x)[0]
        ops.IOU()(boxes(x), boxes(x))
        ops.CheckValid()(boxes(x), given([10, 11, 1]).astype(x.dtype))
        ops.BoundingBoxEncode()(boxes(x), boxes(x * 2))
        ops.BoundingBoxDecode((32, 32))(boxes(x), x / 9)
        updated(ops.Assign(), x, x * 2)
        updated(ops.AssignAdd(), x, x * 2)
        updated(ops.ScatterAdd(), like(x, 3, 4), labels(x), x)
        updated(ops.ScatterNdUpdate(), like(x, 3, 4), ops.arange(len(x)).reshape(-1, 1), x)
        ops.shape(x)
        ops.cast(x, ms.int32)
        ops.reshape(x, (1, -1))
        ops.expand_dims(x, 0)
        ops.transpose(x, (1, 0))
        ops.broadcast_to(x, (2, -1, 4))
        ops.tile(x, (1, 2))
        ops.concat((x, x))
        ops.stack((x, x))
        ops.addn((x, x, x))
        ops.mul(x, 0.5)
        ops.mean(x, -1)
        ops.reduce_sum(x, -2)
        ops.log(x)
        ops.exp(x)
        ops.sqrt(x)
        ops.square(x)
        ops.sin(x)
        ops.cos(x)
        ops.floor(x)
        ops.sigmoid(x)
        ops.softmax(x, -1)
        ops.ones_like(x)
        ops.zeros_like(x)
        ops.zeros(x.shape, x.dtype)
        ops.ones(x.shape, x.dtype)
        ops.select(x > 1, x, -x)
        ops.logical_and(x > 1, x < 5)
        ops.logical_or(x > 5, x < 1)
        ops.gather_elements(x, -2, ints(*x.shape, low=0, high=2))
        ops.one_hot(labels(x), 3, like(x), like(x) * 0)
        ops.uniform(x.shape, like(x) * 0, like(x) * 0 + 1, dtype=x.dtype).shape
        updated(ops.assign, x, x + 1)
        updated(ops.assign_add, x, x + 1)
        mnp.tile(x, 2)
        mnp.stack([x, x], -1)
        mnp.concatenate([x, x], -1)
        mnp.split(x, 2, -1)
        mnp.sqrt(x)
        mnp.diag(x)
        mnp.ones_like(x)
        mnp.array(x, x.dtype)
        mnp.zeros(x.shape, x.dtype)
        mnp.ones(x.shape, x.dtype)
        mnp.full(x.shape, 2, x.dtype)
        mnp.eye(x.size, dtype=x.dtype)
        mnp.arange(x.size, dtype=x.dtype)
        """,
    ),
    *rows(
        (3,),
        """
        ops.Unique()(x)
        ops.Meshgrid()((x, like(x, 2)))
        ops.tuple_to_array(tuple(x.asnumpy().tolist()))
        ops.scalar_to_tensor(x.size, x.dtype)
        ops.ScalarCast()(x.size, x.dtype)
        ops.LinSpace()(like(x), like(x) + 4, x.size + 2)
        ops.range(like(x) * 0, like(x) * 0 + x.size, like(x) * 0 + 1)
        ops.UniformReal()(x.shape).shape
        ops.RandomChoiceWithMask(2)(x > 9)[1]
        """,
    ),
    *rows(
        (2, 3, 4),
        """
        ops.BatchMatMul(transpose_b=True)(x, x)
        filled(nn.Conv1d(3, 2, 3))(x)
        filled(nn.Conv1dTranspose(3, 2, 3, 2))(x)
        nn.MaxPool1d(2, 2)(x + like(x, 4) * 9)
        filled(nn.LSTM(4, 2, batch_first=True))(x)[0]
        filled(nn.GRU(4, 2, batch_first=True))(x / 4)[0]
        ops.CTCLoss()(x, given([[0, 0], [1, 0], [2, 0]], 'int64'), ints(3, high=3), ints(3, low=2, high=3))[0]
        """,
    ),
    *rows(
        (2, 4, 3, 4),
        """
        filled(nn.Conv2d(4, 2, 3))(x)
        filled(nn.Conv2dTranspose(4, 2, 3, 2))(x)
        filled(nn.Conv2dBnAct(4, 2, 3, has_bn=True, activation='tanh'))(x)
        filled(nn.BatchNorm2d(4))(x)
        filled(nn.GroupNorm(2, 4))(x)
        nn.MaxPool2d(2, 2)(x + like(x, 3, 4) * 9)
        nn.AvgPool2d(2, 2)(x)
        nn.AdaptiveAvgPool2d(2)(x)
        nn.ResizeBilinear()(x, (5, 3))
        nn.PSNR(9.0)(x, x * x)
        nn.SSIM(9.0, 3)(x, x * x)
        ops.Conv2D(2, 2)(x, like(x, 2, 4, 2, 2))
        ops.MaxPool(2, 2)(x + like(x, 3, 4) * 9)
        ops.AvgPool(2, 2)(x)
        ops.AdaptiveAvgPool2D(2)(x)
        ops.ResizeBilinear((5, 3))(x)
        ops.ResizeNearestNeighbor((5, 3))(x)
        ops.interpolate(x, (5, 3), mode='bilinear')
        ops.DepthToSpace(2)(x)
        ops.ROIAlign(2, 2, 1.0)(x, given([[0, 0.5, 0.5, 2, 1.5]]).astype(x.dtype))
        """,
    ),
    *rows(
        (2, 2, 2, 3, 3),
        """
        filled(nn.Conv3d(2, 1, 2))(x)
        filled(nn.Conv3dTranspose(2, 1, 2))(x)
        filled(nn.BatchNorm3d(2))(x)
        ops.MaxPool3D(2, 1)(x + like(x, 2, 3, 3) * 9)
        """,
    ),
    *rows((3, 5), "ops.NMSWithMask(0.5)(x + given([0, 0, 9, 9, 0]).astype(x.dtype))"),
]


@scenario(releases=("2.10",))
def range_of_float16():
    return ops.range(*(given(value, "float16") for value in (0, 3, 1)))
