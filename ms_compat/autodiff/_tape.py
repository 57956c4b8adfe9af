"""The engine under every derivative: record one call, and then pull cotangents back through it."""

from __future__ import annotations

import contextlib
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from ms_compat import _split
from ms_compat._core import aliasing, changes, integer_tape, overflow, torch_internals, tree
from ms_compat._core.base import TensorBase, rebind, unwrap_exact, wrap, wrap_all
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.integer_tape import differentiable, on_both, untaped
from ms_compat._core.state import Tape, open_tapes, override, settings, state
from ms_compat._core.survivors import Survivors
from ms_compat._core.torch_internals import GradLevel, in_functorch_transform
from ms_compat.autodiff._series import leave_taylor_mode
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor

TENSORS = (TensorBase, torch.Tensor)


@contextlib.contextmanager
def substituted(targets: Sequence[Tensor], tensors: Sequence[torch.Tensor]) -> Iterator[list[Tensor]]:
    """Yield a stand-in over each of `tensors`. A Parameter is its own: it hands the tensor out wherever it is used."""
    leave_taylor_mode()
    tape = Tape(state.tape, {id(x): t for x, t in zip(targets, tensors, strict=True) if isinstance(x, Parameter)})
    open_tapes[id(tape)] = tape
    try:
        with contextlib.ExitStack() as loans:
            for parameter in {id(x): x for x in targets if isinstance(x, Parameter) and x._places}.values():
                loans.enter_context(parameter._lending(tape[id(parameter)]))
            for x, t in zip(targets, tensors, strict=True):
                if x._param_info is not None:
                    loans.enter_context(_holding(x, t))
            with override(tape=tape):
                yield [x if isinstance(x, Parameter) else wrap(t) for x, t in zip(targets, tensors, strict=True)]
    finally:
        del open_tapes[id(tape)]
    if tape.missed:
        raise RuntimeError("Another thread used a Parameter that a transform inside vmap was working on.")


@contextlib.contextmanager
def _holding(weight: Tensor, t: torch.Tensor) -> Iterator[None]:
    """A library's weight hands out `t`. In an outermost gradient, `Survivors` takes that back."""
    own, is_inner = weight._t, state.tape is not None or in_functorch_transform() or state.made is None
    rebind(weight, t)
    try:
        yield
    finally:
        if is_inner and weight._t is t:
            weight._t = own


