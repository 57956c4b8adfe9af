"""Matching what a user gives as cotangents to what a function returned."""

from __future__ import annotations

from typing import Any

import torch

from ms_compat._core import checks, tree
from ms_compat._core.base import TensorBase
from ms_compat._core.errors import summarize
from ms_compat._core.integer_tape import untaped
from ms_compat._core.promotion import operand
from ms_compat._core.state import state


def filled(output: Any, value: float = 1) -> list[torch.Tensor | None]:
    """`value` for every element of every tensor in `output`."""
    return [torch.full_like(untaped(x._t), value) for x in tree.leaves(output, TensorBase)]


def ignored(output: Any) -> list[torch.Tensor | None]:
    return [None] * len(tree.leaves(output, TensorBase))


def matched(output: Any, given: Any, name: str) -> list[torch.Tensor | None]:
    """The cotangent of each tensor in `output`. `given` nests in the same way, and does not broadcast."""
    if isinstance(output, TensorBase):
        given = given[0] if isinstance(given, tuple | list) and len(given) == 1 else given
        value = given._t if isinstance(given, TensorBase) else operand(given)
        if not isinstance(value, torch.Tensor):
            value = torch.full((1,) * output._t.ndim, value, dtype=torch.float64, device=output._t.device)
        if state.graph is not None and value.ndim != output._t.ndim and value.numel() == output._t.numel() == 1:
            value = value.reshape(output._t.shape)
        return [checks.shape_is(name, value, output._t.shape)]
    if not tree.holds(output, TensorBase):
        return []
    if isinstance(output, dict) and isinstance(given, dict) and given.keys() == output.keys():
        return [seed for key in output for seed in matched(output[key], given[key], name)]
    if not isinstance(given, tuple | list) or len(given) != len(output):
        raise RuntimeError(f"'{name}' must nest like the output, {summarize(output)}, but got {summarize(given)}.")
    parts = output.values() if isinstance(output, dict) else output
    return [seed for part, cotangent in zip(parts, given, strict=True) for seed in matched(part, cotangent, name)]


def split_aux(output: Any) -> tuple[Any, tuple[Any, ...]]:
    """The output to differentiate, and the others."""
    if not isinstance(output, tuple) or len(output) < 2:
        raise ValueError(f"'has_aux' needs a tuple of two or more outputs, but got {summarize(output)}.")
    return output[0], output[1:]
