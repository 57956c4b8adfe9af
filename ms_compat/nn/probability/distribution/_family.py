"""What lets a built-in distribution be written as plain formulas over torch tensors."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ClassVar, TypeAlias

import torch

from ms_compat._core import checks, rng
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import op
from ms_compat.common.tensor import Tensor
from ms_compat.nn.probability import _parameters
from ms_compat.nn.probability._distribution import Distribution

T: TypeAlias = torch.Tensor
Shape: TypeAlias = tuple[int, ...]


def formula(body: Callable[..., T]) -> Callable[..., Tensor]:
    """Make a method of Tensors from `body`, whose signature gives the keyword names.

    Its last arguments are the distribution's parameters, which a caller may leave out. `Family._operand` reads
    those before them.
    """
    signature = inspect.signature(body)
    names = list(signature.parameters)[1:]

    @op
    @functools.wraps(body)
    def method(self: Family, *args: Any, **kwargs: Any) -> Tensor:
        given = signature.bind_partial(self, *args, **kwargs).arguments
        split = len(names) - len(self.parameter_names)
        operands = [self._operand(name, given.get(name)) for name in names[:split]]
        result = body(self, *operands, *self._resolve(*map(given.get, names[split:])))
        return wrap(result.to(self._sample_type) if "shape" in names else result)

    return method


def plus_entropy(kl_loss: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """The cross entropy that goes with the formula `kl_loss`."""
    body = inspect.unwrap(kl_loss)

    @functools.wraps(body)
    def cross_entropy(self: Family, *args: Any) -> T:
        return unwrap(self.entropy(*wrap_all(args[-len(self.parameter_names) :]))) + body(self, *args)

    return formula(cross_entropy)


def stored(name: str) -> Any:
    """A read-only attribute for the parameter `name`."""
    return property(lambda self: getattr(self, f"_{name}"))


class Family(Distribution):
    """A distribution whose quantities are formulas."""

    _family: ClassVar[str]
    """The name that `kl_loss` expects for the other distribution."""

    _sample_kinds: ClassVar = _parameters.FLOATS
    _labels: ClassVar[dict[str, str]] = {}
    """How a parameter is printed, if not by its name."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if Family in cls.__bases__:
            cls._family = cls.__name__

    def _store(self, **parameters: Any) -> None:
        self._reset_parameters()
        for name, value in parameters.items():
            attribute = f"_{name}_value" if name in ("mean", "sd", "df") else f"_{name}"  # `_mean` is a method
            setattr(self, attribute, self._add_parameter(value, name))

    def _begin(self, seed: int | None, dtype: Type, name: str, positive: str = "", **parameters: Any) -> None:
        """The constructor of a family. `positive` lists the parameters that must be so."""
        _parameters.check_dtype("dtype", dtype, self._sample_kinds)
        arguments = {**parameters, "seed": seed, "dtype": dtype, "name": name, "param_dict": parameters}
        Distribution.__init__(self, seed, dtype, name, arguments)
        self._store(**parameters)
        values = dict(zip(parameters, self.default_parameters, strict=True))
        _parameters.require_positive(**{key: values[key] for key in positive.split()})

    @property
    def _sample_type(self) -> torch.dtype:
        return torch_dtype(self.dtype)

    def _operand(self, name: str, given: Any) -> Any:
        """An argument of a formula: the other family, the shape of a sample, a value, or the other's parameter."""
        if name == "dist":
            return checks.one_of(name, given, (self._family,))
        if name == "shape":
            return () if given is None else checks.integers(name, self.checktuple(given, name), at_least=0)
        t = unwrap(self._check_value(given, name))
        return self._outcome(t) if name == "value" else t.to(torch_dtype(self.parameter_type))

    def _outcome(self, t: T) -> T:
        """The value of `prob` or `cdf`, as the formulas get it."""
        return t.to(self._sample_type).to(torch.promote_types(self._sample_type, torch_dtype(self.parameter_type)))

    def _generator(self, like: T) -> torch.Generator | None:
        return rng.stream(self.seed or None, like.device)

    def _uniform(self, shape: Shape, like: T) -> T:
        """Draws from (0, 1), `shape` of them for each element of `like`."""
        draws = torch.rand(shape + like.shape, device=like.device, generator=self._generator(like))
        return draws.clamp_(min=torch.finfo(draws.dtype).eps / 4)

    def _normal(self, shape: Shape, like: T) -> T:
        return torch.randn(shape + like.shape, device=like.device, generator=self._generator(like))

    def _get_dist_type(self) -> str:
        return self._family

    def _get_dist_args(self, *args: Tensor | None, **kwargs: Tensor | None) -> tuple[Tensor | None, ...]:
        given = dict(zip(self.parameter_names, args, strict=False))
        for key, value in kwargs.items():
            given[checks.one_of("keyword", "probs" if key == "probs1" else key, self.parameter_names)] = value
        return tuple(
            default if (value := given.get(name)) is None else self._check_value(value, name)
            for name, default in zip(self.parameter_names, self.default_parameters, strict=True)
        )

    def extend_repr(self) -> str:
        if not self.is_scalar_batch:
            return f"batch_shape = {self.broadcast_shape}"
        pairs = zip(self.parameter_names, self.default_parameters, strict=True)
        return ", ".join(f"{self._labels.get(name, name)} = {value}" for name, value in pairs)


def refuse_numbers(kinds: Any, **parameters: Any) -> None:
    for name, value in parameters.items():
        if isinstance(value, kinds):
            raise TypeError(f"'{name}' must be a list, an array or a Tensor, but got the number {value}.")
