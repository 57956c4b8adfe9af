"""What rules are written in: primitives, and symbolic values that append them to a program."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import fx

from ms_compat.prim._program import Program, Spec, Specs, results

PRIMITIVES: dict[str, Primitive] = {}


@dataclasses.dataclass(eq=False, repr=False)
class Primitive:
    """One primitive and all its rules. Each rule ends with the operands, and then takes the attributes by keyword."""

    name: str

    shape: Callable[..., Specs]
    """The shapes and types of the results."""

    lower: Callable[..., Any]
    """An ATen operator that takes the operands as they are, or a function that returns a `Call` of one."""

    tangent: Callable[..., Any] | None = None
    """`(dots, result)`: the tangent of the result, from those of the operands. None is zero, here and in `dots`."""

    transpose: Callable[..., Any] | None = None
    """`(bar, linear)`: a cotangent for each operand that `linear` flags, or None if it is not linear in those."""

    shortcut: Callable[..., Value | None] | None = None
    """A simpler equivalent, if there is one."""

    elementwise: bool = False
    """Operands are broadcast to one shape, and numbers among them become constants."""

    commutative: bool = False
    is_random: bool = False

    def __post_init__(self) -> None:
        self.__name__ = self.name
        PRIMITIVES[self.name] = self

    def __repr__(self) -> str:
        return self.name

    def __call__(self, *operands: Any, **attrs: Any) -> Any:
        values = _aligned(operands) if self.elementwise else operands
        if self.shortcut and (simpler := self.shortcut(*values, **attrs)) is not None:
            return simpler
        if self.commutative:
            values = sorted(values, key=lambda value: value.node.meta["serial"])
        return self.emit(values[0].program, *values, **attrs)

    def emit(self, program: Program, *operands: Value, fresh: bool = False, **attrs: Any) -> Any:
        """Append exactly this call, and return its result or a list of them."""
        spec = self.shape(*operands, **attrs)
        node = program.emit(self, [value.node for value in operands], attrs, spec, fresh)
        return [Value(each) for each in results(node)] if isinstance(spec, list) else Value(node)


class Call:
    """A call of an ATen operator, with Values among its arguments."""

    def __init__(self, operator: Any, /, *args: Any, **kwargs: Any) -> None:
        self.operator, self.args, self.kwargs = operator, args, kwargs

    def emit(self, program: Program, spec: Specs, fresh: bool = False) -> fx.Node:
        args, kwargs = fx.node.map_aggregate((self.args, self.kwargs), lambda a: a.node if isinstance(a, Value) else a)
        return program.emit(self.operator, args, dict(kwargs), spec, fresh)


def _operator(name: str, swapped: bool = False) -> Callable[[Value, Any], Value]:
    return lambda x, y: PRIMITIVES[name](y, x) if swapped else PRIMITIVES[name](x, y)


class Value:
    """A node, with the arithmetic of a tensor."""

    __slots__ = ("dtype", "node", "program", "shape")

    def __init__(self, node: Any) -> None:
        self.node: fx.Node = node
        self.program: Program = node.graph
        self.shape: tuple[int, ...] = node.meta["spec"].shape
        self.dtype: torch.dtype = node.meta["spec"].dtype

    __add__ = __radd__ = _operator("add_p")
    __mul__ = __rmul__ = _operator("mul_p")
    __sub__, __rsub__ = _operator("sub_p"), _operator("sub_p", swapped=True)
    __truediv__, __rtruediv__ = _operator("div_p"), _operator("div_p", swapped=True)
    __gt__, __lt__ = _operator("gt_p"), _operator("gt_p", swapped=True)
    __ge__, __le__ = _operator("ge_p"), _operator("ge_p", swapped=True)
    __matmul__ = _operator("matmul_p")

    def __neg__(self) -> Value:
        return self * -1 if self.dtype.is_floating_point else 0 - self

    @property
    def spec(self) -> Spec:
        return Spec(self.shape, self.dtype)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def made_by(self, name: str) -> bool:
        """Whether a shortcut may treat this as a result of that primitive."""
        return self.node.target is PRIMITIVES[name] and self.node not in self.program.pinned

    @property
    def operand(self) -> Value:
        """The first operand of the primitive that made this."""
        return Value(self.node.args[0])

    @property
    def number(self) -> Any:
        """The value of every element, if that is known."""
        return self.node.kwargs["value"] if self.made_by("fill_constant_p") else None

    def full(self, value: Any, shape: Sequence[int] | None = None, dtype: torch.dtype | None = None) -> Value:
        """A constant, by default of this shape and type."""
        return fill(self.program, value, Spec(self.shape if shape is None else tuple(shape), dtype or self.dtype))

    def constant(self, t: torch.Tensor) -> Value:
        return Value(self.program.constant(t.to(self.program.device)))

    def to(self, dtype: torch.dtype) -> Value:
        return PRIMITIVES["cast_p"](self, dtype=dtype)

    def reshape(self, shape: Sequence[int]) -> Value:
        return PRIMITIVES["reshape_p"](self, shape=tuple(shape))

    def broadcast(self, shape: Sequence[int]) -> Value:
        return PRIMITIVES["broadcast_p"](self, shape=tuple(shape))

    def permute(self, axes: Sequence[int]) -> Value:
        return PRIMITIVES["transpose_p"](self, axes=tuple(axes))

    def swap(self, first: int = -1, second: int = -2) -> Value:
        axes = list(range(self.ndim))
        axes[first], axes[second] = axes[second], axes[first]
        return self.permute(axes)

    def sum(self, axes: Sequence[int]) -> Value:
        """The summed axes stay, with length 1."""
        return PRIMITIVES["reduce_sum_p"](self, axes=tuple(axes))

    def slice(self, axis: int, start: int, stop: int, step: int = 1) -> Value:
        return PRIMITIVES["slice_select_p"](self, axis=axis, start=start, stop=stop, step=step)

    def alias(self) -> Value:
        """The same value, as a variable of its own."""
        return PRIMITIVES["reshape_p"].emit(self.program, self, shape=self.shape, fresh=True)


def fill(program: Program, value: Any, spec: Spec, fresh: bool = False) -> Value:
    number = float(value) if spec.dtype.is_floating_point else bool(value) if spec.dtype is torch.bool else int(value)
    return PRIMITIVES["fill_constant_p"].emit(program, shape=spec.shape, dtype=spec.dtype, value=number, fresh=fresh)


def broadcast_shape(shapes: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """Of shapes that are known to fit."""
    rank = max(map(len, shapes))
    columns = zip(*((1,) * (rank - len(shape)) + shape for shape in shapes), strict=True)
    return tuple(0 if 0 in lengths else max(lengths) for lengths in columns)


def _aligned(operands: Sequence[Any]) -> Sequence[Value]:
    """A number takes the type of the last Value, which for `select_p` must not be the condition."""
    values = [operand for operand in operands if isinstance(operand, Value)]
    shapes = {value.shape for value in values}
    if len(shapes) == 1 and len(values) == len(operands):
        return values
    shape = broadcast_shape(list(shapes))
    return [x.broadcast(shape) if isinstance(x, Value) else values[-1].full(x, shape) for x in operands]
