"""Tensors of numbers drawn from a distribution."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from ms_compat._core import arrays, checks, declare, device, rng, torch_internals
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import (
    Type,
    float32,
    from_torch_dtype,
    int32,
    torch_dtype,
)
from ms_compat._core.errors import op, summarize
from ms_compat._core.integer_tape import untaped
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Operand, operand, promote
from ms_compat._core.rng import Seed

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "bernoulli",
    "gamma",
    "laplace",
    "normal",
    "poisson",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "random_gamma",
    "random_poisson",
    "standard_laplace",
    "standard_normal",
    "uniform",
]

_SIGNED = (torch.int8, torch.int16, torch.int32, torch.int64)


def draw(
    kernel: Callable[..., torch.Tensor],
    shape: Sequence[int],
    seed: Seed,
    dtype: torch.dtype = torch.float32,
    where: torch.device | None = None,
) -> torch.Tensor:
    """Call a factory such as `torch.rand`."""
    where = where or device.current()
    return kernel(shape, generator=rng.stream(seed, where), dtype=dtype, device=where)


def read_shape(shape: Shape) -> tuple[int, ...]:
    return checks.integers("shape", checks.instance("shape", shape, tuple, TensorBase), at_least=0)


def read_size(size: Sequence[Any]) -> tuple[int, ...]:
    """The lengths in `f(2, 3)` or in `f((2, 3))`."""
    return checks.integers("size", size[0] if len(size) == 1 else size, at_least=0)


def floating_type(dtype: Type | None, default: torch.dtype = torch.float32) -> torch.dtype:
    found = torch_dtype(dtype, default)
    if not found.is_floating_point:
        raise ValueError(f"'dtype' must be a floating type, but got {from_torch_dtype(found)}.")
    return found


@op
def rand(*size: Any, dtype: Type | None = None, seed: Seed = None) -> Tensor:
    """Uniform in [0, 1). With no size, one value in a vector."""
    return wrap(draw(torch.rand, read_size(size or (1,)), seed, floating_type(dtype)))


@op
def rand_like(input: TensorBase, seed: Seed = None, *, dtype: Type | None = None) -> Tensor:
    """`rand` in the shape, and by default the type, of `input`."""
    t = unwrap(input)
    return wrap(draw(torch.rand, t.shape, seed, floating_type(dtype, t.dtype), t.device))


@op
def randn(*size: Any, dtype: Type | None = None, seed: Seed = None) -> Tensor:
    """Standard normal. With no size, one value in a vector."""
    return wrap(draw(torch.randn, read_size(size or (1,)), seed, floating_type(dtype)))


@op
def randn_like(input: TensorBase, seed: Seed = None, *, dtype: Type | None = None) -> Tensor:
    """`randn` in the shape of `input`. The default type is float32, whatever that of `input`."""
    t = unwrap(input)
    return wrap(draw(torch.randn, t.shape, seed, floating_type(dtype), t.device))


@op
@declare.refused("Bounds outside `dtype` (ValueError)")
def randint(low: int, high: int, size: tuple[int, ...], seed: Seed = None, *, dtype: Type | None = None) -> Tensor:
    """Integers in [low, high), int64 by default."""
    if not isinstance(size, tuple):
        raise ValueError(f"'size' must be a tuple, but got {summarize(size)}.")
    return wrap(between(low, high, read_shape(size), seed, _signed_type(dtype, torch.int64)))


@op
def randint_like(input: TensorBase, low: int, high: int, seed: Seed = None, *, dtype: Type | None = None) -> Tensor:
    """`randint` in the shape, and by default the type, of `input`."""
    t = unwrap(input)
    return wrap(between(low, high, t.shape, seed, _signed_type(dtype, t.dtype), t.device))


def between(
    low: Any, high: Any, shape: Sequence[int], seed: Seed, dtype: torch.dtype, where: torch.device | None = None
) -> torch.Tensor:
    low, high = checks.integer("low", low), checks.integer("high", high)
    if low >= high:
        raise ValueError(f"'low' must be less than 'high', but got {low} and {high}.")
    return draw(functools.partial(torch.randint, low, high), shape, seed, dtype, where)


def _signed_type(dtype: Type | None, default: torch.dtype) -> torch.dtype:
    found = torch_dtype(dtype, default)
    if found not in _SIGNED:
        raise ValueError(f"'dtype' must be a signed integer type, but got {from_torch_dtype(found)}.")
    return found


@op
def uniform(shape: Shape, minval: TensorBase, maxval: TensorBase, seed: Seed = None, dtype: Type = float32) -> Tensor:
    """Uniform in [minval, maxval), which have the type `dtype`. Floating bounds broadcast with `shape`."""
    low, high = unwrap_exact(minval), unwrap_exact(maxval)
    if dtype not in (int32, float32) or not low.dtype is high.dtype is torch_dtype(dtype):
        found = f"{summarize(minval)}, {summarize(maxval)} and {dtype}"
        raise TypeError(f"'minval', 'maxval' and 'dtype' must all be Int32 or all be Float32, but got {found}.")
    if dtype is int32:
        if low.numel() != 1 or high.numel() != 1:
            raise ValueError(f"integer bounds must be scalars, but got {summarize(minval)} and {summarize(maxval)}.")
        return wrap(between(minval, maxval, read_shape(shape), seed, torch.int32, low.device))
    return wrap(draw(torch.rand, read_shape(shape), seed, where=low.device) * (high - low) + low)


@op
def standard_normal(shape: Shape, seed: Seed = None) -> Tensor:
    """Standard normal, in float32."""
    return wrap(draw(torch.randn, read_shape(shape), seed))


@op
def normal(shape: tuple[int, ...], mean: Operand, stddev: Operand, seed: Seed = None) -> Tensor:
    """`standard_normal(shape) * stddev + mean`."""
    return _shifted(
        standard_normal(_positive_shape(shape), seed), _parameter("mean", mean), _parameter("stddev", stddev)
    )


@op
def standard_laplace(shape: Shape, seed: Seed = None) -> Tensor:
    """Laplace with mean 0 and scale 1, in float32."""
    first, second = draw(torch.rand, (2, *read_shape(shape)), seed)
    return wrap(torch.log1p(-first) - torch.log1p(-second))  # the difference of two exponential variables


@op
def laplace(shape: tuple[int, ...], mean: TensorBase, lambda_param: TensorBase, seed: Seed = None) -> Tensor:
    """`standard_laplace(shape) * lambda_param + mean`."""
    centre, scale = checks.floating("mean", unwrap(mean)), checks.floating("lambda_param", unwrap(lambda_param))
    return _shifted(standard_laplace(_positive_shape(shape), seed), centre, scale)


def _positive_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    return checks.integers("shape", checks.instance("shape", shape, tuple), at_least=1)


def _parameter(name: str, value: Any) -> Any:
    checks.instance(name, value, TensorBase, int, float, np.ndarray)
    return arrays.from_data(value) if isinstance(value, np.ndarray) else operand(value)


def _shifted(noise: Tensor, centre: Any, scale: Any) -> Tensor:
    return wrap(torch.add(*promote(torch.mul(*promote(noise._t, scale)), centre)))


@op
def truncated_normal(
    shape: Sequence[int], mean: torch.Tensor, deviation: torch.Tensor, low: torch.Tensor, high: torch.Tensor, seed: Seed
) -> Tensor:
    """Normal within [low, high], by the inverse of its distribution function."""
    a, b = ((bound.double() - mean) / deviation for bound in (low, high))
    side = torch.where(a + b > 0, -1.0, 1.0)  # only the lower tail has probabilities that a double tells apart
    first, last = (torch.special.erfc(-side * bound / math.sqrt(2)) / 2 for bound in (a, b))
    z = side * torch.special.ndtri(torch.lerp(first, last, draw(torch.rand, shape, seed, torch.float64, mean.device)))
    z = torch.where(z.isfinite(), z, torch.where(side > 0, b, a))
    return wrap((mean + deviation * z).to(mean.dtype).clamp(low, high))


@op
def random_gamma(shape: Shape, alpha: TensorBase, seed: Seed = None) -> Tensor:
    """Gamma with scale 1. The result has the shape `shape + alpha.shape`."""
    t = checks.floating("alpha", unwrap(alpha))
    return wrap(_gamma(t.expand((*read_shape(shape), *t.shape)), seed))


@op
@declare.departure(
    "`beta` of `ops.gamma` is the scale, as in MindSpore's formula and printed results, although its text says "
    '"inverse scale". Only Ascend runs it'
)
def gamma(shape: tuple[int, ...], alpha: TensorBase, beta: TensorBase, seed: Seed = None) -> Tensor:
    """Gamma with the mean `alpha * beta`. Both broadcast with `shape`."""
    t, scale = checks.floating("alpha", unwrap(alpha)), checks.floating("beta", unwrap(beta))
    return wrap(_gamma(t.expand(torch.broadcast_shapes(_positive_shape(shape), t.shape, scale.shape)), seed) * scale)


def _gamma(alpha: torch.Tensor, seed: Seed) -> torch.Tensor:
    wide = alpha.to(torch.promote_types(alpha.dtype, torch.float32))
    values = torch_internals.standard_gamma(wide, rng.stream(seed, alpha.device))
    return torch.where(wide > 0, values, math.nan).to(alpha.dtype)


@op
def random_poisson(shape: Shape, rate: TensorBase, seed: Seed = None, dtype: Type = float32) -> Tensor:
    """Poisson. The result has the shape `shape + rate.shape`."""
    t = unwrap(rate)
    return wrap(_poisson(t.expand((*read_shape(shape), *t.shape)), seed).to(torch_dtype(dtype)))


@op
def poisson(shape: tuple[int, ...], mean: TensorBase, seed: Seed = None) -> Tensor:
    """Poisson, in int32. `mean` broadcasts with `shape`."""
    t = checks.floating("mean", unwrap(mean))
    return wrap(_poisson(t.expand(torch.broadcast_shapes(_positive_shape(shape), t.shape)), seed).int())


def _poisson(rate: torch.Tensor, seed: Seed) -> torch.Tensor:
    return torch.poisson(untaped(rate).detach().double(), rng.stream(seed, rate.device))


@renamed(x="input")
@op
def bernoulli(input: TensorBase, p: Operand = 0.5, seed: int | None = None) -> Tensor:
    """1 with probability `p` and otherwise 0, in the shape and type of `input`. A seed, unless -1, fixes it."""
    return wrap(coin_flips(unwrap(input), p, None if seed is None else fixed_unless(-1, seed)))


def coin_flips(like: torch.Tensor, p: Operand, seed: Seed) -> torch.Tensor:
    flips, generator = torch.empty(like.shape, device=like.device), rng.stream(seed, like.device)
    if isinstance(p, TensorBase):
        chance = checks.floating("p", unwrap(p)).detach()
        chance = chance.reshape(()) if chance.numel() == 1 else chance
        return torch.bernoulli(chance.expand(like.shape), generator=generator).to(like.dtype)
    return flips.bernoulli_(checks.real("p", p, 0, 1), generator=generator).to(like.dtype)


def fixed_unless(no_seed: int, seed: int | TensorBase, offset: int | TensorBase = 0) -> rng.Stream | None:
    """For an operator that starts its stream over on every call."""
    seed, offset = checks.integer("seed", seed), checks.integer("offset", offset)
    return None if seed == no_seed and (seed or not offset) else rng.fixed(seed, offset)
