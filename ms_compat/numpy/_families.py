"""Factories for the elementwise functions, which share their signatures.

A number counts as an int32 or float32 tensor, and `dtype` converts the result.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from ms_compat._core.base import wrap
from ms_compat._core.errors import op
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, DTypeLike, as_tensor, as_torch, converted, promoted

F = TypeVar("F", bound=Callable[..., Any])
Body = Callable[..., Tensor]


class OfOne(Protocol):
    def __call__(self, x: ArrayLike, dtype: DTypeLike = None) -> Tensor: ...


class OfTwo(Protocol):
    def __call__(self, x1: ArrayLike, x2: ArrayLike, dtype: DTypeLike = None) -> Tensor: ...


def of_one(name: str, body: Body, read: Callable[[Any], Tensor] = as_tensor) -> OfOne:
    """`body`, on what `read` makes of the argument."""

    def function(x: ArrayLike, dtype: DTypeLike = None) -> Tensor:
        return converted(body(read(x)), dtype)

    return op(named(function, name, body))


def of_two(name: str, body: Body) -> OfTwo:
    """`body`, on two operands in their common type."""

    def function(x1: ArrayLike, x2: ArrayLike, dtype: DTypeLike = None) -> Tensor:
        return converted(body(*map(wrap, promoted(as_torch(x1), as_torch(x2)))), dtype)

    return op(named(function, name, body))


def named(function: F, name: str, body: Body) -> F:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = body.__doc__
    return function
