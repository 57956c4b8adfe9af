"""Transforms of a row of tokens."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.dataset.text._base import TextTensorOperation, of_rank, strings
from ms_compat.dataset.transforms import _checks


class AddToken(TextTensorOperation):
    """Puts `token` before or after a row of tokens, or each of a batch of rows."""

    @api
    def __init__(self, token: str, begin: bool = True) -> None:
        self.token = checks.instance("token", token, str)
        self.begin = checks.flag("begin", begin)

    def _execute(self, tokens: np.ndarray) -> np.ndarray:
        tokens = strings(of_rank(tokens, 1, 2))
        added = np.full((*tokens.shape[:-1], 1), self.token)
        return np.concatenate([added, tokens] if self.begin else [tokens, added], -1)


class Truncate(TextTensorOperation):
    """Keeps the first `max_seq_len` items of a row, or of each of a batch of rows."""

    @api
    def __init__(self, max_seq_len: int) -> None:
        self.max_seq_len = _checks.whole("max_seq_len", max_seq_len)

    def _execute(self, items: np.ndarray) -> np.ndarray:
        return of_rank(items, 1, 2)[..., : self.max_seq_len]


class TruncateSequencePair(TextTensorOperation):
    """Shortens the longer of two rows, or the second if they tie, until together they have `max_length` items."""

    _columns = 2

    @api
    def __init__(self, max_length: int) -> None:
        self.max_length = _checks.whole("max_length", max_length, 0)

    def _execute(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if first.ndim != 1 or second.ndim != 1:
            raise RuntimeError(f"both inputs must be 1-D, but got shapes {first.shape} and {second.shape}.")
        first = first[: max(self.max_length - len(second), (self.max_length + 1) // 2)]
        return first, second[: self.max_length - len(first)]


class SlidingWindow(TextTensorOperation):
    """Each run of `width` items of a row, as a row of its own. A row that is too short gives none."""

    @api
    def __init__(self, width: int, axis: int = 0) -> None:
        self.width = _checks.whole("width", width)
        self.axis = checks.integer("axis", axis)

    def _execute(self, items: np.ndarray) -> np.ndarray:
        if self.axis not in (0, -1):
            raise RuntimeError(f"'axis' must be 0 or -1, but got {self.axis}.")
        return sliding_window_view(items, self.width) if len(of_rank(items, 1)) >= self.width else items[:0]


def _padding(name: str, value: tuple[str, int]) -> tuple[str, int]:
    match value:
        case tuple([str(), int(width)]) if width >= 0:
            return value
    raise ValueError(f"'{name}' must be a token and a width of at least 0, but got {summarize(value)}.")


class Ngram(TextTensorOperation):
    """Joins each run of `n` tokens, for each `n` in turn. An `n` that is too long gives one empty string."""

    @api
    def __init__(
        self,
        n: int | list[int],
        left_pad: tuple[str, int] = ("", 0),
        right_pad: tuple[str, int] = ("", 0),
        separator: str = " ",
    ) -> None:
        sizes = [n] if isinstance(n, int) else n
        if not isinstance(sizes, list) or not sizes:
            raise ValueError(f"'n' must be an int or a list of some, but got {summarize(n)}.")
        self.ngrams = [_checks.whole("n", size) for size in sizes]
        self.left_pad, self.right_pad = _padding("left_pad", left_pad), _padding("right_pad", right_pad)
        self.separator = checks.instance("separator", separator, str)

    def _execute(self, tokens: np.ndarray) -> np.ndarray:
        words, grams = strings(of_rank(tokens, 1)).tolist(), []
        for n in self.ngrams:
            before, after = ([token] * min(width, n - 1) for token, width in (self.left_pad, self.right_pad))
            row = before + words + after
            grams += [self.separator.join(row[i : i + n]) for i in range(len(row) - n + 1)] or [""]
        return np.array(grams)
