"""The calls that MindSpore makes once, when it compiles: of a `constexpr`, a generator, a clock or a layer's class."""

from __future__ import annotations

import copy
import random
import sys
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import torch

from ms_compat._core import tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._core.dtypes import Type
from ms_compat._core.state import state
from ms_compat._graph._contents import PLAIN, copied
from ms_compat._graph._graphs import signature

Function = Callable[..., Any]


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


def constant_call(function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], is_shared: bool) -> Any:
    """A call of a `constexpr`. Unless results are shared, each such call in a run has its own."""
    if (run := state.graph) is None:
        return function(*args, **kwargs)
    if (key := _key((args, tuple(kwargs.items())), run.has_read_values)) is not None and not is_shared:
        run.counts[function, key] = run.counts.get((function, key), 0) + 1
    return _once((function, key, run.counts.get((function, key))), function, args, kwargs)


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


def is_impure(function: Any, owner: Any) -> bool:
    generators = sys.modules.get("numpy.random")  # which is slow to import
    if generators is not None and isinstance(owner, generators.RandomState | generators.Generator):
        return True
    module = getattr(function, "__module__", None)
    return isinstance(owner, random.Random) or module == "time" or str(module).startswith("numpy.random")


def draw(call: Call, function: Function, /, *args: Any, **kwargs: Any) -> Any:
    if function.__name__ != "shuffle":
        return _once((call.next_place(), function.__name__), function, args, kwargs)

    def shuffled(items: Any, *rest: Any, **options: Any) -> Any:
        function(result := copy.copy(items), *rest, **options)
        return result

    args[0][:] = _once((call.next_place(), function.__name__), shuffled, args, kwargs)
    return None


def build(call: Call, kind: type[torch.nn.Module], /, *args: Any, **kwargs: Any) -> Any:
    """A layer that is made inside a graph gets its weights once."""
    place: Any = call.next_place(), kind
    cell = _once(place, kind, args, kwargs)
    if state.graph is not None and next(torch.nn.Module.parameters(cell), None) is None:
        state.graph.graph.results.pop(place, None)
    return cell
