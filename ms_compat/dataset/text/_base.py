"""What text transforms share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import regex

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.dataset.transforms._base import Implementation, TensorOperation


class TextTensorOperation(TensorOperation):
    """A transform of text. A user's subclass returns a built-in one from `parse`, or implements `_execute_py`."""

    _execute_py: Callable[..., Any]

    def parse(self) -> TensorOperation:
        if type(self)._execute is TextTensorOperation._execute:
            raise NotImplementedError(f"{type(self).__name__} must implement 'parse'.")
        return self

    def _execute(self, *args: Any, **kwargs: Any) -> Any:
        return self._execute_py(*args) if self.implementation is Implementation.PY else self.parse()(*args)


def strings(column: np.ndarray) -> np.ndarray:
    if column.dtype.kind not in "SU":
        raise RuntimeError(f"the input must hold strings, but got {column.dtype}.")
    return to_str(column)


def of_rank(column: np.ndarray, *allowed: int) -> np.ndarray:
    if column.ndim not in allowed:
        raise RuntimeError(f"the input must have {' or '.join(map(str, allowed))} axes, but got shape {column.shape}.")
    return column


def compiled(name: str, pattern: str) -> regex.Pattern[str]:
    """Patterns are in ICU's syntax, whose properties and operations on sets `re` lacks."""
    try:
        return regex.compile(pattern, regex.VERSION1)
    except regex.error as error:
        raise RuntimeError(f"'{name}' must be a regular expression, but got {pattern!r}: {error}.") from None


@api
def to_str(array: np.ndarray, encoding: str = "utf8") -> np.ndarray:
    """An array of bytes as one of str. One of str stays as it is."""
    return array if checks.instance("array", array, np.ndarray).dtype.kind == "U" else np.char.decode(array, encoding)


@api
def to_bytes(array: np.ndarray, encoding: str = "utf8") -> np.ndarray:
    """An array of str as one of bytes."""
    if not isinstance(array, np.ndarray):
        raise ValueError(f"'array' must be a NumPy array, but got {summarize(array)}.")
    return np.char.encode(array, encoding)
