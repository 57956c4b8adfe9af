"""The nodes of a MindIR graph, as the translations of ATen operators add them."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import torch

from ms_compat._core import arrays, dtypes, tree
from ms_compat.formats.mindir.model import Node, Value
from ms_compat.formats.stored import Stored
from ms_compat.train._export.errors import Refusal
from ms_compat.train._mindir.settings import to_number

Length = int | torch.SymInt
F = TypeVar("F", bound=Callable[..., Any])

GRAPH = "network"

TRANSLATIONS: dict[Any, Callable[..., Any]] = {}
"""For each ATen operator, a function of a `Builder` and the operator's arguments."""

_SCALAR_OPERATORS = {"Add": "ScalarAdd", "Mul": "ScalarMul", "FloorDiv": "ScalarFloorDiv", "Mod": "ScalarMod"}
_SCALAR_OPERATORS |= {"CleanDiv": "ScalarFloorDiv", "PythonMod": "ScalarMod"}


def translates(*operators: Any) -> Callable[[F], F]:
    """Each of `operators` is one overload, or stands for all of its own."""

    def register(function: F) -> F:
        TRANSLATIONS.update(dict.fromkeys(operators, function))
        return function

    return register


@dataclasses.dataclass(frozen=True, eq=False)
class Ref:
    """A value in the graph. One that an ATen operator gives, or takes, has a type and a shape."""

    name: str
    dtype: torch.dtype | None = None
    shape: tuple[Length, ...] = ()

    @property
    def ndim(self) -> int:
        return len(self.shape)


def fixed(length: Any) -> int:
    if not isinstance(length, int):
        raise Refusal("it needs a fixed length, and this one is dynamic")
    return length


def is_same(one: Length, other: Length) -> bool:
    """Whether two lengths are equal for every input. `==` would tie the graph to the example's."""
    return str(one) == str(other)


def numpy_dtype(dtype: torch.dtype) -> np.dtype:
    return dtypes.numpy_dtype(dtypes.from_torch_dtype(dtype))


def type_number(dtype: torch.dtype) -> int:
    """2.0 writes a type as an object, and reads either form. 2.10 reads only the number."""
    return to_number("dtype", dtypes.from_torch_dtype(dtype))


class Builder:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.constants: dict[str, Value] = {}
        self.result: Any = None
        """A fake tensor, or several: what the operator at hand gives."""
        self.operator: Any = None
        """That operator, with no overload."""
        self._names: dict[Any, str] = {}
        self._axes: dict[Any, tuple[Ref, int]] = {}

    def op(self, operator: str, *inputs: Any, **settings: Value) -> Ref:
        names = [self.name(value) for value in inputs]
        self.nodes.append(Node(f"node:{len(self.nodes)}", operator, names, settings))
        self.nodes[-1].scope = f"Default/{operator}-op{len(self.nodes)}"
        return Ref(self.nodes[-1].output)

    def item(self, items: Ref, index: int) -> Ref:
        return self.op("TupleGetItem", items, index)

    def name(self, value: Any) -> str:
        if isinstance(value, Ref):
            return value.name
        if isinstance(value, torch.SymInt):
            return self._length(value.node.expr)
        if isinstance(value, tuple | list) and tree.holds(value, (Ref, torch.SymInt, torch.Tensor)):
            return self.op("MakeTuple", *value).name
        if isinstance(value, torch.Tensor):
            key: Any = id(value), len(self.constants)
            value = Stored.of(arrays.to_numpy(value))
        else:
            key = repr(value := tuple(value) if isinstance(value, list) else value)
        if key not in self._names:
            self._names[key] = f"constant_{len(self.constants)}"
            self.constants[self._names[key]] = value
        return self._names[key]

    # Dynamic lengths.

    def note_lengths(self, x: Ref) -> None:
        """Later nodes may read the dynamic lengths of this input."""
        for axis, length in enumerate(x.shape):
            if isinstance(length, torch.SymInt):
                self._axes.setdefault(length.node.expr, (x, axis))

    def _length(self, expression: Any) -> str:
        if expression.is_Integer:
            return self.name(int(expression))
        if expression not in self._names:
            kind, terms = type(expression).__name__, expression.args
            if kind == "Pow" and terms[1].is_Integer and terms[1] > 0:
                kind, terms = "Mul", [terms[0]] * int(terms[1])
            if expression in self._axes:
                x, axis = self._axes[expression]
                length = self.item(self.op("Shape", x), axis)
            elif kind in _SCALAR_OPERATORS:
                operands = [Ref(self._length(term)) for term in terms]
                length = functools.reduce(functools.partial(self.op, _SCALAR_OPERATORS[kind]), operands)
            else:
                raise Refusal("a length does not follow from the lengths of the inputs by sums and products")
            self._names[expression] = length.name
        return self._names[expression]

    # What many translations need.

    def cast(self, x: Any, dtype: torch.dtype) -> Ref:
        """`x` may also be a number."""
        if isinstance(x, torch.SymInt):
            return Ref(self.op("ScalarToTensor", x, type_number(dtype)).name, dtype)
        if isinstance(x, bool | int | float | complex):
            return Ref(self.name(torch.tensor(x, dtype=torch.float64 if type(x) is float else None).to(dtype)), dtype)
        if not isinstance(x, Ref):
            raise Refusal("it takes a number that is computed from a dynamic length or a tensor")
        return x if x.dtype == dtype else Ref(self.op("Cast", x, type_number(dtype)).name, dtype, x.shape)

    def reshape(self, x: Ref, shape: Sequence[Length]) -> Ref:
        """A single dynamic length is left for the operator to work out."""
        dynamic = [not isinstance(length, int) or length < 0 for length in shape]
        lengths = [-1 if is_dynamic and sum(dynamic) == 1 else n for n, is_dynamic in zip(shape, dynamic, strict=True)]
        return Ref(self.op("Reshape", x, lengths).name, x.dtype, tuple(shape))

    def transpose(self, x: Ref, order: Sequence[int]) -> Ref:
        if list(order) == sorted(order):
            return x
        shape = tuple(x.shape[axis] for axis in order) if x.shape else ()
        return Ref(self.op("Transpose", x, list(order)).name, x.dtype, shape)

    def broadcast(self, x: Ref, shape: Sequence[Length]) -> Ref:
        own = (1,) * (len(shape) - x.ndim) + x.shape
        counts = [1 if is_same(have, want) else want for have, want in zip(own, shape, strict=True)]
        if all(is_same(count, 1) for count in counts):
            return x if x.ndim == len(shape) else self.reshape(x, shape)
        if all(isinstance(length, int) for length in shape):
            return Ref(self.op("BroadcastTo", x, shape=tuple(shape)).name, x.dtype, tuple(shape))
        ranked = x if x.ndim == len(shape) else self.reshape(x, own)
        return Ref(self.op("Tile", ranked, counts).name, x.dtype, tuple(shape))

    def slice(self, x: Ref, spans: Mapping[int, tuple[Length, Length | None, int]]) -> Ref:
        """`spans` has the start, the stop and the step along some axes."""
        rows = [spans.get(axis, (0, None, 1)) for axis in range(max(spans) + 1)]
        starts, stops, steps = zip(*rows, strict=True)
        open_ends = sum(1 << axis for axis, stop in enumerate(stops) if stop is None)
        masks = {"begin_mask": 0, "end_mask": open_ends, "ellipsis_mask": 0, "new_axis_mask": 0, "shrink_axis_mask": 0}
        return self.op("StridedSlice", x, starts, [0 if stop is None else stop for stop in stops], steps, **masks)
