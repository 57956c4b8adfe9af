"""Crops and padding."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset._random import Rows
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.vision import _geometry, _pillow
from ms_compat.dataset.vision._base import (
    DualOperation,
    Fill,
    ImageTensorOperation,
    PillowOperation,
    Size,
    Window,
    between,
    checked,
    execute_as_stack,
    extent,
    margins,
    on_stack,
    one_or_all,
    pillow_image,
    size_pair,
)
from ms_compat.dataset.vision._enums import Border, SliceMode


def common_extent(images: Sequence[np.ndarray]) -> tuple[int, int]:
    """Columns that are cropped alike must be alike in size."""
    sizes = [extent(image) for image in images]
    if len(set(sizes)) > 1:
        raise RuntimeError(f"the images of all columns must have one size, but got {sizes}.")
    return sizes[0]


class Crop(ImageTensorOperation):
    """Cuts out `size` at `coordinates`, which are the top and the left."""

    @api
    def __init__(self, coordinates: Sequence[int], size: Size) -> None:
        self.coordinates = size_pair("coordinates", _checks.several("coordinates", coordinates, 2), low=0)
        self.size = size_pair("size", size)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return _geometry.crop(image, (*self.coordinates, *self.size))

    _execute_batch = execute_as_stack


class CenterCrop(DualOperation):
    """Cuts `size` out of the middle. A smaller image is padded with zeros."""

    @api
    def __init__(self, size: Size) -> None:
        self.size = size_pair("size", size)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        (rows, columns), (height, width) = extent(image), self.size
        if height > 4 * rows or width > 4 * columns:
            raise RuntimeError(f"'size' is {self.size}, over 4 times the image's {rows}x{columns}.")
        down, across = max(height - rows, 0), max(width - columns, 0)
        image = _geometry.pad(image, (across - across // 2, down - down // 2, across // 2, down // 2))
        return _geometry.crop(image, ((rows + down - height) // 2, (columns + across - width) // 2, height, width))

    _execute_batch = execute_as_stack

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.center_crop(img, self.size)


class _Padding(ImageTensorOperation):
    def _set_border(self, fill_value: Fill, padding_mode: Border) -> None:
        self.fill_value = self._fill(fill_value)
        self.padding_mode = checks.instance("padding_mode", padding_mode, Border)

    def _pad(self, image: np.ndarray, sides: Sequence[int]) -> np.ndarray:
        return _geometry.pad(image, sides, self.fill_value, self.padding_mode)


class Pad(_Padding, DualOperation):
    """Pads by one number, by (horizontal, vertical), or by (left, top, right, bottom)."""

    @api
    def __init__(self, padding: Size, fill_value: Fill = 0, padding_mode: Border = Border.CONSTANT) -> None:
        self.padding = margins(padding)
        self._set_border(fill_value, padding_mode)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return self._pad(checked(image, (2, 3), (1, 3)), self.padding)

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray:
        checked(batch[0, ...], (2, 3), (1, 3))
        return on_stack(lambda images: self._pad(images, self.padding), batch)

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.pad(img, self.padding, self.fill_value, self.padding_mode)


class PadToSize(_Padding):
    """Pads to `size`, with the image at `offset` or in the middle."""

    @api
    def __init__(
        self, size: Size, offset: Size | None = None, fill_value: Fill = 0, padding_mode: Border = Border.CONSTANT
    ) -> None:
        self.size = size_pair("size", size, error=ValueError)
        self.offset = None if offset is None or offset in ([], ()) else size_pair("offset", offset, 0, ValueError)
        self._set_border(fill_value, padding_mode)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        rows, columns = extent(checked(image, (2, 3)))
        down, across = self.size[0] - rows, self.size[1] - columns
        top, left = self.offset or (down // 2, across // 2)
        if min(sides := (left, top, across - left, down - top)) < 0:
            raise RuntimeError(f"an image of {rows}x{columns} at offset {self.offset} does not fit 'size' {self.size}.")
        return self._pad(image, sides)


class RandomCrop(_Padding, DualOperation):
    """Pads, and then cuts out `size` at a random place, which is the same for all columns."""

    _columns = None

    @api
    def __init__(
        self,
        size: Size,
        padding: Size | None = None,
        pad_if_needed: bool = False,
        fill_value: Fill = 0,
        padding_mode: Border = Border.CONSTANT,
    ) -> None:
        self.size = size_pair("size", size)
        self.padding = margins(0 if padding is None else padding)
        self.pad_if_needed = checks.flag("pad_if_needed", pad_if_needed)
        self._set_border(fill_value, padding_mode)

    def _padded(self, image: np.ndarray) -> tuple[np.ndarray, int, int]:
        """The padded image, and the top and left of the old one in it."""
        image = self._pad(image, self.padding)
        down = across = 0
        if self.pad_if_needed:
            rows, columns = extent(image)
            down, across = max(self.size[0] - rows, 0), max(self.size[1] - columns, 0)
            image = self._pad(image, (across, down, across, down))
        return image, self.padding[1] + down, self.padding[0] + across

    def _window(self, rows: int, columns: int) -> Window:
        height, width = self.size
        if height > rows or width > columns:
            raise RuntimeError(f"'size' is {self.size}, which does not fit an image of {rows}x{columns}.")
        return between(0, rows - height), between(0, columns - width), height, width

    def _execute(self, *images: np.ndarray) -> Any:
        common_extent(images)
        padded = [self._padded(image)[0] for image in images]
        window = self._window(*extent(padded[0]))
        return one_or_all([_geometry.crop(image, window) for image in padded])

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray:
        padded = on_stack(lambda images: self._padded(images)[0], batch)
        size = extent(padded[0])
        return np.array(list(rows.each(lambda image: _geometry.crop(image, self._window(*size)), padded)))

    def _execute_py(self, img: Image.Image) -> Image.Image:
        return _pillow.random_crop(img, self.size, self.padding, self.pad_if_needed, self.fill_value, self.padding_mode)


class FiveCrop(PillowOperation):
    """The four corners of a PIL image, row by row, and its middle."""

    @api
    def __init__(self, size: Size) -> None:
        self.size = size_pair("size", size)

    def _execute_py(self, img: Image.Image) -> tuple[Image.Image, ...]:
        bottom, right = pillow_image(img).height - self.size[0], img.width - self.size[1]
        if min(bottom, right) < 0:
            raise ValueError(f"'size' is {self.size}, which does not fit an image of size {extent(img)}.")
        corners = [_pillow.crop(img, top, left, *self.size) for top in (0, bottom) for left in (0, right)]
        return *corners, _pillow.center_crop(img, self.size)


class TenCrop(FiveCrop):
    """`FiveCrop` of a PIL image, and then of its mirror image."""

    @api
    def __init__(self, size: Size, use_vertical_flip: bool = False) -> None:
        super().__init__(size)
        self.use_vertical_flip = checks.flag("use_vertical_flip", use_vertical_flip)

    def _execute_py(self, img: Image.Image) -> tuple[Image.Image, ...]:
        flip = _pillow.vertical_flip if self.use_vertical_flip else _pillow.horizontal_flip
        return super()._execute_py(img) + super()._execute_py(flip(img))


class SlicePatches(ImageTensorOperation):
    """Cuts an image into a grid, and gives a column for each patch."""

    @api
    def __init__(
        self, num_height: int = 1, num_width: int = 1, slice_mode: SliceMode = SliceMode.PAD, fill_value: int = 0
    ) -> None:
        self.num_height = _checks.whole("num_height", num_height)
        self.num_width = _checks.whole("num_width", num_width)
        self.slice_mode = checks.instance("slice_mode", slice_mode, SliceMode)
        self.fill_value = _checks.whole("fill_value", fill_value, 0, 255)

    def _execute(self, image: np.ndarray) -> Any:
        (rows, columns), down, across = extent(checked(image, (2, 3))), self.num_height, self.num_width
        if down > rows or across > columns:
            raise RuntimeError(f"an image of {rows}x{columns} has no room for {down}x{across} patches.")
        whole = math.ceil if self.slice_mode is SliceMode.PAD else math.floor
        height, width = whole(rows / down) * down, whole(columns / across) * across
        grid = np.full((height, width, *image.shape[2:]), self.fill_value).astype(image.dtype)
        grid[:rows, :columns] = image[:height, :width]
        return one_or_all([patch for strip in np.split(grid, down) for patch in np.split(strip, across, axis=1)])
