"""The Python values on which the kernels of a call may depend."""

from __future__ import annotations

import collections
import functools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import BuiltinMethodType, CellType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

import numpy as np
import torch

from ms_compat._compile._watch import Watch, global_names, is_framework, is_library
from ms_compat._core.base import ParameterBase, TensorBase

PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic, torch.dtype, torch.Size, slice, range)
"""Values that count by equality."""

_MAX_VALUES, _MAX_ARRAY_BYTES = 200_000, 64 << 20
_ABSENT = object()


def _layout(t: torch.Tensor) -> tuple[Any, ...]:
    return t.shape, t.stride(), t.dtype, t.device, t.requires_grad


def _is_random(value: Any) -> bool:
    """Reading `np.random` imports it, which `import ms_compat` must not pay for."""
    return isinstance(value, random.Random | np.random.RandomState | np.random.Generator)


class Unwatchable(Exception):
    """The call can reach something whose changes a snapshot would miss."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(reason)
        self.name = name


class Snapshot:
    """What can be reached from `roots` and from the user's globals, through the names in the code that ran."""

    def __init__(self, roots: Iterable[Any], watch: Watch) -> None:
        self._users_names = watch.users_names()
        self._all_names = self._users_names | watch.our_names
        self._guards: list[tuple[Callable[[], Any], Any, str]] = []
        self._layouts: list[tuple[torch.Tensor, tuple[Any, ...], str]] = []
        self._visited: dict[int, Any] = {}
        self._pending: list[tuple[Any, str]] = [(root, "an argument") for root in roots]
        for code, namespace in watch.users_code.items():
            self._entries(namespace, global_names(code))
        while self._pending:
            value, name = self._pending.pop()
            if not isinstance(value, PLAIN) and id(value) not in self._visited:
                self._visited[id(value)] = value
                self._visit(value, name)
            if len(self._visited) + len(self._pending) > _MAX_VALUES:
                raise Unwatchable(name, f"it can reach more than {_MAX_VALUES} Python values")

    def changed(self) -> str | None:
        """The name of something that is no longer as it was."""
        for read, value, name in self._guards:
            if (now := read()) is not value and not _same(now, value):
                return name
        return next((name for t, layout, name in self._layouts if _layout(t) != layout), None)

    def guard(self, read: Callable[[], Any], name: str) -> Any:
        self._guards.append((read, value := read(), name))
        return value

    def _follow(self, read: Callable[[], Any], name: str) -> None:
        self._pending.append((self.guard(read, name), name))

    def _entries(self, namespace: Mapping[str, Any], names: Iterable[str]) -> None:
        for name in namespace.keys() & names:
            self._follow(functools.partial(namespace.get, name, _ABSENT), name)

    def _visit(self, value: Any, name: str) -> None:
        if isinstance(value, ParameterBase):
            self._follow(functools.partial(getattr, value, "_p"), name)
        elif isinstance(value, TensorBase):
            if not value._is_placeholder:
                self.guard(functools.partial(getattr, value, "_t"), name)
        elif isinstance(value, torch.Tensor):
            self._layouts.append((value, _layout(value), name))
        elif isinstance(value, np.ndarray):
            if value.nbytes > _MAX_ARRAY_BYTES:
                raise Unwatchable(name, f"{name!r} is a NumPy array of more than {_MAX_ARRAY_BYTES >> 20} MiB")
            self.guard(value.tobytes, name)
        elif _is_random(value):
            raise Unwatchable(name, "it draws random numbers from Python or NumPy")
        elif isinstance(value, Iterator):
            raise Unwatchable(name, f"{name!r} is an iterator")
        elif isinstance(value, tuple | frozenset):
            self._pending += [(item, name) for item in value]
        elif isinstance(value, list | set | collections.deque):
            self._follow(functools.partial(tuple, value), name)
        elif isinstance(value, dict):
            self._follow(lambda: (*value, *value.values()), name)
        elif isinstance(value, CellType):
            self._follow(functools.partial(_contents, value), name)
        elif isinstance(value, FunctionType):
            self._pending += zip(value.__closure__ or (), value.__code__.co_freevars, strict=True)
            self._pending += [(value.__defaults__, name), (value.__kwdefaults__, name)]
            self._entries(vars(value), self._users_names)
        elif isinstance(value, MethodType | BuiltinMethodType) or _is_random(getattr(value, "__self__", None)):
            self._pending += [(getattr(value, part, None), name) for part in ("__self__", "__func__")]
        elif isinstance(value, functools.partial):
            self._pending.append(((value.func, value.args, value.keywords), name))
        elif isinstance(value, ModuleType):
            if not is_framework(value.__name__):
                self._entries(vars(value), self._users_names)
        elif isinstance(value, type):
            if not is_library(value.__module__):
                self._entries(vars(value), self._all_names - {"__dict__"})
                self._pending.append((value.__bases__, name))
        else:
            self._visit_instance(value, name)

    def _visit_instance(self, value: Any, name: str) -> None:
        classes = type(value).__mro__
        names = self._all_names if any(is_framework(cls.__module__) for cls in classes) else self._users_names
        self._pending.append((type(value), name))
        if hasattr(value, "__dict__"):
            self._entries(vars(value), names)
            self.guard(vars(value).__len__, f"the attributes of {type(value).__name__}")
        for cls in classes:
            for slot in vars(cls).keys() & names:
                if isinstance(vars(cls)[slot], MemberDescriptorType):
                    self._follow(functools.partial(getattr, value, slot, _ABSENT), slot)


def _contents(cell: CellType) -> Any:
    return _ABSENT if cell == CellType() else cell.cell_contents


def _same(now: Any, then: Any) -> bool:
    if type(now) is not type(then):
        return False
    if isinstance(now, (*PLAIN, torch.device)):
        return bool(now == then)
    if type(now) is tuple:
        return len(now) == len(then) and all(a is b or _same(a, b) for a, b in zip(now, then, strict=True))
    return False
