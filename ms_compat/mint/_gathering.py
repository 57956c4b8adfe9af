"""The `mint` operators that pick elements by index."""

from __future__ import annotations

from ms_compat._core import checks
from ms_compat._core.base import unwrap_exact
from ms_compat._core.errors import op
from ms_compat._ops import (
    gathering,
)
from ms_compat.common.tensor import Tensor

__all__ = ["gather", "index_select"]


@op
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    checks.rank("index", unwrap_exact(index), 1)
    return gathering.gather(input, index, dim)


gather = gathering.gather_elements
