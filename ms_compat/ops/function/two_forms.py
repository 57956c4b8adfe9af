"""Functions that have another signature in MindSpore 1.x. These names replace the plain bodies in `ops`."""

import functools
from collections.abc import Callable
from typing import Any

from ms_compat import autodiff
from ms_compat._core import release
from ms_compat._core.old_calls import either
from ms_compat._ops import _old_forms as old
from ms_compat._ops import (
    convolution,
    creation,
    distributions,
    dropping,
    joining,
    norms,
    padding,
    pooling,
    ranges,
    reduction,
    resizing,
    statistics,
)
from ms_compat.common.tensor import Tensor

__all__ = [
    "arange", "argmax", "argmin", "avg_pool2d", "conv2d", "dropout", "dropout2d", "dropout3d", "interpolate", "max",
    "median", "meshgrid", "min", "norm", "pad", "random_gamma", "split", "standard_laplace", "standard_normal", "std",
    "vjp",
]  # fmt: skip


def _has(position: int, *kinds: type) -> Callable[..., bool]:
    return lambda *args: len(args) > position and isinstance(args[position], kinds)


def _has_pairs(*args: Any) -> bool:
    return len(args) == 2 and isinstance(args[1], tuple) and bool(args[1]) and isinstance(args[1][0], tuple | list)


def _old_vjp(fn: Callable[..., Any], inputs: Any, v: Any) -> tuple[Any, Any]:
    primals = (inputs,) if isinstance(inputs, Tensor) else inputs
    output, pullback = autodiff.vjp(fn, *primals)
    gradients = pullback(v)
    return output, gradients[0] if len(primals) == 1 else gradients


@functools.wraps(autodiff.vjp)
def vjp(*args: Any, **kwargs: Any) -> Any:
    # `either` would run the user's function again if that failed.
    return (_old_vjp if release.current().vjp_takes_cotangent else autodiff.vjp)(*args, **kwargs)


max = either(reduction.max, old.max, "extremum_index_comes_first")
min = either(reduction.min, old.min, "extremum_index_comes_first")
argmax = either(reduction.argmax, old.argmax, "argmax_defaults_to_last_axis")
argmin = either(reduction.argmin, old.argmin, "argmax_defaults_to_last_axis")
std = either(reduction.std, old.std, "std_returns_mean")
median = either(statistics.median, old.median, "median_takes_global_flag")
norm = either(norms.norm, old.norm, "norm_takes_axis_first")
split = either(joining.split, old.split, "split_takes_count")
arange = either(creation.arange, old.arange, "arange_gives_int32")
interpolate = either(resizing.interpolate, old.interpolate, "interpolate_takes_roi", _has(3, tuple, type(None)))
dropout = either(dropping.dropout, old.dropout, "dropout_returns_mask")
dropout2d = either(dropping.dropout2d, old.dropout2d, "dropout_returns_mask")
dropout3d = either(dropping.dropout3d, old.dropout3d, "dropout_returns_mask")

# Here the arguments always show which form is meant, or both mean the same.
meshgrid = either(ranges.meshgrid, old.meshgrid, looks_old=_has(0, tuple, list))
pad = either(padding.pad, old.pad, looks_old=_has_pairs)
conv2d = either(convolution.conv2d, old.conv2d, looks_old=_has(2, str))
avg_pool2d = either(pooling.avg_pool2d, old.avg_pool2d, looks_old=_has(3, str))
standard_normal = either(distributions.standard_normal, old.standard_normal, looks_old=_has(2, int))
standard_laplace = either(distributions.standard_laplace, old.standard_laplace, looks_old=_has(2, int))
random_gamma = either(distributions.random_gamma, old.random_gamma, looks_old=_has(3, int))
