"""A compiled step trains as the eager one does, whose numbers are MindSpore's."""

import copy
import pickle
import warnings

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Tensor, nn, ops
from ms_compat._core import summaries, tree
from tests.nn.test_optim import OPTIMIZERS

STEPS = 6


def network():
    layers = nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.ReLU(), nn.Dropout(p=0.2), nn.Flatten(), nn.Dense(48, 3)
    return nn.WithLossCell(nn.SequentialCell(*layers), nn.CrossEntropyLoss()).set_train()


def batch(seed, size=4):
    random = np.random.RandomState(seed)
    return Tensor(random.randn(size, 2, 4, 4), ms.float32), Tensor(random.randint(0, 3, size), ms.int32)


def everything(cell):
    return [parameter.asnumpy().copy() for parameter in cell.get_parameters()]


def assert_as_eager(program):
    """`program` returns a list of arrays."""
    results = []
    for compiles in (False, True):
        ms.set_compile(compiles)
        ms.set_seed(1)
        results.append(program())
    for eager, compiled in zip(*results, strict=True):
        np.testing.assert_allclose(compiled, eager, rtol=1e-4, atol=1e-5)


def trained(step, batches):
    """Each output of each step, and then every Parameter."""
    outputs = [step(*inputs) for inputs in batches]
    return [y.float().asnumpy() for y in tree.leaves(outputs, Tensor)] + everything(step)


@pytest.mark.parametrize("make", OPTIMIZERS)
def test_each_optimizer(make, runs):
    def program():
        net = nn.WithLossCell(nn.Dense(3, 2), nn.MSELoss())
        step = nn.TrainOneStepCell(net, make(net.trainable_params()))
        return trained(step, [(ops.randn(4, 3), ops.randn(4, 2)) for _ in range(STEPS)])

    assert_as_eager(program)
    assert len(runs) == STEPS - 2


@pytest.mark.parametrize("rate", [lambda: nn.CosineDecayLR(0.01, 0.1, 5), lambda: [0.1 / n for n in range(1, 9)]])
@pytest.mark.parametrize("mode", [ms.GRAPH_MODE, ms.PYNATIVE_MODE])
def test_schedules_statistics_and_dropout(release, mode, rate, runs):
    def program():
        net = network()
        step = nn.TrainOneStepCell(net, nn.Momentum(net.trainable_params(), rate(), 0.9, weight_decay=0.01))
        return trained(step, map(batch, range(STEPS)))

    ms.set_context(mode=mode)
    assert_as_eager(program)
    assert len(runs) == STEPS - 2


def test_a_list_of_rates_still_runs_out(runs):
    net = network()
    step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), [0.1] * 3))
    trained(step, map(batch, range(3)))
    with pytest.raises(RuntimeError, match="none for step 4"):
        step(*batch(3)).asnumpy()


def test_modes_batch_sizes_and_assigned_settings(runs):
    def program():
        net, found = network(), []
        step = nn.TrainOneStepCell(net, optimizer := nn.SGD(net.trainable_params(), 0.1, dampening=0.3))
        for epoch in range(4):
            ops.assign(optimizer.learning_rate, 0.1 / (epoch + 1))
            optimizer.momentum.set_data(0.5 * (epoch % 2))
            step.set_train()
            found += trained(step, [batch(epoch), batch(epoch + 1), batch(epoch, size=2)])
            net.set_train(False)
            found.append(net(*batch(9)).asnumpy())
        return found

    ms.set_context(mode=ms.GRAPH_MODE)
    assert_as_eager(program)
    assert len(runs) >= 7 and len(set(runs)) == 3


def test_a_step_that_overflows_is_skipped(runs):
    def program():
        net = network()
        scale = nn.DynamicLossScaleUpdateCell(1024, 2, 2)
        step = nn.TrainOneStepWithLossScaleCell(net, nn.Adam(net.trainable_params(), [0.01] * 7), scale)
        net._backbone[1].set_train(False)
        batches = [(x * (np.inf if i in (1, 4) else 1), y) for i, (x, y) in enumerate(map(batch, range(8)))]
        return trained(step, batches)

    assert_as_eager(program)
    assert len(runs) == 6


def test_ascends_overflow_flag(runs):
    allocate, clear, get = ops.NPUAllocFloatStatus(), ops.NPUClearFloatStatus(), ops.NPUGetFloatStatus()

    @ms.jit
    def overflows(x):
        status = allocate()
        clear(status)
        ms.grad(lambda x: x * x)(x)
        get(status)
        return status.sum() > 0

    inputs = [1.0, 1.0, 1.0, 1.0, np.inf, 1.0, np.inf]
    assert [overflows(Tensor(x)).item() for x in inputs] == np.isinf(inputs).tolist() and len(runs) >= 4


