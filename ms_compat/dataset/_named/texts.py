"""Data sets of text."""

from __future__ import annotations

import csv
import functools
import itertools
import json
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from ms_compat._core import checks
from ms_compat.dataset import _arguments, _files
from ms_compat.dataset._named._base import SAMPLED, STREAMED, Listed, Row, Streamed, files, signature

__all__ = [
    "AGNewsDataset",
    "AmazonReviewDataset",
    "CLUEDataset",
    "CoNLL2000Dataset",
    "DBpediaDataset",
    "EnWik9Dataset",
    "IMDBDataset",
    "IWSLT2016Dataset",
    "IWSLT2017Dataset",
    "Multi30kDataset",
    "PennTreebankDataset",
    "SQuADDataset",
    "SST2Dataset",
    "SogouNewsDataset",
    "UDPOSDataset",
    "WikiTextDataset",
    "YahooAnswersDataset",
    "YelpReviewDataset",
]

_ORDER = "num_samples shuffle num_shards shard_id num_parallel_workers cache"
_WORKERS_LAST = {name: STREAMED[name] for name in _ORDER.split()}
_THREE_PARTS = {"usage": "all train valid test"}


class _Table(Streamed):
    """train.csv and test.csv, with no header. Every column is text."""

    _SIGNATURE = signature(usage=None, **STREAMED)
    _CHOICES: ClassVar = {"usage": "all train test"}
    _FILES: ClassVar = {"train": "train.csv", "test": "test.csv"}

    def _parse(self, path: str) -> Iterator[Row]:
        csv.field_size_limit(_arguments.INT32_MAX)
        with open(path, encoding="utf-8-sig", newline="") as file:
            yield from filter(any, csv.reader(file, strict=True))


class AGNewsDataset(_Table):
    """AG's news."""

    _COLUMNS = "index title description"


class AmazonReviewDataset(_Table):
    """Amazon's reviews, in the full or the polarity version."""

    _COLUMNS = "label title content"


class DBpediaDataset(_Table):
    """DBpedia's articles in 14 classes."""

    _COLUMNS, _NEEDS_ALL = "class title content", False


class SogouNewsDataset(_Table):
    """Sogou's news."""

    _SIGNATURE = signature(usage=None, **_WORKERS_LAST)
    _COLUMNS, _NEEDS_ALL, _SORTS = "index title content", False, False


class YahooAnswersDataset(_Table):
    """The questions of Yahoo! Answers, each with its best answer."""

    _COLUMNS, _NEEDS_ALL = "class title content answer", False


class YelpReviewDataset(_Table):
    """Yelp's reviews, in the full or the polarity version."""

    _SIGNATURE = signature(usage=None, **_WORKERS_LAST)
    _COLUMNS, _SORTS = "label text", False


class SST2Dataset(Streamed):
    """GLUE's version of the Stanford Sentiment Treebank. "test" has no labels."""

    _SIGNATURE = signature(usage=None, **STREAMED)
    _CHOICES: ClassVar = {"usage": "train dev test"}
    _FILES: ClassVar = {part: f"{part}.tsv" for part in ("train", "dev", "test")}

    def _columns(self) -> list[str]:
        return ["sentence"] if self.usage == "test" else ["sentence", "label"]

    def _parse(self, path: str) -> Iterator[Row]:
        return (line.split("\t")[self.usage == "test" :] for line in itertools.islice(_files.lines(path), 1, None))


class PennTreebankDataset(Streamed):
    """The lines of the Penn Treebank, as Mikolov prepared it."""

    _SIGNATURE = signature(usage=None, **STREAMED)
    _CHOICES, _COLUMNS = _THREE_PARTS, "text"
    _FILES: ClassVar = {part: f"ptb.{part}.txt" for part in ("train", "valid", "test")}


class WikiTextDataset(PennTreebankDataset):
    """The lines of WikiText-2 or WikiText-103."""

    _FILES: ClassVar = {part: f"wiki.{part}.tokens" for part in ("train", "valid", "test")}


class EnWik9Dataset(Streamed):
    """The lines of enwik9, empty ones too."""

    _SIGNATURE = signature(**{**STREAMED, "shuffle": True})
    _COLUMNS = "text"

    def _paths(self) -> list[Path]:
        return [self._root / "enwik9"]

    def _parse(self, path: str) -> Iterator[Row]:
        return ((line.removesuffix("\r"),) for line in _files.raw_lines(path))


