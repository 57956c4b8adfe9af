"""Transforms that blank out rectangles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset._random import generator
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._checks import Range
from ms_compat.dataset.vision import _tones
from ms_compat.dataset.vision._base import (
    ImageTensorOperation,
    PillowOperation,
    between,
    chance,
    checked,
    numpy_image,
    uniform,
)
from ms_compat.dataset.vision._resizing import area_scale


class Erase(ImageTensorOperation):
    """Fills a window of an RGB array with `value`. As in MindSpore, the caller's array never changes."""

    @api
    def __init__(
        self, top: int, left: int, height: int, width: int, value: float | tuple[float, ...] = 0, inplace: bool = False
    ) -> None:
        self.top, self.left = _checks.whole("top", top, 0), _checks.whole("left", left, 0)
        self.height, self.width = _checks.whole("height", height), _checks.whole("width", width)
        levels = _checks.several("value", value, 3) if isinstance(value, tuple) else [value] * 3
        self.value = [checks.real("value", level, 0, 255) for level in levels]
        self.inplace = checks.flag("inplace", inplace)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        rows, columns, _ = _tones.rgb(image).shape
        if max(self.top, self.height) > rows or max(self.left, self.width) > columns:
            window = f"{self.height}x{self.width} at ({self.top}, {self.left})"
            raise RuntimeError(f"a window of {window} does not fit an image of {rows}x{columns}.")
        erased = image.copy()
        color = _tones.saturated(np.array(self.value), image.dtype)
        erased[self.top : self.top + self.height, self.left : self.left + self.width] = color
        return erased


class CutOut(ImageTensorOperation):
    """Zeroes `num_patches` random squares, which may lie partly or wholly outside the image."""

    @api
    def __init__(self, length: int, num_patches: int = 1, is_hwc: bool = True) -> None:
        self.length = _checks.whole("length", length, 1, _checks.FLOAT_MAX)
        self.num_patches = _checks.whole("num_patches", num_patches, 1, _checks.FLOAT_MAX)
        self.is_hwc = checks.flag("is_hwc", is_hwc)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        erased = checked(image, (3,)).copy()
        pixels = erased if self.is_hwc else erased.transpose(1, 2, 0)
        if self.length > min(pixels.shape[:2]):
            raise RuntimeError(f"'length' is {self.length}, too long for shape {image.shape} and is_hwc={self.is_hwc}.")
        for _ in range(self.num_patches):
            pixels[self._span(pixels.shape[0]), self._span(pixels.shape[1])] = 0
        return erased

    def _span(self, side: int) -> slice:
        start = between(-self.length, side)
        return slice(max(start, 0), start + self.length)


class RandomErasing(PillowOperation):
    """With probability `prob`, fills a random window of a [C, H, W] array with `value`, or with noise for "random"."""

    @api
    def __init__(
        self,
        prob: float = 0.5,
        scale: Range = (0.02, 0.33),
        ratio: Range = (0.3, 3.3),
        value: int | str | Sequence[int] = 0,
        inplace: bool = False,
        max_attempts: int = 10,
    ) -> None:
        self.prob = _checks.probability("prob", prob)
        self.scale = area_scale(scale)
        self.ratio = _checks.interval("ratio", ratio, ends="(]")
        if isinstance(value, str):
            checks.one_of("value", value, ["random"])
        else:
            for level in _checks.several("value", value, 3, error=ValueError) if np.ndim(value) else [value]:
                _checks.whole("value", level, 0, 255)
        self.value = value
        self.inplace = self._has_effects = checks.flag("inplace", inplace)
        self.max_attempts = _checks.whole("max_attempts", max_attempts, 1, _checks.FLOAT_MAX)

    def _execute_py(self, np_img: np.ndarray) -> np.ndarray:
        if not chance(self.prob):
            return np_img
        _, rows, columns = numpy_image(np_img, 3).shape
        for _ in range(self.max_attempts):
            aspect = uniform(self.ratio)
            width = round(math.sqrt(uniform(self.scale) * rows * columns * aspect))
            height = round(width / aspect)
            if height < rows and width < columns:
                erased = np_img if self.inplace else np_img.copy()
                top, left = between(0, rows - height), between(0, columns - width)
                window = erased[:, top : top + height, left : left + width]
                window[...] = self._filling(window.shape)
                return erased
        return np_img

    def _filling(self, shape: tuple[int, ...]) -> Any:
        return generator().standard_normal(shape) if self.value == "random" else np.reshape(self.value, (-1, 1, 1))
