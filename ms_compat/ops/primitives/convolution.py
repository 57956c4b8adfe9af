"""Primitives for convolution."""

from ms_compat._core import checks
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api, op
from ms_compat._ops import shaping
from ms_compat._ops.convolution import Convolution
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Conv2D"]


class Conv2D(Primitive):
    """Primitive form of `ops.conv2d`, without a bias."""

    @api
    def __init__(
        self,
        out_channel: int,
        kernel_size: Ints,
        mode: int = 1,
        pad_mode: str = "valid",
        pad: Ints = 0,
        stride: Ints = 1,
        dilation: Ints = 1,
        group: int = 1,
        data_format: str = "NCHW",
    ) -> None:
        super().__init__()
        self.out_channel = checks.integer("out_channel", out_channel, at_least=1)
        self.kernel_size = checks.spatial("kernel_size", kernel_size, 2)
        self.mode = checks.one_of("mode", mode, (1,))
        self._convolution = Convolution.checked(2, stride, pad_mode, pad, dilation, group, data_format)

    @op
    def __call__(self, x: Tensor, weight: Tensor) -> Tensor:
        shape = shaping.shape(weight)
        kernel = shape[1:3] if self._convolution.data_format == "NHWC" else shape[2:]
        if (shape[:1], kernel) != ((self.out_channel,), self.kernel_size):
            raise ValueError(f"'weight' must hold {self.out_channel} kernels of {self.kernel_size}, but got {shape}.")
        return self._convolution(x, weight)
