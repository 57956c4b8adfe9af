"""Layers that pad."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, ClassVar

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api, op
from ms_compat._ops.shape import padding as _padding
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.ops import primitives

__all__ = [
    "ConstantPad1d",
    "ConstantPad2d",
    "ConstantPad3d",
    "Pad",
    "ReflectionPad1d",
    "ReflectionPad2d",
    "ReflectionPad3d",
    "ReplicationPad1d",
    "ReplicationPad2d",
    "ReplicationPad3d",
    "ZeroPad2d",
]


@declare.departure("`nn.Pad(...).paddings` stays a tuple in the mirror modes")
class Pad(Cell):
    """Pad by a pair of widths for each axis, the first axis first."""

    @api
    def __init__(self, paddings: Sequence[Sequence[int]], mode: str = "CONSTANT") -> None:
        super().__init__()
        self.mode = checks.one_of("mode", mode, ("CONSTANT", "REFLECT", "SYMMETRIC"))
        if len(_padding.pairs("paddings", checks.instance("paddings", paddings, tuple))) > 4:
            raise ValueError(f"'paddings' must cover at most 4 axes, but got {paddings}.")
        self.paddings = paddings

    @functools.cached_property
    def pad(self) -> Any:
        return primitives.Pad(self.paddings) if self.mode == "CONSTANT" else primitives.MirrorPad(self.mode)

    def construct(self, x: Tensor) -> Tensor:
        if "pad" in self.__dict__:
            return self.pad(x) if self.mode == "CONSTANT" else self.pad(x, Tensor(self.paddings))
        return _padding.pad_every_axis(x, self.paddings, self.mode)


class _PadNd(Cell):
    """`padding` is one width for both sides of the last `_rank` axes, or a width for each side, the last axis first."""

    _rank: ClassVar[int]

    @api
    def __init__(self, padding: Ints) -> None:
        super().__init__()
        widths = checks.integers("padding", checks.instance("padding", padding, int, tuple, list))
        self.padding = widths * 2 * self._rank if isinstance(padding, int) else widths
        _padding.last_first("padding", self.padding)


class _ConstantPadNd(_PadNd):
    @api
    def __init__(self, padding: Ints, value: float) -> None:
        super().__init__(padding)
        if len(self.padding) > 2 * self._rank:
            raise ValueError(f"'padding' must have at most {2 * self._rank} widths, but got {padding}.")
        self.value = checks.instance("value", value, int, float, bool)

    def construct(self, x: Tensor) -> Tensor:
        return _padding.pad(x, self.padding, "constant", self.value)


class _ReflectionPadNd(_PadNd):
    @api
    def __init__(self, padding: Ints) -> None:
        super().__init__(padding)
        checks.integers("padding", padding, at_least=0)

    @op
    def construct(self, x: Tensor) -> Tensor:
        return wrap(_padding.with_own_values(unwrap(x), _padding.last_first("padding", self.padding), "reflect"))


class _ReplicationPadNd(_PadNd):
    def construct(self, x: Tensor) -> Tensor:
        return _padding.pad(x, self.padding, "replicate")


class ConstantPad1d(_ConstantPadNd):
    """Pad the last axis with a constant."""

    _rank = 1


class ConstantPad2d(_ConstantPadNd):
    """Pad the last two axes with a constant."""

    _rank = 2


class ConstantPad3d(_ConstantPadNd):
    """Pad the last three axes with a constant."""

    _rank = 3


class ReflectionPad1d(_ReflectionPadNd):
    """Pad the last axis with its mirror image."""

    _rank = 1


class ReflectionPad2d(_ReflectionPadNd):
    """Pad the last two axes with their mirror image."""

    _rank = 2


class ReflectionPad3d(_ReflectionPadNd):
    """Pad the last three axes with their mirror image."""

    _rank = 3


class ReplicationPad1d(_ReplicationPadNd):
    """Pad the last axis with copies of its edges."""

    _rank = 1


class ReplicationPad2d(_ReplicationPadNd):
    """Pad the last two axes with copies of their edges."""

    _rank = 2


class ReplicationPad3d(_ReplicationPadNd):
    """Pad the last three axes with copies of their edges."""

    _rank = 3


class ZeroPad2d(ConstantPad2d):
    """Pad the last two axes with zeros."""

    def __init__(self, padding: Ints) -> None:
        super().__init__(padding, 0)
