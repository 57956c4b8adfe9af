"""Minima that the maths gives."""

import numpy as np
import pytest
from mindspore import Tensor
from mindspore.scipy import optimize

from tests.scipy.cases_optimize import bowl, rosenbrock


@pytest.mark.parametrize("method", ["BFGS", "LBFGS"])
def test_the_bottom_of_rosenbrocks_valley(method):
    found = optimize.minimize(rosenbrock, Tensor(np.array([-1.2, 1.0, 0.5])), method=method)
    assert found.success
    np.testing.assert_allclose(found.x.asnumpy(), 1, atol=1e-4)
    assert optimize.minimize(rosenbrock, found.x, method=method).nfev == 1


def test_a_constraint_holds_the_minimum_back():
    options = {"rounds": 8, "steps": 80, "learning_rate": 0.03, "coincide_fun": lambda x: x[0]}
    constraints = [lambda x, first: first - 0.5]
    found = optimize.minimize(
        lambda x, _: bowl(x),
        Tensor([0.0, 0.5, 0.5]),
        (),
        "Lagrange",
        constraints=constraints,
        tol=[0.01],
        options=options,
    )
    assert found.succeeded
    np.testing.assert_allclose(found.best_value, [0.5, 1, 1], atol=0.02)


@pytest.mark.parametrize("name", ["bounds", "constraints"])
def test_limits_that_a_method_cannot_keep_are_refused(name):
    with pytest.raises(NotImplementedError, match=name):
        optimize.minimize(bowl, Tensor([0.0, 0, 0]), method="BFGS", **{name: [(0, 1)]})
