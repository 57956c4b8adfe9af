"""The operators of MindSpore's compiler, on tuples, numbers and functions. Users write them as plain Python."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core.base import wrap
from ms_compat.common.tensor import Tensor
from ms_compat.nn._func_graph import Closure

Table = dict[str, Callable[..., Any]]


def _under_names(rows: Table) -> Table:
    return {name: kernel for names, kernel in rows.items() for name in names.split()}


def _number(x: Any) -> Any:
    return x._t.item() if isinstance(x, Tensor) else x


def _replaced(items: Sequence[Any], index: int, value: Any) -> Any:
    changed = list(items)
    changed[_number(index)] = value
    return type(items)(changed)  # type: ignore[call-arg]


def _slice(items: Sequence[Any], *bounds: Any) -> Any:
    return items[slice(*map(_number, bounds))]


STRUCTURAL: Table = _under_names(
    {
        "MakeTuple make_tuple RealMakeTuple": lambda *items: items,
        "make_list MakeList RealMakeList": lambda *items: list(items),
        "TupleGetItem tuple_getitem RealTupleGetItem list_getitem ListGetItem": lambda items, i: items[_number(i)],
        "tuple_setitem list_setitem": _replaced,
        "Partial": lambda closure, *arguments: Closure(closure.function, closure.arguments + arguments),
        "Switch": lambda condition, one, other: one if _number(condition) else other,
        "SwitchLayer switch_layer": lambda index, closures: closures[_number(index)],
        "TensorMove": lambda x: wrap(x._t.clone()),
    }
)
"""They have no effects, and may hold tokens."""

TABLE: Table = _under_names(
    {
        "ScalarAdd scalar_add SequenceAdd": operator.add,
        "ScalarSub scalar_sub": operator.sub,
        "ScalarMul scalar_mul SequenceMul": operator.mul,
        "ScalarDiv scalar_div": operator.truediv,
        "ScalarFloorDiv ScalarFloordiv scalar_floordiv": operator.floordiv,
        "ScalarMod scalar_mod": operator.mod,
        "ScalarPow scalar_pow": operator.pow,
        "ScalarUadd scalar_uadd": operator.pos,
        "ScalarUsub scalar_usub": operator.neg,
        "ScalarLog scalar_log": math.log,
        "ScalarMax": torch.sym_max,
        "ScalarMin": torch.sym_min,
        "ScalarEq scalar_eq bool_eq tuple_equal list_equal": operator.eq,
        "ScalarNe scalar_ne": operator.ne,
        "ScalarLt scalar_lt": operator.lt,
        "ScalarLe scalar_le": operator.le,
        "ScalarGt scalar_gt": operator.gt,
        "ScalarGe scalar_ge": operator.ge,
        "ScalarBool": bool,
        "BoolNot bool_not": operator.not_,
        "bool_and bit_and": operator.and_,
        "bool_or bit_or": operator.or_,
        "TensorToScalar": _number,
        "TensorToList": lambda x: x._t.tolist(),
        "ListToTensor SequenceToTensor": lambda items, dtype=None: Tensor(items, dtype),
        "ListToTuple": tuple,
        "TupleToList": list,
        "ListAppend list_append": lambda items, item: [*items, item],
        "sequence_len SequenceLen": len,
        "SequenceSlice": _slice,
        "SequenceMax": max,
        "SequenceMin": min,
        "InSequence": lambda item, items: item in items,
        "make_range": lambda *bounds: tuple(range(*map(_number, bounds))),
        "shape_mul": math.prod,
        "identity": lambda x: x,
    }
)
