"""Short-time spectra, and the way back to a waveform."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _random
from ms_compat.dataset.audio._base import AudioTensorOperation, as_complex, as_pairs, fitted, frames, padded, positive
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


_WINDOWS: dict[WindowType, Callable[[int], np.ndarray]] = {
    WindowType.BARTLETT: np.bartlett,
    WindowType.BLACKMAN: np.blackman,
    WindowType.HAMMING: np.hamming,
    WindowType.HANN: np.hanning,
    WindowType.KAISER: functools.partial(np.kaiser, beta=12),
}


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
        spectra = self._spectra(waveform)
        return np.abs(spectra) ** self.power if self.power else as_pairs(spectra)

    def _spectra(self, waveform: np.ndarray) -> np.ndarray:
        waveform = padded(waveform, self.pad, self.pad)
        if self.center:
            waveform = padded(waveform, self.n_fft // 2, self.n_fft // 2, self.pad_mode.value)
        fft = np.fft.rfft if self.onesided else np.fft.fft
        return fft(frames(waveform, self.n_fft, self.hop_length) * self._taper).swapaxes(-1, -2)

    def _waveform(self, spectra: np.ndarray, length: int | None) -> np.ndarray:
        """The waveform whose `_spectra` are nearest to `spectra`."""
        if spectra.shape[-2] != (bins := self.n_fft // 2 + 1 if self.onesided else self.n_fft):
            raise RuntimeError(f"the input must have {bins} frequencies for this 'n_fft', but got {spectra.shape[-2]}.")
        pieces = np.fft.irfft(spectra.swapaxes(-1, -2), self.n_fft) * self._taper
        size = self.n_fft + self.hop_length * (spectra.shape[-1] - 1)
        total, weight = np.zeros((*spectra.shape[:-2], size)), np.zeros(size)
        for index, start in enumerate(range(0, size - self.n_fft + 1, self.hop_length)):
            total[..., start : start + self.n_fft] += pieces[..., index, :]
            weight[start : start + self.n_fft] += self._taper**2
        waveform, margin = total / np.where(weight > 1e-11, weight, 1), self.n_fft // 2 if self.center else 0
        start, usual = (margin + self.pad if length else margin), size - self.n_fft // 2 * 2
        return fitted(waveform[..., start:], length or usual)


class InverseSpectrogram(AudioTensorOperation):
    """The waveform behind a `Spectrogram` with these settings and a `power` of 0."""

    _axes = ("frequency", "time", "2")

    @api
    def __init__(
        self,
        length: int | None = None,
        n_fft: int = 400,
        win_length: int | None = None,
        hop_length: int | None = None,
        pad: int = 0,
        window: WindowType = WindowType.HANN,
        normalized: bool = False,
        center: bool = True,
        pad_mode: BorderType = BorderType.REFLECT,
        onesided: bool = True,
    ) -> None:
        self.length = 0 if length is None else _checks.whole("length", length, 0)
        self._stft = Spectrogram(n_fft, win_length, hop_length, pad, window, 0, normalized, center, pad_mode, onesided)

    def _transformed(self, pairs: np.ndarray) -> np.ndarray:
        return self._stft._waveform(as_complex(pairs), self.length)


class GriffinLim(AudioTensorOperation):
    """A waveform for a `Spectrogram` that has no phases, found in `n_iter` rounds of the fast Griffin-Lim method."""

    _axes = ("frequency", "time")

    @api
    def __init__(
        self,
        n_fft: int = 400,
        n_iter: int = 32,
        win_length: int | None = None,
        hop_length: int | None = None,
        window_type: WindowType = WindowType.HANN,
        power: float = 2.0,
        momentum: float = 0.99,
        length: int | None = None,
        rand_init: bool = True,
    ) -> None:
        self._stft = Spectrogram(n_fft, win_length or None, hop_length or None, window=window_type)
        self.n_iter = _checks.whole("n_iter", n_iter)
        self.power = positive("power", power)
        self.momentum = _checks.factor("momentum", momentum)
        self.length = 0 if length is None else _checks.whole("length", length, 0)
        self.rand_init = checks.flag("rand_init", rand_init)

    def _transformed(self, spectrogram: np.ndarray) -> np.ndarray:
        sizes, count = spectrogram ** (1 / self.power), spectrogram.shape[-1]
        phases = np.exp(2j * np.pi * _random.generator().random(sizes.shape)) if self.rand_init else 1
        share = self.momentum / (1 + 2 * self.momentum)  # MindSpore applies `m / (1 + m)` twice
        before: np.ndarray | int = 0
        for _ in range(self.n_iter):
            rebuilt = fitted(self._stft._spectra(self._stft._waveform(sizes * phases, self.length)), count)
            ahead, before = rebuilt - before * share, rebuilt
            phases = ahead / (np.abs(ahead) + 1e-16)
        return self._stft._waveform(sizes * phases, self.length)


class SpectralCentroid(Spectrogram):
    """The mean frequency of each frame, weighted by magnitude, as [..., 1, time]."""

    @api
    def __init__(
        self,
        sample_rate: int,
        n_fft: int = 400,
        win_length: int | None = None,
        hop_length: int | None = None,
        pad: int = 0,
        window: WindowType = WindowType.HANN,
    ) -> None:
        super().__init__(n_fft, win_length, hop_length, pad, window, power=1.0)
        self.sample_rate = _checks.whole("sample_rate", sample_rate, 0)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        sizes = super()._transformed(waveform)
        with np.errstate(invalid="ignore"):
            return (np.linspace(0, self.sample_rate // 2, sizes.shape[-2]) @ sizes / sizes.sum(-2))[..., None, :]


class ComplexNorm(AudioTensorOperation):
    """The magnitude of each complex number, to `power`."""

    _axes = ("2",)

    @api
    def __init__(self, power: float = 1.0) -> None:
        self.power = _checks.factor("power", power)

    def _transformed(self, pairs: np.ndarray) -> np.ndarray:
        return np.abs(as_complex(pairs)) ** self.power


class Angle(AudioTensorOperation):
    """The phase of each complex number."""

    _axes = ("2",)

    def _transformed(self, pairs: np.ndarray) -> np.ndarray:
        return np.arctan2(pairs[..., 1], pairs[..., 0])


class Magphase(AudioTensorOperation):
    """Two columns: `ComplexNorm` and `Angle`."""

    _axes = ("2",)

    @api
    def __init__(self, power: float = 1.0) -> None:
        self.power = _checks.factor("power", power)

    def _transformed(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return ComplexNorm(self.power)._transformed(pairs), Angle()._transformed(pairs)
