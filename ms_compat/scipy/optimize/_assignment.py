"""Matching rows with columns at the least cost."""

from __future__ import annotations

import sys

from ms_compat.common.tensor import Tensor
from ms_compat.scipy.ops import LinearSumAssignment


def linear_sum_assignment(
    cost_matrix: Tensor, maximize: bool, dimension_limit: Tensor | int = sys.maxsize
) -> tuple[Tensor, ...]:
    """Function form of `scipy.ops.LinearSumAssignment`."""
    return LinearSumAssignment()(cost_matrix, dimension_limit, maximize)
