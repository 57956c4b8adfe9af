"""Cepstral coefficients, and what speech recognizers derive from such features."""

from __future__ import annotations

import enum
from typing import Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.audio._base import AudioTensorOperation, frames, padded
from ms_compat.dataset.audio._levels import AmplitudeToDB
from ms_compat.dataset.audio._mel import MelSpectrogram, linear_fbanks
from ms_compat.dataset.audio._spectra import BorderType, Spectrogram
from ms_compat.dataset.transforms import _checks


class NormMode(str, enum.Enum):
    """Whether a cosine transform is orthonormal."""

    ORTHO = "ortho"
    NONE = "none"


@api
def create_dct(n_mfcc: int, n_mels: int, norm: NormMode = NormMode.NONE) -> np.ndarray:
    """The cosine transform of type II, with a column for each of `n_mfcc` coefficients."""
    orders, places = np.arange(_checks.whole("n_mfcc", n_mfcc)), np.arange(_checks.whole("n_mels", n_mels)) + 0.5
    is_orthonormal = checks.instance("norm", norm, NormMode) is NormMode.ORTHO
    scale = np.sqrt(np.where(orders, 2, 1) / n_mels) if is_orthonormal else 2
    return (np.cos(np.pi / n_mels * np.outer(places, orders)) * scale).astype(np.float32)


def _cepstrum(energies: np.ndarray, dct: np.ndarray, is_natural: bool) -> np.ndarray:
    return dct.T @ (np.log(energies + 1e-6) if is_natural else AmplitudeToDB()._transformed(energies))


class MFCC(AudioTensorOperation):
    """The cosine transform of a `MelSpectrogram` in decibels, or with `log_mels` of its natural logarithm."""

    @api
    def __init__(
        self,
        sample_rate: int = 16000,
        n_mfcc: int = 40,
        dct_type: int = 2,
        norm: NormMode = NormMode.ORTHO,
        log_mels: bool = False,
        melkwargs: dict[str, Any] | None = None,
    ) -> None:
        self.dct_type = checks.one_of("dct_type", dct_type, [2])
        self.log_mels = checks.flag("log_mels", log_mels)
        self._mels = MelSpectrogram(sample_rate, **checks.instance("melkwargs", melkwargs or {}, dict))
        self._dct = create_dct(_checks.whole("n_mfcc", n_mfcc, 1, self._mels.n_mels), self._mels.n_mels, norm)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        return _cepstrum(self._mels._transformed(waveform), self._dct, self.log_mels)


class LFCC(AudioTensorOperation):
    """`MFCC` with filters that are evenly spaced in hertz."""

    @api
    def __init__(
        self,
        sample_rate: int = 16000,
        n_filter: int = 128,
        n_lfcc: int = 40,
        f_min: float = 0.0,
        f_max: float | None = None,
        dct_type: int = 2,
        norm: NormMode = NormMode.ORTHO,
        log_lf: bool = False,
        speckwargs: dict[str, Any] | None = None,
    ) -> None:
        self.dct_type = checks.one_of("dct_type", dct_type, [2])
        self.log_lf = checks.flag("log_lf", log_lf)
        self._stft = Spectrogram(**checks.instance("speckwargs", speckwargs or {}, dict))
        top = _checks.whole("sample_rate", sample_rate) // 2 if f_max is None else f_max
        self._filters = linear_fbanks(self._stft.n_fft // 2 + 1, f_min, top, n_filter, sample_rate)
        self._dct = create_dct(_checks.whole("n_lfcc", n_lfcc, 1, self._stft.n_fft), n_filter, norm)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        if not (self._stft.onesided and self._stft.power):
            raise RuntimeError("'speckwargs' must have 'onesided' True, and a 'power' above 0.")
        return _cepstrum(self._filters.T @ self._stft._transformed(waveform), self._dct, self.log_lf)


class ComputeDeltas(AudioTensorOperation):
    """The slope in time of each feature, fitted over `win_length` frames."""

    _axes = ("frequency", "time")

    @api
    def __init__(self, win_length: int = 5, pad_mode: BorderType = BorderType.EDGE) -> None:
        self.win_length = _checks.whole("win_length", win_length, 3)
        self.pad_mode = checks.instance("pad_mode", pad_mode, BorderType)

    def _transformed(self, features: np.ndarray) -> np.ndarray:
        reach = (self.win_length - 1) // 2
        offsets = np.arange(-reach, reach + 1)
        return (
            frames(padded(features, reach, reach, self.pad_mode.value), len(offsets), 1) @ offsets / (offsets @ offsets)
        )


class SlidingWindowCmn(AudioTensorOperation):
    """Subtracts from each frame the mean of those around it, or without `center` of those up to it, as Kaldi does."""

    _axes = ("time", "frequency")

    @api
    def __init__(
        self, cmn_window: int = 600, min_cmn_window: int = 100, center: bool = False, norm_vars: bool = False
    ) -> None:
        self.cmn_window = _checks.whole("cmn_window", cmn_window, 0)
        self.min_cmn_window = _checks.whole("min_cmn_window", min_cmn_window, 0)
        self.center = checks.flag("center", center)
        self.norm_vars = checks.flag("norm_vars", norm_vars)

    def _windows(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Where the window of each frame starts and ends. One that would pass the last frame moves back."""
        times = np.arange(count)
        starts = (times - (self.cmn_window // 2 if self.center else self.cmn_window)).clip(min=0)
        ends = starts + self.cmn_window if self.center else (times + 1).clip(min=self.min_cmn_window)
        return (starts - (ends - count).clip(min=0)).clip(min=0), ends.clip(max=count)

    def _transformed(self, features: np.ndarray) -> np.ndarray:
        x = features.swapaxes(-1, -2).astype(float)
        starts, ends = self._windows(x.shape[-1])

        def means(values: np.ndarray) -> np.ndarray:
            sums = padded(values.cumsum(-1), 1, 0)
            return (sums[..., ends] - sums[..., starts]) / (ends - starts)

        with np.errstate(invalid="ignore", divide="ignore"):
            mean = means(x)
            result = (
                np.where(ends - starts == 1, 0, (x - mean) / np.sqrt(means(x**2) - mean**2))
                if self.norm_vars
                else x - mean
            )
        return result.swapaxes(-1, -2)
