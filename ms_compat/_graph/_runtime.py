"""What rewritten code calls. A function that a graph defines may outlive it, so each of these also works outside."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np

from ms_compat._core import changes
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._core.state import state
from ms_compat._graph import _values
from ms_compat._graph._calls import callee, changed
from ms_compat._graph._functions import capture
from ms_compat._graph._numbers import add, eq, floordiv, ge, gt, le, lt, mod, mul, ne, pow, sub, truediv
from ms_compat._graph._once import Call
from ms_compat._graph._values import Path, augmented, renamed, set_item

__all__ = [
    "Call", "add", "attribute", "augmented", "callee", "capture", "change", "eq", "floordiv", "ge", "global_value",
    "globals", "gt", "index", "inherited", "is_global", "le", "lt", "mod", "mul", "ne", "own_attribute", "pow",
    "rebind_attribute", "renamed", "set_attribute", "set_item", "sub", "truediv",
]  # fmt: skip

globals = builtins.globals
index = np.s_


def global_value(namespace: dict[str, Any], name: str, value: Any) -> Any:
    return value if (run := state.graph) is None else run.constants.variable(namespace, name, value)


def is_global(namespace: dict[str, Any], name: str) -> bool:
    return name in namespace or name in vars(builtins)


def inherited(namespace: dict[str, Any], name: str) -> Any:
    """A variable that is read before it is assigned starts as the global of its name."""
    return global_value(namespace, name, namespace[name] if name in namespace else getattr(builtins, name))


def attribute(holder: Any, name: str) -> Any:
    if (run := state.graph) is None:
        return getattr(holder, name)
    if type(holder) is dict and name == "has_key":  # which only a graph's dicts have
        return holder.__contains__
    if not isinstance(holder, TensorBase):
        return run.constants.attribute(holder, name)
    if name in ("asnumpy", "numpy"):
        run.has_read_values = True
    return getattr(holder, name)


def own_attribute(call: Call, holder: Any, name: str) -> Any:
    """An attribute that `call` may have changed an item of."""
    own = call.attributes and call.attributes.get((id(holder), name))
    is_current = own and state.graph is not None and not state.graph.constants.is_variable(holder, name)
    return own[1] if own and is_current else attribute(holder, name)


def set_attribute(value: Any, holder: Any, name: str) -> None:
    """An attribute that a graph assigns is a variable, which lasts from call to call."""
    own = getattr(holder, "__dict__", {})
    if (run := state.graph) is not None and not isinstance(own.get(name), ParameterBase):
        run.constants.make_variable(holder, name)
        if name in own:
            run.passes.note_write(holder, name)
    setattr(holder, name, value)


def rebind_attribute(call: Call, holder: Any, name: str, new: Any, method: str | None) -> None:
    """Finish `holder.name[i] = v`, or `holder.name.method(...)`. A constant is as it was in the next call."""
    if isinstance(holder, TensorBase) or new is own_attribute(call, holder, name):
        return
    is_seen_outside = changes.graphs_change_member_containers.holds
    lasts = method in ("extend", "insert", "reverse") and changes.graphs_change_member_containers
    if lasts or state.graph is None or state.graph.constants.is_variable(holder, name):
        set_attribute(new, holder, name)
    elif method is None:
        call.attributes = {**(call.attributes or {}), (id(holder), name): (holder, new)}
        if is_seen_outside and isinstance(new, dict):
            state.graph.constants.detach(holder, name)
            getattr(holder, name).update(new)


def change(call: Call, root: Any, path: Path, method: str, /, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
    """`root` after `root[path].method(...)`, and what that returns."""
    results = []

    def apply(receiver: Any) -> Any:
        if _values.is_container(receiver):
            receiver, result = changed(receiver, method, args, kwargs)
        else:
            result = callee(attribute(receiver, method), call)(*args, **kwargs)
        results.append(result)
        return receiver

    return _values.updated(root, path, apply), results[0]
