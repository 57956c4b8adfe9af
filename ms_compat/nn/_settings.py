"""Checks of the settings of optimizers and schedules, where MindSpore takes a float and refuses an int."""

import math
from typing import Any

from ms_compat._core import checks


def within(name: str, value: Any, low: float = -math.inf, high: float = math.inf, ends: str = "()") -> float:
    return checks.real(name, checks.instance(name, value, float), low, high, ends)


def positive(name: str, value: Any) -> float:
    return within(name, value, 0)


def non_negative(name: str, value: Any) -> float:
    return within(name, value, 0, ends="[)")


def pair(name: str, value: Any, *types: type) -> Any:
    if len(checks.instance(name, value, *types)) != 2:
        raise ValueError(f"'{name}' must hold two numbers, but got {value}.")
    return value


def ordered(**bounds: float) -> None:
    (low_name, low), (high_name, high) = bounds.items()
    if low >= high:
        raise ValueError(f"'{low_name}' must be less than '{high_name}', but got {low} and {high}.")
