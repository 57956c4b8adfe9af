"""Operators that place values at the positions that an index or a mask names, along any axis."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import TensorBase, unwrap, unwrap_exact, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op
from ms_compat._core.integer_tape import untaped
from ms_compat._core.old_calls import renamed
from ms_compat._core.promotion import Number, Operand, as_type, operand
from ms_compat._core.unsigned import widened
from ms_compat._ops._naming import known_as
from ms_compat._ops.indexing import _combining
from ms_compat._ops.indexing._bounds import from_start, indexed, within
from ms_compat._ops.indexing._combining import Combine
from ms_compat._ops.indexing.slice_scattering import fitted, into_rows, stored

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = [
    "index_add",
    "index_fill",
    "inplace_add",
    "inplace_index_add",
    "inplace_sub",
    "inplace_update",
    "put_",
    "scatter",
    "tensor_scatter_elements",
]


@op
@declare.refused("An index out of range, where MindSpore's CPU silently stops part way (RuntimeError)")
def tensor_scatter_elements(
    input_x: TensorBase, indices: TensorBase, updates: TensorBase, axis: int = 0, reduction: str = "none"
) -> Tensor:
    """The inverse of `gather_elements`: a copy of `input_x` with each update written, or added, at its index."""
    checks.shape_is("updates", unwrap(updates), unwrap(indices).shape)
    adds = checks.one_of("reduction", checks.instance("reduction", reduction, str), ("none", "add")) == "add"
    return scatter_elements(input_x, axis, indices, updates, "add" if adds else None)


@declare.refused("An index out of range, where MindSpore's CPU silently stops part way (RuntimeError)")
def scatter(input: TensorBase, axis: int, index: TensorBase, src: Operand) -> Tensor:
    """A copy of `input`, with each element of `src` written where `index` replaces its position along `axis`."""
    return scatter_elements(input, axis, index, src, None)


@indexed()
@known_as("scatter")
def scatter_elements(input: TensorBase, dim: int, index: TensorBase, src: Operand, reduce: str | None) -> Tensor:
    """`scatter`, which may "add" or "multiply" instead. `src` may be a number, or be larger than `index`."""
    t, given = unwrap(input), checks.indices("index", unwrap(index))
    dim = checks.axis("dim", dim, t.ndim)
    if isinstance(src, TensorBase):
        new = unwrap(src)
        checks.same_dtype("input", t, "src", new)
        if new.ndim == given.ndim:
            new = new[tuple(map(slice, given.shape))]  # torch would, but then it has no gradient
    else:
        new = as_type(operand(src), t.dtype, t.device).expand(given.shape)

    def kernel(t: torch.Tensor, positions: torch.Tensor, new: torch.Tensor) -> torch.Tensor:
        if checks.one_of("reduce", reduce, (None, "add", "multiply")) == "multiply":
            return t.scatter_reduce(dim, positions, new, "prod")
        return t.scatter_add(dim, positions, new) if reduce else t.scatter(dim, positions, new)

    length = t.shape[dim] if t.ndim else 1
    with within("index", given, -length, length):
        return wrap(_combining.apply(kernel, t, from_start(given, length), new))


def _along(combine: Combine, t: torch.Tensor, axis: int, index: torch.Tensor, slices: torch.Tensor) -> torch.Tensor:
    """`t`, with the slices of `slices` along `axis` combined into those that a vector of positions names."""
    axis, positions = checks.axis("axis", axis, t.ndim), checks.rank("index", index, 0, 1).reshape(-1)
    whole = torch.atleast_1d(t)
    shape = (*whole.shape[:axis], len(positions), *whole.shape[axis + 1 :])
    rows = checks.shape_is("source", torch.atleast_1d(slices), shape).movedim(axis, 0)
    with within("index", positions, 0, whole.shape[axis]):
        return into_rows(combine, whole.movedim(axis, 0), positions, rows).movedim(0, axis).reshape(t.shape)


@indexed()
@declare.no_effect("use_lock check_index_bound", "Updates take no lock, and indices are always checked")
def index_add(
    x: TensorBase, indices: TensorBase, y: TensorBase, axis: int, use_lock: bool = True, check_index_bound: bool = True
) -> Tensor:
    """Add the slices of `y` to those of `x` at `indices` along `axis`, and return the new value of `x`."""
    checks.flag("use_lock", use_lock)
    checks.flag("check_index_bound", check_index_bound)
    t, index = unwrap_exact(x), checks.indices("indices", unwrap(indices))
    return stored(x, _along(_combining.add, t, axis, index, fitted("y", y, t)))


def inplace_index_add(var: TensorBase, indices: TensorBase, updates: TensorBase, axis: int) -> Tensor:
    """`index_add`, under other keyword names."""
    return index_add(var, indices, updates, axis)


@indexed()
@known_as("index_add")
def index_added(input: TensorBase, dim: int, index: TensorBase, source: TensorBase, alpha: Number = 1) -> Tensor:
    """A copy of `input`, with `alpha` times the slices of `source` added at `index` along `dim`."""
    t, new = unwrap(input), unwrap(source)
    checks.same_dtype("input", t, "source", new)
    if checks.instance("alpha", alpha, int, float, bool) != 1:
        new = widened(torch.mul, new, alpha, modular=True).to(t.dtype)
    return wrap(_along(_combining.add, t, dim, checks.indices("index", unwrap(index)), new))


@indexed()
def index_copy(input: TensorBase, dim: int, index: TensorBase, tensor: TensorBase) -> Tensor:
    """A copy of `input`, with the slices of `tensor` at `index` along `dim`."""
    t, new = unwrap(input), unwrap(tensor)
    checks.same_dtype("input", t, "tensor", new)
    return wrap(_along(_combining.replace, t, dim, checks.indices("index", unwrap(index)), new))


@renamed(dim="axis")
@indexed()
def index_fill(x: TensorBase, axis: int | TensorBase, index: TensorBase, value: Operand) -> Tensor:
    """A copy of `x`, with `value` in the slices at `index` along `axis`."""
    t, given = unwrap(x), checks.rank("index", checks.indices("index", unwrap(index)), 0, 1)
    axis, fill = checks.axis("axis", axis, t.ndim), checks.rank("value", as_type(operand(value), t.dtype, t.device), 0)
    length = t.shape[axis] if t.ndim else 1
    with within("index", given, -length, length):
        chosen = t.new_zeros(length, dtype=torch.bool).index_fill(0, given, True)
    mask = chosen.reshape([length if other == axis else 1 for other in range(t.ndim)])
    return wrap(widened(torch.where, mask, fill, t, modular=True))


@op
def index_put(input: TensorBase, indices: Sequence[TensorBase], values: TensorBase, accumulate: bool = False) -> Tensor:
    """A copy of `input`, with `values` written or added at `input[indices]`."""
    t, new = unwrap(input), unwrap(values)
    checks.same_dtype("input", t, "values", new)
    given = [untaped(unwrap(index)) for index in checks.instance("indices", indices, tuple, list)]
    positions = tuple(index if index.dtype is torch.bool else checks.indices("indices", index) for index in given)
    kernel = functools.partial(torch.index_put, accumulate=checks.flag("accumulate", accumulate))
    try:
        return wrap(_combining.apply(kernel, t, positions, new))
    except IndexError as error:
        raise ValueError(f"'indices' do not fit shape {tuple(t.shape)}: {error}") from error


@op
def masked_scatter(input: TensorBase, mask: TensorBase, source: TensorBase) -> Tensor:
    """A copy of `input`, with the leading elements of `source`, in order, where `mask` holds."""
    t, new = unwrap(input), unwrap(source)
    checks.same_dtype("input", t, "source", new)
    where = checks.boolean("mask", unwrap(mask)).expand(t.shape)
    return wrap(_combining.apply(torch.masked_scatter, t, where, new))


@indexed()
def put_(input: TensorBase, index: TensorBase, source: TensorBase, accumulate: bool = False) -> Any:
    """Write or add `source` to `input` at positions in the flattened tensor, and return `input`."""
    t, given = unwrap_exact(input), checks.indices("index", unwrap(index)).reshape(-1)
    combine = _combining.add if checks.flag("accumulate", accumulate) else _combining.replace
    with within("index", given, -t.numel(), t.numel()):
        flat = into_rows(combine, t.reshape(-1), from_start(given, t.numel()), fitted("source", source, t).reshape(-1))
    stored(input, flat.reshape(t.shape))
    return input


@op
def itemset(input: TensorBase, *args: Any) -> Tensor:
    """A copy with one element changed: `(value)` for the only one, `(flat_position, value)` or `(index, value)`."""
    t = unwrap(input)
    if len(args) not in (1, 2):
        raise ValueError(f"the arguments must be a value, or a position and a value, but got {len(args)} of them.")
    if len(args) == 1 and t.numel() != 1:
        raise IndexError(f"a tensor of shape {tuple(t.shape)} needs a position as well as a value.")
    position = args[0] if len(args) == 2 else 0
    if isinstance(position, tuple) and len(position) != t.ndim:
        raise IndexError(f"the index {position} must have an entry for each axis of shape {tuple(t.shape)}.")
    result = t.clone(memory_format=torch.contiguous_format)
    target = result if isinstance(position, tuple) else result.view(-1)
    target[checks.integers("index", position)] = as_type(operand(args[-1]), t.dtype, t.device)
    return wrap(result)


def _change_rows(combine: Combine, x: TensorBase, v: TensorBase, indices: Any, from_end: bool = False) -> Tensor:
    """MindSpore defines the gradient of these operators as zero."""
    t, new = untaped(unwrap(x)).detach(), untaped(unwrap(v)).detach()
    checks.same_dtype("x", t, "v", new)
    if isinstance(indices, TensorBase):
        given = checks.indices("indices", unwrap(indices)).reshape(-1)
    else:
        given = torch.tensor(checks.integers("indices", indices), device=t.device)
    with within("indices", given, -len(t) if from_end else 0, len(t)):
        return wrap(into_rows(combine, t, from_start(given, len(t)) if from_end else given, new))


@indexed(ValueError)
def inplace_add(x: TensorBase, v: TensorBase, indices: Ints) -> Tensor:
    """A copy of `x`, despite the name, with the rows of `v` added at `indices`."""
    return _change_rows(_combining.add, x, v, indices)


@indexed(ValueError)
def inplace_sub(x: TensorBase, v: TensorBase, indices: Ints) -> Tensor:
    """A copy of `x`, despite the name, with the rows of `v` subtracted at `indices`."""
    return _change_rows(_combining.subtract, x, v, indices)


@indexed()
def inplace_update(x: TensorBase, v: TensorBase, indices: Ints | TensorBase) -> Tensor:
    """A copy of `x`, despite the name, with the rows of `v` at `indices`."""
    return _change_rows(_combining.replace, x, v, indices, from_end=True)
