"""Continuous distributions on an interval or on the positive numbers."""

from __future__ import annotations

import math
from typing import Any

import torch

from ms_compat._core import declare
from ms_compat._core.base import unwrap, unwrap_exact, wrap
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._ops.elementwise import special
from ms_compat._ops.random import distributions
from ms_compat.common.parameter import Parameter
from ms_compat.nn.probability import _parameters
from ms_compat.nn.probability.distribution._family import (
    Family,
    Shape,
    T,
    formula,
    plus_entropy,
    refuse_numbers,
    stored,
)


class Uniform(Family):
    """The uniform distribution from `low` to `high`."""

    low, high = stored("low"), stored("high")

    @api
    def __init__(
        self, low: Any = None, high: Any = None, seed: int | None = None, dtype: Type = float32, name: str = "Uniform"
    ) -> None:
        self._begin(seed, dtype, name, low=low, high=high)
        if not any(end is None or isinstance(end, Parameter) for end in (low, high)):
            _parameters.require("low", self.low, "below 'high'", lambda t: t < unwrap_exact(self.high))

    @formula
    def _mean(self, low: T, high: T) -> T:
        return (low + high) / 2

    @formula
    def _var(self, low: T, high: T) -> T:
        return (high - low) ** 2 / 12

    @formula
    def _entropy(self, low: T, high: T) -> T:
        return torch.log(high - low)

    @formula
    def _prob(self, value: T, low: T, high: T) -> T:
        return torch.where((low <= value) & (value <= high), 1 / (high - low), 0)

    @formula
    def _cdf(self, value: T, low: T, high: T) -> T:
        return torch.where(value < high, ((value - low) / (high - low)).clamp(min=0), 1)

    @formula
    def _kl_loss(self, dist: str, low_b: T, high_b: T, low: T, high: T) -> T:
        return torch.where((low_b <= low) & (high <= high_b), torch.log((high_b - low_b) / (high - low)), math.inf)

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, low: T, high: T) -> T:
        return low + (high - low) * self._uniform(shape, low)


class Exponential(Family):
    """The exponential distribution."""

    rate = stored("rate")

    @api
    def __init__(
        self, rate: Any = None, seed: int | None = None, dtype: Type = float32, name: str = "Exponential"
    ) -> None:
        self._begin(seed, dtype, name, positive="rate", rate=rate)

    @formula
    def _mean(self, rate: T) -> T:
        return 1 / rate

    _sd = _mean

    @formula
    def _mode(self, rate: T) -> T:
        return torch.zeros_like(rate, dtype=self._sample_type)

    @formula
    def _entropy(self, rate: T) -> T:
        return 1 - rate.log()

    @formula
    def _log_prob(self, value: T, rate: T) -> T:
        return torch.where(value < 0, -math.inf, rate.log() - rate * value)

    @formula
    def _cdf(self, value: T, rate: T) -> T:
        return -torch.expm1(-rate * value.clamp(min=0))

    @formula
    def _log_survival(self, value: T, rate: T) -> T:
        return -rate * value.clamp(min=0)

    @formula
    def _kl_loss(self, dist: str, rate_b: T, rate: T) -> T:
        ratio = rate_b / rate
        return ratio - 1 - ratio.log()

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, rate: T) -> T:
        return -self._uniform(shape, rate).log() / rate


def _standard_gamma(family: Family, shape: Shape, concentration: T) -> T:
    """In float64, where a draw for a small concentration is not yet 0."""
    return unwrap(distributions.random_gamma(shape, wrap(concentration.double()), family.seed or None))


