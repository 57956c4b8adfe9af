"""One list of statements for all the calls of a class. Each statement knows in which of them it runs."""

from __future__ import annotations

import dataclasses
import difflib
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from ms_compat._core import tree
from ms_compat.train._export.source import text
from ms_compat.train._export.source.calls import Entangled, Value
from ms_compat.train._export.source.settings import Settings
from ms_compat.train._export.source.steps import Number, Path, Step, Use
from ms_compat.train._export.source.text import ATOM, PRODUCT, SIGN, SUM

Row = dict[int, Step]
"""The Step of each call that has one here."""


@dataclasses.dataclass(eq=False)
class Variable:
    hint: str | None
    """With none, its expression may take its place."""
    name: str = ""


@dataclasses.dataclass(eq=False)
class Statement:
    kind: str
    parts: list[str | Use]
    calls: int
    binds: int = ATOM
    pattern: str = "{}"
    targets: list[Variable] = dataclasses.field(default_factory=list)
    place: str = ""
    has_effect: bool = True


@dataclasses.dataclass
class _Term:
    """A number at hand, with its value in each call. Only one that is chosen gets its source."""

    label: str
    values: list[Any]
    provide: Callable[[], list[str | Use]] | None = None
    """With none, the label is the source."""

    def spell(self) -> list[str | Use]:
        return self.provide() if self.provide else [self.label]


def unexplained(settings: Settings, place: str) -> Entangled:
    reason = "what it computes changes from call to call, or with the batch size, in a way that no source was found for"
    return Entangled(list({call.cell: None for call in settings.calls}), reason, place)