def test_a_jit_step_with_summaries_and_print(runs, capsys):
    net, seen = nn.Dense(1, 1, "ones", "zeros"), []
    optimizer = nn.SGD(net.trainable_params(), 0.25)

    @ms.jit
    def step(x):
        loss, gradients = ms.value_and_grad(lambda: net(x).sum(), None, optimizer.parameters)()
        ops.ScalarSummary()("loss", loss)
        ops.Print()("loss", loss)
        optimizer(gradients)

    summaries.after_update.append(lambda: seen.extend(float(entry[2]) for entry in summaries.take()))
    try:
        for _ in range(4):
            step(Tensor([[1.0]]))
    finally:
        summaries.after_update.clear()
    assert (seen, len(runs)) == ([1, 0.5, 0, -0.5], 2)
    assert capsys.readouterr().out.split() == ["loss", "1", "loss", "0.5", "loss", "0", "loss", "-0.5"]


def test_model_train(runs):
    def program():
        net = network()
        rows = ms.dataset.GeneratorDataset(
            [[x.asnumpy() for x in batch(i)] for i in range(3)], ["x", "y"], shuffle=False
        )
        ms.Model(net, optimizer=nn.Adam(net.trainable_params())).train(2, rows)
        return everything(net)

    assert_as_eager(program)
    assert len(runs) == 4


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda cell: pickle.loads(pickle.dumps(cell))])
def test_a_copy_uses_its_own_weights(duplicate, runs):
    ms.set_context(mode=ms.GRAPH_MODE)
    net, x = nn.Dense(1, 1, "ones", "zeros"), Tensor([[2.0]])
    assert [net(x).item() for _ in range(3)] == [2] * 3
    twin = duplicate(net)
    twin.weight.set_data(Tensor([[5.0]]))
    assert [twin(x).item() for _ in range(3)] == [10] * 3


def test_gelu_and_its_gradient(runs):
    x = np.concatenate([np.linspace(-12, 12, 97), [1e-20, -1e4, 1e4]])
    u = np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)
    slope = (1 - np.tanh(u) ** 2) * np.sqrt(2 / np.pi) * (1 + 3 * 0.044715 * x**2)
    expected = x * (1 + np.tanh(u)) / 2, (1 + np.tanh(u) + x * slope) / 2
    function = ms.jit(ms.value_and_grad(nn.GELU()))
    for _ in range(4):
        found = function(Tensor(x, ms.float32))
    np.testing.assert_allclose([y.asnumpy() for y in found], expected, rtol=2e-6, atol=1e-6)
    assert runs


class Tagger(nn.Cell):
    def __init__(self):
        super().__init__()
        self.lstm, self.drop = nn.LSTM(3, 4, batch_first=True, bidirectional=True), nn.Dropout(p=0.3)

    def construct(self, x):
        return self.drop(self.lstm(x)[0]).square().mean()


class Pooler(nn.Cell):
    def __init__(self):
        super().__init__()
        self.layers = nn.SequentialCell(nn.Conv2d(2, 8, 3), nn.BatchNorm2d(8), nn.MaxPool2d(3, 2))

    def construct(self, x):
        return self.layers(x).square().mean()


class Resampler(nn.Cell):
    """Channels-last images, through operators whose backward kernels inductor calls as they are."""

    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(3, 4)

    def construct(self, x):
        images = self.dense(x).transpose(0, 3, 1, 2)
        results = [
            ops.pad(images, (1, 0, 2, 1), "replicate"),
            ops.adaptive_avg_pool2d(images, (4, 3)),
            ops.adaptive_max_pool2d(images, (4, 3)),
            ops.grid_sample(images, x[..., :2].tanh()),
        ]
        return sum(y.transpose(0, 2, 3, 1).reshape(-1).square().mean() for y in results)


@pytest.mark.parametrize(("make", "shape"), [(Tagger, (5, 2, 3)), (Pooler, (4, 2, 32, 32)), (Resampler, (2, 7, 5, 3))])
@pytest.mark.not_simulated("Triton")
def test_with_inductor(make, shape):
    def program():
        net = make().set_train()
        step = nn.TrainOneStepCell(net, nn.Momentum(net.trainable_params(), 0.5, 0.9))
        return trained(step, [(ops.randn(shape),) for _ in range(STEPS)])

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of torch's own modules
        assert_as_eager(program)
