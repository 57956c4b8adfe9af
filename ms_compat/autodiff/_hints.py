"""Marks for MindSpore's graph compiler. Only `constexpr` and `jit_class` change a result."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import torch

from ms_compat._core import changes, declare
from ms_compat._core.errors import api, summarize
from ms_compat._graph import constant_call, jit_classes

T = TypeVar("T")


def add_flags(fn: Any = None, **flags: Any) -> Any:
    """Record `flags` on `fn`, or without `fn`, return a decorator that does."""
    if fn is None:
        return lambda decorated: add_flags(decorated, **flags)
    fn._func_graph_flags = {**getattr(fn, "_func_graph_flags", {}), **flags}
    return fn


def core(fn: Any = None, **flags: Any) -> Any:
    """`add_flags`, with the flag `core`."""
    return add_flags(fn, core=True, **flags)


@declare.no_effect("name check", "They are for MindSpore's compiler")
def constexpr(
    fn: Any = None, get_instance: bool = True, name: str | None = None, reuse_result: bool = True, check: bool = True
) -> Any:
    """Mark a function of constants. A graph runs it as plain Python, once for each choice of its arguments.

    Without `reuse_result` each use has a result of its own. Without `get_instance`, the result must be called once
    to give the function.
    """
    if fn is None:
        return lambda decorated: constexpr(decorated, get_instance, name, reuse_result)

    @functools.wraps(fn, updated=())
    def constant(*args: Any, **kwargs: Any) -> Any:
        return constant_call(fn, args, kwargs, reuse_result and changes.constexpr_uses_share_results.holds)

    return constant if get_instance else lambda: constant


@api
def jit_class(cls: type[T]) -> type[T]:
    """Mark a plain class as one that a graph may use."""
    if not isinstance(cls, type) or issubclass(cls, torch.nn.Module):
        raise TypeError(f"'cls' must be a class other than a Cell, but got {summarize(cls)}.")
    jit_classes.add(cls)
    return cls


def ms_class(cls: type[T]) -> type[T]:
    """The older name of `jit_class`."""
    return jit_class(cls)


@declare.no_effect("attrs policy", "They are hints for MindSpore's compiler")
def lazy_inline(fn: Callable[..., Any] | None = None, attrs: Any = None, policy: Any = None) -> Any:
    """Mark the `__init__` of a Cell whose instances may share one compiled graph."""
    return lazy_inline if fn is None else fn


def no_inline(fn: Callable[..., Any] | None = None) -> Any:
    """Mark a function that the compiler should keep as a graph of its own."""
    return no_inline if fn is None else fn


@declare.no_effect("placeholders", "Any shape is accepted")
def enable_dynamic(**placeholders: Any) -> Callable[[T], T]:
    """Mark the arguments of a graph whose shapes vary."""
    return lambda fn: fn


cell_attr_register = lazy_inline
_function_forbid_reuse = no_inline