class CoNLL2000Dataset(Streamed):
    """CoNLL-2000's chunks. A row is a sentence, and each column has an entry for each word."""

    _SIGNATURE = signature(usage=None, **_WORKERS_LAST)
    _CHOICES: ClassVar = {"usage": "all train test"}
    _COLUMNS = "word pos_tag chunk_tag"
    _FILES: ClassVar = {"train": "train.txt", "test": "test.txt"}
    _SEPARATOR = " "

    def _parse(self, path: str) -> Iterator[Row]:
        for is_sentence, lines in itertools.groupby(map(str.strip, _files.raw_lines(path)), bool):
            if is_sentence:
                yield list(zip(*(line.split(self._SEPARATOR)[:3] for line in lines), strict=False))


class UDPOSDataset(CoNLL2000Dataset):
    """The English parts of speech of Universal Dependencies, by sentence."""

    _CHOICES, _COLUMNS, _SEPARATOR = _THREE_PARTS, "word universal stanford", "\t"
    _FILES: ClassVar = {part: f"en-ud-tag.v2.{part.replace('valid', 'dev')}.txt" for part in ("train", "valid", "test")}


class IMDBDataset(Listed):
    """The Large Movie Review Dataset. Positive reviews have the label 1."""

    _SIGNATURE = signature(usage=None, **SAMPLED)
    _CHOICES: ClassVar = {"usage": "all train test"}
    _COLUMNS = "text label"

    def _list(self) -> Iterator[Row]:
        for part, mood in itertools.product(self._parts("train test"), ("pos", "neg")):
            for path in files(self._root / part / mood):
                yield functools.partial(_whole_text, path), np.int32(mood == "pos")

    def num_classes(self) -> int:
        return 2


def _whole_text(path: Path) -> str:
    return "\n".join(_files.lines(str(path)))


class SQuADDataset(Streamed):
    """SQuAD 1.1 or 2.0, with a row for each question. One with no answer has "", at the largest uint32."""

    _SIGNATURE = signature(usage=None, **STREAMED)
    _CHOICES: ClassVar = {"usage": "all train dev"}
    _COLUMNS = "context question text answer_start"

    def _paths(self) -> list[Path]:
        versions = [[self._root / f"{part}-v{v}.json" for v in ("1.1", "2.0")] for part in self._parts("train dev")]
        return [path for paths in versions for path in [*filter(Path.exists, paths)] or paths[:1]]

    def _parse(self, path: str) -> Iterator[Row]:
        for article in json.loads(Path(path).read_bytes())["data"]:
            for paragraph in article["paragraphs"]:
                for item in paragraph["qas"]:
                    answers = item["answers"] or [{"text": "", "answer_start": 2**32 - 1}]
                    starts = np.array([answer["answer_start"] for answer in answers], np.uint32)
                    yield paragraph["context"], item["question"], [answer["text"] for answer in answers], starts


class CLUEDataset(Streamed):
    """A classification task of CLUE, from files with a line of JSON for each row."""

    _SIGNATURE = signature("dataset_files", task="AFQMC", usage="train", **STREAMED)
    _CHOICES: ClassVar = {"task": "AFQMC TNEWS IFLYTEK CMNLI WSC CSL", "usage": "train eval test"}
    _KEYS: ClassVar = {  # of every row, of labelled ones, and of those for "test"
        "AFQMC": ("sentence1 sentence2", "label", "id"),
        "CMNLI": ("sentence1 sentence2", "label", "id"),
        "TNEWS": ("sentence keywords", "label label_desc", "id"),
        "IFLYTEK": ("sentence", "label label_des", "id"),
        "CSL": ("id abst keyword", "label", ""),
        "WSC": ("idx text span1_index span2_index span1_text span2_text", "label", ""),
    }
    task: str

    def _paths(self) -> list[Path]:
        return list(map(Path, _arguments.files("dataset_files", self.dataset_files)))

    def _columns(self) -> list[str]:
        always, labelled, tested = self._KEYS[self.task]
        return sorted(f"{always} {tested if self.usage == 'test' else labelled}".split())

    def _parse(self, path: str) -> Iterator[Row]:
        pick = operator.itemgetter(*self._columns())
        for item in map(json.loads, filter(str.strip, _files.lines(path))):
            yield list(map(_from_json, pick({**item, **item.get("target", {})})))


