"""Arithmetic on Python numbers. A graph does that of floats in float32, so that `int(100 * 0.29)` is 29."""

from __future__ import annotations

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

Operation = Callable[[Any, Any], Any]

_WHOLE = frozenset([bool, int])
_NUMBERS = frozenset([bool, int, float, np.float64])


def _single(x: Any) -> Any:
    return ctypes.c_float(x).value if type(x) is float else x


def _on_floats(python: Operation, on_singles: Operation | None = None, keeps_whole: bool = True) -> Operation:
    compute = on_singles or python

    def operation(a: Any, b: Any) -> Any:
        if type(a) not in _NUMBERS or type(b) not in _NUMBERS:
            return python(a, b)
        if keeps_whole and type(a) in _WHOLE and type(b) in _WHOLE:
            return python(a, b)
        return _single(compute(_single(float(a)), _single(float(b))))

    return operation


def _floor_quotient(a: float, b: float) -> float:
    return float(math.floor(quotient)) if math.isfinite(quotient := _single(a / b)) else quotient


add, sub, mul, pow = map(_on_floats, (operator.add, operator.sub, operator.mul, operator.pow))
eq, ne, lt, le, gt, ge = map(_on_floats, (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge))
truediv = _on_floats(operator.truediv, keeps_whole=False)
floordiv = _on_floats(operator.floordiv, _floor_quotient)
mod = _on_floats(operator.mod, lambda a, b: a - _single(b * _floor_quotient(a, b)))

ARITHMETIC = {"add": add, "sub": sub, "mul": mul, "truediv": truediv, "floordiv": floordiv, "mod": mod, "pow": pow}
