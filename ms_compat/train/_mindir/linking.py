"""From the graphs of a MindIR file to steps for the interpreter. All that can be wrong with a file shows here."""

from __future__ import annotations

import functools
import graphlib
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from ms_compat._core import arrays, device, dtypes, release, tree
from ms_compat._core.base import wrap
from ms_compat._core.state import override
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.formats.mindir.model import Graph, Model, Node, Special, TensorType
from ms_compat.formats.stored import Stored
from ms_compat.nn._func_graph import Closure, FuncGraph, Function, Step
from ms_compat.train._mindir import in_place, operators
from ms_compat.train._mindir.python_values import STRUCTURAL

_PASS_THEIR_FIRST_INPUT = "Depend", "Load", "Return", "mutable"
_ONLY_ORDER = "UpdateState", "ControlDepend"
_TOKEN = Special.TOKEN
_STATISTICS = "moving_mean", "moving_variance", "running_mean", "running_var"
_MOST_LISTED = _MAX_VIEWS = 100


def link(model: Model) -> FuncGraph:
    """Raises ValueError for a damaged model, and NotImplementedError for one with operators that we lack."""
    program = _Program(model)
    written_by = max(release.version_in(model.release) or release.NEWEST, release.OLDEST)
    with override(release=written_by):
        for graph in (model.main, *model.functions):
            _Linker(program, graph).link()
    program.check()
    parameters = {key: program.parameter(key) for key in model.weights}
    types = [declared if isinstance(declared, TensorType) else None for declared in model.main.inputs.values()]
    names = {key: weight.name for key, weight in model.weights.items()}
    return FuncGraph(program.functions[model.main.name], types, program.shared, parameters, names, written_by)


