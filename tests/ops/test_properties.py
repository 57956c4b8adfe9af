"""General rules, on seeded random input, against NumPy and the maths."""

import math
import operator
import random

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

import ms_compat as ms
from ms_compat import Tensor, nn, ops


def random_index(rng, shape):
    """An index of ints, slices of either direction, arrays that broadcast, masks, None and '...'."""
    items, has_mask = [], False
    for length in shape:
        bound = [None, *range(-length - 1, length + 2)]
        choices = [
            rng.randrange(-length, length),
            slice(rng.choice(bound), rng.choice(bound), rng.choice([None, 2, -1, -2])),
            np.array(rng.sample(range(-length, 0), 2)),
            np.array(rng.sample([True, True] + [False] * (length - 2), length)),
        ]
        items.append(rng.choice(choices[: 3 if has_mask else 4]))
        has_mask |= getattr(items[-1], "dtype", None) == bool  # noqa: E721
    start = rng.randrange(len(items) + 1)
    if rng.random() < 0.4:
        items[start : start + rng.randint(1, 2)] = [...]
    if rng.random() < 0.3:
        items.insert(rng.randrange(len(items) + 1), None)
    return tuple(items)


@pytest.mark.parametrize("dtype", ["float32", "uint32"])
def test_indexing_is_numpys(release, dtype):
    rng = random.Random(0)
    for _ in range(400):
        shape = [rng.randint(2, 4) for _ in range(rng.randint(1, 4))]
        array, index = np.arange(math.prod(shape), dtype=dtype).reshape(shape), random_index(rng, shape)
        x, tensor_index = Tensor(array), tuple(Tensor(i) if isinstance(i, np.ndarray) else i for i in index)
        assert_array_equal(x[tensor_index].asnumpy(), array[index], strict=True, err_msg=str(index))
        value = np.asarray(array[index] + 100, dtype)
        x[tensor_index], array[index] = Tensor(value), value
        assert_array_equal(x.asnumpy(), array, err_msg=str(index))


def test_a_slice_may_be_assigned_to_one_that_it_overlaps(release):
    x = Tensor([0, 1, 2, 3])
    x[1:] = x[:-1]
    assert x.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64"])
