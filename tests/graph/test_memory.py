"""What graphs and shared passes keep, and which values of a Parameter a gradient sees, by the maths."""

import gc
import weakref

import mindspore as ms
import numpy as np
import pytest
from mindspore import nn, ops

from ms_compat._graph import _graphs
from tests.graph._tools import cell, parameter, tensor
from tests.graph.cases_passes import Counting, HandWritten


def values(x):
    return x.asnumpy().tolist()


@pytest.mark.parametrize("mode", [ms.GRAPH_MODE, ms.PYNATIVE_MODE])
def test_a_network_is_freed_without_the_collector(mode):
    ms.set_context(mode=mode)
    net = nn.SequentialCell(nn.Dense(2, 2), nn.BatchNorm1d(2))
    step = HandWritten(nn.WithLossCell(net, nn.MSELoss()), nn.SGD(net.trainable_params(), 0.1)).set_train()
    x, weight = tensor([1, 2], [3, 5]), weakref.ref(net[0].weight)
    gc.collect()
    gc.disable()
    try:
        for _ in range(3):
            step(x, x)
        del net, step
        assert weight() is None
    finally:
        gc.enable()


def test_the_graphs_of_a_function_are_limited(monkeypatch):
    monkeypatch.setattr(_graphs, "MAX_GRAPHS", 4)
    function = ms.jit(lambda x, k: x * k)
    assert [values(function(tensor(1), k)) for k in range(9)] == [[k] for k in range(9)]
    assert len(_graphs.Graphs.of(function)._graphs) == 4


def test_a_write_after_a_batch_norm_leaves_the_gradient_alone():
    def reads(self, x):
        return (self.norm((x * self.queue).reshape(3, 1)) ** 3).sum()

    def writes(self, x):
        loss = reads(self, x)
        self.queue = x
        return loss

    nets = [cell(f, queue=parameter(1, 0.5, 2), norm=nn.BatchNorm1d(1)).set_train() for f in (reads, writes)]
    np.testing.assert_equal(*(values(ms.grad(net)(tensor(3, 1, 2))) for net in nets))


def test_a_pullback_uses_the_values_that_were_read():
    net = Counting()

    @ms.jit
    def function(x):
        _, pullback = ms.vjp(net, x)
        ops.assign(net.w, x * 10)
        return pullback(x)[0]

    assert (values(function(tensor(1))), values(net.w)) == ([4], [10])


def test_an_update_between_the_call_and_its_gradient():
    def construct(self, x):
        loss = self.net(x)
        self.optimizer((x,))
        return loss, ms.grad(self.net, None, self.optimizer.parameters)(x)[0]

    net = Counting()
    step = cell(construct, net=net, optimizer=nn.SGD([net.w], 0.5))
    expected = [[[w * w * count], [2 * w * count]] for count, w in [(1, 2), (2, 1.5), (3, 1)]]
    assert [list(map(values, step(tensor(1)))) for _ in range(3)] == expected


def test_a_pair_inside_a_recomputed_cell():
    def construct(self, x):
        return self.net(x) + ms.grad(self.net)(x)

    net = cell(construct, net=nn.Tanh())
    net.recompute()
    gradient, y = ms.grad(net), np.tanh(0.5)
    np.testing.assert_allclose([values(gradient(tensor(0.5))) for _ in "ab"], [[(1 - y * y) * (1 - 2 * y)]] * 2, 1e-5)


def test_a_merged_pass_prints_once(capsys):
    def inner(self, x):
        print("python")
        ops.Print()("operator")
        return x * x

    def construct(self, x):
        return self.net(x), ms.grad(self.net)(x)

    cell(construct, net=cell(inner))(tensor(1))
    assert capsys.readouterr().out.split() == ["python", "operator"]


@pytest.mark.parametrize("change", ["input", "mode", "step"])
def test_an_eager_pass_is_not_reused_after_a_change(release, change):
    ms.set_context(mode=ms.PYNATIVE_MODE)
    net, x = Counting().set_grad(), tensor(1)
    net(x)
    if change == "input":
        x[0] = 5
    elif change == "mode":
        net.set_train()
    else:
        nn.TrainOneStepCell(net, nn.SGD([net.w], 0.125))(x)
    gradient = ms.grad(net, None, [net.w])(x)[0]
    assert values(gradient) == values(2 * x * net.w * net.count)
    assert values(net.count) == [3 if change == "step" else 2]


def test_the_output_of_an_eager_pass_may_be_written_to():
    ms.set_context(mode=ms.PYNATIVE_MODE)
    net, x = nn.Sigmoid().set_grad(), tensor(0)
    net(x)[0] = 7
    assert values(ms.grad(net)(x)) == [0.25]
