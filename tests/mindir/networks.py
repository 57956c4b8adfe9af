"""Small networks that real releases export as MindIR, and that we export for them. It runs on either side."""

import zlib

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops

mint = getattr(ms, "mint", None)


def floats(*shape, seed=0):
    return np.random.RandomState([seed, *shape]).standard_normal(shape).astype(np.float32)


def tokens(*shape, seed=0):
    return np.random.RandomState([seed, *shape]).randint(0, 11, shape).astype(np.int32)


class Network(nn.Cell):
    calls = ()
    """The inputs of each call, in order. The first are the example for export."""
    dynamic_shapes = None
    has_outside_weights = False
    needs_a_new_release = False


class Convolutions(Network):
    calls = ([floats(2, 3, 9, 9)], [floats(2, 3, 9, 9, seed=1)])

    def __init__(self):
        super().__init__()
        self.stem = nn.SequentialCell(nn.Conv2d(3, 4, 3, stride=2), nn.BatchNorm2d(4), nn.ReLU())
        self.padded = nn.Conv2d(4, 4, (3, 2), pad_mode="pad", padding=(1, 1, 0, 1), has_bias=True)
        self.depthwise = nn.Conv2d(4, 4, 3, dilation=2, group=4)
        self.up = nn.Conv2dTranspose(4, 2, 3, stride=2, has_bias=True)
        self.pools = nn.SequentialCell(nn.MaxPool2d(3, 2, "same"), nn.AvgPool2d(2, 1), nn.HSwish())
        self.head = nn.SequentialCell(nn.Flatten(), nn.Dense(32, 5), nn.BatchNorm1d(5), nn.PReLU(5))

    def construct(self, x):
        x = self.stem(x)
        x = ops.relu6(self.padded(x)) + ops.sigmoid(self.depthwise(x)) * x.mean((2, 3), keep_dims=True)
        return self.head(self.pools(self.up(x)))


class Attention(Network):
    calls = ([tokens(2, 5), tokens(2, 5, seed=1) % 3], [tokens(2, 5, seed=2), tokens(2, 5, seed=3) % 3])

    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(11, 8)
        self.places = Parameter(Tensor(floats(1, 7, 8)), name="places")
        self.qkv, self.wide, self.narrow = nn.Dense(8, 24), nn.Dense(8, 12), nn.Dense(12, 8)
        self.norm, self.dropout = nn.LayerNorm((8,), epsilon=1e-5), nn.Dropout(p=0.5)
        self.gelu, self.exact_gelu = nn.GELU(), nn.GELU(False)

    def construct(self, ids, mask):
        x = self.dropout(self.embedding(ids) + self.places[:, :5])
        q, k, v = ops.unstack(self.qkv(x).reshape(2, 5, 3, 2, 4).transpose(2, 0, 3, 1, 4))
        scores = ops.matmul(q, k.swapaxes(-1, -2)) * 0.5 - 1e4 * (mask == 0).astype(ms.float32)[:, None, None, :]
        x = self.norm(x + ops.matmul(ops.softmax(scores), v).transpose(0, 2, 1, 3).reshape(2, 5, 8))
        x = self.exact_gelu(self.narrow(self.gelu(self.wide(x))))
        return ops.log_softmax(x[:, 0]), ops.tanh(x).argmax(-1)


