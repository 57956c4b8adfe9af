"""Operators that overwrite a tensor with random numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import torch

from ms_compat._core import checks, rng
from ms_compat._core.aliasing import write_through
from ms_compat._core.base import TensorBase, unwrap_exact
from ms_compat._core.dtypes import (
    is_inexact,
)
from ms_compat._core.errors import op, summarize
from ms_compat._core.promotion import Operand
from ms_compat._ops.random.distributions import coin_flips

if TYPE_CHECKING:
    pass

__all__ = ["bernoulli_", "exponential_", "normal_", "random_", "uniform_"]

X = TypeVar("X", bound=TensorBase)


@op
def uniform_(input: X, from_: Operand = 0, to: Operand = 1, *, generator: rng.Stream | None = None) -> X:
    """Uniform in [from_, to)."""
    return _overwrite(input, drawn_like(input, "uniform_", generator, _number("from_", from_), _number("to", to)))


@op
def normal_(input: X, mean: Operand = 0, std: Operand = 1, *, generator: rng.Stream | None = None) -> X:
    """Normal."""
    return _overwrite(input, drawn_like(input, "normal_", generator, _number("mean", mean), _number("std", std)))


@op
def exponential_(input: X, lambd: Operand = 1, *, generator: rng.Stream | None = None) -> X:
    """Exponential with the rate `lambd`."""
    return _overwrite(input, drawn_like(input, "exponential_", generator, _number("lambd", lambd)))


@op
def bernoulli_(input: X, p: Operand = 0.5, *, generator: rng.Stream | None = None) -> X:
    """1 with probability `p`, and otherwise 0."""
    return _overwrite(input, coin_flips(unwrap_exact(input), p, checked(generator)))


@op
def random_(input: X, from_: int = 0, to: int | None = None, *, generator: rng.Stream | None = None) -> X:
    """Whole numbers in [from_, to). With no `to`, up to the last that the type holds without gaps."""
    t = unwrap_exact(input)
    bounds = int(_number("from_", from_)), None if to is None else int(_number("to", to))
    blank = torch.empty(t.shape, dtype=t.dtype, device=t.device)
    return _overwrite(input, blank.random_(*bounds, generator=rng.stream(checked(generator), t.device)))


def drawn_like(input: TensorBase, method: str, generator: rng.Stream | None, *parameters: float) -> torch.Tensor:
    """A new tensor like `input`, filled by a torch method. Integers are drawn as floats, and then truncated."""
    t = unwrap_exact(input)
    blank = torch.empty(t.shape, dtype=t.dtype if is_inexact(t.dtype) else torch.float32, device=t.device)
    return getattr(blank, method)(*parameters, generator=rng.stream(checked(generator), t.device)).to(t.dtype)


def checked(generator: rng.Stream | None) -> rng.Stream | None:
    if generator is not None and not isinstance(generator, rng.Stream):
        raise TypeError(f"'generator' must be a mindspore.Generator, but got {summarize(generator)}.")
    return generator


def _number(name: str, value: Operand) -> float:
    return checks.real(name, value._t.item() if isinstance(value, TensorBase) else value)


def _overwrite(input: X, values: torch.Tensor) -> X:
    write_through(input, values)
    return input
