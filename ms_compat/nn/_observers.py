"""Watching the calls of all Cells, for the profiler and for the graph in a summary."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

Observer = Callable[[Any, tuple[str, ...], Any], contextlib.AbstractContextManager[Any]]
"""Given a Cell, its scope and its arguments, it returns a context manager to run the call in."""

observers: list[Observer] = []


class _Calls(threading.local):
    def __init__(self) -> None:
        self.stack: list[tuple[dict[int, str], tuple[str, ...]]] = []


_calls = _Calls()


@contextlib.contextmanager
def observed(cell: Any, args: Any) -> Iterator[None]:
    """A scope is the class of the outermost Cell, and then the attribute names down to `cell`."""
    stack = _calls.stack
    if stack and id(cell) in stack[-1][0]:
        paths, root = stack[-1]
    else:
        paths = {id(member): path for path, member in cell.cells_and_names()}
        root = (*(stack[-1][1] if stack else ()), cell.cls_name)
    stack.append((paths, root))
    try:
        with contextlib.ExitStack() as contexts:
            for observer in list(observers):
                contexts.enter_context(observer(cell, (*root, *filter(None, paths[id(cell)].split("."))), args))
            yield
    finally:
        stack.pop()
