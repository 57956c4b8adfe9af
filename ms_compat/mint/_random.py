"""The `mint` operators that draw random numbers."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import checks, placement
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import Type, int64, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.promotion import Operand, promote
from ms_compat._ops.random import distributions, sampling
from ms_compat._ops.random.distributions import draw, floating_type
from ms_compat._ops.random.random_fills import checked
from ms_compat.common.generator import Generator
from ms_compat.common.tensor import Tensor
from ms_compat.ops.function import torch_style

__all__ = [
    "bernoulli",
    "multinomial",
    "normal",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "randperm",
]


def rand_like(input: Tensor, *, dtype: Type | None = None, device: str | None = None) -> Tensor:
    with placement.on(device):
        return distributions.rand_like(input, dtype=dtype)


@op
def randn_like(input: Tensor, *, dtype: Type | None = None, device: str | None = None) -> Tensor:
    """The default type is that of `input`."""
    t = unwrap(input)
    return wrap(draw(torch.randn, t.shape, None, floating_type(dtype, t.dtype), placement.chosen(device, t.device)))


@op
def randint_like(*args: Any, dtype: Type | None = None, device: str | None = None) -> Tensor:
    """`randint_like(input, high)` or `randint_like(input, low, high)`."""
    if len(args) not in (2, 3):
        raise TypeError(f"the arguments must be (input, high) or (input, low, high), but got {len(args)} of them.")
    t, (low, high) = unwrap(args[0]), (0, *args[1:])[-2:]
    place = placement.chosen(device, t.device)
    return wrap(distributions.between(low, high, t.shape, None, torch_dtype(dtype, t.dtype), place))


@op
def randperm(n: int, *, generator: Generator | None = None, dtype: Type = int64) -> Tensor:
    """0 to `n - 1` in a random order."""
    return sampling.permutation(n, checked(generator), dtype)


@op
def normal(
    mean: Operand = 0.0, std: Operand = 1.0, size: Shape | None = None, generator: Generator | None = None
) -> Tensor:
    """Normal, in the shape of `mean` and `std`, or of `size` if both are numbers. No gradient flows back."""
    if isinstance(mean, Tensor) or isinstance(std, Tensor):
        centre, deviation = torch.broadcast_tensors(*promote(mean, std))
    else:
        shape = checks.integers("size", size, at_least=0)
        centre, deviation = (t.expand(shape) for t in promote(float(checks.real("mean", mean)), std))
    if not isinstance(std, Tensor):
        checks.real("std", std, 0)
    noise = draw(torch.randn, centre.shape, checked(generator), checks.floating("mean", centre).dtype, centre.device)
    return wrap(torch.addcmul(centre, noise, deviation).detach())


@op
def bernoulli(input: Tensor, *, generator: Generator | None = None) -> Tensor:
    """1 with the probabilities in `input`, and otherwise 0."""
    return wrap(distributions.coin_flips(unwrap(input), input, checked(generator)))


@op
def multinomial(
    input: Tensor, num_samples: int, replacement: bool = False, *, generator: Generator | None = None
) -> Tensor:
    """Positions along the last axis, drawn in proportion to the weights in `input`, in int64."""
    return wrap(sampling.weighted_choice(unwrap(input), num_samples, replacement, checked(generator)))


rand = torch_style.rand_ext
randint = torch_style.randint_ext
randn = torch_style.randn_ext
