"""Chinese words, from the dictionary and the hidden Markov model of cppjieba, whose cuts differ from those of jieba."""

from __future__ import annotations

import enum
import functools
import itertools
import math
import re
import statistics
from collections.abc import Iterator

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _files
from ms_compat.dataset.text._tokenizers import Token, Tokenizer, placed
from ms_compat.dataset.transforms import _checks

_IMPOSSIBLE = -3.14e100
"""The logarithm of 0 in a model's file."""
_STATES = _BEGIN, _END, _MIDDLE, _SINGLE = range(4)
_SEPARATOR = re.compile("([ \t\n\uff0c\u3002])")
_ASCII_WORD = re.compile(r"([A-Za-z][A-Za-z0-9]*|[0-9][0-9.]*|[\x00-\x7f])")
_USER_WORD = re.compile(r"\s*([^\s*]+?)\s*([0-9]+)?\s*")


class JiebaMode(enum.IntEnum):
    """The likeliest words of the dictionary, those of the Markov model, or the model where the dictionary has none."""

    MIX = 0
    MP = 1
    HMM = 2


class _Dictionary:
    """Words with the logarithms of their shares. A line of the file has a word, its count and a tag."""

    def __init__(self, path: str, added: list[tuple[str, int]]) -> None:
        with _files.reading(path):
            counts = [(row[0], float(row[1])) for row in map(str.split, _files.lines(path)) if row]
            total = sum(count for _, count in counts)
            weights = [math.log(count / total) for _, count in counts]
            self._least, usual = min(weights), statistics.median_high(weights)
        self._weights = {word: weight for (word, _), weight in zip(counts, weights, strict=True)}
        self._weights.update({word: math.log(count / total) if count else usual for word, count in added})
        self._longest = max(map(len, self._weights))

    def cut(self, text: str) -> Iterator[str]:
        scores, ends = [0.0] * (len(text) + 1), [0] * len(text)
        for start in reversed(range(len(text))):
            options = {start + 1: self._least + scores[start + 1]}
            for end in range(start + 1, min(start + self._longest, len(text)) + 1):
                if (weight := self._weights.get(text[start:end])) is not None:
                    options[end] = weight + scores[end]
            ends[start] = max(options, key=options.__getitem__)
            scores[start] = options[ends[start]]
        start = 0
        while start < len(text):
            yield text[start : (start := ends[start])]


class _MarkovModel:
    """Its file has a line of first states, four of transitions and four of emissions, all as logarithms."""

    def __init__(self, path: str) -> None:
        lines = [line for line in map(str.strip, _files.lines(path)) if line and line[0] != "#"]
        with _files.reading(path):
            if len(lines) < 9:
                raise ValueError(f"a Markov model has 9 lines of numbers, but it has {len(lines)}.")
            rows = [dict(zip(_STATES, map(float, line.split()), strict=True)) for line in lines[:5]]
            self._first, *self._next = rows
            pairs = ([item.rpartition(":") for item in line.split(",")] for line in lines[5:9])
            self._emits = [{character: float(weight) for character, _, weight in row} for row in pairs]

    def cut(self, text: str) -> Iterator[str]:
        for part in filter(None, _ASCII_WORD.split(text)):
            yield from [part] if part.isascii() else self._likeliest(part)

    def _likeliest(self, text: str) -> list[str]:
        scores = [self._first[state] + self._emits[state].get(text[0], _IMPOSSIBLE) for state in _STATES]
        steps = []
        for character in text[1:]:
            best = [self._best_way(scores, state, character) for state in _STATES]
            scores = [score for score, _ in best]
            steps.append([before for _, before in best])
        states = [_END if scores[_END] >= scores[_SINGLE] else _SINGLE]
        for step in reversed(steps):
            states.append(step[states[-1]])
        ends = [end for end, state in enumerate(reversed(states), 1) if state in (_END, _SINGLE)]
        return [text[start:end] for start, end in itertools.pairwise([0, *ends])]

    def _best_way(self, scores: list[float], state: int, character: str) -> tuple[float, int]:
        """The score of `character` in `state`, and the state before it."""
        emitted = self._emits[state].get(character, _IMPOSSIBLE)
        ways = [(scores[before] + self._next[before][state] + emitted, before) for before in _STATES]
        return max([(_IMPOSSIBLE, _END), *ways], key=lambda way: way[0])


class JiebaTokenizer(Tokenizer):
    """Splits Chinese text into words. The paths are those of cppjieba's `hmm_model.utf8` and `jieba.dict.utf8`."""

    @api
    def __init__(
        self, hmm_path: str, mp_path: str, mode: JiebaMode = JiebaMode.MIX, with_offsets: bool = False
    ) -> None:
        if hmm_path is None or mp_path is None:
            raise ValueError("'hmm_path' and 'mp_path' must both be given.")
        self.hmm_path, self.mp_path = _arguments.file("hmm_path", hmm_path), _arguments.file("mp_path", mp_path)
        self.mode = checks.instance("mode", mode, JiebaMode)
        self.with_offsets = checks.flag("with_offsets", with_offsets)
        self.words: list[tuple[str, int]] = []

    @api
    def add_word(self, word: str, freq: int | None = None) -> None:
        """Without `freq`, the word is as likely as the dictionary's median word."""
        if not word:
            raise ValueError(f"'word' must not be empty, but got {word!r}.")
        self.words.append((checks.instance("word", word, str), _checks.whole("freq", freq or 0, 0, 2**32 - 1)))
        vars(self).pop("_dictionary", None)

    @api
    def add_dict(self, user_dict: str | dict[str, int | None]) -> None:
        """Add words with their counts, from a dict or from the lines of a file."""
        if isinstance(user_dict, str):
            rows = map(_USER_WORD.fullmatch, _files.lines(_arguments.file("user_dict", user_dict)))
            user_dict = {row[1]: int(row[2] or 0) for row in rows if row}
        for word, freq in checks.instance("user_dict", user_dict, dict).items():
            self.add_word(word, freq)

    @functools.cached_property
    def _dictionary(self) -> _Dictionary:
        return _Dictionary(self.mp_path, self.words)

    @functools.cached_property
    def _model(self) -> _MarkovModel:
        return _MarkovModel(self.hmm_path)

    def _tokens(self, text: str) -> Iterator[Token]:
        return placed(word for part in _SEPARATOR.split(text) for word in self._cut(part))

    def _cut(self, text: str) -> Iterator[str]:
        if self.mode is JiebaMode.HMM:
            yield from self._model.cut(text)
            return
        for is_single, words in itertools.groupby(self._dictionary.cut(text), lambda word: len(word) == 1):
            run = list(words)
            yield from self._model.cut("".join(run)) if is_single and self.mode is JiebaMode.MIX else run
