"""`_Function`: an operator whose forward and backward passes are static methods, as in torch."""

from __future__ import annotations

import inspect
from typing import Any

import torch

from ms_compat._core import aliasing
from ms_compat._core.base import ParameterBase, TensorBase, unwrap_exact, wrap
from ms_compat._core.errors import summarize
from ms_compat.autodiff._custom import join
from ms_compat.common.tensor import Tensor


class _Function:
    """A subclass defines `forward(ctx, ...)` and `backward(ctx, ...)`, and is called through `apply`."""

    saved_tensors: tuple[Any, ...] = ()
    needs_input_grad: tuple[bool, ...] = ()
    dirty_tensors: tuple[Tensor, ...] = ()
    non_differentiable: tuple[Tensor, ...] = ()
    materialize_grads = True

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("A _Function must define 'forward'.")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("A _Function must define 'backward'.")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        """If a subclass defines this, its `forward` gets no `ctx`."""
        raise NotImplementedError("This _Function does not define 'setup_context'.")

    def save_for_backward(self, *tensors: Any) -> None:
        self.saved_tensors = tensors

    def mark_dirty(self, *args: Tensor) -> None:
        """`forward` has written to these inputs and returns them, so their later uses pass through `backward`."""
        self.dirty_tensors = args

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self.non_differentiable = args

    def set_materialize_grads(self, value: bool) -> None:
        """With False, `backward` gets None in place of zeros for an output that was not used."""
        self.materialize_grads = value

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        ctx, sets_up = cls(), cls.setup_context is not _Function.setup_context
        bound = inspect.signature(cls.forward).bind(*(() if sets_up else (ctx,)), *args, **kwargs)
        if sets_up:
            bound.apply_defaults()
        inputs = bound.args[0 if sets_up else 1 :]
        ctx.needs_input_grad = tuple(isinstance(x, TensorBase) and x._t.requires_grad for x in inputs)
        sources = [wrap(x._t) for x in inputs if isinstance(x, Tensor)]  # `forward` may write to the inputs
        with torch.no_grad():
            output = cls.forward(*bound.args, **bound.kwargs)
            if sets_up:
                cls.setup_context(ctx, inputs, output)
        outputs = list(output) if isinstance(output, tuple) else [output]
        places = [i for i, y in enumerate(outputs) if isinstance(y, Tensor) and not _among(y, ctx.non_differentiable)]
        others = [y if isinstance(y, Tensor) and i not in places else None for i, y in enumerate(outputs)]

        def backward(_inputs: Any, _outputs: Any, cotangents: tuple[Tensor, ...]) -> list[Any]:
            given = [wrap(torch.zeros_like(y._t)) if y is not None and ctx.materialize_grads else None for y in others]
            for i, cotangent in zip(places, cotangents, strict=True):
                given[i] = cotangent
            return _gradients(cls, inputs, cls.backward(ctx, *given))

        results = [wrap(unwrap_exact(outputs[i])) for i in places]
        for i, y in zip(places, join(sources, results, backward, ctx.materialize_grads), strict=True):
            if _among(outputs[i], ctx.dirty_tensors) and not isinstance(outputs[i], ParameterBase):
                aliasing.assign(outputs[i], y._t)
            else:
                outputs[i] = y
        return tuple(outputs) if isinstance(output, tuple) else outputs[0]


def _among(x: Tensor, tensors: tuple[Tensor, ...]) -> bool:
    return any(x is other for other in tensors)


def _gradients(function: type, inputs: tuple[Any, ...], returned: Any) -> list[Any]:
    """Those of the inputs that are tensors."""
    gradients = returned if isinstance(returned, tuple) else (returned,)
    if len(gradients) != len(inputs):
        raise RuntimeError(
            f"{function.__name__}.backward must give {len(inputs)} gradients, but got {summarize(returned)}."
        )
    return [gradient for x, gradient in zip(inputs, gradients, strict=True) if isinstance(x, Tensor)]
