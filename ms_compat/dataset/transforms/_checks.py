"""Checks of the arguments that several transforms take."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ms_compat._core import checks, dtypes
from ms_compat._core.errors import summarize

Range: TypeAlias = Sequence[float]

FLOAT_MAX = 2**24
"""The largest number that MindSpore accepts where it keeps a float32."""
INT_MAX = 2**31 - 1


def whole(name: str, value: Any, low: int = 1, high: int = INT_MAX) -> int:
    return int(checks.real(name, checks.integer(name, value), low, high))


def probability(name: str, value: Any) -> float:
    return checks.real(name, value, 0, 1)


def factor(name: str, value: Any) -> float:
    return checks.real(name, value, 0, FLOAT_MAX)


def several(name: str, value: Any, *lengths: int, error: type[Exception] = TypeError) -> Sequence[Any]:
    """A list or tuple with one of `lengths`. MindSpore's `error` for another length varies with the argument."""
    if len(checks.instance(name, value, tuple, list)) not in lengths:
        raise error(f"'{name}' must have {' or '.join(map(str, lengths))} items, but got {summarize(value)}.")
    return value


def interval(
    name: str,
    value: Any,
    low: float = 0,
    high: float = FLOAT_MAX,
    ends: str = "[]",
    error: type[Exception] = TypeError,
) -> tuple[float, float]:
    """Two numbers in order, both between `low` and `high`."""
    first, last = (checks.real(name, item, low, high, ends) for item in several(name, value, 2, error=error))
    if first > last:
        raise ValueError(f"'{name}' must be (min, max), but got {summarize(value)}.")
    return first, last


def array_type(name: str, value: Any) -> np.dtype:
    """The NumPy type for one of MindSpore's or NumPy's."""
    if value is dtypes.string:
        return np.dtype(str)
    if isinstance(value, dtypes.Type) and not isinstance(value, dtypes.Category):
        return dtypes.numpy_dtype(value)
    try:
        if value is not None:
            return np.dtype(value)
    except (TypeError, ValueError):
        pass
    raise TypeError(f"'{name}' must be a MindSpore or NumPy type, but got {summarize(value)}.")


def step(name: str, value: Any) -> Callable[..., Any]:
    if isinstance(value, type):
        raise ValueError(f"'{name}' must be an instance, but got the class {value.__name__}. Add parentheses.")
    if not callable(value):
        raise TypeError(f"'{name}' must be a transform or a function, but got {summarize(value)}.")
    return value


def filled(name: str, value: Any) -> list[Any]:
    if not checks.instance(name, value, list):
        raise ValueError(f"'{name}' must not be empty.")
    return value


def steps(name: str, value: Any) -> list[Callable[..., Any]]:
    return [step(f"{name}[{index}]", item) for index, item in enumerate(filled(name, value))]
