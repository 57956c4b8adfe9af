"""Primitives that join, split or repeat tensors."""

from collections.abc import Sequence

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import joining, shaping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Concat", "Pack", "Split", "Stack", "Tile", "Unpack", "Unstack"]


class _AlongAxis(Primitive):
    @api
    def __init__(self, axis: int = 0) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis)


class Concat(_AlongAxis):
    """Primitive form of `ops.concat`."""

    def __call__(self, tensors: Sequence[Tensor]) -> Tensor:
        return joining.concat(tensors, self.axis)


class Stack(_AlongAxis):
    """Primitive form of `ops.stack`."""

    def __call__(self, tensors: Sequence[Tensor]) -> Tensor:
        return joining.stack(tensors, self.axis)


class Split(_AlongAxis):
    """Cut into `output_num` equal pieces. `ops.split` takes their length instead."""

    @api
    def __init__(self, axis: int = 0, output_num: int = 1) -> None:
        super().__init__(axis)
        self.output_num = checks.integer("output_num", output_num, at_least=1)

    @api
    def __call__(self, input_x: Tensor) -> tuple[Tensor, ...]:
        shape = shaping.shape(input_x)
        length = shape[checks.axis("axis", self.axis, len(shape))]
        if length % self.output_num:
            raise ValueError(f"'output_num' must divide axis {self.axis} of shape {shape}, but got {self.output_num}.")
        return joining.split(input_x, [length // self.output_num] * self.output_num, self.axis)


class Unstack(_AlongAxis):
    """Primitive form of `ops.unstack`. `num`, if given, is the number of slices to expect."""

    def __init__(self, axis: int = 0, num: int | None = None) -> None:
        super().__init__(axis)
        self.num = num

    @api
    def __call__(self, input_x: Tensor) -> tuple[Tensor, ...]:
        slices = joining.unstack(input_x, self.axis)
        if self.num not in (None, len(slices)):
            raise ValueError(f"'num' must be {len(slices)}, the length of the axis, but got {self.num}.")
        return slices


class Tile(Primitive):
    """Primitive form of `ops.tile`."""

    __call__ = staticmethod(joining.tile)


Pack = Stack
Unpack = Unstack
