"""Primitives for dropout."""

import math

import torch

from ms_compat._core import checks, declare, device, rng
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.checks import Shape
from ms_compat._core.errors import api, op
from ms_compat._ops.nn import dropouts
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["Dropout", "Dropout2D", "Dropout3D", "DropoutDoMask", "DropoutGenMask"]


class _Seeded(Primitive):
    @api
    def __init__(self, Seed0: int = 0, Seed1: int = 0) -> None:
        super().__init__()
        self.seed0 = checks.integer("Seed0", Seed0, at_least=0)
        self.seed1 = checks.integer("Seed1", Seed1, at_least=0)
        self._generator: torch.Generator | None = None

    def _stream(self, where: torch.device) -> torch.Generator | None:
        if self._generator is None and (self.seed0 or self.seed1):
            self._generator = rng.new_stream(self.seed0 << 64 | self.seed1, where)
        return self._generator


class Dropout(_Seeded):
    """Keep each element with probability `keep_prob`. It returns the result and the mask."""

    @api
    def __init__(self, keep_prob: float = 0.5, Seed0: int = 0, Seed1: int = 0) -> None:
        super().__init__(Seed0, Seed1)
        self.keep_prob = checks.real("keep_prob", keep_prob, 0, 1, "(]")

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        t = unwrap(x)
        return dropouts.dropout_with_mask(t, self.keep_prob, self._stream(t.device))


class _ChannelDropout(Primitive):
    _rank: int

    @api
    def __init__(self, keep_prob: float = 0.5) -> None:
        super().__init__()
        self.keep_prob = dropouts.check_rate("keep_prob", keep_prob)

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return dropouts.drop_channels_with_mask(x, self._rank, self.keep_prob)


class Dropout2D(_ChannelDropout):
    """Keep each channel of each image with probability `keep_prob`. It returns the result and the mask."""

    _rank = 2


class Dropout3D(_ChannelDropout):
    """Keep each channel of each volume with probability `keep_prob`. It returns the result and the mask."""

    _rank = 3


@declare.departure("It draws from torch's generator")
class DropoutGenMask(_Seeded):
    """A mask for `DropoutDoMask`: a bit for each element, lowest first, in whole blocks of 128."""

    @op
    def __call__(self, shape: Shape, keep_prob: Tensor | float) -> Tensor:
        blocks, where = -(-math.prod(checks.integers("shape", shape, at_least=0)) // 128), device.current()
        bits = torch.rand(16 * blocks, 8, generator=self._stream(where), device=where) < _probability(keep_prob)
        return wrap((bits * _bit_values(where)).sum(1, dtype=torch.uint8))


class DropoutDoMask(Primitive):
    """Zero the elements whose bit in `mask` is clear, and divide the rest by `keep_prob`."""

    def __init__(self) -> None:
        super().__init__()

    @op
    def __call__(self, input_x: Tensor, mask: Tensor, keep_prob: Tensor | float) -> Tensor:
        x, packed = unwrap(input_x), unwrap(mask)
        if packed.dtype is not torch.uint8:
            raise TypeError(f"'mask' must have type UInt8, but got {mask.dtype}.")
        if 8 * packed.numel() < x.numel():
            raise ValueError(
                f"'mask' must have a bit for each of {x.numel()} elements, but got {packed.numel()} bytes."
            )
        kept = (packed.reshape(-1, 1) & _bit_values(packed.device)).flatten()[: x.numel()].view(x.shape) != 0
        return wrap(torch.where(kept, x / _probability(keep_prob), 0).to(x.dtype))


def _probability(keep_prob: Tensor | float) -> torch.Tensor | float:
    if isinstance(keep_prob, Tensor):
        return checks.floating("keep_prob", unwrap(keep_prob)).detach().reshape(())
    return checks.real("keep_prob", keep_prob, 0, 1)


def _bit_values(where: torch.device) -> torch.Tensor:
    return 2 ** torch.arange(8, dtype=torch.uint8, device=where)
