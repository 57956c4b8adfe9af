"""Transforms that map each grey level to another."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._checks import Range
from ms_compat.dataset.vision import _tones
from ms_compat.dataset.vision._base import (
    ArraysOnly,
    DualOperation,
    ImageTensorOperation,
    between,
    chance,
    checked,
    pillow_image,
)


class AutoContrast(DualOperation):
    """Stretches each channel to [0, 255], less `cutoff` percent at each end and the levels in `ignore`."""

    @api
    def __init__(self, cutoff: float = 0.0, ignore: int | Sequence[int] | None = None) -> None:
        self.cutoff = checks.real("cutoff", cutoff, 0, 50, "[)")
        levels = () if ignore is None else checks.integers("ignore", ignore)
        self.ignore = [_checks.whole("ignore", level, 0, 255) for level in levels]

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.auto_contrast(image, self.cutoff, self.ignore)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return ImageOps.autocontrast(pillow_image(img), self.cutoff, self.ignore)


class RandomAutoContrast(ArraysOnly, AutoContrast):
    """`AutoContrast` with probability `prob`."""

    @api
    def __init__(self, cutoff: float = 0.0, ignore: int | Sequence[int] | None = None, prob: float = 0.5) -> None:
        super().__init__(cutoff, ignore)
        self.prob = _checks.probability("prob", prob)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return super()._execute(image) if chance(self.prob) else checked(image, (2, 3), (1, 3))


class Equalize(DualOperation):
    """Flattens the histogram of each channel."""

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.equalize(image)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return ImageOps.equalize(pillow_image(img))


class RandomEqualize(ImageTensorOperation):
    """`Equalize` with probability `prob`."""

    @api
    def __init__(self, prob: float = 0.5) -> None:
        self.prob = _checks.probability("prob", prob)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.equalize(image) if chance(self.prob) else checked(image, (2, 3), (1, 3))


class Invert(DualOperation):
    """`255 - image`."""

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.invert(image)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return ImageOps.invert(pillow_image(img))


class RandomInvert(ImageTensorOperation):
    """`Invert` with probability `prob`."""

    @api
    def __init__(self, prob: float = 0.5) -> None:
        self.prob = _checks.probability("prob", prob)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.invert(image) if chance(self.prob) else _tones.rgb(image)


class Posterize(ImageTensorOperation):
    """Keeps the highest `bits` of each level."""

    @api
    def __init__(self, bits: int) -> None:
        self.bits = _checks.whole("bits", bits, 0, 8)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.posterize(image, self.bits)


class RandomPosterize(ImageTensorOperation):
    """`Posterize` with a number from the range `bits`."""

    @api
    def __init__(self, bits: int | Sequence[int] = (8, 8)) -> None:
        self.bits = checks.integers("bits", bits if isinstance(bits, tuple | list) else (bits, bits))
        _checks.interval("bits", self.bits, 1, 8)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.posterize(image, between(*self.bits))


class Solarize(ImageTensorOperation):
    """Inverts the levels within a range, or all from one `threshold` up."""

    @api
    def __init__(self, threshold: float | Range) -> None:
        bounds = threshold if isinstance(threshold, tuple | list) else (threshold, threshold)
        self.threshold = _checks.interval("threshold", bounds, 0, 255)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.solarize(image, *self.threshold)


class RandomSolarize(ImageTensorOperation):
    """`Solarize` between two levels, each drawn from the range `threshold`."""

    @api
    def __init__(self, threshold: tuple[int, int] = (0, 255)) -> None:
        self.threshold = checks.integers("threshold", checks.instance("threshold", threshold, tuple))
        _checks.interval("threshold", self.threshold, 0, 255, error=ValueError)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.solarize(image, *sorted([between(*self.threshold), between(*self.threshold)]))
