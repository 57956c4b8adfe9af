"""A change of sample rate by band-limited interpolation."""

from __future__ import annotations

import enum
import functools
import math

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.audio._base import AudioTensorOperation, frames, padded
from ms_compat.dataset.transforms import _checks

_KAISER_BETA = 14.769656459379492


class ResampleMethod(str, enum.Enum):
    """The window on the sinc: Hann's or Kaiser's."""

    SINC_INTERPOLATION = "sinc_interpolation"
    KAISER_WINDOW = "kaiser_window"


class Resample(AudioTensorOperation):
    """Filters with a windowed sinc of `lowpass_filter_width` zeros a side, at `rolloff` of the lower Nyquist rate."""

    @api
    def __init__(
        self,
        orig_freq: float = 16000,
        new_freq: float = 16000,
        resample_method: ResampleMethod = ResampleMethod.SINC_INTERPOLATION,
        lowpass_filter_width: int = 6,
        rolloff: float = 0.99,
        beta: float | None = None,
    ) -> None:
        self.orig_freq = checks.real("orig_freq", orig_freq, 1, _checks.FLOAT_MAX)
        self.new_freq = checks.real("new_freq", new_freq, 1, _checks.FLOAT_MAX)
        self.resample_method = checks.instance("resample_method", resample_method, ResampleMethod)
        self.lowpass_filter_width = _checks.whole("lowpass_filter_width", lowpass_filter_width)
        self.rolloff = checks.real("rolloff", rolloff, 0, 1, "(]")
        self.beta = _KAISER_BETA if beta is None else checks.real("beta", beta)
        common = math.gcd(int(orig_freq), int(new_freq))
        self._taken, self._given = int(orig_freq) // common, int(new_freq) // common

    @functools.cached_property
    def _kernels(self) -> np.ndarray:
        """A column for each of the `_given` samples that stand for `_taken` of the input."""
        zeros, cutoff = self.lowpass_filter_width, min(self._taken, self._given) * self.rolloff
        reach = math.ceil(zeros * self._taken / cutoff)
        times = np.arange(-reach, reach + self._taken)[:, None] / self._taken - np.arange(self._given) / self._given
        position = (times * cutoff / zeros).clip(-1, 1)
        if self.resample_method is ResampleMethod.KAISER_WINDOW:
            window = np.i0(self.beta * np.sqrt(1 - position**2)) / np.i0(self.beta)
        else:
            window = np.cos(position * np.pi / 2) ** 2
        return np.sinc(position * zeros) * window * cutoff / self._taken

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        if self._taken == self._given:
            return waveform
        span, length = len(self._kernels), math.ceil(waveform.shape[-1] * self._given / self._taken)
        reach = (span - self._taken) // 2
        blocks = frames(padded(waveform, reach, reach + self._taken), span, self._taken) @ self._kernels
        return blocks.reshape(*waveform.shape[:-1], -1)[..., :length]
