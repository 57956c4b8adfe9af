"""The graph under a Block: a list of pure operators, each with the shapes and types of its results."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import fx

from ms_compat._core.aten import Operator
from ms_compat._core.dtypes import from_torch_dtype


class Spec(NamedTuple):
    shape: tuple[int, ...]
    dtype: torch.dtype

    @classmethod
    def of(cls, t: torch.Tensor) -> Spec:
        return cls(tuple(t.shape), t.dtype)

    def __str__(self) -> str:
        return f"{from_torch_dtype(self.dtype)}{list(self.shape)}"


Specs = Spec | list[Spec | None]
"""An operator with a list of results is followed by a `getitem` node for each that it gives."""


class Program(fx.Graph):
    """Nodes are only appended and erased, never changed, so that one table finds every common subexpression.

    A node's `meta` holds its `spec` and its `serial` number. A `get_attr` node also has a `tensor` or a `parameter`.
    """

    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.device = device
        self.pinned: set[fx.Node] = set()
        """Values that may be differentiated by. No shortcut may go round one."""
        self._known: dict[Any, fx.Node] = {}
        self._serials = itertools.count()

    def mark(self) -> int:
        """A number above the serial numbers of all nodes so far, and below those of all later ones."""
        return next(self._serials)

    def _append(self, kind: str, name: str, target: Any, args: Any, kwargs: Any, /, **meta: Any) -> fx.Node:
        node = self.create_node(kind, target, args, kwargs, name)
        node.meta.update(meta, serial=self.mark())
        return node

    def source(self, kind: str, name: str, /, **meta: Any) -> fx.Node:
        return self._append(kind, name, name, (), {}, **meta)

    def copy_source(self, node: fx.Node) -> fx.Node:
        """An input, a Parameter or a constant of another program."""
        return self.source(node.op, node.name, **{key: value for key, value in node.meta.items() if key != "serial"})

    def constant(self, t: torch.Tensor) -> fx.Node:
        return self.source("get_attr", "constant", spec=Spec.of(t), tensor=t)

    def emit(
        self, target: Any, args: Sequence[Any], kwargs: dict[str, Any], spec: Specs, fresh: bool = False
    ) -> fx.Node:
        """A node for this call: an earlier one if there is one, unless it must be `fresh`."""
        key = None if fresh or is_random(target) else (target, _frozen(args), _frozen(sorted(kwargs.items())))
        if key in self._known:
            return self._known[key]
        name = type_name(target).removesuffix("_p").strip("_")
        node = self._append("call_function", name, target, tuple(args), kwargs, spec=spec, key=key)
        if key is not None:
            self._known[key] = node
        if isinstance(spec, list):
            node.meta["results"] = [
                each and self._append("call_function", name, operator.getitem, (node, i), {}, spec=each)
                for i, each in enumerate(spec)
            ]
        return node

    def reserve(self, node: fx.Node) -> None:
        """Pin `node`, and let no later call be answered with it."""
        self.pinned.add(node)
        self._forget(producer(node))

    def _forget(self, op: fx.Node) -> None:
        if self._known.get(key := op.meta.get("key")) is op:
            del self._known[key]

    def ops(self) -> Iterator[fx.Node]:
        return (node for node in self.nodes if is_op(node))

    def since(self, mark: int) -> list[fx.Node]:
        """The operators and constants that came after `mark`."""
        recent = itertools.takewhile(lambda node: node.meta["serial"] > mark, reversed(self.nodes))
        return [node for node in recent if node.target is not operator.getitem][::-1]

    def erase(self, op: fx.Node) -> None:
        self._forget(op)
        for node in (*filter(None, op.meta.get("results", ())), op):
            self.pinned.discard(node)
            node.meta["erased"] = True
            self.erase_node(node)

    def sweep(self, candidates: Sequence[fx.Node], keep: Collection[fx.Node]) -> None:
        """Erase those of `candidates` that nothing needs. An operator with no results is a check, and stays."""
        for op in reversed(candidates):
            values = present(op)
            if values and (is_op(op) or "tensor" in op.meta) and not any(v.users or v in keep for v in values):
                self.erase(op)


def is_op(node: fx.Node) -> bool:
    return node.op == "call_function" and node.target is not operator.getitem


def is_random(target: Any) -> bool:
    if isinstance(target, Operator):
        return torch.Tag.nondeterministic_seeded in target.tags
    return getattr(target, "is_random", False)


def type_name(target: Any) -> str:
    return (target.overloadpacket if isinstance(target, Operator) else target).__name__


def results(op: fx.Node) -> list[Any]:
    """The nodes that hold the results of `op`, with None for any that it does not give."""
    return op.meta.get("results", [op])


def present(op: fx.Node) -> list[fx.Node]:
    return [node for node in results(op) if node is not None]


def operands(op: fx.Node) -> list[fx.Node]:
    """In order, and with repeats."""
    found: list[fx.Node] = []
    fx.map_arg((op.args, op.kwargs), found.append)
    return found


def producer(node: fx.Node) -> fx.Node:
    return node.all_input_nodes[0] if node.target is operator.getitem else node


def needed(program: Program, roots: Collection[fx.Node]) -> set[fx.Node]:
    """`roots`, the checks, and all that they are computed from."""
    live = set(roots)
    for node in reversed(program.nodes):
        if node in live or not results(node):
            live.add(node)
            live.update(node.all_input_nodes)
    return live


def path(
    program: Program, xs: Collection[fx.Node], ys: Collection[fx.Node], follow: Callable[[fx.Node], Any] = operands
) -> tuple[list[fx.Node], set[fx.Node], set[fx.Node]]:
    """The operators between `xs` and `ys`; the values that `xs` reach; and those of them that feed `ys`.

    An operator counts as depending on the operands that `follow` gives.
    """
    reached, forward = set(xs), []
    for op in program.ops():
        if sources := [node for node in follow(op) if node in reached]:
            reached.update(present(op))
            forward.append((op, sources))
    used, backward = reached.intersection(ys), []
    for op, sources in reversed(forward):
        if not used.isdisjoint(present(op)):
            used.update(sources)
            backward.append(op)
    return backward[::-1], reached, used


def _frozen(value: Any) -> Any:
    """A key that tells 1 from 1.0 and True, and 0.0 from -0.0."""
    if isinstance(value, list | tuple):
        return tuple([_frozen(item) for item in value])
    return repr(value) if isinstance(value, bool | float | complex) else value
