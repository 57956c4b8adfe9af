"""From a Cell to an `ExportedProgram`, each of whose nodes knows the user's line."""

from __future__ import annotations

import contextlib
import functools
import inspect
import itertools
import keyword
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
import torch.fx.traceback
from torch.overrides import TorchFunctionMode

from ms_compat._core import aten, tree
from ms_compat.autodiff._jit import call_as_graph
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.train._export.constants import Constants
from ms_compat.train._export.errors import Refusal, origin

_EMPTY = torch.empty(0)


class Forward:
    """A network as a function from the tensors among `arguments` to a list of tensors, which any runtime can hold."""

    def __init__(self, network: Cell, arguments: Sequence[Any], as_graph: bool) -> None:
        self._network, self._arguments, self._as_graph = network, tuple(arguments), as_graph
        self.structure: Any = None
        """The last result, with an empty tensor in place of each."""

    def __call__(self, *inputs: torch.Tensor) -> list[torch.Tensor]:
        args = self._network, *tree.with_leaves(self._arguments, inputs, torch.Tensor)
        result = call_as_graph(Cell.forward, args, {}) if self._as_graph else Cell.forward(*args)
        self.structure = tree.map_leaves(lambda _: _EMPTY, result, torch.Tensor)
        return tree.leaves(result, torch.Tensor)


def trace(
    network: Cell, forward: Forward, inputs: Sequence[torch.Tensor], dynamic_axes: Sequence[Sequence[int]]
) -> torch.export.ExportedProgram:
    shapes = tuple(dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in dynamic_axes)
    with _guarding_attributes(network):
        return torch.export.export(
            _Root(network, forward), tuple(inputs), dynamic_shapes=(shapes,) if any(shapes) else None
        )


def all_nodes(program: torch.export.ExportedProgram) -> Iterator[torch.fx.Node]:
    """Those in the bodies of loops too."""
    for module in program.graph_module.modules():
        if isinstance(module, torch.fx.GraphModule):
            yield from module.graph.nodes


def writes_to_weights(program: torch.export.ExportedProgram) -> bool:
    def is_weight(node: Any) -> bool:
        if node.op == "placeholder":
            return node.name not in program.graph_signature.user_inputs
        return isinstance(node.target, aten.Operator) and aten.is_view(node.target) and is_weight(node.args[0])

    writes = (
        node for node in program.graph.nodes if isinstance(node.target, aten.Operator) and aten.written(node.target)
    )
    return any(is_weight(target) for node in writes for target in tree.leaves(node.args[:1], torch.fx.Node))


@contextlib.contextmanager
def _guarding_attributes(network: Cell) -> Iterator[None]:
    """A write may give a Tensor that a Cell holds a traced value. The file would forget it, and the Cell keep it."""
    held = [
        (f"{cell.cls_name}.{name}", x, x._t)
        for _, cell in network.cells_and_names()
        for name, x in vars(cell).items()
        if type(x) is Tensor and not x._is_placeholder
    ]
    try:
        yield
        if written := next((name for name, x, t in held if x._t is not t), None):
            raise Refusal(f"it writes to the Tensor {written!r}, and a file keeps no such state")
    finally:
        for _, x, t in held:
            x._t = t


class _Root(torch.nn.Module):
    """Holds the network's weights, and lends them to it for a call.

    torch pastes the names of a module's members into Python source, where a Cell's names may be any text. So it is
    shown a tree of empty modules, in which the weights have names that are safe there.
    """

    def __init__(self, network: Cell, forward: Forward) -> None:
        super().__init__()
        self._forward = forward
        self._loans: list[tuple[dict[str, Any], str, Callable[[], torch.Tensor]]] = []
        self.network = self._mirror(network, {})

    def _mirror(self, module: torch.nn.Module, held: dict[int, Any]) -> torch.nn.Module:
        mirror = held[id(module)] = torch.nn.Module()
        kinds: Any = (module._parameters, mirror.register_parameter), (module._buffers, mirror.register_buffer)
        for registry, register in kinds:
            for name, t in registry.items():
                if t is not None:
                    if id(t) not in held:
                        register(safe := _safe_name(name, mirror), t)
                        held[id(t)] = functools.partial(getattr, mirror, safe)
                    self._loans.append((registry, name, held[id(t)]))
        for name, child in module._modules.items():
            if child is not None and id(child) not in held:
                mirror.add_module(_safe_name(name, mirror), self._mirror(child, held))
        return mirror

    def forward(self, *inputs: torch.Tensor) -> Any:
        own = [(registry, name, registry[name]) for registry, name, _ in self._loans]
        try:
            for registry, name, weight in self._loans:
                registry[name] = weight()
            with _Watcher():
                outputs = self._forward(*inputs)
        finally:
            for registry, name, t in own:
                registry[name] = t
        return outputs[0] if len(outputs) == 1 else tuple(outputs)


def _safe_name(name: str, module: torch.nn.Module) -> str:
    """`name` in ASCII letters, digits and underscores, such that it is no keyword, and `module` has it free."""
    stem = re.sub(r"\W", "_", name, flags=re.ASCII).strip("_") or "member"
    candidates = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(1)))
    return next(safe for safe in candidates if not keyword.iskeyword(safe) and not hasattr(module, safe))


class _Watcher(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self._constants = Constants()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if kwargs and "generator" in kwargs:  # a file draws from its runtime's stream
            kwargs = {name: value for name, value in kwargs.items() if name != "generator"}
        frames = traceback.walk_stack(inspect.currentframe())
        stack = list(itertools.takewhile(lambda entry: entry[0].f_code is not _Root.forward.__code__, frames))
        with torch.fx.traceback.preserve_node_meta():
            torch.fx.traceback.set_stack_trace([origin(reversed(stack)) or "the network"])  # every later pass keeps it
            return self._constants.call(func, args, kwargs or {})
