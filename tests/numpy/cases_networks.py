import mindspore as ms
import mindspore.numpy as mnp
from mindspore import nn

from tests.oracle import scenario
from tests.oracle.cases import BOTH_MODES
from tests.oracle.samples import floats


class WindowedScores(nn.Cell):
    def construct(self, x):
        shifted = mnp.roll(mnp.pad(x, ((0, 0), (1, 0))), -1, 1)
        first, second = mnp.split(mnp.transpose(shifted, (0, 1)), 2, 1)
        places = mnp.tile(mnp.expand_dims(mnp.arange(2), 0), (2, 1))
        scores = mnp.where(places > 0, first, mnp.clip(second, -0.5, 0.5))
        joined = mnp.concatenate((scores, mnp.ones((2, 1))), -1)
        return mnp.sum(joined / mnp.norm(joined, axis=1, keepdims=True), 0), mnp.amax(joined, 1) * mnp.sum(places)


class Constants(nn.Cell):
    def construct(self, x):
        return mnp.full(2, 1.1) * mnp.ones_like(x), mnp.where(x > 0, x, 0.0), mnp.sqrt(mnp.abs(x))


@scenario(modes=BOTH_MODES)
def inside_a_cell():
    net, x = WindowedScores(), floats(2, 3)
    return net(x), ms.grad(net)(x)


@scenario
def in_half_precision():
    return Constants().to_float(ms.float16)(floats(2))
