"""Primitives that describe, reshape or cast a tensor, or work on its coordinates."""

from collections.abc import Sequence

from ms_compat._core import checks, declare
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api
from ms_compat._ops.indexing import coordinates
from ms_compat._ops.shape import shaping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "BroadcastTo",
    "Cast",
    "ConjugateTranspose",
    "DType",
    "DataFormatDimMap",
    "DataFormatVecPermute",
    "DynamicShape",
    "Expand",
    "ExpandDims",
    "Flatten",
    "IdentityN",
    "Rank",
    "Reshape",
    "Shape",
    "Size",
    "Squeeze",
    "TensorShape",
    "Transpose",
    "UnravelIndex",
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


class Expand(Primitive):
    """Primitive form of `ops.expand`."""

    __call__ = staticmethod(shaping.expand)


class TensorShape(Primitive):
    """Primitive form of `ops.dyn_shape`."""

    __call__ = staticmethod(shaping.dyn_shape)


@declare.no_effect("dtype", "The type of the result is fixed")
class DynamicShape(TensorShape):
    """The older name of `TensorShape`. The result is int64 whatever `dtype` is."""

    def __init__(self, dtype: int = 9) -> None:
        super().__init__()
        self.dtype = dtype


class ConjugateTranspose(Primitive):
    """`Transpose`, and then the complex conjugate."""

    def __call__(self, x: Tensor, perm: Sequence[int]) -> Tensor:
        return shaping.conjugated(shaping.permute(x, perm))


class IdentityN(Primitive):
    """A copy of each of several tensors."""

    @api
    def __call__(self, x: Sequence[Tensor]) -> tuple[Tensor, ...]:
        return tuple([shaping.deepcopy(item) for item in checks.instance("x", x, tuple, list)])


class UnravelIndex(Primitive):
    """The coordinates of flat indices."""

    __call__ = staticmethod(coordinates.unravel_index)


class _BetweenFormats(Primitive):
    @api
    def __init__(self, src_format: str = "NHWC", dst_format: str = "NCHW") -> None:
        super().__init__()
        self.src_format = checks.one_of("src_format", src_format, ("NHWC", "NCHW"))
        self.dst_format = checks.one_of("dst_format", dst_format, ("NHWC", "NCHW"))


class DataFormatDimMap(_BetweenFormats):
    """The place in `src_format` of each given axis of `dst_format`."""

    def __call__(self, input_x: Tensor) -> Tensor:
        return coordinates.map_axes(input_x, self.src_format, self.dst_format)


class DataFormatVecPermute(_BetweenFormats):
    """Put a value for each axis of `src_format` in the order of `dst_format`."""

    def __call__(self, input_x: Tensor) -> Tensor:
        return coordinates.permute_by_format(input_x, self.src_format, self.dst_format)
