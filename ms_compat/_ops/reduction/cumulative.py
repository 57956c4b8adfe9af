"""Operators that run along an axis, accumulating or differencing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import torch

from ms_compat._core import changes, checks, declare
from ms_compat._core.base import TensorBase, unwrap, unwrap_optional, wrap
from ms_compat._core.dtypes import Type, is_inexact, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Number
from ms_compat._core.unsigned import widened

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["cummax", "cummin", "cumprod", "cumsum", "diff", "logcumsumexp", "trapz"]


@op
def cumprod(input: TensorBase, dim: int, dtype: Type | None = None) -> Tensor:
    """Running products along `dim`."""
    t = unwrap(input)
    wanted = torch_dtype(dtype, t.dtype if is_inexact(t.dtype) else torch.int64)
    if wanted is not t.dtype and changes.cumprod_casts_first:
        t = t.to(wanted)
    products = widened(torch.cumprod, t, checks.axis("dim", dim, t.ndim), modular=True)
    return wrap(products.to(t.dtype).to(torch_dtype(dtype, t.dtype)))


@renamed(x="input")
@op
def cummax(input: TensorBase, axis: int) -> tuple[Tensor, Tensor]:
    """The running maximum, and the last int64 index at which it stands."""
    t = unwrap(input)
    values, indices = widened(torch.cummax, t, checks.axis("axis", axis, t.ndim))
    return wrap(values), wrap(indices)


@renamed(x="input")
@op
@declare.departure("It gives a tuple, where 2.0 gives a list")
def cummin(input: TensorBase, axis: int) -> tuple[Tensor, Tensor]:
    """The running minimum, and the last int32 index at which it stands."""
    t = unwrap(input)
    values, indices = widened(torch.cummin, t, checks.axis("axis", axis, t.ndim))
    return wrap(values), wrap(indices.int())


@op
def logcumsumexp(input: TensorBase, axis: int) -> Tensor:
    """`log(cumsum(exp(input)))`, without its overflow."""
    t = checks.floating("input", unwrap(input))
    return wrap(torch.logcumsumexp(t, checks.axis("axis", axis, t.ndim)))


def scan(
    accumulate: Callable[[TensorBase, int], Tensor],
    start: Number,
    input: TensorBase,
    axis: int | TensorBase,
    exclusive: bool,
    reverse: bool,
) -> Tensor:
    """`accumulate`, perhaps from the end. If it is `exclusive`, the results begin with `start` and lag by one."""
    t = unwrap(input)
    dim = checks.axis("axis", axis, t.ndim)

    def kernel(t: torch.Tensor) -> torch.Tensor:
        running = accumulate(wrap(t.flip(dim) if reverse else t), dim)._t
        if exclusive and t.numel():
            first = torch.full_like(running.narrow(dim, 0, 1), start)
            running = torch.cat([first, running.narrow(dim, 0, t.shape[dim] - 1)], dim)
        return running.flip(dim) if reverse else running

    return wrap(widened(kernel, t, modular=True))


@op
@declare.departure("It accepts an `n` other than 1, where MindSpore raises")
def diff(
    x: TensorBase, n: int = 1, axis: int = -1, prepend: TensorBase | None = None, append: TensorBase | None = None
) -> Tensor:
    """The `n`th differences along `axis`, after joining `prepend` and `append` to it."""
    t = unwrap(x)
    if t.ndim == 0:
        raise TypeError("'x' must have at least one axis, but got a scalar.")
    n, axis = checks.integer("n", n, at_least=0), checks.axis("axis", axis, t.ndim)
    return wrap(widened(torch.diff, t, n, axis, unwrap_optional(prepend), unwrap_optional(append), modular=True))


@op
def trapz(y: TensorBase, x: TensorBase | None = None, *, dx: float = 1.0, dim: int = -1) -> Tensor:
    """The trapezoid rule along `dim`, at the points `x` or at a spacing of `dx`. It works in float32 at the most."""
    t = unwrap(y)
    t, dim = t if t.dtype is torch.float16 else t.float(), checks.axis("dim", dim, t.ndim)
    if x is None:
        return wrap(torch.trapezoid(t, dx=checks.real("dx", dx), dim=dim))
    return wrap(torch.trapezoid(t, unwrap(x).float(), dim=dim))


@renamed(x="input", dim="axis")
@op
def cumsum(input: TensorBase, axis: int, dtype: Type | None = None) -> Tensor:
    """Running sums along `axis`, in the input's type by default."""
    t = unwrap(input)
    t = t.to(torch_dtype(dtype, torch.int32 if t.dtype is torch.bool else t.dtype))
    return wrap(widened(torch.cumsum, t, checks.axis("axis", axis, t.ndim), modular=True).to(t.dtype))
