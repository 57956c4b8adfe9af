"""Invertible elementwise maps, with their slopes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.probability import _parameters
from ms_compat.nn.probability._transforms import Bijector

__all__ = ["Bijector", "Exp", "GumbelCDF", "Invert", "PowerTransform", "ScalarAffine", "Softplus"]

T = torch.Tensor


def _formula(body: Callable[..., T]) -> Callable[..., Tensor]:
    """`body` gets torch tensors: the value, and then each parameter in the value's type."""

    @functools.wraps(body)
    def method(self: _Map, value: Tensor) -> Tensor:
        t = unwrap(self._check_value_dtype(value))
        return wrap(body(self, t, *(unwrap(getattr(self, name)).to(t.dtype) for name in self.parameter_names)))

    return method


class _Map(Bijector):
    def __init__(self, name: str, linear: bool = False, **parameters: Any) -> None:
        super().__init__(linear, name=name, param={**parameters, "name": name, "param_dict": parameters})
        for key, value in parameters.items():
            setattr(self, f"_{key}", self._add_parameter(value, key))

    def extend_repr(self) -> str:
        if not self.is_scalar_batch:
            return f"batch_shape = {self.batch_shape}"
        return ", ".join(f"{name} = {getattr(self, name)}" for name in self.parameter_names)


def _log1p_over(x: T, power: T) -> T:
    """`log1p(power * x) / power`, which tends to `x` as `power` tends to 0."""
    return torch.where(power == 0, x, torch.log1p(power * x) / torch.where(power == 0, 1, power))


class PowerTransform(_Map):
    """`(1 + power * x) ** (1 / power)`, or `exp(x)` where `power` is 0."""

    power = property(attrgetter("_power"))

    @api
    def __init__(self, power: Any = 0.0, name: str = "PowerTransform") -> None:
        super().__init__(name, power=power)
        _parameters.require("power", self.power, "at least 0", lambda t: t >= 0)

    @_formula
    def _forward(self, x: T, power: T) -> T:
        return _log1p_over(x, power).exp()

    @_formula
    def _inverse(self, y: T, power: T) -> T:
        divisor = torch.where(power == 0, 1, power)
        return torch.where(power == 0, y.log(), torch.expm1(divisor * y.log()) / divisor)

    @_formula
    def _forward_log_jacobian(self, x: T, power: T) -> T:
        return (1 - power) * _log1p_over(x, power)

    @_formula
    def _inverse_log_jacobian(self, y: T, power: T) -> T:
        return (power - 1) * y.log()


class Exp(PowerTransform):
    """`exp(x)`."""

    def __init__(self, name: str = "Exp") -> None:
        super().__init__(name=name)

    def extend_repr(self) -> str:
        return "exp"


class ScalarAffine(_Map):
    """`scale * x + shift`. Its slope has the shape of `scale`, whatever that of the value."""

    scale, shift = property(attrgetter("_scale")), property(attrgetter("_shift"))

    @api
    def __init__(self, scale: Any = 1.0, shift: Any = 0.0, name: str = "ScalarAffine") -> None:
        super().__init__(name, linear=True, scale=scale, shift=shift)

    @_formula
    def _forward(self, x: T, scale: T, shift: T) -> T:
        return scale * x + shift

    @_formula
    def _inverse(self, y: T, scale: T, shift: T) -> T:
        return (y - shift) / scale

    @_formula
    def _forward_log_jacobian(self, x: T, scale: T, shift: T) -> T:
        return scale.abs().log()

    @_formula
    def _inverse_log_jacobian(self, y: T, scale: T, shift: T) -> T:
        return -scale.abs().log()


class Softplus(_Map):
    """`log(1 + exp(sharpness * x)) / sharpness`."""

    sharpness = property(attrgetter("_sharpness"))

    @api
    def __init__(self, sharpness: Any = 1.0, name: str = "Softplus") -> None:
        super().__init__(name, sharpness=sharpness)

    @_formula
    def _forward(self, x: T, sharpness: T) -> T:
        return F.softplus(sharpness * x) / sharpness

    @_formula
    def _inverse(self, y: T, sharpness: T) -> T:
        return y + torch.log(-torch.expm1(-sharpness * y)) / sharpness

    @_formula
    def _forward_log_jacobian(self, x: T, sharpness: T) -> T:
        return F.logsigmoid(sharpness * x)

    @_formula
    def _inverse_log_jacobian(self, y: T, sharpness: T) -> T:
        return -torch.log(-torch.expm1(-sharpness * y))


class GumbelCDF(_Map):
    """`exp(-exp(-(x - loc) / scale))`."""

    loc, scale = property(attrgetter("_loc")), property(attrgetter("_scale"))

    @api
    def __init__(self, loc: Any = 0.0, scale: Any = 1.0, name: str = "GumbelCDF") -> None:
        super().__init__(name, loc=loc, scale=scale)
        _parameters.require_positive(scale=self.scale)

    @_formula
    def _forward(self, x: T, loc: T, scale: T) -> T:
        return torch.exp(-torch.exp((loc - x) / scale))

    @_formula
    def _inverse(self, y: T, loc: T, scale: T) -> T:
        return loc - scale * torch.log(-y.log())

    @_formula
    def _forward_log_jacobian(self, x: T, loc: T, scale: T) -> T:
        below = (loc - x) / scale
        return below - below.exp() - scale.log()

    @_formula
    def _inverse_log_jacobian(self, y: T, loc: T, scale: T) -> T:
        return torch.log(-scale / (y * y.log()))


class Invert(Bijector):
    """`bijector`, the other way round."""

    bijector = property(attrgetter("_bijector"))

    @api
    def __init__(self, bijector: Bijector, name: str = "") -> None:
        checks.instance("bijector", bijector, Bijector)
        name = name or f"Invert{bijector.name}"
        arguments = {"bijector": bijector, "name": name}
        super().__init__(bijector.is_constant_jacobian, bijector.is_injective, name, bijector.dtype, arguments)
        self._bijector = bijector
        self._batch_shape, self._is_scalar_batch = bijector.batch_shape, bijector.is_scalar_batch

    def forward(self, x: Tensor) -> Tensor:
        return self.bijector.inverse(x)

    def inverse(self, y: Tensor) -> Tensor:
        return self.bijector.forward(y)

    def forward_log_jacobian(self, x: Tensor) -> Tensor:
        return self.bijector.inverse_log_jacobian(x)

    def inverse_log_jacobian(self, y: Tensor) -> Tensor:
        return self.bijector.forward_log_jacobian(y)
