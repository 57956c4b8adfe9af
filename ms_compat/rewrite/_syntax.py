"""Between syntax trees and ScopedValues."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator, Mapping
from typing import TypeVar

from ms_compat.rewrite._names import is_identifier
from ms_compat.rewrite.scoped_value import ScopedValue, ValueType

A = TypeVar("A", bound=ast.AST)


def dotted(node: ast.AST) -> str | None:
    """The text of a name such as `x` or `self.a.b`, or None for any other expression."""
    if isinstance(node, ast.Attribute):
        scope = dotted(node.value)
        return scope and f"{scope}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def plain_targets(assignment: ast.Assign) -> list[ast.expr]:
    """The targets in `a = ...` or `a, self.b = ...`. Empty for any other form."""
    target, *others = assignment.targets
    targets = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
    return targets if not others and all(map(dotted, targets)) else []


def variable(path: str) -> ScopedValue:
    scope, _, name = path.rpartition(".")
    return ScopedValue(ValueType.NamingValue, scope, name)


def value_of(node: ast.expr) -> ScopedValue:
    if path := dotted(node):
        return variable(path)
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float | str | None):
        return ScopedValue.create_variable_value(node.value)
    return ScopedValue(ValueType.UnsupportedValue, "", node)


def is_code(value: ScopedValue) -> bool:
    """Whether `value` is a parsed expression, such as `x[0]`."""
    return value.type is ValueType.UnsupportedValue and isinstance(value.value, ast.expr)


def checked(argument: str, value: ScopedValue | str) -> ScopedValue:
    """A value from the user, for whom a string names a variable. No name may carry code."""
    value = variable(value) if isinstance(value, str) else value
    for part in _parts(value):
        if part.type is ValueType.NamingValue and not all(map(is_identifier, str(part).split("."))):
            raise ValueError(f"'{argument}' must name a variable, but got {str(part)!r}.")
    return value


def _parts(value: ScopedValue) -> Iterator[ScopedValue]:
    yield value
    if value.type in (ValueType.TupleValue, ValueType.ListValue, ValueType.DictValue):
        for item in value.value.values() if value.type is ValueType.DictValue else value.value:
            yield from _parts(ScopedValue.create_variable_value(item))


def read_by_value(value: ScopedValue) -> Iterator[str]:
    """The variables that `value` needs. `self.a` needs both `self` and `self.a`."""
    for part in _parts(value):
        if part.type is ValueType.NamingValue:
            path = str(part)
            yield from dict.fromkeys((path.partition(".")[0], path))
        elif is_code(part):
            yield from read_by(part.value)


def read_by(code: ast.AST) -> list[str]:
    found: list[str] = []
    for node in _walk_free(code):
        if isinstance(node, ast.AugAssign):
            found.append(dotted(node.target) or "")
        elif isinstance(node, ast.Name | ast.Attribute) and not isinstance(node.ctx, ast.Store):
            found.append(dotted(node) or "")
    return list(filter(None, dict.fromkeys(found)))


def written_by(code: ast.AST) -> list[str]:
    found: list[str | None] = []
    for node in _walk_free(code):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            found.append(dotted(node))
        else:
            found.append(bound_by(node))
    return list(filter(None, dict.fromkeys(found)))


def bound_by(node: ast.AST) -> str | None:
    """The variable that `node` binds without an `ast.Name`, as `def` and `import` do."""
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return node.name
    return node.rest if isinstance(node, ast.MatchMapping) else None


def _walk_free(code: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without the variables that belong to a comprehension or to an inner function."""
    pending: list[tuple[ast.AST, frozenset[str]]] = [(code, frozenset())]
    for node, hidden in pending:
        if not (isinstance(node, ast.Name) and node.id in hidden):
            yield node
        if isinstance(node, ast.Lambda | ast.FunctionDef):
            pending.append((node.args, hidden))
            hidden |= {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            pending.append((node.generators[0].iter, hidden))
            hidden |= {name for loop in node.generators for name in written_by(loop.target)}
        pending.extend((child, hidden) for child in ast.iter_child_nodes(node))


def renamed(code: A, names: Mapping[str, str]) -> A:
    """`code`, or a copy of it if it has any of `names`."""
    if any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(code)):
        code = copy.deepcopy(code)
        for node in ast.walk(code):
            if isinstance(node, ast.Name):
                node.id = names.get(node.id, node.id)
    return code


def renamed_value(value: ScopedValue, names: Mapping[str, str]) -> ScopedValue:
    if not any(name in names for name in read_by_value(value)):
        return value
    if value.type is ValueType.NamingValue:
        root, dot, rest = str(value).partition(".")
        return variable(names.get(root, root) + dot + rest)
    if is_code(value):
        return ScopedValue(value.type, "", renamed(value.value, names))
    if isinstance(value.value, dict):
        return ScopedValue(value.type, "", {key: renamed_value(item, names) for key, item in value.value.items()})
    return ScopedValue(value.type, "", type(value.value)(renamed_value(item, names) for item in value.value))
