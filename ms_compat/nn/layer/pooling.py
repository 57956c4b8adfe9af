"""Pooling layers with a sliding window. The stride of a max or an average pool defaults to 1."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, ClassVar

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api, op
from ms_compat._core.old_calls import renamed
from ms_compat._ops.nn import _window, pooling, unpooling
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.adaptive_pooling import *  # noqa: F403 (MindSpore keeps those layers in this module too)
from ms_compat.ops import primitives

__all__ = [
    "AvgPool1d",
    "AvgPool2d",
    "AvgPool3d",
    "LPPool1d",
    "LPPool2d",
    "MaxPool1d",
    "MaxPool2d",
    "MaxPool3d",
    "MaxUnpool1d",
    "MaxUnpool2d",
    "MaxUnpool3d",
]


def _format_in_fourth_place(padding: Any, data_format: str) -> tuple[Ints, str]:
    """1.x has `data_format` where `padding` is now."""
    return (0, padding) if isinstance(padding, str) and padding in ("NCHW", "NHWC") else (padding, data_format)


class _Pool(Cell):
    _rank: ClassVar[int]

    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints,
        pad_mode: str,
        padding: Ints,
        dilation: Ints,
        ceil_mode: bool,
        format: str,
    ) -> None:
        super().__init__()
        checks.integers("stride", stride)
        self._pool = pooling.Pool.checked(
            self._rank, kernel_size, stride, pad_mode, padding, dilation, ceil_mode, format
        )
        self.kernel_size, self.stride, self.pad_mode, self.format = kernel_size, stride, pad_mode.upper(), format

    def _widened(self, values: Sequence[int], axes: int, fill: int = 1) -> tuple[int, ...]:
        """MindSpore's operator may have more `axes` than the layer. It then pools over one row."""
        return (*[fill] * (axes - self._rank), *values)

    def _window(self, axes: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return self._widened(self._pool.kernel, axes), self._widened(self._pool.stride, axes)

    def _pads(self) -> tuple[int, ...]:
        """Before and after each of three axes."""
        return (*[0, 0] * (3 - self._rank), *_window.flat(self._pool.pads))

    def _through(self, operator: Any, axes: int, x: Tensor) -> Any:
        """Call an operator that wants a batch with `axes` spatial axes. Each result has the axes of `x`."""
        t = checks.rank("x", unwrap(x), self._rank + 1, self._rank + 2)
        batch = t if t.ndim == self._rank + 2 else t[None]
        results = operator(wrap(batch.reshape(*batch.shape[:2], *self._widened(batch.shape[2:], axes))))

        def narrowed(y: Tensor) -> Tensor:
            return wrap(y._t.reshape(*y.shape[batch.ndim - t.ndim : 2], *y.shape[-self._rank :]))

        return tuple(map(narrowed, results)) if isinstance(results, tuple) else narrowed(results)

    def extend_repr(self) -> str:
        return f"kernel_size={self.kernel_size}, stride={self.stride}, pad_mode={self.pad_mode}"


class _MaxPool(_Pool):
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
        padding, data_format = _format_in_fourth_place(padding, data_format)
        super().__init__(kernel_size, stride, pad_mode, padding, dilation, ceil_mode, data_format)
        self.return_indices = checks.flag("return_indices", return_indices)
        if self.pad_mode != "PAD" and (max(self._pool.dilation) > 1 or return_indices or ceil_mode):
            raise ValueError(f"'dilation', 'return_indices' and 'ceil_mode' need 'pad_mode' 'pad', not {pad_mode!r}.")
        if data_format != "NCHW" and (self.pad_mode == "PAD" or self._rank != 2):
            raise ValueError(f"'data_format' must be 'NCHW' with these settings, but got {data_format!r}.")
        self._pool.padded_by_half_at_most()
        if self._rank == 1:  # MindSpore pools a sequence as an image or a volume of one row
            lead = (1, 1) if self.pad_mode == "PAD" else (1,)
            self.kernel_size, self.stride = (*lead, *self._pool.kernel), (*lead, *self._pool.stride)

    @property
    def _axes(self) -> int:
        return 3 if self._pool.pad_mode == "pad" else max(self._rank, 2)

    @functools.cached_property
    def max_pool(self) -> Any:
        pool, window = self._pool, self._window(self._axes)
        if self._axes == 2:
            return primitives.MaxPool(*window, pool.pad_mode, self.format)
        if self._rank == 3 and max(pool.dilation) == 1 and not self.return_indices:
            return primitives.MaxPool3D(*window, pool.pad_mode, self._pads(), pool.ceil_mode or None)
        return primitives.MaxPool3DWithArgmax(
            *window, self._pads()[::2], self._widened(pool.dilation, 3), pool.ceil_mode
        )

    @op
    def construct(self, x: Tensor) -> Any:
        if "max_pool" not in self.__dict__:
            return self._pool.max(x, self.return_indices and self._pool.pad_mode == "pad")
        y = self._through(self.max_pool, self._axes, x)
        return y[0] if isinstance(y, tuple) and not self.return_indices else y


class MaxPool1d(_MaxPool):
    """The largest value in each window of a sequence."""

    _rank = 1


class MaxPool2d(_MaxPool):
    """The largest value in each window of an image."""

    _rank = 2


class MaxPool3d(_MaxPool):
    """The largest value in each window of a volume."""

    _rank = 3


class _AvgPool(_Pool):
    """The padding of mode "same" counts only in three dimensions, or with `ceil_mode`."""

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
        padding, data_format = _format_in_fourth_place(padding, data_format)
        super().__init__(kernel_size, stride, pad_mode, padding, 1, ceil_mode, data_format)
        checks.flag("count_include_pad", count_include_pad)
        self._plain = self._rank < 3 and self.pad_mode != "PAD" and not ceil_mode and count_include_pad
        self._count_include_pad = count_include_pad and not self._plain
        self._divisor = None if divisor_override is None else checks.integer("divisor_override", divisor_override, 1)
        if self._rank != 2:
            checks.one_of("data_format", data_format, ("NCHW",))

    @property
    def _axes(self) -> int:
        return 2 if self._plain and self._divisor is None else 3

    @functools.cached_property
    def avg_pool(self) -> Any:
        pool, window = self._pool, self._window(self._axes)
        if self._axes == 2:
            return primitives.AvgPool(*window, pool.pad_mode, self.format)
        averaging = self._count_include_pad, self._divisor or 0
        return primitives.AvgPool3D(*window, pool.pad_mode, self._pads(), pool.ceil_mode, *averaging)

    @op
    def construct(self, x: Tensor) -> Tensor:
        if "avg_pool" in self.__dict__:
            return self._through(self.avg_pool, self._axes, x)
        return self._pool.average(x, self._count_include_pad, self._divisor)


class AvgPool1d(_AvgPool):
    """The mean of each window of a sequence."""

    _rank = 1

    def __init__(
        self,
        kernel_size: Ints = 1,
        stride: Ints = 1,
        pad_mode: str = "valid",
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        super().__init__(kernel_size, stride, pad_mode, padding, ceil_mode, count_include_pad)
        if self._plain:
            self.kernel_size, self.stride = (1, *self._pool.kernel), (1, *self._pool.stride)

    @op
    def construct(self, x: Tensor) -> Tensor:
        t, (width,), (step,) = checks.rank("x", unwrap(x), 2, 3), self._pool.kernel, self._pool.stride
        if self._plain and t.shape[-1] < width + step:  # where one window fits, MindSpore does not pad to "same"
            return wrap(t.narrow(-1, 0, width).mean(-1, keepdim=True))
        if "avg_pool" in self.__dict__:
            return self._through(self.avg_pool, self._axes, x)
        return self._pool.average(x, self._count_include_pad)


class AvgPool2d(_AvgPool):
    """The mean of each window of an image."""

    _rank = 2


class AvgPool3d(_AvgPool):
    """The mean of each window of a volume."""

    _rank = 3


class _LPPool(Cell):
    def __init__(
        self, norm_type: float, kernel_size: Ints, stride: Ints | None = None, ceil_mode: bool = False
    ) -> None:
        super().__init__()
        self.norm_type, self.kernel_size, self.stride, self.ceil_mode = norm_type, kernel_size, stride, ceil_mode


class LPPool1d(_LPPool):
    """Layer form of `ops.lp_pool1d`."""

    def construct(self, x: Tensor) -> Tensor:
        return pooling.lp_pool1d(x, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class LPPool2d(_LPPool):
    """Layer form of `ops.lp_pool2d`."""

    def construct(self, x: Tensor) -> Tensor:
        return pooling.lp_pool2d(x, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class _MaxUnpool(Cell):
    _rank: ClassVar[int]

    def __init__(self, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0) -> None:
        super().__init__()
        self.kernel_size, self.stride, self.padding = kernel_size, kernel_size if stride is None else stride, padding

    @renamed(input="x")
    @api
    def construct(self, x: Tensor, indices: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        return unpooling.max_unpool(self._rank, x, indices, self.kernel_size, self.stride, self.padding, output_size)


class MaxUnpool1d(_MaxUnpool):
    """Layer form of `ops.max_unpool1d`."""

    _rank = 1


class MaxUnpool2d(_MaxUnpool):
    """Layer form of `ops.max_unpool2d`."""

    _rank = 2


class MaxUnpool3d(_MaxUnpool):
    """Layer form of `ops.max_unpool3d`."""

    _rank = 3
