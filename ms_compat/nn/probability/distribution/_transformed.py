"""The families that MindSpore builds from a bijector. They expose it, but compute by their own formulas."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import torch

from ms_compat._core import declare
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat.nn.probability._transforms import TransformedDistribution
from ms_compat.nn.probability.bijector import Exp, GumbelCDF, Invert
from ms_compat.nn.probability.distribution import _symmetric
from ms_compat.nn.probability.distribution._bounded import Uniform
from ms_compat.nn.probability.distribution._family import Family, Shape, T, formula, plus_entropy, stored


@declare.departure("It honours `seed`, which MindSpore ignores")
class LogNormal(Family, TransformedDistribution):
    """The distribution of `exp(x)`, where `x` is normal with mean `loc` and standard deviation `scale`."""

    loc, scale = stored("loc"), stored("scale")

    @api
    def __init__(
        self, loc: Any = None, scale: Any = None, seed: int | None = 0, dtype: Type = float32, name: str = "LogNormal"
    ) -> None:
        super().__init__(Exp(), _symmetric.Normal(loc, scale, dtype=dtype), seed, name)
        self._store(loc=loc, scale=scale)

    @formula
    def _mean(self, loc: T, scale: T) -> T:
        return torch.exp(loc + scale**2 / 2)

    @formula
    def _mode(self, loc: T, scale: T) -> T:
        return torch.exp(loc - scale**2)

    @formula
    def _var(self, loc: T, scale: T) -> T:
        return torch.expm1(scale**2) * torch.exp(2 * loc + scale**2)

    @formula
    def _entropy(self, loc: T, scale: T) -> T:
        return loc + _symmetric.normal_entropy(scale)

    @formula
    def _log_prob(self, value: T, loc: T, scale: T) -> T:
        return _symmetric.normal_log_prob(value.log(), loc, scale) - value.log()

    @formula
    def _cdf(self, value: T, loc: T, scale: T) -> T:
        return torch.where(value > 0, _symmetric.normal_cdf(value.log(), loc, scale), 0)

    @formula
    def _kl_loss(self, dist: str, loc_b: T, scale_b: T, loc_a: T, scale_a: T) -> T:
        return _symmetric.normal_kl(loc_a, scale_a, loc_b, scale_b)

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, loc: T, scale: T) -> T:
        return torch.exp(loc + scale * self._normal(shape, loc))


@declare.departure("It honours `seed`, which MindSpore ignores")
class Gumbel(Family, TransformedDistribution):
    """The Gumbel distribution, of the largest of many values."""

    loc, scale = stored("loc"), stored("scale")

    @api
    def __init__(self, loc: Any, scale: Any, seed: int | None = 0, dtype: Type = float32, name: str = "Gumbel") -> None:
        super().__init__(Invert(GumbelCDF(loc, scale)), Uniform(0.0, 1.0, dtype=dtype), seed, name)
        self._store(loc=loc, scale=scale)

    @formula
    def _mean(self, loc: T, scale: T) -> T:
        return loc + np.euler_gamma * scale

    @formula
    def _mode(self, loc: T, scale: T) -> T:
        return loc.clone()

    @formula
    def _sd(self, loc: T, scale: T) -> T:
        return scale * (math.pi / math.sqrt(6))

    @formula
    def _entropy(self, loc: T, scale: T) -> T:
        return scale.log() + (np.euler_gamma + 1)

    @formula
    def _log_prob(self, value: T, loc: T, scale: T) -> T:
        below = (loc - value) / scale
        return below - below.exp() - scale.log()

    @formula
    def _cdf(self, value: T, loc: T, scale: T) -> T:
        return torch.exp(-torch.exp((loc - value) / scale))

    @formula
    def _kl_loss(self, dist: str, loc_b: T, scale_b: T, loc: T, scale: T) -> T:
        ratio, gap = scale / scale_b, (loc - loc_b) / scale_b
        return gap - ratio.log() + np.euler_gamma * (ratio - 1) + torch.expm1(torch.lgamma(ratio + 1) - gap)

    _cross_entropy = plus_entropy(_kl_loss)

    @formula
    def _sample(self, shape: Shape, loc: T, scale: T) -> T:
        return loc - scale * torch.log(-self._uniform(shape, loc).log())
