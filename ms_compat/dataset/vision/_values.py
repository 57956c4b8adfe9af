"""Transforms that prepare an image for a network: its scale, type and layout."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset._random import Rows
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._arrays import TypeCast
from ms_compat.dataset.vision._base import ImageTensorOperation, PillowOperation, checked, numpy_image


def channels_first(image: np.ndarray) -> np.ndarray:
    """[H, W, C] as a new array of [C, H, W]."""
    if image.dtype != np.uint8 or image.shape[2] > 4:
        return image.transpose(2, 0, 1).copy()
    planes = np.empty((image.shape[2], *image.shape[:2]), np.uint8)
    cv2.split(image, list(planes))
    return planes


class HWC2CHW(ImageTensorOperation):
    """Moves the channels to the front. An image without a channel axis stays as it is."""

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return image if checked(image, (2, 3)).ndim == 2 else channels_first(image)

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray:
        return batch if checked(batch[0, ...], (2, 3)).ndim == 2 else batch.transpose(0, 3, 1, 2)


class ToTensor(ImageTensorOperation):
    """Gives [C, H, W], divided by 255 whatever the input's type."""

    @api
    def __init__(self, output_type: Any = np.float32) -> None:
        self.output_type = _checks.array_type("output_type", output_type).name

    def _execute(self, image: np.ndarray) -> np.ndarray:
        return self._scaled(channels_first(np.atleast_3d(checked(image, (2, 3)))))

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray | None:
        if np.dtype(self.output_type).kind != "f":
            return None
        return self._scaled(batch[:, None] if checked(batch[0, ...], (2, 3)).ndim == 2 else batch.transpose(0, 3, 1, 2))

    def _scaled(self, planes: np.ndarray) -> np.ndarray:
        scaled = planes.astype(np.float32, order="C")
        scaled *= np.float32(1 / 255)
        return scaled.astype(self.output_type, copy=False)


class ToType(TypeCast):
    """Another name for `transforms.TypeCast`."""


class Rescale(ImageTensorOperation):
    """`image * rescale + shift`, as float32."""

    @api
    def __init__(self, rescale: float, shift: float) -> None:
        self.rescale = checks.real("rescale", rescale, -_checks.FLOAT_MAX, _checks.FLOAT_MAX)
        self.shift = checks.real("shift", shift, -_checks.FLOAT_MAX, _checks.FLOAT_MAX)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        result = checked(image, range(33)).astype(np.float32)
        result *= np.float32(self.rescale)
        result += np.float32(self.shift)
        return result

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray:
        return self._execute(batch)


def statistics(mean: Sequence[float], std: Sequence[float], largest: int) -> tuple[list[float], list[float]]:
    _checks.several("std", std, len(checks.instance("mean", mean, tuple, list)), error=ValueError)
    means = [checks.real("mean", value, 0, largest) for value in mean]
    return means, [checks.real("std", value, 0, largest, "(]") for value in std]


def padded_type(dtype: str) -> str:
    return checks.one_of("dtype", checks.instance("dtype", dtype, str), ("float32", "float16"))


class Normalize(ImageTensorOperation):
    """`(image - mean) / std` for each channel, as float32. One value stands for all channels."""

    @api
    def __init__(self, mean: Sequence[float], std: Sequence[float], is_hwc: bool = True) -> None:
        self.mean, self.std = statistics(mean, std, largest=255)
        self.is_hwc = checks.flag("is_hwc", is_hwc)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        if image.ndim < 2 or image.dtype.kind in "SU":
            raise RuntimeError(f"the input must be a decoded image, but got {image.dtype}{image.shape}.")
        channels = 1 if image.ndim == 2 else image.shape[-1 if self.is_hwc else -3]
        if len(self.mean) not in (1, channels):
            raise RuntimeError(
                f"'mean' has {len(self.mean)} values, but with is_hwc={self.is_hwc} an image of shape {image.shape} "
                f"has {channels} channels."
            )
        result = rows = image.astype(np.float32, order="C")
        both = np.array([self.mean, self.std], np.float32)
        if channels > 1 and not self.is_hwc:
            both = both[..., None, None]
        elif len(self.mean) > 1:
            # NumPy is several times quicker along a whole row of pixels than along three channels.
            both = both[:, None].repeat(image.shape[-2], 1).reshape(2, -1)
            rows = result.reshape(-1, both.shape[1])
        rows -= both[0]
        rows /= both[1]
        return result

    def _execute_batch(self, batch: np.ndarray, rows: Rows) -> np.ndarray | None:
        if batch.ndim == 3:
            return self._execute(batch[..., None] if self.is_hwc else batch[:, None]).reshape(batch.shape)
        return self._execute(batch) if batch.ndim > 3 else None


class NormalizePad(Normalize):
    """`Normalize`, and then one more channel of zeros."""

    @api
    def __init__(
        self, mean: Sequence[float], std: Sequence[float], dtype: str = "float32", is_hwc: bool = True
    ) -> None:
        super().__init__(mean, std, is_hwc)
        self.dtype = padded_type(dtype)

    def _execute(self, image: np.ndarray) -> np.ndarray:
        axis = 2 if self.is_hwc else 0
        result = super()._execute(checked(image, (2, 3)))
        result = np.expand_dims(result, axis) if image.ndim == 2 else result
        return np.concatenate([result, np.zeros_like(result.take([0], axis))], axis, dtype=self.dtype)


class LinearTransformation(PillowOperation):
    """Subtracts `mean_vector` from the flattened array, and multiplies it by `transformation_matrix`."""

    @api
    def __init__(self, transformation_matrix: np.ndarray, mean_vector: np.ndarray) -> None:
        self.transformation_matrix = checks.instance("transformation_matrix", transformation_matrix, np.ndarray)
        self.mean_vector = checks.instance("mean_vector", mean_vector, np.ndarray)
        if transformation_matrix.shape != mean_vector.shape[:1] * 2:
            raise ValueError(
                "'transformation_matrix' must be square and as long as 'mean_vector', "
                f"but got shapes {transformation_matrix.shape} and {mean_vector.shape}."
            )

    def _execute_py(self, np_img: np.ndarray) -> np.ndarray:
        if numpy_image(np_img).size != len(self.mean_vector):
            raise ValueError(f"the image must have {len(self.mean_vector)} elements, but got shape {np_img.shape}.")
        return ((np_img.ravel() - self.mean_vector) @ self.transformation_matrix).reshape(np_img.shape)
