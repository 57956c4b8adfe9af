"""Array operators of `mint`, under the names that they also have in `ops.function` and `ops.auto_generate`."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import checks, placement
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints, Shape
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import op
from ms_compat._core.promotion import Operand
from ms_compat._ops.indexing import slicing
from ms_compat._ops.random import distributions
from ms_compat._ops.random.distributions import read_size
from ms_compat._ops.random.random_fills import checked
from ms_compat._ops.shape import joining, padding
from ms_compat.common.generator import Generator
from ms_compat.common.tensor import Tensor

__all__ = [
    "chunk_view",
    "narrow_view",
    "pad_ext",
    "rand_ext",
    "randint_ext",
    "randn_ext",
    "select_ext_view",
    "split_view",
]


@op
def rand_ext(
    *size: Any, generator: Generator | None = None, dtype: Type | None = None, device: str | None = None
) -> Tensor:
    """Uniform in [0, 1)."""
    with placement.on(device):
        return distributions.rand(read_size(size), dtype=dtype, seed=checked(generator))


@op
def randn_ext(
    *size: Any, generator: Generator | None = None, dtype: Type | None = None, device: str | None = None
) -> Tensor:
    """Standard normal."""
    with placement.on(device):
        return distributions.randn(read_size(size), dtype=dtype, seed=checked(generator))


@op
def randint_ext(
    *args: Any, generator: Generator | None = None, dtype: Type | None = None, device: str | None = None
) -> Tensor:
    """`randint(high, size)` or `randint(low, high, size)`."""
    if len(args) not in (2, 3):
        raise TypeError(f"the arguments must be (high, size) or (low, high, size), but got {len(args)} of them.")
    low, high, size = (0, *args)[-3:]
    kind, place = torch_dtype(dtype, torch.int64), placement.chosen(device)
    return wrap(distributions.between(low, high, read_size([size]), checked(generator), kind, place))


@op
def pad_ext(input: Tensor, pad: Shape, mode: str = "constant", value: Operand | None = None) -> Tensor:
    """Unlike `ops.pad`, it may crop an axis to nothing, and takes a `value` of 0 in every mode."""
    if checks.one_of("mode", mode, ("constant", "reflect", "replicate", "circular")) == "constant":
        return wrap(padding.with_constant(unwrap(input), padding.last_first("pad", pad), 0 if value is None else value))
    return padding.pad(input, pad, mode, value or None)


def split_view(tensor: Tensor, split_size_or_sections: Ints, dim: int = 0) -> tuple[Tensor, ...]:
    return joining.split(tensor, split_size_or_sections, dim)


def chunk_view(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    return joining.chunk(input, chunks, dim)


narrow_view = slicing.narrow_view
select_ext_view = slicing.select
