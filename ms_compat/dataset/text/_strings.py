"""Transforms of each string by itself."""

from __future__ import annotations

import re
import unicodedata

import numpy as np
import regex

from ms_compat._core import checks, dtypes
from ms_compat._core.errors import api, summarize
from ms_compat.dataset.text._base import TextTensorOperation, compiled, strings
from ms_compat.dataset.text._tokenizers import NormalizeForm
from ms_compat.dataset.transforms import _checks

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LEADING_INTEGER = re.compile(r"\s*[+-]?\d+", re.ASCII)
_LEADING_FLOAT = re.compile(r"\s*[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|(?P<special>inf|nan))", re.ASCII | re.IGNORECASE)


class _Rewriting(TextTensorOperation):
    def _execute(self, texts: np.ndarray) -> np.ndarray:
        return np.array([self._rewritten(text) for text in strings(texts).ravel().tolist()], str).reshape(texts.shape)

    def _rewritten(self, text: str) -> str:
        raise NotImplementedError


class CaseFold(_Rewriting):
    """Unicode's NFKC_Casefold: lower case, the compatible form of each character, and no invisible ones."""

    def _rewritten(self, text: str) -> str:
        visible = regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text)
        return unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", visible).casefold())


class NormalizeUTF8(_Rewriting):
    """Puts each string in a Unicode normal form."""

    @api
    def __init__(self, normalize_form: NormalizeForm = NormalizeForm.NFKC) -> None:
        self.normalize_form = checks.instance("normalize_form", normalize_form, NormalizeForm)

    def _rewritten(self, text: str) -> str:
        form = self.normalize_form
        return unicodedata.normalize(form.name, text) if form else text  # type: ignore[arg-type]


class RegexReplace(_Rewriting):
    """Replaces each match of `pattern`, or the first. In `replace`, `$1` and `${name}` stand for groups."""

    @api
    def __init__(self, pattern: str, replace: str, replace_all: bool = True) -> None:
        self.pattern = checks.instance("pattern", pattern, str)
        self.replace = checks.instance("replace", replace, str)
        self.replace_all = checks.flag("replace_all", replace_all)

    def _rewritten(self, text: str) -> str:
        return compiled("pattern", self.pattern).sub(self._replacement, text, 0 if self.replace_all else 1)

    def _replacement(self, found: regex.Match[str]) -> str:
        def expanded(part: re.Match[str]) -> str:
            code, literal, group = part["code"], part["literal"], part["name"] or int(part["number"] or -1)
            if code or literal:
                return literal or chr(int(code[1:], 16))
            if group not in (*range(found.re.groups + 1), *found.re.groupindex):
                raise RuntimeError(f"'replace' has {part[0]!r}, which is no group of {self.pattern!r}.")
            return found[group] or ""

        number = r"\d\d?" if found.re.groups > 9 else r"\d"
        escape = r"\\(?:(?P<code>u[\da-fA-F]{4}|U[\da-fA-F]{8})|(?P<literal>.))"
        return re.sub(rf"(?s){escape}|\$(?:(?P<number>{number})|\{{(?P<name>\w+)\}})?", expanded, self.replace)


class FilterWikipediaXML(_Rewriting):
    """Leaves the words of a line of a Wikipedia dump, in the letters a to z, with digits spelt out."""

    def _rewritten(self, text: str) -> str:
        if "#redirect" in text.lower():
            return ""
        text = re.sub(r"<.*>|<[^>]*>", "", re.sub(r"&[^;]*;", " ", text))
        text = re.sub("[0-9]", lambda digit: f" {_DIGITS[int(digit[0])]} ", text)
        return " ".join(re.sub(r"[^A-Za-z\n]+", " ", text).replace("\n ", "").lower().split())


class ToNumber(TextTensorOperation):
    """The number with which each string begins."""

    @api
    def __init__(self, data_type: dtypes.Type) -> None:
        self._dtype = _checks.array_type("data_type", checks.instance("data_type", data_type, dtypes.Type))
        if self._dtype.kind not in "iuf":
            raise TypeError(f"'data_type' must be an integer or floating type, but got {summarize(data_type)}.")
        self.data_type = str(self._dtype)

    def _execute(self, texts: np.ndarray) -> np.ndarray:
        numbers = [self._number(text) for text in strings(texts).ravel().tolist()]
        return np.array(numbers, self._dtype).reshape(texts.shape)

    def _number(self, text: str) -> float:
        is_float = self._dtype.kind == "f"
        if not (found := (_LEADING_FLOAT if is_float else _LEADING_INTEGER).match(text)):
            raise RuntimeError(f"{text!r} does not begin with a number.")
        kind, limits = (float, np.finfo(self._dtype)) if is_float else (int, np.iinfo(self._dtype))
        if not (found.groupdict().get("special") or kind(limits.min) <= kind(found[0]) <= kind(limits.max)):
            raise RuntimeError(f"{text!r} is outside the range of {self._dtype}.")
        return kind(found[0])
