"""Short-time spectra, on a linear scale of frequencies or on the mel scale."""

from __future__ import annotations

import enum
import functools
import math
from collections.abc import Callable

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.audio._base import AudioTensorOperation, frames, padded
from ms_compat.dataset.transforms import _checks


class WindowType(str, enum.Enum):
    """The taper of each frame."""

    BARTLETT = "bartlett"
    BLACKMAN = "blackman"
    HAMMING = "hamming"
    HANN = "hann"
    KAISER = "kaiser"


class BorderType(str, enum.Enum):
    """What padding holds. The values are the modes of `numpy.pad`."""

    CONSTANT = "constant"
    EDGE = "edge"
    REFLECT = "reflect"
    SYMMETRIC = "symmetric"


class MelType(str, enum.Enum):
    """HTK's scale is logarithmic throughout. Slaney's is linear below 1 kHz."""

    HTK = "htk"
    SLANEY = "slaney"


class NormType(str, enum.Enum):
    """Whether each mel filter has an area of 1, or a peak of 1."""

    SLANEY = "slaney"
    NONE = "none"


_WINDOWS: dict[WindowType, Callable[[int], np.ndarray]] = {
    WindowType.BARTLETT: np.bartlett,
    WindowType.BLACKMAN: np.blackman,
    WindowType.HAMMING: np.hamming,
    WindowType.HANN: np.hanning,
    WindowType.KAISER: functools.partial(np.kaiser, beta=12),
}
_SLANEY_KNEE, _SLANEY_LOG_STEP = 15, math.log(6.4) / 27


class Spectrogram(AudioTensorOperation):
    """The magnitude of each frame's spectrum to `power`, as [..., frequency, time]."""

    @api
    def __init__(
        self,
        n_fft: int = 400,
        win_length: int | None = None,
        hop_length: int | None = None,
        pad: int = 0,
        window: WindowType = WindowType.HANN,
        power: float = 2.0,
        normalized: bool = False,
        center: bool = True,
        pad_mode: BorderType = BorderType.REFLECT,
        onesided: bool = True,
    ) -> None:
        self.n_fft = _checks.whole("n_fft", n_fft)
        self.win_length = n_fft if win_length is None else _checks.whole("win_length", win_length, 1, n_fft)
        self.hop_length = _checks.whole("hop_length", self.win_length // 2 if hop_length is None else hop_length)
        self.pad = _checks.whole("pad", pad, 0)
        self.window = checks.instance("window", window, WindowType)
        self.power = _checks.factor("power", power)
        self.normalized = checks.flag("normalized", normalized)
        self.center = checks.flag("center", center)
        self.pad_mode = checks.instance("pad_mode", pad_mode, BorderType)
        self.onesided = checks.flag("onesided", onesided)

    @functools.cached_property
    def _taper(self) -> np.ndarray:
        taper, spare = _WINDOWS[self.window](self.win_length + 1)[:-1], self.n_fft - self.win_length
        return padded(taper / np.linalg.norm(taper) if self.normalized else taper, spare // 2, spare - spare // 2)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        waveform = padded(waveform, self.pad, self.pad)
        if self.center:
            waveform = padded(waveform, self.n_fft // 2, self.n_fft // 2, self.pad_mode.value)
        fft = np.fft.rfft if self.onesided else np.fft.fft
        spectra = fft(frames(waveform, self.n_fft, self.hop_length) * self._taper).swapaxes(-1, -2)
        return np.abs(spectra) ** self.power if self.power else np.stack([spectra.real, spectra.imag], -1)


class MelSpectrogram(Spectrogram):
    """A `Spectrogram` summed by `n_mels` triangular filters, which are evenly spaced on the mel scale."""

    @api
    def __init__(
        self,
        sample_rate: int = 16000,
        n_fft: int = 400,
        win_length: int | None = None,
        hop_length: int | None = None,
        f_min: float = 0.0,
        f_max: float | None = None,
        pad: int = 0,
        n_mels: int = 128,
        window: WindowType = WindowType.HANN,
        power: float = 2.0,
        normalized: bool = False,
        center: bool = True,
        pad_mode: BorderType = BorderType.REFLECT,
        onesided: bool = True,
        norm: NormType = NormType.NONE,
        mel_scale: MelType = MelType.HTK,
    ) -> None:
        checks.real("power", power, 0, ends="()")
        super().__init__(n_fft, win_length, hop_length, pad, window, power, normalized, center, pad_mode, onesided)
        self.sample_rate = _checks.whole("sample_rate", sample_rate)
        self.f_max = sample_rate // 2 if f_max is None else _checks.factor("f_max", f_max)
        self.f_min = checks.real("f_min", f_min, 0, self.f_max, "[)")
        self.n_mels = _checks.whole("n_mels", n_mels)
        self.norm = checks.instance("norm", norm, NormType)
        self.mel_scale = checks.instance("mel_scale", mel_scale, MelType)

    def _corners(self) -> np.ndarray:
        """The frequencies at which filters begin, peak and end."""
        ends, count = np.array([self.f_min, self.f_max], float), self.n_mels + 2
        if self.mel_scale is MelType.HTK:
            return np.geomspace(self.f_min + 700, self.f_max + 700, count) - 700
        low, high = _SLANEY_KNEE * (ends / 1000).clip(max=1) + np.log((ends / 1000).clip(min=1)) / _SLANEY_LOG_STEP
        mels = np.linspace(low, high, count)
        return 1000 * np.where(
            mels < _SLANEY_KNEE, mels / _SLANEY_KNEE, np.exp(_SLANEY_LOG_STEP * (mels - _SLANEY_KNEE))
        )

    @functools.cached_property
    def _filters(self) -> np.ndarray:
        bins, corners = np.linspace(0, self.sample_rate // 2, self.n_fft // 2 + 1), self._corners()
        filters = np.array([np.interp(bins, three, (0, 1, 0)) for three in frames(corners, 3, 1)])
        return filters * 2 / (corners[2:] - corners[:-2])[:, None] if self.norm is NormType.SLANEY else filters

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        if not self.onesided:
            raise RuntimeError("'onesided' must be True, since the filters cover the positive frequencies.")
        return self._filters @ super()._transformed(waveform)
