"""A graph has its own meanings, and `--compile` changes only its speed."""

import collections

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops
from tests.graph import programs
from tests.oracle.outcomes import describe, differences

CALLS = 8


def numbers(*shape, seed):
    return Tensor(np.random.RandomState(seed).randn(*shape), ms.float32)


class Appends(nn.Cell):
    def __init__(self):
        super().__init__()
        self.features = []

    def construct(self, x):
        features = self.features
        features.append(x)
        both = features
        both += [x * 2]
        return ops.addn(both) * len(features)


class SetsItems(nn.Cell):
    def __init__(self):
        super().__init__()
        self.zeros = ops.zeros((2, 2))

    def construct(self, x):
        y, marks = x, self.zeros
        y[0] = x[0] - x[1]
        y[1] = x[0] + x[1]
        marks[x[:1].argmax(1)] = 1
        return y + marks + x


class Contrast(nn.Cell):
    def __init__(self):
        super().__init__()
        self.queue = Parameter(ops.eye(2), requires_grad=False)

    def construct(self, x):
        loss = ops.matmul(x, self.queue).sum()
        self.queue = ops.stop_gradient(x) * 10
        return loss


class Total(nn.Cell):
    def __init__(self):
        super().__init__()
        self.total = Parameter(ops.zeros((2, 2)), requires_grad=False)

    def construct(self, x):
        before = self.total * 1
        self.total = self.total + x
        return ops.stack([before, x]), self.total


@ops.constexpr
def ramp(length):
    return Tensor(np.arange(length) + np.random.rand(), ms.float32)


class Constants(nn.Cell):
    def construct(self, x):
        return x * Tensor(np.random.beta(1.0, 1.0), ms.float32) * int(100 * 0.29) + ramp(2)


class BuildsALayer(nn.Cell):
    def construct(self, x):
        return nn.Dense(2, 2)(x)


def assert_as_uncompiled(program):
    """`program` returns tensors, in tuples or not. They are read at its end, so a later call must leave them alone."""
    results = []
    for compiles in (False, True):
        ms.set_compile(compiles)
        ms.set_seed(1)
        results.append([y.asnumpy() for x in program() for y in (x if isinstance(x, tuple) else [x])])
    for uncompiled, compiled in zip(*results, strict=True):
        np.testing.assert_allclose(compiled, uncompiled, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize(
    "make", [Appends, SetsItems, lambda: ops.GradOperation()(Contrast()), Total, Constants, BuildsALayer]
)
def test_a_graphs_meanings(make, release, runs):
    def program():
        net, inputs = make(), [numbers(2, 2, seed=i) for i in range(CALLS)]
        return [net(x) for x in inputs] + inputs

    ms.set_context(mode=ms.GRAPH_MODE)
    assert_as_uncompiled(program)
    assert len(runs) >= CALLS - 3


class HandWritten(nn.TrainOneStepCell):
    def construct(self, *inputs):
        loss = self.network(*inputs)
        gradients = self.grad(self.network, self.weights)(*inputs, ops.ones_like(loss))
        return ops.depend(loss, self.optimizer(gradients))


def network():
    """A bias before the norm would get only rounding error for a gradient."""
    layers = nn.Dense(2, 4, has_bias=False), nn.BatchNorm1d(4, momentum=0.5), nn.Dropout(p=0.3), nn.Dense(4, 1)
    return nn.WithLossCell(nn.SequentialCell(*layers), nn.MSELoss())


@pytest.mark.parametrize("mode", [ms.GRAPH_MODE, ms.PYNATIVE_MODE])
def test_a_hand_written_step(mode, release, runs):
    """Two take turns, as in a GAN."""

    def program():
        nets = network(), network()
        steps = [HandWritten(net, nn.Momentum(net.trainable_params(), 0.05, 0.9)).set_train() for net in nets]
        losses = [step(numbers(6, 2, seed=i), numbers(6, 1, seed=i)) for i in range(CALLS) for step in steps]
        return losses + [weight for step in steps for weight in step.get_parameters()]

    ms.set_context(mode=mode)
    assert_as_uncompiled(program)
    assert len(runs) >= 2 * (CALLS - 3) and len(set(runs)) == 2


@pytest.mark.filterwarnings("ignore:.*cannot compile")
def test_forward_passes_that_are_kept_outside_a_step(release, runs):
    """A step drops its own network's pass on the same batch, and as 2.0, any other's. A gradient then draws anew."""

    def program():
        nets, batch, found = (network(), network()), (numbers(6, 2, seed=0), numbers(6, 1, seed=0)), []
        step = HandWritten(nets[0], nn.SGD(nets[0].trainable_params(), 0.05)).set_train()
        for net in nets[::-1]:
            found += [step(*batch) for _ in range(4)]
            found += [net.set_grad().set_train()(*batch), step(*batch), ops.GradOperation()(net)(*batch)]
        return found

    assert_as_uncompiled(program)
    assert runs


@pytest.mark.filterwarnings("ignore:.*has changed since this graph")
def test_a_callback_that_leaves_the_network_in_evaluation(release, runs):
    class Evaluate(ms.Callback):
        def epoch_end(self, run_context):
            net.set_train(False)

    net = nn.SequentialCell([nn.Dense(1, 1, "ones", "zeros"), nn.BatchNorm1d(1, momentum=0.5)])
    x = np.array([[1.0], [3.0]], np.float32)
    data = ms.dataset.NumpySlicesDataset({"x": np.tile(x, (4, 1)), "y": np.tile(x, (4, 1))}, shuffle=False).batch(2)
    ms.set_context(mode=ms.GRAPH_MODE)
    ms.Model(net, nn.MSELoss(), nn.SGD(net.trainable_params(), 0.0)).train(2, data, Evaluate(), dataset_sink_mode=False)
    assert net[1].moving_mean.item() == 2 - 2 * 0.5**8 and len(runs) >= 3 and len(set(runs)) == 1


@pytest.mark.filterwarnings("ignore:.*has changed since this graph")
def test_an_object_that_only_the_graph_still_holds(runs):
    class Net(nn.Cell):
        def construct(self, x):
            return x * self.scales[0]

    def program():
        net, x = Net(), Tensor(1.0)
        net.scales = first = collections.deque([2.0])
        found = [net(x)]
        net.scales = collections.deque([5.0])
        found += [net(x) for _ in range(4)]
        first[0] = 3.0
        return found + [net(x) for _ in range(4)]

    ms.set_context(mode=ms.GRAPH_MODE)
    assert_as_uncompiled(program)
    assert len(set(runs)) == 2


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.filterwarnings("ignore:.* has changed since this graph first ran")
def test_a_generated_program(replays, seed):
    ms.set_context(mode=ms.GRAPH_MODE)
    compiled = programs.run(seed, "graph", steps=24)
    ms.set_compile(False)
    assert not list(differences(describe(programs.run(seed, "graph", steps=24)), describe(compiled), "result"))
    assert replays
