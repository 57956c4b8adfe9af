"""Primitives that reduce chosen rows of a tensor, in runs of sorted segment ids."""

from typing import ClassVar

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import op
from ms_compat._ops.linalg import _sparse
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "SparseSegmentMean",
    "SparseSegmentMeanWithNumSegments",
    "SparseSegmentSqrtN",
    "SparseSegmentSqrtNWithNumSegments",
    "SparseSegmentSum",
    "SparseSegmentSumWithNumSegments",
]


class _Counted(Primitive):
    _POWER: ClassVar[float]
    """The power of its number of rows by which a sum is divided."""

    @op
    def __call__(self, x: Tensor, indices: Tensor, segment_ids: Tensor, num_segments: Tensor | int) -> Tensor:
        t, count = unwrap(x), checks.integer("num_segments", num_segments, at_least=0)
        (rows,) = _sparse.coordinates(checks.rank("indices", unwrap(indices), 1)[:, None], t.shape[:1])
        ids = checks.shape_is("segment_ids", checks.indices("segment_ids", unwrap(segment_ids)), rows.shape)
        if (ids.diff() < 0).any() or (ids < 0).any() or (ids >= count).any():
            raise ValueError(f"'segment_ids' must be sorted and in [0, {count}), but got {ids.tolist()}.")
        sums = _sparse.add_at(t.new_zeros(count, *t.shape[1:]), [ids], t[rows])
        if not self._POWER:
            return wrap(sums)
        divisors = ids.bincount(minlength=count).clamp(min=1).to(checks.floating("x", t).dtype) ** self._POWER
        return wrap(sums / divisors.reshape(-1, *[1] * (t.ndim - 1)))


class _Uncounted(_Counted):
    @op
    def __call__(self, x: Tensor, indices: Tensor, segment_ids: Tensor) -> Tensor:  # type: ignore[override]
        ids = checks.indices("segment_ids", unwrap(segment_ids))
        return super().__call__(x, indices, segment_ids, int(ids.max()) + 1 if ids.numel() else 0)


class SparseSegmentSum(_Uncounted):
    """The sum of each run, over the rows of `x` at `indices`."""

    _POWER = 0


class SparseSegmentSqrtN(_Uncounted):
    """The sum of each run, over the root of its length."""

    _POWER = 0.5


class SparseSegmentMean(_Uncounted):
    """The mean of each run."""

    _POWER = 1


class SparseSegmentSumWithNumSegments(_Counted):
    """`SparseSegmentSum`, with zeros up to `num_segments`."""

    _POWER = 0


class SparseSegmentSqrtNWithNumSegments(_Counted):
    """`SparseSegmentSqrtN`, with zeros up to `num_segments`."""

    _POWER = 0.5


class SparseSegmentMeanWithNumSegments(_Counted):
    """`SparseSegmentMean`, with zeros up to `num_segments`."""

    _POWER = 1
