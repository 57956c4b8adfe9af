"""What the two families of optimizers share: updating many Parameters at a time."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

import torch

from ms_compat._core import aliasing, checks, summaries, torch_internals
from ms_compat._core.base import TensorBase, unwrap_exact
from ms_compat._core.state import after_graph, is_free_to_read, override, state
from ms_compat._ops.optim._update_rules import Scalar, Tensors
from ms_compat.common.parameter import Parameter
from ms_compat.nn.cell import Cell

_CPU_BATCH = 1 << 18
"""About how many weights a CPU updates at a time. They stay in its cache through all the passes of an update."""


class Stepping(Cell):
    """A Cell of which each call is one step of training."""

    _is_optimizer = True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not summaries.after_update or state.updating or state.rehearsal:
            return super().__call__(*args, **kwargs)
        with override(updating=True):
            result = super().__call__(*args, **kwargs)
        after_graph(summaries.announce_update)
        return result


def scalar(value: TensorBase | torch.Tensor | float) -> Scalar:
    if not isinstance(value, TensorBase | torch.Tensor):
        return value
    t = unwrap_exact(value)
    return t.item() if is_free_to_read(t) else t.detach().reshape(())


def constant(value: TensorBase | float) -> float:
    """A setting that seldom changes. A GPU is asked for it only when it has."""
    if not isinstance(value, TensorBase):
        return value
    t = value._t
    if t.is_cpu or state.trace or isinstance(value, Parameter):
        return t.item()
    mark = torch_internals.fingerprint(t)
    last = vars(value).get("_last_read")
    if last is None or last[0] is not t or last[1] != mark:
        last = vars(value)["_last_read"] = t, mark, t.item()
    return last[2]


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
    stored = [aliasing.storages([parameters[i] for i in indices]) for parameters in held]
    if min([t.itemsize for tensors in stored for t in tensors]) >= 4:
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
    rule: Callable[..., Sequence[torch.Tensor]], variables: Sequence[Tensors], gradients: Tensors, *settings: Scalar
) -> None:
    """Update `variables`, one Parameter at a time, by a rule in the form of `_ops.optim._update_rules`."""
    numbers = [
        x.double() if isinstance(x, torch.Tensor) else torch.scalar_tensor(x, dtype=torch.float64, device="cpu")
        for x in settings
    ]
    for *old, gradient in zip(*variables, gradients, strict=True):
        for t, new in zip(old, rule(*old, gradient, *numbers), strict=True):
            t.copy_(new)
