"""Linearize and then transpose, against `ms_compat.grad`: on whole networks, and on random programs to third order."""

import random

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import nn, ops, prim
from tests.prim._checks import assert_close, constants, like, normal, types


def mlp():
    return nn.SequentialCell(nn.Dense(6, 16), nn.GELU(), nn.Dense(16, 8), nn.ReLU(), nn.Dense(8, 3)), (5, 6)


def lenet():
    features = [nn.Conv2d(1, 6, 5, pad_mode="valid"), nn.ReLU(), nn.MaxPool2d(2, 2)]
    features += [nn.Conv2d(6, 16, 5, pad_mode="valid"), nn.ReLU(), nn.MaxPool2d(2, 2), nn.Flatten()]
    head = [nn.Dense(400, 120), nn.ReLU(), nn.Dense(120, 84), nn.ReLU(), nn.Dense(84, 10)]
    return nn.SequentialCell(features + head), (2, 1, 32, 32)


def transformer_block():
    return nn.TransformerEncoderLayer(16, 4, 32, activation="gelu", batch_first=True), (2, 5, 16)


def normalized():
    layers = [nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.AvgPool2d(2, 2), nn.Conv2dTranspose(4, 2, 3, 2)]
    return nn.SequentialCell(*layers, nn.LayerNorm((4,))), (2, 2, 4, 4)


class Recurrent(nn.Cell):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(3, 4)

    def construct(self, x):
        return self.lstm(x)[0]


def recurrent():
    return Recurrent(), (3, 2, 3)


@pytest.mark.parametrize("build", [mlp, lenet, transformer_block, normalized, recurrent])
@pytest.mark.parametrize("mode", [ms.PYNATIVE_MODE, ms.GRAPH_MODE])
def test_a_network(build, mode, release):
    ms.set_context(mode=mode)
    net, shape = build()
    weights = net.set_train(False).trainable_params()
    block = prim.trace(net, ops.zeros(shape))
    assert all(v.parameter is weight for v, weight in zip(block.parameters, weights, strict=True))

    prim.orig2prim(block)
    assert all(name.endswith("_p") for name in types(block))
    (bar,) = like(block.outputs, seed=1)
    ys_bar, transform = constants(block, [bar]), prim.Transform(block)
    xs_dot, ys_dot = transform.linearize(block.inputs + block.parameters, block.outputs)
    block.outputs = transform.transpose(ys_dot, xs_dot, ys_bar)[1]
    prim.prim2orig(block)

    x = normal(*shape, dtype=np.float32)
    dx, dws = ms.grad(lambda x: net(x) * bar, 0, weights)(x)
    assert_close(block(x), [dx, *dws], 1e-5)


MASK, ORDER = normal(3, 3) > 0, ms.Tensor([2, 0, 2])
STEPS = [
    lambda a, b: a + b,
    lambda a, b: a - b[0],
    lambda a, b: a * b,
    lambda a, b: a / (b * b + 1),
    lambda a, b: a @ b.T / 3,
    lambda a, b: ops.tanh(a),
    lambda a, b: ops.sin(a) * ops.cos(b),
    lambda a, b: ops.exp(-a.square()),
    lambda a, b: ops.log(a**2 + 2),
    lambda a, b: ops.sqrt(b * b + 1) ** ops.sigmoid(a),
    lambda a, b: ops.erf(a) + ops.atan(b),
    lambda a, b: ops.gelu(a),
    lambda a, b: ops.relu(a) * abs(b),
    lambda a, b: ops.maximum(a, b),
    lambda a, b: ops.softmax(a, 0),
    lambda a, b: ops.log_softmax(a),
    lambda a, b: (a - a.mean(1, True)) * ops.rsqrt(ops.var(b, 0) + 1),
    lambda a, b: a.max(axis=1, keepdims=True) * b.sum(0),
    lambda a, b: ops.where(MASK, a, b),
    lambda a, b: ops.concat([a[:, 2:], b[:, :2]], 1),
    lambda a, b: a[ORDER].T,
    lambda a, b: a.reshape(9).cumsum(0).reshape(3, 3) / 3,
    lambda a, b: ops.stop_gradient(a) * b,
    lambda a, b: ops.conv2d(a[None, None], b[None, None, 1:, :2], pad_mode="same")[0, 0] / 2,
    lambda a, b: nn.AvgPool2d(2, 1, "same")(a[None, None])[0, 0],
]


def random_program(seed):
    """A function of two matrices, in which values are used once, often or never."""
    rng = random.Random(seed)
    plan = [(rng.choice(STEPS), size - 1, rng.randrange(size)) for size in range(2, 9)]

    def program(*values):
        values = list(values)
        for step, first, second in plan:
            values.append(step(values[first], values[second]))
        return ops.sin(values[-1] + values[0] * values[1])

    return program


@pytest.mark.parametrize("seed", range(40))
def test_a_random_program_to_third_order(seed):
    function, xs = random_program(seed), [normal(3, 3, seed=2 * seed + i) for i in range(2)]
    block = prim.trace(function, *like(xs, seed=1000))
    (y,) = block.outputs
    for order in range(3):
        (bar,), chosen = like([y], seed=order), (seed >> order) & 1
        gradient = ms.grad(lambda *xs, f=function, bar=bar: f(*xs) * bar, (0, 1))
        block.outputs = prim.grad(y, block.inputs, constants(block, [bar]))
        assert_close(block(*xs), gradient(*xs), 1e-8)
        y, function = block.outputs[chosen], lambda *xs, g=gradient, chosen=chosen: g(*xs)[chosen]
        if seed % 3 == 1:
            block.simplify()
        if seed % 3 == 2:
            prim.prim2orig(block)


@pytest.mark.parametrize("seed", range(40, 50))
def test_forward_mode_agrees_with_jvp(seed):
    function, xs = random_program(seed), [normal(3, 3, seed=2 * seed + i) for i in range(2)]
    block, dots = prim.trace(function, *xs), like(xs, seed=1)
    block.outputs = prim.forward_grad(block.outputs, block.inputs, constants(block, dots))
    assert_close(block(*xs), [ms.jvp(function, tuple(xs), tuple(dots))[1]])
