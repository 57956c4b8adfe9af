"""A graph keeps the Python values of its first call."""

import random
import types

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
from mindspore import nn, ops

from tests.graph._tools import cell, in_graph, parameter, quietly, settled, tensor
from tests.oracle import scenario

SCALE = 2


def scaled(self, x):
    return x * self.k


def by_mode(self, x):
    return x * (2 if self.training else 1) * self.k


def delegates(self, x):
    return self.inner(x)


@in_graph
@quietly
def each_kind_of_member():
    def construct(self, x):
        return x * self.number, x * self.tensor, x * self.weight, x * self.items[0], x * self.table["a"], self.inner(-x)

    net = cell(construct, number=1, tensor=tensor(1), weight=parameter(1), items=[1], table={"a": 1}, inner=nn.ReLU())
    first = settled(net(tensor(1)))
    net.number, net.tensor, net.weight, net.inner = 5, tensor(5), parameter(5), nn.Tanh()
    net.items[0] = net.table["a"] = 5
    return first, settled(net(tensor(1))), settled(net(tensor(1, 1))), net(tensor(1))


@in_graph
def an_assignment_to_a_member_tensor_is_seen():
    net = cell(scaled, k=tensor(1, 1))
    first = settled(net(tensor(1)))
    settled(ops.assign(net.k, tensor(3, 3)))
    return first, net(tensor(1))


@in_graph
@quietly
def a_global_and_a_free_variable():
    global SCALE
    SCALE, k = 2, 3

    @ms.jit
    def function(x):
        return x * SCALE * k

    first = function(tensor(1))
    SCALE, k = 5, 7
    return first, function(tensor(1)), function(tensor(1, 1))


@in_graph(releases=("2.10",))
@quietly
def a_configuration_and_a_property():
    class Net(nn.Cell):
        def __init__(self):
            super().__init__()
            self.config, self.weight, self.k = types.SimpleNamespace(k=1), parameter(1), 1

        @property
        def twice(self):
            return self.weight * 2 * self.k

        def construct(self, x):
            return x * self.twice * self.config.k

    net = Net()
    first = settled(net(tensor(1)))
    net.weight.set_data(tensor(5))
    net.k = net.config.k = 3
    return first, net(tensor(1))


@in_graph
@quietly
def what_makes_another_graph():
    def construct(self, x, flag):
        return x * self.k

    net, results = cell(construct, k=1), []
    for net.k, x, flag in [(1, [1], 0), (2, [1], 0), (3, [1], 1), (4, [1, 1], 0), (5, [1], 0), (6, [1], None)]:
        results.append(settled(net(tensor(*x), flag)))
    net.phase = "other"
    return results, net(tensor(1), 0)


@in_graph
@quietly
def inputs_of_any_length_share_a_graph():
    net = cell(scaled, k=1)
    net.set_inputs(ms.Tensor(shape=[None], dtype=ms.float32))
    first, net.k = settled(net(tensor(1))), 5
    return first, net(tensor(1, 1))


@in_graph
@quietly
def compiling_fixes_the_values():
    net = cell(scaled, k=1)
    net.compile(tensor(1))
    net.k = 5
    return net(tensor(1))


@in_graph
@quietly
def the_outermost_cell_has_a_graph_for_each_mode():
    top, outer = cell(by_mode, k=1).set_train(), cell(delegates, inner=cell(by_mode, k=1))
    results = [settled((top(tensor(1)), outer(tensor(1))))]
    top.set_train(False)
    outer.inner.set_train()
    top.k = 10
    results.append(settled((top(tensor(1)), outer(tensor(1)))))
    return results, top.set_train()(tensor(1))


@scenario
@quietly
def a_function_ignores_the_mode_of_a_cell():
    net = nn.SequentialCell(nn.BatchNorm1d(1, momentum=0.5)).set_train()

    @ms.jit
    def function(x):
        return net(x)

    first = settled(function(tensor([1], [3])))
    net.set_train(False)
    net.append(nn.ReLU())
    return first, function(tensor([1], [3])), net[0].moving_mean


@in_graph
@quietly
def a_gradient_function_is_a_graph():
    net, operation = cell(scaled, k=1), ops.GradOperation()
    made = ms.grad(net)
    first, net.k = settled((operation(net)(tensor(1)), made(tensor(1)))), 5
    return first, operation(net)(tensor(1)), made(tensor(1)), ms.grad(net)(tensor(1))


@in_graph
@quietly
def a_callback_leaves_the_network_in_evaluation():
    class Evaluates(ms.train.Callback):
        def on_train_epoch_end(self, run_context):
            net.set_train(False)

    net = nn.SequentialCell(nn.Dense(1, 1, "ones", "zeros"), nn.BatchNorm1d(1, momentum=0.5))
    x = np.array([[1], [3], [4], [8]], np.float32)
    data = ds.NumpySlicesDataset((x, x), ["x", "y"], shuffle=False).batch(2)
    ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params(), 0.01)).train(3, data, Evaluates(), False)
    return net[1].moving_mean, net[1].gamma


def draw():
    return ms.Tensor(np.random.rand(), ms.float32)


@ops.constexpr
def shared(n):
    return ms.Tensor(np.random.rand(n), ms.float32)


@ops.constexpr(reuse_result=False)
def separate(n):
    return ms.Tensor(np.random.rand(n), ms.float32)


def distinct(net):
    """How many values each output takes over three calls, and how many the outputs of one call have."""
    calls = np.array([[y.asnumpy().item() for y in net(tensor(1))] for _ in range(3)])
    return [len(set(column)) for column in calls.T], len(set(calls[0]))


@in_graph
def numpy_draws_once():
    def in_a_loop(self, x):
        results = []
        for _ in range(3):
            results.append(x * ms.Tensor(np.random.rand(), ms.float32))
        return results

    def in_a_helper(self, x):
        return x * draw(), x * draw(), x * ms.Tensor(self.generator.normal(0, 1, x.shape), ms.float32)

    def noise(self, x):
        return x * ms.Tensor(np.random.rand(1), ms.float32)

    def in_cells(self, x):
        return self.a(x), self.a(x), self.b(x)

    def from_a_tensor(self, x):
        return ms.Tensor(np.random.normal(x.asnumpy(), 1), ms.float32), ops.StandardNormal()((1,))

    nets = cell(in_a_loop), cell(in_a_helper, generator=np.random.RandomState(0)), cell(from_a_tensor)
    return [distinct(net) for net in (*nets, cell(in_cells, a=cell(noise), b=cell(noise)))]


@in_graph(releases=("2.10",))
def python_draws_once():
    def construct(self, x):
        return x * random.random(), x * random.random()

    return distinct(cell(construct))


@in_graph
def a_constexpr_runs_once():
    def reuses(self, x):
        return x * shared(1), x * shared(1)

    def does_not(self, x):
        return x * separate(1), x * separate(1)

    return distinct(cell(reuses)), distinct(cell(does_not))


@in_graph
def a_layer_that_a_graph_makes_keeps_its_weights():
    def construct(self, x):
        return (nn.Dense(1, 1)(x.reshape(1, 1)),)

    return distinct(cell(construct))
