"""Tensor methods that order, search or deduplicate elements."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ms_compat._core import arrays, checks, declare
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import api
from ms_compat._core.old_calls import renamed
from ms_compat._ops.sorting import distinct, searching, sorting

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor


class SortingMethods(TensorBase):
    __slots__ = ()

    msort = sorting.msort
    topk = sorting.topk
    top_k = sorting.top_k
    kthvalue = sorting.kthvalue
    unique: Any = distinct.sorted_unique  # a Parameter has a flag of this name
    unique_consecutive = distinct.unique_consecutive
    unique_with_pad = distinct.unique_with_pad

    @renamed(dim="axis")
    @api
    @declare.departure(
        "The method's indices or counts are int32, as on a CPU, and not of the type that Ascend gives. `mint` gives"
        " int64"
    )
    def sort(self, axis: int = -1, descending: bool = False, stable: bool = False) -> tuple[Tensor, Tensor]:
        """`ops.sort`, which is always stable."""
        checks.flag("stable", stable)
        return sorting.sort(self, axis, descending)

    @renamed(dim="axis")
    @declare.departure(
        "The method's indices or counts are int32, as on a CPU, and not of the type that Ascend gives. `mint` gives"
        " int64"
    )
    def argsort(self, axis: int = -1, descending: bool = False, stable: bool = False) -> Tensor:
        return self.sort(axis, descending, stable)[1]

    @api
    def searchsorted(self, v: Any, side: str = "left", sorter: Any = None) -> Tensor:
        """`ops.searchsorted`, with int32 positions. `v` and `sorter` may be lists."""
        v, sorter = (
            x if x is None or isinstance(x, TensorBase) else wrap(arrays.from_data(x).to(self._t.device))
            for x in (v, sorter)
        )
        return searching.searchsorted(self, v, out_int32=True, side=side, sorter=sorter)
