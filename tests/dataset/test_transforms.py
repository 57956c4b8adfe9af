"""Array, text and audio transforms where the real releases are wrong or refuse, against NumPy."""

from pathlib import Path

import numpy as np
import pytest
from mindspore.dataset import audio, text, transforms
from mindspore.dataset.transforms.validators import check_random_transform_ops

GRID = np.arange(12).reshape(3, 4)


def test_each_smoothed_label_gets_its_own_row():
    np.testing.assert_allclose(transforms.OneHot(4, 0.2)(np.array([3, 0, 1])), np.eye(4)[[3, 0, 1]] * 0.8 + 0.05)


def test_a_negative_label_is_refused():
    with pytest.raises(RuntimeError, match=r"For 'OneHot', each label must be in \[0, 3\), but got -1"):
        transforms.OneHot(3)(np.array(-1))


@pytest.mark.parametrize("index", [np.s_[::-2, :], np.s_[:2, 1::2], np.s_[9:0:-1, -3:]])
def test_open_slices_follow_numpy(index):
    assert np.array_equal(transforms.Slice(*index)(GRID), GRID[index])


def test_none_keeps_the_length_of_an_axis():
    assert np.array_equal(transforms.PadEnd([None, 6])(GRID), np.pad(GRID, [(0, 0), (0, 2)]))


def test_the_check_of_a_users_compound_transform():
    class Twice:
        @check_random_transform_ops
        def __init__(self, steps):
            self.steps = steps * 2

    assert Twice([abs]).steps == [abs, abs]
    with pytest.raises(TypeError, match=r"For 'Twice', 'transforms\[1\]' must be a transform"):
        Twice([abs, 1])


@pytest.mark.parametrize("content", ["床\nb", "\ufeff床\r\nb\r\n"])
def test_a_vocabulary_file_as_editors_save_it(content):
    Path("v.txt").write_bytes(content.encode())
    assert text.Vocab.from_file("v.txt").vocab() == {"床": 0, "b": 1}


def test_a_vocabulary_in_another_encoding_is_named():
    Path("v.txt").write_bytes("床".encode("gbk"))
    with pytest.raises(RuntimeError, match=r"v\.txt.*utf-8"):
        text.Vocab.from_file("v.txt")


def test_lower_case_keeps_reserved_tokens_and_repeats_nothing():
    assert text.BasicTokenizer(lower_case=True)("A [SEP] B").tolist() == ["a", "[SEP]", "b"]


def test_a_word_that_fails_midway_has_one_pair_of_offsets():
    result = text.WordpieceTokenizer(text.Vocab.from_list(["un"]), with_offsets=True)("undo")
    assert [column.tolist() for column in result] == [["[UNK]"], [0], [4]]


def test_a_mel_spectrogram_of_float64_puts_a_tone_in_its_band():
    tone = np.sin(2 * np.pi * 2000 * np.arange(1600) / 16000)
    peaks = 700 * ((1 + 8000 / 700) ** (np.arange(1, 21) / 21) - 1)
    result = audio.MelSpectrogram(n_mels=20)(tone)
    assert result.dtype == np.float64
    assert (result.argmax(0) == np.abs(peaks - 2000).argmin()).all()
    with pytest.raises(RuntimeError, match="'onesided' must be True"):
        audio.MelSpectrogram(onesided=False)(tone)
