"""Primitives for pooling by a sliding window, and for undoing it."""

import math
from collections.abc import Sequence
from typing import ClassVar

import torch

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Ints
from ms_compat._core.dtypes import Type, int32, int64
from ms_compat._core.errors import api, op
from ms_compat._core.old_calls import renamed
from ms_compat._ops.nn import _window, unpooling
from ms_compat._ops.nn.pooling import Pool
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "AvgPool",
    "AvgPool3D",
    "MaxPool",
    "MaxPool3D",
    "MaxPool3DWithArgmax",
    "MaxPoolWithArgmax",
    "MaxPoolWithArgmaxV2",
    "MaxUnpool2D",
    "MaxUnpool3D",
]


class _Pool(Primitive):
    def __init__(self, pool: Pool, data_format: str) -> None:
        super().__init__()
        self._pool = pool
        self.kernel_size, self.strides, self.pad_mode = (
            (1, 1, *pool.kernel),
            (1, 1, *pool.stride),
            pool.pad_mode.upper(),
        )
        rank = len(pool.kernel)
        self.format = _window.check_data_format(data_format, ("NCDHW",) if rank == 3 else ("NCHW", "NHWC"))

    @property
    def data_format(self) -> str:
        return self.format

    def _batch(self, x: Tensor) -> Tensor:
        checks.rank("x", unwrap(x), len(self.kernel_size))
        return x


class _PoolOfImages(_Pool):
    @renamed(ksize="kernel_size", padding="pad_mode")
    @api
    def __init__(
        self, kernel_size: Ints = 1, strides: Ints = 1, pad_mode: str = "valid", data_format: str = "NCHW"
    ) -> None:
        pad_mode = _window.check_pad_mode(pad_mode, ("valid", "same"))
        super().__init__(Pool.checked(2, kernel_size, strides, pad_mode, data_format=data_format), data_format)


@declare.departure("A max pool passes NaN on, where MindSpore's CPU `MaxPool` skips it")
class MaxPool(_PoolOfImages):
    """The largest value in each window."""

    @op
    def __call__(self, x: Tensor) -> Tensor:
        return self._pool.max(self._batch(x))


class AvgPool(_PoolOfImages):
    """The mean of each window, without its padding."""

    @op
    def __call__(self, x: Tensor) -> Tensor:
        return self._pool.average(self._batch(x))


class MaxPoolWithArgmax(_PoolOfImages):
    """`MaxPool`, and int32 indices that count the cells of a whole image, across its channels."""

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        checks.unsupported("data_format", self.format, "NCHW")
        values, indices = self._pool.max(self._batch(x), return_indices=True)
        _, channels, *sizes = x.shape
        starts = torch.arange(channels, device=indices._t.device)[:, None, None] * math.prod(sizes)
        return values, wrap((indices._t + starts).int())


class MaxPool3D(_Pool):
    """The largest value in each window of a volume."""

    @api
    def __init__(
        self,
        kernel_size: Ints = 1,
        strides: Ints = 1,
        pad_mode: str = "VALID",
        pad_list: Ints = 0,
        ceil_mode: bool | None = None,
        data_format: str = "NCDHW",
    ) -> None:
        self.ceil_mode = False if ceil_mode is None else ceil_mode
        pool = Pool.checked(3, kernel_size, strides, pad_mode, pad_list, ceil_mode=self.ceil_mode)
        super().__init__(pool, data_format)
        if ceil_mode is not None and self.pad_mode != "PAD":
            raise ValueError(f"'ceil_mode' needs 'pad_mode' 'pad', but got {pad_mode!r}.")
        self.pad_list = _window.flat(pool.padded_by_half_at_most().pads)

    @op
    def __call__(self, x: Tensor) -> Tensor:
        return self._pool.max(self._batch(x))


class AvgPool3D(_Pool):
    """The mean of each window of a volume. By default the padding counts, even that of mode "same"."""

    @api
    def __init__(
        self,
        kernel_size: Ints = 1,
        strides: Ints = 1,
        pad_mode: str = "valid",
        pad: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int = 0,
        data_format: str = "NCDHW",
    ) -> None:
        super().__init__(Pool.checked(3, kernel_size, strides, pad_mode, pad, ceil_mode=ceil_mode), data_format)
        self.pad_list, self.ceil_mode = _window.flat(self._pool.pads), ceil_mode
        self.count_include_pad = checks.flag("count_include_pad", count_include_pad)
        self.divisor_override = checks.integer("divisor_override", divisor_override, at_least=0)

    @op
    def __call__(self, x: Tensor) -> Tensor:
        return self._pool.average(self._batch(x), self.count_include_pad, self.divisor_override)


