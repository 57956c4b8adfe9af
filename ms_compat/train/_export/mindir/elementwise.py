"""Translations of the elementwise operators. MindSpore's kernels want operands of one type."""

from __future__ import annotations

import functools
import math
from typing import Any

import torch

from ms_compat._core.aten import aten
from ms_compat.train._export.mindir.builder import TRANSLATIONS, Builder, Ref, translates

_UNARY = """
    abs=Abs acos=ACos acosh=Acosh asin=Asin asinh=Asinh atan=Atan atanh=Atanh cos=Cos cosh=Cosh erf=Erf erfc=Erfc
    exp=Exp expm1=Expm1 hardsigmoid=HSigmoid hardswish=HSwish log=Log log1p=Log1p neg=Neg reciprocal=Reciprocal
    relu=ReLU rsqrt=Rsqrt sigmoid=Sigmoid sign=Sign sin=Sin sinh=Sinh sqrt=Sqrt tan=Tan tanh=Tanh
"""
_BINARY = (
    "atan2=Atan2 fmod=Mod floor_divide=FloorDiv maximum=Maximum minimum=Minimum mul=Mul pow=Pow remainder=FloorMod"
)
_ROUNDING = "ceil=Ceil floor=Floor trunc=Trunc"
_COMPARISONS = "eq=Equal ne=NotEqual lt=Less le=LessEqual gt=Greater ge=GreaterEqual"
_LOGICAL = "logical_and=LogicalAnd logical_or=LogicalOr logical_not=LogicalNot"
_BITWISE = "bitwise_and=BitwiseAnd bitwise_or=BitwiseOr bitwise_xor=BitwiseXor bitwise_not=Invert"
_OF_TRUTH_VALUES = {
    **dict.fromkeys(["Add", "BitwiseOr", "Maximum"], "LogicalOr"),
    **dict.fromkeys(["Mul", "BitwiseAnd", "Minimum"], "LogicalAnd"),
    "BitwiseXor": "NotEqual",
    "Invert": "LogicalNot",
}


def in_result_type(operator: str, g: Builder, *operands: Any) -> Ref:
    dtype = g.result.dtype
    operator = _OF_TRUTH_VALUES.get(operator, operator) if dtype is torch.bool else operator
    return g.op(operator, *(g.cast(x, dtype) if not isinstance(x, Ref) or x.dtype else x for x in operands))


def _rounded(operator: str, g: Builder, x: Ref) -> Ref:
    return g.op(operator, x) if g.result.is_floating_point() else x


def _compared(operator: str, g: Builder, *operands: Any) -> Ref:
    stand_ins: Any = [
        torch.empty([0] * bool(x.ndim), dtype=x.dtype)
        if isinstance(x, Ref)
        else 0
        if isinstance(x, torch.SymInt)
        else x
        for x in operands
    ]
    dtype = torch.result_type(*stand_ins)
    dtype = torch.int32 if dtype is torch.bool else dtype
    return g.op(operator, *(g.cast(x, dtype) for x in operands))


for _names, _translation in (
    (f"{_UNARY} {_BINARY} {_LOGICAL} {_BITWISE}", in_result_type),
    (_ROUNDING, _rounded),
    (_COMPARISONS, _compared),
):
    for _name, _operator in (pair.split("=") for pair in _names.split()):
        TRANSLATIONS[getattr(aten, _name)] = functools.partial(_translation, _operator)

TRANSLATIONS[aten.round.default] = functools.partial(_rounded, "Rint")
TRANSLATIONS[aten.logical_xor] = functools.partial(in_result_type, "NotEqual")


def _scaled(g: Builder, x: Any, factor: float) -> Any:
    return x if factor == 1 else in_result_type("Mul", g, x, factor)


@translates(aten.add)
def _add(g: Builder, x: Any, y: Any, alpha: float = 1) -> Ref:
    return in_result_type("Add", g, x, _scaled(g, y, alpha))


@translates(aten.sub)
def _sub(g: Builder, x: Any, y: Any, alpha: float = 1) -> Ref:
    return in_result_type("Sub", g, x, _scaled(g, y, alpha))


@translates(aten.div)
def _div(g: Builder, x: Any, y: Any, rounding_mode: str | None = None) -> Ref:
    return in_result_type({None: "RealDiv", "floor": "FloorDiv", "trunc": "TruncateDiv"}[rounding_mode], g, x, y)


@translates(aten.log2, aten.log10)
def _log(g: Builder, x: Ref) -> Ref:
    return _scaled(g, in_result_type("Log", g, x), 1 / math.log(2 if g.operator is aten.log2 else 10))


@translates(aten.isnan, aten.isinf)
def _is_special(g: Builder, x: Ref) -> Ref:
    floats = x if x.dtype and x.dtype.is_floating_point else g.cast(x, torch.float32)
    return g.op("IsNan" if g.operator is aten.isnan else "IsInf", floats)


@translates(aten.clamp, aten.hardtanh)
def _clamp(g: Builder, x: Ref, min: Any = None, max: Any = None) -> Ref:
    if g.operator is aten.hardtanh:
        min, max = -1 if min is None else min, 1 if max is None else max
    if (min, max) == (0, 6) and g.result.is_floating_point():
        return in_result_type("ReLU6", g, x)
    x = x if min is None else in_result_type("Maximum", g, x, min)
    return x if max is None else in_result_type("Minimum", g, x, max)


@translates(aten.where.self)
def where(g: Builder, condition: Ref, x: Any, y: Any) -> Ref:
    operands = condition, g.cast(x, g.result.dtype), g.cast(y, g.result.dtype)
    return g.op("Select", *(g.broadcast(operand, g.result.shape) for operand in operands))


@translates(aten.leaky_relu)
def _leaky_relu(g: Builder, x: Ref, negative_slope: float = 0.01) -> Ref:
    return g.op("Maximum" if negative_slope <= 1 else "Minimum", x, _scaled(g, x, negative_slope))


@translates(aten.elu)
def _elu(g: Builder, x: Ref, alpha: float = 1, scale: float = 1, input_scale: float = 1) -> Ref:
    below = g.op("Expm1", _scaled(g, in_result_type("Minimum", g, x, 0), input_scale))
    return _scaled(g, g.op("Add", g.op("ReLU", x), _scaled(g, below, alpha)), scale)


@translates(aten.gelu)
def _gelu(g: Builder, x: Ref, approximate: str = "none") -> Ref:
    if approximate == "tanh":
        return g.op("GeLU", x)
    return g.op("Mul", _scaled(g, x, 0.5), in_result_type("Add", g, g.op("Erf", _scaled(g, x, 0.5**0.5)), 1))
