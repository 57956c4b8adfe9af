"""What a graph calls in place of what its source calls."""

from __future__ import annotations

import copy
import functools
import random
import sys
from collections.abc import Callable, Hashable, Sized
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

import numpy as np
import torch

from ms_compat._core import release, tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._core.dtypes import Type
from ms_compat._core.state import state
from ms_compat._graph import _functions, _scopes, _values
from ms_compat._graph._constants import PLAIN, copied
from ms_compat._graph._graphs import signature

Function = Callable[..., Any]

_MAX_RANGE = 1 << 16
"""A longer range stays one, for a loop that leaves it early."""


class Call:
    """One call of a rewritten function."""

    attributes: dict[tuple[int, str], tuple[Any, Any]] | None = None
    """The attributes that it has changed an item of, each with its holder. No other call sees these values."""
    _count = 0

    def __init__(self, function: int, arguments: tuple[Any, ...]) -> None:
        self._function, self._arguments = function, arguments

    def next_place(self) -> Hashable:
        """MindSpore compiles a function once for each signature, so calls of one signature share their constants."""
        self._count += 1
        own = [x for x in self._arguments if not callable(x) or isinstance(x, torch.nn.Module)]
        return self._function, signature(own, []), self._count


def graph_form(function: Function) -> Function:
    """For one call of any callable, which may be in a graph."""
    if state.graph is None:
        return function
    kind = type(function)
    if kind is FunctionType or kind is MethodType:
        return _functions.rewritten(function)
    if kind is functools.partial:
        return functools.partial(graph_form(function.func), *function.args, **function.keywords)  # type: ignore[attr-defined]
    if isinstance(function, type | torch.nn.Module) or hasattr(kind, "__primitive_flag__"):
        return function
    return _functions.rewritten(function.__call__) if _functions.is_users(kind.__call__) else function  # type: ignore[operator]


def call(function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """Call what a user has given us, as the user's own code would."""
    if (form := graph_form(function)) is function or state.graph is None:
        return function(*args, **kwargs)
    return state.graph.passes.call(function, form, args, kwargs)


def callee(function: Any, call: Call) -> Any:
    if (run := state.graph) is None or isinstance(function, torch.nn.Module):
        return function
    kind = type(function)
    if kind is type and function in _SEQUENCES:
        return _SEQUENCES[function]
    if isinstance(function, type):
        return functools.partial(_build, call, function) if issubclass(function, torch.nn.Module) else function
    owner = getattr(function, "__self__", None)
    if kind is FunctionType or kind is MethodType:
        if _is_compiled(owner) and (form := _functions.rewritten(function)) is not function:
            return lambda *args, **kwargs: run.passes.call(function, form, args, kwargs)
        if owner is None or isinstance(owner, TensorBase):
            return function
    if _is_impure(function, owner):
        return functools.partial(_draw, call, function)
    if kind is not BuiltinFunctionType:
        return function if kind is MethodType else graph_form(function)
    if function is print and state.replay:
        return lambda *args, **kwargs: None
    if _values.is_container(owner):
        if function.__name__ in ("keys", "values", "items"):
            return lambda: tuple(function())
        if function.__name__ in _scopes.MUTATORS and function.__name__ != "pop":
            return lambda *args, **kwargs: changed(owner, function.__name__, args, kwargs)[0]
    return function


def _is_compiled(owner: Any) -> bool:
    """Whether the methods of an object are. A plain function has None."""
    is_plain = not isinstance(owner, torch.nn.Module | type | None) and not hasattr(type(owner), "__ms_class__")
    return not is_plain or release.current().graphs_compile_plain_methods


def changed(container: Any, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    """A changed copy of a list or a dict, and what the method returns."""
    new = copy.copy(container)
    return new, getattr(new, method)(*args, **kwargs)


# What runs once, when MindSpore compiles.


def constant_call(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], is_shared: bool) -> Any:
    """A call of a `constexpr`. Unless results are shared, each such call in a run has its own."""
    if (run := state.graph) is None:
        return function(*args, **kwargs)
    if (key := _key((args, tuple(kwargs.items())), run.has_read_values)) is not None and not is_shared:
        run.counts[function, key] += 1
    return _once((function, key, run.counts[function, key]), function, args, kwargs)


def _once(place: Hashable, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """What the call at `place` gave in the graph's first run, if its arguments are constants."""
    if (run := state.graph) is None or (key := _key((args, tuple(kwargs.items())), run.has_read_values)) is None:
        return function(*args, **kwargs)
    results = run.graph.results
    if place not in results or results[place][0] != key:
        results[place] = key, function(*args, **kwargs)
    return tree.map_leaves(_fresh, copied(results[place][1]), (TensorBase, np.ndarray))


def _fresh(x: Any) -> Any:
    return x if isinstance(x, ParameterBase) else wrap(x._t) if isinstance(x, TensorBase) else x.copy()


def _key(value: Any, arrays_vary: bool) -> Hashable:
    """None if `value` holds anything but constants."""
    if isinstance(value, (*PLAIN, Type, type, np.dtype)):
        return repr(value)
    if isinstance(value, np.ndarray) and not arrays_vary:
        return value.shape, value.dtype, value.tobytes()
    if not isinstance(value, tuple | list):
        return None
    keys = [_key(item, arrays_vary) for item in value]
    return None if None in keys else (type(value), *keys)


def _is_impure(function: Any, owner: Any) -> bool:
    generators = sys.modules.get("numpy.random")  # which is slow to import
    if generators is not None and isinstance(owner, generators.RandomState | generators.Generator):
        return True
    module = getattr(function, "__module__", None)
    return isinstance(owner, random.Random) or module == "time" or str(module).startswith("numpy.random")


def _draw(call: Call, function: Function, /, *args: Any, **kwargs: Any) -> Any:
    if function.__name__ != "shuffle":
        return _once((call.next_place(), function.__name__), function, args, kwargs)

    def shuffled(items: Any, *rest: Any, **options: Any) -> Any:
        function(result := copy.copy(items), *rest, **options)
        return result

    args[0][:] = _once((call.next_place(), function.__name__), shuffled, args, kwargs)
    return None


def _build(call: Call, kind: type[torch.nn.Module], /, *args: Any, **kwargs: Any) -> Any:
    """A layer that is made inside a graph gets its weights once."""
    place: Any = call.next_place(), kind
    cell = _once(place, kind, args, kwargs)
    if state.graph is not None and next(torch.nn.Module.parameters(cell), None) is None:
        state.graph.graph.results.pop(place, None)
    return cell


# Iterators are sequences.


def _zip(*iterables: Any, **options: Any) -> Any:
    rows = zip(*iterables, **options)  # noqa: B905
    return tuple(rows) if any(isinstance(items, Sized) for items in iterables) else rows


def _enumerate(iterable: Any, start: int = 0) -> Any:
    pairs = enumerate(iterable, start)
    return tuple(pairs) if isinstance(iterable, Sized) else pairs


def _like(first: Any, items: Any) -> Any:
    return list(items) if isinstance(first, list) else tuple(items) if isinstance(first, Sized) else items


def _map(function: Function, first: Any, *others: Any) -> Any:
    return _like(first, map(lambda *row: graph_form(function)(*row), first, *others))


def _filter(function: Function | None, items: Any) -> Any:
    return _like(items, filter(function and (lambda item: graph_form(function)(item)), items))


def _range(*bounds: Any) -> Any:
    numbers = range(*bounds)
    return numbers if numbers[_MAX_RANGE:] else tuple(numbers)


_SEQUENCES: dict[Any, Function] = {zip: _zip, enumerate: _enumerate, map: _map, filter: _filter, range: _range}
