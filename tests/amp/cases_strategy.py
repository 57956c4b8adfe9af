"""A Cell's `amp_strategy`."""

import mindspore as ms
from mindspore import nn, ops

from tests.oracle import BOTH_MODES, floats, scenario


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(3, 3, floats(3, 3), floats(3))

    def construct(self, x):
        y = self.dense(x)
        return y, ops.tanh(y.astype(ms.float32)), y + x


@scenario(modes=BOTH_MODES, releases=("2.10",))
def levels():
    from mindspore._c_expression.amp import AmpLevel, create_amp_strategy

    results = []
    for level in (AmpLevel.AmpO0, AmpLevel.AmpO1, AmpLevel.AmpO2, AmpLevel.AmpO3, AmpLevel.AmpAuto):
        net = Net()
        net.amp_strategy = strategy = create_amp_strategy(level, ms.float16, [], [])
        settings = strategy.get_amp_level().name, str(strategy.get_amp_dtype()), strategy.get_white_list()
        results.append((net(floats(2, 3)), str(net.dense.weight.dtype), settings))
    return results
