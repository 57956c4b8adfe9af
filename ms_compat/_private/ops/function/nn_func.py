"""`mindspore.ops.function.nn_func`: the steps with which `interpolate` finds a size."""

import math
from collections.abc import Sequence
from typing import Any

from ms_compat.common.tensor import Tensor

__all__ = ["_interploate_ext_make_tuple", "_interpolate_ext_scale_factor_convert_size"]


def _interploate_ext_make_tuple(input: Tensor, value: Any) -> Sequence[Any]:
    """One value for each spatial axis. The name has MindSpore's spelling."""
    return value if isinstance(value, list | tuple) else (value,) * (input.ndim - 2)


def _interpolate_ext_scale_factor_convert_size(input: Tensor, scale_factor: Sequence[float]) -> tuple[int, ...]:
    return tuple(math.floor(length * factor) for length, factor in zip(input.shape[2:], scale_factor, strict=False))
