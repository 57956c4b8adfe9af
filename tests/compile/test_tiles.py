"""Loops that inductor's C++ would cut into tiles, and then write out of bounds. A failure may abort the process."""

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, ops

pytestmark = [pytest.mark.not_simulated("Triton"), pytest.mark.filterwarnings("ignore::DeprecationWarning")]


@pytest.fixture(autouse=True)
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def gradient_of_patches(x, weights):
    return ms.grad(lambda x: ops.unfold(x, 3, padding=1) * weights.transpose(2, 1, 0))(x)


def gradient_of_small_maps(x, weight):
    return ms.grad(lambda x: ops.conv2d(x, weight / 48, pad_mode="same") ** 2)(x)


def padded_matrices_times_columns(images):
    x = images.transpose(0, 3, 1, 2)
    x = x * x.erf()
    return ops.pad(x, (0, 0, 0, 0, 0, 26)) @ ops.pad(x.transpose(3, 2, 1, 0), (0, 0, 0, 26))


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (gradient_of_patches, [(16, 16, 8, 8), (64, 144, 16)]),
        (gradient_of_small_maps, [(16, 256, 2, 2), (128, 256, 3, 3)]),
        (padded_matrices_times_columns, [(1, 34, 34, 8)]),
    ],
)
def test_as_eager(function, shapes):
    inputs = [Tensor(np.random.default_rng(0).standard_normal(shape, np.float32)) for shape in shapes]
    expected, compiled = function(*inputs).asnumpy(), ms.jit(function)
    for _ in range(5):
        np.testing.assert_allclose(compiled(*inputs).asnumpy(), expected, atol=1e-4)
