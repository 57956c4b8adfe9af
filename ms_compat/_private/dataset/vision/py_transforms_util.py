"""`mindspore.dataset.vision.py_transforms_util`."""

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api

__all__ = ["hwc_to_chw", "is_numpy"]


def is_numpy(img: object) -> bool:
    return isinstance(img, np.ndarray)


@api
def hwc_to_chw(img: np.ndarray) -> np.ndarray:
    if checks.instance("img", img, np.ndarray).ndim not in (2, 3):
        raise TypeError(f"'img' must have 2 or 3 axes, but got shape {img.shape}.")
    return img if img.ndim == 2 else np.moveaxis(img, 2, 0).copy()
