"""What a call needs to know about the calls around it."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import torch


class State(threading.local):
    tape: dict[int, torch.Tensor] | None = None
    """Inside a gradient transform: the taped stand-in of each target Parameter, by `id`. Otherwise None."""

    live: bool = False
    """A Cell was entered from torch, so every Parameter hands out its `torch.nn.Parameter`."""

    graph: bool = False
    """MindSpore would be running a compiled graph here: in `jit`, or in a Cell under GRAPH_MODE."""

    precision: torch.dtype | None = None
    """The type that `Cell.to_float` asked the innermost such Cell to compute in."""


state = State()


class Settings:
    """What `set_context` decides for every thread."""

    graph_mode: bool = False


settings = Settings()


@contextlib.contextmanager
def override(**fields: Any) -> Iterator[None]:
    """Set fields of this thread's `state` for the length of a block."""
    saved = {name: getattr(state, name) for name in fields}
    try:
        for name, value in fields.items():
            setattr(state, name, value)
        yield
    finally:
        for name, value in saved.items():
            setattr(state, name, value)