def _from_json(value: Any) -> Any:
    if isinstance(value, int):
        return np.int32(value) if value < 0 else np.uint32(value)
    return np.float32(value) if isinstance(value, float) else np.array(value, str)


class _Translations(Streamed):
    """Sentences, and those of a second file that translate them."""

    _COLUMNS = "text translation"
    _CHOICES = _THREE_PARTS
    _PAIRS: ClassVar[Sequence[tuple[str, ...]]]
    """The languages that `language_pair` may name. None stands for the first."""
    language_pair: Any

    def _check(self) -> None:
        pair = _arguments.optional("language_pair", self.language_pair, list, tuple)
        self.language_pair = checks.one_of(
            "language_pair", tuple(self._PAIRS[0] if pair is None else pair), self._PAIRS
        )

    def _sentences(self, path: Path) -> Iterable[str]:
        return (line.removesuffix("\r") for line in _files.raw_lines(str(path)))

    def _parse(self, path: str) -> Iterator[Row]:
        source, (first, second) = Path(path), self.language_pair
        target = source.with_name(f".{second}".join(source.name.rsplit(f".{first}", 1)))
        pairs = itertools.zip_longest(self._sentences(source), self._sentences(target))
        for pair in filter(any, pairs):
            if None in pair:
                raise ValueError(f"it has another number of sentences than {target}.")
            yield pair


class Multi30kDataset(_Translations):
    """Multi30k's captions in English and German."""

    _SIGNATURE = signature(usage=None, language_pair=None, **{**STREAMED, "shuffle": None})
    _FILES: ClassVar = {"train": "training/train", "valid": "validation/val", "test": "mmt16_task1_test/test"}
    _PAIRS = (("en", "de"), ("de", "en"))

    def _paths(self) -> list[Path]:
        return [path.with_suffix(f".{self.language_pair[0]}") for path in super()._paths()]


class IWSLT2016Dataset(_Translations):
    """The TED talks of IWSLT 2016, unpacked."""

    _SIGNATURE = signature(usage=None, language_pair=None, valid_set=None, test_set=None, **_WORKERS_LAST)
    _CHOICES: ClassVar = {
        **_THREE_PARTS,
        "valid_set": "tst2013 dev2010 tst2010 tst2011 tst2012 tst2014",
        "test_set": "tst2014 dev2010 tst2010 tst2011 tst2012 tst2013",
    }
    _PAIRS = tuple(pair for other in ("de", "ar", "cs", "fr") for pair in ((other, "en"), ("en", other)))
    _FOLDER, _YEAR = "texts/{0}/{1}/{0}-{1}", 16
    _TAGS = re.compile(r"\s*<(url|keywords|talkid|description|reviewer|translator|title|speaker|/?doc)")
    valid_set: str
    test_set: str

    def _paths(self) -> list[Path]:
        pair, first = "-".join(self.language_pair), self.language_pair[0]
        sets = {"valid": self.valid_set, "test": self.test_set}
        names = {part: f"IWSLT{self._YEAR}.TED.{name}.{pair}.{first}.xml" for part, name in sets.items()}
        names["train"] = f"train.tags.{pair}.{first}"
        return [
            self._root / self._FOLDER.format(*self.language_pair) / names[x] for x in self._parts("train valid test")
        ]

    def _sentences(self, path: Path) -> Iterable[str]:
        from lxml import etree

        if path.suffix != ".xml":
            return (line.strip() for line in super()._sentences(path) if not self._TAGS.match(line))
        try:
            root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False, no_network=True))
        except etree.XMLSyntaxError as error:
            raise ValueError(f"{path.name} is no XML: {error}") from None
        return ((segment.text or "").strip() for segment in root.iter("seg"))


class IWSLT2017Dataset(IWSLT2016Dataset):
    """The multilingual TED talks of IWSLT 2017, unpacked."""

    _SIGNATURE = signature(usage=None, language_pair=None, **_WORKERS_LAST)
    _PAIRS = tuple(itertools.permutations(("de", "en", "it", "nl", "ro"), 2))
    _FOLDER, _YEAR = "texts/DeEnItNlRo/DeEnItNlRo/DeEnItNlRo-DeEnItNlRo", 17
    valid_set, test_set = "dev2010", "tst2010"
