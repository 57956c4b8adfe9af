"""The "tanh" form of GELU goes through a sigmoid for large tensors on a CPU. Only the rounding may show that."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import ms_compat as ms
from ms_compat import Tensor, nn, ops
from ms_compat._ops.nn import _cpu_gelu

pytestmark = pytest.mark.skipif(not ms.to_torch(ops.ones(1)).is_cpu, reason="only a CPU takes it")

X = np.linspace(-12, 12, 480, dtype=np.float32).reshape(20, 24)


@pytest.fixture(autouse=True)
def calls(monkeypatch):
    found, apply = [], _cpu_gelu.Gelu.apply
    monkeypatch.setattr(_cpu_gelu, "FEWEST", 1)
    monkeypatch.setattr(_cpu_gelu.Gelu, "apply", lambda x: found.append(x) or apply(x))
    return found


def plain(t):
    return F.gelu(t, approximate="tanh")


def derivative(function):
    return torch.func.grad(lambda t: function(t).sum())


def assert_close(found, expected):
    np.testing.assert_allclose(found.asnumpy(), expected.numpy(), rtol=2e-6, atol=2e-6)


@pytest.mark.parametrize("most", [0, 1000])
@pytest.mark.parametrize("pick", [lambda x: x, lambda x: x.T, lambda x: x[::2, 3:], lambda x: x[9, 9]])
def test_values_and_gradients_against_float64(pick, most, calls, monkeypatch):
    monkeypatch.setattr(_cpu_gelu, "MOST_FOR_GRADIENT", most)
    x, t = pick(Tensor(X)), pick(torch.from_numpy(X).double())
    value, pull_back = ms.vjp(nn.GELU(), x)
    assert_close(value, plain(t))
    for _ in range(2):
        assert_close(pull_back(x.cos())[0], derivative(plain)(t) * t.cos())
    assert x.tolist() == t.tolist() and len(calls) == 1


def test_extreme_values():
    t = torch.tensor([0.0, -0.0, 1e-30, 100, -100, 1e15, -1e15, 1e30, -1e30, np.inf, -np.inf, np.nan], device="cpu")
    value, gradient = ms.value_and_grad(nn.GELU())(Tensor(t.numpy()))
    np.testing.assert_array_equal(value.asnumpy(), plain(t).numpy())
    assert_close(gradient, derivative(plain)(t))


def test_further_transforms(calls):
    gelu, x, t = nn.GELU(), Tensor(X), torch.from_numpy(X)
    assert_close(ms.grad(ms.grad(gelu))(x), derivative(derivative(plain))(t))
    assert_close(ms.jvp(gelu, x, x)[1], derivative(plain)(t) * t)
    pull_back = ms.vjp(gelu, x[9])[1]
    assert_close(ms.vmap(lambda seed: pull_back(seed)[0])(ops.eye(24)), derivative(plain)(t[9]).diag())
    assert len(calls) == 3
    assert_close(ms.vmap(gelu)(x), plain(t))


def test_the_input_and_the_result_may_be_written_to():
    def overwriting(x):
        y = nn.GELU()(z := x * 1)
        z[0], y[1] = 7, 7
        return y

    expected = derivative(plain)(torch.from_numpy(X).double())
    expected[1] = 0
    assert_close(ms.grad(overwriting)(Tensor(X)), expected)


def test_an_exporter_sees_the_operator(tmp_path):
    ms.export(nn.GELU(), Tensor(X), file_name=str(tmp_path / "net"), file_format="MINDIR")
    assert b"Sigmoid" not in (tmp_path / "net.mindir").read_bytes()
