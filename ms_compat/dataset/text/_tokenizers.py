"""From text to tokens. Offsets count bytes of UTF-8."""

from __future__ import annotations

import enum
import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.text._base import TextTensorOperation, strings
from ms_compat.dataset.text._vocab import Vocab
from ms_compat.dataset.transforms import _checks

Token: TypeAlias = tuple[str, int, int]
"""The text, where it starts, and where it ends."""

_RESERVED = r"\[(?:CLS|SEP|UNK|PAD|MASK)\]"
_IDEOGRAPHS = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f"


class NormalizeForm(enum.IntEnum):
    """A Unicode normal form."""

    NONE = 0
    NFC = 1
    NFKC = 2
    NFD = 3
    NFKD = 4


def _size(text: str) -> int:
    return len(text.encode())


def placed(parts: Iterable[str]) -> Iterator[Token]:
    """The consecutive `parts` of a text that are not empty, with their offsets."""
    end = 0
    for part in filter(None, parts):
        yield part, end, (end := end + _size(part))


class Tokenizer(TextTensorOperation):
    """The base of those that can give offsets. A text with no tokens gives one that is empty."""

    with_offsets: bool
    _largest_rank = 0

    def _execute(self, texts: np.ndarray) -> Any:
        if texts.ndim > self._largest_rank:
            raise RuntimeError(f"the input must have at most {self._largest_rank} axes, but got shape {texts.shape}.")
        found = [token for text in strings(texts).ravel().tolist() for token in self._tokens(text)]
        tokens, starts, ends = zip(*(found or [("", 0, 0)]), strict=True)
        if not self.with_offsets:
            return np.array(tokens)
        return np.array(tokens), np.array(starts, np.uint32), np.array(ends, np.uint32)

    def _tokens(self, text: str) -> Iterable[Token]:
        raise NotImplementedError


class UnicodeCharTokenizer(Tokenizer):
    """Splits a string into its characters."""

    @api
    def __init__(self, with_offsets: bool = False) -> None:
        self.with_offsets = checks.flag("with_offsets", with_offsets)

    def _tokens(self, text: str) -> Iterator[Token]:
        return placed(text)


class WhitespaceTokenizer(Tokenizer):
    """Splits a string at white space."""

    @api
    def __init__(self, with_offsets: bool = False) -> None:
        self.with_offsets = checks.flag("with_offsets", with_offsets)

    def _tokens(self, text: str) -> Iterator[Token]:
        return (token for token in placed(re.split(r"(\s+)", text)) if not token[0].isspace())


class BasicTokenizer(Tokenizer):
    """Splits a string at spaces, punctuation and Chinese characters. `lower_case` also drops accents."""

    @api
    def __init__(
        self,
        lower_case: bool = False,
        keep_whitespace: bool = False,
        normalization_form: NormalizeForm = NormalizeForm.NONE,
        preserve_unused_token: bool = True,
        with_offsets: bool = False,
    ) -> None:
        self.lower_case = checks.flag("lower_case", lower_case)
        self.keep_whitespace = checks.flag("keep_whitespace", keep_whitespace)
        self.normalization_form = checks.instance("normalization_form", normalization_form, NormalizeForm)
        self.preserve_unused_token = checks.flag("preserve_unused_token", preserve_unused_token)
        self.with_offsets = checks.flag("with_offsets", with_offsets)

    def _tokens(self, text: str) -> Iterator[Token]:
        text = self._normalized(text)
        marks = "".join(mark for mark in set(text) if not mark.isascii() and unicodedata.category(mark)[0] == "P")
        whole = rf"{_RESERVED}|\[unused\d+\]|" if self.preserve_unused_token else ""
        breaks = rf"({whole}\s+|[{re.escape(string.punctuation)}{''.join(sorted(marks))}{_IDEOGRAPHS}])"
        return (token for token in placed(re.split(breaks, text)) if self.keep_whitespace or not token[0].isspace())

    def _normalized(self, text: str) -> str:
        if self.lower_case:
            parts = re.split(f"({_RESERVED})", text) if self.preserve_unused_token else [text]
            parts[::2] = [unicodedata.normalize("NFKC", part).casefold() for part in parts[::2]]
            text = unicodedata.normalize("NFD", "".join(parts))
            text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
        elif self.normalization_form:
            text = unicodedata.normalize(self.normalization_form.name, text)  # type: ignore[arg-type]
        return "".join(" " if unicodedata.category(c) in ("Cc", "Cf") else c for c in text)


class WordpieceTokenizer(Tokenizer):
    """Splits a word, or each of a row of them, into the longest pieces in `vocab`."""

    _largest_rank = 1

    @api
    def __init__(
        self,
        vocab: Vocab,
        suffix_indicator: str = "##",
        max_bytes_per_token: int = 100,
        unknown_token: str = "[UNK]",
        with_offsets: bool = False,
    ) -> None:
        self.vocab = checks.instance("vocab", vocab, Vocab)
        self.suffix_indicator = checks.instance("suffix_indicator", suffix_indicator, str)
        self.max_bytes_per_token = _checks.whole("max_bytes_per_token", max_bytes_per_token, 0)
        self.unknown_token = checks.instance("unknown_token", unknown_token, str)
        self.with_offsets = checks.flag("with_offsets", with_offsets)

    def _tokens(self, text: str) -> Iterable[Token]:
        return self._pieces(text, 0)

    def _pieces(self, word: str, start: int) -> list[Token]:
        unknown = [(self.unknown_token or word, start, start + _size(word))]
        if _size(word) > self.max_bytes_per_token:
            return unknown
        pieces: list[Token] = []
        while word:
            prefix = self.suffix_indicator if pieces else ""
            length = next((n for n in range(len(word), 0, -1) if prefix + word[:n] in self.vocab._ids), 0)
            if not length:
                return unknown
            pieces.append((prefix + word[:length], start, start := start + _size(word[:length])))
            word = word[length:]
        return pieces


class BertTokenizer(WordpieceTokenizer):
    """`BasicTokenizer`, and then `WordpieceTokenizer`."""

    _largest_rank = 0

    @api
    def __init__(
        self,
        vocab: Vocab,
        suffix_indicator: str = "##",
        max_bytes_per_token: int = 100,
        unknown_token: str = "[UNK]",
        lower_case: bool = False,
        keep_whitespace: bool = False,
        normalization_form: NormalizeForm = NormalizeForm.NONE,
        preserve_unused_token: bool = True,
        with_offsets: bool = False,
    ) -> None:
        super().__init__(vocab, suffix_indicator, max_bytes_per_token, unknown_token, with_offsets)
        self._words = BasicTokenizer(lower_case, keep_whitespace, normalization_form, preserve_unused_token)

    def _tokens(self, text: str) -> Iterator[Token]:
        return (piece for word, start, _ in self._words._tokens(text) for piece in self._pieces(word, start))


class PythonTokenizer(TextTensorOperation):
    """Splits each string with the function `tokenizer`."""

    @api
    def __init__(self, tokenizer: Callable[[str], Sequence[str]]) -> None:
        self.transforms = [_checks.step("tokenizer", tokenizer)]

    def _execute(self, texts: np.ndarray) -> np.ndarray:
        tokens = np.array([self.transforms[0](text) for text in strings(texts).ravel().tolist()], str)
        return tokens.reshape(texts.shape + tokens.shape[1:])
