"""Walks over nested tuples, lists, dicts and sparse tensors."""

import copy
from collections.abc import Callable, Iterable
from typing import Any

from typing_extensions import Self


class Mutable:
    """Marks a container from `mutable`. Unlike other subclasses, it keeps its type through `map_leaves`."""


class Holder:
    """A sparse tensor. Its `values` are its one child, so gradients reach them."""

    values: Any

    def _with_values(self, values: Any) -> Self:
        twin = copy.copy(self)
        twin.values = values
        return twin


_NESTS = (tuple, list, dict, Holder)


def with_leaves(tree: Any, values: Iterable[Any], kind: type | tuple[type, ...]) -> Any:
    """`tree`, with the next of `values` in place of each leaf of type `kind`."""
    remaining = iter(values)
    return map_leaves(lambda _: next(remaining), tree, kind)


def map_leaves(function: Callable[[Any], Any], tree: Any, kind: type | tuple[type, ...]) -> Any:
    """Apply `function` to each leaf of type `kind`. A container without such a leaf stays the same object."""
    if isinstance(tree, kind):
        return function(tree)
    if not holds(tree, kind):
        return tree
    if isinstance(tree, Holder):
        return tree._with_values(map_leaves(function, tree.values, kind))
    if isinstance(tree, dict):
        mapped = copy.copy(tree)
        for key, value in tree.items():
            mapped[key] = map_leaves(function, value, kind)
        return mapped
    items = [map_leaves(function, item, kind) for item in tree]
    if isinstance(tree, Mutable):
        return type(tree)(items)  # type: ignore[call-arg]
    if isinstance(tree, list):
        return items
    return type(tree)(*items) if hasattr(tree, "_fields") else tuple(items)


def leaves(tree: Any, kind: type | tuple[type, ...]) -> list[Any]:
    """The leaves of type `kind`, in the order in which `map_leaves` visits them."""
    if isinstance(tree, kind):
        return [tree]
    found = []
    for item in _children(tree):
        found += leaves(item, kind)
    return found


def holds(tree: Any, kind: type | tuple[type, ...]) -> bool:
    if isinstance(tree, kind):
        return True
    for item in _children(tree):  # noqa: SIM110, as a generator would double the cost
        if isinstance(item, kind) or (isinstance(item, _NESTS) and holds(item, kind)):
            return True
    return False


def _children(tree: Any) -> Any:
    if isinstance(tree, (tuple, list)):
        return tree
    return tree.values() if isinstance(tree, dict) else (tree.values,) if isinstance(tree, Holder) else ()
