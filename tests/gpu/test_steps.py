"""A step of training on a GPU: it never waits for the device, and it gives what it gives on a CPU."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from torch.utils._python_dispatch import TorchDispatchMode

import ms_compat as ms
from ms_compat import Parameter, Tensor, mint, nn, ops
from ms_compat._core import arrays, torch_internals
from ms_compat.experimental import optim
from tests.gpu.plugin import never_waiting

pytestmark = pytest.mark.gpu

FUSED = [
    "nn.Adam(p, 0.1, weight_decay=0.1)",
    "nn.Adam(p, [0.1] * 20, use_amsgrad=True)",
    "nn.AdamWeightDecay(p, nn.CosineDecayLR(0.0, 0.1, 20), weight_decay=0.1)",
    "nn.Momentum(p, 0.1, 0.9, weight_decay=0.1)",
    "nn.Momentum(p, 0.1, 0.9, use_nesterov=True)",
    "nn.SGD(p, 0.1)",
    "nn.SGD(p, 0.1, 0.9, 0.3, 0.1)",
    "nn.SGD(p, 0.1, 0.9, nesterov=True)",
    "optim.Adam(p, 0.1, weight_decay=0.1)",
    "optim.AdamW(p, 0.1, amsgrad=True)",
    "optim.SGD(p, 0.1)",
    "optim.SGD(p, 0.1, 0.9, 0.3, 0.1)",
    "mint.optim.Adam(p, 0.1, weight_decay=0.1)",
    "mint.optim.AdamW(p, 0.1, amsgrad=True)",
    "mint.optim.SGD(p, 0.1)",
    "mint.optim.SGD(p, 0.1, 0.9, nesterov=True)",
    "nn.LARS(nn.Momentum(p, 0.1, 0.9))",
]
OTHERS = [
    "nn.Adam(p, 0.1, use_nesterov=True)",
    "mint.optim.SGD(p, 0.1, 0.9, 0.3)",
    *(f"nn.{name}(p, 0.1)" for name in ("AdaMax", "Adagrad", "Adadelta", "ASGD", "Lamb", "RMSProp", "Rprop")),
    *(f"nn.{name}(p)" for name in ("AdaFactor", "FTRL", "ProximalAdagrad")),
    *(f"optim.{name}(p, 0.1)" for name in ("Adadelta", "Adagrad", "Adamax", "ASGD", "NAdam", "RAdam", "Rprop")),
    "optim.RMSprop(p, 0.1, momentum=0.9)",
]


def make(optimizer, parameters):
    return eval(optimizer, {"nn": nn, "mint": mint, "optim": optim, "p": parameters})


def scaled_step(network, optimizer):
    scale = nn.DynamicLossScaleUpdateCell(8.0, 2, 3)
    return nn.TrainOneStepWithLossScaleCell(network, make(optimizer, network.trainable_params()), scale)


class Pull(nn.Cell):
    """Its gradients are its input."""

    def __init__(self, dtype=ms.float32):
        super().__init__()
        self.w = Parameter(Tensor(np.linspace(-1, 1, 35).reshape(5, 7), dtype))

    def construct(self, x):
        return (self.w * x).sum()


@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
@pytest.mark.parametrize("optimizer", [*FUSED, *OTHERS])
def test_a_step_with_loss_scaling_never_waits(optimizer, mode):
    ms.set_context(mode=mode)
    layers = nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.ReLU(), nn.MaxPool2d(2, 2), nn.Flatten(), nn.Dropout(p=0.1)
    network = nn.SequentialCell(*layers, nn.Dense(8, 3)).set_train()
    step = scaled_step(nn.WithLossCell(network, nn.CrossEntropyLoss()), optimizer)
    x, labels = np.random.randn(4, 1, 4, 4).astype("f"), [0, 1, 2, 0]
    step(Tensor(x), Tensor(labels))  # it draws the weights, and reads the settings that are Tensors
    before = network[-1].weight.asnumpy()
    with never_waiting():
        for _ in range(3):
            step(Tensor(x), Tensor(labels))
    assert (network[-1].weight.asnumpy() != before).any()


@pytest.mark.parametrize("dtype", [ms.float32, ms.float16])
@pytest.mark.parametrize("optimizer", [*FUSED, *OTHERS])
def test_steps_of_which_some_overflow_end_as_on_a_cpu(optimizer, dtype):
    inputs = np.random.randn(10, 5, 7)
    inputs[0, 0, 0], inputs[4, 1, 1] = np.inf, np.nan

    def states(target):
        ms.set_context(device_target=target)
        step, found = scaled_step(Pull(dtype), optimizer), []
        for x in inputs:
            step(Tensor(x, dtype))
            found.append([p.asnumpy().copy() for p in (step.network.w, *step.optimizer.get_parameters())])
        return found

    on_cpu, on_gpu = states("CPU"), states("GPU")
    tolerance = 1e-4 if dtype == ms.float32 else 1e-2
    for actual, expected in zip(on_gpu[-1], on_cpu[-1], strict=True):
        assert_allclose(actual, expected, tolerance, tolerance)
    for after, before in zip(on_gpu[4], on_gpu[3], strict=True):
        assert_array_equal(after, before)


@pytest.mark.parametrize("optimizer", FUSED)
def test_a_fused_step_copies_no_weights_or_state(optimizer, monkeypatch):
    step, copied, clone = scaled_step(Pull(), optimizer), [], torch.Tensor.clone
    step(ops.ones((5, 7)))
    monkeypatch.setattr(torch.Tensor, "clone", lambda t, **kwargs: copied.append(t.data_ptr()) or clone(t, **kwargs))
    step(ops.ones((5, 7)))
    large = {ms.to_torch(p).data_ptr() for p in step.get_parameters() if p.shape == (5, 7)}
    assert large and not large & set(copied)


@pytest.mark.parametrize("name", ["Momentum", "SGD"])
def test_a_change_of_momentum_counts_at_once(name):
    w = Parameter(ops.zeros(1), "w")
    optimizer = getattr(nn, name)([w], 1.0, 0.5)
    for momentum in (0.5, 0.25, 0.0):
        ops.assign(optimizer.momentum, Tensor(momentum))
        optimizer((ops.ones(1),))
    assert w.item() == -(1 + 1.25 + 1)


@pytest.mark.parametrize("size", [1, 1 << 18])
def test_a_batch_goes_to_the_device_without_a_wait_and_its_array_is_free_at_once(size):
    array = np.ones(size, np.float32)
    data = ms.dataset.NumpySlicesDataset(np.stack([array] * 2), ["x"]).batch(1)
    ops.ones(1)
    with never_waiting():
        found = [Tensor(array), *(x for (x,) in data.create_tuple_iterator(num_epochs=1))]
    array[:] = 0
    assert [x.sum().item() for x in found] == [size] * 3


def test_a_large_batch_is_copied_from_pinned_memory_on_a_stream_that_later_work_waits_for(monkeypatch):
    events = []

    class Stream(torch.Stream):
        def __enter__(self):
            events.append("enter")
            return super().__enter__()

        def __exit__(self, *error):
            events.append("exit")
            return super().__exit__(*error)

        def wait_stream(self, other):
            events.append(("wait", self is computing, other is copying))
            return super().wait_stream(other)

    class Copies(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            if func is torch.ops.aten._to_copy.default:
                events.append(("copy", args[0].is_pinned(), kwargs["non_blocking"]))
            elif func is torch.ops.aten.record_stream.default:
                events.append("record")
            return func(*args, **(kwargs or {}))

    computing, copying = Stream("cuda"), Stream("cuda")
    batches = ms.dataset.NumpySlicesDataset(np.ones((1, 1 << 18), np.float32)).batch(1).create_tuple_iterator()
    with monkeypatch.context() as patch, Copies():
        patch.setattr(torch.accelerator, "current_stream", lambda place: computing)
        patch.setattr(arrays, "_copying_stream", lambda *where: copying)
        patch.setattr(torch_internals, "is_traced", lambda: False)
        next(batches)
    assert events == ["enter", ("copy", True, True), "exit", ("wait", True, True), "record"]


def test_common_indices_do_not_wait():
    def clipped(x):
        y = x * 1
        y[y[:, 0] > 0] = -1
        return y[[1, 0], 1] * y.sum()

    with never_waiting():
        y, gradient = ms.value_and_grad(clipped)(Tensor([[0.0, 2], [3, 4]]))
    assert (y.tolist(), gradient.tolist()) == ([0, 0], [[1, 1], [0, 0]])
