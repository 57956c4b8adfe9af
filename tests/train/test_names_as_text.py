"""A Cell's or a Parameter's name may be any text, also where we generate code."""

from collections import OrderedDict

import numpy as np
from mindspore import Parameter, ParameterTuple, Tensor, nn
from mindspore.rewrite import SymbolTree
from mindspore.train.summary import SummaryRecord

import ms_compat
from ms_compat import prim, to_torch
from ms_compat._core import torch_internals
from ms_compat._core.state import settings
from tests.train._exporting import each_format, exported

NAMES = [
    *('x"+str(print("RAN"))[:0]+"', "it's", "a\nb", "a\\", "a b", "a_b", "a-b", "größe", "卷积", "ﬁ", "fi", "0", "00"),
    *("class", "None", "__x", "code", "code_", "graph", "meta", "float", "self", "torch"),
]
X = np.array([[1, -2]], np.float32)


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        self.layers = nn.SequentialCell()
        for place, name in enumerate([*NAMES, "a.b"]):
            setattr(self.layers, name, Shift(place))
        self.shifts = ParameterTuple(Parameter(Tensor([0.5]), name) for name in [*NAMES, "a.b"])

    def construct(self, x):
        for layer in self.layers.cells():
            x = layer(x)
        return x + sum(self.shifts)


class Shift(nn.Cell):
    def __init__(self, amount):
        super().__init__()
        self.amount = Parameter(Tensor([float(amount)]))

    def construct(self, x):
        return x + self.amount


def check(y, capfd):
    count = len(NAMES) + 1
    np.testing.assert_array_equal(y, X + sum(range(count)) + count / 2)
    assert "RAN\n" not in capfd.readouterr().out


@each_format
def test_export(file_format, capfd):
    check(*exported(Net(), file_format, Tensor(X * 3))(Tensor(X)), capfd)


def test_a_graph_module(capfd):
    (y,) = prim.trace(Net(), Tensor(X)).to_graph_module()(to_torch(Tensor(X)))
    check(y.numpy(force=True), capfd)


def test_the_graph_summary(capfd):
    with SummaryRecord("run", network=(net := Net())):
        check(net(Tensor(X)).asnumpy(), capfd)


def test_compiling(capfd, monkeypatch):
    graphs = []
    monkeypatch.setattr(settings, "compile", True)
    monkeypatch.setattr(torch_internals, "inductor", lambda module, *_: graphs.append(module) or module)
    net = ms_compat.jit(Net())
    for _ in range(4):
        check(net(Tensor(X)).asnumpy(), capfd)
    assert graphs


def test_rewrite(capfd):
    class Sequence(nn.Cell):
        def __init__(self):
            super().__init__()
            self.layers = nn.SequentialCell(OrderedDict((name, Shift(place)) for place, name in enumerate(NAMES)))

        def construct(self, x):
            return self.layers(x) + len(NAMES) + (len(NAMES) + 1) / 2

    check(SymbolTree.create(Sequence()).get_network()(Tensor(X)).asnumpy(), capfd)
