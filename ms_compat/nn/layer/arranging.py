"""Layers that rearrange a tensor, or make one."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, float32, int32
from ms_compat._core.errors import api
from ms_compat._core.promotion import Operand
from ms_compat._ops.creation import creation
from ms_compat._ops.linalg import bands, diagonals
from ms_compat._ops.shape import blocks, reordering, shaping
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.ops import primitives

__all__ = [
    "ChannelShuffle",
    "MatrixDiag",
    "MatrixDiagPart",
    "MatrixSetDiag",
    "OneHot",
    "PixelShuffle",
    "PixelUnshuffle",
    "Range",
    "Roll",
    "Tril",
    "Triu",
    "Unflatten",
]


class Unflatten(Cell):
    """Split one axis into several."""

    @api
    def __init__(self, axis: int, unflattened_size: Sequence[int]) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)
        self.unflattened_size = tuple(checks.instance("unflattened_size", unflattened_size, tuple, list))

    @api
    def construct(self, input_x: Tensor) -> Tensor:
        shape = shaping.shape(input_x)
        axis = checks.axis("axis", self.axis, len(shape))
        return shaping.reshape(input_x, (*shape[:axis], *self.unflattened_size, *shape[axis + 1 :]))


class PixelShuffle(Cell):
    """Layer form of `ops.pixel_shuffle`."""

    def __init__(self, upscale_factor: int) -> None:
        super().__init__()
        self.upscale_factor = upscale_factor

    def construct(self, input: Tensor) -> Tensor:
        return blocks.pixel_shuffle(input, self.upscale_factor)


class PixelUnshuffle(Cell):
    """Layer form of `ops.pixel_unshuffle`."""

    def __init__(self, downscale_factor: int) -> None:
        super().__init__()
        self.downscale_factor = downscale_factor

    def construct(self, input: Tensor) -> Tensor:
        return blocks.pixel_unshuffle(input, self.downscale_factor)


class ChannelShuffle(Cell):
    """Layer form of `ops.channel_shuffle`."""

    @api
    def __init__(self, groups: int) -> None:
        super().__init__()
        self.groups = checks.integer("groups", groups, at_least=1)

    def construct(self, x: Tensor) -> Tensor:
        return blocks.channel_shuffle(x, self.groups)


class Roll(Cell):
    """Layer form of `ops.roll`."""

    @api
    def __init__(self, shift: Ints, axis: Ints) -> None:
        super().__init__()
        self.shift = checks.integers("shift", shift)
        self.axis = checks.integers("axis", axis)
        if len(self.shift) != len(self.axis):
            raise ValueError(f"'shift' and 'axis' must have one length, but got {shift} and {axis}.")

    def construct(self, input_x: Tensor) -> Tensor:
        return reordering.roll(input_x, self.shift, self.axis)


class Tril(Cell):
    """Layer form of `ops.tril`."""

    def construct(self, x: Tensor, k: int = 0) -> Tensor:
        return diagonals.tril(x, k)


class Triu(Cell):
    """Layer form of `ops.triu`."""

    def construct(self, x: Tensor, k: int = 0) -> Tensor:
        return diagonals.triu(x, k)


class MatrixDiag(Cell):
    """Turn the last axis into the diagonal of a matrix."""

    def construct(self, input_x: Tensor) -> Tensor:
        return diagonals.diag_embed(input_x)


class MatrixDiagPart(Cell):
    """The main diagonal of each matrix."""

    def construct(self, input_x: Tensor) -> Tensor:
        return bands.matrix_diag_part(input_x)


class MatrixSetDiag(Cell):
    """Replace the main diagonal of each matrix."""

    def construct(self, input_x: Tensor, diagonal: Tensor) -> Tensor:
        return bands.matrix_set_diag(input_x, diagonal)


class OneHot(Cell):
    """Layer form of `ops.one_hot`."""

    @api
    def __init__(
        self, axis: int = -1, depth: int = 1, on_value: Operand = 1.0, off_value: Operand = 0.0, dtype: Type = float32
    ) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis, at_least=-1)
        self.depth = depth
        self.on_value = on_value
        self.off_value = off_value
        self.dtype = dtype

    @functools.cached_property
    def onehot(self) -> Any:
        return primitives.OneHot(self.axis)

    def construct(self, indices: Tensor) -> Tensor:
        on, off = shaping.cast(self.on_value, self.dtype), shaping.cast(self.off_value, self.dtype)
        if "onehot" in self.__dict__:
            return self.onehot(indices, self.depth, on, off)
        return creation.one_hot(indices, self.depth, on, off, self.axis)


class Range(Cell):
    """A fixed range of int32, or of float32 if any argument is a float."""

    @api
    def __init__(self, start: float, limit: float | None = None, delta: float = 1) -> None:
        super().__init__()
        if delta == 0:
            raise ValueError("'delta' must not be 0.")
        values = np.arange(start, limit, delta)
        self.ms_dtype = float32 if values.dtype.kind == "f" else int32
        self.result_tensor = Tensor(values, self.ms_dtype)

    def construct(self) -> Tensor:
        return self.result_tensor
