"""From tokens to their numbers."""

from __future__ import annotations

import collections
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ms_compat._core import checks, dtypes
from ms_compat._core.errors import api
from ms_compat.dataset import _files
from ms_compat.dataset.text._base import TextTensorOperation, strings
from ms_compat.dataset.transforms import _checks

if TYPE_CHECKING:
    from ms_compat.dataset._base import Dataset


def _words(name: str, words: list[str]) -> list[str]:
    return [checks.instance(name, word, str) for word in checks.instance(name, words, list)]


def _lines(path: str) -> list[str]:
    """A carriage return belongs to the line's end, unless it is what tells one token from another, or is the token."""
    lines = list(_files.raw_lines(path))
    taken = set(lines) if all(line.endswith("\r") for line in lines[:-1]) else {"", *lines}
    return [line if (word := line.rstrip("\r")) in taken else word for line in lines]


class Vocab:
    """Tokens and their ids."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = {}
        self._tokens: dict[int, str] = {}

    @classmethod
    @api
    def from_dict(cls, word_dict: dict[str, int]) -> Vocab:
        vocab = cls()
        for word, index in checks.instance("word_dict", word_dict, dict).items():
            vocab._ids[checks.instance("word_dict", word, str)] = _checks.whole("word_dict", index, 0)
            vocab._tokens[index] = word
        return vocab

    @classmethod
    @api
    def from_list(
        cls, word_list: list[str], special_tokens: list[str] | None = None, special_first: bool = True
    ) -> Vocab:
        """Numbers the words from 0, with `special_tokens` before or after them."""
        words, special = _words("word_list", word_list), _words("special_tokens", special_tokens or [])
        words = special + words if checks.flag("special_first", special_first) else words + special
        if repeated := [word for word, count in collections.Counter(words).items() if count > 1]:
            raise ValueError(f"each word must occur once, but {repeated[0]!r} is repeated.")
        return cls.from_dict({word: index for index, word in enumerate(words)})

    @classmethod
    @api
    def from_file(
        cls,
        file_path: str,
        delimiter: str = "",
        vocab_size: int | None = None,
        special_tokens: list[str] | None = None,
        special_first: bool = True,
    ) -> Vocab:
        """Reads a word from each of the first `vocab_size` lines: the part before any character of `delimiter`."""
        checks.instance("file_path", file_path, str)
        ends = str.maketrans(dict.fromkeys(checks.instance("delimiter", delimiter, str), "\n"))
        limit = None if vocab_size is None else _checks.whole("vocab_size", vocab_size)
        special = _words("special_tokens", special_tokens or [])
        checks.flag("special_first", special_first)
        words = [line.translate(ends).partition("\n")[0] for line in _lines(file_path)]
        with _files.reading(file_path):
            return cls.from_list(words[:limit], special, special_first)

    @classmethod
    @api
    def from_dataset(
        cls,
        dataset: Dataset,
        columns: str | list[str] | None = None,
        freq_range: tuple[int | None, int | None] | None = None,
        top_k: int | None = None,
        special_tokens: list[str] | None = None,
        special_first: bool = True,
    ) -> Vocab:
        """The `top_k` most frequent tokens whose counts are within `freq_range`. Ties are in alphabetical order."""
        least, most = (
            (None, None) if freq_range is None else _checks.several("freq_range", freq_range, 2, error=ValueError)
        )
        least, most = _checks.interval("freq_range", (least or 0, math.inf if most is None else most), 0, math.inf)
        limit = None if top_k is None else _checks.whole("top_k", top_k)
        special = _words("special_tokens", special_tokens or [])
        counts: collections.Counter[str] = collections.Counter()
        for row in (dataset.project(columns) if columns else dataset).create_tuple_iterator(None, 1, output_numpy=True):
            for column in row:
                counts.update(strings(column).ravel().tolist())
        words = sorted((word for word in counts if least <= counts[word] <= most), key=lambda w: (-counts[w], w))
        if shared := sorted(set(special) & set(words[:limit])):
            raise RuntimeError(f"'special_tokens' must not occur in the dataset, but {shared[0]!r} does.")
        return cls.from_list(words[:limit], special, special_first)

    @property
    def c_vocab(self) -> Vocab:
        """What libraries give the data engine."""
        return self

    def vocab(self) -> dict[str, int]:
        return dict(self._ids)

    @api
    def tokens_to_ids(self, tokens: str | list[str] | np.ndarray) -> int | list[int]:
        """An unknown token gives -1. One token gives an int."""
        words = _words("tokens", tokens if isinstance(tokens, list) else np.ravel(tokens).tolist())
        ids = [self._ids.get(word, -1) for word in words]
        return ids[0] if len(ids) == 1 else ids

    @api
    def ids_to_tokens(self, ids: int | Sequence[int] | np.ndarray) -> str | list[str]:
        """An unknown id gives an empty string. One id gives a str."""
        tokens = [self._tokens.get(index, "") for index in checks.integers("ids", np.ravel(ids).tolist(), 0)]
        return tokens[0] if len(tokens) == 1 else tokens


class Lookup(TextTensorOperation):
    """Replaces each token with its id, or an unknown one with that of `unknown_token`."""

    @api
    def __init__(self, vocab: Vocab, unknown_token: str | None = None, data_type: dtypes.Type = dtypes.int32) -> None:
        self.vocab = checks.instance("vocab", vocab, Vocab)
        self.unknown_token = None if unknown_token is None else checks.instance("unknown_token", unknown_token, str)
        self.data_type = checks.instance("data_type", data_type, dtypes.Type)

    def _execute(self, tokens: np.ndarray) -> np.ndarray:
        ids, dtype = self.vocab._ids, _checks.array_type("data_type", self.data_type)
        if dtype.kind == "U":
            raise RuntimeError("'data_type' must be a number type, but got String.")
        if self.unknown_token is not None and self.unknown_token not in ids:
            raise RuntimeError(f"'unknown_token' is {self.unknown_token!r}, which the vocabulary lacks.")
        try:
            found = [
                ids[token if token in ids or self.unknown_token is None else self.unknown_token]
                for token in strings(tokens).ravel().tolist()
            ]
        except KeyError as error:
            raise RuntimeError(f"the vocabulary lacks {error}, and there is no 'unknown_token'.") from None
        return np.reshape(found, tokens.shape).astype(dtype)
