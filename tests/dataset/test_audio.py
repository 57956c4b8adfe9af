"""The audio transforms that draw random numbers, and those that MindSpore gets wrong."""

import pickle

import mindspore.dataset as ds
import numpy as np
import pytest
from mindspore.dataset import audio

TIME = np.arange(24000) / 8000
VOICE = sum(np.sin(2 * np.pi * 200 * k * TIME) / k for k in range(1, 12)) / 3
HISS = np.random.RandomState(0).uniform(-1e-3, 1e-3, len(TIME))
WAVE = np.random.RandomState(1).uniform(-1, 1, (2, 200)).astype(np.float32)


@pytest.fixture(autouse=True)
def seeded():
    ds.config.set_seed(3)


def seconds_cut(waveform, **options):
    kept = audio.Vad(8000, **options)(waveform)
    np.testing.assert_array_equal(kept, waveform[..., -kept.shape[-1] :])
    return (waveform.shape[-1] - kept.shape[-1]) / 8000


@pytest.mark.parametrize("onset", [0.8, 1.7, 2.3])
def test_vad_cuts_just_before_the_speech(onset):
    speech = VOICE * (onset < TIME) + HISS
    assert onset - 0.25 <= seconds_cut(speech) <= onset
    assert seconds_cut(speech, pre_trigger_time=0.2) == pytest.approx(seconds_cut(speech) - 0.2)
    assert seconds_cut(np.stack([HISS, speech])) == seconds_cut(speech)


def test_vad_keeps_a_short_burst_only_within_the_allowed_gap():
    speech = VOICE * ((abs(TIME - 1.3) < 0.04) | (TIME > 1.6)) + HISS
    assert seconds_cut(speech) <= 1.26 < seconds_cut(speech, allowed_gap=0.05) <= 1.6


def test_dc_shift_limits_both_signs_alike():
    np.testing.assert_allclose(audio.DCShift(-0.4, 0.05)(WAVE), -audio.DCShift(0.4, 0.05)(-WAVE))


def test_no_steps_and_a_rate_of_one_change_nothing():
    np.testing.assert_allclose(audio.PitchShift(800, 0, n_fft=32)(WAVE), WAVE, atol=1e-6)
    pairs = audio.Spectrogram(16, power=0)(WAVE[0])
    np.testing.assert_array_equal(audio.PhaseVocoder(1, np.zeros((9, 1)))(pairs), pairs)


def test_a_spectrogram_of_odd_size_inverts():
    pairs = audio.Spectrogram(15, power=0)(WAVE)
    np.testing.assert_allclose(audio.InverseSpectrogram(200, 15)(pairs), WAVE, atol=1e-5)


def test_griffin_lim_finds_the_magnitudes_from_random_phases():
    forward = audio.Spectrogram(64, hop_length=16, power=1.0)
    wanted = forward(VOICE[:640].reshape(1, 2, 320))
    found = forward(audio.GriffinLim(64, 100, hop_length=16, power=1.0)(wanted))
    assert np.linalg.norm(found - wanted) < 0.15 * np.linalg.norm(wanted)


def test_inverse_mel_scale_gives_a_spectrogram_with_those_mels():
    forward = audio.MelScale(4, n_stft=9)
    mels = forward(audio.Spectrogram(16)(WAVE[:, :40]))
    found = audio.InverseMelScale(9, 4)(mels)
    assert found.min() >= 0
    np.testing.assert_allclose(forward(found), mels, atol=0.05)


@pytest.mark.parametrize(
    ("mask", "axis"),
    [
        (audio.MaskAlongAxisIID(3, 0, 1), 1),
        (audio.MaskAlongAxisIID(3, 0, 2), 2),
        (audio.FrequencyMasking(True, 3), 1),
        (audio.TimeMasking(True, 3), 2),
    ],
)
def test_a_random_mask_takes_every_width_and_place(mask, axis):
    found = set()
    for _ in range(300):
        rows = np.moveaxis(mask(np.ones((2, 5, 5))), axis, -1).reshape(-1, 5)
        assert (rows == rows[0]).all()
        found.add(tuple(np.flatnonzero(rows[0] == 0)))
    assert found == {tuple(range(start, start + width)) for width in range(4) for start in range(6 - width)}


@pytest.mark.parametrize(("density", "offset"), [("RPDF", 10), ("GPDF", 70)])
def test_dither_adds_samples_of_the_waveform(density, offset):
    found = audio.Dither(audio.DensityFunction(density))(np.full(6, 10.0))
    np.testing.assert_array_equal(found * 2**15, 10 * (2**15 - 2) + offset)


def test_a_transform_goes_to_a_worker_after_it_has_run():
    transform = audio.MFCC(n_mfcc=3, melkwargs={"n_fft": 32, "n_mels": 5})
    expected = transform(WAVE)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(transform))(WAVE), expected)
