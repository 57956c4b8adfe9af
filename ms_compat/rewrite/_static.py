"""What is known about a function's expressions before it runs."""

from __future__ import annotations

import ast
import copy
from typing import Any

from ms_compat.nn import Cell, CellList
from ms_compat.rewrite import _source, _syntax
from ms_compat.rewrite._graph import Function
from ms_compat.rewrite._source import UNKNOWN

_MODES = {"training", "phase", "requires_grad"}
_TEST_SYNTAX = (ast.BoolOp, ast.UnaryOp, ast.Compare, ast.Constant, ast.Tuple, ast.List)


def resolve(function: Function, node: ast.expr) -> Any:
    """The object that a name, an attribute or a list's item stands for, or UNKNOWN."""
    match node:
        case ast.Name(name) if name == function.receiver:
            return function.network.cell
        case ast.Name(name) if name not in function.source.local_names:
            known = name in function.source.names
            return _source.global_value(function.original, name) if known else UNKNOWN
        case ast.Attribute(owner, name):
            return _source.attribute(resolve(function, owner), name)
        case ast.Subscript(owner, ast.Constant(int(index))) if type(items := resolve(function, owner)) is list:
            return items[index] if index < len(items) else UNKNOWN
    return UNKNOWN


def is_cell_list(value: Any) -> bool:
    if type(value) is list:
        return bool(value) and all(isinstance(item, Cell) for item in value)
    return isinstance(value, CellList)


def outcome(function: Function, test: ast.expr) -> bool | None:
    """The truth of a test on the Cell's settings. None if it could change, as `self.training` does."""
    cell: Any = function.network.cell
    pending = [test]
    for node in pending:
        if isinstance(node, ast.Attribute) and _syntax.dotted(node.value) == function.receiver:
            changes = _MODES | cell.get_flags().keys() | _source.reassigned_attributes(cell.__class__)
            if node.attr in changes or not isinstance(resolve(function, node), int | float | str | Cell | None):
                return None
        elif isinstance(node, _TEST_SYNTAX):
            pending += [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        else:
            return None
    try:
        return bool(eval(ast.unparse(test), {function.receiver: cell}))
    except TypeError:
        return None


def inlined(function: Function, code: ast.stmt) -> list[ast.stmt] | None:
    """The branch that an `if` always takes, or the steps of a loop over a list of Cells. None for anything else."""
    if isinstance(code, ast.If) and (taken := outcome(function, code.test)) is not None:
        return code.body if taken else code.orelse
    if not isinstance(code, ast.For) or not isinstance(code.target, ast.Name) or code.orelse:
        return None
    name, cells = code.target.id, resolve(function, code.iter)
    if type(cells) is not list or not is_cell_list(cells) or not _is_only_called_in_loops(function, name):
        return None
    if any(isinstance(node, ast.Break | ast.Continue | ast.For) for step in code.body for node in ast.walk(step)):
        return None
    steps: list[ast.stmt] = []
    for index in range(len(cells)):
        steps += (body := copy.deepcopy(code.body))
        for node in (node for step in body for node in ast.walk(step)):
            if isinstance(node, ast.Call) and _syntax.dotted(node.func) == name:
                node.func = ast.Subscript(code.iter, ast.Constant(index), ast.Load())
    return steps


def _is_only_called_in_loops(function: Function, name: str) -> bool:
    everything = list(ast.walk(function.source.definition))
    loops = [node for node in everything if isinstance(node, ast.For) and _syntax.dotted(node.target) == name]
    allowed = {node.func for loop in loops for node in ast.walk(loop) if isinstance(node, ast.Call)}
    allowed.update(loop.target for loop in loops)
    uses = (node for node in everything if isinstance(node, ast.Name) and node.id == name)
    return name not in function.source.pinned and allowed.issuperset(uses)
