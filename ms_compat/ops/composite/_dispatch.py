"""Choosing a function by the types of its arguments, and mapping one over sequences."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any, TypeVar

from ms_compat._core import declare, dtypes
from ms_compat._core.base import TensorBase
from ms_compat._core.dtypes import Category, Type
from ms_compat._core.errors import summarize
from ms_compat._core.state import state
from ms_compat._graph import graph_form

F = TypeVar("F", bound=Callable[..., Any])
Test = Callable[[Any], bool]


def _of(*kinds: type) -> Test:
    return lambda value: isinstance(value, kinds)


def _named(name: str) -> Test:
    return lambda value: any(kind.__name__ == name for kind in type(value).__mro__)


_TESTS: dict[str, Test] = {
    "Number": _of(numbers.Number),
    "Int": lambda value: isinstance(value, numbers.Integral) and not isinstance(value, bool),
    "Float": _of(float),
    "Bool": _of(bool),
    "String": _of(str),
    "None": _of(type(None)),
    "Tensor": _of(TensorBase),
    "Tuple": _of(tuple),
    "List": _of(list),
    "Dictionary": _of(dict),
    "Function": callable,
    "Slice": _of(slice),
    "Ellipsis": _of(type(...)),
    **{name: _named(name) for name in ("CSRTensor", "COOTensor", "RowTensor", "MapTensor")},
}
_PYTHON_TYPES = {dtypes.bool_: "Bool", dtypes.int64: "Int", dtypes.float64: "Float"}


@declare.no_effect("read_value", "It is for MindSpore's compiler")
class MultitypeFuncGraph:
    """A function with several forms. A call runs the first whose registered types its arguments have."""

    def __init__(self, name: str, read_value: bool = False, doc_url: str = "") -> None:
        self.name = name
        self.doc_url = doc_url
        self.entries: list[tuple[list[Test], Callable[..., Any]]] = []

    def set_doc_url(self, doc_url: str) -> None:
        """A link for the error that says no form matches."""
        self.doc_url = doc_url

    def register(self, *type_names: str | Type) -> Callable[[F], F]:
        """A decorator that adds a form, for arguments of these types or of the types with these names."""

        def add(fn: F) -> F:
            self.entries.append((list(map(self._test, type_names)), fn))
            return fn

        return add

    def __call__(self, *args: Any) -> Any:
        if len(self.entries) == 1:
            return graph_form(self.entries[0][1])(*args)
        for tests, fn in self.entries:
            if len(tests) == len(args) and all(test(arg) for test, arg in zip(tests, args, strict=True)):
                return graph_form(fn)(*args)
        found = ", ".join(type(arg).__name__ for arg in args)
        link = f" See {self.doc_url}" if self.doc_url else ""
        raise (RuntimeError if state.graph else ValueError)(f"For {self.name!r}, no form takes ({found}).{link}")

    def _test(self, kind: str | Type) -> Test:
        if isinstance(kind, Type) and not isinstance(kind, Category):
            return _TESTS[_PYTHON_TYPES[kind]] if kind in _PYTHON_TYPES else _of(dtypes.numpy_dtype(kind).type)
        if not isinstance(kind, str | Category):
            raise TypeError(f"For {self.name!r}, a type must be a name or a MindSpore type, but got {summarize(kind)}.")
        if str(kind) not in _TESTS:
            raise RuntimeError(f"For {self.name!r}, the name of a type must be in {list(_TESTS)}, but got {kind!r}.")
        return _TESTS[str(kind)]


class Map:
    """Call a function on the first items of some sequences, then on the second, and so on.

    The function is `ops`, or else the first argument. Eager code gets a tuple, as long as the shortest sequence. In a
    graph a list stays a list, and `reverse` makes the calls from last to first.
    """

    def __init__(self, ops: MultitypeFuncGraph | None = None, reverse: bool = False) -> None:
        if ops is not None and not isinstance(ops, MultitypeFuncGraph):
            raise TypeError(
                f"For {type(self).__name__!r}, 'ops' must be a MultitypeFuncGraph, but got {summarize(ops)}."
            )
        self.ops = ops
        self.reverse = reverse

    def __call__(self, *args: Any) -> Any:
        return self._map(args[0], args[1:]) if self.ops is None else self._map(self.ops, args)

    def _map(self, fn: Callable[..., Any], sequences: tuple[Any, ...]) -> Any:
        rows = list(zip(*sequences, strict=False))
        if not state.graph:
            return tuple(fn(*row) for row in rows)
        if len(lengths := {len(sequence) for sequence in sequences}) > 1:
            raise RuntimeError(
                f"For {type(self).__name__!r}, the sequences must have one length, not {sorted(lengths)}."
            )
        step = -1 if self.reverse else 1
        results = [graph_form(fn)(*row) for row in rows[::step]][::step]
        return results if isinstance(sequences[0], list) else tuple(results)


class HyperMap(Map):
    """`Map` through nested tuples and lists, down to whatever is neither."""

    def _map(self, fn: Callable[..., Any], sequences: tuple[Any, ...]) -> Any:
        if not isinstance(sequences[0], tuple | list):
            return graph_form(fn)(*sequences)
        return super()._map(lambda *items: self._map(fn, items), sequences)
