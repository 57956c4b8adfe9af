"""Primitives that describe, reshape or cast a tensor."""

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api
from ms_compat._ops import shaping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "BroadcastTo",
    "Cast",
    "DType",
    "ExpandDims",
    "Flatten",
    "Rank",
    "Reshape",
    "Shape",
    "Size",
    "Squeeze",
    "Transpose",
]


class Shape(Primitive):
    """Primitive form of `ops.shape`."""

    __call__ = staticmethod(shaping.shape)


class Rank(Primitive):
    """Primitive form of `ops.rank`."""

    __call__ = staticmethod(shaping.rank)


class Size(Primitive):
    """Primitive form of `ops.size`."""

    __call__ = staticmethod(shaping.numel)


class DType(Primitive):
    """Primitive form of `ops.dtype`."""

    __call__ = staticmethod(shaping.dtype)


class Cast(Primitive):
    """Primitive form of `ops.cast`."""

    __call__ = staticmethod(shaping.cast)


class Reshape(Primitive):
    """Primitive form of `ops.reshape`."""

    __call__ = staticmethod(shaping.reshape)


class Transpose(Primitive):
    """Primitive form of `ops.transpose`."""

    __call__ = staticmethod(shaping.permute)


class ExpandDims(Primitive):
    """Primitive form of `ops.expand_dims`."""

    __call__ = staticmethod(shaping.expand_dims)


class Flatten(Primitive):
    """Merge all axes but the first."""

    def __call__(self, input_x: Tensor) -> Tensor:
        return shaping.flatten(input_x if shaping.rank(input_x) > 1 else shaping.reshape(input_x, (-1, 1)))


class Squeeze(Primitive):
    """Primitive form of `ops.squeeze`."""

    @api
    def __init__(self, axis: Ints = ()) -> None:
        super().__init__()
        self.axis = checks.integers("axis", axis)

    def __call__(self, input: Tensor) -> Tensor:
        return shaping.squeeze(input, self.axis)


class BroadcastTo(Primitive):
    """Primitive form of `ops.broadcast_to`."""

    @api
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.shape = checks.integers("shape", checks.instance("shape", shape, tuple, list))

    def __call__(self, input: Tensor) -> Tensor:
        return shaping.broadcast_to(input, self.shape)
