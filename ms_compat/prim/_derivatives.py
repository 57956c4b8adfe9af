"""Whole derivatives in one call. Each appends only the operators that its results need."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from torch import fx

from ms_compat._core.errors import api
from ms_compat.prim import _linear
from ms_compat.prim._block import Block, Variable, as_list, block_of
from ms_compat.prim._program import path
from ms_compat.prim._transform import (
    Variables,
    check_differentiable,
    checked_seeds,
    orig2prim,
    own_seeds,
    prim2orig,
    tangents,
    zeros_like,
)
from ms_compat.prim._value import Value

_enabled = False


def enable_prim() -> None:
    """Allow `forward_grad`, and have `grad` leave its Block in primitives."""
    global _enabled
    _enabled = True


def disable_prim() -> None:
    global _enabled
    _enabled = False


def prim_enabled() -> bool:
    return _enabled


def _checked(outputs: Any, inputs: Any) -> tuple[Block, list[Variable], list[Variable]]:
    ys, xs = as_list("outputs", outputs), as_list("inputs", inputs)
    block = block_of("outputs", ys)
    block._nodes("outputs", ys)
    check_differentiable(block, "inputs", xs)
    return block, ys, xs


def _finish(block: Block, mark: int, nodes: Sequence[fx.Node | None], like: Any) -> Any:
    """Sweep what came after `mark`, and give `nodes` as variables, one or a sequence as `like` is."""
    block.graph.sweep(block.graph.since(mark), set(filter(None, nodes)))
    variables = [node and block._variable(node) for node in nodes]
    return variables[0] if isinstance(like, Variable) else tuple(variables) if isinstance(like, tuple) else variables


def _or_ones(seeds: Sequence[Variable | None], of: Sequence[Variable]) -> list[fx.Node]:
    return [
        seed._node if seed else Value(variable._node).full(1).node for seed, variable in zip(seeds, of, strict=True)
    ]


@api
def forward_grad(outputs: Variables, inputs: Variables, grad_inputs: Variables | None = None) -> Any:
    """The tangents of `outputs`, as `inputs` move by `grad_inputs` or by ones. One that they do not reach is None."""
    if not _enabled:
        raise RuntimeError("For 'forward_grad', call enable_prim() first.")
    block, ys, xs = _checked(outputs, inputs)
    given = checked_seeds(block, "grad_inputs", grad_inputs, "inputs", xs)
    with block._all_or_nothing():
        orig2prim(block)
        mark = block.graph.mark()
        ys_dot = tangents(block, block._nodes("inputs", xs), _or_ones(given, xs), block._nodes("outputs", ys))[1]
        return _finish(block, mark, ys_dot, outputs)


@api
def grad(outputs: Variables, inputs: Variables, grad_outputs: Variables | None = None) -> Any:
    """The gradients of the sum of `outputs`, weighted by `grad_outputs`. That of an input that is not used is None."""
    block, ys, xs = _checked(outputs, inputs)
    given = checked_seeds(block, "grad_outputs", grad_outputs, "outputs", ys)
    with block._all_or_nothing():
        orig2prim(block)
        graph, mark = block.graph, block.graph.mark()
        starts, ends = block._nodes("inputs", xs), block._nodes("outputs", ys)
        _, reached, used = path(graph, starts, ends)
        if apart := next((y for y in ys if y._node not in reached), None):
            raise RuntimeError(f"For 'grad', the output {apart.name!r} does not depend on any of the inputs {xs}.")

        xs_dot = own_seeds(block, [None] * len(xs), xs)
        dots = _linear.linearize(graph, list(zip(starts, xs_dot, strict=True)), ends)
        seeds = [(dots[y], bar) for y, bar in zip(ends, _or_ones(given, ys), strict=True) if y in dots]
        bars = _linear.transpose(graph, seeds, xs_dot)[0]
        found = [bars.get(dot) or (zeros_like(x) if x in used else None) for x, dot in zip(starts, xs_dot, strict=True)]
        gradients = _finish(block, mark, found, inputs)
        if not _enabled:
            prim2orig(block)
        return gradients
