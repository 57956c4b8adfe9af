"""Checking, before each call, that many Python values are as they were."""

from __future__ import annotations

import collections
import dataclasses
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
    operands: list[tuple[Any, ...]] = dataclasses.field(default_factory=list)
    values: list[Any] = dataclasses.field(default_factory=list)
    names: list[str] = dataclasses.field(default_factory=list)


class Guards:
    """Reads that must give what they gave at first. Those through one function are repeated in one loop in C."""

    def __init__(self) -> None:
        self._groups: dict[tuple[Callable[..., Any], Callable[..., bool]], _Group] = collections.defaultdict(_Group)

    def same(self, name: str, read: Callable[..., Any], *operands: Any) -> Any:
        """The result must stay the same object, or a number or a string that no code could tell from it."""
        return self._add(name, read, operands, _all_identical)

    def same_items(self, name: str, read: Callable[..., tuple[Any, ...]], *operands: Any) -> tuple[Any, ...]:
        """Likewise for each item of the result."""
        return self._add(name, read, operands, _all_items_identical)

    def equal(self, name: str, read: Callable[..., Any], *operands: Any) -> None:
        """For a result of which `==` tells all, and runs no code of the user's."""
        self._add(name, read, operands, operator.eq)

    def _add(self, name: str, read: Callable[..., Any], operands: tuple[Any, ...], quick: Callable[..., bool]) -> Any:
        group = self._groups[read, quick]
        group.values.append(value := read(*operands))
        group.operands.append(operands)
        group.names.append(name)
        return value

    def changed(self) -> str | None:
        """The name of something that is no longer as it was."""
        for (read, quick), group in self._groups.items():
            now: list[Any] = []
            try:
                now.extend(itertools.starmap(read, group.operands))
            except (AttributeError, ValueError):  # a slot was emptied, or a buffer closed
                return group.names[len(now)]
            if not quick(now, group.values):
                for i in itertools.compress(itertools.count(), map(operator.is_not, now, group.values)):
                    if not (operator.eq if quick is operator.eq else _same)(now[i], group.values[i]):
                        return group.names[i]
        return None


def _all_identical(now: Any, then: Any) -> bool:
    return len(now) == len(then) and all(map(operator.is_, now, then))


def _all_items_identical(now: list[Any], then: list[Any]) -> bool:
    flat = itertools.chain.from_iterable
    return list(map(len, now)) == list(map(len, then)) and all(map(operator.is_, flat(now), flat(then)))


def _same(now: Any, then: Any) -> bool:
    kind = type(now)
    if now is then or kind is not type(then):
        return now is then
    if kind is tuple:
        return _all_identical(now, then) or (len(now) == len(then) and all(map(_same, now, then)))
    if issubclass(kind, _NUMBERS) and kind.__module__ in ("builtins", "numpy"):
        return repr(now) == repr(then)  # which tells -0.0 from 0.0, and not one NaN from another
    return kind in _EQUAL and now == then
