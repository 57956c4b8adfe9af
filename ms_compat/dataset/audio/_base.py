"""What audio transforms share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ms_compat._core import checks
from ms_compat._core.errors import summarize
from ms_compat.dataset.transforms import _checks
from ms_compat.dataset.transforms._base import TensorOperation


class AudioTensorOperation(TensorOperation):
    """A transform of a waveform or a spectrogram. float64 stays, and any other type becomes float32."""

    _axes: ClassVar[tuple[str, ...]] = ("time",)
    """The last axes of the input. One named "2" holds real and imaginary parts."""

    def _array(self, column: Any) -> np.ndarray:
        if not isinstance(column, np.ndarray):
            raise TypeError(f"the input must be a NumPy array, but got {summarize(column)}.")
        return column

    def _execute(self, x: np.ndarray) -> Any:
        has_axes = x.ndim >= len(self._axes) and (self._axes[-1] != "2" or x.shape[-1] == 2)
        if x.dtype.kind not in "iuf" or not has_axes or not x.size:
            shape = ", ".join(self._axes)
            raise RuntimeError(f"the input must be numbers of shape [..., {shape}], but got {x.dtype}{x.shape}.")
        dtype = np.float64 if x.dtype == np.float64 else np.float32
        result = self._transformed(x.astype(dtype, copy=False))
        if isinstance(result, tuple):
            return tuple([part.astype(dtype, copy=False) for part in result])
        return result.astype(dtype, copy=False)

    _transformed: Callable[..., Any]


def number(name: str, value: Any) -> float:
    """A setting of either sign."""
    return checks.real(name, value, -_checks.FLOAT_MAX, _checks.FLOAT_MAX)


def positive(name: str, value: Any) -> float:
    return checks.real(name, value, 0, _checks.FLOAT_MAX, "(]")


def as_complex(pairs: np.ndarray) -> np.ndarray:
    return pairs[..., 0] + 1j * pairs[..., 1]


def as_pairs(z: np.ndarray) -> np.ndarray:
    return np.stack([z.real, z.imag], -1)


def fitted(waveform: np.ndarray, length: int) -> np.ndarray:
    """Cut to `length`, or padded to it with zeros."""
    return padded(waveform[..., :length], 0, max(length - waveform.shape[-1], 0))


def padded(waveform: np.ndarray, before: int, after: int, mode: Any = "constant") -> np.ndarray:
    return np.pad(waveform, [(0, 0)] * (waveform.ndim - 1) + [(before, after)], mode)


def frames(waveform: np.ndarray, length: int, hop: int) -> np.ndarray:
    """A view of shape [..., frames, length]."""
    if length > waveform.shape[-1]:
        raise RuntimeError(f"a frame has {length} samples, but the padded input has only {waveform.shape[-1]}.")
    return sliding_window_view(waveform, length, -1)[..., ::hop, :]
