"""Flips, rotations, and affine and perspective warps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from PIL import Image

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset._random import Rows
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._checks import FLOAT_MAX, INT_MAX, Range
from ms_compat.dataset.vision import _geometry, _pillow
from ms_compat.dataset.vision._base import (
    ArraysOnly,
    DualOperation,
    Fill,
    ImageTensorOperation,
    PillowOperation,
    between,
    chance,
    checked,
    execute_as_stack,
    extent,
    fill_color,
    on_stack,
    one_or_all,
    pillow_image,
    uniform,
)
from ms_compat.dataset.vision._enums import Inter
from ms_compat.dataset.vision._resizing import area_scale


class HorizontalFlip(ImageTensorOperation):
    """Swaps left and right."""

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _geometry.flip(image, horizontal=True)

    _execute_batch = execute_as_stack


class VerticalFlip(ImageTensorOperation):
    """Swaps top and bottom."""

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _geometry.flip(image, horizontal=False)

    _execute_batch = execute_as_stack


class RandomFlip(DualOperation):
    _columns = None
    _horizontal: ClassVar[bool]

    @api
    def __init__(self, prob: float = 0.5) -> None:
        self.prob = _checks.probability("prob", prob)

    def _execute(self, *images: np.ndarray) -> Any:
        flips = chance(self.prob)
        return one_or_all([_geometry.flip(image, self._horizontal) if flips else checked(image) for image in images])

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray:
        result = on_stack(lambda images: _geometry.flip(images, self._horizontal), batch)
        stays = [not flips for flips in rows.each(lambda: chance(self.prob))]
        result[stays] = batch[stays]
        return result

    def _execute_py(self, img: Image.Image) -> Image.Image:
        flip = _pillow.horizontal_flip if self._horizontal else _pillow.vertical_flip
        return flip(img) if chance(self.prob) else pillow_image(img)


class RandomHorizontalFlip(RandomFlip):
    """Swaps left and right with probability `prob`, in all columns or none."""

    _horizontal = True


class RandomVerticalFlip(RandomFlip):
    """Swaps top and bottom with probability `prob`, in all columns or none."""

    _horizontal = False


def angle_range(degrees: float | Range) -> tuple[float, float]:
    if isinstance(degrees, tuple | list):
        return _checks.interval("degrees", degrees, -FLOAT_MAX)
    reach = _checks.factor("degrees", degrees)
    return -reach, reach


class _Rotation(DualOperation):
    def __init__(self, resample: Inter, expand: bool, center: tuple[float, float] | None, fill_value: Fill) -> None:
        self.resample = self._interpolation("resample", resample)
        self.expand = checks.flag("expand", expand)
        if center is not None:
            if not isinstance(center, tuple) or len(center) != 2:
                raise ValueError(f"'center' must be a tuple of x and y, but got {center!r}.")
            center = checks.real("center", center[0], -INT_MAX, INT_MAX), checks.real("center", center[1])
        self.center = center
        self.fill_value = fill_color(fill_value)

    def _rotated(self, image: np.ndarray, degrees: float) -> np.ndarray:
        return _geometry.rotate(image, degrees, self.resample, self.expand, self.center, self.fill_value)


class Rotate(ArraysOnly, _Rotation):
    """Turns anticlockwise. With `expand`, the result grows to hold the whole image."""

    @api
    def __init__(
        self,
        degrees: float,
        resample: Inter = Inter.NEAREST,
        expand: bool = False,
        center: tuple[float, float] | None = None,
        fill_value: Fill = 0,
    ) -> None:
        self.degrees = checks.real("degrees", degrees, -FLOAT_MAX, FLOAT_MAX) % 360
        super().__init__(resample, expand, center, fill_value)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return self._rotated(image, self.degrees)


class RandomRotation(_Rotation):
    """Turns anticlockwise by an angle from the range `degrees`. One number, modulo 360, is a range about 0."""

    @api
    def __init__(
        self,
        degrees: float | Range,
        resample: Inter = Inter.NEAREST,
        expand: bool = False,
        center: tuple[float, float] | None = None,
        fill_value: Fill = 0,
    ) -> None:
        self.degrees = self._angles(degrees)
        super().__init__(resample, expand, center, fill_value)

    @staticmethod
    def _angles(degrees: float | Range) -> tuple[float, float]:
        low, high = angle_range(degrees)
        if not isinstance(degrees, tuple | list):
            return -(high % 360), high % 360
        return (-180, 180) if high - low >= 360 else (low % 360, low % 360 + high - low)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return self._rotated(image, uniform(self.degrees))

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.rotate(img, uniform(self.degrees), self.resample, self.expand, self.center, self.fill_value)


class Affine(ImageTensorOperation):
    """Shears, turns clockwise and scales about the centre, and moves by a share of the width and the height."""

    @api
    def __init__(
        self,
        degrees: float,
        translate: Sequence[float],
        scale: float,
        shear: float | Sequence[float],
        resample: Inter = Inter.NEAREST,
        fill_value: Fill = 0,
    ) -> None:
        self.degrees = checks.real("degrees", degrees, -FLOAT_MAX, FLOAT_MAX)
        self.translate = [
            checks.real("translate", share, -1, 1) for share in _checks.several("translate", translate, 2)
        ]
        self.scale = checks.real("scale", scale, 0, ends="()")
        angles = _checks.several("shear", shear, 2) if isinstance(shear, tuple | list) else (shear, 0)
        self.shear = [checks.real("shear", angle, -180, 180) for angle in angles]
        self.resample = checks.instance("resample", resample, Inter)
        self.fill_value = fill_color(fill_value)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        height, width = extent(image)
        shift = self.translate[0] * width, self.translate[1] * height
        return _geometry.affine(image, self.degrees, shift, self.scale, self.shear, self.resample, self.fill_value)


class RandomAffine(DualOperation):
    """`Affine` with each value drawn from a range.

    For an array, `translate` is the range along x and then the one along y. For a PIL image, its first two values are
    the largest shares along x and along y, in either direction.
    """

    @api
    def __init__(
        self,
        degrees: float | Range,
        translate: Sequence[float] | None = None,
        scale: Range | None = None,
        shear: float | Sequence[float] | None = None,
        resample: Inter = Inter.NEAREST,
        fill_value: Fill = 0,
    ) -> None:
        self.degrees = angle_range(degrees)
        shares = () if translate is None else _checks.several("translate", translate, 2, 4)
        self.translate = (*[checks.real("translate", share, -1, 1) for share in shares], 0, 0, 0, 0)[:4]
        self.scale = (1, 1) if scale is None else area_scale(scale)
        if shear is not None and not isinstance(shear, tuple | list):
            shear = -checks.real("shear", shear, 0, ends="()"), shear  # type: ignore[assignment]
        angles = (*(() if shear is None else _checks.several("shear", shear, 2, 4)), 0, 0, 0, 0)
        self.shear = _checks.interval("shear", angles[:2], -FLOAT_MAX) + _checks.interval(
            "shear", angles[2:4], -FLOAT_MAX
        )
        self.resample = self._interpolation("resample", resample)
        self.fill_value = self._fill(fill_value)

    def _drawn(self, shift: Sequence[float]) -> tuple[Any, ...]:
        shear = uniform(self.shear[:2]), uniform(self.shear[2:])
        return uniform(self.degrees), shift, uniform(self.scale), shear, self.resample, self.fill_value

    def _execute(self, image: np.ndarray) -> np.ndarray:
        along_x, along_y = self.translate[:2], self.translate[2:]
        if along_x[0] > along_x[1] or along_y[0] > along_y[1]:
            raise RuntimeError(f"'translate' must be (min x, max x, min y, max y), but got {self.translate}.")
        height, width = extent(image)
        return _geometry.affine(image, *self._drawn((uniform(along_x) * width, uniform(along_y) * height)))

    def _execute_py(self, img: Image.Image) -> Image.Image:
        reaches = np.multiply(self.translate[:2], pillow_image(img).size)
        return _pillow.affine(img, *self._drawn([round(uniform((-reach, reach))) for reach in reaches]))


def _corners(name: str, points: Sequence[Sequence[int]]) -> list[list[int]]:
    pairs = [_checks.several(name, point, 2) for point in _checks.several(name, points, 4)]
    return [[_checks.whole(name, value, -INT_MAX - 1) for value in pair] for pair in pairs]


class Perspective(DualOperation):
    """Moves four points, each given as x and y, to four others."""

    @api
    def __init__(
        self,
        start_points: Sequence[Sequence[int]],
        end_points: Sequence[Sequence[int]],
        interpolation: Inter = Inter.BILINEAR,
    ) -> None:
        self.start_points = _corners("start_points", start_points)
        self.end_points = _corners("end_points", end_points)
        self.interpolation = self._interpolation("interpolation", interpolation)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _geometry.perspective(image, np.array(self.start_points), np.array(self.end_points), self.interpolation)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.perspective(img, self.start_points, self.end_points, self.interpolation)


class RandomPerspective(PillowOperation):
    """With probability `prob`, moves each corner of a PIL image inwards, by up to `distortion_scale` of half a side."""

    @api
    def __init__(self, distortion_scale: float = 0.5, prob: float = 0.5, interpolation: Inter = Inter.BICUBIC) -> None:
        self.distortion_scale = _checks.probability("distortion_scale", distortion_scale)
        self.prob = _checks.probability("prob", prob)
        self.interpolation = checks.instance("interpolation", interpolation, Inter)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        if not isinstance(img, Image.Image):
            raise ValueError(f"the input must be a PIL image, but got {type(img)}.")
        width, height = img.size
        if not chance(self.prob):
            return img
        across, down = (int(side / 2 * self.distortion_scale) for side in img.size)
        start = [(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)]
        end = [(abs(x - between(0, across)), abs(y - between(0, down))) for x, y in start]
        return _pillow.perspective(img, start, end, self.interpolation)
