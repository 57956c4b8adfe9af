"""Resizing, alone or after a crop."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from PIL import Image

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._checks import Range
from ms_compat.dataset.vision import _decoding, _geometry, _pillow
from ms_compat.dataset.vision._base import (
    ArraysOnly,
    DualOperation,
    ImageTensorOperation,
    Size,
    Window,
    between,
    execute_as_stack,
    extent,
    one_or_all,
    pillow_image,
    size_pair,
    uniform,
)
from ms_compat.dataset.vision._cropping import common_extent
from ms_compat.dataset.vision._enums import Inter


@functools.lru_cache(256)
def _with_shorter_side(sides: tuple[int, int], length: int) -> tuple[int, ...]:
    return tuple([int(np.float32(side) / np.float32(min(sides)) * np.float32(length)) for side in sides])


class Resize(DualOperation):
    """Resizes to (height, width), or so that the shorter side has the one length given."""

    @api
    def __init__(self, size: Size, interpolation: Inter = Inter.LINEAR) -> None:
        if interpolation is None:
            raise KeyError(f"For '{type(self).__name__}', 'interpolation' must be an Inter, but got None.")
        pair = size_pair("size", size)
        self.size = pair if isinstance(size, tuple | list) else pair[0]
        self.interpolation = self._interpolation("interpolation", interpolation)

    def _resized(self, image: np.ndarray, interpolation: Inter) -> np.ndarray:
        if not isinstance(self.size, int):
            return _geometry.resize(image, self.size, interpolation)
        return _geometry.resize(image, _with_shorter_side(extent(image), self.size), interpolation)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return self._resized(image, self.interpolation)

    _execute_batch = execute_as_stack

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.resize(img, self.size, self.interpolation)


class RandomResize(ArraysOnly, Resize):
    """`Resize` with a random interpolation, which is the same for all columns."""

    _columns = None

    def __init__(self, size: Size) -> None:
        super().__init__(size)

    def _execute(self, *images: np.ndarray) -> Any:
        interpolation = (Inter.NEAREST, Inter.LINEAR, Inter.CUBIC, Inter.AREA)[between(0, 3)]
        return one_or_all([self._resized(image, interpolation) for image in images])


class ResizedCrop(ImageTensorOperation):
    """Cuts out a window and resizes it. One int as `size` is a square."""

    @api
    def __init__(
        self, top: int, left: int, height: int, width: int, size: Size, interpolation: Inter = Inter.BILINEAR
    ) -> None:
        self.top, self.left = _checks.whole("top", top, 0), _checks.whole("left", left, 0)
        self.height, self.width = _checks.whole("height", height), _checks.whole("width", width)
        self.size = size_pair("size", size)
        self.interpolation = checks.instance("interpolation", interpolation, Inter)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        window = self.top, self.left, self.height, self.width
        return _geometry.resize(_geometry.crop(image, window), self.size, self.interpolation)

    _execute_batch = execute_as_stack


def area_scale(scale: Range) -> tuple[float, float]:
    bounds = _checks.interval("scale", scale)
    checks.real("scale[1]", bounds[1], 0, ends="()")
    return bounds


def _round_half_up(value: float) -> int:
    return math.floor(value + 0.5)


class RandomResizedCrop(DualOperation):
    """Cuts out a random share of the area with a random aspect ratio, the same for all columns, and resizes it."""

    _columns = None

    @api
    def __init__(
        self,
        size: Size,
        scale: Range = (0.08, 1.0),
        ratio: Range = (3 / 4, 4 / 3),
        interpolation: Inter = Inter.BILINEAR,
        max_attempts: int = 10,
    ) -> None:
        self.size = size_pair("size", size)
        self.scale = area_scale(scale)
        self.ratio = _checks.interval("ratio", ratio, ends="(]")
        self.interpolation = self._interpolation("interpolation", interpolation)
        self.max_attempts = _checks.whole("max_attempts", max_attempts)

    def _window(self, rows: int, columns: int, whole: Callable[[float], int] = _round_half_up) -> Window:
        """If no attempt fits, it is the largest window in the middle that has an allowed ratio."""
        narrowest, widest = self.ratio
        for _ in range(self.max_attempts):
            area = rows * columns * uniform(self.scale)
            aspect = math.exp(uniform((math.log(narrowest), math.log(widest))))
            width = max(whole(math.sqrt(area * aspect)), 1)
            height = max(whole(width / aspect), 1)
            if height <= rows and width <= columns:
                return between(0, rows - height), between(0, columns - width), height, width
        height, width = max(min(rows, whole(columns / narrowest)), 1), max(min(columns, whole(rows * widest)), 1)
        return whole((rows - height) / 2), whole((columns - width) / 2), height, width

    def _resized(self, image: np.ndarray, window: Window) -> np.ndarray:
        return _geometry.resize(_geometry.crop(image, window), self.size, self.interpolation)

    def _execute(self, *images: np.ndarray) -> Any:
        window = self._window(*common_extent(images))
        return one_or_all([self._resized(image, window) for image in images])

    def _execute_py(self, img: Image.Image) -> Image.Image:
        window = self._window(*extent(pillow_image(img)), round)
        return _pillow.resize(_pillow.crop(img, *window), self.size, self.interpolation)


class RandomCropDecodeResize(ArraysOnly, RandomResizedCrop):
    """`Decode`, and then `RandomResizedCrop`."""

    def _array(self, column: Any) -> np.ndarray:
        return _decoding.encoded(column)

    def _execute(self, *files: np.ndarray) -> Any:
        return super()._execute(*map(_decoding.decode_bgr, files))

    def _resized(self, image: np.ndarray, window: Window) -> np.ndarray:
        """Only the window is turned to RGB."""
        rgb = cv2.cvtColor(_geometry.crop(image, window), cv2.COLOR_BGR2RGB)
        return _geometry.resize(rgb, self.size, self.interpolation)
