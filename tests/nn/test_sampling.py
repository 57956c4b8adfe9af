"""Samples come from torch's generator, so they are checked against each distribution's recorded formulas."""

import numpy as np
import pytest

import ms_compat as ms
from ms_compat.nn.probability import bijector as msb
from ms_compat.nn.probability import distribution as msd

COUNT = 20_000
FAMILIES = {
    "Normal": ([1.0, -2.0], 3.0),
    "LogNormal": ([0.0, 1.0], 0.5),
    "Gumbel": ([0.0, 1.0], 2.0),
    "Logistic": ([0.0, 1.0], 2.0),
    "Cauchy": ([0.0, 1.0], 2.0),
    "Uniform": ([-1.0, 1.0], 3.0),
    "Exponential": ([0.5, 3.0],),
    "Gamma": ([0.5, 3.0], [2.0]),
    "Bernoulli": ([0.2, 0.7],),
    "Geometric": ([0.2, 0.7],),
    "Poisson": ([0.5, 7.0],),
    "Categorical": ([[0.2, 0.5, 0.3], [0.6, 0.3, 0.1]],),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_samples_follow_the_cdf(name):
    ms.set_seed(0)
    distribution = getattr(msd, name)(*FAMILIES[name])
    samples = distribution.sample((COUNT,)).asnumpy()
    for point in samples[:8]:
        expected = distribution.cdf(ms.Tensor(point)).asnumpy()
        np.testing.assert_allclose((samples <= point).mean(0), expected, atol=0.015)


def test_beta_samples_have_its_moments():
    ms.set_seed(0)
    a, b = np.array([0.01, 3.0]), np.array([0.02, 1.5])
    samples = msd.Beta(a, b).sample((COUNT,)).asnumpy()
    np.testing.assert_allclose(samples.mean(0), a / (a + b), atol=0.015)
    np.testing.assert_allclose(samples.var(0), a * b / (a + b) ** 2 / (a + b + 1), atol=0.01)


@pytest.mark.parametrize(
    "build",
    [
        lambda seed: msd.Normal(0.0, 1.0, seed),
        lambda seed: msd.Gamma([2.0], [1.0], seed),
        lambda seed: msd.Gumbel(0.0, 1.0, seed),
        lambda seed: msd.TransformedDistribution(msb.Exp(), msd.Normal(0.0, 1.0), seed),
    ],
)
def test_a_seed_gives_a_stream_of_its_own(build):
    def draws(seed, noise):
        ms.set_seed(1)
        msd.Normal(0.0, 1.0).sample((noise,))
        distribution = build(seed)
        return [distribution.sample((3,)).asnumpy().tolist() for _ in range(2)]

    first, second = draws(5, noise=1)
    assert first != second
    assert draws(5, noise=40) == [first, second] != draws(6, noise=1)


def test_gradients_flow_through_normal_samples():
    def draw(mean, sd):
        return msd.Normal().sample((5,), mean, sd)

    samples, (by_mean, by_sd) = ms.value_and_grad(draw, (0, 1))(ms.Tensor(1.0), ms.Tensor(2.0))
    np.testing.assert_allclose([float(by_mean), float(by_sd)], [5, ((samples.asnumpy() - 1) / 2).sum()], atol=1e-5)
