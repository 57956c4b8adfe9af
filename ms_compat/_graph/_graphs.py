"""One graph for each signature of a function, and one run of such a graph."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable, Hashable, Sequence
from types import MethodType
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from ms_compat._core import aliasing, release, tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._core.dtypes import Type
from ms_compat._core.state import state
from ms_compat._graph._constants import Constants
from ms_compat._graph._contents import PLAIN, copied
from ms_compat.common.tensor import Tensor

if TYPE_CHECKING:
    from ms_compat.autodiff._passes import GraphPasses

MAX_GRAPHS = 128
"""How many signatures of one function are remembered. The one that was used longest ago goes first."""
_uses = itertools.count()
_SEQUENCES, _BY_VALUE = (tuple, list), (*PLAIN, Type)


class Graph:
    """What a call leaves for the later calls of its signature."""

    def __init__(self, warned: set[str] | None = None, objects: Sequence[Any] = ()) -> None:
        self.constants = Constants(set() if warned is None else warned, objects)
        self.results: dict[Hashable, tuple[Hashable, Any]] = {}
        """The arguments and the result of each call that runs only once."""
        self.plans: dict[Hashable, dict[Hashable, Any]] = {}
        """How to record each forward pass that a gradient will want."""
        self.objects = list(map(weakref.ref, objects))
        """The arguments that count by identity."""
        self.last_use = 0


class Graphs:
    """The graphs of one Cell or function."""

    def __init__(self, owner: int = 0) -> None:
        self._owner = owner
        self._graphs: dict[Hashable, Graph] = {}
        self._warned: set[str] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        return Graphs, ()

    @staticmethod
    def of(owner: Any) -> Graphs:
        """A copy of a Cell has attributes of its own, and so starts without graphs."""
        if (graphs := vars(owner).get("_compiled_graphs")) is None or graphs._owner != id(owner):
            graphs = vars(owner)["_compiled_graphs"] = Graphs(id(owner))
        return graphs

    def find(self, mode: Hashable, args: tuple[Any, ...], kwargs: dict[str, Any], with_shapes: bool) -> Graph:
        objects: list[Any] = []
        key = release.current(), mode, signature((args, kwargs) if kwargs else args, objects, with_shapes)
        graph = self._graphs.get(key)
        # A graph whose first run failed, or whose objects are gone, has nothing to go on with.
        if graph is None or not graph.constants.runs or (objects and not _is_alive(graph)):
            graph = Graph(self._warned, objects)
            others = sorted(self._graphs.items(), key=lambda item: item[1].last_use)[1 - MAX_GRAPHS :]
            self._graphs = {**{other: kept for other, kept in others if _is_alive(kept)}, key: graph}
        graph.last_use = next(_uses)
        return graph


def _is_alive(graph: Graph) -> bool:
    return all(find() is not None for find in graph.objects)


def signature(value: Any, objects: list[Any], with_shapes: bool = True) -> Any:
    """What two arguments share if one graph serves both. `objects` gets the parts that count by identity."""
    if isinstance(value, TensorBase):
        if isinstance(value, ParameterBase):
            form = value._p if value._recipe is None else value._form
            return form.shape, form.dtype, ParameterBase
        if value._is_placeholder:
            return None
        t = value._t
        return t.shape if with_shapes else t.ndim, t.dtype
    if isinstance(value, _SEQUENCES):
        return type(value), *[
            (x._t.shape, x._t.dtype) if type(x) is Tensor and with_shapes else signature(x, objects, with_shapes)
            for x in value
        ]
    if isinstance(value, dict):
        return (tuple(value), *[signature(item, objects, with_shapes) for item in value.values()]) if value else dict
    if isinstance(value, _BY_VALUE):
        return repr(value)
    if isinstance(value, tree.Holder | torch.Tensor | np.ndarray):
        return type(value)
    if isinstance(value, MethodType):  # each read of a method makes a new one
        return signature((value.__func__, value.__self__), objects)
    try:
        weakref.ref(value)
    except TypeError:
        return type(value)
    objects.append(value)
    if isinstance(value, torch.nn.Module):
        return id(value), value.training, vars(value).get("phase")
    return id(value)


class Run:
    """One call of a graph. While it lasts, it is `state.graph`."""

    def __init__(self, graph: Graph, passes: GraphPasses) -> None:
        self.graph, self.constants, self.passes = graph, graph.constants, passes
        self.recordings: list[weakref.ref[Any]] = []
        """Those that may yet be pulled back."""
        self.counts: dict[Hashable, int] = {}
        """How often each `constexpr` has been called, by its arguments."""
        self.views: dict[int, aliasing.GraphView] = {}
        """Those that share writes, by their `id`."""
        self.has_read_values = False
        """Whether the user's code has made an array of a tensor, so that arrays need not be constants."""

    def __call__(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        outer, state.graph = state.graph, self
        try:
            output = function(*[x if type(x) is Tensor else copied(x) for x in args], **(kwargs and copied(kwargs)))
            output = _as_result(output, {*map(id, args), *map(id, kwargs.values())})
        finally:
            state.graph = outer
            self.views.clear()
        self.constants.end_run()
        return output

    def before_write(self, parameter: ParameterBase) -> None:
        """What has been read from a Parameter is a value, so a backward pass must still find it."""
        if self.guards_memory():
            self.passes.note_write(parameter._p, "data")
            aliasing.relocate(parameter)

    def guards_memory(self) -> bool:
        """Whether a backward pass may yet want the value that a Parameter has now."""
        if state.tape is not None or (self.passes.is_learning and self.passes.keeps_journal):
            return True
        while self.recordings and not _is_open(self.recordings[-1]()):
            self.recordings.pop()
        return bool(self.recordings)


def _as_result(output: Any, arguments: set[int]) -> Any:
    """A Parameter or an argument is returned as the value that it has now."""
    if isinstance(output, TensorBase):
        return wrap(output._t.clone()) if isinstance(output, ParameterBase) or id(output) in arguments else output
    if type(output) is tuple:  # the usual result, and each call that is saved counts in a small step
        return tuple(
            [x if type(x) in (Tensor, bool) and id(x) not in arguments else _as_result(x, arguments) for x in output]
        )
    return tree.map_leaves(lambda x: _as_result(x, arguments), output, TensorBase)


def _is_open(recording: Any) -> bool:
    return recording is not None and not recording.is_spent
