"""Tensors that outlive the gradient in which they were made.

A program may keep one in an attribute, a list or an older tensor. On torch's tape it would tie the graph of each step
to those of all earlier steps, so the outermost transform takes every such tensor off the tape.
"""

from __future__ import annotations

import weakref

import torch

from ms_compat._core.base import TensorBase
from ms_compat._core.integer_tape import TapedInteger, untaped
from ms_compat._core.state import state


class Survivors:
    """A context for one forward pass, and again for each backward pass, after which no Tensor is on its tape.

    They are back on it during a backward pass, where `recompute` may run a block that closes over them.
    """

    def __init__(self) -> None:
        self._made: list[weakref.ref[TensorBase]] = []
        self._detached: list[tuple[weakref.ref[TensorBase], torch.Tensor, torch.Tensor]] = []

    def __enter__(self) -> None:
        self._outer, state.made = state.made, self._made
        for reference, taped, detached in self._detached:
            if (x := reference()) is not None and x._t is detached:
                x._t = taped
                self._made.append(reference)
        self._detached.clear()

    def __exit__(self, *exception: object) -> None:
        state.made = self._outer
        for reference in self._made:
            if (x := reference()) is not None and (isinstance(taped := x._t, TapedInteger) or taped.requires_grad):
                x._t = untaped(taped).detach()
                self._detached.append((reference, taped, x._t))
        self._made.clear()
