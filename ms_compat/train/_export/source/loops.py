"""Finding again the loops over containers, which a recording has as one copy of the body for each item."""

from __future__ import annotations

import dataclasses
import itertools
from typing import Any

from ms_compat.train._export.source import text
from ms_compat.train._export.source.calls import Value
from ms_compat.train._export.source.steps import Index, Number, Part, Path, Step, Use

_MIN_SLICE = 3
"""Fewer items of a longer container read better one by one."""


def rolled(steps: list[Step]) -> list[Step]:
    position = 0
    while position < len(steps):
        for start, period, items in _guesses(steps, position):
            if shorter := _Loop(steps, start, period, items).roll():
                steps, position = shorter, start
                break
        position += 1
    return steps


def _items(step: Step) -> list[tuple[tuple[Any, ...], Index]]:
    """The containers that `step` indexes, each with its index."""
    paths = [part.links for part in step.parts if isinstance(part, Path) and step.loop is None]
    return [(links[:at], link) for links in paths for at, link in enumerate(links) if isinstance(link, Index)]


def _guesses(steps: list[Step], position: int) -> list[tuple[int, int, range]]:
    """Where a loop might start, the length of its body and its items, if it takes the first at `position`."""
    guesses = []
    for container, index in _items(steps[position]):
        if index.length == 1:
            guesses += [(position, 1, range(1))] * (steps[position].parts[0] == Path((*container, index)))
            continue
        following = ((container, Index(at, index.length)) for at in range(index.position + 1, index.length))
        second = next(following, None)
        if period := next((n for n, step in enumerate(steps[position:]) if second in _items(step)), 0):
            pairs = zip(following, steps[position + 2 * period :: period], strict=False)
            count = 2 + len(list(itertools.takewhile(lambda pair: pair[0] in _items(pair[1]), pairs)))
            if count >= min(index.length, _MIN_SLICE):
                items = range(index.position, index.position + count)
                guesses += [(position - lead, period, items) for lead in range(min(period, position + 1))]
    return guesses


