"""Tensors as sets of values."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import api, op
from ms_compat._core.integer_tape import untaped
from ms_compat._core.unsigned import widen, widened
from ms_compat._ops.shape import shaping
from ms_compat._ops.sorting import distinct
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, as_torch, promoted

__all__ = ["in1d", "intersect1d", "isin", "setdiff1d", "unique"]


@api
def unique(x: TensorBase, return_inverse: bool = False) -> Any:
    """The distinct values in the order in which they first occur, and if asked where each element is among them."""
    found = distinct.unique(shaping.ravel(x))
    return found if return_inverse else found[0]


@op
def isin(element: ArrayLike, test_elements: ArrayLike, invert: bool = False) -> Tensor:
    """True for each element that is among `test_elements`, or with `invert` for each that is not."""
    return wrap(_among(as_torch(element), as_torch(test_elements)) ^ bool(invert))


@api
def in1d(ar1: ArrayLike, ar2: ArrayLike, invert: bool = False) -> Tensor:
    """`isin`, flattened."""
    return isin(ar1, ar2, invert).ravel()


def _among(t: torch.Tensor, members: torch.Tensor) -> torch.Tensor:
    a, b = (widen(untaped(each).detach(), modular=True) for each in promoted(t, members))
    if b.numel() == 1:  # as when decoding looks for the last token. torch's `isin` is not vectorized
        return a == b.reshape(())
    return torch.isin(a.byte(), b.byte()) if a.dtype is torch.bool else torch.isin(a, b)


@op
def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Tensor:
    """The sorted distinct values of `ar1` that are not in `ar2`. With `assume_unique`, they keep their order."""
    t = as_torch(ar1).reshape(-1)
    values = t if checks.flag("assume_unique", assume_unique) else _distinct(t)[0]
    return wrap(widened(torch.masked_select, values, ~_among(values, as_torch(ar2)), modular=True))


@op
@declare.no_effect("assume_unique", "It is a promise that only saves work")
def intersect1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False) -> Any:
    """The sorted values that are in both, and if asked where each first occurs in either."""
    checks.flag("assume_unique", assume_unique)  # a promise, which does not change the result
    (a, places_in_a), (b, places_in_b) = (_distinct(t.reshape(-1)) for t in promoted(as_torch(ar1), as_torch(ar2)))
    shared = _among(a, b)
    values = wrap(widened(torch.masked_select, a, shared, modular=True))
    if not checks.flag("return_indices", return_indices):
        return values
    return values, wrap(places_in_a[shared].int()), wrap(places_in_b[_among(b, a)].int())


def _distinct(t: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The sorted distinct values of a vector, and where each first occurs."""
    _, inverse, counts = distinct.sorted_unique(wrap(t), return_inverse=True, return_counts=True)
    places = inverse._t.argsort(stable=True)[counts._t.cumsum(0) - counts._t]
    return widened(torch.index_select, t, 0, places, modular=True), places
