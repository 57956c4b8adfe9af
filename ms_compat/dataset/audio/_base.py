"""What audio transforms share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ms_compat._core.errors import summarize
from ms_compat.dataset.transforms._base import TensorOperation


class AudioTensorOperation(TensorOperation):
    """A transform of a waveform. float64 stays, and any other type becomes float32."""

    def _array(self, column: Any) -> np.ndarray:
        if not isinstance(column, np.ndarray):
            raise TypeError(f"the input must be a NumPy array, but got {summarize(column)}.")
        return column

    def _execute(self, waveform: np.ndarray) -> np.ndarray:
        if waveform.dtype.kind not in "iuf" or not waveform.ndim or not waveform.size:
            raise RuntimeError(
                f"the input must be numbers of shape [..., time], but got {waveform.dtype}{waveform.shape}."
            )
        dtype = np.float64 if waveform.dtype == np.float64 else np.float32
        return self._transformed(waveform.astype(dtype, copy=False)).astype(dtype, copy=False)

    def _transformed(self, waveform: np.ndarray) -> np.ndarray:
        raise NotImplementedError


def padded(waveform: np.ndarray, before: int, after: int, mode: Any = "constant") -> np.ndarray:
    return np.pad(waveform, [(0, 0)] * (waveform.ndim - 1) + [(before, after)], mode)


def frames(waveform: np.ndarray, length: int, hop: int) -> np.ndarray:
    """A view of shape [..., frames, length]."""
    if length > waveform.shape[-1]:
        raise RuntimeError(f"a frame has {length} samples, but the padded input has only {waveform.shape[-1]}.")
    return sliding_window_view(waveform, length, -1)[..., ::hop, :]
