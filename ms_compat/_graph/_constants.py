"""The Python values that a graph has read. It goes on with them, whatever happens to them between its runs."""

from __future__ import annotations

import argparse
import functools
import inspect
import operator
import sys
import warnings
import weakref
from collections.abc import Callable, Iterable
from types import CellType, FunctionType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

import torch

from ms_compat._core import naming
from ms_compat._core.base import TensorBase
from ms_compat._graph import _functions
from ms_compat._graph._contents import CONTAINERS, LISTS, PLAIN, contents_of, copied, is_same, parts, restored

_LIBRARIES = frozenset([*sys.stdlib_module_names, naming.OURS, naming.THEIRS, "torch", "numpy"])
_ABSENT = object()


class _Constant:
    """A value as it was first read."""

    __slots__ = ("contents", "fetch", "is_flat", "run", "shown", "value")

    def __init__(self, value: Any, fetch: Callable[[Any], Any]) -> None:
        self.value, self.fetch = value, fetch
        self.contents = contents_of(value)
        self.is_flat = self.contents is None
        """Nothing inside the value can change."""
        self.run, self.shown = -1, None
        """The copy that the code of one run gets, and which run that is."""

    def is_same(self, live: Any) -> bool:
        return is_same(self.value, self.contents, live)


class _Holder(dict[str, Any]):
    """What each name of one object or namespace is: a `_Constant`, a getter, or None for a variable."""

    def __init__(self, holder: Any) -> None:
        named = holder if isinstance(holder, type | ModuleType) else type(holder)
        self.label = "" if named in (dict, FunctionType) else named.__name__
        try:
            self.find: Callable[[], Any] = weakref.ref(holder)
        except TypeError:
            self.find = lambda: holder


class _Check:
    """A quick test that nothing has happened to the settings of one Cell. It is made for each call of a layer."""

    def __init__(self, cell: torch.nn.Module, entries: dict[str, _Constant]) -> None:
        self._find = weakref.ref(cell)
        self._flat = [(name, entry.value) for name, entry in entries.items()]
        self._tensors = [(e.value, e.contents) for e in entries.values() if isinstance(e.contents, torch.Tensor)]
        self._deep = [e for e in entries.values() if not e.is_flat and not isinstance(e.contents, torch.Tensor)]

    def expect_none(self, names: Iterable[str]) -> None:
        self._flat += [(name, None) for name in names]

    def holds(self, cell: torch.nn.Module) -> bool:
        attributes = cell.__dict__
        for name, value in self._flat:
            if attributes.get(name) is not value:
                return False
        for x, t in self._tensors:
            if x._t is not t:
                return False
        for entry in self._deep:
            if not is_same(entry.value, entry.contents, entry.value):
                return False
        return self._find() is cell


