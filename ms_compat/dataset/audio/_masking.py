"""SpecAugment's masks over a band of frequencies or a span of time. One mask covers the whole input."""

from __future__ import annotations

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _random
from ms_compat.dataset.audio._base import AudioTensorOperation, number
from ms_compat.dataset.transforms import _checks


class _Masking(AudioTensorOperation):
    """Without a start, the width is drawn from 0 to `width`, and then the place."""

    _axes = ("frequency", "time")

    def __init__(self, start: int | None, width: int, mask_value: float, axis: int) -> None:
        self._start, self._width = start, width
        self.mask_value, self.axis = number("mask_value", mask_value), _checks.whole("axis", axis, 1, 2)

    def _transformed(self, spectrogram: np.ndarray) -> np.ndarray:
        start, width, size = self._start, self._width, spectrogram.shape[self.axis - 3]
        if (start or 0) + width > size:
            raise RuntimeError(f"the mask ends at {(start or 0) + width}, but that axis has only {size} entries.")
        if start is None:
            width = int(_random.generator().integers(width + 1))
            start = int(_random.generator().integers(size - width + 1))
        masked = spectrogram.copy()
        masked.swapaxes(self.axis - 3, -1)[..., start : start + width] = self.mask_value
        return masked


class MaskAlongAxis(_Masking):
    """Masks frequencies if `axis` is 1, or times if it is 2."""

    @api
    def __init__(self, mask_start: int, mask_width: int, mask_value: float, axis: int) -> None:
        start, width = _checks.whole("mask_start", mask_start, 0), _checks.whole("mask_width", mask_width)
        super().__init__(start, width, mask_value, axis)


class MaskAlongAxisIID(_Masking):
    """`MaskAlongAxis` at a random place, with a random width of at most `mask_param`."""

    @api
    def __init__(self, mask_param: int, mask_value: float, axis: int) -> None:
        super().__init__(None, _checks.whole("mask_param", mask_param, 0), mask_value, axis)


def _start(iid_masks: bool, mask_start: int) -> int | None:
    start = _checks.whole("mask_start", mask_start, 0)
    return None if checks.flag("iid_masks", iid_masks) else start


class FrequencyMasking(_Masking):
    """Masks `freq_mask_param` frequencies from `mask_start` on, or with `iid_masks` at most so many at random."""

    @api
    def __init__(
        self, iid_masks: bool = False, freq_mask_param: int = 0, mask_start: int = 0, mask_value: float = 0.0
    ) -> None:
        width = _checks.whole("freq_mask_param", freq_mask_param, 0)
        super().__init__(_start(iid_masks, mask_start), width, _checks.factor("mask_value", mask_value), 1)


class TimeMasking(_Masking):
    """Masks `time_mask_param` frames from `mask_start` on, or with `iid_masks` at most so many at random."""

    @api
    def __init__(
        self, iid_masks: bool = False, time_mask_param: int = 0, mask_start: int = 0, mask_value: float = 0.0
    ) -> None:
        width = _checks.whole("time_mask_param", time_mask_param, 0)
        super().__init__(_start(iid_masks, mask_start), width, _checks.factor("mask_value", mask_value), 2)
