"""A taped call, which a gradient may use later."""

from __future__ import annotations

import dataclasses
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from ms_compat._core import torch_internals, tree
from ms_compat._core.base import ParameterBase, TensorBase
from ms_compat._graph._graphs import signature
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
        self._targets, self._counts = targets, [len(tree.leaves(x, TensorBase)) for x in inputs.values()]

        def call(stand_ins: list[Tensor]) -> Any:
            if not inputs:
                return function(*args, **kwargs)
            replaced = tree.with_leaves(inputs, stand_ins, TensorBase)
            values = [replaced.get(position, value) for position, value in enumerate(arguments)]
            return function(*values[: len(args)], **dict(zip(kwargs, values[len(args) :], strict=True)))

        self.recording = Recording(call, [*tree.leaves(inputs, TensorBase), *targets.weights])

    @property
    def output(self) -> Any:
        return self.recording.release(self.recording.output)

    def narrowed(self, wanted: Targets) -> Recording | None:
        """The recording, for the gradients of `wanted` alone, if it has them all."""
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
        self._signature = signature((args, kwargs), [])
        self._tensors = [(weakref.ref(x), _version(x)) for x in self._identities(args, kwargs)]

    def match(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        return self._signature == signature((args, kwargs), []) and all(
            find() is x and version == _version(x)
            for (find, version), x in zip(self._tensors, self._identities(args, kwargs), strict=True)
        )

    def are_alive(self) -> bool:
        return all(find() is not None for find, _ in self._tensors)

    @staticmethod
    def _identities(*arguments: Any) -> list[Any]:
        return [x if isinstance(x, ParameterBase) else x._t for x in tree.leaves(arguments, TensorBase)]


def _version(x: Any) -> int:
    return 0 if isinstance(x, ParameterBase) else torch_internals.version(x)
