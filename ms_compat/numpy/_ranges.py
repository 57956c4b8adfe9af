"""Evenly spaced values, and grids of them. Fractional steps are taken in float32, whatever the result's type."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import checks, device
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.dtypes import bool_, float32, int32
from ms_compat._core.errors import api, op
from ms_compat._core.promotion import Operand
from ms_compat.common import Tensor
from ms_compat.numpy._arguments import (
    ArrayLike,
    DTypeLike,
    along,
    at_least_single,
    converted,
    from_python,
    promoted,
)

__all__ = ["arange", "geomspace", "indices", "ix_", "linspace", "logspace", "meshgrid", "mgrid", "ogrid"]


@op
def arange(start: Operand, stop: Operand | None = None, step: Operand | None = None, dtype: DTypeLike = None) -> Tensor:
    """Values from `start` up to `stop`: int32 if every argument is a Python int, and otherwise float32."""
    given = {type(value) for value in (start, stop, step) if value is not None}
    if dtype is None:
        dtype = bool_ if given == {bool} else int32 if given <= {bool, int} else float32
    first, last = (0, _number("start", start)) if stop is None else (_number("start", start), _number("stop", stop))
    stride = 1 if step is None else _number("step", step)
    count = math.ceil((last - first) / stride)
    if count <= 0:
        raise ValueError(f"there must be a value from 'start' {first} up to 'stop' {last} with 'step' {stride}.")
    if isinstance(first, int) and isinstance(stride, int):
        values = torch.arange(first, first + count * stride, stride, device=device.current())
    else:
        values = _counting(count, device.current()) * stride + first
    return wrap(values).astype(dtype)  # here alone, `int` and `float` have 64 bits


def _number(name: str, value: Any) -> float:
    if isinstance(value, TensorBase):
        value = value._t.item()
    return checks.real(name, int(value) if isinstance(value, bool) else value, ends="()")


def _counting(count: int, where: torch.device) -> torch.Tensor:
    return torch.arange(count, dtype=torch.float32, device=where)


@op
def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> Any:
    """`num` values from `start` to `stop` along a new axis, float32 by default, and with `retstep` their spacing."""
    first, last, steps = _span(start, stop, num, endpoint)
    spacing = (last - first) / max(steps, 1)
    values = first + along(_counting(num, first.device), 0, first.ndim + 1) * spacing
    if endpoint and steps:
        values = torch.cat([values[:-1], last[None]])
    result = _placed(values, axis, dtype)
    return (result, wrap(spacing) if steps else math.nan) if checks.flag("retstep", retstep) else result


@op
def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DTypeLike = None,
    axis: int = 0,
) -> Tensor:
    """`base` to the powers that `linspace` gives."""
    checks.instance("base", base, float, int, bool)
    return converted(wrap(base ** linspace(start, stop, num, endpoint, axis=axis)._t), dtype)


@op
def geomspace(
    start: ArrayLike, stop: ArrayLike, num: int = 50, endpoint: bool = True, dtype: DTypeLike = None, axis: int = 0
) -> Tensor:
    """`num` values from `start` to `stop` along a new axis, each the same multiple of the one before."""
    first, last, steps = _span(start, stop, num, endpoint)
    ratio = (last / first) ** (1 / max(steps, 1))
    return _placed(ratio ** along(_counting(num, first.device), 0, first.ndim + 1) * first, axis, dtype)


def _span(start: ArrayLike, stop: ArrayLike, num: int, endpoint: bool) -> tuple[torch.Tensor, torch.Tensor, int]:
    """The two ends in one shape and type, and the number of steps between them."""
    ends = [unwrap(end) if isinstance(end, TensorBase) else from_python(end, torch.float32) for end in (start, stop)]
    first, last = torch.broadcast_tensors(*promoted(*map(at_least_single, ends)))
    return first, last, checks.integer("num", num, at_least=1) - checks.flag("endpoint", endpoint)


def _placed(values: torch.Tensor, axis: int, dtype: DTypeLike) -> Tensor:
    moved = values.movedim(0, checks.axis("axis", axis, values.ndim))
    return converted(wrap(moved), float32 if dtype is None else dtype)


@op
def meshgrid(*xi: TensorBase, sparse: bool = False, indexing: str = "xy") -> list[Tensor]:
    """Each input, flattened and laid along an axis of its own. "xy" swaps the first two axes."""
    if indexing not in ("xy", "ij"):
        raise TypeError(f"'indexing' must be 'xy' or 'ij', but got {indexing!r}.")
    grids = [along(unwrap(x), axis, len(xi)) for axis, x in enumerate(xi)]
    if indexing == "xy" and len(grids) > 1:
        grids = [grid.transpose(0, 1) for grid in grids]
    if not checks.flag("sparse", sparse):
        grids = torch.broadcast_tensors(*grids)
    return [wrap(grid.clone(memory_format=torch.contiguous_format)) for grid in grids]


@op
def indices(dimensions: Sequence[int], dtype: DTypeLike = int32, sparse: bool = False) -> list[Tensor]:
    """For each axis of a grid, the position of every cell along it."""
    lengths = checks.instance("dimensions", dimensions, tuple, list)
    return meshgrid(*[arange(length, dtype=dtype) for length in lengths], sparse=sparse, indexing="ij")


@op
def ix_(*args: TensorBase) -> tuple[Tensor, ...]:
    """Vectors of indices, shaped so that together they select their cross product."""
    return wrap_all(along(checks.rank("args", unwrap(x), 1), axis, len(args)) for axis, x in enumerate(args))


class _Grid:
    """Indexing with slices gives a grid. An imaginary step is a number of points, which then include the end."""

    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    @api
    def __getitem__(self, keys: slice | tuple[slice, ...]) -> Any:
        axes = [self._points(key) for key in (keys if isinstance(keys, tuple) else [keys])]
        grids = meshgrid(*axes, sparse=self.sparse, indexing="ij")
        if len(grids) == 1:
            return grids[0]
        return grids if self.sparse else wrap(torch.stack(promoted(*map(unwrap, grids))))

    @staticmethod
    def _points(key: slice) -> Tensor:
        start = checks.integer("start", checks.instance("key", key, slice).start)
        stop = checks.integer("stop", key.stop)
        if isinstance(key.step, complex):
            return linspace(start, stop, int(abs(key.step)))
        return arange(start, stop, key.step or 1)


mgrid = _Grid(sparse=False)
ogrid = _Grid(sparse=True)
