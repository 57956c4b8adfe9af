"""Probability distributions."""

from ms_compat.nn.probability._distribution import Distribution
from ms_compat.nn.probability._transforms import TransformedDistribution
from ms_compat.nn.probability.distribution._bounded import Beta, Exponential, Gamma, Uniform
from ms_compat.nn.probability.distribution._discrete import Bernoulli, Categorical, Geometric, Poisson
from ms_compat.nn.probability.distribution._symmetric import Cauchy, HalfNormal, Laplace, Logistic, Normal, StudentT
from ms_compat.nn.probability.distribution._transformed import Gumbel, LogNormal

__all__ = [
    "Bernoulli",
    "Beta",
    "Categorical",
    "Cauchy",
    "Distribution",
    "Exponential",
    "Gamma",
    "Geometric",
    "Gumbel",
    "HalfNormal",
    "Laplace",
    "LogNormal",
    "Logistic",
    "Normal",
    "Poisson",
    "StudentT",
    "TransformedDistribution",
    "Uniform",
]
