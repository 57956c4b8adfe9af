"""Transforms of an image with its bounding boxes: rows of x, y, width and height, and then anything else."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ms_compat._core.errors import api
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.vision import _geometry
from ms_compat.dataset.vision._base import ArraysOnly, ImageTensorOperation, Window, chance, extent
from ms_compat.dataset.vision._cropping import RandomCrop
from ms_compat.dataset.vision._enums import Inter
from ms_compat.dataset.vision._resizing import RandomResize, RandomResizedCrop, Resize
from ms_compat.dataset.vision._warping import RandomFlip

Labelled: TypeAlias = tuple[np.ndarray, np.ndarray]


def _checked(boxes: np.ndarray, image: np.ndarray) -> np.ndarray:
    """A copy of `boxes`, if all of them lie within `image`."""
    if boxes.dtype != np.float32 or boxes.ndim != 2 or boxes.shape[1] < 4:
        raise RuntimeError(f"the boxes must be float32 of shape [N, 4 or more], but got {boxes.dtype}{boxes.shape}.")
    height, width = extent(image)
    outside = (boxes[:, :4] < 0).any(1) | (boxes[:, :2] + boxes[:, 2:4] > (width, height)).any(1)
    if outside.any():
        raise RuntimeError(f"the box {boxes[outside][0, :4]} is not within an image {width} wide and {height} high.")
    return boxes.copy()


def _cropped(boxes: np.ndarray, window: Window) -> np.ndarray:
    """The parts of `boxes` within `window`, from its corner. A box that only touches it stays, without an area."""
    top, left, height, width = window
    start = boxes[:, :2] - np.array([left, top], np.float32)
    start, end = np.maximum(start, 0), np.minimum(start + boxes[:, 2:4], np.array([width, height], np.float32))
    return np.hstack([start, end - start, boxes[:, 4:]])[(end >= start).all(1)]


def _scaled(boxes: np.ndarray, old: Sequence[int], new: Sequence[int]) -> np.ndarray:
    boxes[:, :4] *= np.array([new[1] / old[1], new[0] / old[0]] * 2, np.float32)
    return boxes


class _WithBoxes(ArraysOnly):
    _columns: Any = 2


class _FlipWithBoxes(_WithBoxes, RandomFlip):
    def _execute(self, *columns: np.ndarray) -> Labelled:
        image, boxes = columns[0], _checked(columns[1], columns[0])
        if not chance(self.prob):
            return image, boxes
        axis = 0 if self._horizontal else 1
        boxes[:, axis] = extent(image)[1 - axis] - boxes[:, axis] - boxes[:, axis + 2]
        return _geometry.flip(image, self._horizontal), boxes


class RandomHorizontalFlipWithBBox(_FlipWithBoxes):
    """`RandomHorizontalFlip` of an image and its boxes."""

    _horizontal = True


class RandomVerticalFlipWithBBox(_FlipWithBoxes):
    """`RandomVerticalFlip` of an image and its boxes."""

    _horizontal = False


class ResizeWithBBox(_WithBoxes, Resize):
    """`Resize` of an image and its boxes."""

    def _execute(self, *columns: np.ndarray) -> Any:
        image, boxes = columns
        resized = super()._execute(image)
        return resized, _scaled(_checked(boxes, image), extent(image), extent(resized))


class RandomResizeWithBBox(ResizeWithBBox, RandomResize):
    """`RandomResize` of an image and its boxes."""


class RandomCropWithBBox(_WithBoxes, RandomCrop):
    """`RandomCrop` of an image and its boxes. Boxes outside the crop are dropped."""

    def _execute(self, *columns: np.ndarray) -> Labelled:
        boxes = _checked(columns[1], columns[0])
        image, top, left = self._padded(columns[0])
        boxes[:, :2] += (left, top)
        window = self._window(*extent(image))
        return _geometry.crop(image, window), _cropped(boxes, window)


class RandomResizedCropWithBBox(_WithBoxes, RandomResizedCrop):
    """`RandomResizedCrop` of an image and its boxes. Boxes outside the crop are dropped."""

    def _execute(self, *columns: np.ndarray) -> Labelled:
        image, boxes = columns
        window = self._window(*extent(image))
        return self._resized(image, window), _scaled(_cropped(_checked(boxes, image), window), window[2:], self.size)


class BoundingBoxAugment(ImageTensorOperation):
    """Applies `transform` to the inside of each box with probability `ratio`."""

    _columns = 2

    @api
    def __init__(self, transform: Callable[[np.ndarray], np.ndarray], ratio: float = 0.3) -> None:
        self.transform = _checks.step("transform", transform)
        self.transforms = [transform]
        self.ratio = _checks.probability("ratio", ratio)

    def _execute(self, image: np.ndarray, boxes: np.ndarray) -> Labelled:
        image = image.copy()
        for x, y, width, height in _checked(boxes, image)[:, :4].astype(int).tolist():
            if chance(self.ratio):
                inside = _geometry.crop(image, (y, x, height, width))
                inside[...] = _geometry.resize(np.asarray(self.transform(inside)), (height, width), Inter.LINEAR)
        return image, boxes
