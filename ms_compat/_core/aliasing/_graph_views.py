"""The views of a graph. There most operators give values, but `mint`'s views share the writes of in-place operators.

No memory is shared for that. A view is remembered with the call that made it, and made again when its source changes.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import torch

from ms_compat._core.aliasing import _taped
from ms_compat._core.aliasing._writes import as_if_in_place
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.release import Change
from ms_compat._core.state import state

F = TypeVar("F", bound=Callable[..., Any])


class GraphView(NamedTuple):
    view: weakref.ref[TensorBase]
    source: TensorBase
    remake: Callable[[TensorBase], Any]
    """The call, on another source."""
    position: int | None
    """Which of its results this is, if it has several."""

    def of(self, source: TensorBase) -> torch.Tensor:
        result = self.remake(source)
        return (result if self.position is None else result[self.position])._t

    def source_with(self, values: torch.Tensor) -> torch.Tensor:
        """The values of the source, once the view has `values`."""
        t = self.source._t
        positions = self.of(wrap(torch.arange(t.numel(), device=t.device).view(t.shape)))
        if positions.numel() and _taped.repeats_elements(positions):
            raise ValueError("'input' is a broadcast tensor, in which several elements share their memory.")
        return t.flatten().index_put((positions,), values).view(t.shape)


def view_in_graphs(function: F, since: Change | None = None) -> F:
    """Have the results of `function` be views of its first tensor in a graph too."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if state.graph is not None and (since is None or since.holds):
            _remember(state.graph.views, result, function, args, kwargs)
        return result

    return cast(F, call)


def _remember(
    views: dict[int, GraphView], result: Any, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]
) -> None:
    source = args[0] if args else next(value for value in kwargs.values() if isinstance(value, TensorBase))

    def remake(other: TensorBase) -> Any:
        if args:
            return function(other, *args[1:], **kwargs)
        return function(**{name: other if value is source else value for name, value in kwargs.items()})

    for index, view in enumerate(result) if isinstance(result, tuple | list) else [(None, result)]:
        if view is not source:
            forget = functools.partial(views.pop, id(view))
            views[id(view)] = GraphView(weakref.ref(view, forget), source, remake, index)


def remake_views(views: dict[int, GraphView], x: TensorBase) -> None:
    """Give the views of `x`, and theirs, the values that it has now."""
    changed = {id(x)}
    for entry in list(views.values()):  # in which each comes after its source
        if id(entry.source) in changed and (view := entry.view()) is not None:
            as_if_in_place(view, entry.of(entry.source))
            changed.add(id(view))
