"""Primitives that pad."""

from __future__ import annotations

from collections.abc import Sequence

from ms_compat._core import checks, declare
from ms_compat._core.checks import Shape
from ms_compat._core.errors import api
from ms_compat._core.promotion import Operand
from ms_compat._ops.shape import padding
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["MirrorPad", "Pad", "PadV3", "Padding"]


class Pad(Primitive):
    """Pad with zeros, by a pair of widths for each axis, the first axis first."""

    @api
    def __init__(self, paddings: Sequence[Sequence[int]]) -> None:
        super().__init__()
        padding.pairs("paddings", checks.instance("paddings", paddings, tuple))
        self.paddings = paddings

    def __call__(self, input_x: Tensor) -> Tensor:
        return padding.pad_every_axis(input_x, self.paddings)


class MirrorPad(Primitive):
    """Primitive form of `ops.mirror_pad`."""

    @api
    def __init__(self, mode: str = "REFLECT") -> None:
        super().__init__()
        self.mode = checks.one_of("mode", mode, ("REFLECT", "SYMMETRIC"))

    def __call__(self, input_x: Tensor, paddings: Tensor) -> Tensor:
        return padding.mirror_pad(input_x, paddings, self.mode)


@declare.no_effect("constant_value", 'Outside the mode "constant"')
class PadV3(Primitive):
    """Primitive form of `ops.pad`. Unless `paddings_contiguous`, all widths before come first, then all after."""

    @api
    def __init__(self, mode: str = "constant", paddings_contiguous: bool = True) -> None:
        super().__init__()
        self.mode = checks.one_of("mode", mode, ("constant", "reflect", "edge", "circular"))
        self.paddings_contiguous = checks.flag("paddings_contiguous", paddings_contiguous)

    @api
    def __call__(self, x: Tensor, paddings: Shape, constant_value: Operand | None = None) -> Tensor:
        if not self.paddings_contiguous:
            half, flat = len(padding.last_first("paddings", paddings)), checks.integers("paddings", paddings)
            paddings = [width for pair in zip(flat[:half], flat[half:], strict=True) for width in pair]
        return padding.pad(x, paddings, self.mode, constant_value if self.mode == "constant" else None)


class Padding(Primitive):
    """Primitive form of `ops.padding`."""

    @api
    def __init__(self, pad_dim_size: int = 8) -> None:
        super().__init__()
        self.pad_dim_size = checks.integer("pad_dim_size", pad_dim_size, at_least=1)

    def __call__(self, x: Tensor) -> Tensor:
        return padding.padding(x, self.pad_dim_size)
