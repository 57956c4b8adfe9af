"""The weights of a torch Module inside a Cell, as Parameters of that Cell.

Such a Parameter is borrowed: its `_p` is the Module's own tensor, so a load or an update reaches the Module. The Module
keeps its Parameters, so that each has one identity and one name, however many Cells hold the Module.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import torch

from ms_compat.common.parameter import Parameter
from ms_compat.nn._members import Members, join

_TABLE = "_ms_compat_parameters"


def modules_of(owner: torch.nn.Module, path: str = "", into_cells: bool = False) -> Iterator[tuple[str, Any]]:
    """`owner` and the Modules below it, each once. Unless `into_cells` is set, it stops short of other Cells."""
    waiting, seen = [(path, owner)], set()
    while waiting:
        path, module = waiting.pop()
        if id(module) not in seen:
            seen.add(id(module))
            yield path, module
            for name, child in reversed(list(module._modules.items())):
                if child is not None and (into_cells or not isinstance(child, Members)):
                    waiting.append((join(path, name), child))


def cells_in(module: torch.nn.Module, path: str = "") -> Iterator[tuple[str, Any]]:
    """The outermost Cells inside a torch Module."""
    for prefix, holder in modules_of(module, path):
        yield from ((join(prefix, name), x) for name, x in holder._modules.items() if isinstance(x, Members))


def parameters_in(member: torch.nn.Module) -> Iterator[tuple[str, Parameter]]:
    """`parameters_and_names` of a Cell or of a torch Module."""
    if isinstance(member, Members):
        return member.parameters_and_names()
    found = {id(parameter): (path, parameter) for path, parameter in reversed([*_all_in(member)])}
    return reversed(found.values())


def _all_in(module: torch.nn.Module) -> Iterator[tuple[str, Parameter]]:
    yield from Lenders(module).parameters(module, "")
    for path, cell in cells_in(module):
        yield from cell.parameters_and_names(path)


def check_all_state_is_borrowed(root: torch.nn.Module) -> None:
    """A Module may put more than its parameters and buffers in its state dict, as a quantized one does."""
    for path, module in modules_of(root, into_cells=True):
        if not isinstance(module, Members):
            state: dict[str, Any] = {}
            module._save_to_state_dict(state, "", True)
            if others := state.keys() - {name for _, name in _weights(module)}:
                raise NotImplementedError(
                    f"a checkpoint cannot hold {join(path, min(others))!r}, which is neither a parameter nor a buffer "
                    "of its torch Module. Use torch.save on the state dict."
                )


class Lenders:
    """One pass over the torch Modules below `root`, in which a tensor has one Parameter, wherever it is tied."""

    def __init__(self, root: torch.nn.Module) -> None:
        self._root = root

    @functools.cached_property
    def _by_tensor(self) -> dict[int, Parameter]:
        cells = (x for _, x in modules_of(self._root, into_cells=True) if isinstance(x, Members))
        return {
            id(parameter._p): parameter
            for cell in cells
            for parameter in cell._params.values()
            if not parameter._recipe
        }

    def parameters(self, owner: torch.nn.Module, path: str) -> Iterator[tuple[str, Parameter]]:
        """Those of `modules_of(owner)`, by path."""
        for prefix, module in modules_of(owner, path):
            for registry, name in _weights(module):
                table = vars(module).setdefault(_TABLE, {})
                table[name] = self._parameter(table.get(name), registry, name, join(prefix, name))
                yield join(prefix, name), table[name]

    def _parameter(self, last: Parameter | None, registry: dict[str, Any], name: str, path: str) -> Parameter:
        """The Parameter for one place. Since `last` was that, torch may have replaced, tied or untied its tensor."""
        tensor = registry[name]
        if last is not None:
            if last._lent is not None:
                return last
            others = tuple(place for place in last._places if place[0] is not registry or place[1] != name)
            last._places = others
            if last._is_borrowed and not any(there[key] is last._p for there, key in others if key in there):
                last._p = tensor
        if (parameter := self._by_tensor.get(id(tensor))) is None:
            parameter = last if last is not None and last._p is tensor else Parameter._borrowing(tensor, path)
            self._by_tensor[id(tensor)] = parameter
        parameter._places += ((registry, name),)
        return parameter


def _weights(module: torch.nn.Module) -> Iterator[tuple[dict[str, Any], str]]:
    """The places of its own parameters and persistent buffers, but for those that are a Cell's in MindSpore's terms."""
    for registry in (module._parameters, module._buffers):
        for name in list(registry.keys()):
            is_native = name in getattr(registry, "owners", ())
            if not is_native and registry[name] is not None and name not in module._non_persistent_buffers_set:
                yield registry, name
