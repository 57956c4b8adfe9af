"""Recursive filters. The biquads are those of Bristow-Johnson's Audio EQ Cookbook and of SoX."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.audio._base import AudioTensorOperation, number
from ms_compat.dataset.transforms import _checks

_DEEMPHASIS = {44100: (5283, 0.4845, -9.477), 48000: (5356, 0.479, -9.62)}
"""The frequency, slope and gain of the shelf at each sample rate."""
_RIAA = {
    44100: ((-0.2014898, 0.9233820), (0.7083149, 0.9924091)),
    48000: ((-0.1766069, 0.9321590), (0.7396325, 0.9931330)),
    88200: ((-0.1168735, 0.9648312), (0.8590646, 0.9964002)),
    96000: ((-0.1141486, 0.9676817), (0.8699137, 0.9966946)),
}
"""The zeros and poles at each sample rate."""


def filtered(b: Sequence[float], a: Sequence[float], waveform: np.ndarray) -> np.ndarray:
    from scipy.signal import lfilter  # slow to import

    return lfilter(b, a, waveform)


class LFilter(AudioTensorOperation):
    """The filter whose transfer function is `b_coeffs` over `a_coeffs`. `clamp` clips the result to [-1, 1]."""

    @api
    def __init__(self, a_coeffs: Sequence[float], b_coeffs: Sequence[float], clamp: bool = True) -> None:
        self.a_coeffs = [number("a_coeffs", a) for a in checks.instance("a_coeffs", a_coeffs, list, tuple)]
        self.b_coeffs = [number("b_coeffs", b) for b in checks.instance("b_coeffs", b_coeffs, list, tuple)]
        if len(a_coeffs) != len(b_coeffs):
            raise ValueError(f"'a_coeffs' and 'b_coeffs' must be equally long, but got {a_coeffs} and {b_coeffs}.")
        if not any(a_coeffs[:1]):
            raise ValueError(f"'a_coeffs' must begin with a number other than 0, but got {a_coeffs}.")
        self.clamp = checks.flag("clamp", clamp)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        result = filtered(self.b_coeffs, self.a_coeffs, waveform)
        return result.clip(-1, 1) if self.clamp else result


class Filtfilt(LFilter):
    """`LFilter` forwards and then backwards, which leaves the phases as they were."""

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        return super()._transformed(filtered(self.b_coeffs, self.a_coeffs, waveform)[..., ::-1])[..., ::-1]


class Biquad(LFilter):
    """An `LFilter` of the second order."""

    @api
    def __init__(self, b0: float, b1: float, b2: float, a0: float, a1: float, a2: float) -> None:
        super().__init__([a0, a1, a2], [b0, b1, b2])


def _angle(sample_rate: int, frequency: float, name: str = "central_freq") -> float:
    return 2 * math.pi * number(name, frequency) / _checks.whole("sample_rate", sample_rate)


def _resonance(angle: float, quality: float) -> tuple[float, float]:
    """The cookbook's `cos(w0)` and `alpha`."""
    return math.cos(angle), math.sin(angle) / 2 / checks.real("Q", quality, 0, 1, "(]")


def _shelf(cos: float, alpha: float, gain: float, side: int) -> list[float]:
    """The coefficients that amplify the low frequencies if `side` is 1, or the high ones if it is -1."""
    root = 10 ** (number("gain", gain) / 40)
    width, tilt, turn = 2 * math.sqrt(root) * alpha, side * (root - 1) * cos, side * (root + 1) * cos
    b = root + 1 - tilt + width, 2 * side * (root - 1 - turn), root + 1 - tilt - width
    a = root + 1 + tilt + width, -2 * side * (root - 1 + turn), root + 1 + tilt - width
    return [*(root * term for term in b), *a]


class AllpassBiquad(Biquad):
    """Shifts the phases around `central_freq`."""

    @api
    def __init__(self, sample_rate: int, central_freq: float, Q: float = 0.707) -> None:
        cos, alpha = _resonance(_angle(sample_rate, central_freq), Q)
        super().__init__(1 - alpha, -2 * cos, 1 + alpha, 1 + alpha, -2 * cos, 1 - alpha)


class LowpassBiquad(Biquad):
    """Keeps what is below `cutoff_freq`."""

    @api
    def __init__(self, sample_rate: int, cutoff_freq: float, Q: float = 0.707) -> None:
        cos, alpha = _resonance(_angle(sample_rate, cutoff_freq, "cutoff_freq"), Q)
        super().__init__((1 - cos) / 2, 1 - cos, (1 - cos) / 2, 1 + alpha, -2 * cos, 1 - alpha)


