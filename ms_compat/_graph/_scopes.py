"""Which scope each name in a function belongs to."""

from __future__ import annotations

import ast
import dataclasses
from collections.abc import Iterable, Iterator

MUTATORS = frozenset(["append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort", "update"])
"""The methods that change a list or a dict."""

_OWN_SCOPE = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)


@dataclasses.dataclass
class Scope:
    names: set[str]
    """Its own variables."""
    outer: Scope | None = None
    bound: set[str] = dataclasses.field(default_factory=set)
    """Those that the code so far has assigned."""
    inherited: set[str] = dataclasses.field(default_factory=set)
    """Those that start as the global of that name, if there is one."""
    borrowed: set[str] = dataclasses.field(default_factory=set)
    """The variables of outer scopes that it changes, and so needs its own copies of."""
    globals: set[str] = dataclasses.field(default_factory=set)
    changed_attributes: set[str] = dataclasses.field(default_factory=set)
    """Those that it changes an item of."""

    def owner(self, name: str) -> Scope | None:
        """The scope that has the variable, or None for a global."""
        if name in self.names:
            return self
        return None if name in self.globals or self.outer is None else self.outer.owner(name)


def of_names(names: Iterable[str], outer: Scope | None) -> Scope:
    own = set(names)
    return Scope(own, outer, bound=set(own))


def of_function(function: ast.FunctionDef, outer: Scope) -> Scope:
    scope, nonlocals, changed = of_names(parameters(function.args), outer), set[str](), set[str]()
    for node in _own_nodes(function.body):
        if isinstance(node, ast.Global):
            scope.globals.update(node.names)
        elif isinstance(node, ast.Nonlocal):
            nonlocals.update(node.names)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            scope.names.add(node.id)
        elif isinstance(name := getattr(node, "asname", None) or getattr(node, "name", None), str):
            scope.names.add(name.partition(".")[0])  # a definition, an import, an `except` or a pattern
            scope.bound.add(name.partition(".")[0])
        if (place := _changed_place(node)) is not None:
            root, _ = split(place)
            if isinstance(root, ast.Name):
                changed.add(root.id)
            elif isinstance(root, ast.Attribute):
                scope.changed_attributes.add(root.attr)
    scope.names -= scope.globals | nonlocals
    for name in changed - scope.names - scope.globals - nonlocals:
        (scope.borrowed if outer.owner(name) else scope.inherited).add(name)
    scope.names |= scope.inherited
    return scope


def parameters(arguments: ast.arguments) -> list[str]:
    every = (*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg)
    return [argument.arg for argument in every if argument is not None]


def split(place: ast.expr) -> tuple[ast.expr, list[ast.expr]]:
    """`a.b[i][j]` as `a.b` and `[i, j]`."""
    path: list[ast.expr] = []
    while isinstance(place, ast.Subscript):
        path.insert(0, place.slice)
        place = place.value
    return place, path


def mutating_method(statement: ast.AST) -> ast.Attribute | None:
    """The method in a statement such as `items.append(x)` or `x = items.pop()`."""
    call = statement.value if isinstance(statement, ast.Expr | ast.Assign) else None
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
        return call.func if call.func.attr in (MUTATORS if isinstance(statement, ast.Expr) else ("pop",)) else None
    return None


def _changed_place(node: ast.AST) -> ast.expr | None:
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        return node
    return method.value if (method := mutating_method(node)) else None


def _own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        if not isinstance(node, _OWN_SCOPE):
            yield from _own_nodes(ast.iter_child_nodes(node))
