"""The operators that a layer holds. Users' code calls them, shards them and replaces them.

A layer has a shorter way to its result than MindSpore's, and takes it while its operators are as it made them, or have
not been asked for. So a call never adds to a layer's `__dict__`.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from ms_compat._core import naming
from ms_compat._core.errors import summarize
from ms_compat.ops import Primitive


class _OnDemand:
    """`functools.cached_property` without its lock, which `torch.compile` cannot follow."""

    def __init__(self, make: Callable[[Any], Any], name: str = "") -> None:
        self._make, self._name = make, name

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, cell: Any, owner: type | None = None) -> Any:
        if cell is None:
            return self
        if self._name not in cell.__dict__:
            cell.__dict__[self._name] = self._make(cell)
        return cell.__dict__[self._name]


def on_demand(kind: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """In a class's body: a member that each instance makes when it is first read, and then has in its `__dict__`."""
    return _OnDemand(lambda cell: kind(*args, **kwargs))


def is_plain(operator: Any, kind: type) -> bool:
    """Whether `operator` is no more than a `kind`, with no strategy or other hint."""
    return type(operator) is kind and not operator._hints  # type: ignore[attr-defined]


class Fixed(_OnDemand):
    """A member that MindSpore's layer computes with, and ours does not. It can be read and called, and not changed.

    A subclass with a `construct` of its own may do with it as it likes.
    """

    def __set__(self, cell: Any, value: Any) -> None:
        self.check(cell, value)
        vars(cell)[self._name] = value

    def check(self, cell: Any, value: Any) -> None:
        computer = next(kind for kind in type(cell).__mro__ if "construct" in vars(kind))
        if naming.own_name(computer.__module__).startswith("ms_compat.") and not _is_like(value, self._make(cell)):
            raise NotImplementedError(
                f"For {type(cell).__name__!r}, ms_compat cannot compute with {self._name!r} set to {summarize(value)}. "
                "Override 'construct'."
            )

    def __delete__(self, cell: Any) -> None:
        vars(cell).pop(self._name, None)


def _is_like(value: Any, own: Any) -> bool:
    """The function `ops.expand_dims` is like `ops.ExpandDims()`."""
    if isinstance(own, tuple):
        return isinstance(value, tuple) and len(value) == len(own) and all(map(_is_like, value, own))
    if not isinstance(own, Primitive):
        return type(value) is type(own) and bool(value == own)
    if type(value) is type(own):
        return all(value.attrs.get(name) == setting for name, setting in own.attrs.items())
    is_ours = naming.own_name(getattr(value, "__module__", "")).startswith("ms_compat.")
    return is_ours and not own.attrs and getattr(value, "__name__", "").replace("_", "") == own.name.lower()


def add_spare(*kinds: type, **members: Any) -> None:
    """Give classes members that their own code does not read.

    Each is the class of a Primitive, a function of the Cell, or a constant.
    """
    for kind, (name, member) in itertools.product(kinds, members.items()):
        setattr(kind, name, _OnDemand(_maker(member), name))


def add_fixed(*kinds: type, **members: Any) -> None:
    """Likewise for members that are `Fixed`."""
    for kind, (name, member) in itertools.product(kinds, members.items()):
        setattr(kind, name, Fixed(_maker(member), name))


def _maker(member: Any) -> Callable[[Any], Any]:
    if isinstance(member, type):
        return lambda cell: member()
    return member if callable(member) else lambda cell: member
