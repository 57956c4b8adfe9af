"""Types and constants. Here Python's `int` and `float` have 32 bits."""

from __future__ import annotations

import functools
import math
from typing import Any

from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import (
    Type,
    bool_,
    float16,
    float32,
    float64,
    from_torch_dtype,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ms_compat._core.errors import api
from ms_compat.numpy._arguments import as_tensor, common_dtype, dtype_of

__all__ = [
    "NINF",
    "PINF",
    "bool_",
    "float16",
    "float32",
    "float64",
    "float_",
    "inf",
    "int8",
    "int16",
    "int32",
    "int64",
    "int_",
    "nan",
    "numeric_types",
    "pi",
    "promote_types",
    "result_type",
    "uint",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]

int_, uint, float_ = int32, uint32, float32
inf = PINF = math.inf
NINF = -math.inf
nan = math.nan
pi = math.pi

numeric_types = [
    *("int_", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float_", "float16", "float32", "float64", "bool_"),
]


@api
def promote_types(type1: Any, type2: Any) -> Type:
    """The type of a result with operands of two types."""
    return from_torch_dtype(common_dtype(dtype_of(type1, "type1"), dtype_of(type2, "type2")))


@api
def result_type(*arrays_and_dtypes: Any) -> Type:
    """The type of a result with these tensors, numbers and types as operands."""
    found = [
        as_tensor(item)._t.dtype if isinstance(item, TensorBase | int | float) else dtype_of(item, "arrays_and_dtypes")
        for item in arrays_and_dtypes
    ]
    return from_torch_dtype(functools.reduce(common_dtype, found))
