"""Tensors from Python data, from one value, or at random."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import checks, declare, device
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import Type, float32, from_torch_dtype, int32
from ms_compat._core.errors import api, op
from ms_compat._ops.random import distributions
from ms_compat._ops.shape import shaping
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import ArrayLike, DTypeLike, converted, dtype_of, from_python

__all__ = [
    "array",
    "asarray",
    "asfarray",
    "copy",
    "empty",
    "empty_like",
    "full",
    "full_like",
    "ones",
    "ones_like",
    "rand",
    "randint",
    "randn",
    "zeros",
    "zeros_like",
]


@api
def asarray(a: ArrayLike, dtype: DTypeLike = None) -> Tensor:
    """`a` as a Tensor, which is `a` itself if that will do. Tensors inside a list leave the tape."""
    target = None if dtype is None else dtype_of(dtype)
    if isinstance(a, Tensor):
        return a if target in (None, a._t.dtype) else converted(a, target)
    return wrap(from_python(a, target).detach())


@api
def array(obj: ArrayLike, dtype: DTypeLike = None, copy: bool = True, ndmin: int = 0) -> Tensor:
    """A new Tensor from `obj`, with at least `ndmin` axes."""
    x = asarray(obj, dtype)
    if checks.integer("ndmin", ndmin) > x.ndim:
        x = shaping.reshape(x, (1,) * (ndmin - x.ndim) + x.shape)
    return x.copy() if copy and isinstance(obj, TensorBase) else x


@api
def asfarray(a: ArrayLike, dtype: DTypeLike = float32) -> Tensor:
    """`asarray`, with float32 in place of a `dtype` that is not floating."""
    return asarray(a, dtype if dtype is None or dtype_of(dtype).is_floating_point else float32)


@api
def copy(a: ArrayLike) -> Tensor:
    """A new Tensor with the values of `a`."""
    return array(a)


@op
def zeros(shape: Shape, dtype: DTypeLike = float32) -> Tensor:
    """A tensor of zeros."""
    return wrap(torch.zeros(_lengths(shape), dtype=dtype_of(dtype), device=device.current()))


@op
def ones(shape: Shape, dtype: DTypeLike = float32) -> Tensor:
    """A tensor of ones."""
    return wrap(torch.ones(_lengths(shape), dtype=dtype_of(dtype), device=device.current()))


@op
def empty(shape: Shape, dtype: DTypeLike = float32) -> Tensor:
    """A tensor to be filled later. It holds zeros, and programs rely on that."""
    return zeros(shape, float32 if dtype is None else dtype)


@op
def full(shape: Shape, fill_value: ArrayLike, dtype: DTypeLike = None) -> Tensor:
    """`fill_value`, broadcast to `shape`."""
    return wrap(asarray(fill_value, dtype)._t.expand(_lengths(shape)).clone())


def _lengths(shape: Shape) -> tuple[int, ...]:
    return checks.integers("shape", shape, at_least=0)


@api
def zeros_like(a: ArrayLike, dtype: DTypeLike = None, shape: Shape | None = None) -> Tensor:
    """Zeros, by default in the type and shape of `a`."""
    return full_like(a, 0, dtype, shape)


@api
def ones_like(a: ArrayLike, dtype: DTypeLike = None, shape: Shape | None = None) -> Tensor:
    """Ones, by default in the type and shape of `a`."""
    return full_like(a, 1, dtype, shape)


@api
def empty_like(prototype: ArrayLike, dtype: DTypeLike = None, shape: Shape | None = None) -> Tensor:
    """`empty`, by default in the type and shape of `prototype`."""
    return full_like(prototype, 0, dtype, shape)


@api
def full_like(a: ArrayLike, fill_value: ArrayLike, dtype: DTypeLike = None, shape: Shape | None = None) -> Tensor:
    """`full`, by default in the type and shape of `a`. A `shape` of `()` counts as none."""
    x = asarray(a)
    return full((shape is not None and _lengths(shape)) or x.shape, fill_value, x.dtype if dtype is None else dtype)


@op
@declare.departure("It draws from torch's generator")
def rand(*shape: Any, dtype: DTypeLike = float32) -> Tensor:
    """Uniform samples from [0, 1). With no shape, a vector of one."""
    return distributions.rand(*shape, dtype=_floating(dtype))


@op
@declare.departure("It draws from torch's generator")
def randn(*shape: Any, dtype: DTypeLike = float32) -> Tensor:
    """Standard normal samples. With no shape, a vector of one."""
    return distributions.randn(*shape, dtype=_floating(dtype))


@op
@declare.departure("It draws from torch's generator")
def randint(minval: int, maxval: int | None = None, shape: Shape | None = None, dtype: DTypeLike = int32) -> Tensor:
    """Uniform integers from `minval` up to `maxval`, or from 0 up to `minval`. With no shape, a vector of one."""
    low = checks.integer("minval", minval)
    low, high = (0, low) if maxval is None else (low, checks.integer("maxval", maxval))
    if low >= high:
        raise ValueError(f"'minval' and 'maxval' must have an integer between them, but got {minval} and {maxval}.")
    kind = dtype_of(dtype)
    if kind not in (torch.int8, torch.int16, torch.int32, torch.int64):
        raise ValueError(f"'dtype' must be a signed integer type, but got {dtype!r}.")
    return distributions.randint(low, high, _lengths(1 if shape is None else shape), dtype=from_torch_dtype(kind))


def _floating(dtype: DTypeLike) -> Type:
    kind = dtype_of(dtype)
    if not kind.is_floating_point:
        raise ValueError(f"'dtype' must be a floating type, but got {dtype!r}.")
    return from_torch_dtype(kind)
