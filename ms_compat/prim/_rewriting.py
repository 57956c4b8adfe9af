"""Passes that build a new program from an old one. Each drops dead code, and merges common subexpressions."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from torch import fx

from ms_compat._core.aten import Operator, aten
from ms_compat.prim._program import Program, is_op, needed, producer, results
from ms_compat.prim._value import Call, Primitive, Value

Rule = Callable[[Program, fx.Node, Any, Any], list[Any] | None]
"""Given an old operator and its new arguments, it appends a replacement and returns the results, or declines."""


def rewrite(
    old: Program, rule: Rule, roots: Collection[fx.Node], pinned: Collection[fx.Node]
) -> tuple[Program, dict[fx.Node, fx.Node]]:
    """A program that computes `roots`, and the new node for each old one. Each of `pinned` gets a node of its own."""
    new, live = Program(old.device), needed(old, roots)
    moved: dict[fx.Node, fx.Node] = {}
    for node in old.nodes:
        if node.op != "call_function" and (node in live or "tensor" not in node.meta):
            moved[node] = new.copy_source(node)
        elif is_op(node) and node in live:
            mark, is_pinned = new.mark(), any(result in pinned for result in results(node))
            args, kwargs = fx.map_arg((node.args, node.kwargs), moved.__getitem__)
            values = rule(new, node, args, kwargs)
            if values is None:
                values = results(new.emit(node.target, args, dict(kwargs), node.meta["spec"], fresh=is_pinned))
            for result, value in zip(results(node), values, strict=True):
                if result in pinned:
                    value = _own(value, mark, node.target)
                    new.reserve(value)
                if value is not None:
                    moved[result] = value
    new.sweep(new.since(-1), {moved[root] for root in roots})
    return new, moved


def _own(node: fx.Node, mark: int, replaced: Any) -> fx.Node:
    """`node` if it is newer than `mark`, and otherwise a copy, in the same language."""
    value = Value(node)
    if producer(node).meta["serial"] > mark and node not in value.program.pinned:
        return node
    if isinstance(replaced, Primitive):
        return Call(aten.reshape.default, value, value.shape).emit(value.program, value.spec, fresh=True)
    return value.alias().node


def simplified(program: Program, op: fx.Node, args: Any, attrs: Any) -> list[Any] | None:
    """The rule that takes each primitive's shortcut."""
    if not isinstance(op.target, Primitive) or not args:
        return None
    given = op.target(*map(Value, args), **attrs)
    return [value.node for value in (given if isinstance(given, list) else [given])]


def in_aten(blacklist: Collection[str] = ()) -> Rule:
    """The rule that turns each primitive that is not in `blacklist` into one of ATen's operators."""

    def rule(program: Program, op: fx.Node, args: Any, attrs: Any) -> list[Any] | None:
        if not isinstance(op.target, Primitive) or op.target.name in blacklist:
            return None
        lower, values = op.target.lower, map(Value, args)
        call = Call(lower, *values) if isinstance(lower, Operator) else lower(*values, **attrs)
        if not args:
            call.kwargs["device"] = program.device
        return results(call.emit(program, op.meta["spec"]))

    return rule
