"""One compilation for recordings that differ only in their sizes.

No size is ever guessed, since Python may do anything with one. Each size is recorded and confirmed as any call is. The
numbers in which recordings differ become inputs of one graph, so given a recording's own numbers, that graph is the
recording. Whatever the compiler assumed of them is checked before a recording may use it.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import fx

from ms_compat._core import torch_internals
from ms_compat._core.aten import is_operator, may_be_symbolic, names

Compiled = Callable[..., Sequence[torch.Tensor]]
_LEAST = 2
"""Sizes and strides below this have rules of their own, such as broadcasting."""


class Form:
    """Two graphs and their inputs have one `key` if they differ only in `numbers`."""

    def __init__(self, graph: fx.Graph, inputs: Sequence[torch.Tensor]) -> None:
        self.numbers: list[int] = []
        layouts = [(t.dtype, t.device, *_layout(t, self._take)) for t in inputs]
        self.key = layouts, str(_rewritten(graph, self._take))

    def _take(self, number: int) -> str:
        self.numbers.append(abs(number))
        return "-n" if number < 0 else "n"


class Compilation:
    """Kernels for `graph`. The numbers in which it differs from `others`, which have its key, are left open."""

    def __init__(
        self, graph: fx.Graph, inputs: list[torch.Tensor], form: Form, others: Sequence[Form], options: dict[str, Any]
    ) -> None:
        self.form = form
        histories = list(zip(form.numbers, *(other.numbers for other in others), strict=True))
        changing = {history: histories.index(history) for history in dict.fromkeys(histories) if len(set(history)) > 1}
        self._open = list(changing.values())
        """The position of a number for each further input of the graph."""
        self._sources = [changing.get(history) for history in histories]
        """For each number, the one of those that it has always equalled, or None if it is fixed."""
        self._assumptions: Callable[[Sequence[Any]], bool] = lambda inputs: True
        if not changing:
            self._compiled = torch_internals.inductor(fx.GraphModule({}, graph), inputs, options)
            return
        symbols = torch_internals.Symbols([form.numbers[i] for i in self._open])
        module, examples = self._opened(graph, inputs, symbols)
        with symbols.compiling():
            self._compiled = torch_internals.inductor(module, examples, options)
        self._assumptions = symbols.assumptions(examples)

    def for_call(self, form: Form, inputs: Sequence[torch.Tensor]) -> Compiled | None:
        """The kernels as a function of the tensors of a recording, if they stand for it."""
        if form.key != self.form.key or form.numbers != self._filled(form.numbers):
            return None
        numbers = [form.numbers[i] for i in self._open]
        if not self._assumptions([*numbers, *inputs]):
            return None
        return functools.partial(self._compiled, *numbers) if numbers else self._compiled

    def _filled(self, values: Any) -> list[Any]:
        """Every number, where each that is open comes from `values`, by position."""
        return [n if i is None else values[i] for n, i in zip(self.form.numbers, self._sources, strict=True)]

    def _opened(
        self, graph: fx.Graph, inputs: list[torch.Tensor], symbols: torch_internals.Symbols
    ) -> tuple[fx.GraphModule, list[Any]]:
        """The graph with the open numbers as its first inputs, and examples of all its inputs."""
        sizes = iter(self._filled(dict(zip(self._open, symbols.numbers, strict=True))))
        examples = []
        for t in inputs:
            shape, strides = _layout(t, lambda _: next(sizes))
            examples.append(symbols.like(t, shape, _as_products(t, shape, strides)))
        opened = fx.Graph()
        numbers = self._filled({i: opened.placeholder(f"size_{i}") for i in self._open})
        remaining = iter(numbers[len(numbers) - len(list(sizes)) :])

        def signed(number: int) -> Any:
            size = next(remaining)
            if not isinstance(size, fx.Node):
                return number
            return opened.call_function(operator.neg, (size,)) if number < 0 else size

        return fx.GraphModule({}, _rewritten(graph, signed, opened)), [*symbols.numbers, *examples]


def _layout(t: torch.Tensor, replace: Callable[[int], Any]) -> tuple[list[Any], list[Any]]:
    return _replaced(list(t.shape), replace), _replaced(list(t.stride()), replace)


def _as_products(t: torch.Tensor, shape: list[Any], strides: list[Any]) -> list[Any]:
    """A stride that spans another axis is said to, or the compiler could not tell that `t` is contiguous."""
    spans: dict[int, Any] = {}
    for axis in sorted(range(t.ndim), key=lambda axis: (t.stride(axis), -axis)):
        strides[axis] = spans.get(t.stride(axis), strides[axis])
        if t.size(axis) >= _LEAST and t.stride(axis):
            spans[t.size(axis) * t.stride(axis)] = shape[axis] * strides[axis]
    return strides


def _rewritten(graph: fx.Graph, replace: Callable[[int], Any], into: fx.Graph | None = None) -> fx.Graph:
    """A copy in which each number that could be a size is replaced, in the order of the graph."""
    copy, twins = into or fx.Graph(), dict[fx.Node, fx.Node]()
    for node in graph.nodes:
        args, kwargs = fx.map_arg(node.args, twins.__getitem__), fx.map_arg(node.kwargs, twins.__getitem__)
        if is_operator(node.target):
            free = may_be_symbolic(node.target)
            pairs = zip(names(node.target), args, strict=False)
            args = tuple(_replaced(value, replace) if name in free else value for name, value in pairs)
            kwargs = {name: _replaced(value, replace) if name in free else value for name, value in kwargs.items()}
        twins[node] = copy.create_node(node.op, node.target, args, kwargs, node.name)
    return copy


def _replaced(value: Any, replace: Callable[[int], Any]) -> Any:
    if isinstance(value, list | tuple):
        return [_replaced(item, replace) for item in value]
    return replace(value) if type(value) is int and abs(value) >= _LEAST else value
