"""Putting new nodes in the place of a group of nodes."""

from __future__ import annotations

import ast

from ms_compat.rewrite import _edit, _flow
from ms_compat.rewrite._graph import NodeType, Statement
from ms_compat.rewrite._syntax import variable
from ms_compat.rewrite.scoped_value import ScopedValue, ValueType


def substitute(root: Statement, group: list[Statement], new: list[Statement]) -> None:
    """Replace `root`, and erase the others in `group` that have no use left."""
    block = root.place
    others = sorted((x for x in group if x is not root and x.kind is not NodeType.Input), key=lambda x: -x.position)
    with _edit.transaction(block, *new):
        copies = [] if block.container is not None else _hold_values(group, new)
        _edit.replace(root, new, rewire=True)
    for statement in others:
        if block.container is not None or not _flow.users(statement):
            block.take(statement)
    for held in copies:
        _release(held)


def _hold_values(group: list[Statement], new: list[Statement]) -> list[Statement]:
    """Copy each variable that a new node took from a matched one, at the place where it has the value meant.

    In `x = conv(x); x = norm(x)`, the argument and the target of `conv` are both `x`. Only their identity tells which
    of them a replacement asks for.
    """
    origins: dict[int, tuple[Statement, int]] = {}
    for statement in group:
        origins.update((id(value), (statement, 0)) for value in (*statement.args, *statement.kwargs.values()))
    root = max(group, key=lambda statement: statement.position)
    for statement in group:
        if statement is not root:
            origins.update((id(value), (statement, 1)) for value in statement.targets)
    copies: list[Statement] = []
    reassigned: set[int] = set()

    def held(value: ScopedValue) -> ScopedValue:
        if id(value) not in origins or id(value) in reassigned or value.type is not ValueType.NamingValue:
            return value
        statement, offset = origins[id(value)]
        block, name = statement.place, statement.place.function.variables.fresh("held")
        copy = Statement(NodeType.CallMethod, "", [variable(name)], [variable(str(value))], syntax=ast.Name(name))
        inputs = sum(x.kind is NodeType.Input for x in block.statements) if statement.kind is NodeType.Input else 0
        block.put(max(statement.position + offset, inputs), copy)
        copies.append(copy)
        return variable(name)

    for statement in new:
        if statement.block is None:
            kwargs = {key: held(value) for key, value in statement.kwargs.items()}
            statement.update(args=list(map(held, statement.args)), kwargs=kwargs)
            reassigned.update(map(id, statement.targets))
    return copies


def _release(copy: Statement) -> None:
    """Read the variable itself, if nothing assigns to it between the copy and its user."""
    block, (value,), (user,) = copy.place, copy.args, _flow.users(copy)
    if all(_flow.providers(copy, name) == _flow.providers(user, name) for name in copy.reads):
        user.rename({copy.writes[0]: str(value)})
        block.take(copy)
    else:
        copy.name = block.function.name_node("name_assign")
