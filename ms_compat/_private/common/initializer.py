"""`mindspore.common.initializer`."""

from collections.abc import Sequence

import numpy as np

from ms_compat.common import _philox
from ms_compat.common.initializer import _BY_NAME as _INITIALIZER_ALIAS

__all__ = ["_INITIALIZER_ALIAS", "_init_random_uniform"]


def _init_random_uniform(a: float, b: float, shape: Sequence[int]) -> np.ndarray:
    values = np.empty(shape, np.float32)
    _philox.uniform(a, b).fill(values)
    return values