def test_wide_unsigned_arithmetic_is_numpys(dtype):
    top = min(np.iinfo(dtype).max, 2**63 - 1)
    a, b = np.random.RandomState(0).randint(1, top, (2, 3, 3), dtype)
    functions = [
        lambda x, y: x + y,
        lambda x, y: x - y,
        lambda x, y: x * y,
        lambda x, y: x // y,
        lambda x, y: x % y,
        lambda x, y: x < y,
        lambda x, y: x == x,
        lambda x, y: x ^ y,
        lambda x, y: x @ y,
        lambda x, y: -x,
        lambda x, y: x.max(axis=0),
        lambda x, y: x.clip(5, top // 2),
        lambda x, y: x.T.reshape(9),
    ]
    for function in functions:
        assert_array_equal(function(Tensor(a), Tensor(b)).asnumpy(), function(a, b), strict=True)
    assert Tensor(a).argmax().item() == a.argmax()
    assert_array_equal(ops.concat([Tensor(a), Tensor(b)]).asnumpy(), np.concatenate([a, b]), strict=True)
    assert_array_equal(Tensor(a).cumsum(0).asnumpy(), a.cumsum(0, dtype), strict=True)


def test_the_top_half_of_uint64_wraps_round_or_is_refused():
    x = Tensor(np.array([2**64 - 1], np.uint64))
    assert (x + x).tolist() == [2**64 - 2]
    with pytest.raises(NotImplementedError, match=r"'greater'.*2\*\*63"):
        ops.greater(x, 1)


def windows(array, kernel, stride, fill):
    """The windows of mode "same", in which an odd cell of padding goes last."""
    totals = [max((math.ceil(n / stride) - 1) * stride + kernel - n, 0) for n in array.shape[2:]]
    padded = np.pad(array, [(0, 0), (0, 0), *((t // 2, t - t // 2) for t in totals)], constant_values=fill)
    return np.lib.stride_tricks.sliding_window_view(padded, (kernel, kernel), (2, 3))[:, :, ::stride, ::stride]


@pytest.mark.parametrize("data_format", ["NCHW", "NHWC"])
def test_same_padding_for_any_size(data_format):
    rng = np.random.RandomState(0)
    there, back = ((0, 2, 3, 1), (0, 3, 1, 2)) if data_format == "NHWC" else ((0, 1, 2, 3),) * 2
    for height, width, kernel, stride in rng.randint(1, 7, (40, 4)).tolist():
        array, weight = rng.randn(1, 2, height, width).astype("f"), rng.randn(3, 2, kernel, kernel).astype("f")
        layers = {
            nn.Conv2d(2, 3, kernel, stride, weight_init=Tensor(weight.transpose(there)), data_format=data_format): (
                np.einsum("nchwij,ocij->nohw", windows(array, kernel, stride, 0), weight)
            ),
            nn.MaxPool2d(kernel, stride, "same", data_format=data_format): windows(array, kernel, stride, -np.inf).max(
                (4, 5)
            ),
            nn.AvgPool2d(kernel, stride, "same", data_format=data_format): np.nanmean(
                windows(array, kernel, stride, np.nan), (4, 5)
            ),
        }
        for layer, expected in layers.items():
            assert_allclose(layer(Tensor(array.transpose(there))).asnumpy().transpose(back), expected, atol=1e-5)


def test_batch_norm_with_channels_last():
    array = np.random.randn(4, 3, 3, 2).astype("f")
    y = nn.BatchNorm2d(2, data_format="NHWC").set_train()(Tensor(array))
    assert_allclose(y.asnumpy(), (array - array.mean((0, 1, 2))) / np.sqrt(array.var((0, 1, 2)) + 1e-5), atol=1e-5)


def test_one_value_per_channel_leaves_the_moving_variance_finite(release):
    layer = nn.BatchNorm1d(2).set_train()
    layer(Tensor([[1.0, 2.0]]))
    assert_allclose(layer.moving_variance.asnumpy(), [0.9, 0.9])


def test_repeat_tiles_in_the_newer_release():
    """MindSpore has no CPU kernel for this, so there is nothing to record."""
    assert_array_equal(Tensor([1, 2]).repeat(2, 2).asnumpy(), np.tile([1, 2], (2, 2)))
    with pytest.raises(ValueError, match=r"release 2\.0"):
        Tensor([[1, 2]]).repeat(2)


def test_variance_of_integers_uses_the_exact_mean(release):
    assert float(Tensor([3, 2]).var()) == np.var([3, 2])


def test_a_numpy_scalar_on_the_left_stays_on_the_tape():
    assert ms.grad(lambda x: np.sqrt(4.0) * x)(Tensor([1.0])).tolist() == [2]


def test_seeds_repeat_dropout_masks():
    def masks():
        ms.set_seed(5)
        x, seeded = ops.ones(64), ops.Dropout(0.5, 1, 2)
        draws = ops.dropout(x), ops.dropout(x, seed=3), ops.dropout(x, seed=3), seeded(x)[0], seeded(x)[0]
        return [tuple(y.tolist()) for y in draws]

    assert masks() == masks()
    assert len(set(masks())) == 5


@pytest.mark.parametrize(
    "change",
    [
        lambda row: row.zero_(),
        lambda row: row.fill_(3),
        lambda row: row.mul_(2),
        lambda row: row.copy_(row * row),
        lambda row: row.uniform_(5, 5),
        lambda row: row.scatter_(0, ms.Tensor([[1, 0]]), 7.0),
        lambda row: row.fill_diagonal_(4.0),
        lambda row: row.addmm_(row * 1, row * 1),
    ],
)
def test_an_in_place_method_on_a_slice_reaches_its_source_under_a_gradient_too(change):
    def changed(x):
        y = x * 1
        change(y[1])
        return y

    x = ops.arange(8.0).reshape(2, 2, 2)
    assert ms.value_and_grad(changed)(x)[0].tolist() == changed(x).tolist() != x.tolist()


@pytest.mark.parametrize("seed", range(12))
def test_large_max_pools_agree_with_the_plain_kernel(seed):
    """They take shortcuts on a CPU. Ties, NaN and infinities must come out as they do for small images."""
    random = np.random.RandomState(seed)
    shape = [(8, 6, 31, 28), (3, 17, 26, 29), (16, 1, 50, 47)][seed % 3]
    x = random.choice(np.float32([0, 0, 1, 2, -1, -np.inf, np.nan]), shape, p=[0.2, 0.2, 0.2, 0.1, 0.1, 0.19, 0.01])
    kernel, stride, dilation = (tuple(random.randint(low, 4, 2).tolist()) for low in (2, 1, 1))
    window = kernel, stride, int(random.randint(2)), dilation

    def pool(x):
        return ops.max_pool2d(x, *window, ceil_mode=seed % 4 == 3)

    t = torch.tensor(x, requires_grad=True)
    expected = torch.max_pool2d(t, *window, seed % 4 == 3)
    np.testing.assert_array_equal(pool(Tensor(x)).asnumpy(), expected.detach())
    value, gradient = ms.value_and_grad(pool)(Tensor(x))
    np.testing.assert_array_equal(value.asnumpy(), expected.detach())
    np.testing.assert_array_equal(gradient.asnumpy(), torch.autograd.grad(expected.sum(), t)[0])


@pytest.mark.parametrize("number", [0.1, 3, 2**24 + 1, -0.0, 0, 1e39, 1e-50, float("nan")])
def test_arithmetic_with_a_number_is_numpys(number):
    x = np.float32([1, -3.3, 0, 1e30])
    for operation in (operator.add, operator.sub, operator.mul, operator.truediv, lambda a, b: b - a):
        with np.errstate(all="ignore"):
            expected = operation(x, np.float32(number))
        for _ in range(2):
            np.testing.assert_array_equal(operation(Tensor(x), number).asnumpy(), expected)
