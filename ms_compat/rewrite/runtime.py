"""What the code from `SymbolTree.get_code` imports."""

from __future__ import annotations

import copy
import functools
import operator
import types
import weakref
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import torch

from ms_compat.common import Parameter
from ms_compat.nn import Cell, CellDict, CellList, SequentialCell
from ms_compat.rewrite import _source
from ms_compat.rewrite._names import Namer


class Parts(dict[str, Any]):
    """The objects that source cannot spell, such as inserted layers, by name."""

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"The code needs the object {name!r} from its SymbolTree, which is gone. Set parts[{name!r}].")


_parts: weakref.WeakValueDictionary[str, Parts] = weakref.WeakValueDictionary()


def parts_of(key: str) -> Parts:
    """The parts of one SymbolTree. In another process there are none, until the user supplies them."""
    return _parts.setdefault(key, Parts())


class _Scope(dict[str, Any]):
    """Some names, in front of those that `function` sees."""

    def __init__(self, function: Any, names: Mapping[str, Any]) -> None:
        super().__init__(names, __builtins__=function.__builtins__, __name__=function.__module__)
        self._function = function

    def __missing__(self, name: str) -> Any:
        if (value := _source.global_value(self._function, name)) is _source.UNKNOWN:
            raise KeyError(name)
        return value


def like(original: Any, /, **names: Any) -> Callable[[Any], Any]:
    """Give a function the globals, the closure, the `super()` and the decorators of `original`, and also `names`."""
    *wrappers, written = _source.wrappers(original)
    cells = _source.closure(written)

    def decorate(function: Any) -> Any:
        scope = _Scope(written, names) if names or cells.keys() - {"__class__"} else written.__globals__
        function = _remade(function, scope, [cells[name] for name in function.__code__.co_freevars])
        for wrapper in reversed(wrappers):
            closure = _closure_with(wrapper, wrapper.__wrapped__, function)
            function = functools.update_wrapper(_remade(wrapper, wrapper.__globals__, closure), function)
        return function

    return decorate


def _closure_with(function: Any, old: Any, new: Any) -> list[types.CellType]:
    return [types.CellType(new) if _source.holds(cell, old) else cell for cell in function.__closure__]


def _remade(function: Any, scope: dict[str, Any], closure: list[types.CellType]) -> Any:
    new = types.FunctionType(function.__code__, scope, function.__name__, function.__defaults__, tuple(closure))
    new.__kwdefaults__, new.__qualname__ = function.__kwdefaults__, function.__qualname__
    vars(new).update(vars(function))
    return new


class Edits:
    """How a rewritten Cell's members differ from the original's. Nothing here changes the original."""

    def __init__(self) -> None:
        self._successors: dict[int, Any] = {}
        self._added: dict[str, Any] = {}

    def rebuild(self, cell: Cell, cls: type) -> None:
        """Use `cls(cell)` in place of `cell`."""
        self._successors[id(cell)] = cls(cell)

    def refill(self, container: Any, members: list[Any]) -> None:
        """Use a container of `members`, among which a number stands for the original member at that place."""
        old = _members(container)
        keys = list(container._modules) if isinstance(container, Cell) else []
        own_keys = {key for key in getattr(container, "_own_keys", ()) if not key.isdigit()}
        cells = [self._successor(old[member]) if isinstance(member, int) else member for member in members]
        if isinstance(container, list):
            self._successors[id(container)] = cells
            return
        new = self._successors[id(container)] = _twin(container)
        for key in keys[: len(old)]:
            del vars(new)[key], new._modules[key]
        others = dict(new._modules)
        new._modules.clear()
        for index, (member, cell) in enumerate(zip(members, cells, strict=True)):
            named = isinstance(member, int) and keys[member] in own_keys
            Cell._set_child(new, keys[member] if named else str(index), cell)
        new._modules.update(others)
        vars(new)["_own_keys"] = own_keys & new._modules.keys()
        if isinstance(new, SequentialCell):
            vars(new)["cell_list"] = cells

    def add(self, name: str, value: Any) -> None:
        self._added[name] = value

    def apply(self, new: Cell, original: Cell) -> None:
        """Make the empty `new` hold what `original` holds, with these edits."""
        _copy_state(new, self._successors.get(id(original), original))
        vars(new).pop("construct", None)
        self._update(new, original)
        for name, value in self._added.items():
            vars(new)[name] = value
            if isinstance(value, torch.nn.Module):
                new._modules[name] = value
            elif isinstance(value, Parameter):
                new._set_parameter(name, value)

    def _update(self, new: Cell, original: Cell) -> None:
        for name, value in list(vars(new).items()):
            vars(new)[name] = self._successor(_rebound(value, original, new))

    def _successor(self, value: Any) -> Any:
        """What stands for `value` now. A container that holds a replaced Cell is copied."""
        if not self._successors or id(value) in self._successors:
            return self._successors.get(id(value), value)
        members = value._modules.values() if isinstance(value, SequentialCell | CellList | CellDict) else ()
        if any(self._successor(member) is not member for member in members):
            new = self._successors[id(value)] = _twin(value)
            self._update(new, value)
            return new
        return _mapped(lambda item: self._successor(item) if isinstance(item, Cell) else item, value)


