"""The `mint.nn` layers that pad."""

from __future__ import annotations

from typing import ClassVar

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api
from ms_compat.common.tensor import Tensor
from ms_compat.mint.nn import functional
from ms_compat.nn.cell import Cell

__all__ = [
    "ConstantPad1d",
    "ConstantPad2d",
    "ConstantPad3d",
    "ReflectionPad1d",
    "ReflectionPad2d",
    "ReflectionPad3d",
    "ReplicationPad1d",
    "ReplicationPad2d",
    "ReplicationPad3d",
    "ZeroPad1d",
    "ZeroPad2d",
    "ZeroPad3d",
]


class _PadNd(Cell):
    """`padding` is one width for both sides of the last `_rank` axes, or a width for each side, the last axis first."""

    _rank: ClassVar[int]
    _pad_mode = "constant"
    value: float = 0

    @api
    def __init__(self, padding: Ints) -> None:
        super().__init__()
        widths = checks.integers("padding", padding) if isinstance(padding, int | tuple | list) else ()
        self.padding = widths * 2 * self._rank if isinstance(padding, int) else widths
        if len(self.padding) != 2 * self._rank:
            raise ValueError(f"'padding' must be one int or {2 * self._rank} of them, but got {padding}.")

    def construct(self, input: Tensor) -> Tensor:
        return functional.pad(input, self.padding, self._pad_mode, self.value)


class _ConstantPadNd(_PadNd):
    @api
    def __init__(self, padding: Ints, value: float) -> None:
        super().__init__(padding)
        self.value = checks.instance("value", value, int, float, bool)


class ZeroPad1d(_PadNd):
    """Pad the last axis with zeros."""

    _rank = 1


class ZeroPad2d(_PadNd):
    """Pad the last two axes with zeros."""

    _rank = 2


class ZeroPad3d(_PadNd):
    """Pad the last three axes with zeros."""

    _rank = 3


class ConstantPad1d(_ConstantPadNd):
    """Pad the last axis with a constant."""

    _rank = 1


class ConstantPad2d(_ConstantPadNd):
    """Pad the last two axes with a constant."""

    _rank = 2


class ConstantPad3d(_ConstantPadNd):
    """Pad the last three axes with a constant."""

    _rank = 3


class ReflectionPad1d(_PadNd):
    """Pad the last axis with its mirror image."""

    _rank = 1
    _pad_mode = "reflect"


class ReflectionPad2d(_PadNd):
    """Pad the last two axes with their mirror image."""

    _rank = 2
    _pad_mode = "reflect"


class ReflectionPad3d(_PadNd):
    """Pad the last three axes with their mirror image."""

    _rank = 3
    _pad_mode = "reflect"


class ReplicationPad1d(_PadNd):
    """Pad the last axis with copies of its edges."""

    _rank = 1
    _pad_mode = "replicate"


class ReplicationPad2d(_PadNd):
    """Pad the last two axes with copies of their edges."""

    _rank = 2
    _pad_mode = "replicate"


class ReplicationPad3d(_PadNd):
    """Pad the last three axes with copies of their edges."""

    _rank = 3
    _pad_mode = "replicate"
