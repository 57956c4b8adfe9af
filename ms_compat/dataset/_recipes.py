"""Rows that are yet to be made, and the flat form in which they are carried out or sent to a worker."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any, NamedTuple, TypeAlias

from ms_compat.dataset._values import Values

Origin: TypeAlias = tuple[int, int]
"""The stage that made a row, and its index there."""


class Ready(NamedTuple):
    values: Values
    origin: Origin


class Recipe(NamedTuple):
    """The first of `stages` gets `argument` and `inputs`, and each later one gets the row of the one before it."""

    stages: tuple[int, ...]
    passes: tuple[int, ...]
    """Which pass of each stage this row belongs to."""
    number: int
    """Its place in those passes."""
    argument: Any
    inputs: tuple[Row, ...]
    origin: Origin


Row: TypeAlias = Ready | Recipe
Work: TypeAlias = tuple[Any, tuple[Row, ...]]
"""An argument and inputs."""


class Recipes(Iterator[Row]):
    """One pass of a stage. A stage that works on each of these rows joins their recipes, and so costs nothing here."""

    def __init__(self, stage: int, count: int, work: Iterable[Work], groups_rows: bool) -> None:
        self._stages: tuple[int, ...] = (stage,)
        self._passes: tuple[int, ...] = (count,)
        self._work, self._groups_rows = enumerate(work), groups_rows

    def then(self, stage: int, count: int) -> Recipes:
        self._stages += (stage,)
        self._passes += (count,)
        return self

    def __next__(self) -> Recipe:
        number, (argument, inputs) = next(self._work)
        if inputs and not self._groups_rows:
            origin = inputs[0].origin
        else:
            origin = self._stages[0], number if inputs else argument
        return Recipe(self._stages, self._passes, number, argument, inputs, origin)


class Level(NamedTuple):
    """A recipe of each row of a batch, field by field. Ready rows have no `stages`, and their values as `arguments`."""

    stages: tuple[int, ...]
    passes: Sequence[tuple[int, ...]]
    numbers: Sequence[int]
    arguments: Sequence[Any]
    arity: int
    origins: Sequence[Origin]

    def recipe(self, i: int) -> Recipe:
        """That of one row, without its inputs."""
        return Recipe(self.stages, self.passes[i], self.numbers[i], self.arguments[i], (), self.origins[i])


class Bundle(NamedTuple):
    """A batch whose rows are all made by the same stages. Each of `levels` comes after its inputs."""

    batch: Recipe
    levels: list[Level]


Step: TypeAlias = Ready | Recipe | Bundle


def steps(row: Row, stacking: Set[int], rowwise: Set[int]) -> list[Step]:
    """All that `row` is made of, each part after its inputs. So neither carrying out nor pickling has to recurse.

    A recipe of a `stacking` stage is one Bundle if it can be, with levels of `rowwise` stages only.
    """
    found: list[Step] = []
    todo = [row]
    while todo:
        if isinstance(row := todo.pop(), Ready):
            found.append(row)
        elif row.stages[0] in stacking and (levels := _levels(row.inputs, rowwise)):
            found.append(Bundle(row._replace(inputs=()), levels))
        else:
            found.append(row)
            todo += row.inputs
    return found[::-1]


def count(steps: list[Step]) -> int:
    """The recipes and ready rows in `steps`."""
    return sum(len(step.levels) * len(step.levels[0].origins) if isinstance(step, Bundle) else 1 for step in steps)


def _levels(batch: Sequence[Any], rowwise: Set[int]) -> list[Level] | None:
    """None if the rows come from different stages, or if there is nothing to do but stack them."""
    levels: list[Level] = []
    todo = [batch]
    while todo:
        kinds = set(map(type, rows := todo.pop()))
        if kinds == {Ready} and levels:
            values, origins = zip(*rows, strict=True)
            levels.append(Level((), (), (), values, 0, origins))
        elif kinds == {Recipe} and rowwise >= set(rows[0].stages):
            stages, passes, numbers, arguments, inputs, origins = zip(*rows, strict=True)
            if len(set(stages)) > 1:
                return None
            levels.append(Level(stages[0], passes, numbers, arguments, len(inputs[0]), origins))
            todo += zip(*inputs, strict=True)
        else:
            return None
    return levels[::-1]
