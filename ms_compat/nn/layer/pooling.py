"""Pooling layers. The stride defaults to 1, not to the kernel size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api, op
from ms_compat._ops import pooling
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell

__all__ = ["AdaptiveAvgPool2d", "AdaptiveMaxPool2d", "AvgPool2d", "MaxPool2d"]


class _Pool(Cell):
    def __init__(self, kernel_size: Ints, stride: Ints, pad_mode: str, **settings: Any) -> None:
        super().__init__()
        self._pool = pooling.Pool2d.checked(kernel_size, stride, pad_mode, **settings)
        self.kernel_size, self.stride, self.pad_mode = kernel_size, stride, pad_mode.upper()

    def extend_repr(self) -> str:
        return f"kernel_size={self.kernel_size}, stride={self.stride}, pad_mode={self.pad_mode}"


class MaxPool2d(_Pool):
    """The largest value in each window."""

    @api
    def __init__(
        self,
        kernel_size: Ints = 1,
        stride: Ints = 1,
        pad_mode: str = "valid",
        padding: Ints = 0,
        dilation: Ints = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
        data_format: str = "NCHW",
    ) -> None:
        super().__init__(
            kernel_size,
            stride,
            pad_mode,
            padding=padding,
            dilation=dilation,
            ceil_mode=ceil_mode,
            data_format=data_format,
        )
        self.return_indices = checks.flag("return_indices", return_indices)
        if self.pad_mode != "PAD" and (self._pool.dilation != (1, 1) or return_indices or ceil_mode):
            raise ValueError(f"'dilation', 'return_indices' and 'ceil_mode' need 'pad_mode' 'pad', not {pad_mode!r}.")
        if self.pad_mode == "PAD" and data_format != "NCHW":
            raise ValueError(f"'data_format' must be 'NCHW' when 'pad_mode' is 'pad', but got {data_format!r}.")

    @op
    def construct(self, x: Tensor) -> Any:
        return self._pool.max(x, self.return_indices)


class AvgPool2d(_Pool):
    """The mean of each window. The padding of mode "same" never counts."""

    @api
    def __init__(
        self,
        kernel_size: Ints = 1,
        stride: Ints = 1,
        pad_mode: str = "valid",
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
        data_format: str = "NCHW",
    ) -> None:
        super().__init__(kernel_size, stride, pad_mode, padding=padding, ceil_mode=ceil_mode, data_format=data_format)
        if ceil_mode and self.pad_mode == "SAME":
            raise ValueError("'ceil_mode' must be False when 'pad_mode' is 'same'.")
        self._count_include_pad = checks.flag("count_include_pad", count_include_pad) and self.pad_mode == "PAD"
        self._divisor = None if divisor_override is None else checks.integer("divisor_override", divisor_override, 1)

    @op
    def construct(self, x: Tensor) -> Tensor:
        return self._pool.average(x, self._count_include_pad, self._divisor)


class AdaptiveAvgPool2d(Cell):
    """Layer form of `ops.adaptive_avg_pool2d`."""

    def __init__(self, output_size: int | Sequence[int | None]) -> None:
        super().__init__()
        self.output_size = output_size

    def construct(self, input: Tensor) -> Tensor:
        return pooling.adaptive_avg_pool2d(input, self.output_size)


class AdaptiveMaxPool2d(Cell):
    """Layer form of `ops.adaptive_max_pool2d`."""

    def __init__(self, output_size: int | Sequence[int | None], return_indices: bool = False) -> None:
        super().__init__()
        self.output_size = output_size
        self.return_indices = return_indices

    def construct(self, input: Tensor) -> Any:
        return pooling.adaptive_max_pool2d(input, self.output_size, self.return_indices)
