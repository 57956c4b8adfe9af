"""Tokenizers that go by regular expressions and by Unicode's properties."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator

import regex
from regex._regex import get_properties  # type: ignore[attr-defined]

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset.text._base import compiled
from ms_compat.dataset.text._tokenizers import Token, Tokenizer, placed


class RegexTokenizer(Tokenizer):
    """Splits a string at each match of `delim_pattern`. One that matches `keep_delim_pattern` is a token too."""

    @api
    def __init__(self, delim_pattern: str, keep_delim_pattern: str = "", with_offsets: bool = False) -> None:
        if delim_pattern is None:
            raise ValueError("'delim_pattern' must be given.")
        self.delim_pattern = checks.instance("delim_pattern", delim_pattern, str)
        self.keep_delim_pattern = checks.instance("keep_delim_pattern", keep_delim_pattern, str)
        self.with_offsets = checks.flag("with_offsets", with_offsets)

    def _tokens(self, text: str) -> Iterator[Token]:
        kept = compiled("keep_delim_pattern", self.keep_delim_pattern)
        cuts = [0, *(i for found in compiled("delim_pattern", self.delim_pattern).finditer(text) for i in found.span())]
        parts = [text[start:end] for start, end in itertools.pairwise([*cuts, len(text)])]
        is_token = [index % 2 == 0 or kept.fullmatch(part) for index, part in enumerate(parts) if part]
        return itertools.compress(placed(parts), is_token)


@functools.cache
def _scripts() -> regex.Pattern[str]:
    """A pattern with a group for white space, and then one for each script."""
    names = {number: name for name, number in get_properties()["SCRIPT"][1].items()}.values()
    return regex.compile("|".join([r"(\p{White_Space})", *(rf"(\p{{Script={name}}})" for name in names)]))


@functools.cache
def _kind(character: str) -> int | None:
    found = _scripts().match(character)
    return found.lastindex if found else None


class UnicodeScriptTokenizer(Tokenizer):
    """Splits a string at white space, and wherever the script changes. Digits and punctuation are one script."""

    @api
    def __init__(self, keep_whitespace: bool = False, with_offsets: bool = False) -> None:
        self.keep_whitespace = checks.flag("keep_whitespace", keep_whitespace)
        self.with_offsets = checks.flag("with_offsets", with_offsets)

    def _tokens(self, text: str) -> Iterator[Token]:
        runs = placed("".join(run) for _, run in itertools.groupby(text, _kind))
        return (token for token in runs if self.keep_whitespace or _kind(token[0][0]) != _kind(" "))