class Constants:
    """The first run reads the real values. What changes during it, or is ever assigned in a run, is a variable."""

    def __init__(self, warned: set[str], arguments: Iterable[Any]) -> None:
        self.runs = 0
        """How many runs have ended."""
        self._holders: dict[int, _Holder] = {}
        self.plain_cells: dict[int, _Check] = {}
        self._checks: dict[int, _Check] = {}
        self._known: dict[int, Any] = dict.fromkeys(map(id, arguments))
        """The objects that outlive a run: the constants, and the arguments that count by identity, not held."""
        self._foreign: set[int] = set()
        """Those of them that hold no settings of the user's, such as a library's module."""
        self._warned = warned

    def attribute(self, holder: Any, name: str) -> Any:
        if (entries := self._entries(holder)) is None:
            return getattr(holder, name)
        if (entry := entries.get(name, _ABSENT)) is _ABSENT:
            entry = self._first_read(entries, holder, name)
        if type(entry) is _Constant:
            live = getattr(holder, name, _ABSENT)
            return live if entry.is_flat and live is entry.value else self._read(entries, name, entry, live)
        return getattr(holder, name) if entry is None else _functions.rewritten(entry)(holder)

    def variable(self, scope: dict[str, Any] | FunctionType, name: str, live: Any) -> Any:
        """A global, or a free variable of a function."""
        if (entries := self._entries(scope, is_scope=True)) is None:
            return live
        if (entry := entries.get(name, _ABSENT)) is _ABSENT:
            entry = self._keep(entries, name, live, lambda scope: _variables(scope).get(name, live))
        if entry is None or (entry.is_flat and live is entry.value):
            return live
        return self._read(entries, name, entry, live)

    def settings(self, cell: torch.nn.Module) -> dict[str, Any] | None:
        """The attributes that our own layer or optimizer reads and that have changed, with their old values."""
        if (check := self._checks.get(id(cell))) is not None and check.holds(cell):
            return None
        if (entries := self._entries(cell)) is None:
            return None
        attributes, old, kept = vars(cell), {}, {}
        for name in _names_read_by(type(cell)) & attributes.keys():  # type: ignore[arg-type]
            if (entry := entries.get(name, _ABSENT)) is _ABSENT:
                entry = self._keep(entries, name, attributes[name], operator.attrgetter(name))
            elif self.runs and type(entry) is _Constant and not entry.is_same(attributes[name]):
                old[name] = self._read(entries, name, entry, attributes[name])
            if type(entry) is _Constant:
                kept[name] = entry
        if self.runs:
            self._checks[id(cell)] = _Check(cell, kept)
        return old

    def note_plain(self, cell: torch.nn.Module, unset: Iterable[str]) -> None:
        """A call of `cell` is only its `construct`, which needs no rewriting, while the attributes `unset` stay so."""
        if (check := self._checks.get(id(cell))) is not None and id(cell) not in self.plain_cells:
            check.expect_none(unset)
            self.plain_cells[id(cell)] = check

    def is_constant(self, value: object) -> bool:
        return id(value) in self._known

    def is_variable(self, holder: Any, name: str) -> bool:
        return (entries := self._entries(holder)) is None or entries.get(name) is None

    def make_variable(self, holder: Any, name: str) -> None:
        if (entries := self._entries(holder)) is not None:
            entries[name] = None

    def detach(self, holder: Any, name: str) -> None:
        """From now on, take no notice of what happens to the real value of a constant."""
        if (entries := self._entries(holder)) is not None and type(entry := entries.get(name)) is _Constant:
            value, contents = entry.value, entry.contents
            entries[name] = lambda _: restored(value, contents)

    def end_run(self) -> None:
        if not self.runs:
            for key, entries in list(self._holders.items()):
                if (holder := entries.find()) is None:
                    del self._holders[key]
                    continue
                for name, entry in entries.items():
                    if type(entry) is _Constant and not entry.is_same(entry.fetch(holder)):
                        entries[name] = None
        self.runs += 1

    def _entries(self, holder: Any, is_scope: bool = False) -> _Holder | None:
        if (entries := self._holders.get(id(holder))) is not None and entries.find() is holder:
            return entries
        if id(holder) in self._foreign:
            return None
        if is_scope or isinstance(holder, torch.nn.Module):
            is_kept = not self.runs or id(holder) in self._known or type(holder) is dict
        else:
            is_kept = id(holder) in self._known
            if is_kept and not _holds_settings(holder):
                self._foreign.add(id(holder))
                return None
        if not is_kept:
            return None
        entries = self._holders[id(holder)] = _Holder(holder)
        return entries

    def _first_read(self, entries: _Holder, holder: Any, name: str) -> Any:
        found = inspect.getattr_static(holder, name, _ABSENT)
        entries[name] = None
        if isinstance(found, property) and not isinstance(holder, type) and _functions.is_users(found.fget):
            entries[name] = found.fget
        elif isinstance(found, MemberDescriptorType) or not hasattr(type(found), "__get__"):
            value = getattr(holder, name)
            if found is not _ABSENT or all(isinstance(part, PLAIN + LISTS) for part in parts(value)):
                self._keep(entries, name, value, lambda holder: getattr(holder, name, _ABSENT))
            elif isinstance(holder, dict):  # a configuration, whose `__getattr__` gives its items
                self._know(value)
        return entries[name]

    def _know(self, value: Any) -> None:
        self._known.update({id(part): part for part in parts(value)})

    def _keep(self, entries: _Holder, name: str, value: Any, fetch: Callable[[Any], Any]) -> _Constant:
        self._know(value)
        entry = entries[name] = _Constant(value, fetch)
        return entry

    def _read(self, entries: _Holder, name: str, entry: _Constant, live: Any) -> Any:
        if live is entry.value and entry.run == self.runs:
            return entry.shown
        if entry.is_same(live):
            is_copied = type(live) in CONTAINERS
            entry.run, entry.shown = self.runs, copied(entry.value) if is_copied else entry.value
            return entry.shown
        if not self.runs:
            entries[name] = None
            return live
        self._say_ignored(entries, name)
        return restored(entry.value, entry.contents)

    def _say_ignored(self, entries: _Holder, name: str) -> None:
        if name not in self._warned:
            self._warned.add(name)
            warnings.warn(
                f"{name!r}{entries.label and f' of {entries.label}'} has changed since this graph first ran. As in "
                "MindSpore, the graph goes on with the old value. Pass it as an argument, or hold it in a Parameter.",
                stacklevel=5,
            )


def _variables(scope: dict[str, Any] | FunctionType) -> dict[str, Any]:
    if isinstance(scope, dict):
        return scope
    cells = zip(scope.__code__.co_freevars, scope.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if cell != CellType()}


def _holds_settings(holder: Any) -> bool:
    if isinstance(holder, SimpleNamespace | argparse.Namespace):
        return True
    kind = holder if isinstance(holder, type) else type(holder)
    module = holder.__name__ if isinstance(holder, ModuleType) else kind.__module__
    return module.partition(".")[0] not in _LIBRARIES and not isinstance(holder, TensorBase)


@functools.lru_cache(maxsize=1024)
def _names_read_by(kind: type) -> frozenset[str]:
    """The public names in the methods that `kind` has from our own layers, losses, optimizers and wrappers."""
    ours = [base for base in kind.__mro__ if naming.is_ours(base)]
    root = next(base for base in reversed(ours) if "construct" in vars(base))
    pending = [
        function.__code__
        for base in ours
        for name, member in vars(base).items()
        if base not in root.__mro__ and name != "__init__"
        if isinstance(function := inspect.unwrap(getattr(member, "fget", member)), FunctionType)
    ]
    for code in pending:
        pending += [constant for constant in code.co_consts if inspect.iscode(constant)]
    return frozenset(name for code in pending for name in code.co_names if not name.startswith("_"))
