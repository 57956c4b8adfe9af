"""SoX's detector of speech."""

from __future__ import annotations

import collections
import math
from collections.abc import Iterable, Iterator

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.audio._base import AudioTensorOperation, number, positive
from ms_compat.dataset.transforms import _checks


def _rounded(value: float) -> int:
    return int(value + 0.5)


def _taper(length: int) -> np.ndarray:
    return np.hanning(length + 1)[:-1] * 2 / math.sqrt(length)


class Vad(AudioTensorOperation):
    """Drops what comes before the first speech in any channel. Times are in seconds, and frequencies in hertz."""

    @api
    def __init__(
        self,
        sample_rate: int,
        trigger_level: float = 7.0,
        trigger_time: float = 0.25,
        search_time: float = 1.0,
        allowed_gap: float = 0.25,
        pre_trigger_time: float = 0.0,
        boot_time: float = 0.35,
        noise_up_time: float = 0.1,
        noise_down_time: float = 0.01,
        noise_reduction_amount: float = 1.35,
        measure_freq: float = 20.0,
        measure_duration: float | None = None,
        measure_smooth_time: float = 0.4,
        hp_filter_freq: float = 50.0,
        lp_filter_freq: float = 6000.0,
        hp_lifter_freq: float = 150.0,
        lp_lifter_freq: float = 2000.0,
    ) -> None:
        rate, per_second = _checks.whole("sample_rate", sample_rate), positive("measure_freq", measure_freq)

        def memory(name: str, seconds: float) -> float:
            """The share of a running mean that lasts from one measure to the next."""
            return math.exp(-1 / (seconds * per_second)) if _checks.factor(name, seconds) else 0

        self._level, self._reduction = (
            number("trigger_level", trigger_level),
            _checks.factor("noise_reduction_amount", noise_reduction_amount),
        )
        self._trigger, self._smoothing = (
            memory("trigger_time", trigger_time),
            memory("measure_smooth_time", measure_smooth_time),
        )
        self._rising, self._falling = memory("noise_up_time", noise_up_time), memory("noise_down_time", noise_down_time)
        checks.real("noise_up_time", noise_up_time, noise_down_time)
        # These count measures.
        self._searched = max(math.ceil(_checks.factor("search_time", search_time) * per_second), 1)
        self._gap = _rounded(_checks.factor("allowed_gap", allowed_gap) * per_second)
        self._booting = int(_checks.factor("boot_time", boot_time) * per_second - 0.5) + 1
        # These count samples.
        self._span = max(_rounded(rate * _checks.factor("measure_duration", measure_duration or 2 / per_second)), 1)
        self._hop = max(_rounded(rate / per_second), 1)
        self._lead = _rounded(rate * _checks.factor("pre_trigger_time", pre_trigger_time))
        self._n_fft = max(1 << (self._span - 1).bit_length(), 16)
        self._band = slice(
            max(_rounded(positive("hp_filter_freq", hp_filter_freq) / rate * self._n_fft), 1),
            min(_rounded(positive("lp_filter_freq", lp_filter_freq) / rate * self._n_fft), self._n_fft // 2),
        )
        self._periods = slice(
            math.ceil(rate / 2 / positive("lp_lifter_freq", lp_lifter_freq)),
            min(math.floor(rate / 2 / positive("hp_lifter_freq", hp_lifter_freq)), self._n_fft // 4),
        )

    def _measures(self, channels: np.ndarray) -> Iterator[np.ndarray]:
        """How much of each channel stands above its noise and has the period of a voice, frame by frame."""
        taper, lifter = _taper(self._span), _taper(self._band.stop - self._band.start)
        spectrum = noise = np.zeros((len(channels), len(lifter)))
        for index, start in enumerate(range(0, channels.shape[1] - self._span + 1, self._hop)):
            sizes = np.abs(np.fft.rfft(channels[:, start : start + self._span] * taper, self._n_fft))[:, self._band]
            is_booting = index < self._booting
            spectrum = sizes + (spectrum - sizes) * (index / (index + 1) if is_booting else self._smoothing)
            power = spectrum**2
            noise = (
                power if is_booting else power + (noise - power) * np.where(power > noise, self._rising, self._falling)
            )
            clean = np.sqrt((power - self._reduction * noise).clip(min=0)) * lifter
            energy = (np.abs(np.fft.rfft(clean, self._n_fft // 2))[:, self._periods] ** 2).mean(1)
            yield np.log(energy.clip(min=math.exp(-21))) + 21

    def _onset(self, latest_first: Iterable[float]) -> int:
        """How many measures ago the speech began: at the silence before the bursts that no long gap divides."""
        burst = silence = self._searched
        for age, measure in enumerate(latest_first):
            if measure >= self._level and age <= burst + self._gap:
                burst = silence = age
            elif measure == 0 and burst >= silence:
                silence = age
        return silence

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        for kind, part in (("filter", self._band), ("lifter", self._periods)):
            if part.stop <= part.start:
                raise RuntimeError(f"'hp_{kind}_freq' and 'lp_{kind}_freq' leave nothing between them.")
        channels = waveform.reshape(-1, waveform.shape[-1])
        mean = np.zeros(len(channels))
        recent = collections.deque([mean] * self._searched, self._searched)
        start = waveform.shape[-1] - self._span - self._searched * self._hop
        for index, measures in enumerate(self._measures(channels)):
            recent.appendleft(measures)
            mean = measures + (mean - measures) * self._trigger
            if len(triggered := np.flatnonzero(mean >= self._level)):
                start = (index - max(map(self._onset, np.transpose(recent)[triggered[0] :]))) * self._hop
                break
        return waveform[..., max(start - self._lead, 0) :]
