"""The forms of the elementwise operators that write their result into their first operand."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import writes
from ms_compat._core.base import TensorBase, unwrap_exact
from ms_compat._core.dtypes import from_torch_dtype
from ms_compat._core.errors import op
from ms_compat._ops import activation, arithmetic, special

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["clamp_", "erfinv_", "inplace_sigmoid", "tanh_"]


def form_of(body: Callable[..., Tensor], name: str | None = None) -> Callable[..., Tensor]:
    """The form of `body` whose name ends in an underscore. It returns its first operand."""

    @functools.wraps(body)
    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return overwrite(input, body(input, *args, **kwargs))

    call.__name__ = call.__qualname__ = name or f"{body.__name__}_"
    return op(call)


def overwrite(input: Tensor, result: TensorBase) -> Tensor:
    """Store `result` in `input`, and return that. It may lose precision, but not change its kind or its shape."""
    old, new = unwrap_exact(input), result._t
    if not torch.can_cast(new.dtype, old.dtype):
        found, held = from_torch_dtype(new.dtype), from_torch_dtype(old.dtype)
        raise TypeError(f"a result of type {found} does not fit in an 'input' of type {held}.")
    if new.shape != old.shape:
        raise ValueError(
            f"a result of shape {tuple(new.shape)} does not fit in an 'input' of shape {tuple(old.shape)}."
        )
    writes.assign(input, new)
    return input


clamp_ = form_of(arithmetic.clamp)
erfinv_ = form_of(special.erfinv)
inplace_sigmoid = form_of(activation.sigmoid)
tanh_ = form_of(activation.tanh)
