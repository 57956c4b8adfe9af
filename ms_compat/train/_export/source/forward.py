"""From merged statements to the text of a `forward`: nested expressions, names for variables, and branches."""

from __future__ import annotations

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterator

from ms_compat.train._export.source import text
from ms_compat.train._export.source.merging import Merger, Statement, Variable, unexplained
from ms_compat.train._export.source.settings import Settings
from ms_compat.train._export.source.steps import Use
from ms_compat.train._export.source.text import INDENT

_MAX_NESTED = 84
"""The length past which an expression is not put inside another."""

_Events = dict[Variable, list[tuple[int, int]]]
"""The position of a statement, and the calls that run it."""


def forward_lines(merger: Merger, settings: Settings, preamble: list[str]) -> list[str]:
    statements = _nested(merger.statements)
    _name_variables(statements, merger.parameters, settings.all)
    statements = [each for each in statements if each.kind not in ("assign", "copy", "carry") or not _is_idle(each)]
    parameters, has_default = ["self"], False
    for name in merger.parameters:
        has_default |= any(name not in call.arguments for call in settings.calls)
        parameters.append(f"{name}=None" if has_default else name)
    head = text.lines("def ", f"forward({', '.join(parameters)})", 1, ":")
    return [*head, *(INDENT * 2 + line for line in preamble), *_block(statements, settings)]


def _uses(statement: Statement) -> list[Variable]:
    return [part.value for part in statement.parts if isinstance(part, Use)]


def _source(statement: Statement) -> str:
    return "".join(part.value.name or "value" if isinstance(part, Use) else part for part in statement.parts)


def _left(statement: Statement) -> str:
    return statement.pattern.format(*(target.name for target in statement.targets))


def _is_idle(statement: Statement) -> bool:
    """Such as `x = x`."""
    if statement.kind == "carry":
        return len(statement.parts) == 3 and len({variable.name for variable in _uses(statement)}) == 1
    return _left(statement) == _source(statement)


def _nested(statements: list[Statement]) -> list[Statement]:
    """Put an expression where its only use is, if the user gave it no name. Effects keep their order."""
    counts = collections.Counter(variable for statement in statements for variable in _uses(statement))
    done: list[Statement] = []
    for statement in statements:
        is_handover = statement.kind in ("copy", "carry") or len(statement.parts) == 1
        is_store = statement.kind == "do" and " = " in statement.parts  # whose right side Python evaluates first
        for at, use in reversed(list(enumerate(statement.parts))):
            if not isinstance(use, Use) or counts[use.value] > 1 or not (maker := _movable(use.value, done, statement)):
                continue
            is_short = len(_source(maker)) + len(_source(statement)) <= _MAX_NESTED
            is_whole = is_handover and at == len(statement.parts) - 1
            if is_whole or (use.value.hint is None and is_short and not (is_store and maker.has_effect)):
                statement.parts[at : at + 1] = maker.parts if maker.binds >= use.binds else ["(", *maker.parts, ")"]
                statement.binds = maker.binds if is_whole else statement.binds
                statement.has_effect |= maker.has_effect
                statement.place = statement.place or maker.place
                done.remove(maker)
        done.append(statement)
    return done


def _movable(variable: Variable, done: list[Statement], user: Statement) -> Statement | None:
    """The statement that sets `variable`, if it can move down to `user`."""
    is_past_effect = False
    for statement in reversed(done):
        if statement.calls != user.calls or statement.kind != "assign":
            break
        if variable in statement.targets:
            return statement if statement.pattern == "{}" and not (is_past_effect and statement.has_effect) else None
        is_past_effect |= statement.has_effect
    return None


