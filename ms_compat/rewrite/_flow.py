"""Which statements give a variable its value, and which ones use that value.

Each question is answered by walking from the statement until the variable is assigned, so edits keep no index.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable

from ms_compat.nn import SequentialCell
from ms_compat.rewrite._graph import Block, NodeType, Statement, nested


def inputs(statement: Statement) -> list[list[Statement]]:
    """For each variable that `statement` reads from other nodes, those that may have set it."""
    if statement.block is None:
        return []
    if statement.block.container is not None:
        return [[member] for member in _neighbour(statement, -1)]
    return [found for name in statement.reads if (found := providers(statement, name))]


def providers(statement: Statement, name: str) -> list[Statement]:
    """The statements whose value `name` may hold when `statement` starts, the nearest first."""
    found: list[Statement] = []
    while True:
        block = statement.place
        index = block.statements.index(statement)
        if if_of(statement):
            index -= 1
        if _writers(block.statements[:index], name, found) or block.owner is None:
            return list(dict.fromkeys(found))
        statement = block.owner
        if name in statement.writes:
            return list(dict.fromkeys([*found, statement]))
        if statement.is_loop:
            _loop_writers(statement, name, found)


def users(statement: Statement, names: Iterable[str] | None = None) -> list[Statement]:
    """The statements that may read what `statement` writes, or the part of it in `names`."""
    if statement.block is None:
        return []
    if statement.block.container is not None:
        return _neighbour(statement, 1)
    found: list[Statement] = []
    for name in statement.writes if names is None else names:
        if statement.is_loop:
            _readers(statement.branch, name, found)
        _later_readers(statement, name, found)
    return list(dict.fromkeys(found))


def if_of(statement: Statement) -> Statement | None:
    """The `if` of an `else`, unless it was erased."""
    return statement.follows if statement.follows and statement.follows.block is statement.block else None


def index_after(block: Block, statement: Statement) -> int:
    """Where control goes after `statement`, which is past its `else`."""
    index = block.statements.index(statement) + 1
    return index + any(following.follows is statement for following in block.statements[index : index + 1])


def _neighbour(member: Statement, step: int) -> list[Statement]:
    block = member.place
    index = block.statements.index(member) + step
    return block.statements[index : index + 1] if index >= 0 and isinstance(block.container, SequentialCell) else []


def _overwrites(statement: Statement) -> bool:
    """Whether all its writes happen whenever it runs."""
    if statement.kind is NodeType.Python:
        return isinstance(statement.syntax, ast.Assign | ast.AugAssign)
    return statement.kind is not NodeType.ControlFlow


def jumps(loop: Statement) -> bool:
    """Whether `loop` has a `break` or a `continue`."""
    opaque = (statement.syntax for statement in nested(loop.branch) if statement.kind is NodeType.Python)
    return any(isinstance(node, ast.Break | ast.Continue) for code in opaque for node in ast.walk(code))


def _writers(statements: list[Statement], name: str, found: list[Statement]) -> bool:
    """Collect the writes that reach the end of `statements`. True if no earlier one does."""
    else_overwrites = None
    for statement in reversed(statements):
        if statement.kind is NodeType.Output:
            return True
        if name in statement.writes:
            found.append(statement)
            if _overwrites(statement):
                return True
        if statement.is_loop:
            _loop_writers(statement, name, found)
        elif statement.kind is NodeType.ControlFlow and _writers(statement.branch, name, found):
            if else_overwrites is statement:
                return True
            else_overwrites = statement.follows
    return False


def _loop_writers(loop: Statement, name: str, found: list[Statement]) -> None:
    if jumps(loop):
        found.extend(statement for statement in nested(loop.branch) if name in statement.writes)
    else:
        _writers(loop.branch, name, found)


def _later_readers(statement: Statement, name: str, found: list[Statement]) -> None:
    reaches = True
    while True:
        block = statement.place
        reaches = reaches and not _readers(block.statements[index_after(block, statement) :], name, found)
        if block.owner is None:
            return
        statement = block.owner
        if statement.is_loop and (reaches := reaches or jumps(statement)):
            if isinstance(statement.syntax, ast.While) and name in statement.reads:
                found.append(statement)
            if name not in statement.writes:
                _readers(statement.branch, name, found)


def _readers(statements: list[Statement], name: str, found: list[Statement]) -> bool:
    """Collect the reads of the value that `name` has before `statements`. True if it does not outlive them."""
    if_overwrites = None
    for statement in statements:
        if name in statement.reads:
            found.append(statement)
        if statement.kind is not NodeType.ControlFlow:
            if statement.kind is NodeType.Output or (name in statement.writes and _overwrites(statement)):
                return True
        elif name not in statement.writes and _readers(statement.branch, name, found):
            if if_overwrites and statement.follows is if_overwrites:
                return True
            if_overwrites = statement
    return False
