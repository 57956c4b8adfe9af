"""No release runs these on a CPU. torch's own fake quantization and batch normalization give what is expected."""

import mindspore as ms
import numpy as np
import pytest
import torch
import torch.nn.functional as F
from mindspore import Parameter, Tensor, ops
from mindspore.ops.operations import _quant_ops as Q

X = np.random.RandomState(0).standard_normal((4, 3, 5)).astype(np.float32)
WEIGHTS = np.cos(np.arange(X.size, dtype=np.float32)).reshape(X.shape)


def ours(function, *arrays):
    """The result, and the gradients of its weighted sum."""
    inputs = [Tensor(np.float32(array)) for array in arrays]
    gradients = ms.grad(lambda *xs: (function(*xs) * Tensor(WEIGHTS)).sum(), tuple(range(len(inputs))))(*inputs)
    return [x.asnumpy() for x in (function(*inputs), *(gradients if len(inputs) > 1 else [gradients]))]


def torchs(function, *arrays):
    inputs = [torch.tensor(np.float32(array), requires_grad=True) for array in arrays]
    result = function(*inputs)
    return [x.detach().numpy() for x in (result, *torch.autograd.grad(result, inputs, torch.tensor(WEIGHTS)))]


def assert_same(found, expected):
    for a, b in zip(found, expected, strict=True):
        np.testing.assert_allclose(a, b, atol=2e-5)


@pytest.mark.parametrize(
    ("options", "scale", "zero", "levels"),
    [
        ({}, 2 / 255, 89, (0, 255)),
        ({"num_bits": 4}, 2 / 15, 5, (0, 15)),
        ({"num_bits": 4, "narrow_range": True}, 2 / 14, 6, (1, 15)),
        ({"num_bits": 4, "narrow_range": True, "symmetric": True}, 2.6 / 14, 8, (1, 15)),
    ],
)
def test_levels_hold_zero_and_gradients_pass_inside_them(options, scale, zero, levels):
    result, gradient, *of_range = ours(Q.FakeQuantPerLayer(**options), X, [-0.7], [1.3])
    assert_same([result], torchs(lambda x: torch.fake_quantize_per_tensor_affine(x, scale, zero, *levels), X)[:1])
    low, high = (np.array(levels) - zero) * scale
    assert_same([gradient, *of_range], [WEIGHTS * ((low <= X) & (high >= X)), [0], [0]])


def test_each_channel_has_its_own_levels():
    low, high = Tensor([-1.0, 0, -0.3]), Tensor([2.0, 0, 0.9])
    found = Q.FakeQuantPerChannel(4, channel_axis=1)(Tensor(X), low, high)
    for c in range(3):
        assert_same(
            [found[:, c].asnumpy()], [Q.FakeQuantPerLayer(4)(Tensor(X[:, c]), low[c, None], high[c, None]).asnumpy()]
        )
    assert not found[:, 1].any()
    with pytest.raises(ValueError, match=r"'FakeQuantPerChannel', 'min' must have shape \(4,\)"):
        Q.FakeQuantPerChannel(channel_axis=0)(Tensor(X), low, high)


def test_training_waits_for_quant_delay():
    inputs = Tensor([0.3]), Tensor([0.0]), Tensor([15.0])
    training, testing = (Q.FakeQuantPerLayer(4, quant_delay=2, training=flag) for flag in (True, False))
    assert [call(*inputs).item() for call in (testing, *[training] * 3)] == pytest.approx([0, 0.3, 0.3, 0])


@pytest.mark.parametrize("kind", [Q.FakeQuantWithMinMaxVars, Q.FakeQuantWithMinMaxVarsPerChannel])
def test_the_ends_learn_from_what_they_clip(kind):
    count = 1 if kind is Q.FakeQuantWithMinMaxVars else 5
    result, *gradients = ours(kind(2), X, [-1] * count, [0.5] * count)
    shares = [(WEIGHTS * mask).reshape(-1, count).sum(0) for mask in (X < -1, X > 0.5)]
    assert_same([result, *gradients], [(X.clip(-1, 0.5) * 2).round() / 2, WEIGHTS * (X.clip(-1, 0.5) == X), *shares])


