"""What MindSpore's CPU back end cannot show, against the maths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import ms_compat as ms
from ms_compat import Parameter, Tensor, nn

OPTIMIZERS = [
    lambda params: nn.SGD(params, 0.1, 0.9, 0.1, weight_decay=0.1),
    lambda params: nn.Momentum(params, 0.1, 0.9, 0.1, use_nesterov=True),
    lambda params: nn.Adam(params, 0.1, weight_decay=0.1, use_nesterov=True),
    lambda params: nn.AdamWeightDecay(params, 0.1, weight_decay=0.1),
]


def test_nesterov_momentum():
    p = Parameter([1.0], "p")
    optimizer = nn.Momentum([p], 0.1, 0.9, use_nesterov=True)
    for _ in range(2):
        optimizer([Tensor([1.0])])
    assert_allclose(p.asnumpy(), 1 - 0.1 * (1 + 0.9 * 1) - 0.1 * (1 + 0.9 * 1.9), rtol=1e-6)


@pytest.mark.parametrize(("channels", "centralized"), [(16, True), (15, False)])
def test_gradient_centralization(channels, centralized):
    gradient = np.random.randn(2, channels, 3).astype("f")
    p = Parameter(np.zeros_like(gradient), "p")
    nn.SGD([{"params": [p], "grad_centralization": True}], 1.0)([Tensor(gradient)])
    assert_allclose(-p.asnumpy(), gradient - centralized * gradient.mean((1, 2), keepdims=True), atol=1e-6)


def test_loss_scale_does_not_change_a_groups_decay(release):
    p = Parameter([1.0], "p")
    nn.SGD([{"params": [p], "weight_decay": 0.5}], 0.1, loss_scale=8.0)([Tensor([8.0])])
    assert_allclose(p.asnumpy(), 1 - 0.1 * (1 + 0.5), rtol=1e-6)


@pytest.mark.parametrize("make", OPTIMIZERS)
def test_the_callers_gradients_are_left_alone(make):
    gradient = Tensor([1.0, 2.0])
    make([Parameter([3.0, 4.0], "p")])([gradient])
    assert gradient.tolist() == [1, 2]


def test_half_precision_weights_survive_a_zero_gradient():
    p = Parameter(Tensor([1, 1], ms.float16), "p")
    nn.Adam([p], 0.25)([Tensor([0, 1], ms.float16)])
    assert (p.dtype, p.tolist()) == (ms.float16, [1, 0.75])


def test_a_weight_may_share_its_name_with_a_setting():
    p = Parameter([5.0], "beta1")
    nn.Adam([p], 0.5)([Tensor([1.0])])
    assert_allclose(p.asnumpy(), 4.5, rtol=1e-5)


@pytest.mark.parametrize(
    ("gradients", "message"), [([], "1 tensors, but got 0"), ([[1.0]], r"gradient of p.*\(2,\).*\(1,\)")]
)
def test_gradients_must_fit(gradients, message):
    p = Parameter([1.0, 1.0], "p")
    with pytest.raises(ValueError, match=message):
        nn.SGD([p])([Tensor(gradient) for gradient in gradients])
    assert p.tolist() == [1, 1]