class _Loop:
    def __init__(self, steps: list[Step], start: int, period: int, items: range) -> None:
        self._range, count = items, len(items)
        self._before, self._after, self._count = steps[:start], steps[start + period * count :], count
        self._turns = [steps[start + period * turn : start + period * (turn + 1)] for turn in range(count)]
        self._made = [[x for step in turn for x in step.targets] for turn in self._turns]
        self._where = {x: (turn, at) for turn, made in enumerate(self._made) for at, x in enumerate(made)}
        self._items: dict[str, Value] = {}
        """The variable for the items of each container, or of a slice of it."""
        self._carried: dict[tuple[Value, int], Value] = {}
        """The variable for each first value and the place of its next one in a turn."""

    def roll(self) -> list[Step] | None:
        if not self._after or any(step.loop is not None for turn in self._turns for step in turn):
            return None
        body = []
        for column in zip(*self._turns, strict=True):
            if len({(step.kind, step.pattern, len(step.parts)) for step in column}) > 1:
                return None
            common = [self._common(each) for each in zip(*(step.parts for step in column), strict=True)]
            if None in common:
                return None
            body.append(dataclasses.replace(column[0], parts=[part for some in common for part in some or ()]))
        last = dict(zip(self._made[-1], self._made[0], strict=True))
        last |= {self._made[-1][at]: variable for (_, at), variable in self._carried.items()}
        after, kept = [], self._collected(last)
        for step in self._after:
            parts = _with_lists(step.parts, kept)
            if any(isinstance(p, Use) and p.value in self._where and p.value not in last for p in parts):
                return None
            renamed = [Use(last.get(p.value, p.value), p.binds) if isinstance(p, Use) else p for p in parts]
            after.append(dataclasses.replace(step, parts=renamed))
        return [*self._before, *self._steps(body, kept), *after] if self._items else None

    def _collected(self, last: dict[Value, Value]) -> list[tuple[Value, list[Value]]]:
        """A list for each value of which all turns' are needed afterwards."""
        needed = {part.value for step in self._after for part in step.parts if isinstance(part, Use)} - last.keys()
        columns = (list(column) for column in zip(*self._made, strict=True))
        return [(Value(name="outputs"), column) for column in columns if needed.issuperset(column[:-1]) and column[1:]]

    def _steps(self, body: list[Step], kept: list[tuple[Value, list[Value]]]) -> list[Step]:
        sources = ", ".join(self._items)
        head = sources if len(self._items) == 1 else f"zip({sources}, strict=True)"
        steps = [Step("assign", [Use(first)], pattern="{}", targets=[x]) for (first, _), x in self._carried.items()]
        steps += [Step("assign", ["[]"], pattern="{}", targets=[outputs]) for outputs, _ in kept]
        steps.append(Step("for", [head], pattern=", ".join(["{}"] * len(self._items)), targets=[*self._items.values()]))
        steps += body
        now = dict(zip(self._made[0], self._made[0], strict=True))
        for (_, at), x in self._carried.items():
            steps.append(Step("carry", [Use(x), " = ", Use(self._made[0][at])]))
            now[self._made[0][at]] = x
        steps += [Step("do", [Use(outputs), ".append(", Use(now[column[0]]), ")"]) for outputs, column in kept]
        steps.append(Step("end", []))
        loop = tuple(step.key for step in steps)
        return [dataclasses.replace(step, loop=loop) for step in steps]

    def _common(self, parts: tuple[Any, ...]) -> list[Part] | None:
        """What stands for one part in all turns."""
        first = parts[0]
        if any(type(part) is not type(first) for part in parts):
            return None
        if isinstance(first, Use):
            value = self._value([part.value for part in parts])
            return [Use(value, first.binds)] if value else None
        if isinstance(first, Path):
            for at, link in enumerate(first.links):
                container, rest = first.links[:at], first.links[at + 1 :]
                length = link.length if isinstance(link, Index) else 0
                if parts == tuple(Path((*container, Index(each, length), *rest)) for each in self._range):
                    bounds = f"[{self._range.start or ''}:{self._range.stop if self._range.stop < length else ''}]"
                    source = f"self{Path(container)}{bounds}".removesuffix("[:]")
                    item = self._items.setdefault(source, Value(name=_singular(container)))
                    return [Use(item, text.ATOM), str(Path(rest))]
        spelt = {text.literal(part.value) if isinstance(part, Number) else part for part in parts}
        return [first] if len(spelt) == 1 else None

    def _value(self, values: list[Value]) -> Value | None:
        first, places = values[0], [self._where.get(x) for x in values]
        if places[0] is not None:
            return first if places == [(turn, places[0][1]) for turn in range(self._count)] else None
        if self._count == 1 and not self._carried and len(self._made[0]) == 1:
            at = 0
        elif all(x is first for x in values):
            return first
        elif (second := places[1]) and places[1:] == [(turn, second[1]) for turn in range(self._count - 1)]:
            at = second[1]
        else:
            return None
        return self._carried.setdefault((first, at), Value(name=self._made[0][at].name or first.name or "x"))


def _with_lists(parts: list[Part], kept: list[tuple[Value, list[Value]]]) -> list[Part]:
    """`parts`, with a list in place of all its items in a row."""
    for outputs, column in kept:
        row = [part for x in column for part in (", ", Use(x))][1:]
        for at in range(len(parts)):
            if parts[at : at + len(row)] == row:
                before, after = parts[:at], parts[at + len(row) :]
                is_alone = before[-1:] == ["["] and after[:1] == ["]"]
                is_bare = not before and not after
                middle: list[Part] = ["tuple(", Use(outputs), ")"] if is_bare else ["*", Use(outputs)]
                middle += [","] * (before[-1:] == ["("] and after[:1] == [")"])
                parts = [*before[:-1], Use(outputs), *after[1:]] if is_alone else [*before, *middle, *after]
                break
    return parts


def _singular(container: tuple[Any, ...]) -> str:
    name = container[-1] if container and isinstance(container[-1], str) else ""
    return name[:-1] if name.endswith("s") and len(name) > 2 else "layer"