def _name_variables(statements: list[Statement], parameters: dict[str, Variable | None], everywhere: int) -> None:
    """Two variables share a name unless some call sets one while it still needs the other."""
    sets: _Events = collections.defaultdict(list)
    reads: _Events = collections.defaultdict(list)
    holders = collections.defaultdict(list, {name: [x] for name, x in parameters.items() if x is not None})
    for (variable,) in holders.values():
        sets[variable].append((-1, everywhere))
    loop = 0
    for at, statement in enumerate(statements):
        for variable in _uses(statement):
            reads[variable].append((at, statement.calls))
        for variable in statement.targets:
            sets[variable].append((at, statement.calls))
        loop = at if statement.kind == "for" else loop
        for variable in {x for each in statements[loop:at] for x in _uses(each)} if statement.kind == "end" else ():
            if all(position <= loop for position, _ in sets.get(variable, ())):
                reads[variable].append((at, statement.calls))

    def clobbers(a: Variable, b: Variable) -> bool:
        events = itertools.product(sets[b], sets[a], reads[b])
        return any(born <= at < needed and i & j & k for (born, i), (at, j), (needed, k) in events)

    reserved = {*text.GLOBALS, *(name for name, variable in parameters.items() if variable is None)}
    for statement in statements:
        for variable in (target for target in statement.targets if not target.name):
            taken, hint = set(reserved), variable.hint or _hint(statement)
            while not variable.name:
                name = text.identifier(hint, taken, "x") if reads[variable] else "_"
                if name != "_" and any(clobbers(variable, x) or clobbers(x, variable) for x in holders[name]):
                    taken.add(name)
                else:
                    variable.name = name
            holders[variable.name].append(variable)


def _hint(statement: Statement) -> str:
    return "y" if statement.pattern == "{}" else "part"


def _block(statements: list[Statement], settings: Settings) -> Iterator[str]:
    running = settings.all
    groups = [list(group) for _, group in itertools.groupby(statements, lambda statement: statement.calls)]
    while groups:
        group = groups.pop(0)
        calls = group[0].calls
        if [each.kind for each in group].count("for") != [each.kind for each in group].count("end"):
            raise unexplained(settings, group[0].place)
        if calls == running:
            yield from _straight(group, 2)
            continue
        member = re.search(r"self\.(\w+)|\.(\w+)\(", " ".join(map(_source, group)))
        test = settings.condition(calls, running, member[1] or member[2] if member else "branch")
        if test is None:
            places = (each.place for each in [*group, *statements] if each.calls != settings.all)
            raise unexplained(settings, next(filter(None, places), ""))
        returns = group[-1].kind == "return"
        other = groups.pop(0) if groups and groups[0][0].calls == running & ~calls and not returns else []
        if len(group) == len(other) == 1 and group[0].targets and _left(group[0]) == _left(other[0]):
            left = _left(group[0])
            is_result = [[(each.kind, _source(each)) for each in rest] for rest in groups] == [[("return", left)]]
            head = "return" if is_result else f"{left} ="
            if len(line := f"{INDENT * 2}{head} {_source(group[0])} if {test} else {_source(other[0])}") <= text.WIDTH:
                yield line
                groups = [] if is_result else groups
                continue
        yield f"{INDENT * 2}if {test}:"
        yield from _straight(group, 3)
        if other:
            yield f"{INDENT * 2}else:"
            yield from _straight(other, 3)
        for branch in (group, other):
            running &= ~branch[-1].calls if branch and branch[-1].kind == "return" else running


def _straight(statements: list[Statement], depth: int) -> Iterator[str]:
    for statement in statements:
        source = _source(statement)
        if statement.kind == "for":
            yield from text.lines(f"for {_left(statement)} in ", source, depth, ":")
            depth += 1
        elif statement.kind == "end":
            depth -= 1
        elif statement.kind == "return":
            yield from text.lines("return ", source, depth)
        elif " = " in statement.parts:
            at = statement.parts.index(" = ") + 1
            left = _source(dataclasses.replace(statement, parts=statement.parts[:at]))
            yield from text.lines(left, source[len(left) :], depth)
        else:
            is_kept = any(target.name != "_" for target in statement.targets)
            yield from text.lines(f"{_left(statement)} = " if is_kept else "", source, depth)
