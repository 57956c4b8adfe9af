"""Entering code that MindSpore would compile, in which calls have the meanings of a graph."""

from collections.abc import Callable
from typing import Any

from ms_compat._core import tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._core.state import state


def call_as_graph(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    args = tuple([tree.map_leaves(_stand_in, arg, TensorBase) for arg in args])
    kwargs = kwargs and {name: tree.map_leaves(_stand_in, arg, TensorBase) for name, arg in kwargs.items()}
    outer, state.graph = state.graph, True
    try:
        return function(*args, **kwargs)
    finally:
        state.graph = outer


def _stand_in(argument: TensorBase) -> TensorBase:
    """A graph takes its arguments by value: `x[0] = 1` inside it leaves the caller's tensor alone."""
    if isinstance(argument, ParameterBase):
        return argument
    stand_in = wrap(argument._t)
    stand_in._argument_of, stand_in._gradient_hooks = argument, argument._gradient_hooks
    return stand_in
