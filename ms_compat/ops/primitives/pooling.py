"""Primitives for pooling."""

from collections.abc import Sequence

from ms_compat._core.checks import Ints
from ms_compat._core.errors import api, keywords, op
from ms_compat._ops import _window, pooling
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["AdaptiveAvgPool2D", "AdaptiveMaxPool2D", "AvgPool", "MaxPool"]


class _Pool(Primitive):
    @keywords(ksize="kernel_size", padding="pad_mode")
    @api
    def __init__(
        self, kernel_size: Ints = 1, strides: Ints = 1, pad_mode: str = "valid", data_format: str = "NCHW"
    ) -> None:
        super().__init__()
        self.pad_mode = _window.check_pad_mode(pad_mode, ("valid", "same"))
        self._pool = pooling.Pool2d.checked(kernel_size, strides, pad_mode, data_format=data_format)
        self.kernel_size, self.strides = self._pool.kernel, self._pool.stride


class MaxPool(_Pool):
    """The largest value in each window."""

    @op
    def __call__(self, x: Tensor) -> Tensor:
        return self._pool.max(x)


class AvgPool(_Pool):
    """The mean of each window, without its padding."""

    @op
    def __call__(self, x: Tensor) -> Tensor:
        return self._pool.average(x)


class _AdaptivePool(Primitive):
    def __init__(self, output_size: int | Sequence[int | None]) -> None:
        super().__init__()
        self.output_size = output_size


class AdaptiveAvgPool2D(_AdaptivePool):
    """Primitive form of `ops.adaptive_avg_pool2d`."""

    def __call__(self, input: Tensor) -> Tensor:
        return pooling.adaptive_avg_pool2d(input, self.output_size)


class AdaptiveMaxPool2D(_AdaptivePool):
    """Primitive form of `ops.adaptive_max_pool2d`. It always returns the indices too."""

    def __call__(self, input: Tensor) -> tuple[Tensor, Tensor]:
        return pooling.adaptive_max_pool2d(input, self.output_size, return_indices=True)