class HighpassBiquad(Biquad):
    """Keeps what is above `cutoff_freq`."""

    @api
    def __init__(self, sample_rate: int, cutoff_freq: float, Q: float = 0.707) -> None:
        cos, alpha = _resonance(_angle(sample_rate, cutoff_freq, "cutoff_freq"), Q)
        super().__init__((1 + cos) / 2, -1 - cos, (1 + cos) / 2, 1 + alpha, -2 * cos, 1 - alpha)


class BandpassBiquad(Biquad):
    """Keeps what is near `central_freq`, where the gain is 1, or `Q` with `const_skirt_gain`."""

    @api
    def __init__(self, sample_rate: int, central_freq: float, Q: float = 0.707, const_skirt_gain: bool = False) -> None:
        cos, alpha = _resonance(_angle(sample_rate, central_freq), Q)
        peak = alpha * Q if checks.flag("const_skirt_gain", const_skirt_gain) else alpha
        super().__init__(peak, 0, -peak, 1 + alpha, -2 * cos, 1 - alpha)


class BandrejectBiquad(Biquad):
    """Drops what is near `central_freq`."""

    @api
    def __init__(self, sample_rate: int, central_freq: float, Q: float = 0.707) -> None:
        cos, alpha = _resonance(_angle(sample_rate, central_freq), Q)
        super().__init__(1, -2 * cos, 1, 1 + alpha, -2 * cos, 1 - alpha)


class BandBiquad(Biquad):
    """A resonator at `central_freq`, whose gain suits a pitched sound, or with `noise` one that has no pitch."""

    @api
    def __init__(self, sample_rate: int, central_freq: float, Q: float = 0.707, noise: bool = False) -> None:
        angle = _angle(sample_rate, central_freq)
        cos, a2 = _resonance(angle, Q)[0], math.exp(-angle / Q)
        a1 = -4 * a2 / (1 + a2) * cos
        if checks.flag("noise", noise):
            b0 = math.sqrt(((1 + a2) ** 2 - a1**2) * (1 - a2) / (1 + a2))
        else:
            b0 = math.sqrt(1 - a1**2 / (4 * a2)) * (1 - a2)
        super().__init__(b0, 0, 0, 1, a1, a2)


class EqualizerBiquad(Biquad):
    """Amplifies what is near `center_freq` by `gain` decibels."""

    @api
    def __init__(self, sample_rate: int, center_freq: float, gain: float, Q: float = 0.707) -> None:
        cos, alpha = _resonance(_angle(sample_rate, center_freq, "center_freq"), Q)
        root = 10 ** (number("gain", gain) / 40)
        super().__init__(1 + alpha * root, -2 * cos, 1 - alpha * root, 1 + alpha / root, -2 * cos, 1 - alpha / root)


class BassBiquad(Biquad):
    """Amplifies what is below `central_freq` by `gain` decibels."""

    @api
    def __init__(self, sample_rate: int, gain: float, central_freq: float = 100.0, Q: float = 0.707) -> None:
        super().__init__(*_shelf(*_resonance(_angle(sample_rate, central_freq), Q), gain, 1))


class TrebleBiquad(Biquad):
    """Amplifies what is above `central_freq` by `gain` decibels."""

    @api
    def __init__(self, sample_rate: int, gain: float, central_freq: float = 3000, Q: float = 0.707) -> None:
        super().__init__(*_shelf(*_resonance(_angle(sample_rate, central_freq), Q), gain, -1))


class DeemphBiquad(TrebleBiquad):
    """Undoes the pre-emphasis of a compact disc or a digital tape."""

    @api
    def __init__(self, sample_rate: int) -> None:
        rate = checks.one_of("sample_rate", checks.integer("sample_rate", sample_rate), list(_DEEMPHASIS))
        frequency, slope, gain = _DEEMPHASIS[rate]
        root = 10 ** (gain / 40)
        super().__init__(rate, gain, frequency, ((root + 1 / root) * (1 / slope - 1) + 2) ** -0.5)


class RiaaBiquad(Biquad):
    """The equalization for playing a vinyl record, with a gain of 1 at 1 kHz."""

    @api
    def __init__(self, sample_rate: int) -> None:
        rate = checks.one_of("sample_rate", checks.integer("sample_rate", sample_rate), list(_RIAA))
        b, a = map(np.poly, _RIAA[rate])
        z = np.exp(1j * _angle(rate, 1000))
        super().__init__(*b * abs(np.polyval(a, z) / np.polyval(b, z)), *a)
