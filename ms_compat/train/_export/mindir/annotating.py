"""The type and shape of each node's result. MindSpore relies on those for the operators that it cannot infer."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import torch

from ms_compat._core.base import TensorBase, wrap
from ms_compat.formats.mindir.model import Model, Special, TensorType, Type
from ms_compat.formats.stored import Stored
from ms_compat.train._export.mindir.builder import numpy_dtype
from ms_compat.train._mindir.linking import link


def annotate(model: Model, trials: Sequence[Sequence[torch.Tensor]]) -> None:
    """Run `model`. A length that differs between the trials is dynamic."""
    main = model.main
    # A length that follows from a dynamic height, say, may be the same in two trials.
    is_exact = all(isinstance(x, TensorType) and -1 not in x.shape[1:] for x in main.inputs.values())
    observed = [_observed(model, inputs) for inputs in trials]
    types: dict[str, Type] = {name: _type_of(value) for name, value in model.constants.items()}
    types |= {name: _type_of(weight.value) for name, weight in model.weights.items()} | main.inputs
    for node in main.nodes:
        if node.operator == "MakeTuple":
            node.type = tuple(types[name] for name in node.inputs)
        elif node.operator == "UpdateState":
            node.type = Special.TOKEN
        elif node.operator in ("Depend", "Load", "TensorMove"):
            node.type = types[node.inputs[0]]
        else:
            node.type = _merged([seen[node.output] for seen in observed], is_exact)
        types[node.output] = node.type
    main.output_type = types[main.output]


def _observed(model: Model, inputs: Sequence[torch.Tensor]) -> dict[Hashable, Type]:
    def noting(name: Hashable, kernel: Callable[..., Any], *operands: Any) -> Any:
        seen[name] = _type_of(result := kernel(*operands))
        return result

    graph, seen = link(model), dict[Hashable, Type]()
    graph.main.steps = [
        step._replace(kernel=functools.partial(noting, step.output, step.kernel))  # type: ignore[arg-type]
        for step in graph.main.steps
    ]
    graph.run([wrap(t) for t in inputs], graph.parameters)
    return seen


def _type_of(value: Any) -> Type:
    if isinstance(value, TensorBase):
        return TensorType(numpy_dtype(value._t.dtype), tuple(value._t.shape))
    if isinstance(value, Stored):
        return TensorType(value.dtype, value.shape)
    if isinstance(value, tuple | list):
        return tuple(map(_type_of, value))
    return value if value is Special.TOKEN else type(value) if isinstance(value, bool | int | float) else None


def _merged(types: Sequence[Any], is_exact: bool) -> Type:
    first = types[0]
    if isinstance(first, tuple):
        return tuple(_merged(items, is_exact) for items in zip(*types, strict=True))
    if not isinstance(first, TensorType):
        return first
    lengths = zip(*(declared.shape for declared in types), strict=True)
    return TensorType(first.dtype, tuple(seen[0] if is_exact and len(set(seen)) == 1 else -1 for seen in lengths))
