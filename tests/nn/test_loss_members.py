"""The members of loss layers that scripts reach into."""

import numpy as np

from ms_compat import Tensor, nn


def test_the_cross_entropy_has_its_primitive():
    primitive = nn.SoftmaxCrossEntropyWithLogits().softmax_cross_entropy.shard(((1, 1), (1, 1)))
    losses, _ = primitive(Tensor([[0.0, 0.0]]), Tensor([[1.0, 0.0]]))
    np.testing.assert_allclose(losses.asnumpy(), [np.log(2)], rtol=1e-6)
