"""Kernels of torch that go wrong with some strides. A result and its gradients must be those of contiguous tensors."""

import random

import pytest
import torch

import ms_compat as ms
from ms_compat import Tensor, mint, nn, ops

IMAGES = [(2, 4, 3, 1), (2, 4, 1, 3), (1, 4, 2, 3), (2, 4, 2, 3), (2, 4, 1, 1), (2, 4, 3), (2, 4, 2, 1, 3)]


def relaid(t, draw):
    """The same values with the channels last or the axes in any order, perhaps with gaps.

    An axis of length 1 gets any stride, as it does from a transpose and `expand_dims`.
    """
    axes = list(range(t.ndim))
    order = draw.choice([axes, axes[:1] + axes[2:] + axes[1:2], draw.sample(axes, t.ndim)])
    strides, size = [0] * t.ndim, draw.choice([1, 1, 2])
    for axis in reversed(order):
        strides[axis], size = size, size * t.shape[axis]
    strides = [draw.choice([1, *strides]) if length == 1 else s for length, s in zip(t.shape, strides, strict=True)]
    return t.new_empty(size).as_strided(t.shape, strides).copy_(t)


def batch_norm(training):
    return lambda x, w, b: ops.batch_norm(x, ops.zeros(4), ops.ones(4), w, b, training)


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        *((batch_norm(training), [shape, (4,), (4,)]) for shape in IMAGES for training in (True, False)),
        *((lambda x, w, b: ops.group_norm(x, 2, w, b), [shape, (4,), (4,)]) for shape in IMAGES),
        (lambda x, w: mint.nn.functional.conv_transpose2d(x, w, stride=2), [(1, 4, 1, 2), (4, 2, 2, 1)]),
        (nn.MaxPool3d((2, 1, 1)), [(3, 4, 2, 2)]),
        (lambda x: ops.pixel_shuffle(x, 2), [(2, 3, 4, 2, 2)]),
        (lambda x: ops.pixel_unshuffle(x, 2), [(2, 3, 4, 2, 2)]),
        (lambda x: ops.nll_loss(x, ops.ones((2, 2, 3), ms.int64)), [(2, 4, 2, 3)]),
    ],
)
def test_strides_change_neither_result_nor_gradients(function, shapes):
    def outcome(lay_out):
        torch.manual_seed(0)
        inputs = [ms.from_torch(lay_out(ms.to_torch(Tensor(torch.randn(shape).numpy())))) for shape in shapes]
        y, pull_back = ms.vjp(function, *inputs)
        cotangent = ms.from_torch(lay_out(ms.to_torch(Tensor(torch.randn(y.shape).numpy()))))
        return [ms.to_torch(x) for x in (y, *pull_back(cotangent))]

    expected, draw = outcome(lambda t: t), random.Random(0)
    for _ in range(40):
        torch.testing.assert_close(outcome(lambda t: relaid(t, draw)), expected, rtol=1e-3, atol=1e-3)
