"""What ZeRO does to an optimizer: it swaps the weights, and each state, for one process's share."""

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import mint, nn


@pytest.mark.parametrize(
    "make", [lambda weights: nn.Adam(weights, 0.1), lambda weights: mint.optim.Adam(weights, 0.1)], ids=["nn", "mint"]
)
def test_an_optimizer_steps_the_share_that_it_is_given(make):
    optimizer = make([whole := ms.Parameter(ms.Tensor([1.0, 2, 3, 4]), "w")])
    optimizer._parameters = optimizer.parameters = optimizer.parameters.clone("share")
    for name, held in vars(optimizer).items():
        if isinstance(held, ms.ParameterTuple):
            getattr(optimizer, name)[0].assign_value(held[0][:2].copy())
    optimizer((ms.Tensor([5.0, -5]),))
    np.testing.assert_allclose(optimizer._parameters[0].asnumpy(), [0.9, 2.1], rtol=1e-4)  # Adam's first step
    assert whole.tolist() == [1, 2, 3, 4]
    assert any(t is ms.to_torch(optimizer.parameters[0]) for _, t in optimizer.named_parameters())
