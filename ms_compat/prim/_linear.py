"""Forward mode as linearization, and reverse mode as the transposition of that."""

from __future__ import annotations

from collections.abc import Sequence

from torch import fx

from ms_compat._core.aten import aten
from ms_compat._core.dtypes import is_inexact
from ms_compat.prim import _lowering
from ms_compat.prim._opaque import custom_gradient
from ms_compat.prim._program import Program, operands, path, present, producer, results, type_name
from ms_compat.prim._value import Primitive, Value

Seeds = Sequence[tuple[fx.Node, fx.Node]]
"""Pairs of a value and its tangent, or of a tangent and its cotangent."""


def _carriers(op: fx.Node) -> list[fx.Node]:
    """The operands whose tangents may reach a result."""
    if op.target is aten.detach.default or (isinstance(op.target, Primitive) and op.target.tangent is None):
        return []
    return [node for node in operands(op) if is_inexact(node.meta["spec"].dtype)]


def _accumulate(sums: dict[fx.Node, Value], node: fx.Node, term: Value) -> None:
    assert term.spec == node.meta["spec"], f"a rule gave {term.spec} for {node.name}, which is {node.meta['spec']}"
    sums[node] = sums[node] + term if node in sums else term


def _call(rule_input: Sequence[Value], op: fx.Node) -> Value | list[Value]:
    return list(rule_input) if "results" in op.meta else rule_input[0]


def _seeded(seeds: Seeds) -> dict[fx.Node, Value]:
    sums: dict[fx.Node, Value] = {}
    for node, seed in seeds:
        _accumulate(sums, node, Value(seed))
    return sums


def linearize(program: Program, seeds: Seeds, ys: Sequence[fx.Node]) -> dict[fx.Node, fx.Node]:
    """Append the tangents of all values between the seeded ones and `ys`. A value that has none is left out."""
    ops = path(program, [x for x, _ in seeds], [y for y in ys if is_inexact(y.meta["spec"].dtype)], _carriers)[0]
    if stuck := next((op for op in ops if not isinstance(op.target, Primitive)), None):
        raise AssertionError(_no_rule(stuck))
    dots = _seeded(seeds)
    for op in ops:
        assert isinstance(op.target, Primitive) and op.target.tangent
        given, result = operands(op), _call([Value(node) for node in results(op)], op)
        tangent = op.target.tangent([dots.get(node) for node in given], result, *map(Value, given), **op.kwargs)
        for node, dot in zip(results(op), tangent if isinstance(tangent, list) else [tangent], strict=True):
            if dot is not None:
                _accumulate(dots, node, dot)
    return {node: dot.node for node, dot in dots.items()}


def transpose(
    program: Program, seeds: Seeds, xs_dot: Sequence[fx.Node]
) -> tuple[dict[fx.Node, fx.Node], list[fx.Node]]:
    """Append the cotangents of all tangents between `xs_dot` and the seeded ones. Also return the operators there."""
    ops, linear, _ = path(program, xs_dot, [y for y, _ in seeds])
    bars = _seeded(seeds)
    for op in reversed(ops):
        given, rule = operands(op), getattr(op.target, "transpose", None)
        bar = _call([bars.get(node) or Value(node).full(0) for node in present(op)], op)
        terms = rule and rule(bar, [node in linear for node in given], *map(Value, given), **op.kwargs)
        if terms is None:
            names = ", ".join(repr(node.name) for node in given if node in linear)
            raise AssertionError(
                f"{_described(op)} cannot be transposed: it is not a primitive that is linear in {names}."
            )
        for node, term in zip(given, terms, strict=True):
            if node in linear:
                _accumulate(bars, node, term)
    return {node: bar.node for node, bar in bars.items()}, ops


def _described(op: fx.Node) -> str:
    return f"The operator {type_name(op.target)!r} that gives {present(op)[0].name!r}"


def _no_rule(op: fx.Node) -> str:
    if op.target is custom_gradient:
        inner = producer(operands(op)[0])
        return f"{_described(op)} has no rule: the gradient of {inner.name!r} comes from {op.kwargs['source']}."
    if _lowering.has_rule(op):
        return f"{_described(op)} is not a primitive. Call orig2prim first; if it stays, these arguments have no rule."
    return f"{_described(op)} has no rule, and lies between the inputs and the outputs."
