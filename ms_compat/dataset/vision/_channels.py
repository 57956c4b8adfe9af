"""Conversions between colour spaces."""

from __future__ import annotations

import cv2
import numpy as np
from PIL import Image

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.vision import _pillow
from ms_compat.dataset.vision._base import (
    ImageTensorOperation,
    PillowOperation,
    chance,
    checked,
    numpy_image,
    pillow_image,
)
from ms_compat.dataset.vision._enums import ConvertMode


class ConvertColor(ImageTensorOperation):
    """Reorders, adds or merges channels. A grey result has no channel axis."""

    @api
    def __init__(self, convert_mode: ConvertMode) -> None:
        self.convert_mode = checks.instance("convert_mode", convert_mode, ConvertMode)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return cv2.cvtColor(checked(image, (2, 3)), self.convert_mode)


class Grayscale(PillowOperation):
    """Turns a PIL image grey, in one channel or three."""

    @api
    def __init__(self, num_output_channels: int = 1) -> None:
        name = "num_output_channels"
        self.num_output_channels = checks.one_of(name, checks.integer(name, num_output_channels), (1, 3))

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.grayscale(img, self.num_output_channels)


class RandomGrayscale(PillowOperation):
    """With probability `prob`, turns a PIL image grey. One that had colour gets three channels."""

    @api
    def __init__(self, prob: float = 0.1) -> None:
        self.prob = _checks.probability("prob", prob)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        channels = 1 if pillow_image(img).mode == "L" else 3
        return _pillow.grayscale(img, channels) if chance(self.prob) else img


class ChannelConversion(PillowOperation):
    """Converts the three channels of an array, or of a batch of them."""

    @api
    def __init__(self, is_hwc: bool = False) -> None:
        self.is_hwc = checks.flag("is_hwc", is_hwc)

    def _execute_py(self, images: np.ndarray) -> np.ndarray:
        axis = -1 if self.is_hwc else -3
        if numpy_image(images, 3, 4).shape[axis] != 3:
            raise TypeError(f"with is_hwc={self.is_hwc} the input must have 3 channels, but got {images.shape}.")
        return np.stack(self._convert(np.moveaxis(images, axis, 0)), axis)

    def _convert(self, channels: np.ndarray) -> list[np.ndarray]:
        raise NotImplementedError


class RgbToHsv(ChannelConversion):
    """RGB as hue and saturation in [0, 1], and the largest channel."""

    def _convert(self, channels: np.ndarray) -> list[np.ndarray]:
        red, green, blue = rgb = channels.astype(float)
        value, spread = rgb.max(0), np.ptp(rgb, axis=0)
        divisor = np.where(spread, spread, 1)
        sixths = np.select(
            [red == value, green == value],
            [(green - blue) / divisor, 2 + (blue - red) / divisor],
            4 + (red - green) / divisor,
        )
        return [sixths / 6 % 1, spread / np.where(value, value, 1), value]


class HsvToRgb(ChannelConversion):
    """The inverse of `RgbToHsv`."""

    def _convert(self, channels: np.ndarray) -> list[np.ndarray]:
        hue, saturation, value = channels.astype(float)
        sectors = [(start + 6 * hue) % 6 for start in (5, 3, 1)]
        return [value * (1 - saturation * np.minimum(sector, 4 - sector).clip(0, 1)) for sector in sectors]