@declare.departure(
    "`Gamma.sample` has mean `concentration / rate`, like the class's other methods. MindSpore passes `rate` as the"
    " scale (read from its source; no CPU kernel)"
)
class Gamma(Family):
    """The gamma distribution, whose mean is `concentration / rate`."""

    concentration, rate = stored("concentration"), stored("rate")

    @api
    def __init__(
        self,
        concentration: Any = None,
        rate: Any = None,
        seed: int | None = None,
        dtype: Type = float32,
        name: str = "Gamma",
    ) -> None:
        refuse_numbers(int | float, concentration=concentration, rate=rate)
        self._begin(seed, dtype, name, positive="concentration rate", concentration=concentration, rate=rate)

    @formula
    def _mean(self, concentration: T, rate: T) -> T:
        return concentration / rate

    @formula
    def _var(self, concentration: T, rate: T) -> T:
        return concentration / rate**2

    @formula
    def _mode(self, concentration: T, rate: T) -> T:
        return torch.where(concentration > 1, (concentration - 1) / rate, math.nan)

    @formula
    def _entropy(self, concentration: T, rate: T) -> T:
        return concentration + concentration.lgamma() - (concentration - 1) * concentration.digamma() - rate.log()

    @formula
    def _log_prob(self, value: T, concentration: T, rate: T) -> T:
        scaled = rate * value
        return (concentration - 1) * scaled.log() - scaled + rate.log() - concentration.lgamma()

    @formula
    def _cdf(self, value: T, concentration: T, rate: T) -> T:
        return unwrap(special.igamma(wrap(concentration.to(value.dtype)), wrap(rate * value)))

    @formula
    def _kl_loss(self, dist: str, concentration_b: T, rate_b: T, concentration_a: T, rate_a: T) -> T:
        a, b, ratio = concentration_a, concentration_b, rate_b / rate_a
        return (a - b) * a.digamma() - a.lgamma() + b.lgamma() - b * ratio.log() + a * (ratio - 1)

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, concentration: T, rate: T) -> T:
        return _standard_gamma(self, shape, concentration) / rate


def _log_beta(a: T, b: T) -> T:
    return a.lgamma() + b.lgamma() - (a + b).lgamma()


def _beta_cross_entropy(a: T, b: T, other_a: T, other_b: T) -> T:
    mean_log, mean_log_rest = a.digamma() - (a + b).digamma(), b.digamma() - (a + b).digamma()
    return _log_beta(other_a, other_b) - (other_a - 1) * mean_log - (other_b - 1) * mean_log_rest


class Beta(Family):
    """The beta distribution. `concentration1` draws it towards 1, and `concentration0` towards 0."""

    concentration1, concentration0 = stored("concentration1"), stored("concentration0")

    @api
    def __init__(
        self,
        concentration1: Any = None,
        concentration0: Any = None,
        seed: int | None = None,
        dtype: Type = float32,
        name: str = "Beta",
    ) -> None:
        both = {"concentration1": concentration1, "concentration0": concentration0}
        refuse_numbers(float, **both)
        self._begin(seed, dtype, name, " ".join(both), **both)

    @formula
    def _mean(self, concentration1: T, concentration0: T) -> T:
        return concentration1 / (concentration1 + concentration0)

    @formula
    def _var(self, concentration1: T, concentration0: T) -> T:
        a, b = concentration1, concentration0
        return a * b / ((a + b) ** 2 * (a + b + 1))

    @formula
    def _mode(self, concentration1: T, concentration0: T) -> T:
        a, b = concentration1 - 1, concentration0 - 1
        return torch.where((a > 0) & (b > 0), a / (a + b), math.nan)

    @formula
    def _entropy(self, concentration1: T, concentration0: T) -> T:
        return _beta_cross_entropy(concentration1, concentration0, concentration1, concentration0)

    @formula
    def _log_prob(self, value: T, concentration1: T, concentration0: T) -> T:
        a, b = concentration1, concentration0
        return (a - 1) * value.log() + (b - 1) * torch.log1p(-value) - _log_beta(a, b)

    @formula
    def _kl_loss(
        self, dist: str, concentration1_b: T, concentration0_b: T, concentration1_a: T, concentration0_a: T
    ) -> T:
        own = concentration1_a, concentration0_a
        return _beta_cross_entropy(*own, concentration1_b, concentration0_b) - _beta_cross_entropy(*own, *own)

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, concentration1: T, concentration0: T) -> T:
        a, b = _standard_gamma(self, shape, concentration1), _standard_gamma(self, shape, concentration0)
        return a / (a + b)
