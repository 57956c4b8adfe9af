"""A tensor that is kept from inside a gradient is a constant afterwards, and holds no graph."""

import copy
import types
import weakref

import pytest

import ms_compat as ms
from ms_compat import Parameter, Tensor, ops

WAYS = [
    "box.state = y",
    "box.state = y[:]",
    "box.state = Tensor(y)",
    "box.state = copy.deepcopy(y)",
    "box.state = y.int()",
    "box.items.append(y); box.state = box.items[-1]",
    "box.state[:] = y",
    "box.state[y > 0] = y",
    "box.state[:1][0] = y[0]",
    "box.state.copy_(y)",
    "box.state.mul_(0).add_(y)",
    "box.state.assign_value(y)",
]

TRANSFORMS = {
    "grad": lambda step, x: ms.grad(step)(x),
    "vjp": lambda step, x: ms.vjp(step, x)[1](ops.ones(1))[0],
    "jvp": lambda step, x: ms.jvp(step, x, ops.ones(1))[1],
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_kept_tensor_frees_the_graph_of_its_step(way, transform, release):
    box, leaves = types.SimpleNamespace(state=Tensor([1.0]), items=[]), []

    def step(x):
        leaves.append(weakref.ref(ms.to_torch(x)))
        y = x * box.state
        exec(way, {"box": box, "y": y, "Tensor": Tensor, "copy": copy})
        return y

    assert [TRANSFORMS[transform](step, Tensor([2.0])).tolist() for _ in range(3)] == [[1], [2], [4]]
    assert [leaf() for leaf in leaves] == [None] * 3
    assert box.state.tolist() == [8]


def test_kept_tensors_are_constants_while_their_pullback_lives():
    w, kept = Parameter(Tensor([3.0])), []

    def function(x):
        kept.extend([x, x * w])
        return kept[-1]

    _, pull_back = ms.vjp(function, Tensor([2.0]), weights=[w])
    for _ in range(2):
        assert not any(ms.to_torch(x).requires_grad for x in kept)
        (of_x,), (of_w,) = pull_back(ops.ones(1))
        assert (of_x.tolist(), of_w.tolist()) == ([3], [2])


def test_tensor_kept_by_an_inner_gradient_stays_on_the_outer_tape():
    def outer(x):
        kept = []
        ms.grad(lambda y: kept.append(y**3) or kept[0])(x)
        return kept[0]

    assert ms.grad(outer)(Tensor([2.0])).tolist() == [12]


def test_recomputed_block_may_close_over_a_tensor_and_keep_one():
    kept = []

    def function(x):
        square = x * x

        def block(y):
            kept.append(y * square)
            return kept[-1] * y

        return ms.recompute(block, x)

    assert ms.grad(function)(Tensor([2.0])).tolist() == [32]
    assert len(kept) == 2
    assert not any(ms.to_torch(x).requires_grad for x in kept)


def test_input_that_was_written_under_a_gradient_is_off_the_tape(release):
    def function(x):
        x[0] = x[1] * 3
        return x * x

    x = Tensor([1.0, 2.0])
    assert ms.grad(function)(x).tolist() == [0, 40]
    assert x.tolist() == [6, 2]
    assert not ms.to_torch(x).requires_grad
