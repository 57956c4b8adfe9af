"""GraphCell, the Cell of a network that was loaded from a MindIR file."""

from __future__ import annotations

from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.nn._func_graph import FuncGraph
from ms_compat.nn.cell import Cell

_MAX_PATH_PARTS = 32


class GraphCell(Cell):
    """Runs what `mindspore.load` returned. `params_init` gives Parameters other values, by name.

    A Parameter named "head.weight" is the member `head.weight`, of a Cell that only holds it. So checkpoints of the
    network that was exported fit this one. Cells of one graph share the Parameters that `params_init` does not name.
    """

    @api
    def __init__(
        self, graph: FuncGraph, params_init: dict[str, Tensor] | None = None, obf_random_seed: int | None = None
    ) -> None:
        super().__init__()
        checks.unsupported("obf_random_seed", obf_random_seed)
        self.graph = checks.instance("graph", graph, FuncGraph)
        given = {} if params_init is None else checks.instance("params_init", params_init, dict)
        for name, value in given.items():
            if not isinstance(name, str) or not isinstance(value, Tensor):
                raise TypeError(f"'params_init' must map names to Tensors, but has {name!r}: {summarize(value)}.")
        self._places: dict[str, tuple[Cell, str]] = {}
        holders: dict[tuple[str, ...], Cell] = {(): self}
        for key, parameter in graph.parameters.items():
            name = graph.names[key]
            self._places[key] = _place(_initialized(parameter, name, given.get(name)), name, holders)

    def construct(self, *inputs: Any) -> Any:
        return self.graph.run(inputs, {key: getattr(*place) for key, place in self._places.items()})


def _initialized(parameter: Parameter, name: str, value: Tensor | None) -> Parameter:
    if value is None:
        return parameter
    if (value.shape, value.dtype) != (parameter.shape, parameter.dtype):
        raise ValueError(f"{name!r} in 'params_init' must be {summarize(parameter)}, but got {summarize(value)}.")
    return Parameter(value.copy(), name, parameter.requires_grad)


def _place(parameter: Parameter, name: str, holders: dict[tuple[str, ...], Cell]) -> tuple[Cell, str]:
    """Make `parameter` a member at the path `name`. `holders` has the Cells that were made for earlier paths."""
    *path, last = name.split(".", _MAX_PATH_PARTS)
    holder = holders[()]
    for depth, part in enumerate(path, 1):
        if (prefix := tuple(path[:depth])) not in holders:
            holders[prefix] = Cell()
            holder.insert_child_to_cell(_free_name(holder, part), holders[prefix])
        holder = holders[prefix]
    holder.insert_param_to_cell(member := _free_name(holder, last), parameter)
    parameter.name = name
    return holder, member


def _free_name(holder: Cell, part: str) -> str:
    """A file may use any name, such as "training"."""
    name = part.replace(".", "_") or "_"
    while hasattr(holder, name):
        name += "_"
    return name
