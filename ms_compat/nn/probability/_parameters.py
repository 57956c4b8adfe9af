"""Reading the parameters that distributions and bijectors are built with."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from ms_compat._core import checks, dtypes
from ms_compat._core.base import unwrap_exact
from ms_compat._core.dtypes import Type
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor

FLOATS: tuple[type[Type], ...] = (dtypes.Float, dtypes.BFloat)
NUMBERS: tuple[type[Type], ...] = (*FLOATS, dtypes.Int, dtypes.UInt)


def check_dtype(name: str, dtype: Type, kinds: tuple[type[Type], ...] = FLOATS) -> Type:
    if not isinstance(dtype, kinds):
        expected = " or ".join(kind.__name__ for kind in kinds)
        raise TypeError(f"'{name}' must be of a {expected} type, but got {dtype!r}.")
    return dtype


def public(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A subclass hands over its `locals()`."""
    return {name: value for name, value in arguments.items() if name not in ("self", "param") and name[0] != "_"}


def as_tensor(name: str, value: Any, dtype: Type = dtypes.float32) -> Tensor:
    """A Parameter stays itself, so that it trains."""
    if isinstance(value, Parameter):
        return value
    return Tensor(checks.instance(name, value, Tensor, np.ndarray, list, float, int), dtype)


def common_dtype(values: Mapping[str, Any], hint: Type | None) -> Type:
    """The type of the arrays among `values`, or else `hint`. Integers and float64 arrays become float32."""
    arrays = [value for value in values.values() if isinstance(value, Tensor | np.ndarray)]
    found = {a.dtype if isinstance(a, Tensor) else dtypes.from_numpy_dtype(a.dtype) for a in arrays}
    if len(found) > 1:
        raise TypeError(f"{list(values)} must have the same type, but got {sorted(map(str, found))}.")
    dtype = next(iter(found), hint)
    return dtype if isinstance(dtype, FLOATS) and dtypes.float64 not in found else dtypes.float32


def batch_shape(values: Mapping[str, Any]) -> tuple[int, ...] | None:
    """The shape that `values` broadcast to, if all of them are given."""
    if any(value is None for value in values.values()):
        return None
    return np.broadcast_shapes(*(as_tensor(name, value).shape for name, value in values.items()))


def all_numbers(values: Mapping[str, Any]) -> bool:
    return all(value is None or isinstance(value, int | float) for value in values.values())


def require(name: str, value: Tensor | None, rule: str, holds: Any) -> None:
    """Refuse a parameter unless `holds` is true of each of its elements."""
    if value is not None and not (t := unwrap_exact(value).detach()).is_meta and not torch.all(holds(t)):
        raise ValueError(f"'{name}' must be {rule}, but got {value}.")


def require_positive(**values: Tensor | None) -> None:
    for name, value in values.items():
        require(name, value, "positive", lambda t: t > 0)
