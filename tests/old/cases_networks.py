"""The layers and the training of MindSpore 1.10, where they differ from those of 2.0."""

import mindspore as ms
from mindspore import nn, ops

from tests.oracle import BOTH_MODES, scenario
from tests.oracle.samples import floats, given

old = scenario(releases=["1.10"], modes=BOTH_MODES)


@old
def binary_cross_entropy():
    x, y = given([[0.1, 0.5], [0.8, 0.9]]), given([[0, 1], [0.3, 1]])
    return ms.__version__, nn.BCELoss()(x, y), nn.BCELoss(None, "sum")(x, y), nn.BCELoss(reduction="mean")(x, y)


@old
def positional_arguments():
    x = floats(1, 2, 3, 3)
    transposed = nn.Conv2dTranspose(2, 2, 2, 2, "pad", 0, 2, 1, True, floats(2, 2, 2, 2), "ones")
    return [
        (transposed(x), nn.MaxPool2d(2, 1, "valid", "NCHW")(x), nn.AvgPool2d(2, 1, "same", "NCHW")(x)),
        (nn.Dropout(0.5, ms.float32)(x), nn.BatchNorm3d(2, data_format="NCDHW")(x[..., None]), nn.Flatten()(floats(3))),
    ]


def prelu_by_parts(x, w):
    return ops.maximum(x, 0) + w * ops.minimum(x, 0)


@scenario(releases=["1.10"])
def prelu():
    layer, x = nn.PReLU(2, [-0.5, 0.25]), given([[-1, -2], [3, -4]])
    layer.prelu = prelu_by_parts  # 1.10 has no kernel for a CPU
    gradient = ops.GradOperation(get_by_list=True)(layer, ms.ParameterTuple([layer.w]))(x)
    evaluated = layer(x), layer.w.asnumpy().copy()
    return gradient, evaluated, layer.set_train()(x), layer.w.asnumpy()


@old
def frozen_weights():
    net = nn.Dense(2, 1, floats(1, 2), "ones")
    net.bias.requires_grad = False
    return ops.GradOperation(get_by_list=True)(net, ms.ParameterTuple(net.get_parameters()))(floats(3, 2))


@scenario(releases=["1.10"])
def loading():
    net = nn.Dense(2, 1)
    ms.save_checkpoint(nn.Dense(2, 1, floats(1, 2), has_bias=False), "net.ckpt")
    return ms.load_param_into_net(net, ms.load_checkpoint("net.ckpt")), net.weight


@old
def training_steps():
    first = nn.Dense(3, 4, floats(4, 3), has_bias=False)  # before a norm, a bias would learn only rounding errors
    net = nn.SequentialCell([first, nn.BatchNorm1d(4), nn.ReLU(), nn.Dense(4, 2, floats(2, 4))])
    optimizer = nn.Momentum(net.trainable_params(), 0.1, 0.9, 0.01)
    step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), optimizer).set_train()
    return [step(floats(5, 3, seed=i), floats(5, 2, seed=i)) for i in range(3)], list(net.get_parameters())
