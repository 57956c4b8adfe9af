"""What a graph calls in place of what its source calls."""

from __future__ import annotations

import copy
import functools
import weakref
from collections.abc import Callable, Sized
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

import torch

from ms_compat._core import changes, naming
from ms_compat._core.base import TensorBase
from ms_compat._core.state import state
from ms_compat._graph import _functions, _numbers, _once, _scopes, _values
from ms_compat._graph._once import Call

Function = Callable[..., Any]

jit_classes: weakref.WeakSet[type] = weakref.WeakSet()

_MAX_RANGE = 1 << 16
"""A longer range stays one, for a loop that leaves it early."""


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
    if naming.is_ours(kind) or (kind is FunctionType and not _functions.is_users(function)):
        return function  # one of our Primitives or transforms, or a library's function
    if kind is MethodType and isinstance(function.__self__, TensorBase) and not _functions.is_users(function.__func__):
        return function
    if kind is type and function in _SEQUENCES:
        return _SEQUENCES[function]
    if isinstance(function, type):
        return functools.partial(_once.build, call, function) if issubclass(function, torch.nn.Module) else function
    owner = getattr(function, "__self__", None)
    if kind is FunctionType or kind is MethodType:
        if _is_compiled(owner) and (form := _functions.rewritten(function)) is not function:
            return lambda *args, **kwargs: run.passes.call(function, form, args, kwargs)
        if isinstance(owner, TensorBase):
            return function
    if _once.is_impure(function, owner):
        return functools.partial(_once.draw, call, function)
    if kind is not BuiltinFunctionType:
        return function if kind is MethodType else graph_form(function)
    if function is print and state.replay:
        return lambda *args, **kwargs: None
    if function is pow:
        return lambda *args: _numbers.pow(*args) if len(args) == 2 else pow(*args)
    if _values.is_container(owner):
        if function.__name__ in ("keys", "values", "items"):
            return lambda: tuple(function())
        if function.__name__ in _scopes.MUTATORS and function.__name__ != "pop":
            return lambda *args, **kwargs: changed(owner, function.__name__, args, kwargs)[0]
    return function


def _is_compiled(owner: Any) -> bool:
    """Whether the methods of an object are. A plain function has None."""
    is_plain = not isinstance(owner, torch.nn.Module | type | None) and jit_classes.isdisjoint(type(owner).__mro__)
    return not is_plain or changes.graphs_compile_plain_methods.holds


def changed(container: Any, method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    """A changed copy of a list or a dict, and what the method returns."""
    new = copy.copy(container)
    return new, getattr(new, method)(*args, **kwargs)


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
