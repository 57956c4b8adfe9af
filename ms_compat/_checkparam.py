"""MindSpore's private argument checks, which projects import for layers and optimizers of their own."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ms_compat._core.errors import summarize

EQ, NE, LT, LE, GT, GE, INC_NEITHER, INC_LEFT, INC_RIGHT, INC_BOTH, IN, NOT_IN = range(1, 13)

_RELATIONS: dict[int, tuple[Callable[[Any, Any], bool], str]] = {
    EQ: (operator.eq, "equal to"),
    NE: (operator.ne, "other than"),
    LT: (operator.lt, "below"),
    LE: (operator.le, "at most"),
    GT: (operator.gt, "above"),
    GE: (operator.ge, "at least"),
    IN: (lambda x, among: x in among, "in"),
    NOT_IN: (lambda x, among: x not in among, "not in"),
}
_BOUNDS = {INC_NEITHER: (GT, LT), INC_LEFT: (GE, LT), INC_RIGHT: (GT, LE), INC_BOTH: (GE, LE)}

Name = str | None


def _fault(kind: type[Exception], value: Any, wanted: str, arg_name: Name, prim_name: Name) -> Exception:
    owner = f"For {prim_name!r}, " if prim_name else ""
    return kind(f"{owner}{arg_name or 'the value'!r} must be {wanted}, but got {summarize(value)}.")


def check(
    arg_name: str,
    arg_value: Any,
    value_name: str,
    value: Any,
    rel: int = EQ,
    prim_name: Name = None,
    excp_cls: type[Exception] = ValueError,
) -> Any:
    holds, words = _RELATIONS[rel]
    if not holds(arg_value, value):
        raise _fault(excp_cls, arg_value, " ".join(filter(None, (words, value_name, repr(value)))), arg_name, prim_name)
    return arg_value


def check_value_type(arg_name: Name, arg_value: Any, valid_types: Any, prim_name: Name = None) -> Any:
    """A bool is not an int."""
    kinds = tuple(valid_types) if isinstance(valid_types, Sequence) else (valid_types,)
    if not isinstance(arg_value, kinds) or (isinstance(arg_value, bool) and bool not in kinds):
        raise _fault(
            TypeError, arg_value, f"of type {' or '.join(kind.__name__ for kind in kinds)}", arg_name, prim_name
        )
    return arg_value


def check_isinstance(arg_name: str, arg_value: Any, classes: Any) -> Any:
    if not isinstance(arg_value, classes):
        raise _fault(ValueError, arg_value, f"an instance of {classes}", arg_name, None)
    return arg_value


def check_bool(arg_value: Any, arg_name: Name = None, prim_name: Name = None) -> bool:
    return check_value_type(arg_name, arg_value, bool, prim_name)


def check_string(arg_value: Any, valid_values: Sequence[str], arg_name: Name = None, prim_name: Name = None) -> str:
    return check(arg_name or "", arg_value, "", list(valid_values), IN, prim_name)


def check_type_name(arg_name: str, arg_type: Any, valid_types: Any, prim_name: Name) -> Any:
    kinds = list(valid_types) if isinstance(valid_types, Iterable) else [valid_types]
    return check(arg_name, arg_type, "", kinds, IN, prim_name, TypeError)


def check_number(arg_name: str, arg_value: Any, value: Any, rel: int, prim_name: Name) -> Any:
    return check(arg_name, arg_value, "", value, rel, prim_name)


def _finite(kind: type) -> Callable[..., Any]:
    def check_finite(arg_value: Any, arg_name: Name = None, prim_name: Name = None) -> Any:
        if not math.isfinite(check_value_type(arg_name, arg_value, kind, prim_name)):
            raise _fault(ValueError, arg_value, "finite", arg_name, prim_name)
        return arg_value

    return check_finite


def _related(kind: type) -> Callable[..., Any]:
    def check_relation(arg_value: Any, value: Any, rel: int, arg_name: Name = None, prim_name: Name = None) -> Any:
        return check(arg_name or "", _finite(kind)(arg_value, arg_name, prim_name), "", value, rel, prim_name)

    return check_relation


def _signed(kind: type, rel: int) -> Callable[..., Any]:
    def check_sign(arg_value: Any, arg_name: Name = None, prim_name: Name = None) -> Any:
        return _related(kind)(arg_value, 0, rel, arg_name, prim_name)

    return check_sign


def _ranged(kind: type) -> Callable[..., Any]:
    def check_range(
        arg_value: Any, lower_limit: float, upper_limit: float, rel: int, arg_name: Name = None, prim_name: Name = None
    ) -> Any:
        check_value_type(arg_name, arg_value, kind, prim_name)
        for limit, relation in zip((lower_limit, upper_limit), _BOUNDS[rel], strict=True):
            check(arg_name or "", arg_value, "", limit, relation, prim_name)
        return arg_value

    return check_range


check_is_int, check_is_float = _finite(int), _finite(float)
check_int, check_float = _related(int), _related(float)
check_int_range, check_float_range = _ranged(int), _ranged(float)
check_positive_int, check_positive_float = _signed(int, GT), _signed(float, GT)
check_non_negative_int, check_non_negative_float = _signed(int, GE), _signed(float, GE)
check_negative_int, check_non_positive_int = _signed(int, LT), _signed(int, LE)


def check_equal_int(arg_value: Any, value: int, arg_name: Name = None, prim_name: Name = None) -> int:
    return check_int(arg_value, value, EQ, arg_name, prim_name)


def _repeated(value: Any, count: int) -> tuple[int, ...]:
    values = value if isinstance(value, tuple) else (value,) * count
    check("the length", len(values), "", count)
    return tuple(map(check_positive_int, values))


def twice(input_param: int | tuple[int, ...]) -> tuple[int, ...]:
    return _repeated(input_param, 2)


def triple(input_param: int | tuple[int, ...]) -> tuple[int, ...]:
    return _repeated(input_param, 3)


# Before 2.0 the checks were methods of one class, and the relations members of another.
Validator = Rel = sys.modules[__name__]
