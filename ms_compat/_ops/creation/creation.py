"""Operators that make tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import torch

from ms_compat._core import arrays, checks, device
from ms_compat._core.aliasing import write_through
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import Type, float32, int32, torch_dtype
from ms_compat._core.errors import op, summarize
from ms_compat._core.integer_tape import untaped
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import NUMBER_TYPES, Number, Operand, as_type, operand, promote
from ms_compat._core.state import state
from ms_compat._core.unsigned import widened
from ms_compat._ops._naming import known_as

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "eye",
    "fill",
    "fills",
    "full",
    "full_like",
    "one_hot",
    "ones",
    "ones_like",
    "scalar_cast",
    "scalar_to_array",
    "scalar_to_tensor",
    "tuple_to_array",
    "zero_",
    "zeros",
    "zeros_like",
]

X = TypeVar("X", bound=TensorBase)


@renamed(shape="size")
@op
def zeros(size: Shape, dtype: Type | None = None) -> Tensor:
    """A tensor of zeros, float32 by default."""
    size = checks.integers("size", size, at_least=0)
    return wrap(torch.zeros(size, dtype=torch_dtype(dtype, torch.float32), device=device.current()))


@renamed(size="shape", type="dtype")
@op
def ones(shape: Shape, dtype: Type | None = None) -> Tensor:
    """A tensor of ones, float32 by default."""
    shape = checks.integers("shape", shape, at_least=0)
    return wrap(torch.ones(shape, dtype=torch_dtype(dtype, torch.float32), device=device.current()))


@op
def full(size: Shape, fill_value: Operand, *, dtype: Type | None = None) -> Tensor:
    """A tensor filled with one value. The default type is int64, whatever the value."""
    shape = checks.integers("size", checks.instance("size", size, tuple, list, TensorBase), at_least=0)
    return wrap(filled(shape, fill_value, torch_dtype(dtype, torch.int64), device.current()))


@op
def fill(type: Type, shape: Shape, value: Operand) -> Tensor:
    """`full`, with the type first."""
    return full(shape, value, dtype=checks.instance("type", type, Type))


@op
def full_like(input: TensorBase, fill_value: Operand, *, dtype: Type | None = None) -> Tensor:
    """`fill_value` in the shape, and by default the type, of `input`."""
    t = unwrap(input)
    return wrap(filled(t.shape, fill_value, torch_dtype(dtype, t.dtype), t.device))


@op
def fills(x: TensorBase, value: Operand) -> Tensor:
    """`full_like`, in the type of `x`."""
    if isinstance(value, TensorBase):
        checks.rank("value", value._t, 0)
    return full_like(x, value)


@op
@known_as("fill_")
def fill_in_place(input: X, value: Operand) -> X:
    """Overwrite every element with `value`."""
    t = unwrap_exact(input)
    values = filled(t.shape, value, t.dtype, t.device)
    del t  # under a gradient, memory that is still held is copied before a write
    write_through(input, values)
    return input


def zero_(input: X) -> X:
    """Overwrite every element with 0."""
    return fill_in_place(input, 0)


def filled(shape: Sequence[int], value: Operand, dtype: torch.dtype, where: torch.device) -> torch.Tensor:
    """`torch.full` takes no tensor, and refuses a number that a cast would wrap round or make infinite."""
    t = as_type(operand(value), dtype, where)
    return (t.reshape(()) if t.numel() == 1 else t).expand(shape).clone()


@op
def zeros_like(input: Any, *, dtype: Type | None = None) -> Any:
    """Zeros in the shape, and by default the type, of a tensor, or of each item in nested tuples and lists."""
    return _filled_like(input, 0, dtype)


@renamed(input_x="input")
@op
def ones_like(input: Any, *, dtype: Type | None = None) -> Any:
    """Ones in the shape, and by default the type, of a tensor, or of each item in nested tuples and lists."""
    return _filled_like(input, 1, dtype)


def _filled_like(input: Any, value: int, dtype: Type | None) -> Any:
    if isinstance(input, tuple | list):
        items = [type(x)(value) if isinstance(x, NUMBER_TYPES) else _filled_like(x, value, dtype) for x in input]
        return items if isinstance(input, list) and state.graph else tuple(items)
    t = untaped(unwrap(input))
    return wrap(torch.full_like(t, value, dtype=torch_dtype(dtype, t.dtype)))


@renamed(t="dtype")
@op
def eye(n: int, m: int | None = None, dtype: Type | None = None) -> Tensor:
    """A matrix with ones on its diagonal, float32 by default."""
    rows = checks.integer("n", n, at_least=0)
    columns = rows if m is None else checks.integer("m", m, at_least=0)
    return wrap(
        torch.eye(rows, columns, dtype=torch.bool, device=device.current()).to(torch_dtype(dtype, torch.float32))
    )


@op
def one_hot(indices: TensorBase, depth: int, on_value: Operand = 1, off_value: Operand = 0, axis: int = -1) -> Tensor:
    """A new axis of length `depth`, with `on_value` at each index. An index outside it leaves all `off_value`."""
    index = checks.indices("indices", unwrap_exact(indices))
    axis = checks.axis("axis", axis, index.ndim + 1)
    classes = torch.arange(checks.integer("depth", depth, at_least=0), device=index.device)
    hot = index.unsqueeze(axis) == classes.reshape(-1, *[1] * (index.ndim - axis))
    on, off = (value.to(index.device) for value in promote(on_value, off_value))
    return wrap(widened(torch.where, hot, on, off, modular=True))


@op
def scalar_to_tensor(input_x: Number, dtype: Type = float32) -> Tensor:
    """A number as a tensor with no axes."""
    if isinstance(input_x, TensorBase):
        raise TypeError(f"'input_x' must be a number, but got {summarize(input_x)}.")
    return wrap(
        as_type(checks.instance("input_x", operand(input_x), *NUMBER_TYPES), torch_dtype(dtype), device.current())
    )


@op
def scalar_to_array(input_x: float) -> Tensor:
    """An int as an int32 tensor, or a float as a float32 one."""
    return scalar_to_tensor(input_x, int32 if isinstance(input_x, int) else float32)


@op
def scalar_cast(input_x: Number, input_y: Type) -> Number:
    """The number that `input_x` becomes in the type `input_y`."""
    number = checks.instance("input_x", input_x, bool, int, float)
    return as_type(number, torch_dtype(input_y, name="input_y"), torch.device("cpu")).item()


@op
def tuple_to_array(input_x: Sequence[float]) -> Tensor:
    """A vector of int32 if the first item is an int, and otherwise of float32."""
    if not checks.instance("input_x", input_x, tuple, list, range):
        raise ValueError("'input_x' must not be empty.")
    return wrap(arrays.from_data(tuple(input_x), torch.int32 if isinstance(input_x[0], int) else torch.float32))