class _PoolWithArgmax(_Pool):
    def __init__(self, pool: Pool, data_format: str, argmax_type: Type) -> None:
        super().__init__(pool, data_format)
        if argmax_type is not int32 and argmax_type is not int64:
            raise TypeError(f"'argmax_type' must be int32 or int64, but got {argmax_type!r}.")
        self.pads, self.dilation, self.ceil_mode = _window.flat(pool.pads)[::2], pool.dilation, pool.ceil_mode
        self.argmax_type = argmax_type

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        values, indices = self._pool.padded_by_half_at_most().max(self._batch(x), return_indices=True)
        return values, wrap(indices._t.to(self.argmax_type._torch))


class MaxPoolWithArgmaxV2(_PoolWithArgmax):
    """Primitive form of `ops.max_pool2d`. It always returns the indices too."""

    @api
    def __init__(
        self,
        kernel_size: Ints,
        strides: Ints | None = None,
        pads: Ints = 0,
        dilation: Ints = (1, 1),
        ceil_mode: bool = False,
        argmax_type: Type = int64,
    ) -> None:
        pads = checks.spatial("pads", pads, 2, at_least=0)
        super().__init__(Pool.checked(2, kernel_size, strides, "pad", pads, dilation, ceil_mode), "NCHW", argmax_type)


class MaxPool3DWithArgmax(_PoolWithArgmax):
    """Primitive form of `ops.max_pool3d`. It always returns the indices too."""

    @api
    def __init__(
        self,
        ksize: Ints,
        strides: Ints,
        pads: Ints,
        dilation: Ints = (1, 1, 1),
        ceil_mode: bool = False,
        data_format: str = "NCDHW",
        argmax_type: Type = int64,
    ) -> None:
        pads = checks.spatial("pads", pads, 3, at_least=0)
        super().__init__(Pool.checked(3, ksize, strides, "pad", pads, dilation, ceil_mode), data_format, argmax_type)
        self.ksize = self._pool.kernel


class _MaxUnpool(Primitive):
    _formats: ClassVar[tuple[str, str]]

    @api
    def __init__(self, ksize: Ints, strides: Ints, pads: Ints, output_shape: Sequence[int], data_format: str) -> None:
        super().__init__()
        self.data_format = _window.check_data_format(data_format, self._formats)
        self.ksize, self.strides, self.pads = unpooling.geometry(len(data_format) - 2, ksize, strides, pads)
        self.output_shape = checks.instance("output_shape", output_shape, tuple)

    @api
    def __call__(self, x: Tensor, argmax: Tensor) -> Tensor:
        ndim, shape = len(self.data_format), self.output_shape
        if len(shape) not in (0, ndim):
            raise ValueError(f"'output_shape' must be empty or have {ndim} items, but got {shape}.")
        values, indices = (
            wrap(_window.channels_first(checks.rank(name, unwrap(t), ndim), self.data_format))
            for name, t in (("x", x), ("argmax", argmax))
        )
        sizes = shape[1:-1] if self.data_format.endswith("C") else shape[2:]
        y = unpooling.max_unpool(ndim - 2, values, indices, self.ksize, self.strides, self.pads, sizes)._t
        y = _window.restore_channels(y, self.data_format)
        return wrap(checks.shape_is("the result", y, shape) if shape else y)


class MaxUnpool2D(_MaxUnpool):
    """Primitive form of `ops.max_unpool2d`."""

    _formats = ("NCHW", "NHWC")

    def __init__(
        self,
        ksize: Ints,
        strides: Ints = 0,
        pads: Ints = 0,
        output_shape: Sequence[int] = (),
        data_format: str = "NCHW",
    ) -> None:
        super().__init__(ksize, strides, pads, output_shape, data_format)


class MaxUnpool3D(_MaxUnpool):
    """Primitive form of `ops.max_unpool3d`."""

    _formats = ("NCDHW", "NDHWC")

    def __init__(
        self,
        ksize: Ints,
        strides: Ints = 0,
        pads: Ints = 0,
        output_shape: Sequence[int] = (),
        data_format: str = "NCDHW",
    ) -> None:
        super().__init__(ksize, strides, pads, output_shape, data_format)
