"""Transforms of spectrograms, their inverses, and cepstra."""

import numpy as np
from mindspore.dataset import audio

from tests.dataset._transform_rows import calls, noise, rows
from tests.dataset.cases_audio_waveforms import each

WAVE = (noise(2, 64) / 128 - 1).astype(np.float32)
FRAMING = dict(n_fft=16, win_length=12, hop_length=5, pad=2, window=audio.WindowType.HAMMING, power=1.0)
FRAMING.update(normalized=True, center=True, pad_mode=audio.BorderType.REFLECT, onesided=True)
INPUTS = dict(
    A=audio,
    wave=WAVE,
    long=(noise(2, 900) / 128 - 1).astype(np.float32),
    spec=((noise(2, 9, 7) + 1.0) ** 2 / 9000).astype(np.float32),
    pairs=(noise(2, 9, 7, 2) / 128 - 1).astype(np.float32),
    advance=np.linspace(0, 9, 9, dtype=np.float32)[:, None],
    framing=FRAMING,
    filters=dict(f_min=100.0, f_max=7000.0, n_mels=4, norm=audio.NormType.SLANEY, mel_scale=audio.MelType.SLANEY),
)
KINDS = ("{0}[0].copy()", "np.stack([{0}, {0} / 9])", "{0}.astype(float)")


def row(name, *settings, on="spec", bad=(), wrong=("wave[0]",), kinds=KINDS):
    """Each of `settings` on one input, and the first on each of `kinds` of it."""
    made = calls(f"A.{name}", *settings)
    others = calls(made[0], *(kind.format(on) for kind in kinds))
    refused = [*calls(f"A.{name}", *bad), *calls(made[0], *wrong)]
    return rows(name, calls(made, on), others, bad=refused, **INPUTS)


def there_and_back(options, length=None):
    return f"A.InverseSpectrogram({length}, 16, {options})(A.Spectrogram(16, power=0, {options})(wave))"


TABLE = [
    *row("AmplitudeToDB", "top_db=15", "", "A.ScaleType.MAGNITUDE, 2.0, 0.5", "amin=3.0", bad=["'power'", "top_db=0"]),
    *row("ComplexNorm", "", "2.5", on="pairs", bad=["-1"], wrong=["spec"]),
    *row("Angle", "", on="pairs", wrong=["spec"]),
    *row("Magphase", "", "2", on="pairs", bad=["-1"], wrong=["spec"]),
    *row("ComputeDeltas", "", "3", "4", *each(audio.BorderType, "7, {}"), bad=["2", "5, 'edge'"]),
    *row("SlidingWindowCmn", "3, 2", "", "4, 1, True", "3, 1, False, True", "5, 9, True, True", "2, 12", bad=["-1"]),
    *row(
        "MelScale",
        *("4, n_stft=9", "3, 8000, 200, 3000, 9, A.NormType.SLANEY, A.MelType.SLANEY"),
        bad=["0", "f_min=9000", "norm='none'"],
        wrong=["wave[0]", "wave"],
    ),
    *row(
        "MaskAlongAxis", "2, 3, -1.5, 1", "0, 7, 2, 2", bad=["0, 0, 0, 1", "0, 1, 0, 3"], wrong=["spec[:, :4].copy()"]
    ),
    *row("MaskAlongAxisIID", "0, 1.5, 1", bad=["-1, 0, 1", "1, 0, 0"]),
    *row("FrequencyMasking", "False, 3, 2, 0.5", "", bad=["1", "False, -1"], wrong=["spec[:, :4].copy()"]),
    *row("TimeMasking", "False, 3, 2, 0.5", "True", bad=["False, 1, -1"], wrong=["spec[..., :4].copy()"]),
    *row("TimeStretch", "4, 9, 1.3", "None, 9, 0.6", "n_freq=9", on="pairs", bad=["0", "fixed_rate=0"], wrong=["spec"]),
    *rows(
        "PhaseVocoder",
        calls(calls("A.PhaseVocoder", "1.3, advance", "0.5, advance"), "pairs", "pairs[0].copy()"),
        bad=[*calls("A.PhaseVocoder", "0, advance", "2, [1]"), "A.PhaseVocoder(2, advance[:3])(pairs)"],
        **INPUTS,
    ),
    *row("SpectralCentroid", "8000, 16", "999, 16, 12, 5, 3, A.WindowType.HAMMING", on="wave", bad=["-1"], wrong=()),
    *row(
        "InverseSpectrogram",
        *("n_fft=16", "40, 16", "70, 16", "None, 16, 12, 5, window=A.WindowType.HAMMING", "None, 16, pad=3"),
        *("30, 16, pad=3", "None, 16, normalized=True", "None, 16, window=A.WindowType.HAMMING, center=False"),
        on="pairs",
        bad=["-1", "None, 8, 9"],
        wrong=["spec"],
    ),
    *rows(
        "round trip",
        [there_and_back(options, 64) for options in ("", "pad=4", "normalized=True", "onesided=False")],
        **INPUTS,
    ),
    *row(
        "GriffinLim",
        *(f"16, {options}, rand_init=False" for options in ("2", "1, 12, 5", "3, power=1, momentum=0", "2, length=50")),
        "16, 2, window_type=A.WindowType.HAMMING, rand_init=False",
        bad=["0", "16, 0", "16, power=0"],
        kinds=KINDS[::2],
    ),
    *row(
        "MFCC",
        *("n_mfcc=5", "8000, 4, 2, A.NormMode.NONE, True", "n_mfcc=3, melkwargs={**framing, **filters}"),
        on="long",
        kinds=KINDS[:2],
        bad=["dct_type=1", "norm='ortho'", "melkwargs={**framing, **filters}"],
        wrong=(),
    ),
    *row(
        "LFCC",
        *(
            "n_lfcc=5",
            "8000, 20, 4, 100, 3000, 2, A.NormMode.NONE, True",
            "n_filter=4, n_lfcc=3, speckwargs={**framing}",
        ),
        on="long",
        kinds=KINDS[:2],
        bad=["dct_type=1", "f_min=9000", "speckwargs={**framing}"],
        wrong=(),
    ),
    *rows(
        "matrices",
        calls("A.create_dct", "3, 5", "6, 4, A.NormMode.ORTHO"),
        calls("A.linear_fbanks", "9, 0, 4000, 3, 8000", "9, 300.0, 2500.0, 4, 8001"),
        calls(
            "A.melscale_fbanks", "9, 0, 4000, 3, 8000", "9, 300.0, 2500.0, 4, 8001, A.NormType.SLANEY, A.MelType.SLANEY"
        ),
        bad=["A.create_dct(0, 1)", "A.linear_fbanks(9, 5, 1, 3, 8000)", "A.melscale_fbanks(9, 0, 1, 0, 8000)"],
        **INPUTS,
    ),
]