class Recurrent(Network):
    calls = ([floats(2, 3, 4)],)

    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(4, 3, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(6, 2, batch_first=True)

    def construct(self, x):
        x, (_, c) = self.lstm(x)
        return self.gru(x)[0], c


class Resizing(Network):
    calls = ([floats(1, 2, 4, 6)],)

    def __init__(self):
        super().__init__()
        self.nearest, self.norm = ops.ResizeNearestNeighbor((8, 12)), nn.GroupNorm(2, 4)
        self.line, self.volume = nn.Conv1d(2, 3, 3), nn.Conv3d(1, 2, 2, pad_mode="valid")
        self.zeros, self.mirror = nn.Pad(((0, 0), (0, 0), (1, 0), (0, 2))), nn.ReflectionPad2d(1)

    def construct(self, x):
        smooth = ops.interpolate(x, size=(8, 12), mode="bilinear", align_corners=True)
        joined = self.norm(ops.concat([self.nearest(x), smooth], 1))
        return joined[:, ::2, 1:-1], self.line(x[:, :, 0]), self.volume(x[None]), self.zeros(x), self.mirror(x)


class Arithmetic(Network):
    calls = ([floats(3, 4), floats(4, seed=1)],)

    def construct(self, x, y):
        values, indices = ops.TopK()(x, 2)
        left, right = ops.Split(1, 2)(x)
        return (
            (ops.sqrt(ops.abs(x)) - ops.exp(y) / 3) ** 2,
            ops.select(x > y, -x, ops.maximum(x, y * 2)),
            ops.clip_by_value(x, Tensor(-0.5), Tensor(0.5)).sum(0),
            ops.tile(left, (2, 1)) + ops.stack([right, right]).reshape(6, 2),
            ops.cumsum(values, 1) + ops.gather_elements(x, 1, indices),
            ops.OneHot()(indices, 4, Tensor(1.0, ms.float32), Tensor(0.0, ms.float32)),
            ops.ReduceMax()(x, 1).astype(ms.float16),
            ops.zeros_like(y) + ops.ones((4,), ms.float32) + ops.broadcast_to(y, (2, 4)),
        )


class Branches(Network):
    calls = ([np.abs(floats(2, 3))], [-np.abs(floats(2, 3))])

    def __init__(self):
        super().__init__()
        self.one, self.other = nn.Dense(3, 2), nn.Dense(3, 2)

    def construct(self, x):
        if x.sum() > 0:
            y = self.one(x)
        else:
            y = self.other(x)
            y = ops.tanh(y)
        return y * 2


class Loop(Network):
    calls = ([floats(3), np.array(4, np.int32)], [floats(3), np.array(1500, np.int32)])

    def __init__(self):
        super().__init__()
        self.rate = Parameter(Tensor(floats(3)), name="rate")

    def construct(self, x, turns):
        while turns > 0:
            x = x * 0.5 + self.rate
            turns = turns - 1
        return x


class Counter(Network):
    calls = ([floats(3)], [floats(3, seed=1)], [floats(3, seed=2)])

    def __init__(self):
        super().__init__()
        self.total = Parameter(Tensor(np.ones(3, np.float32)), name="total", requires_grad=False)
        self.last = Parameter(Tensor(np.ones(3, np.float32)), name="last", requires_grad=False)

    def construct(self, x):
        before = self.total * 1
        last = self.last
        change = x - last
        ops.assign_add(self.total, x)
        ops.assign(self.last, x)
        return before, self.total + 0, change


class Dynamic(Network):
    calls = ([floats(2, 3, 6, 6)], [floats(3, 3, 8, 5)])
    dynamic_shapes = ([None, 3, None, None],)

    def __init__(self):
        super().__init__()
        self.conv, self.head = nn.Conv2d(3, 4, 3), nn.Dense(4, 2)

    def construct(self, x):
        x = self.conv(x)
        n, c, h, w = x.shape
        return self.head(x.reshape(n, c, h * w).mean(-1)), x.reshape(n, -1)[:, 1:4]


class OutsideWeights(Network):
    calls = ([floats(2, 3)],)
    has_outside_weights = True

    def __init__(self):
        super().__init__()
        self.layers = nn.SequentialCell(nn.Dense(3, 7), nn.LeakyReLU(0.1), nn.Dense(7, 2))

    def construct(self, x):
        return self.layers(x)


class Assignments(Network):
    needs_a_new_release = True  # 2.0 writes zeros for the indices, and then runs its own file wrongly too
    calls = ([floats(3, 4)], [floats(3, 4, seed=1)])

    def construct(self, x):
        y = x * 2
        y[0] = x[2]
        y[:, 1] += x[:, 0]
        y[y > 1] = 0
        return y


class Training(Network):
    """Three steps, of which each sees the weights and the statistics that the last one left."""

    calls = tuple([floats(4, 1, 4, 4, seed=seed), tokens(4, seed=seed) % 3] for seed in range(3))

    def __init__(self):
        super().__init__()
        layers = nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.ReLU(), nn.MaxPool2d(2, 2), nn.Flatten(), nn.Dense(8, 3)
        loss = nn.WithLossCell(nn.SequentialCell(*layers), nn.SoftmaxCrossEntropyWithLogits(True, "mean"))
        self.step = nn.TrainOneStepCell(loss, nn.Momentum(loss.trainable_params(), 0.1, 0.9))

    def construct(self, x, labels):
        return self.step(x, labels)


class Views(Network):
    needs_a_new_release = True
    calls = ([floats(3, 4)], [floats(3, 4, seed=1)])

    def construct(self, x):
        y = x * 1.5
        row, turned = mint.select(y, 0, 1), mint.transpose(y, 0, 1)
        row.add_(x[0])
        doubled = turned * 2
        y.add_(x)
        return y + 0, row + 0, doubled

    @staticmethod
    def by_numpy(x):
        """On a CPU, MindSpore's eager `add_` leaves its target as it is."""
        y = x * 1.5
        y[1] += x[0]
        return [y + x, y[1] + x[1], y.T * 2]


class Mint(Network):
    needs_a_new_release = True
    calls = ([floats(2, 3, 4)],)

    def __init__(self):
        super().__init__()
        self.linear = mint.nn.Linear(4, 4)

    def construct(self, x):
        y = mint.nn.functional.silu(self.linear(x))
        scores = mint.softmax(mint.matmul(y, mint.permute(x, (0, 2, 1))) / 2, -1)
        y = mint.add(mint.bmm(scores, y), x, alpha=2)
        y += mint.mean(y, -1, keepdim=True)
        z = mint.cat([mint.clamp(y, -1, 1), mint.where(y > 0, y, x)], 1)
        return mint.sum(mint.flatten(z, 1), 1), mint.sub(x, y), mint.unsqueeze(x, 0)


NETWORKS = {kind.__name__: kind for kind in Network.__subclasses__() if mint or not kind.needs_a_new_release}
NOT_WRITTEN = "Branches", "Loop", "Training", "Views"
"""We export no branch on a tensor's values, only in evaluation mode, and with a graph's meaning of a view."""


def build(name):
    """The network, with weights that depend only on their paths."""
    net = NETWORKS[name]()
    net.set_train(name == "Training")
    for path, parameter in net.parameters_and_names():
        if parameter.dtype == ms.float32 and "optimizer" not in path:
            values = floats(*parameter.shape, seed=zlib.crc32(path.encode())) * 0.4
            parameter.set_data(Tensor(np.abs(values) + 0.5 if "variance" in path else values))
    return net


def examples(net):
    if net.dynamic_shapes is None:
        return [Tensor(array) for array in net.calls[0]]
    return [Tensor(shape=shape, dtype=ms.float32) for shape in net.dynamic_shapes]


def arrays(result):
    if isinstance(result, (tuple, list)):
        return [array for item in result for array in arrays(item)]
    return [result.asnumpy().copy()]


def outputs(net, calls):
    """The outputs of all the calls, as one list of arrays."""
    if hasattr(net, "by_numpy"):
        return [array for inputs in calls for array in net.by_numpy(*inputs)]
    return [array for inputs in calls for array in arrays(net(*map(Tensor, inputs)))]
