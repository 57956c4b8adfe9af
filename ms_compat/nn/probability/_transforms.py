"""The base of all bijectors, and the distribution that one of them makes of another."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.probability import _parameters
from ms_compat.nn.probability._distribution import Distribution

_DIRECTIONS = ("forward", "inverse", "forward_log_jacobian", "inverse_log_jacobian")


class Bijector(Cell):
    """An invertible elementwise map. A subclass gives a method such as `inverse` by defining `_inverse`.

    `param` is as for `Distribution`. Called with a distribution, a bijector gives the transformed one.
    """

    @api
    def __init__(
        self,
        is_constant_jacobian: bool = False,
        is_injective: bool = True,
        name: str | None = None,
        dtype: Type | None = None,
        param: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self._name = str(checks.instance("name", name, str))
        self._is_constant_jacobian = checks.flag("is_constant_jacobian", is_constant_jacobian)
        self._is_injective = checks.flag("is_injective", is_injective)
        self._dtype = dtype and _parameters.check_dtype("dtype", dtype)
        self._arguments = _parameters.public(param or {})
        given = self._arguments.get("param_dict")
        self._batch_shape = None if given is None else _parameters.batch_shape(given)
        self._is_scalar_batch = given is not None and _parameters.all_numbers(given)
        self.default_parameters: list[Any] = []
        self.parameter_names: list[str] = []
        self.common_dtype = dtype

    @property
    def name(self) -> str:
        return self._name

    @property
    def dtype(self) -> Type | None:
        """The type that values and parameters must have. None allows any floating type."""
        return self._dtype

    @property
    def parameters(self) -> dict[str, Any]:  # type: ignore[override]
        """The constructor's arguments."""
        return self._arguments

    @property
    def is_constant_jacobian(self) -> bool:
        return self._is_constant_jacobian

    @property
    def is_injective(self) -> bool:
        return self._is_injective

    @property
    def batch_shape(self) -> tuple[int, ...] | None:
        return self._batch_shape

    @property
    def is_scalar_batch(self) -> bool:
        return self._is_scalar_batch

    def shape_mapping(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """The shape of the result for a value of `shape`."""
        return np.broadcast_shapes(shape, self.batch_shape or ())

    # For subclasses.

    def _add_parameter(self, value: Any, name: str) -> Tensor:
        """Store the next parameter as a constant. All must have one floating type."""
        stored = Tensor(checks.instance(name, value, Tensor, np.ndarray, list, float, int))
        self.common_dtype = self.common_dtype or _parameters.check_dtype(name, stored.dtype)
        if stored.dtype is not self.common_dtype:
            raise TypeError(f"'{name}' must have type {self.common_dtype}, but got {stored.dtype}.")
        self.default_parameters.append(value)
        self.parameter_names.append(name)
        return stored

    def _check_value(self, value: Tensor, name: str) -> Tensor:
        return checks.instance(name, value, Tensor)

    def _check_value_dtype(self, value: Tensor) -> Tensor:
        dtype = _parameters.check_dtype("value", self._check_value(value, "value").dtype)
        if self.dtype not in (None, dtype):
            raise TypeError(f"'value' must have type {self.dtype}, but got {dtype}.")
        return value

    def cast_param_by_value(self, value: Tensor, para: Tensor) -> Tensor:
        """`para` in the type of `value`."""
        return self.cast(para, value.dtype)

    # The map.

    def forward(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return self._forward(value, *args, **kwargs)

    def inverse(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return self._inverse(value, *args, **kwargs)

    def forward_log_jacobian(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        """The logarithm of the size of the slope of `forward`."""
        return self._forward_log_jacobian(value, *args, **kwargs)

    def inverse_log_jacobian(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        """The logarithm of the size of the slope of `inverse`."""
        return self._inverse_log_jacobian(value, *args, **kwargs)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], Distribution):
            return TransformedDistribution(self, args[0])
        return super().__call__(*args, **kwargs)

    @api
    def construct(self, name: str, *args: Any, **kwargs: Any) -> Tensor:
        """The method called `name`."""
        return getattr(self, checks.one_of("name", name, _DIRECTIONS))(*args, **kwargs)


@declare.departure("It honours `seed`, which MindSpore ignores")
class TransformedDistribution(Distribution):
    """The distribution of `bijector.forward(x)`, where `x` follows `distribution`. The map must be increasing."""

    @api
    def __init__(
        self,
        bijector: Bijector,
        distribution: Distribution,
        seed: int | None = None,
        name: str = "transformed_distribution",
    ) -> None:
        checks.instance("bijector", bijector, Bijector)
        dtype = _parameters.check_dtype(
            "distribution", checks.instance("distribution", distribution, Distribution).dtype
        )
        arguments = {"bijector": bijector, "distribution": distribution, "seed": seed, "name": name}
        super().__init__(seed, dtype, name, arguments)
        self._bijector, self._distribution = bijector, distribution
        self._is_scalar_batch = distribution.is_scalar_batch and bijector.is_scalar_batch
        self._batch_shape = shape = distribution.batch_shape
        self._broadcast_shape = None if shape is None or bijector.batch_shape is None else bijector.shape_mapping(shape)
        self.default_parameters, self.parameter_names = distribution.default_parameters, distribution.parameter_names
        self.parameter_type = distribution.parameter_type

    @property
    def bijector(self) -> Bijector:
        return self._bijector

    @property
    def distribution(self) -> Distribution:
        return self._distribution

    @property
    def is_linear_transformation(self) -> bool:
        return self.bijector.is_constant_jacobian

    def _cdf(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return self.distribution.cdf(self.bijector.inverse(value), *args, **kwargs)

    def _log_prob(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        before = unwrap(self.distribution.log_prob(self.bijector.inverse(value), *args, **kwargs))
        after = before + unwrap(self.bijector.inverse_log_jacobian(value))
        return wrap(torch.where(before.isneginf(), before, after))  # no slope makes the impossible possible

    def _mean(self, *args: Any, **kwargs: Any) -> Tensor:
        if not self.is_linear_transformation:
            raise ValueError(f"For {self.name!r}, 'mean' needs a linear bijector, but got {self.bijector.name}.")
        return self.bijector.forward(self.distribution.mean(*args, **kwargs))

    def _sample(self, *args: Any, **kwargs: Any) -> Tensor:
        source = self.distribution
        if self.seed:
            source = copy.copy(source)
            source._seed = self.seed
        return self.bijector.forward(source.sample(*args, **kwargs))
