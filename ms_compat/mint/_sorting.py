"""The `mint` operators that order, search or deduplicate elements. Their indices are int64."""

from __future__ import annotations

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap_all
from ms_compat._core.errors import op
from ms_compat._ops.sorting import distinct, sorting
from ms_compat._ops.sorting.distinct import unique_consecutive
from ms_compat._ops.sorting.searching import searchsorted
from ms_compat._ops.sorting.sorting import kthvalue
from ms_compat.common.tensor import Tensor

__all__ = ["argsort", "kthvalue", "searchsorted", "sort", "topk", "unique", "unique_consecutive"]


@op
@declare.no_effect("stable", "The sort is always stable")
def sort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> tuple[Tensor, ...]:
    """It is always stable."""
    checks.flag("stable", stable)
    return wrap_all(sorting.ordered(unwrap(input), dim, descending))


@declare.no_effect("stable", "The sort is always stable")
def argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Tensor:
    return sort(input, dim, descending, stable)[1]


@op
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Tensor, ...]:
    """`k` may be 0."""
    checks.flag("sorted", sorted)
    return wrap_all(sorting.leading(unwrap(input), sorting.count(k, at_least=0), dim, largest))


unique = distinct.sorted_unique
