"""The engine under every reverse-mode transform: record one call, then pull cotangents back through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core import integer_tape, release, tree
from ms_compat._core.base import TensorBase, unwrap_exact, wrap, wrap_all
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.state import override, state
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor

TENSORS = (TensorBase, torch.Tensor)


class Recording:
    """One taped call of `function`, which takes a stand-in for each of `targets`.

    A Parameter is its own stand-in: while the call runs, it hands out a taped tensor wherever it is used.
    """

    def __init__(self, function: Callable[[list[Tensor]], Any], targets: Sequence[Tensor]) -> None:
        if torch.is_inference_mode_enabled():
            raise RuntimeError("A gradient cannot be taken under torch.inference_mode(). Use torch.no_grad().")
        sources = [x._t for x in targets]
        self._nested = torch.is_grad_enabled() and (state.tape is not None or any(t.requires_grad for t in sources))
        thaw = release.current().frozen_weights_get_gradients
        tape = dict(state.tape or {})
        with torch.enable_grad():
            self._leaves: list[torch.Tensor] = []
            stand_ins: list[Tensor] = []
            taped_parameters: dict[int, torch.Tensor] = {}
            for x, source in zip(targets, sources, strict=True):
                if isinstance(x, Parameter):
                    if id(x) not in taped_parameters:
                        taped_parameters[id(x)] = self._leaf(source) if x.requires_grad or thaw else source.detach()
                    self._leaves.append(taped_parameters[id(x)])
                    stand_ins.append(x)
                else:
                    self._leaves.append(self._leaf(source))
                    stand_ins.append(wrap(self._leaves[-1]))
            with override(tape=tape | taped_parameters):
                self.output = tree.map_leaves(lambda x: wrap(unwrap_exact(x)), function(stand_ins), TENSORS)

    def _leaf(self, source: torch.Tensor) -> torch.Tensor:
        """A tensor of its own for each target, so that one passed twice, or also closed over, is told apart."""
        t = integer_tape.differentiable(source)
        leaf = t.view_as(t) if self._nested and t.requires_grad else t.detach().requires_grad_()
        return leaf if is_inexact(source.dtype) else integer_tape.pair(integer_tape.untaped(source), leaf)

    def pull_back(self, outputs: Sequence[Tensor], cotangents: Sequence[torch.Tensor] | None) -> tuple[Tensor, ...]:
        """The gradient of each target. It is zero for a target that `outputs` do not depend on."""
        ends = [integer_tape.differentiable(x._t) for x in outputs]
        seeds = [torch.ones_like(t) for t in ends] if cotangents is None else cotangents
        pairs = [(end, seed) for end, seed in zip(ends, seeds, strict=True) if end.requires_grad]
        leaves = [integer_tape.differentiable(t) for t in self._leaves]
        wanted = [t for t in leaves if t.requires_grad] if pairs else []
        found: dict[int, torch.Tensor | None] = {}
        if wanted:
            ends, seeds = map(list, zip(*pairs, strict=True))
            gradients = torch.autograd.grad(ends, wanted, seeds, create_graph=self._nested, allow_unused=True)
            found = dict(zip(map(id, wanted), gradients, strict=True))
        taken = {id(_owner(seed)) for seed in seeds}
        return wrap_all(_finish(found.get(id(t)), leaf, taken) for t, leaf in zip(leaves, self._leaves, strict=True))

    def release(self, value: Any) -> Any:
        """`value`, part of the output, off this tape. An enclosing transform still needs it on its own."""
        return value if self._nested else tree.map_leaves(lambda x: wrap(x._t.detach()), value, TensorBase)


def _finish(gradient: torch.Tensor | None, leaf: torch.Tensor, taken: set[int]) -> torch.Tensor:
    """A gradient that is safe to write to: autograd may return one tensor twice, or one with a stride of 0."""
    if gradient is None:
        return torch.zeros_like(integer_tape.untaped(leaf))
    if not is_inexact(leaf.dtype):
        return integer_tape.cast(gradient, leaf.dtype)
    if id(_owner(gradient)) in taken or not gradient.is_contiguous():
        return gradient.clone(memory_format=torch.contiguous_format)
    taken.add(id(_owner(gradient)))
    return gradient


def _owner(t: torch.Tensor) -> torch.Tensor:
    return t if t._base is None else t._base
