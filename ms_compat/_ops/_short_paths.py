"""Short paths to the kernels that a model calls most, beside the elementwise ones.

On the small tensors of a decoding step, the frames that sort out a call's form and check it cost more than its kernel.
Each function here takes the commonest form of one operator, and returns None for any other.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import torch
import torch.nn.functional as F

from ms_compat._core import changes
from ms_compat._core.aliasing import wrap_reshaped, wrap_same, wrap_view
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.dtypes import Number
from ms_compat._core.state import settings, state
from ms_compat._ops import _scores, _thin_products

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

Body = TypeVar("Body", bound=Callable[..., Any])

IS_ON = True
"""The tests turn this off, to hold the bodies to the same results."""

_FLOATING = frozenset([torch.float16, torch.bfloat16, torch.float32, torch.float64])
_ARE_INTS = frozenset([int]).issuperset


def tried_first(path: Callable[..., Any]) -> Callable[[Body], Body]:
    """Give a call by position to `path`, unless `unwrap` would cast or fetch its operands.

    A call that does not fit `path`, or that its kernel refuses, goes to the body after all, for its message.
    """

    def decorate(body: Body) -> Body:
        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if IS_ON and not kwargs and state.precision is None and not settings.several_devices:
                try:
                    if (result := path(*args)) is not None:
                        return result
                except (AttributeError, IndexError, RuntimeError, TypeError, ValueError):
                    pass
            return body(*args, **kwargs)

        return cast(Body, call)

    return decorate


def reshape(x: TensorBase, *shape: Any) -> Tensor | None:
    """The method, whose lengths may come in a tuple."""
    if type(shape[0]) is tuple and len(shape) == 1:
        shape = shape[0]
    return wrap_reshaped(x._t.reshape(shape), x) if _ARE_INTS(map(type, shape)) else None


def broadcast_to(x: TensorBase, shape: Any) -> Tensor | None:
    return wrap_view(x._t.expand(shape), x) if type(shape) is tuple and _ARE_INTS(map(type, shape)) else None


def swapaxes(x: TensorBase, axis0: Any, axis1: Any) -> Tensor | None:
    return wrap_view(x._t.transpose(axis0, axis1), x) if type(axis0) is type(axis1) is int else None


def expand_dims(x: TensorBase, axis: Any) -> Tensor | None:
    return wrap_view(x._t.unsqueeze(axis), x) if type(axis) is int else None


def to(x: TensorBase, dtype: Any) -> Tensor | None:
    if not isinstance(dtype, Number):
        return None
    if x._recipe is not None and dtype._torch is torch.float32 and _scores.is_handed_back(x):
        return cast("Tensor", x)
    t, target = x._t, dtype._torch
    if t.dtype is target:
        return wrap_same(t, x) if changes.views_share_writes.holds else wrap_view(t, x)
    return wrap(t.to(target)) if t.dtype in _FLOATING and target in _FLOATING else None


def concat(tensors: Any, axis: Any = 0) -> Tensor | None:
    """Of two, as when a cache grows. With one rank, since torch lets an empty vector join anything."""
    if type(axis) is not int or type(tensors) not in (tuple, list) or len(tensors) != 2:
        return None
    a, b = tensors[0]._t, tensors[1]._t
    return wrap(torch.cat((a, b), axis)) if a.ndim == b.ndim > 1 else None


def matmul(x: TensorBase, other: TensorBase) -> Tensor | None:
    if (result := _scores.product(x, other)) is not None:
        return result
    a, b = x._t, other._t
    if a.dtype is not b.dtype or a.dtype not in _FLOATING:
        return None
    thin = _thin_products.matmul(a, b)
    return wrap(torch.matmul(a, b) if thin is None else thin)


def bmm(x: TensorBase, other: TensorBase) -> Tensor | None:
    return matmul(x, other) if x._form.ndim > 1 and other._form.ndim > 1 else None


def dense(x: TensorBase, weight: TensorBase, bias: TensorBase | None = None) -> Tensor | None:
    t, w, b = x._t, weight._t, None if bias is None else bias._t
    dtype = t.dtype
    if dtype is not w.dtype or dtype not in _FLOATING or (b is not None and b.dtype is not dtype):
        return None
    thin = _thin_products.linear(t, w, b)
    return wrap(F.linear(t, w, b) if thin is None else thin)


def mean(x: TensorBase, axis: Any, keep_dims: Any = False) -> Tensor | None:
    t = x._t
    is_plain = type(axis) is int and type(keep_dims) is bool and t.dtype in _FLOATING
    return wrap(torch.mean(t, (axis,), keep_dims)) if is_plain else None
