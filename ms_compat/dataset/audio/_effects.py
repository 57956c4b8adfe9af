"""SoX's distortion, and its effects with a delay that sweeps to and fro."""

from __future__ import annotations

import enum
import math

import numpy as np
from scipy import sparse

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.audio._base import AudioTensorOperation
from ms_compat.dataset.audio._filters import filtered
from ms_compat.dataset.transforms import _checks


class Modulation(str, enum.Enum):
    """The shape of a sweep."""

    SINUSOIDAL = "sinusoidal"
    TRIANGULAR = "triangular"


class Interpolation(str, enum.Enum):
    """How a delay between two samples is read."""

    LINEAR = "linear"
    QUADRATIC = "quadratic"


def _sweep(times: np.ndarray, period: int, start: float, is_sine: bool) -> np.ndarray:
    """A wave between 0 and 1 that rises through the middle at time 0, if `start`, a share of the period, is 0."""
    turns = (times + int(start * period + 0.5)) % period / period
    return (np.sin(2 * np.pi * turns) + 1) / 2 if is_sine else np.abs((2 * turns + 1.5) % 2 - 1)


def _delay(lags: np.ndarray, weights: np.ndarray | float = 1.0) -> sparse.csr_matrix:
    """The matrix that gives each sample the one `lags` before it, times `weights`."""
    times = np.flatnonzero(lags <= np.arange(len(lags)))
    entries = np.broadcast_to(weights, lags.shape)[times], (times, times - lags[times])
    return sparse.csr_matrix(entries, (len(lags), len(lags)))


def _fed_back(feedback: sparse.csr_matrix, columns: np.ndarray) -> np.ndarray:
    """The `y` that is `columns + feedback @ y`. Each sample depends on earlier ones, so the system is triangular."""
    from scipy.sparse.linalg import spsolve_triangular  # slow to import

    return spsolve_triangular(sparse.identity(len(columns), format="csr") - feedback, columns.astype(float))


class Overdrive(AudioTensorOperation):
    """Soft clipping after `gain` decibels. `color` adds even harmonics."""

    @api
    def __init__(self, gain: float = 20.0, color: float = 20.0) -> None:
        self.gain, self.color = checks.real("gain", gain, 0, 100), checks.real("color", color, 0, 100)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        driven = (waveform * 10 ** (self.gain / 20) + self.color / 200).clip(-1, 1)
        return (waveform / 2 + 0.75 * filtered([1, -1], [1, -0.995], driven - driven**3 / 3)).clip(-1, 1)


class Phaser(AudioTensorOperation):
    """Feeds back `decay` of the output, after a delay that sweeps up to `delay_ms`, `mod_speed` times a second."""

    @api
    def __init__(
        self,
        sample_rate: int,
        gain_in: float = 0.4,
        gain_out: float = 0.74,
        delay_ms: float = 3.0,
        decay: float = 0.4,
        mod_speed: float = 0.5,
        sinusoidal: bool = True,
    ) -> None:
        self.sample_rate = _checks.whole("sample_rate", sample_rate)
        self.gain_in, self.gain_out = checks.real("gain_in", gain_in, 0, 1), checks.real("gain_out", gain_out, 0, 1e9)
        self.delay_ms, self.decay = checks.real("delay_ms", delay_ms, 0, 5), checks.real("decay", decay, 0, 0.99)
        self.mod_speed = checks.real("mod_speed", mod_speed, 0.1, 2)
        self.sinusoidal = checks.flag("sinusoidal", sinusoidal)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        longest, length = int(self.delay_ms * self.sample_rate / 1000 + 0.5), waveform.shape[-1]
        if not longest:
            raise RuntimeError(f"'delay_ms' must come to at least one sample, but got {self.delay_ms}.")
        sweep = _sweep(np.arange(length), int(self.sample_rate / self.mod_speed + 0.5), 0.25, self.sinusoidal)
        feedback = _delay(longest - (sweep * (longest - 1) + 0.5).astype(int), self.decay)
        result = _fed_back(feedback, waveform.reshape(-1, length).T).T * (self.gain_in * self.gain_out)
        return result.reshape(waveform.shape).clip(-1, 1)


class Flanger(AudioTensorOperation):
    """Mixes in `width` percent of a copy whose delay sweeps from `delay` to `delay + depth` milliseconds.

    `regen` percent of the copy is fed back, and each channel is `phase` percent of a sweep ahead of the one before.
    """

    _axes = ("channel", "time")

    @api
    def __init__(
        self,
        sample_rate: int,
        delay: float = 0.0,
        depth: float = 2.0,
        regen: float = 0.0,
        width: float = 71.0,
        speed: float = 0.5,
        phase: float = 25.0,
        modulation: Modulation = Modulation.SINUSOIDAL,
        interpolation: Interpolation = Interpolation.LINEAR,
    ) -> None:
        self.sample_rate = _checks.whole("sample_rate", sample_rate)
        self.delay, self.depth = checks.real("delay", delay, 0, 30), checks.real("depth", depth, 0, 10)
        self.regen, self.width = checks.real("regen", regen, -95, 95), checks.real("width", width, 0, 100)
        self.speed, self.phase = checks.real("speed", speed, 0.1, 10), checks.real("phase", phase, 0, 100)
        self.modulation = checks.instance("modulation", modulation, Modulation)
        self.interpolation = checks.instance("interpolation", interpolation, Interpolation)

    def _reader(self, channel: int, length: int) -> sparse.csr_matrix:
        """The matrix that reads the delay line."""
        least, most = (math.floor(ms * self.sample_rate / 1000 + 0.5) for ms in (self.delay, self.delay + self.depth))
        period = max(int(self.sample_rate / self.speed), 1)
        times = np.arange(length) + int(channel * period * self.phase / 100 + 0.5)
        f, whole = np.modf(
            least + (most - least) * _sweep(times, period, 0.75, self.modulation is Modulation.SINUSOIDAL)
        )
        is_linear = self.interpolation is Interpolation.LINEAR
        weights = (1 - f, f) if is_linear else ((1 - f) * (2 - f) / 2, f * (2 - f), f * (f - 1) / 2)
        return sum(_delay(whole.astype(int) + lag, weight) for lag, weight in enumerate(weights))

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        *_, channels, length = waveform.shape
        if channels > 4:
            raise RuntimeError(f"the input must have at most 4 channels, but got shape {waveform.shape}.")
        clips, regen, width = waveform.reshape(-1, channels, length), self.regen / 100, self.width / 100
        copies = []
        for channel in range(channels):
            reader, line = self._reader(channel, length), clips[:, channel].T
            copies.append(
                (reader @ (_fed_back(_delay(np.ones(length, int), regen) @ reader, line) if regen else line)).T
            )
        wet = np.stack(copies, 1).reshape(waveform.shape) * width * (1 - abs(regen))
        return ((waveform + wet) / (1 + width)).clip(-1, 1)
