"""Primitives that order elements, or search those in order."""

import numpy as np

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap
from ms_compat._core.dtypes import Type, int32, int64
from ms_compat._core.errors import api
from ms_compat._core.old_calls import renamed
from ms_compat._ops.sorting import searching, sorting
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive
from ms_compat.ops.primitives._reduction.reduction import index_type

__all__ = [
    "Bucketize",
    "InTopK",
    "InvertPermutation",
    "LowerBound",
    "NthElement",
    "SearchSorted",
    "Sort",
    "TopK",
    "UpperBound",
]


class Sort(Primitive):
    """Primitive form of `ops.sort`."""

    @api
    def __init__(self, axis: int = -1, descending: bool = False) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)
        self.descending = checks.flag("descending", descending)

    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return sorting.sort(x, self.axis, self.descending)


@declare.no_effect("sorted", "The result is always sorted")
class TopK(Primitive):
    """Primitive form of `ops.top_k`."""

    @api
    def __init__(self, sorted: bool = True) -> None:
        super().__init__()
        self.sorted = checks.flag("sorted", sorted)

    def __call__(self, input_x: Tensor, k: int | Tensor) -> tuple[Tensor, Tensor]:
        return sorting.topk(input_x, k)


class InTopK(Primitive):
    """Primitive form of `ops.intopk`."""

    @api
    def __init__(self, k: int) -> None:
        super().__init__()
        self.k = checks.integer("k", k)

    def __call__(self, x1: Tensor, x2: Tensor) -> Tensor:
        return sorting.intopk(x1, x2, self.k)


class NthElement(Primitive):
    """The `n`th smallest value along the last axis, counting from 0, or with `reverse` the `n`th largest."""

    @api
    def __init__(self, reverse: bool = False) -> None:
        super().__init__()
        self.reverse = checks.flag("reverse", reverse)

    def __call__(self, input: Tensor, n: int | Tensor) -> Tensor:
        return sorting.nth_element(input, n, self.reverse)


class InvertPermutation(Primitive):
    """The inverse of a permutation, which is a tuple of ints."""

    __call__ = staticmethod(sorting.invert_permutation)


class SearchSorted(Primitive):
    """Primitive form of `ops.searchsorted`."""

    @renamed(out_int32="dtype")
    @api
    def __init__(self, dtype: Type | bool = int64, right: bool = False) -> None:
        super().__init__()
        if isinstance(dtype, bool):  # `out_int32` in 1.x
            dtype = int32 if dtype else int64
        self.dtype = index_type("dtype", dtype)
        self.right = checks.flag("right", right)

    def __call__(self, sorted_sequence: Tensor, values: Tensor, sorter: Tensor | None = None) -> Tensor:
        narrow = self.dtype is int32
        return searching.searchsorted(sorted_sequence, values, out_int32=narrow, right=self.right, sorter=sorter)


class _Bound(Primitive):
    _right: bool

    @api
    def __init__(self, out_type: Type = int32) -> None:
        super().__init__()
        self.out_type = index_type("out_type", out_type)

    @api
    def __call__(self, sorted_x: Tensor, values: Tensor) -> Tensor:
        rows, sought = checks.rank("sorted_x", unwrap(sorted_x), 2), checks.rank("values", unwrap(values), 2)
        checks.same_dtype("sorted_x", rows, "values", sought)
        return searching.searchsorted(sorted_x, values, out_int32=self.out_type is int32, right=self._right)


class LowerBound(_Bound):
    """For each value, how many elements of its sorted row are below it."""

    _right = False


class UpperBound(_Bound):
    """For each value, how many elements of its sorted row are not above it."""

    _right = True


class Bucketize(Primitive):
    """For each value, how many of the sorted `boundaries` are not above it."""

    @api
    def __init__(self, boundaries: list[float]) -> None:
        super().__init__()
        self.boundaries = [
            checks.instance("boundaries", b, float) for b in checks.instance("boundaries", boundaries, list)
        ]

    def __call__(self, input: Tensor) -> Tensor:
        return searching.bucketize(input, np.array(self.boundaries, np.float32).tolist(), right=True)
