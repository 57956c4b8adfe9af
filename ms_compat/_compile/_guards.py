"""Checking, before each call, that many Python values are as they were."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

_NUMBERS = (float, complex, np.number, np.bool_)
_EQUAL = (int, str, bytes, range, torch.device, torch.Size)


@dataclasses.dataclass
class _Group:
    """Guards whose results are compared in one way."""

    are_untouched: Callable[[list[Any], list[Any]], bool]
    """A test of all at once, in C. If it fails, `is_unchanged` decides for each."""
    is_unchanged: Callable[[Any, Any], bool]
    reads: list[Callable[[], Any]] = dataclasses.field(default_factory=list)
    values: list[Any] = dataclasses.field(default_factory=list)
    names: list[str] = dataclasses.field(default_factory=list)

    def add(self, name: str, read: Callable[..., Any], *operands: Any) -> Any:
        self.values.append(value := read(*operands))
        self.reads.append(functools.partial(read, *operands))
        self.names.append(name)
        return value


class Guards:
    """Reads that must give what they gave at first. Each method takes a name, a function and its arguments."""

    def __init__(self) -> None:
        self._groups = _Group(_identical, _same), _Group(operator.eq, operator.eq), _Group(_identical_items, _same)
        self.same = self._groups[0].add
        """The result must stay the same object, or a number or a string that no code could tell from it."""
        self.equal = self._groups[1].add
        """For a result of which `==` tells all."""
        self.same_items = self._groups[2].add
        """As `same`, for each item of a tuple."""

    def changed(self) -> str | None:
        """The name of something that is no longer as it was."""
        for group in self._groups:
            try:
                if group.are_untouched([read() for read in group.reads], group.values):
                    continue
            except _GONE:
                pass
            for name, read, value in zip(group.names, group.reads, group.values, strict=True):
                try:
                    if not group.is_unchanged(read(), value):
                        return name
                except _GONE:
                    return name
        return None


_GONE = AttributeError, KeyError, ValueError
"""What a read raises once its slot or its method is deleted, or its buffer closed."""


def _identical(now: Any, then: Any) -> bool:
    return all(map(operator.is_, now, then))


def _identical_items(now: list[Any], then: list[Any]) -> bool:
    flat = itertools.chain.from_iterable
    return list(map(len, now)) == list(map(len, then)) and _identical(flat(now), flat(then))


def _same(now: Any, then: Any) -> bool:
    kind = type(now)
    if now is then or kind is not type(then):
        return now is then
    if kind is tuple:
        return len(now) == len(then) and (_identical(now, then) or all(map(_same, now, then)))
    if issubclass(kind, _NUMBERS) and kind.__module__ in ("builtins", "numpy"):
        return repr(now) == repr(then)  # which tells -0.0 from 0.0, and not one NaN from another
    return kind in _EQUAL and now == then
