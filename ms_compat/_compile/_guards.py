"""Checking, before each call, that many Python values are as they were."""

from __future__ import annotations

import dataclasses
import itertools
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch

from ms_compat._core.torch_internals import dict_version, dict_versions_follow_attributes, layout_check

_NUMBERS = (float, complex, np.number, np.bool_)
_EQUAL = (int, str, bytes, range, torch.device, torch.Size)
_GONE = AttributeError, KeyError, ValueError
"""What a read raises once its slot or its method is deleted, or its buffer closed."""

Read = Callable[..., Any]


def layout(t: torch.Tensor) -> tuple[Any, ...]:
    return t.shape, t.stride(), t.dtype, t.device, t.requires_grad


class Guards:
    """Reads that must give what they gave at first. Each method takes a name, a function and its arguments."""

    def __init__(self) -> None:
        self._groups: dict[tuple[type[_Equal], Read], _Equal] = {}

    def equal(self, name: str, read: Read, *operands: Any) -> Any:
        """For a result of which `==` tells all."""
        return self._add(_Equal, name, read, operands)

    def same(self, name: str, read: Read, *operands: Any) -> Any:
        """The result must stay the same object, or a number or a string that no code could tell from it."""
        return self._add(_Same, name, read, operands)

    def same_items(self, name: str, read: Read, *operands: Any) -> Any:
        """As `same`, for each item of a tuple."""
        return self._add(_SameItems, name, read, operands)

    def same_layout(self, name: str, t: torch.Tensor) -> None:
        self._add(_Layouts, name, layout, (t,))

    def _add(self, kind: type[_Equal], name: str, read: Read, operands: tuple[Any, ...]) -> Any:
        value = read(*operands)
        if (group := self._groups.get((kind, read))) is None:
            group = self._groups[kind, read] = kind(read, [[] for _ in operands])
        for column, item in zip((group.names, group.values, *group.operands), (name, value, *operands), strict=True):
            column.append(item)
        return value

    def changed(self) -> str | None:
        """The name of something that is no longer as it was."""
        for group in self._groups.values():
            try:
                if group.is_untouched():
                    continue
            except _GONE:
                pass
            if (name := group.changed()) is not None:
                return name
        return None


class GuardsWithDicts(Guards):
    """Most guards read one dict, and Python marks each write to a dict. They are checked only after such a write."""

    def __init__(self) -> None:
        super().__init__()
        self._by_dict: dict[int, Guards] = {}
        self._dicts: list[dict[Any, Any]] = []
        self._versions: list[int | None] = []
        """Those at which the guards of each dict last held."""

    def of(self, table: dict[Any, Any]) -> Guards:
        """For reads that depend only on the keys of `table`, and on which object each has for a value."""
        if not dict_versions_follow_attributes():
            return self
        if id(table) not in self._by_dict:
            self._by_dict[id(table)] = Guards()
            self._dicts.append(table)
            self._versions.append(None)
        return self._by_dict[id(table)]

    def changed(self) -> str | None:
        versions: list[int | None] = list(map(dict_version, self._dicts))
        if versions != self._versions:
            for guards in itertools.compress(self._by_dict.values(), map(operator.ne, versions, self._versions)):
                if (name := guards.changed()) is not None:
                    return name
            self._versions = versions
        return super().changed()


@dataclasses.dataclass
class _Equal:
    """Guards that call one function. `operands` has a list for each of its parameters."""

    read: Read
    operands: list[list[Any]]
    values: list[Any] = dataclasses.field(default_factory=list)
    names: list[str] = dataclasses.field(default_factory=list)

    def is_untouched(self) -> bool:
        """A test of all at once, in C. If it fails, `changed` decides."""
        return list(map(self.read, *self.operands)) == self.values

    def changed(self) -> str | None:
        for name, value, *operands in zip(self.names, self.values, *self.operands, strict=True):
            try:
                if not self._is_unchanged(self.read(*operands), value):
                    return name
            except _GONE:
                return name
        return None

    def _is_unchanged(self, now: Any, then: Any) -> bool:
        return now == then


class _Same(_Equal):
    def is_untouched(self) -> bool:
        return all(map(operator.is_, map(self.read, *self.operands), self.values))

    def _is_unchanged(self, now: Any, then: Any) -> bool:
        return _same(now, then)


class _SameItems(_Same):
    def is_untouched(self) -> bool:
        now, flat = list(map(self.read, *self.operands)), itertools.chain.from_iterable
        return list(map(len, now)) == list(map(len, self.values)) and _identical(flat(now), flat(self.values))


class _Layouts(_Equal):
    _check: Callable[..., bool] | None = None
    """It is made while the layouts hold, and is stricter."""

    def is_untouched(self) -> bool:
        return self._check is not None and self._check(*self.operands[0])

    def changed(self) -> str | None:
        if (name := super().changed()) is None:
            self._check = layout_check(self.operands[0])
        return name


def _identical(now: Iterable[Any], then: Iterable[Any]) -> bool:
    return all(map(operator.is_, now, then))


def _same(now: Any, then: Any) -> bool:
    kind = type(now)
    if now is then or kind is not type(then):
        return now is then
    if kind is tuple:
        return len(now) == len(then) and (_identical(now, then) or all(map(_same, now, then)))
    if issubclass(kind, _NUMBERS) and kind.__module__ in ("builtins", "numpy"):
        return repr(now) == repr(then)  # which tells -0.0 from 0.0, and not one NaN from another
    return kind in _EQUAL and now == then
