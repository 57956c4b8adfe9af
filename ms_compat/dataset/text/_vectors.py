"""Pretrained vectors for words."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
from typing_extensions import Self

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _files
from ms_compat.dataset.text._base import TextTensorOperation, strings
from ms_compat.dataset.transforms import _checks


class Vectors:
    """A vector for each token."""

    def __init__(self) -> None:
        self._rows: dict[str, np.ndarray] = {}
        self._width = 0

    @classmethod
    @api
    def from_file(cls, file_path: str, max_vectors: int | None = None) -> Self:
        """Reads lines of a token and its numbers, up to `max_vectors`. A first line of two fields is a heading."""
        self, limit = cls(), _checks.whole("max_vectors", max_vectors or 0, 0) or None
        rows = (line.rstrip(" ").split(" ") for line in _files.lines(checks.instance("file_path", file_path, str)))
        with _files.reading(file_path):
            for token, *numbers in itertools.islice(itertools.dropwhile(lambda row: len(row) == 2, rows), limit):
                self._width = self._width or len(numbers)
                if len(numbers) != self._width:
                    raise ValueError(f"{token!r} has {len(numbers)} numbers, and the tokens before it {self._width}.")
                self._rows.setdefault(token, np.array(numbers, np.float32))
            if not self._width:
                raise ValueError("it holds no vectors.")
        return self

    def _find(self, token: str) -> np.ndarray | None:
        return self._rows.get(token)


class GloVe(Vectors):
    """The vectors in a `glove.*.txt` file."""


class FastText(Vectors):
    """The vectors in a `.vec` file."""


class CharNGram(Vectors):
    """A token's vector is the mean over its runs of 2 to 4 characters, with names such as `2gram-#BEGIN#a`."""

    def _find(self, token: str) -> np.ndarray | None:
        marks = ["#BEGIN#", *token, "#END#"]
        grams = [f"{n}gram-{''.join(marks[i : i + n])}" for n in (2, 3, 4) for i in range(len(marks) - n + 1)]
        found = [self._rows[gram] for gram in grams if gram in self._rows]
        return np.mean(found, 0) if found else None


class ToVectors(TextTensorOperation):
    """A row for each token, or one vector for one token. An unknown token gives `unk_init`, or zeros.

    With `lower_case_backup`, as in MindSpore, only the lower case of a token is looked up.
    """

    @api
    def __init__(
        self, vectors: Vectors, unk_init: Sequence[float] | None = None, lower_case_backup: bool = False
    ) -> None:
        self.vectors = checks.instance("vectors", vectors, Vectors)
        given = [] if unk_init is None else checks.instance("unk_init", unk_init, list, tuple)
        self.unk_init = [checks.real("unk_init", value) for value in given]
        self.lower_case_backup = checks.flag("lower_case_backup", lower_case_backup)

    def _execute(self, tokens: np.ndarray) -> np.ndarray:
        unknown = np.array(self.unk_init or [0] * self.vectors._width, np.float32)
        if len(unknown) != self.vectors._width:
            raise RuntimeError(f"'unk_init' must have {self.vectors._width} numbers, but got {len(unknown)}.")
        words = strings(tokens).ravel().tolist()
        found = [self.vectors._find(word.lower() if self.lower_case_backup else word) for word in words]
        rows = np.array([unknown if row is None else row for row in found], np.float32).reshape(-1, len(unknown))
        return rows[0] if len(rows) == 1 else rows
