"""MindSpore's data types, and their torch and NumPy counterparts."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

_BY_TORCH: dict[torch.dtype, Type] = {}


class Type:
    """A data type. There is one instance of each, so identity is equality."""

    def __init__(self, name: str, label: str, torch_dtype: torch.dtype) -> None:
        self._name = name
        self._label = label
        self._torch = torch_dtype
        _BY_TORCH[torch_dtype] = self

    def __str__(self) -> str:
        return self._label

    def __repr__(self) -> str:
        return f"mindspore.{self._name}"

    def __reduce__(self) -> str:
        return self._name

    @property
    def is_floating_point(self) -> bool:
        return self._torch.is_floating_point

    @property
    def is_complex(self) -> bool:
        return self._torch.is_complex

    @property
    def is_signed(self) -> bool:
        return self._torch.is_signed

    @property
    def itemsize(self) -> int:
        return self._torch.itemsize

    def to_real(self) -> Type:
        """The type of a complex type's parts. Any other type stays as it is."""
        return _BY_TORCH[self._torch.to_real()]

    def to_complex(self) -> Type:
        if self not in (bfloat16, float32, float64, complex64, complex128):
            raise TypeError(f"For 'to_complex', there is no complex type for {self}.")
        return complex128 if self in (float64, complex128) else complex64


class Number(Type):
    """A type that a tensor can have."""


class Bool(Number):
    """The type of truth values."""


class Int(Number):
    """A signed integer type."""


class UInt(Number):
    """An unsigned integer type."""


class Float(Number):
    """A floating-point type."""


class BFloat(Number):
    """bfloat16, which MindSpore does not count as a Float."""


class Complex(Number):
    """A complex type."""


class Category(Type):
    """A kind of Python value, for choosing among the forms of a MultitypeFuncGraph. No tensor has it."""

    def __init__(self, name: str, label: str) -> None:
        self._name = name
        self._label = label


class TensorType(Category):
    """Tensors, or those whose elements have one type."""

    def __init__(self, element_type: Type | None = None) -> None:
        self._element = element_type
        if element_type is None:
            super().__init__("tensor_type", "Tensor")
        else:
            super().__init__(f"tensor[{element_type._name}]", f"Tensor[{element_type}]")

    def element_type(self) -> Type | None:
        return self._element

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorType) and other._element is self._element

    def __hash__(self) -> int:
        return hash(self._label)


int_ = Category("int_", "Int")
float_ = Category("float_", "Float")
number = Category("number", "Number")
string = Category("string", "String")
type_none = Category("type_none", "None")
tensor_type = TensorType()
tuple_ = Category("tuple_", "Tuple")
list_ = Category("list_", "List")
function = Category("function", "Function")
qint4x2 = Category("qint4x2", "Int4")  # of quantized weights on Ascend

bool_ = Bool("bool_", "Bool", torch.bool)
int8 = Int("int8", "Int8", torch.int8)
int16 = Int("int16", "Int16", torch.int16)
int32 = Int("int32", "Int32", torch.int32)
int64 = Int("int64", "Int64", torch.int64)
uint8 = UInt("uint8", "UInt8", torch.uint8)
uint16 = UInt("uint16", "UInt16", torch.uint16)
uint32 = UInt("uint32", "UInt32", torch.uint32)
uint64 = UInt("uint64", "UInt64", torch.uint64)
float16 = Float("float16", "Float16", torch.float16)
bfloat16 = BFloat("bfloat16", "BFloat16", torch.bfloat16)
float32 = Float("float32", "Float32", torch.float32)
float64 = Float("float64", "Float64", torch.float64)
complex64 = Complex("complex64", "Complex64", torch.complex64)
complex128 = Complex("complex128", "Complex128", torch.complex128)

_BY_NUMPY_NAME = {dtype._label.lower(): dtype for dtype in _BY_TORCH.values()}


def from_torch_dtype(dtype: torch.dtype) -> Type:
    try:
        return _BY_TORCH[dtype]
    except KeyError:
        raise TypeError(f"{dtype} has no counterpart in MindSpore.") from None


def torch_dtype(dtype: Type | None, default: torch.dtype | None = None, name: str = "dtype") -> torch.dtype:
    """The torch type for a `dtype` argument, which may be None only if there is a `default`."""
    if isinstance(dtype, Number):
        return dtype._torch
    if dtype is None and default is not None:
        return default
    raise TypeError(f"'{name}' must be a MindSpore type such as mindspore.float32, but got {dtype!r}.")


def from_numpy_dtype(dtype: Any) -> Type:
    """The type for anything that `numpy.dtype` understands."""
    try:
        return _BY_NUMPY_NAME[np.dtype(dtype).name]
    except KeyError:
        raise TypeError(f"a Tensor holds numbers or truth values, but got NumPy type {np.dtype(dtype)}.") from None


def numpy_dtype(dtype: Type) -> np.dtype:
    if dtype is bfloat16:
        import ml_dtypes

        return np.dtype(ml_dtypes.bfloat16)
    return np.dtype(dtype._label.lower())


def is_inexact(dtype: torch.dtype) -> bool:
    """True for the types that torch can differentiate."""
    return dtype.is_floating_point or dtype.is_complex
