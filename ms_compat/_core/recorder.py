"""Recording the ATen operators that eager code runs, as the nodes of a `torch.fx` graph."""

from __future__ import annotations

import abc
from collections.abc import Collection
from typing import Any, ClassVar, NamedTuple

import torch
from torch import fx

from ms_compat._core import tree
from ms_compat._core.aten import DispatchMode, Operator, gives_no_tensor, written


class Call(NamedTuple):
    kernel: Operator
    args: Any
    kwargs: dict[str, Any]

    def run(self) -> Any:
        return self.kernel(*self.args, **self.kwargs)


class Recorder(DispatchMode, abc.ABC):
    """Runs each operator, and sorts it by what it means for a graph.

    A subclass says which node stands for a tensor, and what its graph can hold: `--compile` keeps writes as they are,
    and `prim` turns them into values.
    """

    PASSING_ON: ClassVar[Collection[Operator]]
    """The operators that need no node of their own, since their result has the values of their operand."""

    is_recording = True

    def __torch_dispatch__(self, kernel: Operator, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        call = Call(kernel, args, kwargs or {})
        if kernel.namespace == "profiler":
            return call.run()
        if self.is_recording:
            call = self._admitted(call)
        if not self.is_recording:
            return call.run()
        if kernel in self.PASSING_ON:
            return self._pass_on(call)
        if gives_no_tensor(kernel):
            self._ask(call)
            return call.run()
        return self._write(call) if written(kernel) else self._compute(call)

    def _compute(self, call: Call) -> Any:
        """Run `call`, and append it to the graph."""
        result, nodes = self._run_as(call.kernel, call)
        for index, (t, node) in enumerate(nodes):
            if t is not None:
                self._bind(t, node, call, index)
        return result

    def _run_as(self, target: Operator, call: Call) -> tuple[Any, list[tuple[Any, fx.Node]]]:
        """Run `call`, and append `target` on its operands. Returns the result, and each part of that with its node."""
        args, kwargs = tree.map_leaves(self.node, (call.args, call.kwargs), torch.Tensor)
        result = call.run()
        nodes = self._append(target, args, kwargs, result)
        return result, list(zip(listed(result), nodes, strict=False))

    @abc.abstractmethod
    def node(self, t: torch.Tensor) -> fx.Node:
        """The node for `t` as an operand."""

    @abc.abstractmethod
    def _admitted(self, call: Call) -> Call:
        """`call` as it is to be run. For one that the graph cannot hold, raise or stop recording."""

    @abc.abstractmethod
    def _append(self, target: Operator, args: Any, kwargs: dict[str, Any], result: Any) -> list[Any]:
        """Add a call on nodes to the graph. Returns the node for each of `listed(result)`."""

    @abc.abstractmethod
    def _bind(self, t: Any, node: fx.Node, call: Call, index: int) -> None:
        """From now on `node` stands for `t`, which is the result of `call` at `index`."""

    @abc.abstractmethod
    def _pass_on(self, call: Call) -> Any:
        """Run one of `PASSING_ON`."""

    @abc.abstractmethod
    def _ask(self, call: Call) -> None:
        """Python is about to get a number or the like from `call`."""

    @abc.abstractmethod
    def _write(self, call: Call) -> Any:
        """Run `call`, which writes to an operand."""


def listed(result: Any) -> list[Any]:
    """The results of an operator, however many it has."""
    return [result] if isinstance(result, torch.Tensor) else list(result or ())
