"""The forms of the elementwise operators that write their result into their first operand."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ms_compat._core.aliasing import overwrite
from ms_compat._core.errors import op
from ms_compat._ops.elementwise import arithmetic, special
from ms_compat._ops.nn import activation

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


clamp_ = form_of(arithmetic.clamp)
erfinv_ = form_of(special.erfinv)
inplace_sigmoid = form_of(activation.sigmoid)
tanh_ = form_of(activation.tanh)
