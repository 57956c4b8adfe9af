"""Banks of triangular filters, and spectra on the mel scale."""

from __future__ import annotations

import enum
import functools
import math

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _random
from ms_compat.dataset.audio._base import AudioTensorOperation, frames, number, positive
from ms_compat.dataset.audio._spectra import BorderType, Spectrogram, WindowType
from ms_compat.dataset.transforms import _checks

_SLANEY_KNEE, _SLANEY_LOG_STEP = 15, math.log(6.4) / 27


class MelType(str, enum.Enum):
    """HTK's scale is logarithmic throughout. Slaney's is linear below 1 kHz."""

    HTK = "htk"
    SLANEY = "slaney"


class NormType(str, enum.Enum):
    """Whether each mel filter has an area of 1, or a peak of 1."""

    SLANEY = "slaney"
    NONE = "none"


def _mel_corners(f_min: float, f_max: float, count: int, mel_type: MelType) -> np.ndarray:
    if mel_type is MelType.HTK:
        return np.geomspace(f_min + 700, f_max + 700, count) - 700
    ends = np.array([f_min, f_max]) / 1000
    low, high = _SLANEY_KNEE * ends.clip(max=1) + np.log(ends.clip(min=1)) / _SLANEY_LOG_STEP
    mels = np.linspace(low, high, count)
    return 1000 * np.where(mels < _SLANEY_KNEE, mels / _SLANEY_KNEE, np.exp(_SLANEY_LOG_STEP * (mels - _SLANEY_KNEE)))


def _triangles(corners: np.ndarray, n_freqs: int, highest: float) -> np.ndarray:
    """A row for each filter. `corners` are the frequencies at which they begin, peak and end."""
    bins = np.linspace(0, highest, _checks.whole("n_freqs", n_freqs, 0))
    return np.array([np.interp(bins, three, (0, 1, 0)) for three in frames(corners, 3, 1)])


def _band(f_min: float, f_max: float) -> tuple[float, float]:
    return checks.real("f_min", f_min, 0, positive("f_max", f_max)), f_max


@api
def linear_fbanks(n_freqs: int, f_min: float, f_max: float, n_filter: int, sample_rate: int) -> np.ndarray:
    """A column for each of `n_filter` evenly spaced triangular filters."""
    corners = np.linspace(*_band(f_min, f_max), _checks.whole("n_filter", n_filter) + 2)
    return _triangles(corners, n_freqs, _checks.whole("sample_rate", sample_rate) / 2).T.astype(np.float32, "C")


@api
def melscale_fbanks(
    n_freqs: int,
    f_min: float,
    f_max: float,
    n_mels: int,
    sample_rate: int,
    norm: NormType = NormType.NONE,
    mel_type: MelType = MelType.HTK,
) -> np.ndarray:
    """A column for each of `n_mels` triangular filters, which are evenly spaced on the mel scale."""
    return MelScale(n_mels, sample_rate, *_band(f_min, f_max), n_freqs, norm, mel_type)._filters.T.astype(
        np.float32, "C"
    )


class MelScale(AudioTensorOperation):
    """Sums the frequencies of a spectrogram by `melscale_fbanks`."""

    _axes = ("frequency", "time")

    @api
    def __init__(
        self,
        n_mels: int = 128,
        sample_rate: int = 16000,
        f_min: float = 0.0,
        f_max: float | None = None,
        n_stft: int = 201,
        norm: NormType = NormType.NONE,
        mel_type: MelType = MelType.HTK,
    ) -> None:
        self.n_mels = _checks.whole("n_mels", n_mels)
        self.sample_rate = _checks.whole("sample_rate", sample_rate)
        self.f_max = sample_rate // 2 if f_max is None else positive("f_max", f_max)
        self.f_min = checks.real("f_min", number("f_min", f_min), -700, self.f_max, "()")
        self.n_stft = _checks.whole("n_stft", n_stft)
        self.norm = checks.instance("norm", norm, NormType)
        self.mel_type = checks.instance("mel_type", mel_type, MelType)

    @functools.cached_property
    def _filters(self) -> np.ndarray:
        corners = _mel_corners(self.f_min, self.f_max, self.n_mels + 2, self.mel_type)
        filters = _triangles(corners, self.n_stft, self.sample_rate // 2)
        return filters * 2 / (corners[2:] - corners[:-2])[:, None] if self.norm is NormType.SLANEY else filters

    def _transformed(self, spectrogram: np.ndarray) -> np.ndarray:
        if spectrogram.shape[-2] != self.n_stft:
            raise RuntimeError(f"'n_stft' is {self.n_stft}, but the input has {spectrogram.shape[-2]} frequencies.")
        return self._filters @ spectrogram


class InverseMelScale(MelScale):
    """A spectrogram whose `MelScale` is the input, found by gradient descent from a random one."""

    @api
    def __init__(
        self,
        n_stft: int,
        n_mels: int = 128,
        sample_rate: int = 16000,
        f_min: float = 0.0,
        f_max: float | None = None,
        max_iter: int = 100000,
        tolerance_loss: float = 1e-5,
        tolerance_change: float = 1e-8,
        sgdargs: dict[str, float] | None = None,
        norm: NormType = NormType.NONE,
        mel_type: MelType = MelType.HTK,
    ) -> None:
        super().__init__(n_mels, sample_rate, f_min, f_max, n_stft, norm, mel_type)
        self.max_iter = _checks.whole("max_iter", max_iter)
        self.tolerance_loss = positive("tolerance_loss", tolerance_loss)
        self.tolerance_change = positive("tolerance_change", tolerance_change)
        given = {"sgd_lr": 0.1, "sgd_momentum": 0.9, **checks.instance("sgdargs", sgdargs or {}, dict)}
        self.sgdargs = {key: _checks.factor(key, given[key]) for key in ("sgd_lr", "sgd_momentum")}

    def _transformed(self, mels: np.ndarray) -> np.ndarray:
        if mels.shape[-2] != self.n_mels:
            raise RuntimeError(f"'n_mels' is {self.n_mels}, but the input has {mels.shape[-2]} frequencies.")
        found = _random.generator().random((*mels.shape[:-2], self.n_stft, mels.shape[-1]))
        velocity, before, count = np.zeros_like(found), math.inf, mels.size // self.n_mels
        for _ in range(self.max_iter):
            error = self._filters @ found - mels
            loss = (error**2).sum() / count
            velocity = self.sgdargs["sgd_momentum"] * velocity + self._filters.T @ error * (2 / count)
            found = (found - self.sgdargs["sgd_lr"] * velocity).clip(min=0)
            if not (loss >= self.tolerance_loss and abs(before - loss) >= self.tolerance_change):
                break
            before = loss
        return found


class MelSpectrogram(Spectrogram):
    """A `Spectrogram` on the `MelScale`."""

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
        checks.instance("mel_scale", mel_scale, MelType)
        self._scale = MelScale(
            n_mels, sample_rate, _checks.factor("f_min", f_min), f_max, n_fft // 2 + 1, norm, mel_scale
        )
        self.sample_rate, self.n_mels, self.norm, self.mel_scale = sample_rate, n_mels, norm, mel_scale
        self.f_min, self.f_max = f_min, self._scale.f_max

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        if not self.onesided:
            raise RuntimeError("'onesided' must be True, since the filters cover the positive frequencies.")
        return self._scale._transformed(super()._transformed(waveform))
