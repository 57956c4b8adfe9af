"""Argument checks. Each returns the value in the form that torch wants, or raises naming the argument."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
import torch

from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import from_torch_dtype, is_inexact
from ms_compat._core.errors import summarize
from ms_compat._core.integer_tape import untaped

T = TypeVar("T")

Ints: TypeAlias = int | Sequence[int]
Axes: TypeAlias = int | Sequence[int] | TensorBase | None
Shape: TypeAlias = int | Sequence[int] | TensorBase


def instance(name: str, value: T, *types: type) -> T:
    """`value`, if it has one of `types`. A bool is not an int."""
    if not isinstance(value, types) or (isinstance(value, bool) and bool not in types):
        expected = " or ".join(kind.__name__.removesuffix("Base") for kind in types)
        raise TypeError(f"'{name}' must be of type {expected}, but got {summarize(value)}.")
    return value


def flag(name: str, value: bool) -> bool:
    return value if type(value) is bool else instance(name, value, bool)


def one_of(name: str, value: T, choices: Sequence[T]) -> T:
    if value not in choices:
        raise ValueError(f"'{name}' must be one of {list(choices)}, but got {summarize(value)}.")
    return value


def integer(name: str, value: Any, at_least: int | None = None) -> int:
    """An int, which may come as a NumPy integer or an integer tensor of one element."""
    if type(value) is not int and not isinstance(value, torch.SymInt):
        if isinstance(value, np.integer):
            value = int(value)
        elif isinstance(value, TensorBase) and value._t.numel() == 1 and not is_inexact(value._t.dtype):
            value = int(value._t)
        else:
            instance(name, value, int)
    if at_least is not None and value < at_least:
        raise ValueError(f"'{name}' must be at least {at_least}, but got {value}.")
    return value


def integers(name: str, value: Any, at_least: int | None = None) -> tuple[int, ...]:
    """A tuple of ints, from one of them, a sequence or a tensor."""
    if isinstance(value, TensorBase):
        value = value._t.tolist()
    if isinstance(value, tuple | list):
        return tuple([integer(name, item, at_least) for item in value])
    return (integer(name, value, at_least),)


def spatial(name: str, value: Ints, rank: int, at_least: int = 1) -> tuple[int, ...]:
    """One int for each of `rank` spatial axes. One value stands for all of them."""
    values = integers(name, value, at_least)
    if len(values) == 1:
        return values * rank
    if len(values) == rank + 2 and values[:2] == (1, 1):  # primitives also take the batch and channel axes
        return values[2:]
    if len(values) != rank:
        raise ValueError(f"'{name}' must be one int or {rank} of them, but got {value}.")
    return values


def real(name: str, value: Any, low: float = -math.inf, high: float = math.inf, ends: str = "[]") -> float:
    """A number between `low` and `high`. `ends` says which bounds are allowed, as in interval notation."""
    if isinstance(value, np.integer | np.floating):
        value = value.item()
    instance(name, value, float, int)
    if not (low < value < high or (value == low and ends[0] == "[") or (value == high and ends[1] == "]")):
        raise ValueError(f"'{name}' must be in {ends[0]}{low}, {high}{ends[1]}, but got {value}.")
    return value


def axis(name: str, value: Any, ndim: int) -> int:
    """A non-negative axis of a tensor with `ndim` of them. A scalar counts as having one."""
    value, ndim = value if type(value) is int else integer(name, value), ndim or 1
    if not -ndim <= value < ndim:
        raise ValueError(f"'{name}' must be in [{-ndim}, {ndim}), but got {value}.")
    return value % ndim


def axes(name: str, value: Axes, ndim: int) -> tuple[int, ...]:
    """Distinct non-negative axes. None and `()` stand for all of them."""
    if type(value) is int:
        return (axis(name, value, ndim),)
    found = () if value is None else tuple([axis(name, item, ndim) for item in integers(name, value)])
    if len(set(found)) < len(found):
        raise ValueError(f"'{name}' must not name an axis twice, but got {summarize(value)}.")
    return found or tuple(range(ndim))


def rank(name: str, t: torch.Tensor, *allowed: int) -> torch.Tensor:
    if t.ndim not in allowed:
        expected = " or ".join(map(str, allowed))
        raise ValueError(f"'{name}' must have {expected} axes, but got shape {tuple(t.shape)}.")
    return t


def shape_is(name: str, t: torch.Tensor, shape: Sequence[int]) -> torch.Tensor:
    if tuple(t.shape) != tuple(shape):
        raise ValueError(f"'{name}' must have shape {tuple(shape)}, but got {tuple(t.shape)}.")
    return t


def floating(name: str, t: torch.Tensor) -> torch.Tensor:
    if not t.is_floating_point():
        raise TypeError(f"'{name}' must have a floating type, but got {from_torch_dtype(t.dtype)}.")
    return t


def boolean(name: str, t: torch.Tensor) -> torch.Tensor:
    if t.dtype is not torch.bool:
        raise TypeError(f"'{name}' must have type Bool, but got {from_torch_dtype(t.dtype)}.")
    return untaped(t)


def indices(name: str, t: torch.Tensor) -> torch.Tensor:
    """A tensor of any integer type as int64, the one type that every torch kernel indexes with."""
    if is_inexact(t.dtype) or t.dtype is torch.bool:
        raise TypeError(f"'{name}' must have an integer type, but got {from_torch_dtype(t.dtype)}.")
    return untaped(t).long()


def same_dtype(name: str, t: torch.Tensor, other_name: str, other: torch.Tensor | None) -> None:
    if other is not None and t.dtype is not other.dtype:
        found = f"{from_torch_dtype(t.dtype)} and {from_torch_dtype(other.dtype)}"
        raise TypeError(f"'{name}' and '{other_name}' must have the same type, but got {found}.")


def unsupported(name: str, value: object, default: object = None) -> None:
    """Refuse an argument that affects the result and is not implemented."""
    if value is not default and value != default:
        raise NotImplementedError(f"ms_compat does not support '{name}' other than {default!r}.")


def absent(**arguments: object) -> None:
    """Refuse those of `arguments`, which are not implemented, that are not None."""
    for name, value in arguments.items():
        if value is not None:
            raise NotImplementedError(f"ms_compat does not support '{name}' other than None here.")
