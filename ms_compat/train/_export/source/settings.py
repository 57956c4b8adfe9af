"""Explaining why the calls of one class differ: by the mode, by an attribute, or by the shapes of their inputs.

A set of calls is an int, with a bit for each.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from torch.nn import Module

from ms_compat.train._export.source import text
from ms_compat.train._export.source.calls import Call
from ms_compat.train._export.source.members import MODULES_OWN, Members

_CELLS_OWN = {"requires_grad", "phase", "fp16", "fp32", "bf16"}


class Settings:
    """The attributes that the `forward` of a class reads, apart from its members."""

    def __init__(self, cells: Sequence[Module], calls: Sequence[Call], members: Members) -> None:
        self._cells, self.calls = cells, calls
        self.all = (1 << len(calls)) - 1
        self._used = {cell: members.used(cell) for cell in cells}
        self._taken = {*MODULES_OWN, *(name for used in self._used.values() for name in used)}
        self.known: dict[str, dict[Module, Any]] = {}
        """The user's plain attributes."""
        for name in vars(cells[0]):
            values = {cell: vars(cell).get(name, ...) for cell in cells}
            is_free = text.identifier(name, self._taken) == name and name not in _CELLS_OWN and name[0] != "_"
            if is_free and all(type(value) in (bool, int, float, str) for value in values.values()):
                self.known[name] = values
        self.read: dict[str, dict[Module, Any]] = {}
        self.invented_flags = 0
        self._conditions: dict[int, str] = {}

    def own(self, name: str) -> str:
        self.read[name] = self.known[name]
        return f"self.{name}"

    def invent(self, hint: str, values: dict[int, Any]) -> str | None:
        """A new attribute, if the value in each call follows from its Cell."""
        by_cell = {self.calls[call].cell: value for call, value in values.items()}
        if any(text.literal(by_cell[self.calls[call].cell]) != text.literal(value) for call, value in values.items()):
            return None
        for name, known in self.read.items():
            if all(text.literal(known[cell]) == text.literal(value) for cell, value in by_cell.items()):
                return f"self.{name}"
        name = text.identifier(hint, {*self._taken, *self.known, *self.read})
        self.read[name] = {cell: by_cell.get(cell) for cell in self._cells}
        return f"self.{name}"

    def condition(self, wanted: int, among: int, hint: str) -> str | None:
        """What is true in the `wanted` calls, and false in the rest of `among`."""
        tests = list(self._tests())
        for source, holds, name in tests:
            if holds & among == wanted:
                return self._reading(source, name)
        for (a, a_holds, a_name), (b, b_holds, b_name) in itertools.combinations(tests, 2):
            for word, holds in (("and", a_holds & b_holds), ("or", a_holds | b_holds)):
                if holds & among == wanted:
                    return f"{self._reading(a, a_name)} {word} {self._reading(b, b_name)}"
        training = self._where(call.training for call in self.calls)
        modes = [("", among, 0), ("self.training and ", training, 0), ("not self.training and ", ~training, 0)]
        modes += [("self.training or ", ~training, training), ("not self.training or ", training, ~training)]
        for prefix, open_calls, true_calls in modes:
            if wanted & ~open_calls == among & true_calls:
                values = {call: bool(wanted >> call & 1) for call in bits(among & open_calls)}
                count = len(self.read)
                if flag := self.invent(f"use_{hint}", values):
                    self.invented_flags += len(self.read) - count
                    return prefix + flag
        return None

    def _reading(self, source: str, name: str | None) -> str:
        if name is not None:
            self.own(name)
        return source

    def _tests(self) -> Iterator[tuple[str, int, str | None]]:
        """Each with the calls where it holds, and the attribute that it reads."""
        pairs: list[tuple[str, str, list[bool], str | None]] = []
        calls = self.calls
        pairs.append(("self.training", "not self.training", [call.training for call in calls], None))
        for name in dict.fromkeys(name for call in calls for name in call.arguments):
            given = [call.arguments.get(name) for call in calls]
            pairs.append((f"{name} is not None", f"{name} is None", [x is not None for x in given], None))
            if all(x is None or isinstance(x, bool) for x in given):
                pairs.append((name, f"not {name}", [bool(x) for x in given], None))
        for name in dict.fromkeys(name for used in self._used.values() for name in used):
            has = [name in self._used[call.cell] for call in calls]
            pairs.append((f"self.{name} is not None", f"self.{name} is None", has, None))
        for name, values in sorted(self.known.items(), key=lambda item: type(item[1][self._cells[0]]) is not bool):
            column = [values[call.cell] for call in calls]
            if all(isinstance(x, bool) for x in column):
                pairs.append((f"self.{name}", f"not self.{name}", column, name))
                continue
            for special in dict.fromkeys(x for x in column if isinstance(x, str) or x in (0, 1)):
                equal, other = (f"self.{name} {sign} {text.literal(special)}" for sign in ("==", "!="))
                pairs.append((equal, other, [x == special for x in column], name))
        for test, opposite, results, attribute in pairs:
            if 0 < (holds := self._where(results)) < self.all:
                yield test, holds, attribute
                yield opposite, self.all & ~holds, attribute

    @staticmethod
    def _where(results: Any) -> int:
        return sum(1 << call for call, holds in enumerate(results) if holds)


def bits(calls: int) -> list[int]:
    return [call for call in range(calls.bit_length()) if calls >> call & 1]
