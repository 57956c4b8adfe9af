"""The values of a Tensor that is made from a shape and an initializer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from ms_compat._core import arrays, device, torch_internals
from ms_compat._core.dtypes import Type, numpy_dtype, torch_dtype
from ms_compat._core.slot import Box, Recipe
from ms_compat._core.state import state


def recipe_for(shape: tuple[int, ...], dtype: Type, init: Any) -> Recipe | None:
    """None if `init` must run now: a user's own may draw from `numpy.random`, and a tracer must see the result."""
    if not hasattr(init, "_plan") or state.trace is not None or torch_internals.is_traced():
        return None
    if (fill := init._plan(shape, numpy_dtype(dtype))) is None:
        return None

    def source(box: Box) -> torch.Tensor:
        array = np.zeros([len(span) for span in box], numpy_dtype(dtype))
        fill(array, box)
        return arrays.on_host(array, copy=False)

    with torch_internals.outside_transforms():
        return Recipe(torch.empty(shape, dtype=torch_dtype(dtype), device="meta"), device.current(), source)


def recipe_of(data: Any) -> Recipe | None:
    """For a copy of an array. A loader makes a Parameter of one to hand it on, which then takes no second copy."""
    if not isinstance(data, np.ndarray) or state.trace is not None or torch_internals.is_traced():
        return None
    with torch_internals.outside_transforms():
        return Recipe.keeping(arrays.on_host(np.asarray(data), copy=True), device.current())


def filled(shape: tuple[int, ...], dtype: Type, init: Callable[[np.ndarray], Any] | None) -> torch.Tensor:
    array = np.zeros(shape, numpy_dtype(dtype))
    if init is not None:
        init(array)
    return arrays.from_numpy(array, copy=False)
