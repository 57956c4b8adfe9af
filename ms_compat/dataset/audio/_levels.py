"""Transforms of the level of each sample."""

from __future__ import annotations

import enum
import math
from collections.abc import Callable

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _random
from ms_compat.dataset.audio._base import AudioTensorOperation, number, padded, positive
from ms_compat.dataset.transforms import _checks


class ScaleType(str, enum.Enum):
    """What a spectrogram holds."""

    POWER = "power"
    MAGNITUDE = "magnitude"


class GainType(str, enum.Enum):
    """A ratio of amplitudes, one of powers, or decibels."""

    AMPLITUDE = "amplitude"
    POWER = "power"
    DB = "db"


class FadeShape(str, enum.Enum):
    """How a fade rises."""

    QUARTER_SINE = "quarter_sine"
    HALF_SINE = "half_sine"
    LINEAR = "linear"
    LOGARITHMIC = "logarithmic"
    EXPONENTIAL = "exponential"


class DensityFunction(str, enum.Enum):
    """Triangular, rectangular or Gaussian."""

    TPDF = "TPDF"
    RPDF = "RPDF"
    GPDF = "GPDF"


_SILENCE = 1e-10
"""The floor of a spectrogram in decibels. In MindSpore `amin` bounds only the reference."""
_RISES: dict[FadeShape, Callable[[np.ndarray], np.ndarray]] = {
    FadeShape.QUARTER_SINE: lambda t: np.sin(t * np.pi / 2),
    FadeShape.HALF_SINE: lambda t: np.sin(t * np.pi / 2) ** 2,
    FadeShape.LINEAR: lambda t: t,
    FadeShape.LOGARITHMIC: lambda t: np.log10(10 * t + 1),
    FadeShape.EXPONENTIAL: lambda t: 2 ** (t - 1) * t,
}


class AmplitudeToDB(AudioTensorOperation):
    """Decibels above `ref_value`, and at most `top_db` below the loudest of a clip, which is the last three axes."""

    _axes = ("frequency", "time")

    @api
    def __init__(
        self, stype: ScaleType = ScaleType.POWER, ref_value: float = 1.0, amin: float = 1e-10, top_db: float = 80.0
    ) -> None:
        self.stype = checks.instance("stype", stype, ScaleType)
        self.ref_value, self.amin = positive("ref_value", ref_value), positive("amin", amin)
        self.top_db = positive("top_db", top_db)

    def _transformed(self, spectrogram: np.ndarray) -> np.ndarray:
        bels = np.log10(spectrogram.clip(min=_SILENCE)) - math.log10(max(self.ref_value, self.amin))
        decibels = bels * (10 if self.stype is ScaleType.POWER else 20)
        return np.maximum(decibels, decibels.max((-1, -2, -3)[: bels.ndim], keepdims=True) - self.top_db)


class DBToAmplitude(AudioTensorOperation):
    """Decibels as powers if `power` is 1, or as amplitudes if it is 0.5."""

    @api
    def __init__(self, ref: float, power: float) -> None:
        self.ref, self.power = number("ref", ref), number("power", power)

    def _transformed(self, decibels: np.ndarray) -> np.ndarray:
        return self.ref * 10 ** (decibels * (self.power / 10))


class Gain(AudioTensorOperation):
    """Amplifies by `gain_db` decibels."""

    @api
    def __init__(self, gain_db: float = 1.0) -> None:
        self.gain_db = number("gain_db", gain_db)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        return waveform * 10 ** (self.gain_db / 20)


class Vol(AudioTensorOperation):
    """Amplifies, and clips to [-1, 1]."""

    @api
    def __init__(self, gain: float, gain_type: GainType = GainType.AMPLITUDE) -> None:
        self.gain, self.gain_type = gain, checks.instance("gain_type", gain_type, GainType)
        if gain_type is GainType.AMPLITUDE:
            self._ratio = _checks.factor("gain", gain)
        else:
            self._ratio = (
                10 ** (number("gain", gain) / 20) if gain_type is GainType.DB else positive("gain", gain) ** 0.5
            )

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        return (waveform * self._ratio).clip(-1, 1)


