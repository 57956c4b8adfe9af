"""Pooling by a window that slides over one to three axes."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch
import torch.nn.functional as F

from ms_compat._core import checks
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.errors import op
from ms_compat._core.old_calls import renamed
from ms_compat._core.unsigned import widen
from ms_compat._ops._integers import on_any_device
from ms_compat._ops.nn import _cpu_pooling, _window

if TYPE_CHECKING:
    from ms_compat.common.tensor import Tensor

__all__ = ["avg_pool1d", "avg_pool2d", "avg_pool3d", "lp_pool1d", "lp_pool2d", "max_pool2d", "max_pool3d"]


def _max_pool1d(x: torch.Tensor, *window: Any) -> torch.Tensor:
    """`torch.max_pool1d` refuses int64."""
    return F.max_pool1d_with_indices(x, *window)[0]


def _argmax_pool3d(x: torch.Tensor, *window: Any) -> tuple[torch.Tensor, ...]:
    """Without a batch axis, torch's kernels refuse an input or a cotangent whose second axis varies fastest."""
    if x.ndim == 4:
        return tuple([t.squeeze(0) for t in _argmax_pool3d(x.unsqueeze(0), *window)])
    return F.max_pool3d_with_indices(x, *window)


def _max_pool3d(x: torch.Tensor, *window: Any) -> torch.Tensor:
    return _argmax_pool3d(x, *window)[0]


def _avg_pool3d(x: torch.Tensor, *window: Any) -> torch.Tensor:
    """torch has no kernel for half precision on a CPU."""
    return F.avg_pool3d(x.to(torch.promote_types(x.dtype, torch.float32)), *window).to(x.dtype)


_AVERAGE: dict[int, Callable[..., torch.Tensor]] = {1: F.avg_pool1d, 2: F.avg_pool2d, 3: _avg_pool3d}
_MAX: dict[int, Callable[..., torch.Tensor]] = {1: _max_pool1d, 2: _cpu_pooling.max_pool2d, 3: _max_pool3d}
_ARGMAX: dict[int, Callable[..., Any]] = {
    1: F.max_pool1d_with_indices,
    2: F.max_pool2d_with_indices,
    3: _argmax_pool3d,
}


def _poolable(x: torch.Tensor) -> torch.Tensor:
    """`x` in a type that the pools of every device take, and that holds its values. Only 64-bit integers have none."""
    if x.is_floating_point():
        return x
    return widen(x) if x.dtype in (torch.int64, torch.uint64) else x.double()


