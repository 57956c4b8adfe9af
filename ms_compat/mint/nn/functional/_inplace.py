"""The `inplace` argument."""

from __future__ import annotations

from ms_compat._ops import (
    effects,
)
from ms_compat.common.tensor import Tensor


def deliver(result: Tensor, input: Tensor, inplace: bool) -> Tensor:
    return effects.assign(input, result) if inplace else result