class Contrast(AudioTensorOperation):
    """Makes a waveform sound louder, like a compressor."""

    @api
    def __init__(self, enhancement_amount: float = 75.0) -> None:
        self.enhancement_amount = checks.real("enhancement_amount", enhancement_amount, 0, 100)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        return np.sin(waveform * np.pi / 2 + self.enhancement_amount / 750 * np.sin(waveform * 2 * np.pi))


class DCShift(AudioTensorOperation):
    """Adds `shift`, and clips to [-1, 1]. With `limiter_gain`, the peaks that would clip are limited instead."""

    @api
    def __init__(self, shift: float, limiter_gain: float | None = None) -> None:
        self.shift = checks.real("shift", shift, -2, 2)
        self.limiter_gain = checks.real("limiter_gain", limiter_gain) if limiter_gain else shift

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        shifted, size, sign = (waveform + self.shift).clip(-1, 1), abs(self.shift), math.copysign(1, self.shift)
        if self.shift in (0, self.limiter_gain) or size == self.limiter_gain:
            return shifted
        limit = 1 - size + self.limiter_gain
        excess = sign * waveform - limit
        return np.where(
            excess > 0, sign * (limit + (excess * self.limiter_gain / (1 - limit) + size).clip(max=0)), shifted
        )


class Fade(AudioTensorOperation):
    """Fades in over the first `fade_in_len` samples, and out over the last `fade_out_len`."""

    @api
    def __init__(self, fade_in_len: int = 0, fade_out_len: int = 0, fade_shape: FadeShape = FadeShape.LINEAR) -> None:
        self.fade_in_len = _checks.whole("fade_in_len", fade_in_len, 0)
        self.fade_out_len = _checks.whole("fade_out_len", fade_out_len, 0)
        self.fade_shape = checks.instance("fade_shape", fade_shape, FadeShape)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        length, rise = waveform.shape[-1], _RISES[self.fade_shape]
        if (longest := max(self.fade_in_len, self.fade_out_len)) > length:
            raise RuntimeError(f"a fade has {longest} samples, but the input has only {length}.")
        envelope = np.ones(length)
        envelope[: self.fade_in_len] = rise(np.linspace(0, 1, self.fade_in_len))
        envelope[length - self.fade_out_len :] *= rise(np.linspace(1, 0, self.fade_out_len))
        return waveform * envelope


class Dither(AudioTensorOperation):
    """Rounds to 16 bits after adding a small offset. `noise_shaping` adds each sample's error to the next one.

    The offsets are MindSpore's: a triangle over the whole clip, one sample chosen at random, or the sum of seven.
    """

    @api
    def __init__(self, density_function: DensityFunction = DensityFunction.TPDF, noise_shaping: bool = False) -> None:
        self.density_function = checks.instance("density_function", density_function, DensityFunction)
        self.noise_shaping = checks.flag("noise_shaping", noise_shaping)

    def _offset(self, waveform: np.ndarray) -> np.ndarray:
        if self.density_function is DensityFunction.TPDF:
            return np.bartlett(waveform.shape[-1] + 1)[:-1]
        drawn = _random.generator().choice(waveform.ravel(), 7)
        return drawn[0] if self.density_function is DensityFunction.RPDF else drawn.sum()

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        scaled = waveform * (2**15 - 2) + self._offset(waveform).astype(waveform.dtype)
        rounded = np.trunc(scaled + np.copysign(0.5, scaled)) / 2**15
        return rounded + padded((rounded - waveform)[..., :-1], 1, 0) if self.noise_shaping else rounded


class _MuLaw(AudioTensorOperation):
    @api
    def __init__(self, quantization_channels: int = 256) -> None:
        self.quantization_channels = _checks.whole("quantization_channels", quantization_channels)


class MuLawEncoding(_MuLaw):
    """The number of each sample's level, among `quantization_channels` that are closer together near 0."""

    def _execute(self, x: np.ndarray) -> np.ndarray:
        return super()._execute(x).astype(np.int32)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        mu = self.quantization_channels - 1
        return (np.sign(waveform) * np.log1p(mu * np.abs(waveform)) / math.log1p(mu) + 1) / 2 * mu + 0.5


class MuLawDecoding(_MuLaw):
    """The inverse of `MuLawEncoding`."""

    def _transformed(self, levels: np.ndarray) -> np.ndarray:
        mu = self.quantization_channels - 1
        signed = levels / mu * 2 - 1
        return np.sign(signed) * np.expm1(np.abs(signed) * math.log1p(mu)) / mu
