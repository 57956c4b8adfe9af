"""No release runs these on a CPU. Each must be the plain layer on values that NumPy has rounded."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import QuantDtype, Tensor, nn
from mindspore.compression.quant import create_quant_config

DRAWS = np.random.RandomState(0)
X, WEIGHT = (DRAWS.standard_normal(shape).astype(np.float32) for shape in ((4, 2, 5, 5), (3, 2, 3, 3)))
COARSE = create_quant_config(quant_dtype=[QuantDtype.INT4], per_channel=[True, False])
NORMALIZED = {"gamma_init": Tensor([1.0, 2, -1]), "beta_init": Tensor([0.0, 1, 2])}


def rounded(values, gaps=15, axes=None):
    low, high = values.min(axes, keepdims=True).clip(max=0), values.max(axes, keepdims=True).clip(min=0)
    scale = (high - low) / gaps
    zero = np.round(-low / scale)
    return Tensor(np.round((values / scale).clip(-zero, gaps - zero)) * scale)


def assert_same(found, expected):
    np.testing.assert_allclose(found.asnumpy(), expected.asnumpy(), atol=1e-4)


def convolved(weight):
    return nn.Conv2d(2, 3, 3, weight_init=weight)(Tensor(X))


def test_weights_are_rounded_for_each_channel():
    plain = convolved(rounded(WEIGHT, axes=(1, 2, 3)))
    layer = nn.Conv2dQuant.from_float(nn.Conv2d(2, 3, 3, weight_init=Tensor(WEIGHT)), COARSE)
    assert_same(layer.set_train()(Tensor(X)), plain)
    layer = nn.Conv2dBnWithoutFoldQuant(2, 3, 3, weight_init=Tensor(WEIGHT), quant_config=COARSE)
    assert_same(layer.set_train()(Tensor(X)), nn.BatchNorm2d(3).set_train()(plain))
    matrix, rows = WEIGHT[:, 0, 0], Tensor(X[0, 0, :, :3])
    layer = nn.DenseQuant.from_float(nn.Dense(3, 3, Tensor(matrix), "ones", activation="relu"), COARSE)
    assert_same(layer.set_train()(rows), (rows @ rounded(matrix, axes=1).T + 1).clamp(0))


@pytest.mark.parametrize("kind", [nn.Conv2dBnFoldQuant, nn.Conv2dBnFoldQuantOneConv])
def test_folding_changes_nothing_until_it_rounds(kind):
    layer = kind(2, 3, 3, momentum=0.5, weight_init=Tensor(WEIGHT), fake=False, **NORMALIZED)
    norm = nn.BatchNorm2d(3, momentum=0.5, **NORMALIZED)
    for training in (True, True, False):
        assert_same(layer.set_train(training)(Tensor(X)), norm.set_train(training)(convolved(Tensor(WEIGHT))))
    layer = kind.from_float(
        nn.Conv2dBnAct(2, 3, 3, weight_init=Tensor(WEIGHT), has_bn=True), COARSE, *[{}] * (kind is nn.Conv2dBnFoldQuant)
    )
    layer.fake_quant_weight.set_train()
    assert_same(layer(Tensor(X)), convolved(rounded(WEIGHT, axes=(1, 2, 3))))


def test_results_are_rounded_in_the_range_that_training_saw():
    layer = nn.ActQuant(nn.ReLU(), quant_dtype=QuantDtype.INT4)
    assert_same(layer.set_train()(Tensor(X)), rounded(X.clip(0)))
    assert layer.set_train(False)(Tensor([99.0])).item() == pytest.approx(X.max())
    assert_same(nn.TensorAddQuant(1.0).set_train()(Tensor(X), Tensor(X[0])), rounded(X + X[0], 255))
    assert_same(nn.MulQuant(1.0).set_train()(Tensor(X), Tensor(X[0])), rounded(X * X[0], 255))


def test_a_learned_scale_gets_the_gradient_of_what_it_clips():
    observer = nn.FakeQuantWithMinMaxObserver(symmetric=True, narrow_range=True, mode="LEARNED_SCALE").set_train()
    observer.reset(QuantDtype.INT2, -1, 2)
    result, gradient = ms.value_and_grad(observer, None, observer.maxq)(Tensor([5.0, 3, 0.5]))
    assert (result.tolist(), gradient.tolist(), observer.minq.tolist()) == ([2, 2, 0], [1.75], [-2])


@pytest.mark.parametrize("options", [{"min_init": 7}, {"min_init": [0, 1]}, {"mode": "LEARNED_SCALE"}, {"mode": "x"}])
def test_bad_settings_are_refused(options):
    with pytest.raises(ValueError, match="For 'FakeQuantWithMinMaxObserver'"):
        nn.FakeQuantWithMinMaxObserver(**options)
