"""Distributions with a centre and a width."""

from __future__ import annotations

import math
from typing import Any, ClassVar, NoReturn

import torch
import torch.nn.functional as F

from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat.nn.probability.distribution._family import Family, Shape, T, formula, plus_entropy, stored

_LOG_ROOT_TAU = math.log(math.tau) / 2


def normal_log_prob(value: T, mean: T, sd: T) -> T:
    return -0.5 * ((value - mean) / sd) ** 2 - sd.log() - _LOG_ROOT_TAU


def normal_cdf(value: T, mean: T, sd: T) -> T:
    return torch.erfc((mean - value) / (sd * math.sqrt(2))) / 2


def normal_entropy(sd: T) -> T:
    return sd.log() + (_LOG_ROOT_TAU + 0.5)


def normal_kl(mean: T, sd: T, other_mean: T, other_sd: T) -> T:
    log_ratio = sd.log() - other_sd.log()
    return (((mean - other_mean) / other_sd) ** 2 + torch.expm1(2 * log_ratio)) / 2 - log_ratio


class Normal(Family):
    """The normal distribution. Gradients flow through its samples."""

    _labels: ClassVar = {"sd": "standard deviation"}

    @api
    def __init__(
        self, mean: Any = None, sd: Any = None, seed: int | None = None, dtype: Type = float32, name: str = "Normal"
    ) -> None:
        self._begin(seed, dtype, name, positive="sd", mean=mean, sd=sd)

    @formula
    def _mean(self, mean: T, sd: T) -> T:
        return mean.clone()

    _mode = _mean

    @formula
    def _sd(self, mean: T, sd: T) -> T:
        return sd.clone()

    @formula
    def _entropy(self, mean: T, sd: T) -> T:
        return normal_entropy(sd)

    @formula
    def _log_prob(self, value: T, mean: T, sd: T) -> T:
        return normal_log_prob(value, mean, sd)

    @formula
    def _cdf(self, value: T, mean: T, sd: T) -> T:
        return normal_cdf(value, mean, sd)

    @formula
    def _kl_loss(self, dist: str, mean_b: T, sd_b: T, mean: T, sd: T) -> T:
        return normal_kl(mean, sd, mean_b, sd_b)

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, mean: T, sd: T) -> T:
        return mean + sd * self._normal(shape, mean)


class HalfNormal(Family):
    """Twice the normal density, cut off below 0 whatever the mean. It has only `prob` and `log_prob`."""

    @api
    def __init__(
        self, mean: Any = None, sd: Any = None, seed: int | None = None, dtype: Type = float32, name: str = "HalfNormal"
    ) -> None:
        self._begin(seed, dtype, name, positive="sd", mean=mean, sd=sd)

    @formula
    def _log_prob(self, value: T, mean: T, sd: T) -> T:
        return torch.where(value < 0, -math.inf, normal_log_prob(value, mean, sd) + math.log(2))


class Laplace(Family):
    """The Laplace distribution, where `sd` is the scale. It has only `prob` and `log_prob`."""

    @api
    def __init__(
        self, mean: Any = None, sd: Any = None, seed: int | None = None, dtype: Type = float32, name: str = "Laplace"
    ) -> None:
        self._begin(seed, dtype, name, positive="sd", mean=mean, sd=sd)

    @formula
    def _log_prob(self, value: T, mean: T, sd: T) -> T:
        return -((value - mean) / sd).abs() - torch.log(2 * sd)


class StudentT(Family):
    """Student's distribution, where `sd` is the scale. It has only `prob` and `log_prob`."""

    @api
    def __init__(
        self,
        df: Any = None,
        mean: Any = None,
        sd: Any = None,
        seed: int | None = None,
        dtype: Type = float32,
        name: str = "StudentT",
    ) -> None:
        self._begin(seed, dtype, name, positive="df sd", df=df, mean=mean, sd=sd)

    @formula
    def _log_prob(self, value: T, df: T, mean: T, sd: T) -> T:
        power = (df + 1) / 2
        peak = power.lgamma() - (df / 2).lgamma() - torch.log(sd.abs() * (math.pi * df).sqrt())
        return peak - power * torch.log1p(((value - mean) / sd) ** 2 / df)


class Logistic(Family):
    """The distribution whose `cdf` is the sigmoid."""

    loc, scale = stored("loc"), stored("scale")
    _labels: ClassVar = {"loc": "location"}

    @api
    def __init__(
        self, loc: Any = None, scale: Any = None, seed: int | None = None, dtype: Type = float32, name: str = "Logistic"
    ) -> None:
        self._begin(seed, dtype, name, positive="scale", loc=loc, scale=scale)

    @formula
    def _mean(self, loc: T, scale: T) -> T:
        return loc.clone()

    _mode = _mean

    @formula
    def _sd(self, loc: T, scale: T) -> T:
        return scale * (math.pi / math.sqrt(3))

    @formula
    def _entropy(self, loc: T, scale: T) -> T:
        return scale.log() + 2

    @formula
    def _log_prob(self, value: T, loc: T, scale: T) -> T:
        z = (value - loc) / scale
        return F.logsigmoid(z) + F.logsigmoid(-z) - scale.log()

    @formula
    def _cdf(self, value: T, loc: T, scale: T) -> T:
        return torch.sigmoid((value - loc) / scale)

    @formula
    def _log_cdf(self, value: T, loc: T, scale: T) -> T:
        return F.logsigmoid((value - loc) / scale)

    @formula
    def _survival_function(self, value: T, loc: T, scale: T) -> T:
        return torch.sigmoid((loc - value) / scale)

    @formula
    def _log_survival(self, value: T, loc: T, scale: T) -> T:
        return F.logsigmoid((loc - value) / scale)

    @formula
    def _sample(self, shape: Shape, loc: T, scale: T) -> T:
        return loc + scale * self._uniform(shape, loc).logit()


class Cauchy(Family):
    """The Cauchy distribution."""

    loc, scale = stored("loc"), stored("scale")
    _labels: ClassVar = {"loc": "location"}

    @api
    def __init__(
        self, loc: Any = None, scale: Any = None, seed: int | None = None, dtype: Type = float32, name: str = "Cauchy"
    ) -> None:
        self._begin(seed, dtype, name, positive="scale", loc=loc, scale=scale)

    def _mean(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ValueError(f"For {self.name!r}, the mean, the variance and the standard deviation are not defined.")

    _sd = _var = _mean

    @formula
    def _mode(self, loc: T, scale: T) -> T:
        return loc.clone()

    @formula
    def _entropy(self, loc: T, scale: T) -> T:
        return torch.log(4 * math.pi * scale)

    @formula
    def _log_prob(self, value: T, loc: T, scale: T) -> T:
        return -torch.log1p(((value - loc) / scale) ** 2) - torch.log(math.pi * scale)

    @formula
    def _cdf(self, value: T, loc: T, scale: T) -> T:
        return torch.atan((value - loc) / scale) / math.pi + 0.5

    @formula
    def _kl_loss(self, dist: str, loc_b: T, scale_b: T, loc_a: T, scale_a: T) -> T:
        return torch.log(((scale_a + scale_b) ** 2 + (loc_a - loc_b) ** 2) / (4 * scale_a * scale_b))

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, loc: T, scale: T) -> T:
        return loc + scale * torch.tan(math.pi * (self._uniform(shape, loc) - 0.5))
