"""Rows that are yet to be made, and the flat form in which they are carried out or sent to a worker."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any, NamedTuple, TypeAlias

from ms_compat.dataset._random import Key
from ms_compat.dataset._values import Values

Origin: TypeAlias = tuple[int, int]
"""The stage that made a row, and its index there."""


class Ready(NamedTuple):
    values: Values
    origin: Origin


class Recipe(NamedTuple):
    stage: int
    key: Key
    argument: Any
    inputs: tuple[Row, ...]
    origin: Origin


Row: TypeAlias = Ready | Recipe


class Level(NamedTuple):
    """The same step of each row of a batch. With no `stage`, the rows are ready, and `arguments` are their values."""

    stage: int | None
    arity: int
    keys: Sequence[Key]
    arguments: Sequence[Any]
    origins: Sequence[Origin]


class Bundle(NamedTuple):
    """A batch whose rows are all made by the same stages. Each of `levels` comes after its inputs."""

    batch: Recipe
    levels: list[Level]


Step: TypeAlias = Ready | Recipe | Bundle


def steps(row: Row, stacking: Container[int], rowwise: Container[int]) -> list[Step]:
    """All that `row` is made of, each part after its inputs. So neither carrying out nor pickling has to recurse.

    A recipe of a `stacking` stage is one Bundle if it can be, with levels of `rowwise` stages only.
    """
    found: list[Step] = []
    todo = [row]
    while todo:
        if isinstance(row := todo.pop(), Ready):
            found.append(row)
        elif row.stage in stacking and (levels := _levels(row.inputs, rowwise)):
            found.append(Bundle(row._replace(inputs=()), levels))
        else:
            found.append(row)
            todo += row.inputs
    return found[::-1]


def _levels(batch: Sequence[Any], rowwise: Container[int]) -> list[Level] | None:
    """None if the rows come from different stages, or if there is nothing to do but stack them."""
    levels: list[Level] = []
    todo = [batch]
    while todo:
        kinds = set(map(type, rows := todo.pop()))
        if kinds == {Ready} and levels:
            levels.append(Level(None, 0, (), *zip(*rows, strict=True)))
        elif kinds == {Recipe} and rows[0].stage in rowwise:
            stages, keys, arguments, inputs, origins = zip(*rows, strict=True)
            if len(set(stages)) > 1:
                return None
            levels.append(Level(stages[0], len(inputs[0]), keys, arguments, origins))
            todo += zip(*inputs, strict=True)
        else:
            return None
    return levels[::-1]
