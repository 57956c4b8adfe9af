"""Polynomials, as vectors of coefficients with the highest power first."""

from __future__ import annotations

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import wrap
from ms_compat._core.errors import api, op
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, as_torch, at_least_single, promoted
from ms_compat.numpy._binary import add, divide, multiply, subtract
from ms_compat.numpy._signals import convolve

__all__ = ["polyadd", "polyder", "polyint", "polymul", "polysub", "polyval"]


def _coefficients(name: str, p: ArrayLike) -> torch.Tensor:
    return checks.rank(name, as_torch(p), 0, 1).reshape(-1)


def _exponents(t: torch.Tensor) -> torch.Tensor:
    return torch.arange(len(t) - 1, -1, -1, dtype=torch.int32, device=t.device)


def _aligned(a1: ArrayLike, a2: ArrayLike) -> tuple[Tensor, Tensor]:
    a, b = _coefficients("a1", a1), _coefficients("a2", a2)
    length = max(len(a), len(b))
    return wrap(F.pad(a, (length - len(a), 0))), wrap(F.pad(b, (length - len(b), 0)))


@api
def polyadd(a1: ArrayLike, a2: ArrayLike) -> Tensor:
    """The sum of two polynomials."""
    return add(*_aligned(a1, a2))


@api
def polysub(a1: ArrayLike, a2: ArrayLike) -> Tensor:
    """The difference of two polynomials."""
    return subtract(*_aligned(a1, a2))


@api
def polymul(a1: ArrayLike, a2: ArrayLike) -> Tensor:
    """The product of two polynomials."""
    return convolve(wrap(_coefficients("a1", a1)), wrap(_coefficients("a2", a2)))


@op
def polyval(p: ArrayLike, x: ArrayLike) -> Tensor:
    """The value of a polynomial at each of `x`, in at least float32."""
    t, points = promoted(_coefficients("p", p), at_least_single(as_torch(x)))
    return wrap((t * points[..., None] ** _exponents(t)).sum(-1))


@op
def polyder(p: ArrayLike, m: int = 1) -> Tensor:
    """Derivative number `m` of a polynomial. If nothing is left, an empty float32 vector."""
    t = _coefficients("p", p)
    if checks.integer("m", m, at_least=0) >= len(t):
        return wrap(t.new_zeros(0, dtype=torch.float32))
    for _ in range(m):
        t = multiply(wrap(t), wrap(_exponents(t)))._t[:-1]
    return wrap(t)


@op
def polyint(p: ArrayLike, m: int = 1, k: ArrayLike | None = None) -> Tensor:
    """Integrate a polynomial `m` times. `k` is the constant for every time, or one for each."""
    t, m = _coefficients("p", p), checks.integer("m", m, at_least=0)
    constants = t.new_zeros(1) if k is None else _coefficients("k", k)
    if len(constants) != 1 and len(constants) < m:
        raise ValueError(f"'k' must have one constant or {m} of them, but has {len(constants)}.")
    for i in range(m):
        constant = constants.narrow(0, i % len(constants), 1)
        t = torch.cat(promoted(divide(wrap(t), wrap(_exponents(t) + 1))._t, constant))
    return wrap(t)
