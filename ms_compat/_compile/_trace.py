"""Recording the kernels of one eager call, its backward passes and updates among them, as a `torch.fx` graph."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import fx
from torch.multiprocessing.reductions import StorageWeakRef
from torch.utils.weak import WeakTensorKeyDictionary

from ms_compat._compile import _collectives, _kernels
from ms_compat._compile._collectives import Collective
from ms_compat._compile._watch import Place, users_place
from ms_compat._core import tree
from ms_compat._core.aten import Operator, aten, out_of_place, written
from ms_compat._core.recorder import Call, Recorder
from ms_compat._core.state import override

_DYNAMIC = "it needs the values of a tensor in Python"


class Trace(Recorder):
    """The graph takes the call's tensor arguments, and then `held`. Nothing here changes what the call does."""

    PASSING_ON = (aten.detach.default, aten.lift_fresh.default)

    def __init__(self, arguments: Sequence[torch.Tensor]) -> None:
        super().__init__()
        self.graph = fx.Graph()
        self.held: list[torch.Tensor] = []
        """Weights and other tensors from outside the call, and the constants that it made."""
        self.constants: set[int] = set()
        """The positions of those constants in `held`."""
        self.frozen: list[torch.Tensor] = []
        """Those of `held` on which a value that Python read depends."""
        self.written_inputs: list[int] = []
        """The positions of the graph's inputs that it writes to."""
        self.actions: list[tuple[Callable[..., None], int]] = []
        """What `after_graph` was given, and how many of the graph's first outputs each takes in turn."""
        self.first_turn: int | None = None
        """If it has collectives, the position of the input that says whether they are sent."""
        self.obstacle: tuple[Place, str] | None = None
        """Where and why the graph stopped being true to the call."""
        self._nodes = WeakTensorKeyDictionary()
        self._inputs: dict[fx.Node, torch.Tensor | None] = {}
        self._outputs: list[fx.Node] = []
        self._reads: list[tuple[fx.Node, Place]] = []
        self._written: set[StorageWeakRef] = set()
        self._homes: dict[fx.Node, fx.Node] = {}
        self._turn: fx.Node | None = None
        for t in arguments:
            self._hold(t, self._placeholder(None))

    def __torch_dispatch__(self, kernel: Operator, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if self.is_recording and kernel.namespace == "c10d":
            call = Call(kernel, args, kwargs or {})
            if (collective := Collective.of(call)) is not None:
                self._communicate(collective)
                return call.run()
        return super().__torch_dispatch__(kernel, types, args, kwargs)

    def refuse(self, reason: str, place: Place | None = None) -> None:
        self.obstacle, self.is_recording = self.obstacle or (place or users_place(), reason), False

    def read(self, t: torch.Tensor) -> None:
        """Python gets the values of `t`. `finish` decides whether they can differ from call to call."""
        if self.is_recording:
            self._reads.append((self.node(t), users_place()))

    def defer(self, action: Callable[..., None], tensors: Sequence[torch.Tensor]) -> None:
        if self.is_recording:
            self._outputs += map(self.node, tensors)
            self.actions.append((action, len(tensors)))
        recording, self.is_recording = self.is_recording, False
        try:
            with override(trace=None):
                action(*tensors)
        finally:
            self.is_recording = recording

    def move(self, t: torch.Tensor, memory: torch.Tensor) -> None:
        """`t` is about to leave its memory for `memory`. Compiled code copies that back to its input at the end."""
        if self.is_recording:
            old = self.node(t)
            home = self._homes.pop(old, old)
            self._nodes[t] = self.node(memory)
            if home in self._inputs:
                self._homes[self._nodes[t]] = home

    def finish(self, results: Sequence[torch.Tensor]) -> None:
        if self.is_recording:
            for node, home in self._homes.items():
                self._written.add(home.meta["storage"])
                self.graph.call_function(aten.copy_.default, (home, node))
            if self._turn is not None:
                self._outputs.append(self._turn)
                self.actions.append((lambda turn: None, 1))
            self.graph.output((*self._outputs, *map(self.node, results)))
        self.is_recording = False
        self.written_inputs = [i for i, node in enumerate(self._inputs) if node.meta.get("storage") in self._written]
        checked: set[fx.Node] = set()
        for node, place in self._reads:
            if not self._freeze(node, checked):
                self.refuse(_DYNAMIC, place)

    def drop_graph(self) -> None:
        """Once it is compiled, only its inputs and its actions are wanted."""
        self.graph, self._turn = fx.Graph(), None
        for nodes in self._nodes, self._inputs, self._outputs, self._reads, self._homes:
            nodes.clear()

    def repeats(self, other: Trace) -> bool:
        """Whether the two calls ran the same kernels on the same tensors."""
        return (
            str(self.graph) == str(other.graph)
            and self.constants == other.constants
            and all(
                _equal(a, b) if i in self.constants else a is b
                for i, (a, b) in enumerate(zip(self.held, other.held, strict=True))
            )
        )

    def _admitted(self, call: Call) -> Call:
        if reason := _kernels.obstacle(*call):
            self.refuse(reason)
        else:
            self._written.update(map(_storage, _statistics(call.kernel, call.args)))
        return call

    def _pass_on(self, call: Call) -> Any:
        result = call.run()
        if call.kernel is aten.detach.default:
            self._nodes[result] = self.node(call.args[0])
        else:
            self.constants.add(len(self.held))
            self._hold(result, self.graph.call_function(aten.clone.default, (self._placeholder(result.clone()),)))
        return result

    def _ask(self, call: Call) -> None:
        if torch.Tag.data_dependent_output in call.kernel.tags:  # others only ask about shapes and types
            for t in tree.leaves(call.args, torch.Tensor):
                self.read(t)

    def _write(self, call: Call) -> Any:
        result = self._compute(call)
        targets = [call.args[i] for i in written(call.kernel) if i < len(call.args)], call.kwargs.get("out")
        self._written.update(map(_storage, tree.leaves(targets, torch.Tensor)))
        return result

    def _communicate(self, collective: Collective) -> None:
        if self._turn is None:
            self.first_turn = len(self._inputs)
            self.constants.add(len(self.held))
            self._turn = self._placeholder(torch.tensor(True, device="cpu"))
        targets, *others = tree.map_leaves(self.node, tuple(collective), torch.Tensor)
        node = self.graph.call_function(_collectives.operator(), (self._turn, targets, *others))
        self._turn, *values = self._parts(node, [self._turn, *targets])
        for t, target, value in zip(collective.targets, targets, values, strict=True):
            self._hold(t, self.graph.call_function(aten.copy_.default, (target, value)))
            self._written.add(_storage(t))

    def _append(self, target: Operator, args: Any, kwargs: dict[str, Any], result: Any) -> list[Any]:
        if _kernels.holds_sparse(result):
            self.refuse(_kernels.SPARSE)
            return []
        if torch.Tag.inplace_view in target.tags:  # the tensors that share its node must keep their shape
            target = out_of_place(target) or target
        return self._parts(_kernels.append(self.graph, target, args, kwargs, result), result)

    def _parts(self, node: fx.Node, value: Any) -> list[Any]:
        if not isinstance(value, tuple | list):
            return [node]
        return [x if x is None else self.graph.call_function(operator.getitem, (node, i)) for i, x in enumerate(value)]

    def _bind(self, t: Any, node: fx.Node, call: Call, index: int) -> None:
        if isinstance(t, torch.Tensor):
            self._hold(t, node)
        elif isinstance(t, tuple | list):
            for item, part in zip(t, self._parts(node, t), strict=True):
                self._bind(item, part, call, index)

    def _hold(self, t: torch.Tensor, node: fx.Node) -> None:
        self._nodes[t], node.meta["storage"] = node, _storage(t)

    def node(self, t: torch.Tensor) -> fx.Node:
        if t not in self._nodes:
            if not _kernels.is_plain(t):
                self.refuse(_kernels.NOT_PLAIN)
            self._hold(t, self._placeholder(t))
        return self._nodes[t]

    def _placeholder(self, held: torch.Tensor | None) -> fx.Node:
        last = next(reversed(self._inputs), None)
        with self.graph.inserting_after(last) if last else self.graph.inserting_before():
            node = self.graph.placeholder(f"input_{len(self._inputs)}")
        self._inputs[node] = held
        if held is not None:
            self.held.append(held)
        return node

    def _freeze(self, node: fx.Node, checked: set[fx.Node]) -> bool:
        """Whether the value of `node` follows from held tensors that the call leaves alone. Those become `frozen`."""
        pending = [node]
        while pending:
            if (node := pending.pop()) in checked:
                continue
            checked.add(node)
            is_random = torch.Tag.nondeterministic_seeded in getattr(node.target, "tags", ())
            if is_random or node.meta.get("storage") in self._written:
                return False
            if node in self._inputs:
                if (held := self._inputs[node]) is None:
                    return False
                self.frozen.append(held)
            pending += node.all_input_nodes
        return True


def _statistics(kernel: Operator, args: Any) -> list[torch.Tensor]:
    """The running statistics that a batch normalization in training updates, although its schema does not say so."""
    updates = kernel in (aten.native_batch_norm.default, aten.cudnn_batch_norm.default) and args[5]
    return tree.leaves(args[3:5], torch.Tensor) if updates else []


def _storage(t: torch.Tensor) -> StorageWeakRef:
    return StorageWeakRef(t.untyped_storage())


def _equal(a: torch.Tensor, b: torch.Tensor) -> bool:
    return (a.shape, a.dtype) == (b.shape, b.dtype) and bool(((a == b) | ((a != a) & (b != b))).all())
