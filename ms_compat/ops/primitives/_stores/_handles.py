"""The stores that are open."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TypeVar

import torch

from ms_compat._core import checks, dtypes
from ms_compat._core.base import unwrap_exact
from ms_compat.common.tensor import Tensor

T = TypeVar("T")

_stores: dict[int, object] = {}
_numbers = itertools.count()


def opened(store: object) -> int:
    _stores[handle := next(_numbers)] = store
    return handle


def found(handle: int | Tensor, kind: type[T]) -> T:
    if not isinstance(store := _stores.get(number := checks.integer("handle", handle)), kind):
        raise ValueError(f"'handle' must name a store of this kind that is still open, but got {number}.")
    return store


def close(handle: int | Tensor, kind: type) -> None:
    found(handle, kind)
    del _stores[checks.integer("handle", handle)]


def fields(
    name: str, values: Sequence[Tensor], shapes: Sequence[Sequence[int]], types: Sequence[dtypes.Type]
) -> list[torch.Tensor]:
    """Copies of `values`, off the tape, in the shapes that were declared."""
    if len(checks.instance(name, values, tuple, list)) != len(shapes):
        raise ValueError(f"'{name}' must have {len(shapes)} tensors, but got {len(values)}.")
    for value, dtype in zip(values, types, strict=True):
        if checks.instance(name, value, Tensor).dtype != dtype:
            raise TypeError(f"each of '{name}' must have the type that was declared, {dtype}, but got {value.dtype}.")
    return [unwrap_exact(value).detach().reshape(shape).clone() for value, shape in zip(values, shapes, strict=True)]
