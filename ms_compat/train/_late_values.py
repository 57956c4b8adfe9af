"""A checkpoint's values, copied as late as can be. In a split model, no process may hold them all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ms_compat import _split
from ms_compat._core import arrays, device, dtypes
from ms_compat._core.slot import Box, Recipe
from ms_compat._core.state import settings
from ms_compat._core.torch_internals import outside_transforms
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.formats.stored import Stored


def loaded(name: str, value: Stored, path: Path | None = None) -> Parameter:
    """In a split model, a Parameter that reads its file when it is drawn. Otherwise one that has read it.

    That shares what it has read with the network that it is loaded into, and the first to be used takes a copy.
    """
    if not settings.splits:
        with outside_transforms():
            recipe = Recipe.keeping(arrays.on_host(value.array(), copy=False), device.current())
        return Parameter._later(recipe, name)
    before = path and _version(path)

    def source(box: Box) -> torch.Tensor:
        if path is not None and _version(path) != before:
            raise RuntimeError(f"{path} has changed since it was loaded, and {name!r} had not been read from it yet.")
        index: Any = (*(slice(span.start, span.stop) for span in box), ...)
        return arrays.on_host(value.array()[index], copy=True)

    dtype = dtypes.torch_dtype(dtypes.from_numpy_dtype(value.dtype))
    return Parameter._later(
        Recipe(torch.empty(value.shape, dtype=dtype, device="meta"), device.current(), source), name
    )


def _version(path: Path) -> tuple[int, ...]:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns


def to_save(x: Tensor, is_gathered: bool) -> Stored:
    """The values of `x`, which are gathered or drawn when they are written, and then dropped."""
    gathers = is_gathered and _split.cut_of(x) is not None

    def chunks() -> Iterator[bytes]:
        t = _split.whole_values(x) if gathers else x._t if x._recipe is None else x._recipe.draw()
        return Stored.of(arrays.to_numpy(t)).chunks()

    shape = x._layout.shape if gathers and isinstance(x, Parameter) else x.shape
    return Stored(np.dtype(dtypes.numpy_dtype(x.dtype)), shape, chunks)
