"""From encoded bytes to pixels, and between arrays and PIL images."""

from __future__ import annotations

import io
from typing import Any

import cv2
import numpy as np
from PIL import Image

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.dataset.transforms._base import Implementation, PyTensorOperation
from ms_compat.dataset.vision import _jpeg
from ms_compat.dataset.vision._base import DualOperation, PillowOperation, numpy_image


def encoded(data: Any) -> np.ndarray:
    """The bytes of a file as a row of uint8."""
    if isinstance(data, bytes):
        return np.frombuffer(data, np.uint8)
    if not isinstance(data, np.ndarray) or data.ndim != 1 or data.dtype.kind in "UO":
        raise TypeError(f"the input must be an encoded image, as bytes or a 1-D array, but got {summarize(data)}.")
    return np.ascontiguousarray(data).view(np.uint8)


def decode(data: np.ndarray) -> np.ndarray:
    """[H, W, 3] of uint8. As in MindSpore, alpha is dropped and an EXIF orientation is not applied."""
    image = decode_bgr(data)
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB, image)


def decode_bgr(data: np.ndarray) -> np.ndarray:
    if data[:3].tobytes() == _jpeg.START and not _jpeg.is_ordinary(data):
        data = _jpeg.with_end_mark(data)
        try:
            jpeg = Image.open(io.BytesIO(data.data))
            if jpeg.mode == "CMYK":
                return cv2.cvtColor(_from_inks(jpeg), cv2.COLOR_RGB2BGR)
            # Either bytes follow the picture, or the file was cut. Pillow tells which, and some OpenCVs do not.
            if data[-2:].tobytes() != _jpeg.END:
                return cv2.cvtColor(np.asarray(jpeg.convert("RGB")), cv2.COLOR_RGB2BGR)
        except _jpeg.PILLOW_FAULTS as error:
            raise RuntimeError(f"the JPEG of {data.size} bytes is cut or corrupt: {error}") from None
    return read(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)


def read(data: np.ndarray, flags: int) -> np.ndarray:
    try:
        image = cv2.imdecode(data, flags)
    except cv2.error:  # there are no bytes, or they state an impossible size
        image = None
    if image is None:
        start = data[:8].tobytes()
        raise RuntimeError(f"the {data.size} bytes that start with {start!r} are no image, or a cut or corrupt one.")
    return image


def _from_inks(jpeg: Image.Image) -> np.ndarray:
    """OpenCV and Pillow each round this conversion in a way of their own."""
    inks = np.array(jpeg, np.uint16)
    light = 255 - inks if "adobe" in jpeg.info else inks
    return (light[..., :3] * light[..., 3:] // 255).astype(np.uint8)


class Decode(DualOperation):
    """Decodes an image file to RGB: an array, or with `to_pil` a PIL image."""

    @api
    def __init__(self, to_pil: bool = False) -> None:
        self.to_pil = checks.flag("to_pil", to_pil)
        self.implementation = Implementation.PY if to_pil else Implementation.C

    def _uses_pillow(self, columns: tuple[Any, ...]) -> bool:
        return self.to_pil

    def _array(self, column: Any) -> np.ndarray:
        return encoded(column)

    def _execute(self, data: np.ndarray) -> np.ndarray:
        return decode(data)

    def _execute_py(self, img: Any) -> Image.Image:
        data = _jpeg.with_end_mark(encoded(img))
        try:
            return Image.open(io.BytesIO(data.data)).convert("RGB")
        except _jpeg.PILLOW_FAULTS as error:
            raise ValueError(f"the {data.size} bytes are no image, or a cut or corrupt one: {error}") from None


class ToPIL(PillowOperation):
    """Turns an array of [H, W] or [H, W, C] into a PIL image."""

    def _execute_py(self, img: np.ndarray | Image.Image) -> Image.Image:
        if isinstance(img, Image.Image):
            return img
        if numpy_image(img).ndim not in (2, 3) or np.atleast_3d(img).shape[2] > 4:
            raise ValueError(f"the image must be [H, W], or [H, W, C] with up to 4 channels, but got {img.shape}.")
        return Image.fromarray(img[..., 0] if img.shape[2:] == (1,) else img)


class ToNumpy(PyTensorOperation):
    """Turns a PIL image into an array."""

    implementation = Implementation.C

    def _execute_py(self, img: Any) -> np.ndarray:
        return np.array(img)
