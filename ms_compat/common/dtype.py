"""`mindspore.dtype`: the data types under all their names, and conversions to and from Python's and NumPy's."""

import builtins
import enum
from typing import Any

import numpy as np

from ms_compat._core import checks, dtypes
from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import Bool as Bool
from ms_compat._core.dtypes import Float as Float
from ms_compat._core.dtypes import (
    Int,
    TensorType,
    Type,
    bfloat16,
    bool_,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    float_,
    int8,
    int16,
    int32,
    int64,
    int_,
    list_,
    number,
    qint4x2,
    string,
    tensor_type,
    tuple_,
    type_none,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ms_compat._core.dtypes import function as function
from ms_compat._core.errors import api

# Without `bool`, `int` and `float`, so that `from mindspore import *` leaves Python's own alone.
__all__ = [
    "Int",
    "QuantDtype",
    "TensorType",
    "Type",
    "bfloat16",
    "bool_",
    "byte",
    "cdouble",
    "cfloat",
    "complex64",
    "complex128",
    "double",
    "dtype_to_nptype",
    "dtype_to_pytype",
    "float16",
    "float32",
    "float64",
    "float_",
    "half",
    "int8",
    "int16",
    "int32",
    "int64",
    "int_",
    "intc",
    "intp",
    "list_",
    "long",
    "number",
    "pytype_to_dtype",
    "qint4x2",
    "short",
    "single",
    "string",
    "tensor_type",
    "tuple_",
    "type_none",
    "ubyte",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uintc",
    "uintp",
    "ushort",
]  # fmt: skip

bool = bool_
byte = int8
short = int16
int = intc = int32
long = intp = int64
ubyte = uint8
ushort = uint16
uintc = uint32
uintp = uint64
half = float16
float = single = float32
double = float64
cfloat = complex64
cdouble = complex128
tensor = tensor_type

int_type = (int8, int16, int32, int64)
uint_type = (uint8, uint16, uint32, uint64)
float_type = (float16, float32, float64, bfloat16)
complex_type = (complex64, complex128)
signed_type = (*int_type, *float_type, *complex_type)
number_type = (*int_type, *uint_type, *float_type, *complex_type)
all_types = (bool_, *number_type)


@api
def dtype_to_nptype(type_: Type) -> type[np.generic]:
    """The NumPy scalar type with the same values."""
    return dtypes.numpy_dtype(checks.instance("type_", type_, Type)).type


@api
def dtype_to_pytype(type_: Type) -> type:
    """The Python type of an element."""
    return type(np.zeros((), dtype_to_nptype(type_)).item())


@api
def pytype_to_dtype(obj: Any) -> Type:
    """The type for a Python or NumPy type. Python's `int` and `float` are 64 bits wide."""
    if isinstance(obj, Type):
        return obj
    checks.instance("obj", obj, type, np.dtype)
    try:
        return dtypes.from_numpy_dtype(np.int64 if obj is builtins.int else obj)
    except TypeError:
        raise NotImplementedError(f"{obj} has no counterpart among the types of a Tensor.") from None


@api
def type_size_in_bytes(dtype: Type) -> builtins.int:
    """The size of one element."""
    return dtypes.torch_dtype(dtype).itemsize


_MEMBERS = {int_: int_type, float_: float_type, number: all_types}
_PYTHON_KINDS = {builtins.float: float32, tuple: tuple_, list: list_, str: string, type(None): type_none}


@api
def issubclass_(type_: Any, dtype: Any) -> builtins.bool:
    """Whether `type_` is `dtype`, or belongs to that category."""
    return isinstance(type_, Type) and (type_ is dtype or type_ in _MEMBERS.get(dtype, ()))


def typeof(value: Any) -> Type:
    """The type of a Python number, or the category of another value."""
    if isinstance(value, TensorBase):
        return tensor_type
    return _PYTHON_KINDS.get(type(value)) or pytype_to_dtype(type(value))


def isinstance_(inst: Any, type_: Type) -> builtins.bool:
    """Whether `inst` has the type `type_`, or one in that category."""
    return issubclass_(typeof(inst), type_)


class _QuantDtype(enum.Enum):
    def __str__(self) -> str:
        return self.name

    def value(self) -> builtins.int:
        return self._value_


_WIDTHS = {f"{kind}{bits}": first + bits - 1 for kind, first in (("INT", 0), ("UINT", 100)) for bits in range(1, 17)}
QuantDtype: Any = _QuantDtype("QuantDtype", _WIDTHS, module=__name__)  # type: ignore[call-arg]
"""The widths that quantization tools choose among. No Tensor has one as its type."""
