"""Changes of brightness, contrast, colour and sharpness."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageEnhance

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset._random import generator
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._checks import FLOAT_MAX, Range
from ms_compat.dataset.vision import _pillow, _tones
from ms_compat.dataset.vision._base import (
    DualOperation,
    ImageTensorOperation,
    Size,
    chance,
    checked,
    each_frame,
    pillow_image,
    size_pair,
    uniform,
)


class AdjustBrightness(DualOperation):
    """Blends with black. A factor of 1 changes nothing."""

    @api
    def __init__(self, brightness_factor: float) -> None:
        self.brightness_factor = _checks.factor("brightness_factor", brightness_factor)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.brightness(image, self.brightness_factor)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.adjust_brightness(img, self.brightness_factor)


class AdjustContrast(DualOperation):
    """Blends with the mean grey. A factor of 1 changes nothing."""

    @api
    def __init__(self, contrast_factor: float) -> None:
        self.contrast_factor = _checks.factor("contrast_factor", contrast_factor)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.contrast(image, self.contrast_factor)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.adjust_contrast(img, self.contrast_factor)


class AdjustSaturation(DualOperation):
    """Blends with the grey image. A factor of 1 changes nothing."""

    @api
    def __init__(self, saturation_factor: float) -> None:
        self.saturation_factor = _checks.factor("saturation_factor", saturation_factor)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.saturation(image, self.saturation_factor)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.adjust_saturation(img, self.saturation_factor)


class AdjustHue(DualOperation):
    """Shifts the hue by a share of the colour circle."""

    @api
    def __init__(self, hue_factor: float) -> None:
        self.hue_factor = checks.real("hue_factor", hue_factor, -0.5, 0.5)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.hue(image, self.hue_factor)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.adjust_hue(img, self.hue_factor)


class AdjustGamma(DualOperation):
    """`255 * gain * (image / 255) ** gamma`. For floats it is `(gain * image) ** gamma`, clipped to [0, 1]."""

    @api
    def __init__(self, gamma: float, gain: float = 1) -> None:
        self.gamma = _checks.factor("gamma", gamma)
        self.gain = checks.real("gain", gain, -FLOAT_MAX, FLOAT_MAX)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.gamma(image, self.gamma, self.gain)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.adjust_gamma(img, self.gamma, self.gain)


def _jitter(name: str, value: float | Range, neutral: int, low: float, high: float) -> tuple[float, float]:
    """A range, or the greatest distance from `neutral`."""
    if not isinstance(value, tuple | list):
        reach = checks.real(name, value, 0, high - neutral)
        value = max(neutral - reach, low), neutral + reach
    return _checks.interval(name, value, low, high)


class RandomColorAdjust(DualOperation):
    """Adjusts brightness, contrast, saturation and hue by random factors, in a random order."""

    @api
    def __init__(
        self,
        brightness: float | Range = (1, 1),
        contrast: float | Range = (1, 1),
        saturation: float | Range = (1, 1),
        hue: float | Range = (0, 0),
    ) -> None:
        self.brightness = _jitter("brightness", brightness, 1, 0, FLOAT_MAX)
        self.contrast = _jitter("contrast", contrast, 1, 0, FLOAT_MAX)
        self.saturation = _jitter("saturation", saturation, 1, 0, FLOAT_MAX)
        self.hue = _jitter("hue", hue, 0, -0.5, 0.5)

    def _adjusted(self, image: Any, steps: list[tuple[Callable[[Any, float], Any], Range]]) -> Any:
        generator().shuffle(steps)
        for adjust, bounds in steps:
            image = adjust(image, uniform(bounds))
        return image

    def _execute(self, image: np.ndarray) -> np.ndarray:
        steps = [
            (_tones.brightness, self.brightness, 1),
            (_tones.contrast, self.contrast, 1),
            (_tones.saturation, self.saturation, 1),
            (_tones.hue, self.hue, 0),
        ]
        wanted: Any = [(adjust, bounds) for adjust, bounds, neutral in steps if bounds != (neutral, neutral)]
        return self._adjusted(_tones.rgb(image), wanted)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        # MindSpore takes a PIL image through HSV even for a shift of 0, and that changes its pixels.
        return self._adjusted(
            img,
            [
                (_pillow.adjust_brightness, self.brightness),
                (_pillow.adjust_contrast, self.contrast),
                (_pillow.adjust_saturation, self.saturation),
                (_pillow.adjust_hue, self.hue),
            ],
        )


class RandomColor(DualOperation):
    """`AdjustSaturation` by a factor from the range `degrees`."""

    @api
    def __init__(self, degrees: Range = (0.1, 1.9)) -> None:
        self.degrees = _checks.interval("degrees", degrees, error=ValueError)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.saturation(image, uniform(self.degrees), image_first=True)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.adjust_saturation(img, uniform(self.degrees))


class RandomLighting(DualOperation):
    """Adds AlexNet's noise along the principal components of ImageNet's colours, with standard deviation `alpha`."""

    _EIGENVALUES = np.array([55.46, 4.794, 1.148])
    _EIGENVECTORS = np.array([[-0.5675, 0.7192, 0.4009], [-0.5808, -0.0045, -0.8140], [-0.5836, -0.6948, 0.4203]])

    @api
    def __init__(self, alpha: float = 0.05) -> None:
        self.alpha = _checks.factor("alpha", alpha)

    def _shift(self) -> np.ndarray:
        return self._EIGENVECTORS @ (self._EIGENVALUES * generator().normal(0, self.alpha, 3))

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.saturated(_tones.rgb(image) + self._shift().astype(np.float32), image.dtype)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        tables = (np.arange(256) + self._shift()[:, None]).clip(0, 255).astype(int)
        return pillow_image(img).convert("RGB").point(tables.ravel().tolist())


class AdjustSharpness(ImageTensorOperation):
    """Blends with a smoothed image. A factor of 1 changes nothing."""

    @api
    def __init__(self, sharpness_factor: float) -> None:
        self.sharpness_factor = _checks.factor("sharpness_factor", sharpness_factor)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.sharpness(image, self.sharpness_factor)


class RandomAdjustSharpness(ImageTensorOperation):
    """`AdjustSharpness` by `degree`, with probability `prob`."""

    @api
    def __init__(self, degree: float, prob: float = 0.5) -> None:
        self.degree = _checks.factor("degree", degree)
        self.prob = _checks.probability("prob", prob)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.sharpness(image, self.degree) if chance(self.prob) else checked(image, (2, 3))


class RandomSharpness(DualOperation):
    """`AdjustSharpness` by a factor from the range `degrees`."""

    @api
    def __init__(self, degrees: Range = (0.1, 1.9)) -> None:
        self.degrees = _checks.interval("degrees", degrees, error=ValueError)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _tones.sharpness(image, uniform(self.degrees))

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return ImageEnhance.Sharpness(pillow_image(img)).enhance(uniform(self.degrees))


class GaussianBlur(ImageTensorOperation):
    """Blurs. A pair is along x and y. A `sigma` of None or 0 follows from the kernel's width, or in a pair its side."""

    @api
    def __init__(self, kernel_size: Size, sigma: float | Sequence[float] | None = None) -> None:
        self.kernel_size = size_pair("kernel_size", kernel_size)
        if not all(length % 2 for length in self.kernel_size):
            raise ValueError(f"'kernel_size' must be odd, but got {kernel_size}.")
        is_pair = isinstance(sigma, tuple | list)
        given = _checks.several("sigma", sigma, 2) if is_pair else [sigma or 0] * 2
        lengths = self.kernel_size if is_pair else self.kernel_size[:1] * 2
        self.sigma = [_checks.factor("sigma", s) or 0.15 * n + 0.35 for s, n in zip(given, lengths, strict=True)]

    def _execute(self, image: np.ndarray) -> np.ndarray:
        along_x, along_y = self.sigma
        return each_frame(cv2.GaussianBlur, checked(image, (2, 3)), self.kernel_size, along_x, None, along_y)
