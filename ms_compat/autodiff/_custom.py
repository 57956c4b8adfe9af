"""Putting users' code into the backward pass."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from ms_compat._core import integer_tape, tree
from ms_compat._core.base import TensorBase, unwrap_exact, wrap, wrap_all
from ms_compat._core.dtypes import is_inexact
from ms_compat._core.errors import summarize
from ms_compat._core.integer_tape import differentiable, untaped
from ms_compat._core.promotion import operand
from ms_compat._core.state import override, snapshot, state
from ms_compat._graph import graph_form
from ms_compat.autodiff._series import leave_taylor_mode
from ms_compat.autodiff._tape import TENSORS
from ms_compat.common.tensor import Tensor

Backward = Callable[[tuple[Tensor, ...], tuple[Tensor, ...], tuple[Tensor, ...]], Sequence[Any]]
"""From the inputs, the outputs and their cotangents to the gradient of each input, or None."""


class _Joint(torch.autograd.Function):
    """Makes outputs that were computed off the tape depend on inputs, through a Python function."""

    generate_vmap_rule = True

    @staticmethod
    def forward(backward: Any, count: int, materializes: bool, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(t.clone() for t in tensors[count:])

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[torch.Tensor, ...]) -> None:
        ctx.backward, ctx.count = inputs[:2]
        ctx.set_materialize_grads(inputs[2])
        ctx.save_for_backward(*inputs[3 : 3 + ctx.count], *output)

    @staticmethod
    def backward(ctx: Any, *cotangents: torch.Tensor) -> tuple[Any, ...]:
        return None, None, None, *ctx.backward(ctx.saved_tensors, cotangents), *[None] * len(cotangents)


def join(
    inputs: Sequence[Tensor], outputs: Sequence[Tensor], backward: Backward, materializes: bool = True
) -> tuple[Tensor, ...]:
    """`outputs`, such that `backward` gives the gradients of `inputs`.

    An output that is not used has zeros as its cotangent, or None without `materializes`.
    """
    leave_taylor_mode()
    if state.tape is None or not torch.is_grad_enabled() or not inputs or not outputs:
        return tuple(outputs)
    sources, results, context = [x._t for x in inputs], [untaped(y._t).detach() for y in outputs], snapshot()
    dtypes = [t.dtype for t in (*sources, *results)]

    def in_own_types(ts: Sequence[torch.Tensor], types: Sequence[torch.dtype]) -> tuple[Any, ...]:
        return tuple(t if t is None else wrap(integer_tape.cast(t, dtype)) for t, dtype in zip(ts, types, strict=True))

    def run(saved: Sequence[torch.Tensor], cotangents: Sequence[torch.Tensor]) -> list[torch.Tensor | None]:
        count, values = len(saved) - len(cotangents), in_own_types(saved, dtypes)
        with override(**context):
            gradients = backward(values[:count], values[count:], in_own_types(cotangents, dtypes[count:]))
            return [_fitted(gradient, t) for gradient, t in zip(gradients, saved[:count], strict=True)]

    joined = _Joint.apply(run, len(sources), materializes, *map(differentiable, (*sources, *results)))
    return wrap_all(
        t if is_inexact(y.dtype) else integer_tape.attach(y, t) for y, t in zip(results, joined, strict=True)
    )


def _fitted(gradient: Any, like: torch.Tensor) -> torch.Tensor | None:
    if gradient is None:
        return None
    t = differentiable(gradient._t) if isinstance(gradient, TensorBase) else torch.as_tensor(operand(gradient))
    t = t.to(like.device, like.dtype)
    return t.reshape(()).expand(like.shape) if t.numel() == 1 else t


def intercept(values: Any, hook: Callable[[tuple[Tensor, ...]], Any], anchors: Sequence[Tensor] = ()) -> Any:
    """`values`, such that `hook` sees the gradients of the tensors in it, and may return others.

    The hook also runs if only the gradients of `anchors` are wanted.
    """

    def backward(_inputs: Any, _outputs: Any, gradients: tuple[Tensor, ...]) -> list[Any]:
        given = hook(gradients)
        replaced = gradients if given is None else given if isinstance(given, tuple | list) else (given,)
        if len(replaced) != len(gradients):
            raise TypeError(f"A hook must return None or {len(gradients)} gradients, but got {summarize(given)}.")
        return [*replaced, *[None] * len(anchors)]

    tensors = tree.leaves(values, TensorBase)
    return tree.with_leaves(values, join([*tensors, *anchors], tensors, backward), TensorBase)


def call_with_bprop(
    forward: Callable[..., Any],
    bprop: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    weights: Sequence[Tensor] = (),
) -> Any:
    """Call `forward`, such that `bprop(*inputs, output, cotangent)` gives the gradient of each input.

    `weights` get zeros, unless `bprop` returns a pair whose second half maps them to their gradients.
    """
    arguments = (*args, *kwargs.values())
    template = tree.map_leaves(lambda x: wrap(x._t), arguments, TensorBase)  # `forward` may write to the arguments
    with torch.no_grad():
        output = tree.map_leaves(lambda y: wrap(unwrap_exact(y)), forward(*args, **kwargs), TENSORS)

    def backward(inputs: tuple[Tensor, ...], outputs: tuple[Tensor, ...], cotangents: tuple[Tensor, ...]) -> list[Any]:
        results = (tree.with_leaves(output, tensors, TensorBase) for tensors in (outputs, cotangents))
        given = graph_form(bprop)(*tree.with_leaves(template, inputs, TensorBase), *results)
        of_weights: dict[Any, Any] = {}
        if isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], tuple) and isinstance(given[1], dict):
            given, of_weights = given
        return [
            *_flattened(template, given if isinstance(given, tuple | list) else (given,)),
            *map(of_weights.get, weights),
        ]

    joined = join([*tree.leaves(template, TensorBase), *weights], tree.leaves(output, TensorBase), backward)
    return tree.with_leaves(output, joined, TensorBase)


def _flattened(inputs: Any, gradients: Any) -> list[Any]:
    """The gradient of each tensor in `inputs`. Those of trailing inputs that hold no tensor may be left out."""
    if isinstance(inputs, TensorBase):
        return [gradients]
    if gradients is None or not tree.holds(inputs, TensorBase):
        return [None] * len(tree.leaves(inputs, TensorBase))
    if isinstance(inputs, dict):
        return [found for key, item in inputs.items() for found in _flattened(item, gradients.get(key))]
    if len(gradients) > len(inputs) or tree.holds(inputs[len(gradients) :], TensorBase):
        raise RuntimeError(
            f"'bprop' must return {len(inputs)} gradients, one for each input, but got {len(gradients)}."
        )
    return [found for item, gradient in zip(inputs, gradients, strict=False) for found in _flattened(item, gradient)]


class custom_vjp:
    """Decorates a function whose gradient is the one given to `defbwd`, called as a Cell's `bprop` is."""

    def __new__(cls, fn: Callable[..., Any] | None = None) -> Any:
        return cls if fn is None else super().__new__(cls)

    def __init__(self, fn: Callable[..., Any]) -> None:
        self.fwd = fn
        self.bwd: Callable[..., Any] | None = None

    def defbwd(self, bwd: Callable[..., Any]) -> None:
        self.bwd = bwd

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return call_with_bprop(graph_form(self.fwd), self._backward, args, kwargs)

    def _backward(self, *args: Any) -> Any:
        if self.bwd is None:
            raise TypeError(f"For 'custom_vjp', call 'defbwd' before taking a gradient through {self.fwd}.")
        return graph_form(self.bwd)(*args)
