"""The graph of a network, for TensorBoard's Graphs tab."""

from __future__ import annotations

import collections
import contextlib
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any

import torch
from tensorboard.compat.proto.graph_pb2 import GraphDef
from torch.overrides import TorchFunctionMode

from ms_compat._core import tree
from ms_compat._core.base import TensorBase
from ms_compat._core.torch_internals import is_wrapped
from ms_compat.nn._observers import observers
from ms_compat.nn.cell import Cell

_PLUMBING = ("__get__", "detach", "view_as", "requires_grad_")


class GraphTracer(TorchFunctionMode):
    """Watches the next call of `network`. Each torch call in it is a node, in the scope of its Cell."""

    def __init__(self, network: Cell) -> None:
        super().__init__()
        self.is_done = False
        self._network = network
        self._graph = GraphDef()
        self._graph.versions.producer = 22
        self._scopes: list[tuple[str, ...]] = []
        self._thread: int | None = None
        self._uses: collections.Counter[str] = collections.Counter()
        self._producers: dict[int, tuple[str, torch.Tensor]] = {}  # holding the tensors keeps their ids apart
        self._parameters: dict[int, str] = {}
        observers.append(self._observe)

    def finish(self) -> bytes:
        """The graph. For a network that was never called, that is its Cells and their Parameters."""
        if self._observe in observers:
            observers.remove(self._observe)
        if not self.is_done:
            self._add_parameters((self._network.cls_name,))
            for path, cell in self._network.cells_and_names(name_prefix=self._network.cls_name):
                if not cell.name_cells():
                    self._add(tuple(path.split(".")), cell.cls_name, cell.cls_name)
        return self._graph.SerializeToString()

    @contextlib.contextmanager
    def _observe(self, cell: Cell, scope: tuple[str, ...], args: Any) -> Iterator[None]:
        starts = cell is self._network and self._thread is None
        if starts:
            self._thread = threading.get_ident()
            self._add_parameters(scope)
            for x in tree.leaves(args, TensorBase):
                self._producers[id(x._t)] = self._add((), "input", "Input", output=x._t), x._t
        if self._thread != threading.get_ident() or self.is_done:
            yield
            return
        self._scopes.append(scope)
        try:
            with self if starts else contextlib.nullcontext():
                yield
        finally:
            self._scopes.pop()
            if starts:
                self.is_done = True
                self._producers.clear()
                observers.remove(self._observe)

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        result = function(*args, **(kwargs or {}))
        name, outputs = getattr(function, "__name__", "call"), tree.leaves(result, torch.Tensor)
        inputs = tree.leaves((args, kwargs), torch.Tensor)
        sources = [source for t in inputs if (source := self._source(t))]
        if outputs and sources:
            passes_through = name in _PLUMBING or outputs[0] is inputs[0]
            node = (
                sources[0]
                if passes_through
                else self._add(self._scopes[-1], name.strip("_"), name, sources, outputs[0])
            )
            self._producers.update({id(t): (node, t) for t in outputs})
        return result

    def _source(self, t: torch.Tensor) -> str | None:
        if id(t) in self._producers:
            return self._producers[id(t)][0]
        return None if is_wrapped(t) else self._parameters.get(t.data_ptr())

    def _add_parameters(self, scope: tuple[str, ...]) -> None:
        for path, parameter in self._network.parameters_and_names():
            *parents, name = path.split(".")
            self._parameters[parameter._p.data_ptr()] = self._add(
                (*scope, *parents), name, "Parameter", output=parameter._p
            )

    def _add(
        self, scope: tuple[str, ...], name: str, op: str, inputs: Any = (), output: torch.Tensor | None = None
    ) -> str:
        path = "/".join(re.sub(r"[/:^\s]", "_", part) for part in (*scope, name))
        self._uses[path] += 1
        path += f"_{self._uses[path]}" if self._uses[path] > 1 else ""
        node = self._graph.node.add(name=path, op=op, input=dict.fromkeys(inputs))
        if output is not None:
            shape = node.attr["_output_shapes"].list.shape.add()
            for length in output.shape:
                shape.dim.add(size=length)
        return path
