"""Calls that inductor would get wrong, if it were left to itself. A failure may abort the process."""

import numpy as np
import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, ops

pytestmark = [
    pytest.mark.not_simulated("Triton"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning"),
]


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


def gradient_of_a_sum_after_writes(x):
    def assigned(x):
        y = x * 1
        y[Tensor([1])] = 7
        return y

    rows, zeros = Tensor([[0, 2, 1]]), ops.zeros((1, 3))
    writes = [
        assigned,
        lambda x: ops.index_fill(x, 0, rows[0, :1], 7.0),
        lambda x: ops.tensor_scatter_elements(x, rows, zeros),
        lambda x: ops.slice_scatter(x, zeros, 0, 1, 2, 1),
        lambda x: ops.diagonal_scatter(x, zeros[0]),
    ]
    return ops.stack([ms.grad(lambda x, write=write: write(x).sum())(x) for write in writes])


def reduced_bytes(x):
    whole = (x * 20).long()
    return ops.stack([whole.sum(-1, ms.int8), whole.astype(ms.int8).amax(-1)])


def fractional_pooling(x):
    return ops.fractional_max_pool3d(x, 2, 3, _random_samples=Tensor([[[0.3, 0.1, 0.1]]]))


def gradient_of_overhanging_windows(x):
    return ms.grad(lambda x: (ops.avg_pool2d(x[0], 2, 2, 0, True).sum(), ops.avg_pool3d(x, 3, 2, 1, True).sum()))(x)


def through_half_precision(x):
    return ((x.half() * 60000) / 60000).float() + (x.half().float() - x) * 1000


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (gradient_of_patches, [(16, 16, 8, 8), (64, 144, 16)]),
        (gradient_of_small_maps, [(16, 256, 2, 2), (128, 256, 3, 3)]),
        (padded_matrices_times_columns, [(1, 34, 34, 8)]),
        (gradient_of_a_sum_after_writes, [(3, 3)]),
        (reduced_bytes, [(3, 40)]),
        (fractional_pooling, [(1, 1, 7, 7, 7)]),
        (gradient_of_overhanging_windows, [(1, 2, 4, 5, 6)]),
        (through_half_precision, [(40,)]),
    ],
)
def test_as_eager(function, shapes):
    inputs = [Tensor(np.random.default_rng(0).standard_normal(shape, np.float32)) for shape in shapes]
    expected, compiled = function(*inputs).asnumpy(), ms.jit(function)
    for _ in range(5):
        np.testing.assert_allclose(compiled(*inputs).asnumpy(), expected, atol=1e-4)
