"""Text transforms on what MindSpore gets wrong, and on files as editors save them."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from mindspore.dataset import text

from tests.dataset import cases_text_models as models

SAVED = {
    "CRLF": lambda content: content.replace("\n", "\r\n"),
    "BOM": lambda content: "\ufeff" + content,
    "empty rows": lambda content: "\n" + content.replace("\n", "\n\n"),
    "trailing spaces": lambda content: content.replace("\n", " \n"),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("transform", [text.RegexReplace("f", "x"), text.FilterWikipediaXML()])
def test_each_string_of_a_batch_is_rewritten_by_itself(transform):
    batch = np.array([["af", "B 2"], ["#redirect", "ff"]])
    assert transform(batch).tolist() == [[transform(item).item() for item in row] for row in batch]


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_vectors_read_a_file_however_it_is_saved(saved):
    found = text.ToVectors(models.vectors(saved("5 3\n" + models.VECTORS), name="词.txt"))(["Of", "词"])
    assert found.tolist() == [[1, 2, 3], [7, 8, 9]]


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_jieba_reads_its_files_however_they_are_saved(saved):
    sentence = models.drawn(9, 1, (60, 61), models.CHARACTERS)[0]
    expected = models.jieba("MIX", words="天地 900\n")(sentence).tolist()
    for path in map(Path, ("hmm.txt", "words.txt", "user.txt")):
        path.write_bytes(saved(path.read_text("utf-8")).encode())
    tokenizer = text.JiebaTokenizer("hmm.txt", "words.txt")
    tokenizer.add_dict("user.txt")
    assert tokenizer(sentence).tolist() == expected


def test_a_damaged_file_is_named():
    with pytest.raises(RuntimeError, match=r"v\.txt: 'b' has 3 numbers"):
        models.vectors("a 1 2\nb 1 2 3\n")
    with pytest.raises(RuntimeError, match=r"hmm\.txt: a Markov model has 9 lines"):
        text.JiebaTokenizer(models.written("hmm.txt", "1 2\n"), models.written("words.txt", "a 1 n\n"))("a")


def test_char_ngrams_are_made_of_characters():
    assert text.ToVectors(models.vectors("2gram-山水 1 2\n", kind="CharNGram"))("山水").tolist() == [1, 2]


def test_a_word_that_is_added_later_counts():
    tokenizer = models.jieba("MP")
    assert tokenizer("雨雪").tolist() == ["雨", "雪"]
    tokenizer.add_word("雨雪")
    assert tokenizer("雨雪").tolist() == ["雨雪"]


def test_a_tokenizer_goes_to_a_worker_after_it_has_run():
    for tokenizer in (models.pieces("BPE", 30), models.jieba("MIX"), text.RegexTokenizer(" ")):
        expected = tokenizer("abc 山水").tolist()
        assert pickle.loads(pickle.dumps(tokenizer))("abc 山水").tolist() == expected
