"""Primitives that make tensors."""

from collections.abc import Sequence

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap
from ms_compat._core.checks import Shape
from ms_compat._core.dtypes import Type, float32, int32, int64
from ms_compat._core.errors import api
from ms_compat._core.promotion import Operand
from ms_compat._ops import effects
from ms_compat._ops.creation import creation, ranges
from ms_compat._ops.shape import shaping
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "Eye",
    "Fill",
    "FillV2",
    "Fills",
    "LinSpace",
    "LogSpace",
    "Meshgrid",
    "OneHot",
    "Ones",
    "OnesLike",
    "RaggedRange",
    "Range",
    "ScalarCast",
    "ScalarToArray",
    "ScalarToTensor",
    "TupleToArray",
    "Zeros",
    "ZerosLike",
]


class Zeros(Primitive):
    """Primitive form of `ops.zeros`."""

    __call__ = staticmethod(creation.zeros)


class Ones(Primitive):
    """Primitive form of `ops.ones`."""

    __call__ = staticmethod(creation.ones)


class Fill(Primitive):
    """Primitive form of `ops.fill`. No gradient reaches `x`."""

    def __call__(self, dtype: Type, dims: Shape, x: Operand) -> Tensor:
        return creation.fill(dtype, dims, effects.stop_gradient(x) if isinstance(x, Tensor) else x)


class ZerosLike(Primitive):
    """Primitive form of `ops.zeros_like`."""

    __call__ = staticmethod(creation.zeros_like)


class OnesLike(Primitive):
    """Primitive form of `ops.ones_like`."""

    __call__ = staticmethod(creation.ones_like)


class Eye(Primitive):
    """Primitive form of `ops.eye`."""

    __call__ = staticmethod(creation.eye)


class OneHot(Primitive):
    """Primitive form of `ops.one_hot`."""

    @api
    def __init__(self, axis: int = -1) -> None:
        super().__init__()
        self.axis = checks.integer("axis", axis, at_least=-1)

    @api
    def __call__(self, indices: Tensor, depth: int, on_value: Tensor, off_value: Tensor) -> Tensor:
        checks.same_dtype("on_value", unwrap(on_value), "off_value", unwrap(off_value))
        return creation.one_hot(indices, depth, on_value, off_value, self.axis)


class Fills(Primitive):
    """Primitive form of `ops.fills`."""

    __call__ = staticmethod(creation.fills)


class FillV2(Primitive):
    """A tensor filled with a scalar tensor, in its type."""

    @api
    def __call__(self, shape: Shape, value: Tensor) -> Tensor:
        dtype = shaping.dtype(value)
        checks.rank("value", value._t, 0)
        return creation.full(shape, value, dtype=dtype)


class ScalarToTensor(Primitive):
    """Primitive form of `ops.scalar_to_tensor`."""

    __call__ = staticmethod(creation.scalar_to_tensor)


class ScalarToArray(Primitive):
    """Primitive form of `ops.scalar_to_array`."""

    __call__ = staticmethod(creation.scalar_to_array)


class ScalarCast(Primitive):
    """Primitive form of `ops.scalar_cast`."""

    __call__ = staticmethod(creation.scalar_cast)


class TupleToArray(Primitive):
    """Primitive form of `ops.tuple_to_array`, for numbers of one type."""

    @api
    def __call__(self, input_x: Sequence[float]) -> Tensor:
        for item in checks.instance("input_x", input_x, tuple, range):
            checks.instance("input_x[i]", item, type(input_x[0]))
        return creation.tuple_to_array(input_x)


@declare.no_effect("maxlen", "As in eager MindSpore")
class Range(Primitive):
    """Primitive form of `ops.range`."""

    @api
    def __init__(self, maxlen: int = 1000000) -> None:
        super().__init__()
        self.maxlen = checks.integer("maxlen", maxlen, at_least=1)

    def __call__(self, start: Operand, limit: Operand, delta: Operand) -> Tensor:
        return ranges.range(start, limit, delta)


class RaggedRange(Primitive):
    """Several ranges end to end. It returns where each begins, in the type `Tsplits`, and their values."""

    @api
    def __init__(self, Tsplits: Type) -> None:
        super().__init__()
        if Tsplits not in (int32, int64):
            raise TypeError(f"'Tsplits' must be Int32 or Int64, but got {Tsplits}.")
        self.Tsplits = Tsplits

    def __call__(self, starts: Tensor, limits: Tensor, deltas: Tensor) -> tuple[Tensor, Tensor]:
        return ranges.ragged_range(starts, limits, deltas, self.Tsplits)


class LinSpace(Primitive):
    """Primitive form of `ops.linspace`."""

    __call__ = staticmethod(ranges.linspace)


class LogSpace(Primitive):
    """Primitive form of `ops.logspace`."""

    @api
    def __init__(self, steps: int = 10, base: int = 10, dtype: Type = float32) -> None:
        super().__init__()
        self.steps = checks.integer("steps", steps, at_least=0)
        self.base = checks.integer("base", base, at_least=0)
        self.dtype = checks.instance("dtype", dtype, Type)

    def __call__(self, start: Tensor, end: Tensor) -> Tensor:
        return ranges.logspace(start, end, self.steps, self.base, dtype=self.dtype)


class Meshgrid(Primitive):
    """Primitive form of `ops.meshgrid`."""

    @api
    def __init__(self, indexing: str = "xy") -> None:
        super().__init__()
        self.indexing = checks.one_of("indexing", checks.instance("indexing", indexing, str), ("xy", "ij"))

    @api
    def __call__(self, inputs: Sequence[Tensor]) -> tuple[Tensor, ...]:
        return ranges.meshgrid(*checks.instance("inputs", inputs, tuple, list), indexing=self.indexing)
