"""Primitives for pooling down to a given size."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch

from ms_compat._core import changes, checks, declare, rng
from ms_compat._core.base import unwrap, wrap_all
from ms_compat._core.checks import Ints
from ms_compat._core.errors import api, op
from ms_compat._core.old_calls import old_form
from ms_compat._ops.nn import _window, adaptive_pooling
from ms_compat._ops.nn.adaptive_pooling import OutputSize
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "AdaptiveAvgPool2D",
    "AdaptiveAvgPool3D",
    "AdaptiveMaxPool2D",
    "AdaptiveMaxPool3D",
    "FractionalAvgPool",
    "FractionalMaxPool",
    "FractionalMaxPool3DWithFixedKsize",
    "FractionalMaxPoolWithFixedKsize",
]


class _AdaptivePool(Primitive):
    _rank: ClassVar[int] = 2

    @api
    def __init__(self, output_size: OutputSize) -> None:
        super().__init__()
        self.output_size = adaptive_pooling.check_output_size(output_size, self._rank)


class AdaptiveAvgPool2D(_AdaptivePool):
    """Primitive form of `ops.adaptive_avg_pool2d`."""

    @op
    def __call__(self, input: Tensor) -> Tensor:
        return adaptive_pooling.average_to(input, self.output_size)


class AdaptiveAvgPool3D(_AdaptivePool):
    """Primitive form of `ops.adaptive_avg_pool3d`."""

    _rank = 3

    @op
    def __call__(self, input: Tensor) -> Tensor:
        return adaptive_pooling.average_to(input, self.output_size)


class AdaptiveMaxPool2D(_AdaptivePool):
    """Primitive form of `ops.adaptive_max_pool2d`. Since 2.0 it returns the indices too."""

    @old_form(changes.adaptive_max_pool_omits_indices, return_indices=False)
    @api
    def __init__(self, output_size: OutputSize, return_indices: bool = True) -> None:
        super().__init__(output_size)
        self.return_indices = checks.flag("return_indices", return_indices)

    def __call__(self, input: Tensor) -> Any:
        return adaptive_pooling.adaptive_max_pool2d(input, self.output_size, self.return_indices)


class AdaptiveMaxPool3D(Primitive):
    """Primitive form of `ops.adaptive_max_pool3d`. It always returns the indices too."""

    def __init__(self) -> None:
        super().__init__()

    def __call__(self, x: Tensor, output_size: OutputSize) -> tuple[Tensor, Tensor]:
        return adaptive_pooling.adaptive_max_pool3d(x, output_size, return_indices=True)


class FractionalMaxPoolWithFixedKsize(Primitive):
    """Primitive form of `ops.fractional_max_pool2d`. It always returns the indices too."""

    @api
    def __init__(self, ksize: Ints, output_shape: Ints, data_format: str = "NCHW") -> None:
        super().__init__()
        self.ksize, self.output_shape = (
            checks.spatial("ksize", ksize, 2),
            checks.spatial("output_shape", output_shape, 2),
        )
        self.data_format = _window.check_data_format(data_format, ("NCHW",))

    def __call__(self, input_x: Tensor, random_samples: Tensor) -> tuple[Tensor, Tensor]:
        return adaptive_pooling.fractional_max_pool2d(
            input_x, self.ksize, self.output_shape, None, True, random_samples
        )


class FractionalMaxPool3DWithFixedKsize(Primitive):
    """Primitive form of `ops.fractional_max_pool3d`. It always returns the indices too."""

    @api
    def __init__(self, ksize: Ints, output_shape: Ints, data_format: str = "NCDHW") -> None:
        super().__init__()
        self.ksize, self.output_shape = (
            checks.spatial("ksize", ksize, 3),
            checks.spatial("output_shape", output_shape, 3),
        )
        self.data_format = _window.check_data_format(data_format, ("NCDHW", "NDHWC"))
        checks.unsupported("data_format", data_format, "NCDHW")

    def __call__(self, x: Tensor, random_samples: Tensor) -> tuple[Tensor, Tensor]:
        return adaptive_pooling.fractional_max_pool3d(x, self.ksize, self.output_shape, None, True, random_samples)


class _FractionalPool(Primitive):
    """Cuts NHWC images into random cells, and returns the pooled cells and their edges along each axis.

    If it is `deterministic`, every call makes the same cuts.
    """

    @api
    def __init__(
        self,
        pooling_ratio: Sequence[float],
        pseudo_random: bool = False,
        overlapping: bool = False,
        deterministic: bool = False,
        seed: int = 0,
        seed2: int = 0,
    ) -> None:
        super().__init__()
        ratios = checks.instance("pooling_ratio", pooling_ratio, list, tuple)
        self.pooling_ratio = [
            checks.real("pooling_ratio", checks.instance("pooling_ratio", r, float), 1) for r in ratios
        ]
        if len(ratios) != 4 or ratios[0] != 1 or ratios[3] != 1:
            raise ValueError(f"'pooling_ratio' must be [1.0, rows, columns, 1.0], but got {pooling_ratio}.")
        self.pseudo_random = checks.flag("pseudo_random", pseudo_random)
        self.overlapping = checks.flag("overlapping", overlapping)
        self.deterministic = checks.flag("deterministic", deterministic)
        self.seed, self.seed2 = checks.integer("seed", seed), checks.integer("seed2", seed2)
        if (seed or seed2) and not deterministic:
            raise ValueError(f"'seed' and 'seed2' must be 0 unless it is 'deterministic', but got {seed} and {seed2}.")

    @op
    def __call__(self, x: Tensor) -> tuple[Tensor, ...]:
        t = checks.rank("x", unwrap(x), 4)
        generator = (
            rng.new_stream(self.seed % 2**64 << 64 | self.seed2 % 2**64, t.device) if self.deterministic else None
        )
        edges = []
        for length, ratio in zip(t.shape[1:3], self.pooling_ratio[1:3], strict=True):
            if ratio > length:
                raise ValueError(
                    f"'pooling_ratio' must not exceed shape {tuple(t.shape)}, but got {self.pooling_ratio}."
                )
            draws = torch.rand(length, generator=generator, device=t.device)
            edges.append(adaptive_pooling.random_edges(length, ratio, self.pseudo_random, draws))
        cells, real_rows = adaptive_pooling.parts(t, 1, edges[0], self.overlapping)
        cells, real_columns = adaptive_pooling.parts(cells, 2, edges[1], self.overlapping)
        real = real_rows[:, None, None, :, None] & real_columns[:, None, None, :]
        return wrap_all((self._reduce(cells.flatten(-2), real.flatten(-2)), *edges))

    def _reduce(self, cells: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError


@declare.departure("It draws from torch's generator")
class FractionalMaxPool(_FractionalPool):
    """The largest value in each of the random cells of an image, and their edges."""

    def _reduce(self, cells: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        return cells.max(-1).values


@declare.departure("It draws from torch's generator")
class FractionalAvgPool(_FractionalPool):
    """The mean of each of the random cells of an image, and their edges."""

    def _reduce(self, cells: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        rounding = None if cells.is_floating_point() else "trunc"
        return cells.where(real, 0).sum(-1).div(real.sum(-1), rounding_mode=rounding).to(cells.dtype)
