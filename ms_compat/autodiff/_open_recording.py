"""A recording that a library opens and closes itself, before it says which gradients it wants."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

import torch

from ms_compat._core import tree
from ms_compat._core.base import ParameterBase, TensorBase, rebind, wrap_all
from ms_compat._core.errors import summarize
from ms_compat._core.state import override, state
from ms_compat._core.survivors import Survivors
from ms_compat.autodiff import _cotangents
from ms_compat.autodiff._tape import _finish, substituted
from ms_compat.common.tensor import Tensor
from ms_compat.common.tensor._gradients import library_weights


class OpenRecording:
    """Tapes `inputs` and every trainable weight, until `close`."""

    def __init__(self, inputs: Any) -> None:
        if state.tape is not None:
            raise NotImplementedError("ms_compat does not support 'new_graph' inside another gradient.")
        weights = [x for x in list(library_weights.values()) if getattr(x, "requires_grad", True)]
        self._leaves: dict[int, tuple[TensorBase, torch.Tensor]] = {}
        self._survivors, self._scope = Survivors(), contextlib.ExitStack()
        for context in (self._survivors, substituted([], []), override(live=True), torch.enable_grad()):
            self._scope.enter_context(context)
        for x in (*weights, *tree.leaves(inputs, TensorBase)):
            if not isinstance(x, ParameterBase) and id(x) not in self._leaves and x._t.is_floating_point():
                rebind(x, x._t.detach().requires_grad_())
                self._leaves[id(x)] = x, x._t

    def close(self, output: Any = None) -> None:
        """Take every Tensor off the tape, which is kept for `pull_back`."""
        self._output, self._ends = output, [y._t for y in tree.leaves(output, TensorBase)]
        self._scope.close()

    def pull_back(self, targets: Sequence[Tensor], sens: Any = None) -> tuple[Tensor, ...]:
        """The gradient of each target. One that is frozen, or that the output does not depend on, gets zeros."""
        seeds = _cotangents.filled(self._output) if sens is None else _cotangents.matched(self._output, sens, "sens")
        leaves = {id(x): leaf for x in targets if (leaf := self._leaf(x)) is not None and leaf.requires_grad}
        pairs = [(end, seed.to(end)) for end, seed in zip(self._ends, seeds, strict=True) if seed is not None]
        found: dict[int, torch.Tensor | None] = {}
        if leaves and (pairs := [(end, seed) for end, seed in pairs if end.requires_grad]):
            ends, given = zip(*pairs, strict=True)
            with self._survivors:
                gradients = torch.autograd.grad(ends, list(leaves.values()), given, allow_unused=True)
            found.update(zip(leaves, gradients, strict=True))
        taken: set[int] = set()
        return wrap_all(_finish(found.get(id(x)), x, x._t, taken) for x in targets)

    def _leaf(self, x: Tensor) -> torch.Tensor | None:
        if isinstance(x, ParameterBase):
            return x._p
        if id(x) in self._leaves:
            return self._leaves[id(x)][1]
        if x._t.is_floating_point() and getattr(x, "requires_grad", True):
            raise RuntimeError(f"For 'grad', {summarize(x)} was neither an input nor a weight at 'new_graph'.")
        return None
