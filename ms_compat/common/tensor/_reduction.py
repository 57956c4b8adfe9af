"""Tensor methods that reduce axes. Each takes the keyword names of every release."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ms_compat._core import changes, checks, declare, dtypes
from ms_compat._core.base import TensorBase
from ms_compat._core.checks import Axes
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api
from ms_compat._core.old_calls import also_by_position, in_forms, old_form, renamed
from ms_compat._core.promotion import Number
from ms_compat._core.state import state
from ms_compat._ops import _old_forms
from ms_compat._ops.elementwise import arithmetic
from ms_compat._ops.reduction import counting, cumulative, reduction, segments, statistics
from ms_compat._ops.shape import shaping

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

_keep_dims_names = renamed(dim="axis", keepdim="keep_dims")
_keepdims_names = renamed(dim="axis", keepdim="keepdims")


def _extremum(name: str, with_indices: Callable[..., Any], over_axes: Callable[..., Tensor]) -> Callable[..., Any]:
    @also_by_position("initial where")
    def in_numpy_form(
        x: TensorBase,
        axis: Axes = None,
        keepdims: bool = False,
        *,
        initial: Number | None = None,
        where: Any = True,
        return_indices: bool = False,
    ) -> Any:
        if isinstance(axis, tuple | list) or (changes.max_method_shares_ties.holds and not return_indices):
            return over_axes(x, axis, keepdims, initial=initial, where=where)
        values, indices = with_indices(x, axis, keepdims, initial=initial, where=where)
        return (values, indices) if return_indices else values

    def in_torch_form(x: TensorBase, dim: Axes = None, keepdim: bool = False) -> Any:
        return in_numpy_form(x, dim, keepdim, return_indices=dim is not None)

    def method(self: TensorBase, *args: Any, **kwargs: Any) -> Any:
        """`(axis, keepdims, *, initial, where, return_indices)` gives the values.

        `(dim, keepdim)` gives their indices too. With no keyword to tell the two apart, the release decides.
        """
        is_torch = "dim" in kwargs or "keepdim" in kwargs if kwargs else args and changes.max_returns_indices
        return (in_torch_form if is_torch else in_numpy_form)(self, *args, **kwargs)

    method.__name__ = name
    return in_forms(in_numpy_form, in_torch_form)(api(method))


def _named_type(dtype: Any) -> Type | None:
    return dtype if dtype is None or isinstance(dtype, Type) else dtypes.from_numpy_dtype(dtype)


@_keepdims_names
def _sum(
    x: TensorBase, axis: Axes = None, dtype: Any = None, keepdims: bool = False, initial: Number | None = None
) -> Tensor:
    total = reduction.sum(x, axis, bool(checks.instance("keepdims", keepdims, bool, int)), dtype=_named_type(dtype))
    if initial is not None:
        with_initial = arithmetic.add(total, initial)
        total = with_initial if changes.integer_reductions_widen.holds else shaping.cast(with_initial, total.dtype)
    if state.precision is not None and x._t.is_floating_point() and changes.sum_method_restores_type:
        return shaping.cast(total, _named_type(dtype) or shaping.dtype(x))
    return total


@functools.wraps(reduction.argmax)
def _argmax(input: TensorBase, *args: Any, **kwargs: Any) -> Tensor:
    if not args and kwargs.keys() <= {"keepdims"} and changes.argmax_method_takes_last_axis:
        args = (-1,)
    return reduction.argmax(input, *args, **kwargs)


class ReductionMethods(TensorBase):
    __slots__ = ()

    prod = _keep_dims_names(reduction.prod)
    all = _keep_dims_names(reduction.all)
    any = _keep_dims_names(reduction.any)
    std = renamed(dim="axis", keepdim="keepdims", correction="ddof")(reduction.std)
    amax = reduction.amax
    amin = reduction.amin
    max = _extremum("max", reduction.max, reduction.amax)
    min = _extremum("min", reduction.min, reduction.amin)
    argmax = _argmax
    argmin = reduction.argmin
    aminmax = statistics.aminmax
    ptp = statistics.ptp
    logsumexp = statistics.logsumexp
    median = old_form(changes.median_takes_global_flag, _old_forms.median)(_keepdims_names(statistics.median))
    nanmedian = statistics.nanmedian
    nanmean = statistics.nanmean
    quantile = statistics.quantile
    nanquantile = statistics.nanquantile
    cov = statistics.cov
    cumprod = cumulative.cumprod
    cummax = cumulative.cummax
    cummin = cumulative.cummin
    logcumsumexp = cumulative.logcumsumexp
    diff = cumulative.diff
    bincount = counting.bincount
    histc = counting.histc
    unsorted_segment_max = segments.unsorted_segment_max
    unsorted_segment_min = segments.unsorted_segment_min
    unsorted_segment_prod = segments.unsorted_segment_prod

    @in_forms(_sum, reduction.sum)
    @api
    def sum(self, *args: Any, **kwargs: Any) -> Tensor:
        """`(axis, dtype, keepdims, initial)`, or with a bool in second place, `(dim, keepdim, *, dtype)`."""
        if len(args) == 2 and isinstance(args[1], bool):
            return reduction.sum(self, *args, **kwargs)
        return _sum(self, *args, **kwargs)

    @_keep_dims_names
    def mean(self, axis: Axes = None, keep_dims: bool = False, *, dtype: Type | None = None) -> Tensor:
        return reduction.mean(self if dtype is None else shaping.cast(self, dtype), axis, keep_dims)

    @declare.departure("With `dim=` or `keepdim=` it divides by N - 1, as 2.10 documents for Ascend")
    def var(
        self,
        axis: Axes = None,
        ddof: int = 0,
        keepdims: bool = False,
        *,
        dim: Axes = None,
        correction: int | None = None,
        keepdim: bool | None = None,
    ) -> Tensor:
        """The variance. With any of torch's keywords, the divisor is N - 1 by default."""
        if correction is None:
            correction = ddof if dim is None and keepdim is None else ddof or 1
        return reduction.var(self, axis if dim is None else dim, correction, keepdim or keepdims)

    @_keepdims_names
    def nansum(self, axis: Axes = None, keepdims: bool = False, dtype: Type | None = None) -> Tensor:
        return statistics.nansum(self, axis, keepdims, dtype=dtype)

    @declare.departure(
        "The method's indices or counts are int32, as on a CPU, and not of the type that Ascend gives. `mint` gives"
        " int64"
    )
    def count_nonzero(
        self, axis: Axes = None, keep_dims: bool = False, dtype: Type | None = None, *, dim: Axes = None
    ) -> Tensor:
        """The count is int32 by default, and int64 with the keyword `dim`."""
        if dim is not None:
            return counting.count_nonzero(self, dim, keep_dims, dtype or dtypes.int64)
        return counting.count_nonzero(self, axis, keep_dims, dtype or dtypes.int32)

    def argmax_with_value(self, axis: int = 0, keep_dims: bool = False) -> tuple[Tensor, Tensor]:
        """`ops.max`: despite the name, the values come first since 2.0."""
        return (_old_forms if changes.extremum_index_comes_first else reduction).max(self, axis, keep_dims)

    def argmin_with_value(self, axis: int = 0, keep_dims: bool = False) -> tuple[Tensor, Tensor]:
        """`ops.min`: despite the name, the values come first since 2.0."""
        return (_old_forms if changes.extremum_index_comes_first else reduction).min(self, axis, keep_dims)

    @renamed(dim="axis")
    def cumsum(self, axis: int | None = None, dtype: Any = None) -> Tensor:
        """Running sums along `axis`, or through the flattened tensor. Small integers give int32."""
        if dtype is None and shaping.dtype(self) in (dtypes.int8, dtypes.int16, dtypes.uint8):
            dtype = dtypes.int32
        return cumulative.cumsum(shaping.ravel(self) if axis is None else self, axis or 0, _named_type(dtype))
