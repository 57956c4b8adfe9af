"""Steps that loss scaling may skip, where Python cannot know that without waiting for the device.

A fused kernel reads the verdict itself, and any other update is made and taken back.
"""

import contextlib
import contextvars
import itertools
from collections.abc import Iterator

import torch

from ms_compat._ops.optim._update_rules import Tensors

_VERDICT: contextvars.ContextVar[torch.Tensor | None] = contextvars.ContextVar("skip", default=None)


def verdict() -> torch.Tensor | None:
    """Whether this step is skipped. None stands for a step that is certain."""
    return _VERDICT.get()


@contextlib.contextmanager
def skipped_if(skip: torch.Tensor) -> Iterator[None]:
    token = _VERDICT.set(skip)
    try:
        yield
    finally:
        _VERDICT.reset(token)


@contextlib.contextmanager
def undone_if_skipped(*lists: Tensors) -> Iterator[None]:
    """A block that updates the tensors of `lists` in place."""
    if (skip := verdict()) is None:
        yield
        return
    before = [(t, t.clone()) for t in itertools.chain(*lists)]
    yield
    for t, old in before:
        t.copy_(torch.where(skip, old, t))
