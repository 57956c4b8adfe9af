"""`jit`, which runs a function with the meanings that its calls have in a graph."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast, overload

import torch

from ms_compat import _compile
from ms_compat._core import torch_internals
from ms_compat._core.errors import api, summarize
from ms_compat._core.old_calls import renamed
from ms_compat._core.state import settings, state
from ms_compat._graph import Graph, Graphs, Run, compiled_form, signature
from ms_compat.autodiff import _jit_options
from ms_compat.autodiff._passes import GraphPasses

F = TypeVar("F", bound=Callable[..., Any])


@overload
def jit(fn: F, *args: Any, **kwargs: Any) -> F: ...
@overload
def jit(fn: None = None, *args: Any, **kwargs: Any) -> Any: ...
@renamed(function="fn")
@api
def jit(fn: Callable[..., Any] | None = None, *args: Any, **kwargs: Any) -> Any:
    """Mark `fn` as a graph, or without `fn`, return a decorator that does.

    Of the options, `input_signature` and the way of capturing matter. The others only tune a compiler.
    """
    given = _jit_options.by_name(args, kwargs)
    if fn is None:
        return functools.partial(jit, **given)
    if not callable(fn):
        raise TypeError(f"'fn' must be callable, but got {summarize(fn)}.")
    if given.get("mode") == "PIJit":  # it guards all that it reads, and keeps the meanings of eager code
        return fn
    keeps_constants, with_shapes = given.get("capture_mode") != "bytecode", given.get("input_signature") is None
    is_of_a_cell = isinstance(getattr(fn, "__self__", fn), torch.nn.Module)

    @functools.wraps(fn, updated=())
    def graph(*args: Any, **kwargs: Any) -> Any:  # `rewrite` copies this with another `fn` in its closure
        def body(*args: Any, **kwargs: Any) -> Any:
            return compiled_form(fn)(*args, **kwargs)

        if state.graph is not None:
            return state.graph.passes.call(graph, body, args, kwargs)
        if not keeps_constants:
            return call_as_graph(body, args, kwargs)
        owner = args[0] if args and isinstance(args[0], torch.nn.Module) else graph  # a Cell's graphs go with it
        mode = id(fn), signature(getattr(fn, "__self__", fn), []) if is_of_a_cell else None
        run = functools.partial(call_as_graph, body, owner=owner, mode=mode, with_shapes=with_shapes)
        return _compile.call(owner, run, args, kwargs, id(fn)) if _compile.may_compile() else run(args, kwargs)

    return graph


def call_as_graph(
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    owner: Any = None,
    mode: Hashable = None,
    with_shapes: bool = True,
) -> Any:
    """`owner` keeps a graph for each `mode` and signature. Without one, the graph is compiled for this call alone."""
    if state.graph is not None:
        return function(*args, **kwargs)
    return _run_graph(function, args, kwargs, owner, mode, with_shapes)


@torch_internals.hidden_from_dynamo
def _run_graph(
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    owner: Any,
    mode: Hashable,
    with_shapes: bool,
) -> Any:
    if owner is None or state.exporting or torch.compiler.is_compiling():
        graph = Graph()
    else:
        graph = Graphs.of(owner).find(mode, args, kwargs, with_shapes)
    return Run(graph, GraphPasses(graph))(function, args, kwargs)


def compiled_in_graph_mode(function: F) -> F:
    """For a function that a transform returns. MindSpore compiles that under GRAPH_MODE, although it is no Cell."""
    has_run = False

    def run(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return call_as_graph(function, args, kwargs, function)

    def call(*args: Any, **kwargs: Any) -> Any:
        nonlocal has_run
        if state.graph or not settings.graph_mode:
            return function(*args, **kwargs)
        # Many programs make a new gradient function for each call, and tracing that would gain nothing.
        if has_run and _compile.may_compile():
            return _compile.call(function, run, args, kwargs)
        has_run = True
        return run(args, kwargs)

    return cast(F, call)


def compiled_for_each_call(function: F) -> F:
    """For a transform that is given the function together with its inputs."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return call_as_graph(function, args, kwargs) if settings.graph_mode else function(*args, **kwargs)

    return cast(F, call)


def ms_function(*args: Any, **kwargs: Any) -> Any:
    """The older name of `jit`."""
    return jit(*args, **kwargs)
