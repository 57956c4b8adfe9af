"""Training and running SentencePiece models."""

from __future__ import annotations

import enum
import functools
import io
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _files
from ms_compat.dataset.text._base import TextTensorOperation, of_rank, strings
from ms_compat.dataset.transforms import _checks
from ms_compat.formats import atomic

if TYPE_CHECKING:
    from ms_compat.dataset._base import Dataset


class SentencePieceModel(enum.IntEnum):
    """How the pieces are chosen."""

    UNIGRAM = 0
    BPE = 1
    CHAR = 2
    WORD = 3


class SPieceTokenizerLoadType(enum.IntEnum):
    """Where a model comes from."""

    FILE = 0
    MODEL = 1


class SPieceTokenizerOutType(enum.IntEnum):
    """Whether a tokenizer gives pieces or their ids."""

    STRING = 0
    INT = 1


def _library() -> ModuleType:
    try:
        import sentencepiece
    except ImportError as error:
        raise ImportError("SentencePiece models need another package: pip install sentencepiece") from error
    return sentencepiece


class SentencePieceVocab:
    """A trained model. The `params` of its training are further options of SentencePiece's trainer."""

    _model = b""

    @classmethod
    @api
    def from_file(
        cls,
        file_path: list[str],
        vocab_size: int,
        character_coverage: float,
        model_type: SentencePieceModel,
        params: dict[str, Any],
    ) -> SentencePieceVocab:
        """Trains on the lines of the files."""
        lines = (line for path in checks.instance("file_path", file_path, list) for line in _files.lines(path))
        return cls._trained(lines, vocab_size, character_coverage, model_type, params)

    @classmethod
    @api
    def from_dataset(
        cls,
        dataset: Dataset,
        col_names: list[str] | None,
        vocab_size: int,
        character_coverage: float,
        model_type: SentencePieceModel,
        params: dict[str, Any],
    ) -> SentencePieceVocab:
        """Trains on the strings in the columns."""
        rows = (dataset.project(col_names) if col_names else dataset).create_tuple_iterator(None, 1, output_numpy=True)
        lines = (line for row in rows for column in row for line in strings(column).ravel().tolist())
        return cls._trained(lines, vocab_size, character_coverage, model_type, params)

    @classmethod
    def _trained(
        cls, lines: Iterable[str], size: int, coverage: float, kind: SentencePieceModel, params: dict[str, Any]
    ) -> SentencePieceVocab:
        options = {
            "vocab_size": _checks.whole("vocab_size", size),
            "character_coverage": checks.instance("character_coverage", coverage, float),
            "model_type": checks.instance("model_type", kind, SentencePieceModel).name.lower(),
            "minloglevel": 1,
            **checks.instance("params", params or {}, dict),
        }
        vocab, model = cls(), io.BytesIO()
        # The trainer holds all the lines anyway, and would lose the cause of an error in reading them.
        _library().SentencePieceTrainer.train(sentence_iterator=iter(list(lines)), model_writer=model, **options)
        vocab._model = model.getvalue()
        return vocab

    @classmethod
    @api
    def save_model(cls, vocab: SentencePieceVocab, path: str, filename: str) -> None:
        """Writes the model, in SentencePiece's own format, into the folder `path`."""
        target = Path(checks.instance("path", path, str), checks.instance("filename", filename, str))
        model = checks.instance("vocab", vocab, SentencePieceVocab)._model
        with atomic.replacing(target, 0o600) as temporary:
            temporary.write_bytes(model)


class SentencePieceTokenizer(TextTensorOperation):
    """Splits a string into the pieces of `mode`, which is a model or the path of one."""

    @api
    def __init__(self, mode: str | SentencePieceVocab, out_type: SPieceTokenizerOutType) -> None:
        self.mode = checks.instance("mode", mode, str, SentencePieceVocab)
        self.out_type = checks.instance("out_type", out_type, SPieceTokenizerOutType)

    @functools.cached_property
    def _processor(self) -> Any:
        if isinstance(self.mode, SentencePieceVocab):
            return _library().SentencePieceProcessor(model_proto=self.mode._model)
        with _files.reading(self.mode):
            return _library().SentencePieceProcessor(model_file=self.mode)

    def _execute(self, text: np.ndarray) -> np.ndarray:
        sentence = strings(of_rank(text, 0)).item()
        if self.out_type is SPieceTokenizerOutType.INT:
            return np.array(self._processor.encode(sentence), np.int32)
        return np.array(self._processor.encode(sentence, out_type=str), str)
