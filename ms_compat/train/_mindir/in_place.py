"""Writes through views, as a file means them. They depend on neither the release, the mode nor the tape."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core import aliasing
from ms_compat._core.base import ParameterBase, wrap
from ms_compat.common.tensor import Tensor

_OLDER_WRITES = "InplaceAdd", "InplaceSub", "InplaceUpdate", "InplaceUpdateV2", "InplaceIndexAdd"
"""Despite their names, these give a new tensor or write to a Parameter themselves."""


def is_write(operator: str) -> bool:
    return operator.startswith("Inplace") and operator not in _OLDER_WRITES


def is_view(operator: str) -> bool:
    return operator.endswith("View") or operator == "ViewAs"


def snapshot(x: Tensor) -> Tensor:
    """`x` as it is now. Only a Parameter's memory is ever written to."""
    return wrap(x._t.clone() if isinstance(x, ParameterBase) else x._t)


def on_a_copy(kernel: Any, target: Tensor, *operands: Any) -> Tensor:
    kernel(copy := wrap(target._t.clone()), *operands)
    return copy


def write(takes: Sequence[tuple[Callable[..., Any], int]], owner: Tensor, new: Tensor, *arguments: Any) -> None:
    """Put `new` in the part of `owner` that `takes` lead to. Each has a kernel, and its count of `arguments`."""
    value = new._t
    if takes:
        whole, remaining = owner._t, iter(arguments)
        places: Any = wrap(torch.arange(whole.numel(), device=whole.device).view(whole.shape))
        for take, count in takes:
            places = take(places, *itertools.islice(remaining, count))
        value = whole.flatten().index_put((places._t.flatten(),), value.flatten()).view(whole.shape)
    if isinstance(owner, ParameterBase):
        aliasing.assign(owner, value)
    else:
        aliasing.as_if_in_place(owner, value)