@dataclasses.dataclass(frozen=True)
class Pool:
    """The checked settings of a window that slides over the last axes. The batch axis may be missing."""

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
        rank: int,
        kernel_size: Ints,
        stride: Ints | None,
        pad_mode: str,
        padding: Ints = 0,
        dilation: Ints = 1,
        ceil_mode: bool = False,
        data_format: str = "NCHW",
    ) -> Pool:
        """A `stride` of None is the kernel size."""
        pad_mode, kernel = _window.check_pad_mode(pad_mode), checks.spatial("kernel_size", kernel_size, rank)
        return cls(
            kernel,
            kernel if stride is None else checks.spatial("stride", stride, rank),
            pad_mode,
            _window.explicit_pads(padding, rank, pad_mode),
            checks.spatial("dilation", dilation, rank),
            checks.flag("ceil_mode", ceil_mode),
            _window.check_data_format(data_format),
        )

    def padded_by_half_at_most(self) -> Pool:
        """This pool, if its padding is within the limit of a max pool."""
        if any(sum(pair) > width for pair, width in zip(self.pads, self.kernel, strict=True)):
            raise ValueError(f"'padding' must be at most half of {self.kernel}, but got {_window.flat(self.pads)}.")
        return self

    def max(self, input: TensorBase, return_indices: bool = False) -> Any:
        """The largest value in each window. An index counts cells of the unpadded channel, row by row."""
        x, pads, padding = self._prepare(input)
        rank, t = len(self.kernel), _poolable(x)
        if padding is None:
            t = _window.pad(t, pads, _window.lowest(t.dtype))
        window = (self.kernel, self.stride, padding or 0, self.dilation, self.ceil_mode)
        if not return_indices:
            y = on_any_device(_MAX[rank], t, *window)
            return self._restore(y if t is x else self._trimmed(y, x, pads).to(x.dtype))
        y, indices = on_any_device(_ARGMAX[rank], t, *window)
        if padding is None:
            sizes = x.shape[-rank:]
            cells = torch.arange(math.prod(sizes), device=x.device).view(sizes)
            indices = _window.pad(cells, pads).flatten()[indices]
        return self._restore(self._trimmed(y, x, pads).to(x.dtype)), self._restore(self._trimmed(indices, x, pads))

    def average(self, input: TensorBase, count_include_pad: bool = False, divisor: int | None = None) -> Tensor:
        """The mean of each window."""
        x, pads, padding = self._prepare(input)
        checks.floating("input", x)
        rank, override = len(self.kernel), (divisor,) if divisor else ()
        pool, window = _AVERAGE[rank], (self.kernel, self.stride, padding or 0, self.ceil_mode)
        if padding is not None:
            return self._restore(pool(x, *window, count_include_pad, *override))
        y = self._trimmed(pool(_window.pad(x, pads), *window, True, *override), x, pads)
        if not count_include_pad and not divisor:
            y = y / self._trimmed(pool(_window.pad(x.new_ones(1, *x.shape[-rank:]), pads), *window, True), x, pads)
        return self._restore(y)

    def _prepare(self, input: TensorBase) -> tuple[torch.Tensor, _window.Pads, tuple[int, ...] | None]:
        """The input, its padding, and that padding as torch's kernel takes it, if it can."""
        rank = len(self.kernel)
        x = checks.rank("input", unwrap(input), rank + 1, rank + 2)
        x = x.movedim(-1, -3) if self.data_format == "NHWC" else x
        pads = self.pads
        if self.pad_mode == "same":
            pads = _window.same_pads(x.shape[-rank:], self.kernel, self.stride, self.dilation)
        padding = _window.symmetric(pads)
        if padding is not None and any(padding):
            axes = zip(padding, self.kernel, x.shape[-rank:], strict=True)
            if any(2 * cells > width or (rank == 3 and size < width) for cells, width, size in axes):
                padding = None
        return x, pads, padding

    def _trimmed(self, y: torch.Tensor, x: torch.Tensor, pads: _window.Pads) -> torch.Tensor:
        """Without the windows that `ceil_mode` would start in the padding after `x`."""
        if self.ceil_mode:
            for axis in range(-len(pads), 0):
                y = y.narrow(axis, 0, min(y.shape[axis], -(-(x.shape[axis] + pads[axis][0]) // self.stride[axis])))
        return y

    def _restore(self, pooled: torch.Tensor) -> Tensor:
        return wrap(pooled.movedim(-3, -1) if self.data_format == "NHWC" else pooled)


def _max_pool(rank: int, x: TensorBase, kernel_size: Ints, stride: Ints | None, *rest: Any, indices: bool) -> Any:
    pool = Pool.checked(rank, kernel_size, stride, "pad", *rest).padded_by_half_at_most()
    return pool.max(x, checks.flag("return_indices", indices))


@renamed(input="x")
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
    return _max_pool(2, x, kernel_size, stride, padding, dilation, ceil_mode, indices=return_indices)


@op
def max_pool3d(
    x: TensorBase,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """`max_pool2d` for volumes. Its last two arguments come in the other order."""
    return _max_pool(3, x, kernel_size, stride, padding, dilation, ceil_mode, indices=return_indices)


def avg_pool(
    rank: int,
    x: TensorBase,
    kernel_size: Ints,
    stride: Ints | None,
    padding: Ints,
    ceil_mode: bool,
    count_include_pad: bool,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window. A `divisor_override` of 0 means none."""
    divisor = None if divisor_override is None else checks.integer("divisor_override", divisor_override, at_least=0)
    pool = Pool.checked(rank, kernel_size, stride, "pad", padding, ceil_mode=ceil_mode)
    return pool.average(x, checks.flag("count_include_pad", count_include_pad), divisor)


@op
def avg_pool1d(
    input_x: TensorBase,
    kernel_size: Ints = 1,
    stride: Ints = 1,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window of a sequence. The stride defaults to 1."""
    return avg_pool(1, input_x, kernel_size, stride, padding, ceil_mode, count_include_pad)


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
    """The mean of each window of an image. The stride defaults to 1."""
    return avg_pool(2, input_x, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override)


@op
def avg_pool3d(
    input_x: TensorBase,
    kernel_size: Ints = 1,
    stride: Ints = 1,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int = 0,
) -> Tensor:
    """The mean of each window of a volume. The stride defaults to 1."""
    return avg_pool(3, input_x, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override)


def _lp_pool(rank: int, x: TensorBase, power: float, kernel_size: Ints, stride: Ints | None, ceil_mode: bool) -> Tensor:
    """A window that `ceil_mode` cuts short is scaled up to a whole one."""
    if checks.real("norm_type", power) == 0:
        raise ValueError("'norm_type' must not be 0.")
    pool = Pool.checked(rank, kernel_size, stride, "valid", ceil_mode=ceil_mode)
    sums = pool.average(wrap(checks.floating("x", unwrap(x)).pow(power)))._t * math.prod(pool.kernel)
    empty = sums == 0  # the root has no slope there
    return wrap(torch.where(empty, sums.detach().pow(1 / power), sums.masked_fill(empty, 1).pow(1 / power)))


@op
def lp_pool1d(
    x: TensorBase, norm_type: float, kernel_size: Ints, stride: Ints | None = None, ceil_mode: bool = False
) -> Tensor:
    """The `norm_type`-th root of the sum of such powers, in each window of a sequence."""
    return _lp_pool(1, x, norm_type, kernel_size, stride, ceil_mode)


@op
def lp_pool2d(
    x: TensorBase, norm_type: float, kernel_size: Ints, stride: Ints | None = None, ceil_mode: bool = False
) -> Tensor:
    """The `norm_type`-th root of the sum of such powers, in each window of an image."""
    return _lp_pool(2, x, norm_type, kernel_size, stride, ceil_mode)
