"""Spectrograms and resampling."""

import numpy as np
from mindspore.dataset import audio

from tests.dataset._transform_rows import calls, noise, rows

WAVES = dict(A=audio, wave=(noise(2, 150) / 128 - 1).astype(np.float32))
FRAMING = (
    *("", "win_length=21", "hop_length=5", "pad=7", "power=1.0", "normalized=True", "center=False"),
    *(f"window=A.WindowType.{name}" for name in ("BARTLETT", "BLACKMAN", "HAMMING", "KAISER")),
    *(f"pad_mode=A.BorderType.{name}" for name in ("CONSTANT", "EDGE", "SYMMETRIC")),
)
FILTERS = (
    *("f_min=300.0, f_max=5000.0", "sample_rate=8000", "norm=A.NormType.SLANEY", "mel_scale=A.MelType.SLANEY"),
    "f_min=1500.0, mel_scale=A.MelType.SLANEY",
)
KINDS = ("wave[0].copy()", "wave.astype(float)", "noise(2, 1, 150, dtype='int16')")

TABLE = [
    *rows(
        "Spectrogram",
        calls([f"A.Spectrogram(32, {options})" for options in (*FRAMING, "onesided=False", "power=0")], "wave"),
        calls(["A.Spectrogram(32)", "A.Spectrogram(31)"], *KINDS),
        bad=[
            *calls("A.Spectrogram", "0", "8, 9", "8, window='hann'", "8, power=-1"),
            "A.Spectrogram(400, center=False)(wave)",
        ],
        **WAVES,
    ),
    *rows(
        "MelSpectrogram",
        calls([f"A.MelSpectrogram(n_fft=32, n_mels=5, {options})" for options in FRAMING + FILTERS], "wave"),
        calls("A.MelSpectrogram(n_fft=32, n_mels=5)", *KINDS[::2]),
        calls("A.MelSpectrogram(n_mels=40)", "noise(2000) / np.float32(256)"),
        bad=[
            *calls("A.MelSpectrogram", "f_min=9000.0", "power=0", "norm='none'"),
        ],
        **WAVES,
    ),
    *rows(
        "Resample",
        calls(
            [f"A.Resample({rates})" for rates in ("", "48000, 16000", "44100, 16000", "8000, 12000", "9.5, 4")], "wave"
        ),
        calls([f"A.Resample(3, 2, {options})" for options in ("lowpass_filter_width=3", "rolloff=0.8")], "wave"),
        calls([f"A.Resample(3, 2, A.ResampleMethod.KAISER_WINDOW, beta={beta})" for beta in (None, 5.0)], "wave"),
        calls("A.Resample(3, 2)", *KINDS),
        bad=calls("A.Resample", "0", "3, 2, 'kaiser_window'", "rolloff=1.5"),
        **WAVES,
    ),
]
