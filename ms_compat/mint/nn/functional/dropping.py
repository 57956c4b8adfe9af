"""Dropout."""

from __future__ import annotations

from ms_compat._ops import (
    dropping,
)
from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn.functional._inplace import deliver

__all__ = ["dropout"]


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return deliver(dropping.dropout(input, p, training), input, inplace)