class _Program:
    """What the graphs of a model have in common."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.functions = {graph.name: Function(tuple(graph.inputs)) for graph in (model.main, *model.functions)}
        constants = {name: from_file(value) for name, value in model.constants.items()}
        self.tensors = {name: value for name, value in constants.items() if tree.holds(value, Tensor)}
        self.shared: dict[Hashable, Any] = {
            **{name: value for name, value in constants.items() if name not in self.tensors},
            **{name: Closure(function) for name, function in self.functions.items()},
            _TOKEN: _TOKEN,
        }
        self.lacking: dict[str, str] = {}
        """Each operator that cannot run, with the reason if there is more to say."""
        self.certain_calls: dict[str, set[str]] = {name: set() for name in self.functions}
        self.state: set[Hashable] = set()
        """What the network itself keeps up to date, and no optimizer should touch."""
        nodes = [node for graph in (model.main, *model.functions) for node in graph.nodes]
        self.writes_in_place = any(in_place.is_write(node.operator) for node in nodes)
        self.unwritten = model.weights.keys() - {
            name for node in nodes if node.operator != "Load" for name in node.inputs
        }
        """The weights that only `Load` reads."""
        self._settings: dict[int, dict[str, Any]] = {}
        self.passes_views = self.writes_arguments = False

    def check(self) -> None:
        if len(self.functions) <= len(self.model.functions):
            raise ValueError("it is damaged: two of its graphs have one name")
        try:
            graphlib.TopologicalSorter(self.certain_calls).prepare()
        except graphlib.CycleError as error:
            raise ValueError(f"it has a cycle: the graph {error.args[1][0]!r} calls itself without end") from None
        if self.passes_views and self.writes_arguments:
            self.lacking["Inplace*"] = "in a branch or a loop that is given a view"
        if self.lacking:
            listed = [f"{name!r} ({why})" if why else repr(name) for name, why in sorted(self.lacking.items())]
            more = f" and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
            raise NotImplementedError(f"ms_compat lacks these operators: {', '.join(listed[:_MOST_LISTED])}{more}")

    def settings(self, node: Node) -> dict[str, Any]:
        """Nodes share those of their primitive, which may hold tensors."""
        if id(node.settings) not in self._settings:
            self._settings[id(node.settings)] = {name: from_file(value) for name, value in node.settings.items()}
        return self._settings[id(node.settings)]

    def parameter(self, key: str) -> Parameter:
        weight = self.model.weights[key]
        parameter = Parameter._around(from_file(weight.value), weight.name)
        is_state = key in self.state or weight.name.endswith(_STATISTICS)
        parameter.requires_grad = dtypes.is_inexact(parameter._t.dtype) and not is_state
        return parameter


def from_file(value: Any) -> Any:
    """A constant or a setting, with our tensors and types in it."""
    if isinstance(value, tuple | list):
        return type(value)(map(from_file, value))
    if isinstance(value, Stored):
        return wrap(arrays.from_numpy(value.array(), copy=False))
    return dtypes.from_numpy_dtype(value) if isinstance(value, np.dtype) else value


class _View(NamedTuple):
    step: Step
    """It takes the view from its first input."""
    writes_before: int


class _Linker:
    """Links one graph. Nodes run in the file's order, which makes the tokens that order them needless."""

    def __init__(self, program: _Program, graph: Graph) -> None:
        self._program, self._graph = program, graph
        self._steps: list[Step] = []
        self._needed: set[int] = set()
        """The steps that run even if nothing reads their result."""
        self._names: dict[str, Hashable] = {
            name: _TOKEN if declared is _TOKEN else name for name, declared in graph.inputs.items()
        }
        """For each value so far, the name that steps know it by."""
        self._closures: dict[Hashable, str] = {}
        """The graph of each value that `Partial` has made."""
        self._views: dict[Hashable, _View] = {}
        self._writes = 0

    def link(self) -> None:
        for node in self._graph.nodes:
            if node.output in self._names:
                raise ValueError(f"it is damaged: two nodes are named {node.output!r}")
            name = self._node(node, [self._resolve(name) for name in node.inputs])
            self._names[node.output] = _TOKEN if node.type is _TOKEN else name
        function = self._program.functions[self._graph.name]
        function.output = self._read(self._resolve(self._graph.output), copy=True)
        function.steps = self._scheduled(function.output)

    def _resolve(self, name: str) -> Hashable:
        program = self._program
        if name in self._names:
            return self._names[name]
        if name in program.shared or name in program.tensors or name in program.model.weights:
            return _TOKEN if program.shared.get(name) is _TOKEN else name
        raise ValueError(f"it is damaged, cut short or has a cycle: {name!r} is used before anything defines it")

    def _node(self, node: Node, inputs: list[Hashable]) -> Hashable:
        label = f"{node.operator!r} at {node.scope!r}" if node.scope else repr(node.operator)
        if node.is_call:
            return self._call(node.output, self._resolve(node.operator), inputs)
        if node.operator in _ONLY_ORDER:
            return _TOKEN
        if node.operator == "Load" and self._program.writes_in_place and set(inputs[:1]) - self._program.unwritten:
            # Its readers may come after a later write.
            self._add(Step(node.output, in_place.snapshot, (self._read(inputs[0], copy=True),), label), is_needed=False)
            return node.output
        if node.operator in _PASS_THEIR_FIRST_INPUT:
            if not inputs:
                raise ValueError(f"it is damaged: {label} has no input")
            return inputs[0]
        if node.operator in STRUCTURAL:
            self._structural(Step(node.output, STRUCTURAL[node.operator], tuple(inputs), label), node.operator)
            return node.output
        operands = [name for name in inputs if name is not _TOKEN]
        if (kernel := self._kernel(node, operands)) is None:
            return node.output
        if node.operator.startswith("BatchNorm"):
            self._program.state.update(operands[3:5])
        elif node.operator.startswith("Assign"):
            self._program.state.update(operands[:1])
        is_view = in_place.is_view(node.operator)
        has_effects = not is_view and len(operands) < len(inputs)
        read = tuple(self._read(name, copy=has_effects) for name in operands)
        step = Step(node.output, kernel, read, label)
        if in_place.is_write(node.operator) and operands:
            return self._write(step)
        if is_view and operands and self._program.writes_in_place:
            self._views[node.output] = _View(step, self._writes)
        self._add(step, is_needed=not is_view)
        self._writes += has_effects
        return node.output

    def _kernel(self, node: Node, operands: list[Hashable]) -> Callable[..., Any] | None:
        known = [self._program.shared.get(name, operators.COMPUTED) for name in operands]
        try:
            return operators.kernel(node, self._program.settings(node), known)
        except operators.Lacking as error:
            self._program.lacking.setdefault(node.operator[:100], str(error)[:200])
            return None

    def _structural(self, step: Step, operator: str) -> None:
        first = step.inputs[0] if step.inputs else None
        step = step._replace(inputs=tuple(self._read(name, copy=True) for name in step.inputs))
        if operator == "Partial" and (graph := self._graph_of(first)) is not None:
            self._closures[step.output] = graph
            self._program.passes_views |= any(name in self._views for name in step.inputs)
        elif operator == "TupleGetItem" and first in self._views:
            self._views[step.output] = _View(step, self._writes)
        self._add(step, is_needed=False)

    def _graph_of(self, function: Any) -> str | None:
        return function if function in self._program.functions else self._closures.get(function)

    def _call(self, output: str, function: Hashable, inputs: list[Hashable]) -> Hashable:
        if (graph := self._graph_of(function)) is not None:
            self._program.certain_calls[self._graph.name].add(graph)
        self._program.passes_views |= any(name in self._views for name in inputs)
        self._add(Step(output, None, tuple(self._read(name, copy=True) for name in (function, *inputs)), "a call"))
        self._writes += 1
        return output

    def _write(self, step: Step) -> Hashable:
        """An in-place operator works on a copy, which then takes its target's place in the tensor that owns it."""
        chain = self._chain(step.inputs[0])
        owner = chain[0].inputs[0] if chain else step.inputs[0]
        new: Hashable = (step.output, "new")
        self._add(step._replace(output=new, kernel=functools.partial(in_place.on_a_copy, step.kernel)))
        takes: Any = [(view.kernel, len(view.inputs) - 1) for view in chain]
        arguments = tuple(name for view in chain for name in view.inputs[1:])
        self._add(Step(step.output, functools.partial(in_place.write, takes), (owner, new, *arguments), step.label))
        self._program.writes_arguments |= owner in self._graph.inputs and self._graph is not self._program.model.main
        self._writes += 1
        return step.inputs[0]

    def _chain(self, name: Hashable) -> list[Step]:
        """The steps that take a view from the tensor that owns its memory."""
        chain = []
        while name in self._views:
            chain.append(self._views[name].step)
            name = chain[-1].inputs[0]
            if len(chain) > _MAX_VIEWS:
                raise ValueError(f"it takes more than {_MAX_VIEWS} views, one of another")
        return chain[::-1]

    def _read(self, name: Hashable, copy: bool) -> Hashable:
        """Make `name` ready for the next step. A constant that may be written to, or get out, needs a `copy`."""
        if name in self._program.tensors and name not in self._names:
            local = name, len(self._steps)
            kernel = functools.partial(_constant, self._program.tensors[name], copy)
            self._add(Step(local, kernel, (), "a constant"), is_needed=False)
            return local
        for step in self._chain(name):
            if self._views[step.output].writes_before < self._writes:
                self._views[step.output] = _View(step, self._writes)
                self._add(step, is_needed=False)
        return name

    def _add(self, step: Step, is_needed: bool = True) -> None:
        if is_needed:
            self._needed.add(len(self._steps))
        self._steps.append(step)

    def _scheduled(self, output: Hashable) -> list[Step]:
        """The steps that matter, each with the values that no later one reads."""
        live, steps = {output}, []
        for place, step in reversed(list(enumerate(self._steps))):
            if step.output in live or place in self._needed:
                last_uses = {step.output, *step.inputs} - live
                live.discard(step.output)
                live.update(step.inputs)
                steps.append(step._replace(last_uses=tuple(last_uses)))
        return steps[::-1]


def _constant(value: Any, copy: bool) -> Any:
    return tree.map_leaves(lambda x: wrap(x._t.to(device.current(), copy=copy)), value, Tensor)