class Merger:
    def __init__(self, settings: Settings, programs: Sequence[list[Step]]) -> None:
        self._settings, self._calls = settings, settings.calls
        self._variables: dict[Value, Variable] = {}
        self._choices: list[dict[Variable, Statement]] = []
        self._lengths: dict[tuple[Variable, int], Variable] = {}
        self._inputs: dict[Variable, dict[int, Value]] = {}
        self.parameters: dict[str, Variable | None] = {}
        """Those that are always one tensor have a Variable, whose name is free after its last use."""
        self._tuples: dict[str, list[str]] = {}
        """The source of each item of the arguments that are always tuples of one length."""
        self.statements: list[Statement] = []
        self._read_arguments()
        for row in _aligned(programs):
            self._add(row)
        self._unpack_shapes()

    def _read_arguments(self) -> None:
        names = [name for call in self._calls for name in (*call.declared, *call.arguments)]
        by_source: dict[str, Variable] = {}
        for name in dict.fromkeys(names):
            given = [call.arguments.get(name, ...) for call in self._calls]
            for index, argument in enumerate(given):
                for source, value in _leaves(name, argument):
                    if isinstance(value, Value):
                        variable = self._variables[value] = by_source.setdefault(source, Variable(name, source))
                        self._inputs.setdefault(variable, {})[index] = value
            if all(type(x) is tuple and len(x) == len(given[0]) for x in given):
                self._tuples[name] = [f"{name}[{at}]" for at in range(len(given[0]))]
            if any(argument is not ... for argument in given):
                self.parameters[name] = by_source[name] if all(isinstance(x, Value) for x in given) else None

    def _add(self, row: Row) -> None:
        first, numbers = next(iter(row.values())), self._numbers(row)
        parts: list[str | Use] = []
        for at, part in enumerate(first.parts):
            if isinstance(part, Use):
                parts.append(Use(self._operand(row, at), part.binds))
            elif not isinstance(part, Number):
                parts.append(f"self{part}" if isinstance(part, Path) else part)
            elif part.default is None:
                parts += numbers[at]
            elif numbers[at] != [part.default]:
                parts += [f"{'' if parts[-1] == '(' else ', '}{part.hint}=", *numbers[at]]
        for name, items in self._tuples.items():
            whole = ["(", *[part for item in items for part in (", ", item)][1:], ")"]
            for at in range(len(parts)):
                if parts[at : at + len(whole)] == whole and at and parts[at - 1] in ("(", ", "):
                    parts[at : at + len(whole)] = [name]
        targets = []
        for values in zip(*(step.targets for step in row.values()), strict=True):
            targets.append(Variable(next((value.name for value in values if value.name), None)))
            self._variables.update(dict.fromkeys(values, targets[-1]))
        calls = sum(1 << call for call in row)
        self.statements.append(
            Statement(first.kind, parts, calls, first.binds, first.pattern, targets, first.place, first.has_effect)
        )

    def _operand(self, row: Row, at: int) -> Variable:
        """Where the calls take it from different statements, a variable that each of them sets."""
        sources: dict[Variable, int] = {}
        for call, step in row.items():
            variable = self._variables[step.parts[at].value]  # type: ignore[union-attr]
            sources[variable] = sources.get(variable, 0) | 1 << call
        if len(sources) == 1:
            return next(iter(sources))
        for copies in self._choices:
            wider = [each.calls | sources.get(source, 0) for source, each in copies.items()]
            if copies.keys() == sources.keys() and sum(wider) == reduce(operator.or_, wider):  # no call has two
                for each, calls in zip(copies.values(), wider, strict=True):
                    each.calls = calls
                return each.targets[0]
        latest = sorted(sources, key=self._ready_at, reverse=True)
        chosen, position = Variable(next((x.hint for x in latest if x.hint), "x")), self._ready_at(latest[0])
        self._choices.append({x: Statement("copy", [Use(x)], sources[x], targets=[chosen]) for x in latest})
        self.statements[position:position] = self._choices[-1].values()
        return chosen

    def _ready_at(self, variable: Variable) -> int:
        """The first position outside loops where `variable` has its last value."""
        position, is_in_loop, is_waiting = 0, False, False
        for at, statement in enumerate(self.statements):
            is_in_loop = statement.kind == "for" or (is_in_loop and statement.kind != "end")
            is_waiting |= variable in statement.targets or (
                statement.kind == "carry" and statement.parts[0] == Use(variable)
            )
            if is_waiting and not is_in_loop:
                position, is_waiting = at + 1, False
        return position

    # Numbers.

    def _numbers(self, row: Row) -> dict[int, list[str | Use]]:
        """The source of each Number in `row`, by its position. `reshape` is left to work out the most varied one."""
        parts: Any = zip(*(step.parts for step in row.values()), strict=True)
        columns = {at: list(column) for at, column in enumerate(parts) if isinstance(column[0], Number)}
        labels: list[Any] = []
        found = {at: source for at, column in columns.items() if (source := self._plain_number(row, column, labels))}
        rest = sorted(columns.keys() - found.keys(), key=lambda at: (-len({x.value for x in columns[at]}), at))
        if rest and all(x.hint == "length" and x.value != -1 for column in columns.values() for x in column):
            found[rest.pop(0)] = ["-1"]
        return found | {at: self._derived_number(row, columns[at]) for at in rest}

    def _plain_number(self, row: Row, numbers: list[Number], labels: list[Any]) -> list[str | Use] | None:
        """The value itself, or a term that has it in every call: if possible, none of those that `labels` has."""
        values, spelt = [number.value for number in numbers], {text.literal(number.value) for number in numbers}
        is_telling = isinstance(values[0], float) and not (2 * values[0]).is_integer()
        if len(spelt) > 1 or (is_telling and numbers[0].default not in spelt):
            for term in sorted(self._terms(row, with_operand=False), key=lambda term: term.label in labels):
                if term.values == values and all(map(_may_stand_for, term.values, values)):
                    labels.append(term.label)
                    return term.spell()
        if len(spelt) > 1:
            return None
        (source,) = spelt
        return [text.bracketed(source, SIGN if source.startswith("-") else ATOM, numbers[0].binds)]

    def _derived_number(self, row: Row, numbers: list[Number]) -> list[str | Use]:
        values, number = [each.value for each in numbers], numbers[0]
        by_call = dict(zip(row, values, strict=True))
        follows_cell = len({(self._calls[call].cell, text.literal(x)) for call, x in by_call.items()}) == len(
            {self._calls[call].cell for call in row}
        )
        if all(type(x) in (int, float) and x > 0 for x in values):
            terms = [t for t in self._terms(row, with_operand=True) if all(type(x) is int and x > 0 for x in t.values)]
            for parts, binds in _formulas(values, terms, is_bold=not follows_cell):
                return parts if binds >= number.binds else ["(", *parts, ")"]
            for sign, term in itertools.product(("*", "//"), () if follows_cell else terms):
                pairs = zip(values, term.values, strict=True)
                ratios = [divmod(x, y) if sign == "*" else divmod(y, x) for x, y in pairs]
                factors = {call: ratio for call, (ratio, _) in zip(row, ratios, strict=True)}
                if not any(rest for _, rest in ratios) and (factor := self._settings.invent("factor", factors)):
                    parts = [*term.spell(), f" {sign} {factor}"]
                    return parts if number.binds <= PRODUCT else ["(", *parts, ")"]
        if follows_cell:
            return [self._settings.invent(number.hint, by_call) or ""]
        first, *others = dict.fromkeys(map(text.literal, values))
        wanted = sum(1 << call for call, x in by_call.items() if text.literal(x) == first)
        if len(others) == 1 and (test := self._settings.condition(wanted, sum(1 << call for call in row), number.hint)):
            return [text.bracketed(f"{first} if {test} else {others[0]}", text.ANY, number.binds)]
        raise unexplained(self._settings, next(iter(row.values())).place)

    def _terms(self, row: Row, with_operand: bool) -> Iterator[_Term]:
        calls, settings = [self._calls[call] for call in row], self._settings
        yield _Term("self.training", [call.training for call in calls])
        arguments = [dict(x for item in call.arguments.items() for x in _leaves(*item)) for call in calls]
        for source in arguments[0]:
            if all(source in each and text.is_scalar(each[source]) for each in arguments):
                yield _Term(source, [each[source] for each in arguments])
        for variable, values in self._inputs.items():
            shapes = [values[call].shape if call in values else () for call in row]
            for axis, column in enumerate(zip(*shapes, strict=False)):
                at_top = partial(self._input_length, variable, axis) if len(values) == len(self._calls) else None
                yield _Term(f"{variable.name}.shape[{axis}]", list(column), at_top)
        for name, known in settings.known.items():
            yield _Term(f"self.{name}", [known[call.cell] for call in calls], partial(self._attribute, name))
        columns: Any = zip(*(step.parts for step in row.values()), strict=True) if with_operand else ()
        for at, uses in enumerate(columns):
            shapes = [use.value.shape for use in uses if isinstance(use, Use)]
            for axis, column in enumerate(zip(*shapes, strict=False)):
                yield _Term(f"{at}.shape[{axis}]", list(column), partial(self._operand_length, row, at, axis))

    def _attribute(self, name: str) -> list[str | Use]:
        return [self._settings.own(name)]

    def _operand_length(self, row: Row, at: int, axis: int) -> list[str | Use]:
        return [Use(self._operand(row, at), ATOM), f".shape[{axis}]"]

    def _input_length(self, variable: Variable, axis: int) -> list[str | Use]:
        """A variable for a length of an input, set at the top."""
        if (variable, axis) not in self._lengths:
            lengths = [value.shape[axis] for value in self._inputs[variable].values()]
            pairs = [(call.numbers, length) for call, length in zip(self._calls, lengths, strict=True) if call.numbers]
            taken = {length.hint for length in self._lengths.values()}
            own = (name for name in (pairs[0][0] if pairs else ()) if all(n.get(name) == x for n, x in pairs))
            hint = next((name for name in own if name not in taken), f"size_{axis}" if axis else "batch")
            length = Variable(hint)
            parts: list[str | Use] = [Use(variable, ATOM), f".shape[{axis}]"]
            self.statements.insert(len(self._lengths), Statement("assign", parts, self._settings.all, targets=[length]))
            self._lengths[variable, axis] = length
        return [Use(self._lengths[variable, axis])]

    def _unpack_shapes(self) -> None:
        """Several lengths of one input come from one statement."""
        for variable, values in self._inputs.items():
            rank, *other_ranks = {len(value.shape) for value in values.values()}
            lengths = [self._lengths.get((variable, axis)) for axis in range(rank)]
            if not other_ranks and lengths.count(None) < rank - 1:
                rest = [each for each in self.statements if not any(target in lengths for target in each.targets)]
                targets, pattern = [x or Variable("_") for x in lengths], ", ".join(["{}"] * rank)
                parts: list[str | Use] = [Use(variable, ATOM), ".shape"]
                self.statements = [Statement("assign", parts, self._settings.all, ATOM, pattern, targets), *rest]


