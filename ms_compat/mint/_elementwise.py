"""The `mint` operators that work element by element."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core.base import unwrap_exact, wrap_all
from ms_compat._core.errors import op
from ms_compat._ops import (
    arithmetic,
    comparison,
)
from ms_compat._ops.activation import sigmoid, tanh
from ms_compat._ops.arithmetic import (
    bitwise_and,
    bitwise_or,
    bitwise_xor,
    clamp,
    div,
    floor_divide,
    maximum,
    minimum,
    mul,
    pow,
    remainder,
)
from ms_compat._ops.comparison import (
    greater,
    greater_equal,
    isfinite,
    isinf,
    isnan,
    less,
    less_equal,
    logical_and,
    logical_not,
    logical_or,
    not_equal,
)
from ms_compat._ops.unary import (
    abs,
    ceil,
    cos,
    erf,
    exp,
    floor,
    log,
    neg,
    reciprocal,
    round,
    rsqrt,
    sign,
    sin,
    sqrt,
    square,
    tan,
)
from ms_compat.common.tensor import Tensor

__all__ = [
    "abs",
    "add",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "ceil",
    "clamp",
    "cos",
    "div",
    "divide",
    "eq",
    "erf",
    "exp",
    "floor",
    "floor_divide",
    "ge",
    "greater",
    "greater_equal",
    "gt",
    "isfinite",
    "isinf",
    "isnan",
    "le",
    "less",
    "less_equal",
    "log",
    "logical_and",
    "logical_not",
    "logical_or",
    "lt",
    "maximum",
    "minimum",
    "mul",
    "ne",
    "neg",
    "negative",
    "not_equal",
    "pow",
    "reciprocal",
    "remainder",
    "round",
    "rsqrt",
    "sigmoid",
    "sign",
    "sin",
    "sqrt",
    "square",
    "sub",
    "tan",
    "tanh",
    "where",
]


@op
def where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    """With a condition alone, the indices along each axis at which it holds."""
    if input is None and other is None:
        return wrap_all(torch.where(unwrap_exact(condition)))
    return comparison.select(condition, input, other)


add = arithmetic.add_scaled
sub = arithmetic.subtract
divide = div
negative = neg
eq = comparison.equal
ne = not_equal
gt = greater
ge = greater_equal
lt = less
le = less_equal
