"""The base classes of image transforms, and the checks of their arguments and images."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import cv2
import numpy as np
from PIL import Image

from ms_compat._core import changes, checks
from ms_compat._core.errors import summarize
from ms_compat.dataset._random import Rows, generator
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._base import Implementation, PyTensorOperation, TensorOperation, as_array
from ms_compat.dataset.vision._enums import Inter

Size: TypeAlias = int | Sequence[int]
Fill: TypeAlias = int | tuple[int, ...]
Window: TypeAlias = tuple[int, int, int, int]
"""Top, left, height and width."""

_OPENCV_TYPES = {np.dtype(code) for code in ("?", "i1", "u1", "i2", "u2", "i4", "f2", "f4", "f8")}


def _use_one_thread() -> None:
    # 1 would have OpenCV join its pool's threads, which a forked process does not have.
    cv2.setNumThreads(0)


# Workers are the parallelism. A pool of OpenCV's in each of them would only compete with the others.
if multiprocessing.parent_process() is not None:
    _use_one_thread()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_use_one_thread)


class ImageTensorOperation(TensorOperation):
    """An image transform on OpenCV. It turns a PIL image into an array."""

    _faults = (RuntimeError, cv2.error)

    def _array(self, column: Any) -> np.ndarray:
        if not isinstance(column, np.ndarray | Image.Image):
            raise TypeError(f"the input must be a NumPy array or a PIL image, but got {summarize(column)}.")
        return as_array(column)

    def _fill(self, fill_value: Fill) -> Any:
        return fill_color(fill_value)


class PillowOperation(PyTensorOperation):
    """An image transform that has no OpenCV kernel."""

    implementation = Implementation.PY


class DualOperation(ImageTensorOperation, PyTensorOperation):
    """An image transform that sends an array through OpenCV, and a PIL image through Pillow."""

    implementation: Implementation | None = None

    def __call__(self, *columns: Any) -> Any:
        if self._uses_pillow(columns):
            return PyTensorOperation.__call__(self, *columns)
        return super().__call__(*columns)

    def _uses_pillow(self, columns: tuple[Any, ...]) -> bool:
        return self.implementation is Implementation.PY or (len(columns) == 1 and isinstance(columns[0], Image.Image))

    def _interpolation(self, name: str, value: Inter) -> Inter:
        """Check `value`, and settle on the library that has it, if only one does."""
        if checks.instance(name, value, Inter) is Inter.ANTIALIAS:
            self.implementation = Implementation.PY
        elif value in (Inter.AREA, Inter.PILCUBIC):
            self.implementation = Implementation.C
        return value


class ArraysOnly:
    """Takes Pillow's kernel away from a `DualOperation`."""

    implementation: Implementation | None = Implementation.C

    def _uses_pillow(self, columns: tuple[Any, ...]) -> bool:
        return False


@contextlib.contextmanager
def without_ipp() -> Iterator[None]:
    """Intel's kernels, which OpenCV's wheels prefer, round differently. The switch belongs to the calling thread."""
    used_ipp = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    try:
        yield
    finally:
        cv2.ipp.setUseIPP(used_ipp)


def chance(prob: float) -> bool:
    return generator().random() < prob


def uniform(bounds: Sequence[float]) -> float:
    low, high = bounds
    return low + (high - low) * generator().random()


def between(low: int, high: int) -> int:
    """A random integer, which may be either bound."""
    return int(generator().integers(low, high + 1))


def size_pair(name: str, value: Size, low: int = 1, error: type[Exception] = TypeError) -> tuple[int, int]:
    """A height and a width. One int stands for both."""
    pair = _checks.several(name, value, 2, error=error) if isinstance(value, tuple | list) else (value, value)
    height, width = (_checks.whole(name, length, low, _checks.FLOAT_MAX) for length in pair)
    return height, width


def fill_color(value: Fill) -> tuple[int, ...]:
    levels = _checks.several("fill_value", value, 3) if isinstance(value, tuple) else [value] * 3
    return tuple([_checks.whole("fill_value", level, 0, 255) for level in levels])


