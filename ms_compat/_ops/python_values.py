"""Operators on Python's own values, which older graph code calls in place of Python's syntax."""

from __future__ import annotations

import builtins
import math
import operator
from collections.abc import Sequence
from typing import Any

from ms_compat._core import declare, tree
from ms_compat._core.base import TensorBase, form_of, unwrap_exact, wrap
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat._core.errors import api
from ms_compat._core.old_calls import renamed

__all__ = [
    "bool_and",
    "bool_eq",
    "bool_not",
    "bool_or",
    "dict_getitem",
    "in_dict",
    "is_",
    "is_complex",
    "is_floating_point",
    "is_not",
    "is_sequence_shape_unknown",
    "is_sequence_value_unknown",
    "is_tensor",
    "isconstant",
    "list_equal",
    "list_getitem",
    "list_len",
    "list_setitem",
    "make_list",
    "make_range",
    "make_slice",
    "mixed_precision_cast",
    "not_in_dict",
    "scalar_add",
    "scalar_div",
    "scalar_eq",
    "scalar_floordiv",
    "scalar_ge",
    "scalar_gt",
    "scalar_le",
    "scalar_log",
    "scalar_lt",
    "scalar_max",
    "scalar_min",
    "scalar_mod",
    "scalar_mul",
    "scalar_ne",
    "scalar_pow",
    "scalar_sub",
    "scalar_uadd",
    "scalar_usub",
    "shape_mul",
    "string_concat",
    "string_eq",
    "switch",
    "tail",
    "tuple_div",
    "tuple_equal",
    "tuple_getitem",
    "tuple_len",
    "tuple_reversed",
    "tuple_setitem",
    "zip_operation",
]


def is_tensor(obj: object) -> bool:
    return isinstance(obj, TensorBase)


@api
def is_floating_point(input: TensorBase) -> bool:
    return form_of(input).is_floating_point()


@api
def is_complex(input: TensorBase) -> bool:
    return unwrap_exact(input).is_complex()


@declare.no_effect("x", "Every value is known")
def isconstant(x: object) -> bool:
    """True: to eager code, every value is known."""
    return True


def is_sequence_value_unknown(shape: Sequence[int]) -> bool:
    """Whether `shape` is that of a placeholder with an unknown length."""
    return any(length < 0 for length in shape)


def is_sequence_shape_unknown(shape: Sequence[int]) -> bool:
    """Whether `shape` is that of a placeholder with an unknown number of axes."""
    return -2 in shape


@renamed(dst_type="dst_dtype")
@api
def mixed_precision_cast(dst_dtype: Type, x: Any) -> Any:
    """`x`, with each floating tensor in it cast."""
    dtype = torch_dtype(dst_dtype)
    return tree.map_leaves(lambda leaf: wrap(leaf._t.to(dtype)) if leaf._t.is_floating_point() else leaf, x, TensorBase)


def switch(condition: object, if_true: Any, if_false: Any) -> Any:
    return if_true if condition else if_false


def make_range(*bounds: int) -> tuple[int, ...]:
    return tuple(range(*bounds))


def make_list(*items: Any) -> list[Any]:
    return list(items)


def tail(items: Sequence[Any]) -> Sequence[Any]:
    return items[1:]


def zip_operation(*sequences: Sequence[Any]) -> tuple[tuple[Any, ...], ...]:
    return tuple(zip(*sequences, strict=False))


def tuple_reversed(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return items[::-1]


def tuple_div(x: tuple[int, ...], y: tuple[int, ...]) -> tuple[int, ...]:
    """The quotient of two shapes."""
    return tuple(a // b for a, b in zip(x, y, strict=True))


def tuple_setitem(items: Sequence[Any], index: int, value: Any) -> tuple[Any, ...]:
    """A copy with one item replaced."""
    return tuple(list_setitem(items, index, value))


def list_setitem(items: Sequence[Any], index: int, value: Any) -> list[Any]:
    """A copy with one item replaced."""
    copy = list(items)
    copy[index] = value
    return copy


def in_dict(key: Any, mapping: dict[Any, Any]) -> bool:
    return key in mapping


def not_in_dict(key: Any, mapping: dict[Any, Any]) -> bool:
    return key not in mapping


def bool_and(x: object, y: object) -> bool:
    return bool(x and y)


def bool_or(x: object, y: object) -> bool:
    return bool(x or y)


bool_not = operator.not_
is_ = operator.is_
is_not = operator.is_not
make_slice = slice
scalar_add = string_concat = operator.add
scalar_div = operator.truediv
scalar_eq = bool_eq = list_equal = string_eq = tuple_equal = operator.eq
scalar_floordiv = operator.floordiv
scalar_ge = operator.ge
scalar_gt = operator.gt
scalar_le = operator.le
scalar_log = math.log
scalar_lt = operator.lt
scalar_max = builtins.max
scalar_min = builtins.min
scalar_mod = operator.mod
scalar_mul = operator.mul
scalar_ne = operator.ne
scalar_pow = operator.pow
scalar_sub = operator.sub
scalar_uadd = operator.pos
scalar_usub = operator.neg
shape_mul = math.prod
tuple_getitem = dict_getitem = list_getitem = operator.getitem
tuple_len = list_len = len
