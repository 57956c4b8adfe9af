"""Laws that hold among the transforms, on seeded random compositions of operators in float64."""

import math
import random

import numpy as np
import pytest
from numpy.testing import assert_allclose
from torch.utils._python_dispatch import TorchDispatchMode

import ms_compat as ms
from ms_compat import Tensor, nn, ops

SHAPE = (2, 3)
WITH_TAYLOR_RULES = [
    lambda a, b: a + b,
    lambda a, b: 1.5 - a * b,
    lambda a, b: a / (2 + b * b),
    lambda a, b: ops.exp(-(a**2)) - b,
    lambda a, b: ops.log(1 + ops.square(a)),
    lambda a, b: ops.sin(a) * ops.cos(b),
    lambda a, b: ops.tan(ops.tanh(a)),
    lambda a, b: ops.sigmoid(a) ** 3,
    lambda a, b: ops.sqrt(1 + a * a) + (2 + b * b) ** -1.5,
    lambda a, b: ops.tanh(a @ b.T) @ a,
    lambda a, b: ops.dense(a, ops.concat([b, a[:1]]), b[0]),
    lambda a, b: a - b.mean(0) + a.sum(1, keepdims=True) / 3,
    lambda a, b: a.reshape(3, 2).T[:, ::-1],
    lambda a, b: a.gather(Tensor([2, 0, 0]), 1).cumsum(0),
]


def overwritten(a, b):
    result = ops.exp(a / 4)
    result[0] = b[1]
    return result


OTHERS = [
    overwritten,
    lambda a, b: ops.softmax(a) + ops.log_softmax(b, 0),
    lambda a, b: ops.gelu(a) * ops.silu(b),
    lambda a, b: ops.layer_norm(a, (3,), b[0], b[1], 0.1),
    lambda a, b: ops.where(a > 0.123, a, b * b),
    lambda a, b: ops.conv2d(a[None, None], b[None, None, :, :2], pad_mode="same")[0, 0],
    lambda a, b: ops.erf(a) + b.var(),
]


def random_function(seed, operators=(*WITH_TAYLOR_RULES, *OTHERS)):
    rng = random.Random(seed)
    steps = [(rng.choice(operators), rng.randrange(count)) for count in range(2, 6)]

    def function(x, y):
        values = [x, y]
        for operator, other in steps:
            values.append(operator(values[-1], values[other]))
        return values[-1] * x

    return function


def draw(count, *batch):
    return tuple(Tensor(np.random.randn(*batch, *SHAPE)) for _ in range(count))


def assert_equal(actual, expected, tolerance=1e-8):
    assert_allclose(np.array(actual), np.array(expected), rtol=tolerance, atol=tolerance)


seeds = pytest.mark.parametrize("seed", range(25))


@seeds
def test_grad_equals_finite_differences(seed):
    function, (x, y, u, v), step = random_function(seed), draw(4), 1e-6
    dx, dy = ms.grad(function, (0, 1))(x, y)
    ahead, behind = (function(x + h * u, y + h * v).sum() for h in (step, -step))
    assert_equal((dx * u + dy * v).sum(), (ahead - behind) / (2 * step), 1e-5)


@seeds
def test_vmap_equals_a_loop(seed):
    function, (xs,), (y,) = random_function(seed), draw(1, 4), draw(1)
    for mapped in (function, ms.grad(function, 1), lambda x, y: ms.jvp(function, (x, y), (y, x))[1]):
        assert_equal(ms.vmap(mapped, (0, None))(xs, y), [mapped(x, y) for x in xs])
    through_vmap = ms.grad(ms.vmap(function, (0, None)), 1)(xs, y)
    assert_equal(through_vmap, sum(ms.grad(function, 1)(x, y) for x in xs))


@seeds
def test_jvp_and_vjp_are_adjoint(seed):
    function, (x, y, u, v, w) = random_function(seed), draw(5)
    dx, dy = ms.vjp(function, x, y)[1](w)
    assert_equal((ms.jvp(function, (x, y), (u, v))[1] * w).sum(), (dx * u + dy * v).sum())
    assert_equal(ms.jacfwd(function, (0, 1))(x, y), ms.jacrev(function, (0, 1))(x, y))


