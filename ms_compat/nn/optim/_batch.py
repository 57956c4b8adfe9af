"""What the two families of optimizers share: updating many Parameters at a time."""

from __future__ import annotations

import contextlib
import itertools
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeGuard

import torch

from ms_compat import _split
from ms_compat._core import aliasing, checks, device, naming, placement, summaries, torch_internals
from ms_compat._core.base import TensorBase, unwrap_exact
from ms_compat._core.state import after_graph, is_free_to_read, override, settings, state
from ms_compat._ops.optim._skipping import skipped_if, undone_if_skipped, verdict
from ms_compat._ops.optim._update_rules import Scalar, Tensors
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.nn.cell import Cell

_CPU_BATCH = 1 << 19
"""About how many weights a CPU updates at a time. They stay in its cache through all the passes of an update."""
_GPU_BATCH = 1 << 26
"""Likewise for a GPU, where it limits the memory that an update needs."""

_itemsize = operator.attrgetter("itemsize")


class Stepping(Cell):
    """A Cell of which each call is one step of training."""

    parameters: ParameterTuple  # type: ignore[assignment]
    _is_optimizer = True
    _heeds_skip = False
    """`_apply_batch` takes one of the whole steps of `_moments`, so there is nothing to undo after it."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if settings.several_devices:
            self._join_the_weights()
        if settings.splits:
            _split.refuse_pieces(self.cls_name, self._needed_whole())
        if not summaries.after_update or state.updating or state.rehearsal:
            return super().__call__(*args, **kwargs)
        with override(updating=True):
            result = super().__call__(*args, **kwargs)
        after_graph(summaries.announce_update)
        return result

    def _needed_whole(self) -> Iterable[Parameter]:
        """The weights whose update is not element by element."""
        return ()

    def _join_the_weights(self) -> None:
        """The state and the settings go where the weights are, which may have moved since the last step."""
        places = {placement.of(weight) for weight in getattr(self, "parameters", ())}
        if len(places) > 1:
            raise RuntimeError(
                f"For {self.cls_name!r}, the weights must be on one device, but they are on "
                f"{sorted(map(placement.name_of, places))}. Give those of each device an optimizer of their own."
            )
        if places and (place := places.pop()) != (self._moved_to or device.of_program()):
            torch.nn.Module.to(self, place)

    def _step_unless(self, skip: TensorBase, gradients: Sequence[Any]) -> None:
        """Where Python cannot have `skip` for nothing, make the call in any case, and let the device decide."""
        if is_free_to_read(skip._t):
            if not skip:
                self(gradients)
            return
        batched, skipped = set(map(id, self._batched_parameters())), skip._t.reshape(()).bool()
        others = list({id(p): p for p in (*self.parameters, *self.get_parameters()) if id(p) not in batched}.values())
        before = [p._p.detach().clone() for p in others]
        with override(updating=True), skipped_if(skipped):
            self(gradients)
        for t, old in zip(aliasing.storages(others), before, strict=True):
            t.copy_(torch.where(skipped, old, t))
        if summaries.after_update:
            after_graph(lambda skipped: None if skipped else summaries.announce_update(), skipped)

    def _batched_parameters(self) -> Iterable[Parameter]:
        """Those that a step writes to only inside `_writable_for_step`."""
        raise NotImplementedError

    def _writable_for_step(
        self, held: Iterable[Sequence[Parameter]], indices: Sequence[int]
    ) -> contextlib.AbstractContextManager[list[Tensors]]:
        """The tensors through which to update the members at `indices` of `held`: the weights, then each state."""
        stored = [aliasing.storages([parameters[i] for i in indices]) for parameters in held]
        is_undone = not self._heeds_skip and verdict() is not None
        if not is_undone and min(map(_itemsize, itertools.chain(*stored))) >= 4:
            return contextlib.nullcontext(stored)
        return _through_copies(stored, is_undone)


def is_ours(optimizer: object) -> TypeGuard[Stepping]:
    """A user's own optimizer may have state that a skipped step cannot put back."""
    return isinstance(optimizer, Stepping) and naming.is_ours(type(optimizer))


def scalar(value: TensorBase | torch.Tensor | float) -> Scalar:
    if not isinstance(value, TensorBase | torch.Tensor):
        return float(value)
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
    sizes = (p.size / (_CPU_BATCH if placement.of(p).type == "cpu" else _GPU_BATCH) for p in parameters)
    for index, key in enumerate(zip(keys, map(int, itertools.accumulate(sizes)), strict=True), start):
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
def _through_copies(stored: list[Tensors], is_undone_if_skipped: bool) -> Iterator[list[Tensors]]:
    """In half precision an epsilon of 1e-8 is 0, so those tensors are updated through float32 copies."""
    working = [[t.float() if t.itemsize < 4 else t for t in tensors] for tensors in stored]
    with undone_if_skipped(*(working if is_undone_if_skipped else ())):
        yield working
    for t, new in zip(itertools.chain(*stored), itertools.chain(*working), strict=True):
        if new is not t:
            t.copy_(new)


def in_types_of(weights: Tensors, gradients: Iterable[torch.Tensor]) -> Tensors:
    return [g if g.dtype is w.dtype else g.to(w.dtype) for g, w in zip(gradients, weights, strict=True)]


def apply_rule(
    rule: Callable[..., Sequence[torch.Tensor]], variables: Sequence[Tensors], gradients: Tensors, *settings: Scalar
) -> None:
    """Update `variables`, one Parameter at a time, by a rule in the form of `_ops.optim._update_rules`."""
    place = gradients[0].device
    numbers = [
        x.double() if isinstance(x, torch.Tensor) else torch.scalar_tensor(x, dtype=torch.float64, device=place)
        for x in settings
    ]
    for *old, gradient in zip(*variables, gradients, strict=True):
        for t, new in zip(old, rule(*old, gradient, *numbers), strict=True):
            t.copy_(new)
