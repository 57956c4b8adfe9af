"""Kernels that move the pixels of arrays. Each takes [H, W] or [..., H, W, C]."""

from __future__ import annotations

import math
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from ms_compat.dataset.vision._base import Window, channel_count, checked, each_frame, extent, without_ipp
from ms_compat.dataset.vision._enums import Border, Inter

_INTERPOLATIONS = {
    Inter.NEAREST: cv2.INTER_NEAREST,
    Inter.LINEAR: cv2.INTER_LINEAR,
    Inter.CUBIC: cv2.INTER_CUBIC,
    Inter.AREA: cv2.INTER_AREA,
}
_BORDERS = {
    Border.CONSTANT: cv2.BORDER_CONSTANT,
    Border.EDGE: cv2.BORDER_REPLICATE,
    Border.REFLECT: cv2.BORDER_REFLECT_101,
    Border.SYMMETRIC: cv2.BORDER_REFLECT,
}
_LARGEST_ENLARGEMENT = 1000
_SUBPIXEL_BITS, _AFFINE_BITS = 5, 10


def _flag(interpolation: Inter) -> int:
    if interpolation not in _INTERPOLATIONS:
        raise RuntimeError(f"an array cannot be interpolated with Inter.{interpolation.name} here.")
    return _INTERPOLATIONS[interpolation]


def crop(image: np.ndarray, window: Window) -> np.ndarray:
    top, left, height, width = window
    rows, columns = extent(image)
    if top + height > rows or left + width > columns:
        raise RuntimeError(f"a crop of {height}x{width} at ({top}, {left}) does not fit an image of {rows}x{columns}.")
    region = slice(top, top + height), slice(left, left + width)
    return image[region] if image.ndim == 2 else image[..., region[0], region[1], :]


def flip(image: np.ndarray, horizontal: bool) -> np.ndarray:
    return each_frame(cv2.flip, image, int(horizontal))


def pad(
    image: np.ndarray, margins: Sequence[int], fill: Sequence[int] = (0, 0, 0), mode: Border = Border.CONSTANT
) -> np.ndarray:
    if not any(margins):
        return checked(image)
    left, top, right, bottom = margins
    checked(image, channels=(1, 3) if any(fill) else ())
    return each_frame(cv2.copyMakeBorder, image, top, bottom, left, right, _BORDERS[mode], None, fill)


def resize(image: np.ndarray, size: Sequence[int], interpolation: Inter) -> np.ndarray:
    (rows, columns), (height, width) = extent(image), size
    if height > _LARGEST_ENLARGEMENT * rows or width > _LARGEST_ENLARGEMENT * columns:
        raise RuntimeError(f"'size' is {size}, over {_LARGEST_ENLARGEMENT} times the image's {rows}x{columns}.")
    if interpolation is Inter.PILCUBIC:
        return each_frame(_resize_like_pillow, image, height, width)
    with without_ipp():
        return each_frame(cv2.resize, image, (width, height), None, 0, 0, _flag(interpolation))


def _resize_like_pillow(image: np.ndarray, height: int, width: int) -> np.ndarray:
    if channel_count(image) != 3 or image.dtype != np.uint8:
        raise RuntimeError(f"Inter.PILCUBIC needs 3 channels of uint8, but got {image.dtype}{image.shape}.")
    # Each pass rounds and clips, so their order shows in the pixels.
    across = Image.fromarray(image).resize((width, len(image)), Image.Resampling.BICUBIC)
    return np.array(across.resize((width, height), Image.Resampling.BICUBIC))


def rotate(
    image: np.ndarray,
    degrees: float,
    interpolation: Inter,
    expand: bool,
    center: Sequence[float] | None,
    fill: Sequence[int],
) -> np.ndarray:
    height, width = size = extent(image)
    matrix = cv2.getRotationMatrix2D(center or ((width - 1) / 2, (height - 1) / 2), float(np.float32(degrees)), 1)
    if expand:
        bounds = np.ptp(cv2.boxPoints(((0, 0), (width, height), degrees)), axis=0).astype(float)
        matrix[:, 2] += (bounds - (width, height)) / 2
        size = round(bounds[1]), round(bounds[0])
    # MindSpore takes this fill, and no other, as blue, green and red.
    return _warp_affine(image, matrix, size, interpolation, fill[::-1])


def affine(
    image: np.ndarray,
    degrees: float,
    shift: Sequence[float],
    scale: float,
    shear: Sequence[float],
    interpolation: Inter,
    fill: Sequence[int],
) -> np.ndarray:
    """Shear, turn clockwise and scale about the centre, and then move by `shift`, in pixels."""
    height, width = size = extent(image)
    angle, along_x, along_y = map(math.radians, (degrees, *shear))
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    linear = scale * turn @ [[1, 0], [-math.tan(along_y), 1]] @ [[1, -math.tan(along_x)], [0, 1]]
    center = np.array([width - 1, height - 1]) / 2
    matrix = np.column_stack([linear, center + shift - linear @ center]).astype(np.float32)
    return _warp_affine(image, matrix.astype(float), size, interpolation, fill)


def perspective(image: np.ndarray, start: np.ndarray, end: np.ndarray, interpolation: Inter) -> np.ndarray:
    height, width = extent(image)
    inverse = cv2.invert(cv2.getPerspectiveTransform(start.astype(np.float32), end.astype(np.float32)))[1]
    x, y, w = (a * np.arange(width) + (b * np.arange(height)[:, None] + c) for a, b, c in inverse)
    steps = 1 if interpolation is Inter.NEAREST else 1 << _SUBPIXEL_BITS
    per_unit = np.divide(steps, w, out=np.zeros_like(w), where=w != 0)
    return _sample(image, _fixed(x * per_unit), _fixed(y * per_unit), interpolation, (0, 0, 0))


def _warp_affine(
    image: np.ndarray, matrix: np.ndarray, size: Sequence[int], interpolation: Inter, fill: Sequence[int]
) -> np.ndarray:
    dropped = _AFFINE_BITS - (0 if interpolation is Inter.NEAREST else _SUBPIXEL_BITS)
    rows, columns, one = np.arange(size[0])[:, None], np.arange(size[1]), 1 << _AFFINE_BITS
    x, y = (
        (_fixed(a * columns * one) + (_fixed((b * rows + c) * one) + (1 << dropped - 1))) >> dropped
        for a, b, c in cv2.invertAffineTransform(matrix)
    )
    return _sample(image, x, y, interpolation, fill)


def _fixed(positions: np.ndarray) -> np.ndarray:
    return np.rint(positions).clip(-(2**29), 2**29).astype(np.int32)


def _sample(image: np.ndarray, x: np.ndarray, y: np.ndarray, interpolation: Inter, fill: Sequence[int]) -> np.ndarray:
    """Read `image` at positions in whole pixels for NEAREST, and otherwise in 32nds of one.

    MindSpore's OpenCV warps through such positions. Later ones use floats, which moves a pixel by several grey levels.
    """
    flag = _flag(Inter.LINEAR if interpolation is Inter.AREA else interpolation)
    fractions = None
    if interpolation is not Inter.NEAREST:
        mask = (1 << _SUBPIXEL_BITS) - 1
        fractions = ((y & mask) << _SUBPIXEL_BITS | x & mask).astype(np.uint16)
        x, y = x >> _SUBPIXEL_BITS, y >> _SUBPIXEL_BITS
    pixels = cv2.merge([axis.clip(-(2**15), 2**15 - 1).astype(np.int16) for axis in (x, y)])
    return each_frame(cv2.remap, image, pixels, fractions, flag, None, cv2.BORDER_CONSTANT, fill)
