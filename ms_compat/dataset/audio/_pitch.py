"""Finding pitch, and changing it or the tempo without the other."""

from __future__ import annotations

import math

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.audio._base import AudioTensorOperation, as_complex, as_pairs, fitted, frames, padded, positive
from ms_compat.dataset.audio._resampling import Resample
from ms_compat.dataset.audio._spectra import Spectrogram, WindowType
from ms_compat.dataset.transforms import _checks


def _stretched(spectra: np.ndarray, rate: float, advance: np.ndarray) -> np.ndarray:
    """Frames at steps of `rate`. `advance` is how far the phase at each frequency is expected to turn in a frame."""
    share, index = np.modf(np.arange(math.ceil(spectra.shape[-1] / rate)) * rate)
    before, after = (padded(spectra, 0, 2)[..., index.astype(int) + offset] for offset in (0, 1))
    turn = np.angle(after) - np.angle(before) - advance
    turn = turn - 2 * np.pi * np.round(turn / (2 * np.pi)) + advance
    phases = np.angle(spectra[..., :1]) + padded(turn[..., :-1], 1, 0).cumsum(-1)
    return (share * np.abs(after) + (1 - share) * np.abs(before)) * np.exp(1j * phases)


def _advance(hop_length: int, n_freq: int) -> np.ndarray:
    return np.linspace(0, np.pi * hop_length, n_freq)[:, None]


class PhaseVocoder(AudioTensorOperation):
    """Plays a complex spectrogram `rate` times as fast. `phase_advance` has a row for each frequency."""

    _axes = ("frequency", "time", "2")

    @api
    def __init__(self, rate: float, phase_advance: np.ndarray) -> None:
        self.rate = positive("rate", rate)
        self.phase_advance = checks.instance("phase_advance", phase_advance, np.ndarray)

    def _transformed(self, pairs: np.ndarray) -> np.ndarray:
        if self.phase_advance.shape != (shape := (pairs.shape[-3], 1)):
            raise RuntimeError(f"'phase_advance' must have shape {shape}, but got {self.phase_advance.shape}.")
        return pairs if self.rate == 1 else as_pairs(_stretched(as_complex(pairs), self.rate, self.phase_advance))


class TimeStretch(PhaseVocoder):
    """The `PhaseVocoder` for frames that are `hop_length` apart."""

    @api
    def __init__(self, hop_length: int | None = None, n_freq: int = 201, fixed_rate: float | None = None) -> None:
        self.n_freq = _checks.whole("n_freq", n_freq)
        self.hop_length = n_freq - 1 if hop_length is None else _checks.whole("hop_length", hop_length)
        self.fixed_rate = 1 if fixed_rate is None else positive("fixed_rate", fixed_rate)
        super().__init__(self.fixed_rate, _advance(self.hop_length, n_freq))


class PitchShift(AudioTensorOperation):
    """Raises the pitch by `n_steps`, of which an octave has `bins_per_octave`."""

    @api
    def __init__(
        self,
        sample_rate: int,
        n_steps: int,
        bins_per_octave: int = 12,
        n_fft: int = 512,
        win_length: int | None = None,
        hop_length: int | None = None,
        window: WindowType = WindowType.HANN,
    ) -> None:
        if not checks.integer("bins_per_octave", bins_per_octave):
            raise ValueError("'bins_per_octave' must not be 0.")
        self._rate = 2 ** (-checks.integer("n_steps", n_steps) / bins_per_octave)
        hop = _checks.whole("win_length" if win_length else "n_fft", win_length or n_fft) // 4
        self._stft = Spectrogram(n_fft, win_length, hop if hop_length is None else hop_length, window=window)
        self._resample = Resample(int(_checks.whole("sample_rate", sample_rate) / self._rate), sample_rate)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        spectra, length = self._stft._spectra(waveform), waveform.shape[-1]
        spectra = _stretched(spectra, self._rate, _advance(self._stft.hop_length, spectra.shape[-2]))
        return fitted(self._resample._transformed(self._stft._waveform(spectra, round(length / self._rate))), length)


class DetectPitchFrequency(AudioTensorOperation):
    """The pitch of each frame, by the lag at which it correlates best, as a median over `win_length` frames."""

    @api
    def __init__(
        self,
        sample_rate: int,
        frame_time: float = 0.01,
        win_length: int = 30,
        freq_low: float = 85,
        freq_high: float = 3400,
    ) -> None:
        self.sample_rate = _checks.whole("sample_rate", sample_rate)
        self.frame_time = positive("frame_time", frame_time)
        self.win_length = _checks.whole("win_length", win_length)
        self.freq_low, self.freq_high = positive("freq_low", freq_low), positive("freq_high", freq_high)

    def _execute(self, x: np.ndarray) -> np.ndarray:
        return super()._execute(x).astype(np.float32)

    def _correlations(self, waveform: np.ndarray, longest: int) -> np.ndarray:
        """Of each frame with itself 1 to `longest` samples later."""
        size = math.ceil(np.float32(self.sample_rate) * np.float32(self.frame_time))
        whole = padded(waveform.astype(float), 0, -waveform.shape[-1] % size + longest)
        moved = frames(frames(whole, size + longest, size), size, 1)
        energies = (np.sqrt(np.einsum("...i,...i", moved, moved)) + 1e-9) ** 2
        return (
            np.einsum("...li,...i->...l", moved[..., 1:, :], moved[..., 0, :]) / energies[..., :1] / energies[..., 1:]
        )

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        shortest, longest = (math.ceil(self.sample_rate / f) for f in (self.freq_high, self.freq_low))
        if longest // 2 <= shortest:
            raise RuntimeError(
                f"'freq_high' must be over twice 'freq_low', but got {self.freq_high} and {self.freq_low}."
            )
        every = self._correlations(waveform, longest)[..., shortest:]
        early = every[..., : longest // 2 - shortest]  # a multiple of the period correlates as well as the period
        lags = np.where(early.max(-1) > 0.99 * every.max(-1), early.argmax(-1), every.argmax(-1)) + shortest + 1
        middle = (self.win_length - 1) // 2
        return self.sample_rate / np.sort(frames(padded(lags, middle, 0, "edge"), self.win_length, 1))[..., middle]