def _may_stand_for(term: Any, value: Any) -> bool:
    return type(term) is type(value) or (type(term), type(value)) == (int, float)


def _formulas(values: list[Any], terms: list[_Term], is_bold: bool) -> Iterator[tuple[list[str | Use], int]]:
    """Ways to compute `values`, the simplest first. The bold ones may fit by chance."""
    varied = [term for term in terms if len(set(term.values)) > 1]
    for term in varied:
        if term.values == values:
            yield term.spell(), ATOM
    for a, b in itertools.permutations(terms, 2):
        pairs = list(zip(a.values, b.values, strict=True))
        if 1 not in (max(a.values), max(b.values)):
            if [x * y for x, y in pairs] == values:
                yield [*a.spell(), " * ", *b.spell()], PRODUCT
            if [x / y for x, y in pairs] == values:
                yield [*a.spell(), " // ", *b.spell()], PRODUCT
    for term in varied:
        pairs = list(zip(values, term.values, strict=True))
        if (factor := values[0] // term.values[0]) and all(x == factor * y for x, y in pairs):
            yield [f"{text.literal(factor)} * ", *term.spell()], PRODUCT
        if (divisor := int(term.values[0] // values[0])) and all(x * divisor == y for x, y in pairs):
            yield [*term.spell(), f" // {divisor}"], PRODUCT
        if is_bold and len(offsets := {x - y for x, y in pairs}) == 1:
            (offset,) = offsets
            yield [*term.spell(), f" {'-' if offset < 0 else '+'} {text.literal(abs(offset))}"], SUM
        if (
            is_bold
            and (count := round(1 / (values[0] * term.values[0])))
            and all(x == 1 / (count * y) for x, y in pairs)
        ):
            yield [f"1 / ({count} * ", *term.spell(), ")"], PRODUCT


def _leaves(source: str, argument: Any) -> Iterator[tuple[str, Any]]:
    """What is in an argument, each with the source that reaches it."""
    if isinstance(argument, tuple | list | dict):
        for key, item in argument.items() if isinstance(argument, dict) else enumerate(argument):
            if text.is_scalar(key) or tree.holds(item, Value):
                yield from _leaves(f"{source}[{text.literal(key)}]", item)
    else:
        yield source, argument


def _aligned(programs: Sequence[list[Step]]) -> list[Row]:
    alike: dict[tuple[Any, ...], list[int]] = {}
    for call, steps in enumerate(programs):
        alike.setdefault(tuple(step.key for step in steps), []).append(call)
    rows: list[tuple[Any, Row]] = []
    for keys, calls in sorted(alike.items(), key=lambda item: -len(item[0])):
        own = [(key, {call: programs[call][at] for call in calls}) for at, key in enumerate(keys)]
        matcher, merged = difflib.SequenceMatcher(None, [key for key, _ in rows], keys, autojunk=False), []
        for change, start, stop, own_start, own_stop in matcher.get_opcodes():
            old, new = rows[start:stop], own[own_start:own_stop]
            if change == "equal":
                merged += [(key, a | b) for (key, a), (_, b) in zip(old, new, strict=True)]
            else:
                merged += old + new
        rows = merged
    return [dict(sorted(row.items())) for _, row in rows]
