"""The Python values on which the kernels of a call may depend.

The walk starts from the call's objects and from the globals of the code that ran. It takes all that a container holds,
and those attributes whose names are in that code. If the code can compute a name, it takes every attribute. Whatever it
meets is guarded, known to be constant, or else an obstacle.
"""

from __future__ import annotations

import functools
import gc
import importlib.util
import inspect
import logging
import operator
import sys
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from types import (
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

import numpy as np
import torch

from ms_compat._compile import _natives
from ms_compat._compile._guards import Guards, GuardsWithDicts
from ms_compat._compile._watch import OURS, Run, Watch, is_framework, is_pythons
from ms_compat._core import naming
from ms_compat._core.base import ParameterBase, TensorBase

_MAX_VALUES, _MAX_BYTES = 200_000, 64 << 20
_ABSENT = _natives.Absent.ABSENT
_LEAVES = frozenset([type(None), bool, int, float, complex, str, bytes, _natives.Absent])

_MACHINERY = f"{OURS}._compile", f"{OURS}._graph"
"""What these keep for a call does not change once it is there."""
_CACHES = "_compiled_programs", "_compiled_graphs"
"""Where a Cell keeps that. A call from outside fills them, which means nothing to a call that has it inside."""
_WITH_SETTINGS = OURS, "torch.nn.modules"
"""The frameworks' modules whose variables count."""
_SCRATCH = frozenset(["_numbers", "_serial_numbers", "_tracked", "after_update"])
"""Variables of ours that change, and choose no kernel."""
_LINKS = frozenset(["_root", "_is_cut", "_views", "_views_limit", "_is_written_in_parts"])
"""A Tensor's record of its views. A write that would consult it is never compiled."""
_OWN_PARTS = "__code__", "__defaults__", "__kwdefaults__"
_PARTS_OF_FUNCTIONS = frozenset([*_OWN_PARTS, "__closure__", "__globals__"])
_REWINDING = frozenset(["seed", "get_state", "set_state", "getstate", "setstate", "bit_generator"])


class TooLarge(Exception):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(reason)
        self.name = name


class _Reflects(Exception):
    """The call can reach a function such as `getattr`."""


class Snapshot:
    """Guards for all that a call which ran under `watch` could reach from `roots`."""

    def __init__(self, roots: Iterable[Any], watch: Watch) -> None:
        walk = _Walk(roots, watch, reflects=False)
        try:
            walk.finish()
        except _Reflects:
            walk = _Walk(roots, watch, reflects=True)
            walk.finish()
        self.guards = walk.guards
        self.obstacle = walk.obstacle
        """The name of something that cannot be guarded, and why."""
        self._generators = walk.generators
        self.reached = walk.reached
        """The objects, by `id`."""
        self._reflects = walk.reflects
        self._uses = {(id(run.globals), use.verb, use.name) for run in watch.users.values() for use in run.uses}

    def covers(self, later: Snapshot) -> bool:
        """Whether these guards would have seen any change that the `later` call made."""
        return later._uses <= self._uses and later._reflects <= self._reflects

    def random_states(self) -> set[tuple[str, str | None]]:
        """Other code may draw from a generator between calls, so these count only across a call."""
        return {(name, _natives.random_state(generator)) for name, generator in self._generators}


class _Walk:
    def __init__(self, roots: Iterable[Any], watch: Watch, reflects: bool) -> None:
        self._watch = watch
        self._users_names = {use.name for run in watch.users.values() for use in run.uses if use.is_of_an_attribute}
        self._names = self._users_names.union(*(_names_in(run.code) for run in watch.frameworks.values()))
        """What may be read of a framework's object."""
        self._plain_names = self._users_names.union(*(run.code.co_names for run in watch.frameworks.values()))
        """What may be read of any other. A framework calls no `getattr` on those."""
        self._ran = {id(run.code) for run in watch.frameworks.values()}
        self._files = {run.code.co_filename for run in watch.users.values()}
        """A function of the user's may have run as a graph's copy, which has other code and the same file."""
        self._pending: list[tuple[Any, str]] = [(root, "an argument") for root in roots]
        self._classes: set[int] = set()
        self.reflects = reflects or not self._users_names.isdisjoint(_natives.REFLECTIVE_ATTRIBUTES)
        self._slots = functools.cache(_slots)
        self.guards = GuardsWithDicts()
        self.reached: dict[int, Any] = {}
        self._variables: set[tuple[int, str]] = set()
        self.generators: list[tuple[str, Any]] = []
        self.obstacle: tuple[str, str] | None = None

    def finish(self) -> None:
        for run in self._watch.users.values():
            self._users_variables(run)
        for run in self._watch.frameworks.values():
            self._settings(run.globals, set(run.code.co_names))
        while self._pending:
            value, name = self._pending.pop()
            if type(value) not in _LEAVES and id(value) not in self.reached:
                self.reached[id(value)] = value
                self._visit(value, name)
            if len(self.reached) + len(self._pending) > _MAX_VALUES:
                raise TooLarge(name, f"it can reach more than {_MAX_VALUES} Python values")

    # Where it starts.

    def _users_variables(self, run: Run) -> None:
        for use in run.uses:
            if use.is_of_a_global:
                self._variable(run.globals, use.name)
                if use.name not in run.globals:
                    self._variable(run.builtins, use.name)
            elif use.verb == "IMPORT_NAME":
                path = importlib.util.resolve_name(use.name, run.globals.get("__package__") or "__main__")
                self._variable(sys.modules, path)
                self._variable(sys.modules, path.partition(".")[0])

    def _settings(self, namespace: dict[str, Any], names: set[str]) -> None:
        """The variables of a framework's module, as opposed to its functions, classes and constants."""
        module = naming.own_name(namespace.get("__name__"))
        if module.startswith(_WITH_SETTINGS) and not module.startswith(_MACHINERY):
            for name in (namespace.keys() & names) - _SCRATCH:
                value = namespace[name]
                if isinstance(value, ModuleType):
                    self._settings(vars(value), names - {name})
                elif name.islower() and not name.startswith("__") and not callable(value):
                    self._variable(namespace, name)

    def _variable(self, namespace: dict[str, Any], name: str) -> None:
        if (id(namespace), name) not in self._variables:
            self._variables.add((id(namespace), name))
            self._pending.append((self.guards.of(namespace).same(name, dict.get, namespace, name, _ABSENT), name))

    # What it meets.

    def _visit(self, value: Any, name: str) -> None:
        kind = type(value)
        if _defined_in(kind).startswith(_MACHINERY) or kind is torch.distributed.ProcessGroup:  # it keeps its members
            return
        if issubclass(kind, type):
            self._visit_class(value)
            if _natives.is_native(value):
                self._visit_native(value, name)
        elif kind is FunctionType:
            self._visit_function(value, name)
        elif issubclass(kind, ModuleType):
            self._visit_module(value, name)
        elif _natives.random_state(value) is not None:
            self.generators.append((name, value))
            self._visit_attributes(value, name)
            if not self._users_names.isdisjoint(_REWINDING):
                self._refuse(name, "it draws random numbers from Python or NumPy")
        elif kind is MethodType and _natives.random_state(value.__self__) is not None:
            self._pending.append((value.__self__, name))
        elif kind is functools.partial and not vars(value):  # as `jit` makes one for each call
            self._pending.append(((value.func, value.args, value.keywords), name))
        elif kind in _natives.FIXED:
            self._visit_contents(value, name)
        elif _natives.is_function(value):
            self._visit_native(value, name)
        else:
            self._visit_attributes(value, name)  # first, since it may give the object a `__dict__` to hold
            self._visit_contents(value, name)

    def _visit_native(self, function: Any, name: str) -> None:
        self._notice_reflection(function.__name__)
        owner = getattr(function, "__self__", None)
        if not isinstance(owner, ModuleType):
            self._pending.append((owner, name))
        if not _natives.is_pure(function) and _natives.random_state(owner) is None:
            self._refuse(name, f"it uses {_natives.full_name(function)}")

    def _visit_function(self, function: FunctionType, name: str) -> None:
        code = function.__code__
        variables = zip(function.__closure__ or (), code.co_freevars, strict=True)
        if code.co_filename in self._files or not self._users_names.isdisjoint(_PARTS_OF_FUNCTIONS):
            self._pending += variables
            self._pending += [(self.guards.same(name, getattr, function, part), name) for part in _OWN_PARTS]
            if "__globals__" in self._users_names:
                self._pending.append((function.__globals__, name))
        elif id(code) in self._ran:  # a framework's, such as a gradient function, which keeps what it was made from
            self._pending += [(held, key) for cell, key in variables for held in gc.get_referents(cell)]
        if not is_framework(function.__globals__.get("__name__")) or not self._users_names.isdisjoint(vars(function)):
            self._entries(vars(function), name, self.reflects and code.co_filename in self._files, self._users_names)

    def _visit_module(self, module: ModuleType, name: str) -> None:
        namespace = vars(module)
        if module.__name__.startswith(_MACHINERY):
            return
        if not (is_framework(module.__name__) or is_pythons(namespace)) or module.__name__.startswith("numpy.random"):
            self._entries(namespace, name, self.reflects, self._users_names | {"__getattr__"})
            return
        for key in namespace.keys() & self._users_names:
            self._variable(namespace, key)
        guards = self.guards.of(namespace)
        guards.equal(name, namespace.keys().isdisjoint, self._users_names - namespace.keys())
        if self.reflects:
            guards.same_items(name, _first_values, namespace, len(namespace))

    def _visit_class(self, cls: type) -> None:
        for each in (*cls.__mro__, *type(cls).__mro__):
            if id(each) not in self._classes and not _natives.is_native(each):
                self._classes.add(id(each))
                if _is_librarys(each):
                    self._visit_librarys_class(each)
                else:
                    self._visit_users_class(each)

    def _visit_users_class(self, cls: type) -> None:
        self.guards.same(cls.__name__, getattr, cls, "__mro__")
        guards = self.guards.of(members := _members(cls))
        guards.equal(cls.__name__, list, members)
        for key, member in members.items():
            if key in self._names or _is_operator(key, member) or (self.reflects and not _is_special(key)):
                self._pending.append((guards.same(key, dict.get, members, key), key))

    def _visit_librarys_class(self, cls: type) -> None:
        """Programs do replace methods of Tensor. There are many, so they share one guard."""
        guards = self.guards.of(members := _members(cls))
        guards.equal(cls.__name__, len, members)
        methods = []
        for key, member in members.items():
            if type(member) is FunctionType and (key in self._names or _is_special(key) or self.reflects):
                methods.append(key)
                self._pending.append((member, key))
            elif _is_operator(key, member) or (not _is_special(key) and (key in self._names or self.reflects)):
                guards.same(key, dict.get, members, key)
                if key in self._names or _is_special(key):
                    self._pending.append((member, key))
        if methods:
            guards.equal(cls.__name__, operator.itemgetter(*methods), members)

    def _visit_contents(self, value: Any, name: str) -> None:
        base = _natives.native_base(type(value))
        self._notice_reflection(base.__name__)
        if isinstance(value, torch.Tensor):
            self.guards.same_layout(name, value)
            if "grad" in self._users_names and value.is_leaf:
                self._pending.append((self.guards.same(name, getattr, value, "grad"), name))
        elif base is np.ndarray and not value.dtype.hasobject:
            self._check_size(name, value.nbytes)
            self.guards.equal(name, _elements, value)
        elif base in _natives.FIXED:
            self._pending += [(item, name) for item in _natives.CONTENTS[base](value)]
        elif base in _natives.BUFFERS:
            self._check_size(name, memoryview(value).nbytes)
            self.guards.equal(name, _natives.CONTENTS[base], value)
        elif base in _natives.CONTENTS:
            if base is _natives.CACHE and is_framework(value.__module__):
                return
            read = tuple if type(value) in _natives.ITERATED else _natives.CONTENTS[base]
            self._pending += [(item, name) for item in self._guards_of(value).same_items(name, read, value)]
        elif isinstance(value, Iterator) and base is not object:
            self._refuse(name, f"{name!r} is an iterator or a file")
        elif not _natives.is_immutable(base):
            self._refuse(name, f"{name!r} holds a {_natives.full_name(base)}, whose state cannot be seen")

    def _visit_attributes(self, value: Any, name: str) -> None:
        kind: Any = type(value)
        self._visit_class(kind)
        if not _natives.is_native(kind):
            self.guards.same(name, type, value)
        for slot in self._slots(kind):
            if self.reflects or slot.__name__ in self._names:
                read = MemberDescriptorType.__get__ if _slot(slot, value) is not _ABSENT else _slot
                self._pending.append((self.guards.same(slot.__name__, read, slot, value), slot.__name__))
        if (attributes := _attributes(value)) is not None:
            self.guards.same(name, _natives.dict_reader(kind), value)
            names = self._names if any(is_framework(_defined_in(cls)) for cls in kind.__mro__) else self._plain_names
            ignored = _LINKS if issubclass(kind, TensorBase) and not issubclass(kind, ParameterBase) else frozenset()
            self._entries(attributes, f"the attributes of {kind.__name__}", self._is_read_whole(value), names, ignored)

    def _is_read_whole(self, value: Any) -> bool:
        if isinstance(value, logging.Logger):  # many a config holds one, which would lead to every open file
            return False
        # A SimpleNamespace compares and prints all its attributes, in C.
        return self.reflects or id(value) in self._watch.inspected or isinstance(value, SimpleNamespace)

    def _entries(
        self,
        namespace: dict[str, Any],
        name: str,
        is_whole: bool,
        names: set[str],
        ignored: frozenset[str] = frozenset(),
    ) -> None:
        guards = self._guards_of(namespace)
        guards.equal(name, ignored.union if ignored else list, namespace)
        for key, value in list(namespace.items()):
            if key in ignored or (value is None and key in _CACHES):
                continue
            if key in names or (is_whole and not _is_special(key)):
                self._pending.append((guards.same(key, dict.get, namespace, key, _ABSENT), key))

    def _guards_of(self, container: Any) -> Guards:
        """An OrderedDict's order and a defaultdict's factory can change without a write to the dict."""
        base = _natives.native_base(type(container))
        is_a_mere_dict = base is dict or (base is OrderedDict and dict.__len__(container) < 2)
        return self.guards.of(container) if is_a_mere_dict else self.guards

    def _notice_reflection(self, name: str) -> None:
        if name in _natives.REFLECTION and not self.reflects:
            raise _Reflects

    def _check_size(self, name: str, size: int) -> None:
        if size > _MAX_BYTES:
            raise TooLarge(name, f"{name!r} is an array of more than {_MAX_BYTES >> 20} MiB")

    def _refuse(self, name: str, reason: str) -> None:
        self.obstacle = self.obstacle or (name, reason)


def _names_in(code: CodeType) -> tuple[str, ...]:
    return code.co_name, *code.co_names, *(constant for constant in code.co_consts if type(constant) is str)


def _defined_in(cls: type) -> str:
    return str(cls.__module__)


def _is_librarys(cls: type) -> bool:
    """A class that `dataclasses`, `types` or `abc` made for the user may bear their name, but is not among theirs."""
    if is_framework(_defined_in(cls)):
        return True
    namespace = getattr(sys.modules.get(_defined_in(cls)), "__dict__", {})
    return is_pythons(namespace) and namespace.get(cls.__name__) is cls


def _members(cls: type) -> dict[str, Any]:
    """The dict behind `vars(cls)`, which is only to be read."""
    (members,) = gc.get_referents(vars(cls))
    return members


def _attributes(value: Any) -> dict[str, Any] | None:
    try:
        return _natives.dict_reader(type(value))(value)
    except AttributeError:
        return None


def _slot(slot: MemberDescriptorType, value: Any) -> Any:
    try:
        return slot.__get__(value)
    except AttributeError:
        return _ABSENT


def _is_special(name: object) -> bool:
    return str(name).startswith("__") and str(name).endswith("__")


def _is_operator(name: str, member: Any) -> bool:
    """Whether Python may use a member of a class although no code names it."""
    return _is_special(name) and (callable(member) or isinstance(member, staticmethod | classmethod | property))


def _slots(cls: type) -> list[MemberDescriptorType]:
    members = (member for base in cls.__mro__ if not _natives.is_native(base) for member in vars(base).values())
    slots = (member for member in members if type(member) is MemberDescriptorType)
    return [slot for slot in slots if inspect.getattr_static(cls, slot.__name__, None) is slot]


def _first_values(namespace: dict[str, Any], count: int) -> tuple[Any, ...]:
    """A package gains a member whenever one of its modules is imported."""
    return tuple(namespace.values())[:count]


def _elements(array: np.ndarray) -> tuple[Any, ...]:
    return array.shape, array.dtype, np.ndarray.tobytes(array)
