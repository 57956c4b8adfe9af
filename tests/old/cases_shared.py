"""Where 2.0 and 2.10 disagree, MindSpore 1.10 is taken to be like 2.0. These cases hold it to that."""

import mindspore as ms
import numpy as np
from mindspore import nn, ops

from tests.oracle import raised, scenario
from tests.oracle.samples import count, floats, given, ints

old = scenario(releases=["1.10"])


@old
def types():
    whole, half = ms.Tensor([7, -7], ms.int32), count(2).astype(ms.float16)
    return whole / 2, half * ms.Tensor(2, ms.float32), ints(3).sum(), ops.max(count(2, 2), 1)


@old
def methods():
    x = count(2, 3)
    return x.max(1), x.transpose(0, 1), count(2).repeat(2), raised(x.squeeze, 0), x.item(1)


@old
def aliases():
    a = b = count(4)
    a += 1
    reshaped = b.reshape(2, 2)
    reshaped[0] = 9
    return a, b, reshaped


@old
def layers():
    dense, norm = nn.Dense(200, 200), nn.BatchNorm2d(1).set_train()
    norm(given([1, 2, 3, 6]).reshape(4, 1, 1, 1))
    deviation = round(float(np.std(dense.weight.asnumpy())), 3)
    return deviation, bool(dense.bias.asnumpy().any()), norm.moving_variance, repr(nn.ReLU())


@old
def sgd():
    gamma = ms.Parameter(floats(2), name="gamma")
    optimizer = nn.SGD([gamma], 0.1, weight_decay=0.1)
    optimizer((floats(2, seed=1),))
    return gamma, optimizer.global_step
