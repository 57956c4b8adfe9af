"""`grad` and `value_and_grad`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core import checks, tree
from ms_compat._core.base import TensorBase
from ms_compat._core.errors import api, summarize
from ms_compat._core.graph import call_as_graph
from ms_compat._core.promotion import as_type, operand
from ms_compat._core.state import settings, state
from ms_compat.autodiff._tape import Recording
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor

Positions = int | tuple[int, ...] | None
Weights = Parameter | Sequence[Parameter] | None


@api
def value_and_grad(
    fn: Callable[..., Any],
    grad_position: Positions = 0,
    weights: Weights = None,
    has_aux: bool = False,
    return_ids: bool = False,
    sens_param: bool = False,
) -> Callable[..., Any]:
    """A function that returns the output of `fn` and its gradients.

    These are the gradients of the arguments at `grad_position`, those of `weights`, or a pair of the two. The outputs
    of `fn` are summed, except that `has_aux` leaves out all but the first. With `return_ids` each gradient comes with
    its position or name. With `sens_param` the last argument weights the outputs.
    """
    for name, value in (("has_aux", has_aux), ("return_ids", return_ids), ("sens_param", sens_param)):
        checks.flag(name, value)
    if grad_position is None and weights is None:
        raise ValueError("'grad_position' and 'weights' cannot both be None.")
    positions = _checked_positions(grad_position)
    parameters = [] if weights is None else [weights] if isinstance(weights, Tensor) else list(weights)
    for parameter in parameters:
        checks.instance("weights", parameter, Parameter)

    def differentiated(*args: Any, **kwargs: Any) -> Any:
        if settings.graph_mode and not state.graph:
            return call_as_graph(differentiated, args, kwargs)
        if sens_param:
            args, sens = (args, kwargs.pop("sens")) if "sens" in kwargs else (args[:-1], args[-1])
        arguments = [*args, *kwargs.values()]
        if positions and max(positions) >= len(arguments) > 0:
            raise RuntimeError(
                f"For 'grad', 'grad_position' is {grad_position}, but there are {len(arguments)} inputs."
            )
        chosen = [i for i in positions if arguments and isinstance(arguments[i], TensorBase)]

        def call(stand_ins: list[Tensor]) -> Any:
            values = list(arguments)
            for i, stand_in in zip(chosen, stand_ins, strict=False):
                values[i] = stand_in
            return fn(*values[: len(args)], **dict(zip(kwargs, values[len(args) :], strict=True)))

        recording = Recording(call, [*(arguments[i] for i in chosen), *parameters])
        output = recording.output
        if has_aux and not (isinstance(output, tuple) and len(output) > 1):
            raise ValueError(
                f"For 'grad', 'has_aux' needs a tuple of two or more outputs, but got {summarize(output)}."
            )
        ends = tree.leaves(output[0] if has_aux else output, TensorBase)
        gradients: tuple[Any, ...] = recording.pull_back(ends, _cotangents(sens, ends) if sens_param else None)
        if return_ids:
            gradients = tuple(zip([*chosen, *(parameter.name for parameter in parameters)], gradients, strict=True))
        of_inputs = gradients[0] if len(chosen) == 1 else gradients[: len(chosen)]
        of_weights = gradients[-1] if isinstance(weights, Tensor) else gradients[len(chosen) :]
        parts = of_inputs if weights is None else of_weights if grad_position is None else (of_inputs, of_weights)
        return recording.release(output), parts

    return differentiated


@api
def grad(
    fn: Callable[..., Any],
    grad_position: Positions = 0,
    weights: Weights = None,
    has_aux: bool = False,
    return_ids: bool = False,
    sens_param: bool = False,
) -> Callable[..., Any]:
    """`value_and_grad` without the value. With `has_aux` it returns the gradients and the outputs after the first."""
    both = value_and_grad(fn, grad_position, weights, has_aux, return_ids, sens_param)

    @functools.wraps(both)
    def differentiated(*args: Any, **kwargs: Any) -> Any:
        output, gradients = both(*args, **kwargs)
        return (gradients, output[1:]) if has_aux else gradients

    return differentiated


def _checked_positions(grad_position: Positions) -> tuple[int, ...]:
    if grad_position is None:
        return ()
    positions = checks.integers("grad_position", checks.instance("grad_position", grad_position, int, tuple), 0)
    if not positions:
        raise RuntimeError("For 'grad', 'grad_position' must not be empty.")
    if len(set(positions)) < len(positions):
        raise ValueError(f"'grad_position' must not name an input twice, but got {grad_position}.")
    return positions


def _cotangents(sens: Any, ends: list[Tensor]) -> list[torch.Tensor]:
    given = tree.leaves(sens, (TensorBase, float, int))
    if len(given) != len(ends):
        raise RuntimeError(f"For 'grad', 'sens' must hold {len(ends)} tensors, one per output, but got {len(given)}.")
    seeds = [
        as_type(operand(seed), torch.promote_types(end._t.dtype, torch.float16), end._t.device)
        for seed, end in zip(given, ends, strict=True)
    ]
    return [checks.shape_is("sens", seed, end.shape) for seed, end in zip(seeds, ends, strict=True)]
