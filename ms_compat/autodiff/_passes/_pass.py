"""A taped call, which a gradient may use later."""

from __future__ import annotations

import dataclasses
import itertools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ms_compat._core import torch_internals, tree
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._graph import signature
from ms_compat.autodiff._tape import Recording
from ms_compat.common.tensor import Tensor

Function = Callable[..., Any]


@dataclasses.dataclass
class Targets:
    """What a gradient is taken of."""

    positions: Sequence[int]
    """Those of the inputs. Keyword arguments come after the others."""
    weights: Sequence[Tensor]


class Pass:
    """One taped call."""

    def __init__(self, function: Function, args: tuple[Any, ...], kwargs: dict[str, Any], targets: Targets) -> None:
        arguments = [*args, *kwargs.values()]
        inputs = {position: arguments[position] for position in targets.positions}
        leaves = [[x] if type(x) is Tensor else tree.leaves(x, TensorBase) for x in inputs.values()]
        self._targets, self._counts = targets, list(map(len, leaves))

        def call(stand_ins: list[Tensor]) -> Any:
            if not inputs:
                return function(*args, **kwargs)
            replaced = tree.with_leaves(inputs, stand_ins, TensorBase)
            values = [replaced.get(position, value) for position, value in enumerate(arguments)]
            return function(*values[: len(args)], **dict(zip(kwargs, values[len(args) :], strict=True)))

        self.recording = Recording(call, [*itertools.chain(*leaves), *targets.weights])

    @property
    def output(self) -> Any:
        return self.recording.release(self.recording.output)

    def narrowed(self, wanted: Targets) -> Recording | None:
        """The recording, for the gradients of `wanted` alone, if it has them all."""
        has_same_weights = list(map(id, wanted.weights)) == list(map(id, self._targets.weights))
        if has_same_weights and wanted.positions == self._targets.positions:
            return self.recording
        places, start = {}, 0
        for position, count in zip(self._targets.positions, self._counts, strict=True):
            places[position], start = range(start, start + count), start + count
        weights = {id(weight): start + i for i, weight in enumerate(self._targets.weights)}
        if not places.keys() >= set(wanted.positions) or not weights.keys() >= set(map(id, wanted.weights)):
            return None
        of_inputs = [place for position in wanted.positions for place in places[position]]
        return self.recording.narrow([*of_inputs, *(weights[id(weight)] for weight in wanted.weights)])


class Arguments:
    """Tells whether a later call has the very same ones, without keeping their tensors alive."""

    def __init__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        held: list[Any] = []
        self._marks = _marks((args, kwargs) if kwargs else args, held)
        self._held = list(map(weakref.ref, held))

    def match(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        return self._marks == _marks((args, kwargs) if kwargs else args, []) and all(
            find() is not None for find in self._held
        )


def _marks(value: Any, held: list[Any]) -> Any:
    """They tell `value` from others for as long as all of `held` lives."""
    if isinstance(value, ParameterBase):
        held.append(value)
        return id(value)
    if isinstance(value, TensorBase):
        held.append(t := value._t)
        return id(t), torch_internals.version(t)
    if isinstance(value, tuple | list):
        return [_marks(item, held) for item in value]
    if isinstance(value, dict):
        return {key: _marks(item, held) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    return _marks(value.values, held) if isinstance(value, tree.Holder) else signature(value, held)
