"""Pooling."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, wrap, wrap_all
from ms_compat._core.checks import Ints
from ms_compat._core.errors import keywords, op
from ms_compat._ops import _window

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["adaptive_avg_pool2d", "adaptive_max_pool2d", "avg_pool2d", "max_pool2d"]


@dataclasses.dataclass(frozen=True)
class Pool2d:
    """The checked settings of a window that slides over images, with or without a batch axis."""

    kernel: tuple[int, ...]
    stride: tuple[int, ...]
    pad_mode: str
    pads: _window.Pads
    dilation: tuple[int, ...]
    ceil_mode: bool
    data_format: str

    @classmethod
    def checked(
        cls,
        kernel_size: Ints,
        stride: Ints,
        pad_mode: str,
        padding: Ints = 0,
        dilation: Ints = 1,
        ceil_mode: bool = False,
        data_format: str = "NCHW",
    ) -> Pool2d:
        pad_mode = _window.check_pad_mode(pad_mode)
        return cls(
            checks.spatial("kernel_size", kernel_size, 2),
            checks.spatial("stride", stride, 2),
            pad_mode,
            _window.explicit_pads(padding, 2, pad_mode),
            checks.spatial("dilation", dilation, 2),
            checks.flag("ceil_mode", ceil_mode),
            _window.check_data_format(data_format),
        )

    def max(self, input: TensorBase, return_indices: bool = False) -> Any:
        """The largest value in each window. An index counts cells of the unpadded image, row by row."""
        x, pads, padding = self._prepare(input)
        if padding is None:
            if return_indices:
                raise ValueError(f"'padding' must be even and at most half of 'kernel_size', but got {pads}.")
            x, padding = _window.pad(x, pads, -math.inf if x.is_floating_point() else torch.iinfo(x.dtype).min), (0, 0)
        window = (self.kernel, self.stride, padding, self.dilation, self.ceil_mode)
        if return_indices:
            return wrap_all(F.max_pool2d(x, *window, return_indices=True))
        return self._restore(torch.max_pool2d(x, *window))

    def average(self, input: TensorBase, count_include_pad: bool = False, divisor: int | None = None) -> Tensor:
        """The mean of each window."""
        x, pads, padding = self._prepare(input)
        checks.floating("input", x)
        window = (self.kernel, self.stride, padding or 0, self.ceil_mode)
        if padding is not None:
            return self._restore(F.avg_pool2d(x, *window, count_include_pad, divisor))
        pooled = F.avg_pool2d(_window.pad(x, pads), *window, True, divisor)
        if not count_include_pad and divisor is None:
            pooled = pooled / F.avg_pool2d(_window.pad(x.new_ones(1, *x.shape[-2:]), pads), *window)
        return self._restore(pooled)

    def _prepare(self, input: TensorBase) -> tuple[torch.Tensor, _window.Pads, tuple[int, ...] | None]:
        """The images, their padding, and that padding as the kernel takes it, if it can."""
        x = checks.rank("input", unwrap(input), 3, 4)
        x = x.movedim(-1, -3) if self.data_format == "NHWC" else x
        pads = self.pads
        if self.pad_mode == "same":
            pads = _window.same_pads(x.shape[-2:], self.kernel, self.stride, self.dilation)
        padding = _window.symmetric(pads)
        if padding is not None and (2 * padding[0] > self.kernel[0] or 2 * padding[1] > self.kernel[1]):
            padding = None
        return x, pads, padding

    def _restore(self, pooled: torch.Tensor) -> Tensor:
        return wrap(pooled.movedim(-3, -1) if self.data_format == "NHWC" else pooled)


@keywords(input="x")
@op
def max_pool2d(
    x: TensorBase,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    return_indices: bool = False,
    ceil_mode: bool = False,
) -> Any:
    """The largest value in each window. The stride defaults to the kernel size."""
    pool = Pool2d.checked(kernel_size, kernel_size if stride is None else stride, "pad", padding, dilation, ceil_mode)
    return pool.max(x, checks.flag("return_indices", return_indices))


@op
def avg_pool2d(
    input_x: TensorBase,
    kernel_size: Ints = 1,
    stride: Ints = 1,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int = 0,
) -> Tensor:
    """The mean of each window. The stride defaults to 1, and a `divisor_override` of 0 means none."""
    divisor = checks.integer("divisor_override", divisor_override, at_least=0) or None
    pool = Pool2d.checked(kernel_size, stride, "pad", padding, ceil_mode=ceil_mode)
    return pool.average(input_x, checks.flag("count_include_pad", count_include_pad), divisor)


@op
def adaptive_avg_pool2d(input: TensorBase, output_size: int | Sequence[int | None]) -> Tensor:
    """Average down to `output_size`, in which None keeps a length."""
    x = checks.rank("input", unwrap(input), 3, 4)
    return wrap(F.adaptive_avg_pool2d(x, _output_size(output_size, x)))


@op
def adaptive_max_pool2d(
    input: TensorBase, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """Take maxima down to `output_size`, in which None keeps a length."""
    x = checks.rank("input", unwrap(input), 3, 4)
    values, indices = F.adaptive_max_pool2d(x, _output_size(output_size, x), return_indices=True)
    return (wrap(values), wrap(indices)) if checks.flag("return_indices", return_indices) else wrap(values)


def _output_size(requested: Any, x: torch.Tensor) -> Any:
    if isinstance(requested, tuple | list) and len(requested) == 2:
        requested = [old if new is None else new for new, old in zip(requested, x.shape[-2:], strict=True)]
    return checks.spatial("output_size", requested, 2)
