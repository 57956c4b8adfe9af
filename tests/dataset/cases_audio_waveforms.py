"""Filters, effects and levels."""

import numpy as np
from mindspore.dataset import audio

from tests.dataset._transform_rows import calls, noise, rows

TIME = np.arange(4000) / 8000
WAVES = dict(
    A=audio,
    wave=(noise(2, 60) / 128 - 1).astype(np.float32),
    long=(noise(2, 2, 500) / 256 - 0.5).astype(np.float32),
    hiss=((noise(2, 12000) / 128 - 1) / 1e6).astype(np.float32),
    tones=np.sin(2 * np.pi * np.outer([220, 410], TIME * (1 + TIME / 3))).astype(np.float32),
)
KINDS = ("wave[0].copy()", "wave.astype(float)", "wave.astype('float16')", "noise(2, 1, 9, dtype='int16')")


def row(name, *settings, on="wave", kinds=KINDS, bad=()):
    """Each of `settings` on one input, and the first on each of `kinds`."""
    made = calls(f"A.{name}", *settings)
    refused = [*calls(f"A.{name}", *bad), *calls(made[0], "np.array(['a'])")]
    return rows(name, calls(made, on), calls(made[0], *kinds), bad=refused, **WAVES)


def each(kind, template="{}"):
    return [template.format(f"A.{kind.__name__}.{member.name}") for member in kind]


def biquad(name, *settings, bad=()):
    return row(name, *settings, kinds=KINDS[:2], bad=bad)


TABLE = [
    *rows("arrays", ["A.Gain()(wave[:1, :1])"], bad=["A.Gain()([0.5])", "A.Gain()(np.array(0.5))"], **WAVES),
    *biquad("LFilter", "[2, 0.4, 0.1], [1, 3, 0.5]", "[1, -0.5], [2, 1], False", bad=["[1, 2], [1]", "1, 1"]),
    *biquad("Filtfilt", "[2, 0.4, 0.1], [1, 3, 0.5]", "[1, -0.5], [2, 1], False", bad=["[1, 2], [1]"]),
    *biquad("Biquad", "0.5, 0.2, 0.9, 2, -0.4, 0.3", bad=["1, 1, 1, 0, 1, 1"]),
    *(
        case
        for kind in ("Allpass", "Lowpass", "Highpass", "Bandreject")
        for case in biquad(f"{kind}Biquad", "8000, 900", "8000, 2500.0, 0.3", bad=["0, 9", "8000, 9, 2", "8.0, 9"])
    ),
    *biquad("BandpassBiquad", "8000, 900", "8000, 2500.0, 0.3, True", bad=["8000, 900, 0.5, 1"]),
    *biquad("BandBiquad", "8000, 900", "8000, 2500.0, 0.3, True", bad=["8000, 900, 0"]),
    *biquad("EqualizerBiquad", "8000, 900, 5", "8000, 2500.0, -7.5, 0.3", bad=["8000, 900, '5'"]),
    *biquad("BassBiquad", "2000, 5", "8000, -7.5, 900, 0.3"),
    *biquad("TrebleBiquad", "16000, 5", "8000, -7.5, 900, 0.3"),
    *biquad("DeemphBiquad", "44100", "48000", bad=["8000"]),
    *biquad("RiaaBiquad", "44100", "48000", "88200", "96000", bad=["8000"]),
    *row("Gain", "", "-7.5", "0", bad=["'1'"]),
    *row("Vol", "0.5", *each(audio.GainType, "3, {}"), bad=["-1", "0, A.GainType.POWER", "1, 'db'"]),
    *row("Contrast", "", "10", kinds=KINDS[:3], bad=["101"]),
    *row("DCShift", "0.3", "-0.3", "0.4, 0.05", "0.2, 0.5", "0, 0.1", bad=["3"]),
    *row("DBToAmplitude", "2, 0.5", "0.1, 1", bad=["'1', 1"]),
    *row("Fade", "3, 4", "", "1, 1", "50, 60", *each(audio.FadeShape, "20, 9, {}"), bad=["-1", "1, 1, 'linear'"]),
    *row("Dither", "", "noise_shaping=True", bad=["'TPDF'"]),
    *row("MuLawEncoding", "", "7", kinds=KINDS[:2], bad=["0"]),
    *row("MuLawDecoding", "", "300", on="noise(2, 9, dtype='int32')", kinds=["noise(9, dtype=float)"], bad=["0"]),
    *row("Overdrive", "", "3, 70", bad=["101"]),
    *row(
        "Phaser",
        *("4000", "4000, 0.9, 1.5, 5, 0.8, 2", "1000, mod_speed=2, sinusoidal=False"),
        on="long",
        bad=["4000, 2", "4000, decay=1"],
    ),
    *row(
        "Flanger",
        *("4000", "4000, 3, 6, 60, 40, 10, 70", "1000, regen=-50, speed=7, modulation=A.Modulation.TRIANGULAR"),
        "4000, 1, 4, 30, speed=9, interpolation=A.Interpolation.QUADRATIC",
        on="long",
        kinds=KINDS[1:2],
        bad=["4000, 31", "4000, modulation='sinusoidal'"],
    ),
    *row(
        "PitchShift",
        *("800, 12, n_fft=16", "800, 4, n_fft=32", "800, -3, 7, 32, 20, 6, A.WindowType.HAMMING"),
        on="wave[:, :40].copy()",
        kinds=KINDS[:2],
        bad=["800, 1.5", "800, 1, 0"],
    ),
    *row(
        "DetectPitchFrequency",
        *("8000", "8000, 0.02, 3", "8000, 0.03, 4, 150, 900"),
        on="tones",
        kinds=["tones[0].astype(float)"],
        bad=["0", "8000, 0"],
    ),
    *row(
        "Vad",
        *(
            "8000",
            "8000, search_time=0.3, pre_trigger_time=0.1",
            "8000, measure_freq=10, measure_duration=0.15",
            "8000, 0",
        ),
        on="hiss",
        kinds=["hiss[0].astype(float)", "wave"],
        bad=["0", "8000, noise_up_time=0.001"],
    ),
]
