"""The named data sets, where MindSpore is no guide."""

import numpy as np
import pytest

from ms_compat import dataset as ds
from tests.dataset.layouts import LAYOUTS, made
from tests.dataset.samples import lists, rows

OPTIONS = {"SVHN": {"usage": "train"}, "PhotoTour": {"name": "liberty"}, "Tedlium": {"release": "release3"}}
WITH_TEXT = """
    AGNews CMUArctic CoNLL2000 Food101 IMDB IWSLT2016 KITTI LFW LibriTTS LJSpeech Multi30k PennTreebank PhotoTour
    Places365 SBU Semeion SpeechCommands SQuAD SST2 SUN397 Tedlium UDPOS USPS WIDERFace
"""


@pytest.mark.parametrize("name", WITH_TEXT.split())
def test_texts_saved_on_windows_give_the_same_rows(name):
    clean = LAYOUTS[name]()
    saved = {key: "\ufeff" + x.replace("\n", "\r\n") if isinstance(x, str) else x for key, x in clean.items()}
    kind, options = getattr(ds, f"{name}Dataset"), {"shuffle": False, **OPTIONS.get(name, {})}
    assert lists(kind(made(saved), **options)) == lists(kind(made(clean), **options))


def test_a_segment_of_a_talk_has_its_own_samples():
    (row,) = rows(ds.TedliumDataset(made(LAYOUTS["Tedlium"]()), "release3"))
    np.testing.assert_allclose(row["waveform"] * 32767, [[2, 3, 4, 5]], rtol=1e-6)


def test_the_last_sentence_needs_no_blank_line_and_the_size_counts_sentences():
    dataset = ds.CoNLL2000Dataset(made({"train.txt": "a B C\nd E F\n\ng H I"}), "train", shuffle=False)
    assert (len(dataset), [row[0] for row in lists(dataset)]) == (2, [["a", "d"], ["g"]])


def test_a_dish_whose_name_holds_another_keeps_its_own():
    files = {"images/cake/1.jpg": None, "images/pancake/1.jpg": None, "meta/train.txt": "pancake/1\n"}
    assert lists(ds.Food101Dataset(made(files), "train"))[0][1] == "pancake"


@pytest.mark.parametrize(
    ("name", "changed", "message"),
    [
        ("AGNews", {"test.csv": "1,2\n"}, r"test.csv: the row \['1', '2'\] does not fit the columns"),
        ("Multi30k", {"training/train.de": "one\n"}, "train.en: it has another number of sentences"),
        ("STL10", {"test_y.bin": b"\1\2"}, "test_X.bin: it has 1 images, and test_y.bin has 2 labels"),
        ("SVHN", {"train_32x32.mat": b""}, "Cannot read .*train_32x32.mat"),
        ("YesNo", {"0_1.wav": b"RIFF"}, "0_1.wav must be a WAV file"),
    ],
)
def test_a_damaged_file_is_named(name, changed, message):
    with pytest.raises(RuntimeError, match=message):
        rows(getattr(ds, f"{name}Dataset")(made({**LAYOUTS[name](), **changed}), **OPTIONS.get(name, {})))
