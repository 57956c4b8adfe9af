"""MindSpore's `repr` of a tensor. Log parsers depend on it."""

import itertools
from collections.abc import Iterator
from typing import Any

import torch

from ms_compat._core.dtypes import from_torch_dtype

_EDGE = 3  # items shown at each end of a long axis
_LONGEST_WHOLE_VECTOR = 1000
_SCIENTIFIC = {torch.float16: "11.4e", torch.float32: "15.8e", torch.float64: "15.8e"}
_ITEMS_PER_LINE = {torch.float32: 12, torch.float64: 12, torch.float16: 12, torch.bool: 12}


def tensor_repr(t: torch.Tensor) -> str:
    head = f"Tensor(shape={list(t.shape)}, dtype={from_torch_dtype(t.dtype)}, value="
    if t.is_meta:
        return f"{head} <meta>)"
    if t.ndim == 0:
        return f"{head} {general(t.item())})"
    separator = " " if t.ndim == 1 else "\n"
    if t.numel() == 0:
        return f"{head}{separator})"
    cut = [length > (_LONGEST_WHOLE_VECTOR if t.ndim == 1 else 2 * _EDGE) for length in t.shape]
    for axis in itertools.compress(range(t.ndim), cut):
        t = torch.cat([t.narrow(axis, 0, _EDGE), t.narrow(axis, -_EDGE, _EDGE)], axis)
    return f"{head}{separator}{_nest(iter(_cells(t)), t, cut, 0)})"


def general(value: Any) -> str:
    """A number as C++ prints it by default."""
    if isinstance(value, complex):
        return f"{value.real:g}{value.imag:+g}j"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _cells(t: torch.Tensor) -> list[str]:
    values = t.reshape(-1).tolist()
    if t.dtype in _SCIENTIFIC:
        return [format(value, _SCIENTIFIC[t.dtype]) for value in values]
    cells = [general(value) for value in values]
    width = len("False") if t.dtype is torch.bool else 0 if t.is_complex() else max(map(len, cells))
    return [cell.rjust(width) for cell in cells]


def _nest(cells: Iterator[str], t: torch.Tensor, cut: list[bool], axis: int) -> str:
    indent = " " * (axis + 1)
    if axis < t.ndim - 1:
        items = [_nest(cells, t, cut, axis + 1) for _ in range(t.shape[axis])]
        comma, gap = f",\n{indent}", f",\n{indent}...\n{indent}"
    else:
        per_line = _ITEMS_PER_LINE.get(t.dtype, 24)
        items = [("\n " if i and i % per_line == 0 else "") + next(cells) for i in range(t.shape[axis])]
        comma, gap = ", ", " ... "
    halves = (items[:_EDGE], items[_EDGE:]) if cut[axis] else (items,)
    return f"[{gap.join(comma.join(half) for half in halves)}]"
