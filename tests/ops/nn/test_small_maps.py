"""A convolution with a tiny result is one product of matrices on a CPU. Only the rounding may show that."""

import random

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import ms_compat as ms
from ms_compat import Tensor, nn, ops
from ms_compat._ops.nn import _small_maps

pytestmark = pytest.mark.skipif(not ms.to_torch(ops.ones(1)).is_cpu, reason="only a CPU takes it")


@pytest.fixture(autouse=True)
def calls(monkeypatch):
    found, conv2d = [], _small_maps.conv2d
    monkeypatch.setattr(_small_maps, "FEWEST_WEIGHTS", 1)
    monkeypatch.setattr(_small_maps, "conv2d", lambda *args: found.append(args) or conv2d(*args))
    return found


def normal(*shape):
    return torch.from_numpy(np.random.default_rng(shape).standard_normal(shape, np.float32))


def tensors(*operands):
    return [Tensor(t.numpy()) for t in operands]


def assert_close(found, expected):
    assert found.shape == expected.shape
    np.testing.assert_allclose(found.asnumpy(), expected.numpy(), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("seed", range(40))
def test_values_and_gradients_of_random_windows(seed, calls):
    chance = random.Random(seed)
    kernel, stride = [tuple(chance.randint(1, 3) for _ in "hw") for _ in range(2)]
    padding = tuple(chance.randint(0, (span - 1) // 2) for span in kernel)
    axes = zip(chance.choice([(1, 1), (2, 2), (1, 4), (3, 1)]), kernel, stride, padding, strict=True)
    sizes = [(count - 1) * step + span - 2 * pad + chance.randrange(step) for count, span, step, pad in axes]
    operands = [normal(chance.randint(2, 5), 3, *sizes), normal(4, 3, *kernel), normal(4)][: chance.randint(2, 3)]

    def ours(x, w, b=None):
        return ops.conv2d(x, w, b, stride, "pad", padding) ** 2

    def theirs(x, w, b=None):
        return F.conv2d(x, w, b, stride, padding) ** 2

    places = tuple(range(len(operands)))
    value, gradients = ms.value_and_grad(ours, places)(*tensors(*operands))
    assert_close(value, theirs(*operands))
    expected = torch.func.grad(lambda *args: theirs(*args).sum(), places)(*operands)
    for pair in zip(gradients, expected, strict=True):
        assert_close(*pair)
    assert value.is_contiguous() and len(calls) == 1


def test_padding_on_one_side(calls):
    x, w = normal(2, 3, 4, 4), normal(5, 3, 3, 3)
    assert_close(ops.conv2d(*tensors(x, w), stride=2, pad_mode="same"), F.conv2d(F.pad(x, (0, 1, 0, 1)), w, stride=2))
    assert len(calls) == 1


def test_what_is_not_finite_stays_in_its_windows(calls):
    x, w = normal(3, 2, 2, 2), normal(4, 2, 2, 1)
    x[1, 0, 0, 1] = torch.nan
    assert_close(ops.conv2d(*tensors(x, w)), F.conv2d(x, w))
    assert len(calls) == 1


def test_a_second_derivative(calls):
    x, w = normal(2, 3, 2, 2), normal(4, 3, 3, 3)
    ours, theirs = ms.grad(lambda x, w: ops.conv2d(x, w, None, 1, "pad", 1) ** 2), torch.func.grad
    expected = theirs(lambda w: theirs(lambda x: F.conv2d(x, w, padding=1).square().sum())(x).sum())(w)
    assert_close(ms.grad(ours, 1)(*tensors(x, w)), expected)
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("x", "w", "options"),
    [
        (normal(1, 2, 3, 3), normal(4, 2, 3, 3), {}),
        (normal(2, 2, 5, 5), normal(4, 2, 3, 3), {}),
        (normal(2, 2, 3, 3), normal(4, 1, 3, 3), {"groups": 2}),
        (normal(2, 2, 3, 3), normal(4, 2, 2, 2), {"dilation": 2}),
        (normal(2, 2, 3, 3).double(), normal(4, 2, 3, 3).double(), {}),
    ],
)
def test_other_convolutions_are_left_to_torch(x, w, options, calls):
    assert_close(ops.conv2d(*tensors(x, w), **options), F.conv2d(x, w, **options))
    assert not calls


@pytest.mark.parametrize("shapes", [[(2, 2, 1, 1), (4, 2, 3, 3)], [(2, 2, 3, 3), (4, 2, 3, 3), (1,)]], ids=str)
def test_shapes_that_do_not_fit_are_refused(shapes):
    with pytest.raises(ValueError, match="For 'conv2d'"):
        ops.conv2d(*tensors(*[normal(*shape) for shape in shapes]))


def test_an_exporter_sees_the_convolution(tmp_path):
    ms.export(nn.Conv2d(2, 4, 3), *tensors(normal(2, 2, 2, 2)), file_name=str(tmp_path / "net"), file_format="MINDIR")
    assert b"Conv2D" in (tmp_path / "net.mindir").read_bytes()
