"""Expressions that make modules, and the one expression, with parameters, that stands for several of them."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ms_compat.train._export.source.text import GLOBALS, identifier

REPEAT = "*"
"""The head of a Spec for a run of equal items in a container. Its arguments are the item and the count."""

_MAX_FACTOR = 8
_SHORTER = {"normalized_shape": "dim", "num_features": "channels"}


@dataclasses.dataclass(frozen=True)
class Later:
    """A module of a class that is still being worked out, as when it holds one of its own kind."""

    make: Callable[[], Spec]


Expression: TypeAlias = "str | Spec | Later"


@dataclasses.dataclass(frozen=True)
class Argument:
    name: str
    value: Expression
    is_positional: bool = False
    default: str | None = None


@dataclasses.dataclass(frozen=True)
class Spec:
    head: str
    arguments: tuple[Argument, ...] = ()
    tail: str = ""

    @property
    def form(self) -> tuple[Any, ...]:
        return self.head, self.tail, *(argument.name for argument in self.arguments)


def source(expression: Expression) -> str:
    if isinstance(expression, str):
        return expression
    if isinstance(expression, Later):
        return source(expression.make())
    given = [argument for argument in expression.arguments if argument.value != argument.default]
    items = [("" if each.is_positional else f"{each.name}=") + source(each.value) for each in given]
    if expression.head == REPEAT:
        item, count = items
        return item if count == "1" else f"*[{item} for _ in range({count})]"
    if expression.head != "nn.ModuleList":
        return f"{expression.head}({', '.join(items)}){expression.tail}"
    is_one_run = len(items) == 1 and items[0].startswith(REPEAT)
    return f"nn.ModuleList({items[0][1:]})" if is_one_run else f"nn.ModuleList([{', '.join(items)}])"


def container(head: str, items: Sequence[Expression]) -> Spec:
    runs: list[list[Any]] = []
    for item in items:
        if runs and runs[-1][0] == item:
            runs[-1][1] += 1
        else:
            runs.append([item, 1])
    repeats = (Spec(REPEAT, (Argument("layer", x, True), Argument("depth", str(count), True))) for x, count in runs)
    return Spec(head, tuple(Argument("layers", repeat, True) for repeat in repeats))


@dataclasses.dataclass
class Parameter:
    name: str
    values: Sequence[Expression]
    """One for each instance."""
    default: str | None


class Constructor:
    """The parameters of an `__init__`: whatever differs between the instances of its class."""

    def __init__(self, known: dict[str, list[str]], taken: set[str]) -> None:
        self._known, self._taken = known, {*GLOBALS, *taken}
        """`known` has the values of the user's attributes, whose names suit a parameter with the same values."""
        self.parameters: list[Parameter] = []

    def common(self, values: Sequence[Expression], name: str, member: str, default: str | None = None) -> Expression:
        """An expression that is each of `values` in its instance, given the parameters that this adds."""
        if len(values) == 1:
            return values[0]
        if all(isinstance(value, str) for value in values):
            return values[0] if len(set(values)) == 1 else self._setting(list(values), name, member, default)
        if not _have_one_form(values):
            return self._add(values, member if name in ("layer", "layers", "data") else name, member, "None")
        first: Any = values[0]
        arguments = []
        for place, argument in enumerate(first.arguments):
            column = [value.arguments[place].value for value in values]  # type: ignore[union-attr]
            common = self.common(column, argument.name, member, argument.default)
            arguments.append(dataclasses.replace(argument, value=common))
        return dataclasses.replace(first, arguments=tuple(arguments))

    def _setting(self, values: list[Any], name: str, member: str, default: str | None) -> str:
        if same := next((parameter for parameter in self.parameters if parameter.values == values), None):
            return same.name
        own = next((attribute for attribute, column in self._known.items() if column == values), None)
        for parameter in self.parameters if own is None else ():
            if all(isinstance(value, str) and value.isdigit() for value in parameter.values):
                for factor in range(2, _MAX_FACTOR + 1):
                    if [str(factor * int(value)) for value in parameter.values] == values:  # type: ignore[arg-type]
                        return f"{factor} * {parameter.name}"
        return self._add(values, own or _SHORTER.get(name, name), member, default)

    def _add(self, values: Sequence[Expression], name: str, member: str, default: str | None) -> str:
        name = identifier(f"{member}_{name}" if name in self._taken and name != member else name, self._taken)
        self._taken.add(name)
        self.parameters.append(Parameter(name, values, default if default in values else None))
        return name


def _have_one_form(values: Sequence[Any]) -> bool:
    if not all(isinstance(value, Spec) for value in values) or len({value.form for value in values}) > 1:
        return False
    for column in _columns(values):
        # A module that came as an argument cannot be repeated: the copies would be one.
        is_run = isinstance(column[0], Spec) and column[0].head == REPEAT
        if is_run and any(run.arguments[1].value != "1" for run in column) and not _differ_in_settings(column):
            return False
    return True


def _differ_in_settings(values: Sequence[Any]) -> bool:
    if all(isinstance(value, str) for value in values):
        return True
    is_alike = all(isinstance(value, Spec) for value in values) and len({value.form for value in values}) == 1
    return is_alike and all(map(_differ_in_settings, _columns(values)))


def _columns(specs: Sequence[Spec]) -> list[list[Any]]:
    return [[each.value for each in column] for column in zip(*(spec.arguments for spec in specs), strict=True)]