@pytest.mark.parametrize("neg_trunc", [False, True])
def test_a_learned_scale_has_the_gradient_of_the_paper(neg_trunc):
    alpha = np.array([0.8, 1.1, 2], np.float32)
    share = (X / alpha[:, None]).clip(0 if neg_trunc else -1, 1)
    rounded, inside = (share * 7).round() / 7, share == X / alpha[:, None]
    of_alpha = (WEIGHTS * np.where(inside, rounded - share, share)).sum((0, 2))
    found = ours(Q.FakeLearnedScaleQuantPerChannel(neg_trunc=neg_trunc), X, alpha, [7])
    assert_same(found, [rounded * alpha[:, None], WEIGHTS * inside, of_alpha, [0]])
    assert_same(ours(Q.FakeLearnedScaleQuantPerLayer(neg_trunc=neg_trunc), X, alpha[:1], [7])[0][:, 0], found[0][:, 0])


def test_ranges_move_to_the_values_and_hold_zero():
    x, low, high = Tensor([[1.0, -4], [3, -2]]), Tensor([-1.0, -1]), Tensor([1.0, 1])
    assert [end.tolist() for end in Q.MinMaxUpdatePerLayer()(x, low[:1], high[:1])] == [[-4], [3]]
    assert [end.tolist() for end in Q.MinMaxUpdatePerChannel()(x, low, high)] == [[0, -4], [3, 0]]
    moved = Q.MinMaxUpdatePerChannel(True, 0.25, channel_axis=0)(x, low, high)
    assert [end.tolist() for end in moved] == [[-1.75, -1.25], [1, 1.5]]


@pytest.mark.parametrize("form", ["live", "frozen", "Ascend"])
def test_the_folded_steps_are_a_batch_normalization(form):
    start = [0.1, -0.2, 0.3], [0.5, 1.0, 2.0]
    step, running = Tensor([5 * (form == "frozen")], ms.int32), [torch.tensor(values) for values in start]
    updated = []

    def folded(x, gamma, beta):
        updated[:] = mean, variance = [Parameter(Tensor(values)) for values in start]
        if form == "Ascend":
            axes = (0, *range(2, x.ndim))
            sums = x.sum(axes), x.square().sum(axes)
            _, centre, std, _, old_std, *updated[:] = Q.BatchNormFoldD()(x, *sums, mean, variance)
            return Q.BatchNormFold2D()(Q.CorrectionMul(1)(x, gamma, old_std), beta, gamma, std, centre, old_std)
        centre, std, old_mean, old_std = Q.BatchNormFold(freeze_bn=5)(x, mean, variance, step)
        return Q.BatchNormFold2(5)(
            Q.CorrectionMul(1)(x, gamma, old_std), beta, gamma, std, centre, old_std, old_mean, step
        )

    inputs = X, [1, 2, -1], [0, 1, 3]
    expected = torchs(lambda x, *affine: F.batch_norm(x, *running, *affine, training=form != "frozen"), *inputs)
    assert_same(ours(folded, *inputs), expected)
    assert_same([x.asnumpy() for x in updated], running)


def test_a_marker_carries_its_settings():
    marker = Q.FakeQuantParam.linear_quant_param(ms.QuantDtype.INT8, 0.5, 3)
    assert (marker.attrs["linear_quant_scale"], marker.attrs["linear_quant_zero_point"], marker.quant_dtype) == (
        [0.5],
        [3],
        7,
    )
    assert ops.equal(marker(Tensor(X)), Tensor(X)).all()


def test_ascends_fold_takes_its_statistics_from_the_sums():
    x, one = Tensor([[0.0], [0.0]]), Tensor([1.0])
    _, centre, deviation, *_ = Q.BatchNormFoldD(epsilon=1e-9)(x, Tensor([6.0]), Tensor([26.0]), one, one)
    assert (centre.item(), deviation.item()) == pytest.approx((3, 2))
