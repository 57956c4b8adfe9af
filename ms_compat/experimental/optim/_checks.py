"""Checks of settings, which may come as numbers or as tensors."""

from typing import Any

from ms_compat._core import checks
from ms_compat.common.tensor import Tensor


def above_zero(**settings: Any) -> None:
    for name, value in settings.items():
        checks.real(name, _number(value), 0, ends="(]")


def from_zero(**settings: Any) -> None:
    for name, value in settings.items():
        checks.real(name, _number(value), 0)


def two_betas(betas: Any) -> None:
    if len(betas) != 2:
        raise ValueError(f"'betas' must hold two numbers, but got {betas}.")
    for index, beta in enumerate(betas):
        checks.real(f"betas[{index}]", _number(beta), 0, 1, "[)")


def _number(value: Any) -> Any:
    return float(value) if isinstance(value, Tensor | bool) else value