def margins(padding: Size) -> tuple[int, ...]:
    """Left, top, right and bottom, from one number, from a pair, or from all four."""
    sides = padding if isinstance(padding, tuple | list) else [padding] * 4
    _checks.several("padding", sides, 2, 4, error=ValueError)
    if len(sides) == 2 and sides[0] != sides[1] and changes.padding_pair_is_before_and_after:
        sides = [sides[0], sides[0], sides[1], sides[1]]
    return tuple([_checks.whole("padding", side, 0) for side in sides]) * (4 // len(sides))


def pillow_image(img: Any) -> Image.Image:
    if not isinstance(img, Image.Image):
        raise TypeError(f"the input must be a PIL image, from Decode(to_pil=True) or ToPIL(), but got {type(img)}.")
    return img


def numpy_image(img: Any, *ranks: int) -> np.ndarray:
    if not isinstance(img, np.ndarray) or (ranks and img.ndim not in ranks):
        found = f"shape {img.shape}" if isinstance(img, np.ndarray) else type(img)
        axes = f" with {' or '.join(map(str, ranks))} axes" if ranks else ""
        raise TypeError(f"the input must be a NumPy array{axes}, but got {found}.")
    return img


def checked(image: np.ndarray, ranks: Sequence[int] = range(2, 33), channels: Sequence[int] = ()) -> np.ndarray:
    """`image`, if it is [H, W] or [..., H, W, C], has one of `ranks` and of `channels`, and a type of OpenCV's."""
    if image.ndim not in ranks or image.size == 0:
        layout = {(2, 3): "[H, W] or [H, W, C]", (3,): "[H, W, C]"}.get(tuple(ranks), "[H, W] or [..., H, W, C]")
        hint = " It may need Decode first." if image.ndim == 1 else ""
        raise RuntimeError(f"the image must have shape {layout}, but got {list(image.shape)}.{hint}")
    if channels and channel_count(image) not in channels:
        raise RuntimeError(f"the image must have {' or '.join(map(str, channels))} channels, but got {image.shape}.")
    if image.dtype not in _OPENCV_TYPES:
        raise RuntimeError(f"the image must hold floats, or integers that fit int32, but got {image.dtype}.")
    return image


def channel_count(image: np.ndarray) -> int:
    return 1 if image.ndim == 2 else image.shape[-1]


def extent(image: np.ndarray | Image.Image) -> tuple[int, int]:
    """The height and width."""
    if isinstance(image, Image.Image):
        return image.height, image.width
    return image.shape[-3:-1] if checked(image).ndim > 2 else image.shape


def each_frame(kernel: Callable[..., np.ndarray], image: np.ndarray, *args: Any) -> np.ndarray:
    """Run an OpenCV kernel on an image, or on each of a stack. It keeps a channel axis of length 1, and Bool."""
    if checked(image).dtype == bool:
        return each_frame(kernel, image.view(np.uint8), *args).astype(bool)
    if image.ndim > 3:
        frames = np.array([kernel(frame, *args) for frame in image.reshape(-1, *image.shape[-3:])])
        result = frames.reshape(*image.shape[:-3], *frames.shape[1:])
    else:
        result = kernel(image, *args)
    return result[..., None] if result.ndim < image.ndim else result


def on_stack(kernel: Callable[[np.ndarray], np.ndarray], batch: np.ndarray) -> np.ndarray:
    """Run a kernel of [..., H, W, C] on a batch, whose images may have no channel axis."""
    return kernel(batch[..., None])[..., 0] if checked(batch[0, ...]).ndim == 2 else kernel(batch)


def execute_as_stack(self: ImageTensorOperation, batch: np.ndarray, rows: Rows) -> np.ndarray:
    """The `_execute_batch` of a transform that draws nothing, and treats each image of a stack alone."""
    return on_stack(self._execute, batch)


def one_or_all(images: list[np.ndarray]) -> np.ndarray | tuple[np.ndarray, ...]:
    return images[0] if len(images) == 1 else tuple(images)
