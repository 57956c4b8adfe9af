"""Jacobians, and their products with vectors.

Forward mode is reverse mode twice, as it is in MindSpore. So it follows a `bprop` and works on integers too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core import checks, tree
from ms_compat._core.base import TensorBase, wrap, wrap_all
from ms_compat._core.errors import api
from ms_compat._core.integer_tape import untaped
from ms_compat._graph import graph_form
from ms_compat.autodiff import _cotangents, _passes
from ms_compat.autodiff._grad import Function, Positions, Weights, checked_positions, checked_weights
from ms_compat.autodiff._jit import compiled_for_each_call, compiled_in_graph_mode
from ms_compat.autodiff._tape import Recording
from ms_compat.autodiff._vmap import vmap
from ms_compat.common.tensor import Tensor


class _Linearization:
    """The derivative of `fn` at `inputs`, as a linear map in either direction."""

    def __init__(self, fn: Function, inputs: Sequence[Tensor], has_aux: bool, weights: Sequence[Tensor] = ()) -> None:
        checks.flag("has_aux", has_aux)
        self.inputs = [checks.instance("inputs", x, Tensor) for x in inputs]
        targets = _passes.Targets(range(len(inputs)), weights)
        self._recording = _passes.recording(fn, tuple(inputs), {}, targets)
        output = self._recording.release(self._recording.output)
        self.output, self._aux = _cotangents.split_aux(output) if has_aux else (output, ())
        self.ends: list[Tensor] = tree.leaves(self.output, TensorBase)

    @property
    def aux(self) -> tuple[Any, ...]:
        """What to append to a result: nothing, the one further output, or a tuple of several."""
        return (self._aux,) if len(self._aux) > 1 else self._aux

    def backward(self, cotangents: Sequence[torch.Tensor | None]) -> tuple[Tensor, ...]:
        return self._recording.pull_back([*cotangents, *_cotangents.ignored(self._aux)], again=True)

    def transpose(self) -> Recording:
        """A recording of `backward`. That is linear, so pulling back through it is the forward map."""
        zeros = wrap_all(torch.zeros_like(untaped(y._t)) for y in self.ends)
        return Recording(lambda cotangents: self.backward([c._t for c in cotangents]), zeros)

    def forward(self, v: Any) -> Any:
        tangents = _as_tuple("v", v)
        if len(tangents) != len(self.inputs):
            raise ValueError(f"'v' must hold {len(self.inputs)} tensors, one for each input, but got {len(tangents)}.")
        seeds = _cotangents.matched(tuple(self.inputs), tangents, "v")
        return tree.with_leaves(self.output, self.transpose().pull_back(seeds), TensorBase)


@compiled_for_each_call
@api
def vjp(fn: Function, *inputs: Tensor, weights: Weights = None, has_aux: bool = False) -> tuple[Any, ...]:
    """The output, and a function from its cotangents to a tuple of the inputs' gradients.

    With `weights` that function returns a pair: those, and the gradients of the weights.
    """
    linear = _Linearization(fn, inputs, has_aux, () if weights is None else checked_weights(weights))

    @api
    def pullback(*v: Any) -> Any:
        for cotangent in v:
            checks.instance("v", cotangent, Tensor, tuple, list, dict)
        packed = len(v) == 1 and not isinstance(v[0], Tensor)
        gradients = linear.backward(_cotangents.matched(linear.output, v[0] if packed else v, "v"))
        of_inputs, of_weights = gradients[: len(inputs)], gradients[len(inputs) :]
        return (
            of_inputs if weights is None else (of_inputs, of_weights[0] if isinstance(weights, Tensor) else of_weights)
        )

    return linear.output, pullback, *linear.aux


@compiled_for_each_call
@api
def jvp(fn: Function, inputs: Any, v: Any, has_aux: bool = False) -> tuple[Any, ...]:
    """The output, and its derivative along `v`, which holds a tensor for each input."""
    _as_tuple("v", v)
    linear = _Linearization(fn, _as_tuple("inputs", inputs), has_aux)
    return linear.output, linear.forward(v), *linear.aux


@compiled_for_each_call
@api
def linearize(fn: Function, inputs: Any) -> tuple[Any, Callable[[Any], Any]]:
    """The output, and a function from `v` to the derivative along it. `fn` runs only once."""
    linear = _Linearization(fn, _as_tuple("inputs", inputs), has_aux=False)
    return linear.output, api(linear.forward)


@api
def jacrev(fn: Function, grad_position: Positions = 0, has_aux: bool = False) -> Function:
    """A function that returns the Jacobian of `fn`, found row by row. It suits few outputs."""

    def blocks(linear: _Linearization) -> list[list[Tensor]]:
        rows = [_along_basis(linear.backward, linear.ends, i) for i in range(len(linear.ends))]
        return [
            [block.reshape(y.shape + block.shape[1:]) for block in row]
            for y, row in zip(linear.ends, rows, strict=True)
        ]

    return _jacobian(blocks, fn, checked_positions(grad_position), checks.flag("has_aux", has_aux))


@api
def jacfwd(fn: Function, grad_position: Positions = 0, has_aux: bool = False) -> Function:
    """A function that returns the Jacobian of `fn`, found column by column. It suits few inputs."""

    def blocks(linear: _Linearization) -> list[list[Tensor]]:
        transposed = linear.transpose()
        columns = []
        for i, x in enumerate(linear.inputs):
            found = _along_basis(lambda seeds: transposed.pull_back(seeds, again=True), linear.inputs, i)
            columns.append([wrap(block._t.movedim(0, -1).reshape(block.shape[1:] + x.shape)) for block in found])
        return list(map(list, zip(*columns, strict=True)))

    return _jacobian(blocks, fn, checked_positions(grad_position), checks.flag("has_aux", has_aux))


def _jacobian(
    blocks: Callable[[_Linearization], list[list[Tensor]]], fn: Function, positions: tuple[int, ...], has_aux: bool
) -> Function:
    @compiled_in_graph_mode
    @api
    def jacobian(*args: Any) -> Any:
        if max(positions) >= len(args):
            raise RuntimeError(f"For 'jacobian', 'grad_position' is {positions}, but there are {len(args)} inputs.")

        def of_chosen(*chosen: Tensor) -> Any:
            replaced = dict(zip(positions, chosen, strict=True))
            return graph_form(fn)(*(replaced.get(position, arg) for position, arg in enumerate(args)))

        linear = _Linearization(of_chosen, [args[position] for position in positions], has_aux)
        result = _lone([_lone(row) for row in blocks(linear)])
        return (result, *linear.aux) if has_aux else result

    return jacobian


def _along_basis(linear_map: Function, likes: Sequence[Tensor], index: int) -> tuple[Tensor, ...]:
    """`linear_map` at each unit vector of its argument number `index`, stacked."""
    like = untaped(likes[index]._t)
    basis = torch.eye(like.numel(), dtype=like.dtype, device=like.device).reshape(like.numel(), *like.shape)
    return vmap(lambda unit: linear_map([unit._t if i == index else None for i in range(len(likes))]))(wrap(basis))


def _lone(items: Sequence[Any]) -> Any:
    return items[0] if len(items) == 1 else tuple(items)


def _as_tuple(name: str, value: Any) -> tuple[Any, ...]:
    return (value,) if isinstance(checks.instance(name, value, Tensor, tuple, list), Tensor) else tuple(value)