def _rebound(value: Any, original: Cell, new: Cell) -> Any:
    """A stored method, `partial` or lambda of `original`, as one of `new`. Otherwise it would miss edits and modes."""
    if isinstance(value, types.MethodType) and value.__self__ is original:
        is_named = getattr(type(original), value.__name__, None) is value.__func__
        return types.MethodType(getattr(type(new), value.__name__) if is_named else value.__func__, new)
    if type(value) is functools.partial and (function := _rebound(value.func, original, new)) is not value.func:
        return functools.partial(function, *value.args, **value.keywords)
    if isinstance(value, types.FunctionType) and any(_source.holds(cell, original) for cell in value.__closure__ or ()):
        return _remade(value, value.__globals__, _closure_with(value, original, new))
    return _mapped(lambda item: _rebound(item, original, new) if callable(item) else item, value)


def _mapped(function: Callable[[Any], Any], value: Any) -> Any:
    """A plain list, tuple or dict with `function` applied to its items. It is copied only if one of them changes."""
    if type(value) not in (list, tuple, dict):
        return value
    items = list(value.values() if isinstance(value, dict) else value)
    found = list(map(function, items))
    if all(map(operator.is_, found, items)):
        return value
    return dict(zip(value, found, strict=True)) if isinstance(value, dict) else type(value)(found)


def _members(container: Any) -> list[Any]:
    return list(container.cell_list if isinstance(container, SequentialCell) else container)


def _twin(cell: Any) -> Any:
    new = object.__new__(type(cell))
    _copy_state(new, cell)
    return new


def _copy_state(new: Cell, original: Cell) -> None:
    """Share the members, but not the registries that list them. `setattr` would rename the Parameters."""
    state = vars(new)
    state.update(vars(original))
    blank = SequentialCell() if isinstance(original, SequentialCell | CellList) else Cell()
    for name, registry in vars(blank).items():
        if isinstance(registry, dict | set | list) and name in state:
            (registry.extend if isinstance(registry, list) else registry.update)(state[name])
            state[name] = registry
    new._buffers.owners.update(original._buffers.owners)
    if original._cell_hooks is not None:
        hooks = state["_cell_hooks"] = copy.copy(original._cell_hooks)
        hooks._registered = {kind: registered.copy() for kind, registered in hooks._registered.items()}


def name_new_parameters(new: Cell, original: Cell) -> None:
    """Name by their paths the Parameters that edits brought, and those that no longer have a name of their own."""
    old = list(original.get_parameters())
    counts, kept = Counter(parameter.name for parameter in old), set(map(id, old))
    names = Namer(counts)
    for path, parameter in new.parameters_and_names():
        if id(parameter) not in kept or (counts[parameter.name] > 1 and path != parameter.name):
            parameter.name = names.fresh(path)
