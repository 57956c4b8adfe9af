"""Measures of how alike two batches of NCHW images are, and simple layers over images."""

from __future__ import annotations

from collections.abc import Sequence

import torch
import torch.nn.functional as F

from ms_compat._core import checks, device
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import api, op
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer.container import CellList
from ms_compat.nn.layer.conv import Conv2d

__all__ = ["MSSSIM", "PSNR", "SSIM", "CentralCrop", "ImageGradients"]


class _Likeness(Cell):
    def __init__(self, max_val: float) -> None:
        super().__init__()
        self.max_val = checks.real("max_val", max_val, 0, ends="()")

    def _operands(self, img1: Tensor, img2: Tensor) -> tuple[torch.Tensor, torch.Tensor, float]:
        """Both batches in float32, and the range of their values, which is whole for integer images."""
        a, b = checks.rank("img1", unwrap(img1), 4), unwrap(img2)
        checks.same_dtype("img1", a, "img2", b)
        checks.shape_is("img2", b, a.shape)
        return a.float(), b.float(), self.max_val if a.is_floating_point() else int(self.max_val)


class PSNR(_Likeness):
    """The peak signal-to-noise ratio of each pair of images, in decibels."""

    @api
    def __init__(self, max_val: float = 1.0) -> None:
        super().__init__(max_val)

    @op
    def construct(self, img1: Tensor, img2: Tensor) -> Tensor:
        a, b, peak = self._operands(img1, img2)
        return wrap(10 * torch.log10(peak**2 / (a - b).square().mean((1, 2, 3))))


class _Structural(_Likeness):
    def __init__(self, max_val: float, filter_size: int, filter_sigma: float, k1: float, k2: float) -> None:
        super().__init__(max_val)
        self.filter_size = checks.integer("filter_size", filter_size, at_least=1)
        self.filter_sigma = checks.real(
            "filter_sigma", checks.instance("filter_sigma", filter_sigma, float), 0, ends="()"
        )
        self.k1, self.k2 = checks.instance("k1", k1, float), checks.instance("k2", k2, float)

    def _blur(self) -> Conv2d:
        """The Gaussian window. It is a frozen layer, because MindSpore's checkpoints hold it as one."""
        offsets = torch.arange(self.filter_size, device=device.current()) - (self.filter_size - 1) // 2
        line = torch.softmax(-(offsets**2) / (2 * self.filter_sigma**2), 0)
        blur = Conv2d(1, 1, self.filter_size, pad_mode="valid", weight_init=wrap(torch.outer(line, line)[None, None]))
        blur.weight.requires_grad = False
        return blur

    def _compare(self, a: torch.Tensor, b: torch.Tensor, peak: float, blur: Conv2d) -> tuple[torch.Tensor, ...]:
        """For each channel of each image, the similarity with and without that of the brightness."""
        if min(a.shape[2:]) < self.filter_size:
            raise ValueError(f"'filter_size' {self.filter_size} must fit into images of {tuple(a.shape[2:])} pixels.")
        planes = torch.cat([a, b, a * a + b * b, a * b], 1)
        window = unwrap(blur.weight).float().expand(planes.shape[1], -1, -1, -1)
        mean_a, mean_b, squares, product = F.conv2d(planes, window, groups=len(window)).chunk(4, 1)
        cross, power = 2 * mean_a * mean_b, mean_a**2 + mean_b**2
        c1, c2 = (self.k1 * peak) ** 2, (self.k2 * peak) ** 2
        structure = (2 * product - cross + c2) / (squares - power + c2)
        return (structure * (cross + c1) / (power + c1)).mean((2, 3)), structure.mean((2, 3))


class SSIM(_Structural):
    """The structural similarity of each pair of images."""

    @api
    def __init__(
        self, max_val: float = 1.0, filter_size: int = 11, filter_sigma: float = 1.5, k1: float = 0.01, k2: float = 0.03
    ) -> None:
        super().__init__(max_val, filter_size, filter_sigma, k1, k2)
        self.conv = self._blur()

    @op
    def construct(self, img1: Tensor, img2: Tensor) -> Tensor:
        checks.floating("img1", unwrap(img1))
        return wrap(self._compare(*self._operands(img1, img2), self.conv)[0].mean(1))


class MSSSIM(_Structural):
    """`SSIM` over several scales, each half the size of the last and weighted by one of `power_factors`."""

    @api
    def __init__(
        self,
        max_val: float = 1.0,
        power_factors: Sequence[float] = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333),
        filter_size: int = 11,
        filter_sigma: float = 1.5,
        k1: float = 0.01,
        k2: float = 0.03,
    ) -> None:
        super().__init__(max_val, filter_size, filter_sigma, k1, k2)
        self.power_factors = checks.instance("power_factors", power_factors, tuple, list)
        self.level = len(power_factors)
        self.multi_convs_list = CellList([self._blur() for _ in power_factors])

    @op
    def construct(self, img1: Tensor, img2: Tensor) -> Tensor:
        a, b, peak = self._operands(img1, img2)
        *finer, coarsest = self.multi_convs_list
        scores = []
        for blur in finer:
            scores.append(self._compare(a, b, peak, blur)[1])
            a, b = F.avg_pool2d(a, 2), F.avg_pool2d(b, 2)
        scores.append(self._compare(a, b, peak, coarsest)[0])
        return wrap((torch.stack(scores, -1).relu() ** a.new_tensor(self.power_factors)).prod(-1).mean(1))


class ImageGradients(Cell):
    """The step to the pixel below, and to the one on the right. At the far edges they are zero."""

    def __init__(self) -> None:
        super().__init__()

    @op
    def construct(self, images: Tensor) -> tuple[Tensor, Tensor]:
        t = checks.rank("images", unwrap(images), 4)
        return wrap(F.pad(t.diff(dim=2), (0, 0, 0, 1))), wrap(F.pad(t.diff(dim=3), (0, 1)))


class CentralCrop(Cell):
    """The middle `central_fraction` of the last two axes. The margins are equal, and rounded down."""

    @api
    def __init__(self, central_fraction: float) -> None:
        super().__init__()
        fraction = checks.instance("central_fraction", central_fraction, float)
        self.central_fraction = checks.real("central_fraction", fraction, 0, 1, "(]")

    @op
    def construct(self, image: Tensor) -> Tensor:
        t = checks.rank("image", unwrap(image), 3, 4)
        for axis in (-2, -1):
            margin = int((t.shape[axis] - t.shape[axis] * self.central_fraction) / 2)
            t = t.narrow(axis, margin, t.shape[axis] - 2 * margin)
        return wrap(t.clone())