class Recording:
    """One taped call of `function`, which takes a stand-in for each of `targets`."""

    output: Any
    """What `function` returned. `release` takes it off the tape."""
    is_spent = False
    """Whether it has been pulled back for the last time."""

    def __init__(self, function: Callable[[list[Tensor]], Any], targets: Sequence[Tensor]) -> None:
        if torch.is_inference_mode_enabled():
            raise RuntimeError("A gradient cannot be taken under torch.inference_mode(). Use torch.no_grad().")
        if settings.splits:
            _split.rehearse(lambda: function([x if isinstance(x, Parameter) else x.copy() for x in targets]), targets)
        if state.graph is not None:
            state.graph.recordings.append(weakref.ref(self))
        # A Parameter that is named twice has one place on the tape. Any other tensor has one for each naming.
        keys = [id(x) if isinstance(x, Parameter) else -position for position, x in enumerate(targets)]
        by_key = dict(zip(keys, targets, strict=True))
        self._places = list(map({key: place for place, key in enumerate(by_key)}.__getitem__, keys))
        self._targets = list(by_key.values())

        outermost = state.tape is None and not any(x._t.requires_grad for x in targets if not isinstance(x, Parameter))
        self._nested = not outermost and torch.is_grad_enabled()
        self._survivors = contextlib.nullcontext() if self._nested else Survivors()
        self._sources = [x._p if outermost and isinstance(x, Parameter) else x._t for x in self._targets]
        self._active = [
            i
            for i, x in enumerate(self._targets)
            if getattr(x, "requires_grad", True) or not changes.frozen_weights_get_zeros
        ]
        primals = [differentiable(self._sources[i]) for i in self._active]
        if in_functorch_transform():
            with GradLevel() as level, torch.enable_grad():
                self._leaves = [level.leaf(t) for t in primals]
                self._ends = self._run(function)
                self.output = tree.map_leaves(lambda x: wrap(on_both(level.outside, x._t)), self.output, TensorBase)
        else:
            with torch.enable_grad():
                self._leaves = [self._leaf(t) for t in primals]
                self._ends = self._run(function)

    def _leaf(self, t: torch.Tensor) -> torch.Tensor:
        """A tensor of its own, so that a target which is also closed over is told apart from that use."""
        return t.view_as(t) if self._nested and t.requires_grad else t.detach().requires_grad_()

    def _run(self, function: Callable[[list[Tensor]], Any]) -> list[torch.Tensor]:
        tensors = list(self._sources)
        for i, leaf in zip(self._active, self._leaves, strict=True):
            tensors[i] = leaf if is_inexact(tensors[i].dtype) else integer_tape.pair(untaped(tensors[i]), leaf)
        if len(self._active) < len(tensors):
            for i in set(range(len(tensors))).difference(self._active):
                tensors[i] = tensors[i].detach()
        with self._survivors, substituted(self._targets, tensors) as stand_ins:
            output = function([stand_ins[place] for place in self._places])
            output = tree.map_leaves(unwrap_exact, output, TENSORS)
            self._accumulates = getattr(state.tape, "has_micro_batches", False)
            for x, stand_in, t in zip(self._targets, stand_ins, tensors, strict=True):
                if stand_in is not x and stand_in._t is not t and not in_functorch_transform():
                    aliasing.replace(x, stand_in._t)  # the caller sees a write to an input
        self.output = tree.map_leaves(wrap, output, torch.Tensor)
        return [differentiable(x._t) for x in tree.leaves(self.output, TensorBase)]

    def narrow(self, chosen: Sequence[int]) -> Recording:
        """Keep only some of the targets, which are given by their positions."""
        places = [self._places[position] for position in chosen]
        kept = {place: i for i, place in enumerate(dict.fromkeys(places))}
        leaves = {kept[place]: leaf for place, leaf in zip(self._active, self._leaves, strict=True) if place in kept}
        self._targets, self._sources = [self._targets[i] for i in kept], [self._sources[i] for i in kept]
        self._places, self._active, self._leaves = [kept[place] for place in places], list(leaves), [*leaves.values()]
        return self

    def pull_back(self, cotangents: Sequence[torch.Tensor | None], again: bool = False) -> tuple[Tensor, ...]:
        """The gradient of each target, given a cotangent or None for each tensor in the output.

        A target that the output does not depend on gets zeros. With `again`, the recording stays usable.
        """
        seeds = [_seed(c, end) for c, end in zip(cotangents, self._ends, strict=True)]
        found = dict(zip(self._active, self._backward(seeds, again), strict=False))
        self.is_spent = not again and not self._nested
        taken = {id(_owner(seed)) for seed in seeds if seed is not None}
        gradients = [_finish(found.get(i), x, self._sources[i], taken) for i, x in enumerate(self._targets)]
        if settings.splits and not state.in_network:
            gradients = list(map(_split.marked, gradients, self._targets))
        for target, gradient in zip(self._targets, gradients, strict=True) if self._accumulates else ():
            if (total := getattr(target, "_accumulator", None)) is not None:
                aliasing.storage(total).add_(gradient)
        if overflow.watching and not in_functorch_transform():
            overflow.report(gradients)
        return wrap_all(map(gradients.__getitem__, self._places))

    def _backward(self, seeds: list[torch.Tensor | None], again: bool) -> Sequence[torch.Tensor | None]:
        pairs = [
            (end, seed) for end, seed in zip(self._ends, seeds, strict=True) if seed is not None and end.requires_grad
        ]
        if not pairs or not self._leaves:
            return ()
        ends, given = zip(*pairs, strict=True)
        # A deferred call may be inside a transform that the recording was not.
        nested = torch.is_grad_enabled() and (
            self._nested or state.tape is not None or any(t.requires_grad for t in given)
        )
        with self._survivors:
            return torch_internals.gradients(ends, tuple(self._leaves), given, again or nested, nested)

    def release(self, value: Any) -> Any:
        """`value`, part of the output, off this tape. An enclosing transform still needs it on its own."""
        return value if self._nested else tree.map_leaves(lambda x: wrap(untaped(x._t).detach()), value, TensorBase)


def _seed(cotangent: torch.Tensor | None, end: torch.Tensor) -> torch.Tensor | None:
    if cotangent is None:
        return None
    seed = differentiable(cotangent)
    if seed.shape != end.shape:
        raise RuntimeError(f"A cotangent of shape {tuple(seed.shape)} was given for an output of {tuple(end.shape)}.")
    return seed if seed.dtype is end.dtype else seed.to(end.dtype)


def _finish(gradient: torch.Tensor | None, target: Tensor, source: torch.Tensor, taken: set[int]) -> torch.Tensor:
    if gradient is None:
        return torch.zeros_like(untaped(source))
    if not is_inexact(source.dtype):
        gradient = integer_tape.cast(gradient, source.dtype)
    elif not in_functorch_transform():  # `vmap` sees to its own results
        gradient = writable(gradient, taken, gradient.is_contiguous())
    if target._gradient_hooks:
        for hook in target._gradient_hooks.values():
            gradient = gradient if (replaced := hook(gradient)) is None else replaced
    return gradient


def writable(t: torch.Tensor, taken: set[int], well_laid_out: bool) -> torch.Tensor:
    """`t` in memory of its own. torch may return one tensor twice, or one with a stride of 0."""
    if (owner := id(_owner(t))) in taken or not well_laid_out:
        return t.clone(memory_format=torch.contiguous_format)
    taken.add(owner)
    return t


def _owner(t: torch.Tensor) -> torch.Tensor:
    return t if (base := t._base) is None else base
