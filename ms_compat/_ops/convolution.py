"""Convolution."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

import torch

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, unwrap_optional, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op
from ms_compat._ops import _window

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["conv2d"]


@dataclasses.dataclass(frozen=True)
class Convolution:
    """The checked settings of a convolution of any rank. Layers and primitives check theirs once."""

    stride: tuple[int, ...]
    pad_mode: str
    pads: _window.Pads
    dilation: tuple[int, ...]
    groups: int
    data_format: str

    @classmethod
    def checked(
        cls,
        rank: int,
        stride: Ints,
        pad_mode: str,
        padding: Ints,
        dilation: Ints,
        groups: int,
        data_format: str = "NCHW",
    ) -> Convolution:
        pad_mode = _window.check_pad_mode(pad_mode)
        return cls(
            checks.spatial("stride", stride, rank),
            pad_mode,
            _window.explicit_pads(padding, rank, pad_mode),
            checks.spatial("dilation", dilation, rank),
            checks.integer("group", groups, at_least=1),
            _window.check_data_format(data_format),
        )

    def __call__(self, input: TensorBase, weight: TensorBase, bias: TensorBase | None = None) -> Tensor:
        rank = len(self.stride)
        x = _window.channels_first(checks.rank("input", unwrap(input), rank + 2), self.data_format)
        w = _window.channels_first(checks.rank("weight", unwrap(weight), rank + 2), self.data_format)
        b = unwrap_optional(bias)
        checks.same_dtype("input", x, "weight", w)
        checks.same_dtype("input", x, "bias", b)
        pads = self.pads
        if self.pad_mode == "same":
            pads = _window.same_pads(x.shape[2:], w.shape[2:], self.stride, self.dilation)
        padding = _window.symmetric(pads)
        if padding is None:
            x, padding = _window.pad(x, pads), (0,) * rank
        y = torch.convolution(x, w, b, self.stride, padding, self.dilation, False, (0,) * rank, self.groups)
        return wrap(_window.restore_channels(y, self.data_format))


@op
def conv2d(
    input: TensorBase,
    weight: TensorBase,
    bias: TensorBase | None = None,
    stride: Ints = 1,
    pad_mode: str = "valid",
    padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """Slide `weight`, of shape (out, in / groups, height, width), over a batch of images."""
    return Convolution.checked(2, stride, pad_mode, padding, dilation, groups)(input, weight, bias)
