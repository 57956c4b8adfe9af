"""What two calls must share for one program to stand for both, and how a program makes what they return."""

from __future__ import annotations

import copy
import dataclasses
import operator
from collections.abc import Callable, Container, Hashable
from typing import Any

import numpy as np
import torch

from ms_compat._core import device, release, summaries, torch_internals
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.state import settings, state

_PLAIN = frozenset([
    type(None), bool, int, float, complex, str, bytes, range, torch.dtype, torch.Size,
    *(kind for kind in np.sctypeDict.values() if issubclass(kind, np.number | np.bool_)),
])  # fmt: skip


@dataclasses.dataclass(frozen=True)
class Slot:
    """The place of a tensor in what a call returns."""

    index: int


def modes() -> Hashable:
    """The settings that programs switch to and fro, and those of torch's that no snapshot can reach."""
    return (
        release.current(), device.current(), state.precision, settings.graph_mode, state.updating,
        not summaries.after_update,
        torch.is_grad_enabled(), torch.get_default_dtype(), torch.are_deterministic_algorithms_enabled(),
    )  # fmt: skip


class Skeleton:
    """Two values have one `key` if they differ only in the contents of `tensors`. Other `objects` count by identity."""

    def __init__(self, value: Any) -> None:
        self.tensors: list[TensorBase] = []
        self.objects: list[Any] = []
        self._seen: dict[int, int] = {}
        self.key = self._key(value)

    def _key(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if kind is tuple:
            return kind, *map(self._key, value)
        if kind in _PLAIN:
            return kind, repr(value)
        if kind is slice:
            return kind, *map(self._key, (value.start, value.stop, value.step))
        if id(value) in self._seen:
            return "again", self._seen[id(value)]
        self._seen[id(value)] = len(self._seen)
        if isinstance(value, TensorBase) and not isinstance(value, ParameterBase):
            self.tensors.append(value)
            t = value._t
            parts: tuple[Any, ...] = (t.shape, t.stride()), t.dtype, t.device
        elif isinstance(value, tuple | list):
            parts = tuple(map(self._key, value))
        elif isinstance(value, dict):
            parts = tuple(map(self._key, value.items()))
        else:
            self.objects.append(value)
            return id(value)
        self.objects.append(kind)
        if not (attributes := getattr(value, "__dict__", None)):
            return kind, parts
        return kind, parts, *[self._key(item) for item in attributes.items() if _counts(item[0])]


def without_sizes(key: Any) -> Hashable:
    """What signatures share if they differ only in the sizes of tensors, and in integers."""
    if type(key) is not tuple or not key:
        return key
    if type(key[0]) is torch.Size:
        return len(key[0])
    return int if key[0] is int else tuple(map(without_sizes, key))


class PlainSignature:
    """That of the common call, whose arguments are distinct Tensors without attributes. It is quicker to test."""

    def __init__(self, args: tuple[TensorBase, ...]) -> None:
        self._modes, self._kinds = modes(), list(map(type, args))
        self._has_layouts = torch_internals.layout_check([x._t for x in args])

    @classmethod
    def of(cls, args: tuple[Any, ...], given: Skeleton) -> PlainSignature | None:
        is_flat = len(args) == len(given.tensors) and all(map(operator.is_, args, given.tensors))
        return cls(args) if is_flat and not any(map(vars, args)) else None

    def tensors(self, args: tuple[Any, ...]) -> list[torch.Tensor] | None:
        """Those of `args`, if a call with them has this signature."""
        if list(map(type, args)) != self._kinds or any(map(vars, args)) or modes() != self._modes:
            return None
        tensors = list(map(_torch_tensor, args))
        return tensors if self._has_layouts(*tensors) else None


_torch_tensor = operator.attrgetter("_t")


def _counts(attribute: str) -> bool:
    """Where a tensor came from does not, although it is among its attributes."""
    return attribute == "_gradient_hooks" or attribute not in vars(TensorBase)


def rebuilt(value: Any, replace: Callable[[Any], Any], kept: Container[int]) -> Any:
    """`value` with each leaf replaced and each container new, but for the objects whose `id` is `kept`."""
    if id(value) in kept:
        return value
    if isinstance(value, tuple):
        items = [rebuilt(item, replace, kept) for item in value]
        return value if all(map(operator.is_, items, value)) else tuple.__new__(type(value), items)
    if not isinstance(value, list | dict):
        return replace(value)
    twin = copy.copy(value)
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        twin[key] = rebuilt(item, replace, kept)
    return twin
