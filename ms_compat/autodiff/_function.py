"""`_Function`: an operator whose forward and backward passes are static methods, as in torch."""

from __future__ import annotations

import inspect
from typing import Any

import torch

from ms_compat._core.base import TensorBase, unwrap_exact, wrap
from ms_compat.autodiff._custom import join
from ms_compat.common.tensor import Tensor


class _Function:
    """A subclass defines `forward(ctx, ...)` and `backward(ctx, ...)`, and is called through `apply`."""

    saved_tensors: tuple[Any, ...] = ()
    needs_input_grad: tuple[bool, ...] = ()
    _constant: tuple[Tensor, ...] = ()

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("A _Function must define 'forward'.")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("A _Function must define 'backward'.")

    def save_for_backward(self, *tensors: Any) -> None:
        self.saved_tensors = tensors

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self._constant = args

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        """If the class has `setup_context(ctx, inputs, output)`, then `forward` gets no `ctx`."""
        ctx, set_up = cls(), getattr(cls, "setup_context", None)
        bound = inspect.signature(cls.forward).bind(*(() if set_up else (ctx,)), *args, **kwargs)
        if set_up:
            bound.apply_defaults()
        inputs = bound.args[0 if set_up else 1 :]
        ctx.needs_input_grad = tuple(isinstance(x, TensorBase) and x._t.requires_grad for x in inputs)
        with torch.no_grad():
            output = cls.forward(*bound.args, **bound.kwargs)
            if set_up:
                set_up(ctx, inputs, output)
        outputs = list(output) if isinstance(output, tuple) else [output]
        places = [i for i, y in enumerate(outputs) if isinstance(y, Tensor) and all(y is not c for c in ctx._constant)]

        def backward(_inputs: Any, _outputs: Any, cotangents: tuple[Tensor, ...]) -> list[Any]:
            given = dict(zip(places, cotangents, strict=True))
            zeros = [wrap(torch.zeros_like(y._t)) if isinstance(y, Tensor) else None for y in outputs]
            gradients = cls.backward(ctx, *(given.get(i, zero) for i, zero in enumerate(zeros)))
            gradients = gradients if isinstance(gradients, tuple) else (gradients,)
            if len(gradients) != len(inputs):
                raise RuntimeError(f"{cls.__name__}.backward must give {len(inputs)} gradients, not {len(gradients)}.")
            return [gradient for x, gradient in zip(inputs, gradients, strict=True) if isinstance(x, Tensor)]

        results = [wrap(unwrap_exact(outputs[i])) for i in places]
        for i, y in zip(places, join([x for x in inputs if isinstance(x, Tensor)], results, backward), strict=True):
            outputs[i] = y
        return tuple(outputs) if isinstance(output, tuple) else outputs[0]
