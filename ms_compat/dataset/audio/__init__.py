"""Spectrograms and resampling. A waveform has time as its last axis."""

from ms_compat.dataset.audio._resampling import Resample as Resample
from ms_compat.dataset.audio._resampling import ResampleMethod as ResampleMethod
from ms_compat.dataset.audio._spectra import BorderType as BorderType
from ms_compat.dataset.audio._spectra import MelSpectrogram as MelSpectrogram
from ms_compat.dataset.audio._spectra import MelType as MelType
from ms_compat.dataset.audio._spectra import NormType as NormType
from ms_compat.dataset.audio._spectra import Spectrogram as Spectrogram
from ms_compat.dataset.audio._spectra import WindowType as WindowType
