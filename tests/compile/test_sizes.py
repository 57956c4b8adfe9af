"""Sizes that keep changing share their kernels, and each gets the eager numbers."""

import warnings

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, nn, ops
from ms_compat._core import torch_internals
from tests.compile.steps import Step
from tests.compile.test_training import assert_as_eager, trained

TURNS = 4
"""A size may run once unrecorded, and twice recorded."""


def numbers(*shape):
    return Tensor(np.random.RandomState(sum(shape)).randn(*shape), ms.float32)


def outputs(function, lengths, make=lambda n: numbers(3, n)):
    step = Step(function)
    return [step(make(n)).asnumpy() for _ in range(TURNS) for n in lengths]


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.reshape(-1) / x.shape[1],
        lambda x: ops.cat([x, x[:, :1]], 1).reshape(3 * x.shape[1] + 3),
        lambda x: x[:, -(x.shape[1] // 2) :] + ops.arange(x.shape[1] // 2),
        lambda x: ops.matmul(x, Tensor(np.tri(x.shape[1]), ms.float32)),
        lambda x: x * [7, 2, 9][x.shape[1] % 3],
        ms.grad(lambda x: x.square().mean()),
    ],
)
def test_lengths_share_a_compilation(function, runs):
    assert_as_eager(lambda: outputs(function, [4, 6, 9, 11, 14]))
    assert len(runs) >= 5 and len(set(runs)) <= 3


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x * 2 if x.shape[1] < 8 else x + 2,
        lambda x: x * (100 if x.shape[1] == 9 else 5),
        lambda x: x[:, :7].sum(1),
        lambda x: x[:, ::2].reshape(-1),
        lambda x: x.reshape(3, 1, 1, -1).sum(2 + x.shape[1] % 2),
        lambda x: x * x.shape[1] ** 0.5,
        lambda x: (x + x.sum(1, keepdims=True)).squeeze(),
    ],
)
@pytest.mark.filterwarnings("ignore:.*for more than 4 sizes")
def test_what_python_or_a_kernel_decides_by_a_size(function, runs):
    assert_as_eager(lambda: outputs(function, [4, 6, 9, 1, 3, 8, 0, 12]))
    assert runs


@pytest.mark.filterwarnings("ignore:.*for more than 4 sizes")
def test_strides_that_change(runs):
    def make(n):
        whole = ms.to_torch(numbers(12, 12))
        return ms.from_torch([whole[:3, :n], whole[:3, :n].contiguous(), whole[1 : n + 1, :3].T][n % 3])

    assert_as_eager(lambda: outputs(lambda x: x.reshape(-1) * 2, [4, 7, 10, 3, 6, 5, 9], make))
    assert runs


def test_a_loop_over_the_length_stops_being_compiled(runs):
    with pytest.warns(UserWarning, match="other kernels for more than 4 sizes"):
        assert_as_eager(lambda: outputs(lambda x: sum(x[:, i] for i in range(x.shape[1])), range(2, 9)))
    assert len(set(runs)) == 4


def test_a_growing_cache(runs):
    """It costs no compilation unless its lengths come back, and then two."""

    def decode(cache, x, position):
        cache = ops.cat([cache, x])
        return cache, ops.matmul(ops.softmax(ops.matmul(x, cache.T)), cache).tanh() + position

    def program(turns):
        step, found = ms.jit(decode), []
        for _ in range(turns):
            cache, x = numbers(2, 3), numbers(1, 3)
            for position in range(2, 22):
                cache, x = step(cache, x, position)
            found.append(cache.asnumpy())
        return found

    assert_as_eager(lambda: program(1))
    assert not runs
    assert_as_eager(lambda: program(TURNS))
    assert len(runs) >= 20 and len(set(runs)) <= 3


def test_a_compiler_that_cannot_leave_sizes_open(replays, monkeypatch):
    def for_fixed_sizes(module, inputs, options):
        assert all(isinstance(t, torch.Tensor) for t in inputs)
        return compile(module, inputs, options)

    compile = torch_internals.inductor
    monkeypatch.setattr(torch_internals, "inductor", for_fixed_sizes)
    assert_as_eager(lambda: outputs(lambda x: x.reshape(-1) * 2, [4, 5, 6]))
    assert len(set(replays)) == 3


def test_what_the_compiler_assumed_of_a_size(monkeypatch):
    def by_parity(module, inputs, options):
        compilations.append(parity := int(inputs[-1].shape[1] % 2))
        return lambda *given: module(*given) if given[-1].shape[1] % 2 == parity else pytest.fail("another parity")

    compilations = []
    monkeypatch.setattr(torch_internals, "inductor", by_parity)
    assert_as_eager(lambda: outputs(lambda x: x * 2, [4, 6, 8, 7, 10, 9]))
    assert compilations == [0, 0, 1]


def test_an_integer_that_never_repeats(replays):
    function = Step(lambda x, step: x * step)
    with pytest.warns(UserWarning, match="more than 64 sizes or integers"):
        assert [function(Tensor(1), step).item() for step in range(300)] == list(range(300))


class Attender(nn.Cell):
    def __init__(self):
        super().__init__()
        self.dense, self.norm = nn.Dense(4, 4), nn.LayerNorm((4,))

    def construct(self, x):
        y = self.norm(self.dense(x))
        return ops.matmul(ops.softmax(ops.matmul(y, x.swapaxes(1, 2))), x).square().mean()


@pytest.mark.not_simulated("Triton")
def test_training_with_inductor(monkeypatch):
    def program():
        net = Attender()
        step = nn.TrainOneStepCell(net, nn.SGD(net.trainable_params(), 0.1))
        return trained(step, [(numbers(2, n, 4),) for _ in range(TURNS + 1) for n in (5, 7, 3, 20, 37)])

    compilations, inductor = [], torch_internals.inductor
    monkeypatch.setattr(torch_internals, "inductor", lambda *given: compilations.append(None) or inductor(*given))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of torch's own modules
        assert_as_eager(program)
    assert len(compilations) == 2