@seeds
def test_jet_equals_nested_jvp(seed):
    function = random_function(seed, WITH_TAYLOR_RULES) if seed % 5 else random_function(seed)
    primals, series = draw(2), draw(2, 3)

    def along_curve(t):
        return function(
            *(
                x + sum(s[k] * t ** (k + 1) / math.factorial(k + 1) for k in range(3))
                for x, s in zip(primals, series, strict=True)
            )
        )

    def differentiated(f):
        return lambda t: ms.jvp(f, t, ops.ones_like(t))[1]

    expected, current, zero = [], along_curve, Tensor(0, ms.float64)
    for _ in range(3):
        current = differentiated(current)
        expected.append(current(zero))
    value, derivatives = ops.jet(function, primals, series)
    assert_equal(value, function(*primals))
    assert_equal(derivatives, expected)


class KernelCounter(TorchDispatchMode):
    count = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.count += 1
        return function(*args, **(kwargs or {}))


@pytest.mark.parametrize("operator", WITH_TAYLOR_RULES)
def test_the_cost_of_taylor_mode_is_quadratic(operator):
    def kernels(order):
        with KernelCounter() as counter:
            ops.derivative(operator, draw(2), order)
        return counter.count

    assert kernels(12) <= 4.5 * kernels(6)


def test_a_high_order():
    assert_equal(ops.derivative(lambda x: ops.sin(x + x), Tensor(0.5, ms.float64), 40)[1], 2**40 * math.sin(1))


def test_taylor_mode_nests():
    def function(x):
        return ops.sin(x) * x

    xs = Tensor([0.5, 1.5], ms.float64)
    third = -3 * ops.sin(xs) - xs * ops.cos(xs)
    assert_equal(ms.grad(lambda x: ops.derivative(function, x, 2)[1])(xs), third)
    assert_equal(ms.vmap(lambda x: ops.derivative(function, x, 3)[1])(xs), third)
    assert_equal(ops.derivative(ms.grad(function), xs, 2)[1], third)
    assert_equal(ops.derivative(ms.vmap(function), xs, 3)[1], third)
    assert_equal(ops.derivative(lambda x: ops.derivative(function, x, 1)[1], xs, 2)[1], third)


def test_per_sample_gradients_of_a_cells_weights():
    net = nn.SequentialCell(nn.Dense(3, 4), nn.BatchNorm1d(4), nn.Tanh(), nn.Dense(4, 1))
    xs, per_sample = Tensor(np.random.randn(5, 1, 3), ms.float32), ms.grad(net, None, net.trainable_params())
    for stacked, separate in zip(ms.vmap(per_sample)(xs), zip(*map(per_sample, xs), strict=True), strict=True):
        assert_equal(stacked, separate, 1e-5)


def test_a_gradient_penalty():
    net = nn.Dense(3, 1)

    def penalty(x):
        return (ms.grad(net)(x) ** 2).sum()

    assert_equal(ms.grad(penalty, None, net.weight)(ops.ones((4, 3))), 4 * 2 * net.weight, 1e-6)


def test_integers_pass_through_every_transform():
    def square(x):
        return x * x

    x = Tensor([2, 3], ms.int32)
    results = [
        ms.jvp(square, x, ops.ones_like(x))[1],
        ms.vjp(square, x)[1](ops.ones_like(x))[0],
        ms.vmap(ms.grad(square))(x),
        ms.grad(ms.vmap(square))(x),
        ms.jacrev(square)(x).sum(0).astype(ms.int32),
        ms.jacfwd(square)(x).sum(0).astype(ms.int32),
        ms.grad(lambda: square(w), None, w := ms.Parameter(x, "w"))(),
    ]
    assert [(y.dtype, y.tolist()) for y in results] == [(ms.int32, [4, 6])] * len(results)
