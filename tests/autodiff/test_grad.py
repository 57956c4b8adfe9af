"""Gradients against the maths, where MindSpore is wrong or torch would be."""

import threading

import pytest
import torch

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn, ops


def test_one_tensor_passed_twice():
    x = Tensor(3.0)
    assert [float(g) for g in ms.grad(lambda a, b: a * b * b, (0, 1))(x, x)] == [9, 18]


def test_an_inner_gradient_that_closes_over_the_outer_variable():
    assert float(ms.grad(lambda x: x * ms.grad(lambda y: x + y)(x))(Tensor(3.0))) == 1


@pytest.mark.parametrize("dtype", [ms.float32, ms.int32])
def test_third_derivative(dtype):
    assert float(ms.grad(ms.grad(ms.grad(lambda x: x * x * x * x)))(Tensor(2, dtype))) == 48


def test_a_mixed_derivative_of_an_input_and_a_weight():
    w = Parameter(3.0, "w")
    assert float(ms.grad(ms.grad(lambda x: (w * x) ** 2), None, w)(Tensor(5.0))) == 4 * 3 * 5


def test_gradients_can_be_written_to():
    da, db = ms.grad(lambda a, b: (a + b).sum(), (0, 1))(ops.ones(2), ops.ones(2))
    dc, dd = ms.grad(lambda c, d: (c + d) * 3, (0, 1))(ops.ones(2), ops.ones(2))
    da[0] = dc[0] = 7
    assert [g.tolist() for g in (da, db, dc, dd)] == [[7, 1], [1, 1], [7, 3], [3, 3]]


def test_integers_through_a_write_and_a_product():
    def function(x):
        y = ops.zeros((2, 2), ms.int64)
        y[0] = x
        return y @ Tensor([[1, 2], [3, 4]])

    assert ms.grad(function)(Tensor([5, 6])).tolist() == [3, 7]


def test_results_are_off_the_tape():
    net = nn.Dense(2, 1)
    value, gradients = ms.value_and_grad(net, None, net.trainable_params())(ops.ones((1, 2)))
    assert not any(ms.to_torch(x).requires_grad for x in (value, *gradients))


def test_torchs_grad_modes():
    square = ms.grad(lambda x: x * x)
    with torch.no_grad():
        assert float(square(Tensor(3.0))) == 6
    with torch.inference_mode(), pytest.raises(RuntimeError, match="inference_mode"):
        square(Tensor(3.0))


def test_an_error_leaves_no_tape_open():
    w = Parameter(1.0, "w")
    with pytest.raises(ZeroDivisionError):
        ms.grad(lambda: w * (1 / 0), None, w)()
    assert not ms.to_torch(w * 2).requires_grad


def test_threads_share_a_network():
    net, results = nn.Dense(1, 1, has_bias=False), {}

    def work(value):
        results[value] = {float(ms.grad(net, None, net.weight)(Tensor([[value]]))) for _ in range(50)}

    threads = [threading.Thread(target=work, args=(value,)) for value in (2.0, 3.0)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert results == {2.0: {2.0}, 3.0: {3.0}}


def test_jit_takes_the_options_of_every_release():
    class Net(nn.Cell):
        @ms.jit(jit_level="O1", hash_args=1)
        def construct(self, x):
            return x.transpose(0, 1).shape

    assert Net()(ops.ones((2, 3))) == (2, 3)
    with pytest.raises(ValueError, match=r"'jit'.*'speed'"):
        ms.jit(speed=3)
