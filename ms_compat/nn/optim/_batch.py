"""What the two families of optimizers share: updating many Parameters at a time."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

import torch

from ms_compat._core import checks, summaries, writes
from ms_compat._core.base import unwrap_exact
from ms_compat._core.state import override, state
from ms_compat.common.parameter import Parameter
from ms_compat.nn.cell import Cell

Tensors = list[torch.Tensor]

_CPU_BATCH = 1 << 18
"""About how many weights a CPU updates at a time. They stay in its cache through all the passes of an update."""


class Stepping(Cell):
    """A Cell of which each call is one step of training."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not summaries.after_update or state.updating or state.rehearsal:
            return super().__call__(*args, **kwargs)
        with override(updating=True):
            result = super().__call__(*args, **kwargs)
        for hook in summaries.after_update:
            hook()
        return result


def batches(parameters: Sequence[Parameter], keys: Iterable[Hashable], start: int = 0) -> list[list[int]]:
    """The positions, counted from `start`, of each set of Parameters that share a key and are updated together."""
    found: dict[Hashable, list[int]] = {}
    spans = itertools.accumulate(p.size if p._p.is_cpu else 0 for p in parameters)
    for index, key in enumerate(zip(keys, (n // _CPU_BATCH for n in spans), strict=True), start):
        found.setdefault(key, []).append(index)
    return list(found.values())


def one_each(gradients: Sequence[Any], parameters: Sequence[Parameter]) -> Sequence[Any]:
    if len(checks.instance("gradients", gradients, tuple, list)) != len(parameters):
        raise ValueError(f"'gradients' must hold {len(parameters)} tensors, but got {len(gradients)}.")
    return gradients


def dense(gradient: Any, parameter: Parameter) -> torch.Tensor:
    t = unwrap_exact(gradient)
    return t if t.shape == parameter._p.shape else checks.shape_is(f"gradient of {parameter.name}", t, parameter.shape)


@contextlib.contextmanager
def writable(held: Iterable[Sequence[Parameter]], indices: Sequence[int]) -> Iterator[list[Tensors]]:
    """The tensors through which to update the members at `indices` of `held`: the weights, and then each state."""
    stored = [[writes.storage(parameters[i]) for i in indices] for parameters in held]
    if all(t.itemsize >= 4 for tensors in stored for t in tensors):
        yield stored
        return
    # In half precision an epsilon of 1e-8 is 0, so those are updated through float32 copies.
    working = [[t.float() if t.itemsize < 4 else t for t in tensors] for tensors in stored]
    yield working
    for tensors, updated in zip(stored, working, strict=True):
        for t, new in zip(tensors, updated, strict=True):
            if new is not t:
                t.copy_(new)


def in_types_of(weights: Tensors, gradients: Iterable[torch.Tensor]) -> Tensors:
    return [g if g.dtype is w.dtype else g.to(w.dtype) for g, w in zip(gradients, weights, strict=True)]


def apply_rule(
    rule: Callable[..., Sequence[torch.Tensor]], variables: Sequence[Tensors], gradients: Tensors, *settings: float
) -> None:
    """Update `variables`, one Parameter at a time, by a rule in the form of `_ops._update_rules`."""
    numbers = torch.tensor(settings, dtype=torch.float64, device="cpu").unbind()
    for *old, gradient in zip(*variables, gradients, strict=True):
        for t, new in zip(old, rule(*old, gradient, *numbers), strict=True):
            t.copy_(new)
