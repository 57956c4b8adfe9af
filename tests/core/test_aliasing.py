"""Views and writes under a gradient. NumPy runs the same programs, and gives derivatives by a complex step."""

import copy
import gc
import pickle

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops
from ms_compat._core.aliasing import _items

X = np.linspace(0.2, 1.3, 24).reshape(4, 6)
STEP = 1e-30

VIEWS = [
    (lambda x: x[0], lambda x: x[0, ...]),
    (lambda x: x[..., 1:], None),
    (lambda x: x[::2], None),
    (lambda x: x[None], None),
    (lambda x: x.T, None),
    (lambda x: x.swapaxes(0, -1), None),
    (lambda x: x.reshape(-1) if x.is_contiguous() else x, lambda x: x.reshape(-1) if x.flags.c_contiguous else x),
    (lambda x: x.narrow(0, 0, 1), lambda x: x[:1]),
    (lambda x: x.chunk(2, -1)[0], lambda x: x[..., : -(-x.shape[-1] // 2)]),
    (lambda x: ops.unstack(x)[-1], lambda x: x[-1, ...]),
    (lambda x: Tensor(x), lambda x: x[...]),
]
IN_PLACE = [
    (lambda x, v: x.copy_(v), lambda x, v: v),
    (lambda x, v: x.zero_(), lambda x, v: 0),
    (lambda x, v: x.mul_(v), lambda x, v: x * v),
    (lambda x, v: x.add_(v), lambda x, v: x + v),
    (lambda x, v: x.copy_(x * x), lambda x, v: x * x),
]
INDICES = [0, -1, (slice(None), 2), slice(1, 3), (slice(None, None, -2), 1), (2, 3), [0, 2], (None, 1), X > 1]


def in_place_program(seed, x):
    """Random views, in-place operators, and uses that the backward pass needs the values of."""
    random, side = np.random.default_rng(seed), int(isinstance(x, np.ndarray))
    held, total = [x * 1], 0
    for _ in range(14):
        a, b = (held[i] for i in random.integers(len(held), size=2))
        action, (view, write) = random.random(), (table[random.integers(len(table))] for table in (VIEWS, IN_PLACE))
        if action < 0.4 and a.ndim and a.shape[-1] > 1:
            held.append((view[side] or view[0])(a))
        elif action < 0.5 and len(held) > 1:
            del held[random.integers(len(held))]
        elif action < 0.65:
            total = total + (a * a).sum()
        elif side:
            a[...] = write[1](a, b.mean())
        else:
            write[0](a, b.mean())
    return total + sum((a * a).sum() * (i + 1) for i, a in enumerate(held))


def item_program(seed, x):
    """Random reads and writes of items. Under a gradient, what was read keeps its values."""
    random, own = np.random.default_rng(seed), np.copy if isinstance(x, np.ndarray) else lambda a: a
    a, held, total = x * 1, [], 0
    for _ in range(10):
        action, (read, written) = random.random(), (INDICES[i] for i in random.integers(len(INDICES), size=2))
        if action < 0.15:
            held.append(own(a[read]))
        elif action < 0.25:
            total = total + (a * a).sum()
        elif action < 0.35:
            a[1][2] = (a[read] * x[0, 0]).mean()
        elif action < 0.5:
            a[written] += x[1, 1]
        elif action < 0.6:
            a[:2] = a[1:3]
        else:
            a[written] = (a[read] * a[read]).mean()
    return total + sum((b * b).sum() for b in [a, *held])


def slopes(function, x=X):
    return np.reshape([function(x + STEP * 1j * e.reshape(x.shape)).imag / STEP for e in np.eye(x.size)], x.shape)


def check(function):
    value, gradient = ms.value_and_grad(function)(x := Tensor(X))
    assert_allclose(value.asnumpy(), function(X))
    assert_allclose(gradient.asnumpy(), slopes(function), atol=1e-12)
    assert x.tolist() == X.tolist()


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr(_items, "LARGE", 0)


@pytest.mark.parametrize("seed", range(60))
def test_in_place_operators_reach_every_view(seed):
    check(lambda x: in_place_program(seed, x))
    assert_allclose(in_place_program(seed, Tensor(X)).asnumpy(), in_place_program(seed, X))


@pytest.mark.parametrize("seed", range(25))
def test_writes_of_items(release, all_are_large, seed):
    check(lambda x: item_program(seed, x))


@pytest.mark.parametrize("program", [in_place_program, item_program])
@pytest.mark.parametrize("seed", range(6))
def test_other_derivatives(all_are_large, program, seed):
    def function(x):
        return program(seed, x)

    along, h = np.cos(X), 1e-6
    curvature = (slopes(function, X + h * along) - slopes(function, X - h * along)) / (2 * h)
    second = ms.grad(lambda x: (ms.grad(function)(x) * Tensor(along)).sum())(Tensor(X))
    assert_allclose(second.asnumpy(), curvature, rtol=1e-5, atol=1e-5)
    _, pull_back = ms.vjp(function, Tensor(X))
    for _ in range(2):
        assert_allclose(pull_back(Tensor(np.array(1.0)))[0].asnumpy(), slopes(function), atol=1e-12)
    recomputed = ms.grad(lambda x: ms.recompute(Calling(function), x))(Tensor(X))
    assert_allclose(recomputed.asnumpy(), slopes(function), atol=1e-12)


class Calling(nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def construct(self, x):
        return self.function(x)


def fill(x):
    a = x * 1
    first = a
    for i in range(1, 4):
        a[i] = a[i - 1] * x[i]
        a[i] += 1
    return a * first


def test_a_graph_writes_to_one_name(release, all_are_large):
    def by_value(x):
        rows = [x[0]]
        for i in range(1, 4):
            rows.append(rows[-1] * x[i] + 1)
        return np.stack(rows) * x

    jacobian = ms.jacrev(ms.jit(fill))(Tensor(X)).asnumpy()
    assert_allclose(ms.jit(fill)(Tensor(X)).asnumpy(), by_value(X))
    assert_allclose(jacobian[3, 2], slopes(lambda x: by_value(x)[3, 2]))


@pytest.mark.parametrize("transform", [ms.grad, lambda function: ms.grad(ms.jit(function))])
def test_a_large_tensor_keeps_its_memory(release, transform):
    places = []

    def function(w):
        x = ops.zeros((64, 1024))
        x[0] = w
        for i in range(1, 6):
            x[i] = x[i - 1] * w
            x[i] += w
            note(x)
        return x[5, 0]

    note = torch.no_grad()(lambda x: places.append(x.data_ptr()))
    assert transform(function)(Tensor(2.0)).item() == sum(n * 2 ** (n - 1) for n in range(1, 7))
    assert len(places) == 5
    assert len(set(places)) == 1


def test_what_else_holds_the_memory_keeps_its_values(release, all_are_large):
    def function(w):
        x = ops.ones(8) * w
        x[0] = 0
        array, column, alias = x.asnumpy(), x[:1], ms.from_torch(ms.to_torch(x))
        x[0] = 5
        assert (array[0], column.item(), alias[0].item()) == (0, 0, 0)
        with pytest.raises(ValueError, match="setitem"):
            x[:3] = ops.ones(2)
        return x.sum()

    assert [y.item() for y in ms.value_and_grad(function)(Tensor(2.0))] == [19, 7]


@pytest.mark.cpu_only(reason="a GPU does not raise for a position that is out of range")
def test_a_write_that_fails_changes_nothing(release, all_are_large):
    def function(w):
        x = ops.ones(8) * w
        x[0] = 0
        with pytest.raises(IndexError):
            x[[1, 99]] = 7
        return x.sum()

    assert [y.item() for y in ms.value_and_grad(function)(Tensor(2.0))] == [14, 7]


def test_a_hook_between_writes_keeps_its_gradient(all_are_large):
    seen = []

    def function(w):
        x = ops.ones(3) * w
        x[0] = 0
        x.register_hook(seen.append)
        x[1] = 0
        return x.sum()

    assert ms.grad(function)(Tensor(2.0)).item() == 1
    assert seen[0].tolist() == [1, 0, 1]


@pytest.mark.parametrize("cut", [ops.stop_gradient, lambda x: x.data, torch.no_grad()(lambda x: x[:])])
def test_a_view_off_the_tape_shares_values_and_no_gradient(cut):
    def function(x):
        a = x * 1
        b = cut(a)
        b[0:1].mul_(10)
        a[1:].mul_(3)
        return a.sum() + (b * b).sum(), a, b

    (_, a, b), gradient = ms.value_and_grad(function, has_aux=True)(Tensor([1.0, 2.0]))
    assert (a.tolist(), b.tolist(), gradient.tolist()) == ([10, 6], [10, 6], [1, 3])


def test_views_from_before_the_gradient_go_on_sharing():
    cache = ops.zeros((2, 2))
    keys, flat, bits = cache[0], cache.view(4), cache.view(ms.int32)
    for step in (1, 2):
        assert ms.grad(lambda w: (keys.add_(w), (flat * flat).sum())[1])(Tensor(1.0)).item() == 4 * step
    cache[1, 1] = 7
    assert cache.flatten().tolist() == flat.tolist() == bits.view(ms.float32).flatten().tolist() == [2, 2, 0, 7]


def test_a_write_to_a_view_reaches_a_parameter():
    p = Parameter(ops.zeros((2, 2)), requires_grad=False)
    assert ms.grad(lambda w: p.T[1].add_(w).sum())(Tensor(3.0)).item() == 2
    assert p.tolist() == [[0, 3], [0, 3]]


def test_a_broadcast_tensor_follows_its_source_and_is_written_alone():
    def function(x):
        a = x * 1
        follower, written = a.broadcast_to((3, 2)), a.broadcast_to((3, 2))
        written.mul_(10)
        a.mul_(2)
        return follower.sum() + written.sum()

    assert ms.grad(function)(Tensor([1.0, 2.0])).tolist() == [36, 36]


def test_torchs_own_transforms_see_a_write_through_a_view():
    def function(x):
        a = x * 1
        a.view(4).narrow(0, 1, 2).mul_(3)
        return a.sum()

    x = ms.to_torch(ops.ones((2, 2)))
    assert torch.func.grad(Calling(function))(x).tolist() == [[1, 3], [3, 1]]


def test_copies_of_a_view_are_no_views():
    a = ops.zeros(4)
    view = a.view(2, 2)
    twins = [copy.deepcopy(view), pickle.loads(pickle.dumps(view)), pickle.loads(pickle.dumps(a))]
    ms.grad(lambda w: sum(twin.add_(w).sum() for twin in twins))(Tensor(1.0))
    assert a.tolist() == [0] * 4


@pytest.mark.parametrize("step", [lambda x: x[[1, 0]].T, ops.stop_gradient, lambda x: x.T.reshape(2, 2).T * 1])
def test_a_loop_of_views_holds_few_tensors(release, step):
    x, before = ops.ones((2, 2)), sum(type(item) is Tensor for item in gc.get_objects())
    for _ in range(200):
        x = step(x)
    assert sum(type(item) is Tensor for item in gc.get_objects()) - before < 10
