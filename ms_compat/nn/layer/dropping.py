"""Dropout layers."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.dtypes import Type, float32
from ms_compat._core.errors import api
from ms_compat._ops import effects
from ms_compat._ops.nn import dropouts
from ms_compat.common.tensor import Tensor
from ms_compat.nn._operators import is_plain
from ms_compat.nn.cell import Cell
from ms_compat.ops import primitives

__all__ = ["Dropout", "Dropout1d", "Dropout2d", "Dropout2dExt", "Dropout3d", "DropoutExt"]


@declare.no_effect("dtype", "As in MindSpore")
class Dropout(Cell):
    """In training, zero elements with probability `p`. The first argument is the probability to keep them.

    As in MindSpore, the Primitive holds the rate. A later change to an attribute can only turn dropping off.
    """

    @api
    def __init__(self, keep_prob: float = 0.5, p: float | None = None, dtype: Type = float32) -> None:
        super().__init__()
        p = None if isinstance(p, Type) else p  # 1.x has `dtype` in second place
        self.keep_prob, self.p = keep_prob, p
        kept = checks.instance("keep_prob", keep_prob, float) if p is None else 1.0 - checks.real("p", p, 0, 1, "[)")
        self.dropout = primitives.Dropout(checks.real("keep_prob", kept, 0, 1, "(]"))

    def construct(self, x: Tensor) -> Tensor:
        if not self.training or self.keep_prob == 1 or self.p == 0:
            return x
        if is_plain(self.dropout, primitives.Dropout):
            return dropouts.dropout(x, 1 - self.dropout.keep_prob)
        return self.dropout(x)[0]

    def extend_repr(self) -> str:
        return f"keep_prob={self.keep_prob}" if self.p is None else f"p={self.p}"


class Dropout1d(Cell):
    """Layer form of `ops.dropout1d`."""

    @api
    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self.prob = dropouts.check_rate("p", p)

    def construct(self, x: Tensor) -> Tensor:
        return dropouts.dropout1d(x, self.prob) if self.training and self.prob else x


class _ChannelDropout(Cell):
    @api
    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self._p = dropouts.check_rate("p", p)
        self.keep_prob = 1.0 - p

    def extend_repr(self) -> str:
        return f"p={self._p}"


@declare.departure("It prints `p`, where MindSpore prints `1 - p` under that name")
class Dropout2d(_ChannelDropout):
    """Layer form of `ops.dropout2d`."""

    @functools.cached_property
    def dropout2d(self) -> Any:
        return primitives.Dropout2D(1.0 - self._p)

    def construct(self, x: Tensor) -> Tensor:
        if not self.training or self.keep_prob == 1:
            return x
        return self.dropout2d(x)[0] if "dropout2d" in self.__dict__ else dropouts.dropout2d(x, self._p)


@declare.departure("It prints `p`, where MindSpore prints `1 - p` under that name")
class Dropout3d(_ChannelDropout):
    """Layer form of `ops.dropout3d`."""

    @functools.cached_property
    def dropout3d(self) -> Any:
        return primitives.Dropout3D(1.0 - self._p)

    def construct(self, x: Tensor) -> Tensor:
        if not self.training or self.keep_prob == 1:
            return x
        return self.dropout3d(x)[0] if "dropout3d" in self.__dict__ else dropouts.dropout3d(x, self._p)


class _DropoutExt(Cell):
    _drop: Callable[..., Tensor]

    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        self.p, self.inplace = p, inplace

    @api
    def construct(self, input: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return input
        y = self._drop(input, self.p)
        return effects.assign(input, y) if self.inplace else y


class DropoutExt(_DropoutExt):
    """`mint.nn.Dropout`: in training, zero elements with probability `p`."""

    _drop = staticmethod(dropouts.dropout)


class Dropout2dExt(_DropoutExt):
    """`mint.nn.Dropout2d`: in training, zero whole channels with probability `p`."""

    _drop = staticmethod(dropouts.dropout2d_like_torch)
