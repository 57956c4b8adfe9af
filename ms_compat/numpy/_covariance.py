"""Covariance and correlation between variables, in float32."""

from __future__ import annotations

import torch

from ms_compat._core import checks
from ms_compat._core.base import wrap
from ms_compat._core.errors import api, op
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, DTypeLike, as_torch, converted

__all__ = ["corrcoef", "cov"]


@op
def cov(
    m: ArrayLike,
    y: ArrayLike | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike | None = None,
    aweights: ArrayLike | None = None,
    dtype: DTypeLike = None,
) -> Tensor:
    """The covariance between the variables of `m` and `y`. `fweights` repeats observations, `aweights` rates them."""
    t = _variables("m", m, rowvar)
    if y is not None:
        t = torch.cat([t, _variables("y", y, rowvar)])
    if fweights is not None:
        checks.indices("fweights", as_torch(fweights))
    importance = _weights("aweights", aweights, t)
    weights = _weights("fweights", fweights, t) * importance
    # `torch.cov` reads the weights to check them, and refuses a divisor of 0 or less.
    total = weights.sum()
    divisor = total - ((not bias) if ddof is None else checks.real("ddof", ddof)) * (weights * importance).sum() / total
    centred = t - (t * weights).sum(1, keepdim=True) / total
    return converted(wrap((centred @ (centred * weights).T / divisor).squeeze()), dtype)


def _variables(name: str, x: ArrayLike, rowvar: bool) -> torch.Tensor:
    """A row for each variable."""
    t = torch.atleast_2d(checks.rank(name, as_torch(x), 0, 1, 2).float())
    if not t.numel():
        raise ValueError(f"'{name}' must not be empty, but got shape {tuple(t.shape)}.")
    return t if checks.flag("rowvar", rowvar) or len(t) == 1 else t.T


def _weights(name: str, weights: ArrayLike | None, t: torch.Tensor) -> torch.Tensor:
    if weights is None:
        return t.new_ones(t.shape[1])
    w = as_torch(weights)
    if w.shape != t.shape[1:]:
        raise RuntimeError(f"For 'cov', '{name}' must have shape {tuple(t.shape[1:])}, but got {tuple(w.shape)}.")
    return w.float().abs()


@api
def corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, dtype: DTypeLike = None) -> Tensor:
    """Pearson's correlation between the variables of `x` and `y`."""
    c = cov(x, y, rowvar)._t
    if c.ndim == 0:
        return converted(wrap(c / c), dtype)
    deviations = c.diagonal().sqrt()
    return converted(wrap((c / deviations[:, None] / deviations).clamp(-1, 1)), dtype)
